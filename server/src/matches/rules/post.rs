//! Any game's command post.

use std::{collections::BTreeSet, time::Duration};

use bastide_protocol::{
    Audience, Body, CodecError, Game, Logged, MatchInfo, Payload, Post, PostError, Proposal,
    Reason, RegionInfo, RuleError, Seat, SeatTime, Seq, Standing, Update, Viewer,
};
use bastide_store::{Actions, Change, CommandRow, SeatResult, Write, now_ms};

use super::tick_server::{AnyTickServer, Ticking};

/// A [`Post`] whose commands and events are encoded.
pub(crate) trait AnyPost: Send {
    fn propose(&mut self, proposal: Proposal<Payload>, now: Duration) -> Result<Seq, PostError>;
    fn admit(&mut self) -> Result<Seat, PostError>;
    fn retire(&mut self, seat: Seat, now: Duration) -> Result<(), PostError>;
    fn speak(&mut self, seat: Seat) -> Result<Audience, PostError>;
    /// Adds what waits for the store to `write`. Gives whether anything did.
    fn poll_commit(&mut self, info: &MatchInfo, write: &mut Write) -> Result<bool, RuleError>;
    fn handle_committed(&mut self, now: Duration);
    fn committed(&self) -> Seq;
    fn seat_times(&self, now: Duration) -> Vec<SeatTime>;
    fn has_news(&self, viewer: &Viewer) -> bool;
    fn concerned(&self, after: Seq) -> Vec<Seat>;
    fn announce(&self, viewer: &Viewer, now: Duration) -> Result<Option<Update>, CodecError>;
    fn poll_timeout(&self) -> Option<Duration>;
    fn handle_time(&mut self, now: Duration) -> Result<(), RuleError>;
    /// Puts all back by `all`, and the turn clocks by `turns` more.
    fn delay(&mut self, all: Duration, turns: Duration);
    fn save_soon(&mut self);
    fn close(&mut self) -> Result<(), RuleError>;
    fn played(&self) -> Duration;
    fn rehearse(&self, goes_on: &mut dyn FnMut() -> bool) -> Result<Duration, RuleError>;
    /// Its movement, if its game is a real-time one.
    fn tick_server(&mut self) -> Option<&mut dyn AnyTickServer>;
    /// As [`TickServer::build_more_frames`](bastide_netcode::TickServer::build_more_frames).
    fn build_more_frames(&mut self, now: Duration) -> bool;
    fn regions(&mut self) -> Vec<RegionInfo>;
}

pub(super) struct Hosted<G: Game> {
    post: Post<G>,
    tick_server: Option<Box<dyn Ticking<G>>>,
    /// The number of the last chunk of reel. It starts from the clock, since a match that has slept gets a
    /// new post in the same epoch.
    chunks: u64,
    /// Whether its actions are secret while it runs.
    secret: bool,
    /// Those of a ticking game wait for its next save, for a crash would number others like them.
    unsaved_actions: Option<Actions>,
    /// The seats in play whose first move the store has been told of.
    moved: BTreeSet<Seat>,
}

impl<G: Game> Hosted<G> {
    pub fn new(post: Post<G>, tick_server: Option<Box<dyn Ticking<G>>>, secret: bool) -> Self {
        let (unsaved_actions, moved) = Default::default();
        Self { post, tick_server, chunks: 1000 * now_ms(), secret, unsaved_actions, moved }
    }
}

/// Adds an entry's row to `write`, and what the entry changes outside the log.
fn add<G: Game>(
    post: &Post<G>,
    logged: Logged<G::Event>,
    write: &mut Write,
) -> serde_json::Result<()> {
    let body = &logged.entry.body;
    let (kind, seat) = match *body {
        Body::Moved { seat, ref event, .. } => (G::kind(event), Some(seat)),
        Body::Happened(ref event) => (G::kind(event), None),
        Body::Started { .. } => ("started", None),
        Body::Joined(seat) => ("joined", Some(seat)),
        Body::Retired { seat, why } => {
            write.changes.push(Change::Retired { seat, why });
            ("retired", Some(seat))
        }
        Body::Ended { ref standings, .. } => {
            let result = |&Standing { seat, score, rank }: &_| SeatResult {
                seat,
                score: post.has_score(seat).then_some(score),
                rank,
                ratings: None,
            };
            let results = standings.iter().map(result).collect();
            write.changes.push(Change::Finished { results, played: post.all_have_played() });
            ("ended", None)
        }
        _ => ("other", None),
    };
    if let Some((seat, time)) = body.event().and_then(G::timing) {
        let time_ms = time.as_millis().try_into().unwrap_or(u32::MAX);
        write.changes.push(Change::Timed { seat, time_ms });
    }
    write.rows.push(CommandRow {
        seq: logged.entry.seq,
        kind,
        seat,
        proposal: logged.proposal,
        timeout: matches!(body, Body::Moved { timeout: true, .. }),
        audience: match &logged.audience {
            Audience::Everyone => None,
            Audience::Seats(seats) => Some(serde_json::to_string(seats)?),
            _ => Some("[]".into()),
        },
        body: serde_json::to_string(body)?,
        reasons: logged.reasons,
    });
    Ok(())
}

impl<G: Game> AnyPost for Hosted<G> {
    fn propose(&mut self, proposal: Proposal<Payload>, now: Duration) -> Result<Seq, PostError> {
        let Proposal { seat, id, turn, command, reasons } = proposal;
        let command = command.as_ref().map(Payload::decode).transpose().map_err(|error| {
            Reason::Malformed.because(format_args!("that is no command of {}: {error}", G::NAME))
        })?;
        self.post.set_time(now);
        self.post.propose(Proposal { seat, id, turn, command, reasons })
    }

    fn admit(&mut self) -> Result<Seat, PostError> {
        self.post.admit().map(|(seat, _)| seat)
    }

    fn retire(&mut self, seat: Seat, now: Duration) -> Result<(), PostError> {
        self.post.set_time(now);
        self.post.retire(seat).map(drop)
    }

    fn speak(&mut self, seat: Seat) -> Result<Audience, PostError> {
        self.post.speak(seat)
    }

    fn poll_commit(&mut self, info: &MatchInfo, write: &mut Write) -> Result<bool, RuleError> {
        let Some(commit) = self.post.poll_commit() else { return Ok(false) };
        write.snapshot = commit.snapshot;
        match (&mut self.unsaved_actions, Actions::of(info, self.secret, commit.actions)) {
            (Some(earlier), Some(later)) => earlier.append(later),
            (unsaved, new) => *unsaved = unsaved.take().or(new),
        }
        let is_whole = write.snapshot.is_some() || !self.post.ticks();
        write.actions = self.unsaved_actions.take_if(|_| is_whole);
        if let Some(reel) =
            self.tick_server.as_mut().filter(|_| is_whole).and_then(|it| it.take_reel())
        {
            self.chunks += 1;
            write.reel = Some((self.chunks, reel));
        }
        write.changes.extend(commit.steered.into_iter().map(Change::Moved));
        // In real time a page says by itself that it is ready, so only steering shows that someone is there.
        for logged in commit.entries.iter().filter(|_| self.tick_server.is_none()) {
            match logged.entry.body {
                Body::Moved { seat, timeout: false, .. } if self.moved.insert(seat) => {
                    write.changes.push(Change::Moved(seat));
                }
                Body::Retired { seat, .. } => drop(self.moved.remove(&seat)),
                _ => {}
            }
        }
        let mut entries = commit.entries.into_iter();
        entries.try_for_each(|logged| add(&self.post, logged, write)).map_err(RuleError::new)?;
        write.usage = commit.usage;
        Ok(true)
    }

    fn handle_committed(&mut self, now: Duration) {
        self.post.handle_committed(now);
    }

    fn seat_times(&self, now: Duration) -> Vec<SeatTime> {
        self.post.seat_times(now)
    }

    fn committed(&self) -> Seq {
        self.post.committed()
    }

    fn has_news(&self, viewer: &Viewer) -> bool {
        self.post.has_news(viewer)
    }

    fn concerned(&self, after: Seq) -> Vec<Seat> {
        self.post.concerned(after).collect()
    }

    fn announce(&self, viewer: &Viewer, now: Duration) -> Result<Option<Update>, CodecError> {
        self.post.announce(viewer, now)
    }

    fn poll_timeout(&self) -> Option<Duration> {
        match &self.tick_server {
            Some(tick_server) => tick_server.poll_timeout(&self.post),
            None => self.post.poll_timeout(),
        }
    }

    fn handle_time(&mut self, now: Duration) -> Result<(), RuleError> {
        match &mut self.tick_server {
            Some(tick_server) => tick_server.handle_time(&mut self.post, now),
            None => self.post.handle_time(now),
        }
    }

    fn delay(&mut self, all: Duration, turns: Duration) {
        self.post.delay(all);
        self.post.delay_turns(turns);
    }

    fn save_soon(&mut self) {
        self.post.save_soon();
    }

    fn close(&mut self) -> Result<(), RuleError> {
        self.post.close()
    }

    fn played(&self) -> Duration {
        self.post.played()
    }

    fn rehearse(&self, goes_on: &mut dyn FnMut() -> bool) -> Result<Duration, RuleError> {
        self.post.rehearse(goes_on)
    }

    fn tick_server(&mut self) -> Option<&mut dyn AnyTickServer> {
        self.tick_server.as_mut().map(|tick_server| &mut **tick_server as _)
    }

    fn build_more_frames(&mut self, now: Duration) -> bool {
        self.tick_server.as_mut().is_some_and(|it| it.build_more_frames(&self.post, now))
    }

    fn regions(&mut self) -> Vec<RegionInfo> {
        self.tick_server
            .as_ref()
            .map(|tick_server| tick_server.regions(&mut self.post))
            .unwrap_or_default()
    }
}
