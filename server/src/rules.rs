//! Any game behind one type, so that the rest of the server is not generic.

use std::{marker::PhantomData, time::Duration};

use bastide_protocol::{
    Audience, Body, CodecError, Game, Logged, Options, Payload, Post, PostError, Proposal, Reason,
    RuleError, Seat, Seating, Seq, Setup, Snapshot, Update, Viewer,
};

use crate::store::{Change, CommandRow, Record, StoredEntry, Write};

/// A game that is hosted.
pub(crate) trait Rules: Send + Sync {
    fn version(&self) -> u32;
    /// The options with their defaults filled in, and the seating that they give.
    fn check(&self, options: &Options) -> Result<(Options, Seating), RuleError>;
    fn start(&self, record: &Record) -> Result<Box<dyn AnyPost>, RuleError>;
    fn recover(
        &self,
        record: &Record,
        snapshot: Option<&Snapshot>,
        entries: Vec<StoredEntry>,
        now: Duration,
    ) -> Result<Box<dyn AnyPost>, RuleError>;
}

/// A [`Post`] whose commands and events are encoded.
pub(crate) trait AnyPost: Send {
    fn propose(&mut self, proposal: Proposal<Payload>) -> Result<Seq, PostError>;
    fn admit(&mut self) -> Result<Seat, PostError>;
    fn retire(&mut self, seat: Seat) -> Result<(), PostError>;
    /// Adds what waits for the store to `write`. Gives whether anything did.
    fn poll_commit(&mut self, write: &mut Write) -> Result<bool, RuleError>;
    fn handle_committed(&mut self, now: Duration);
    fn committed(&self) -> Seq;
    fn has_news(&self, viewer: &Viewer) -> bool;
    fn announce(&self, viewer: &Viewer, now: Duration) -> Result<Option<Update>, CodecError>;
    fn poll_timeout(&self) -> Option<Duration>;
    fn handle_time(&mut self, now: Duration) -> Result<(), RuleError>;
    fn delay(&mut self, by: Duration);
}

pub(crate) fn of<G: Game>() -> Box<dyn Rules> {
    Box::new(RulesOf::<G>(PhantomData))
}

struct RulesOf<G>(PhantomData<G>);

fn setup<G: Game>(record: &Record) -> Result<Setup<G::Options>, RuleError> {
    let info = &record.info;
    let options = info.options.read().map_err(RuleError::new)?;
    let mut setup = Setup::new(info.id, options, info.size, record.seed.clone());
    setup.turn = Duration::from_millis(info.turn_ms.into());
    (setup.epoch, setup.forfeit_after) = (record.epoch, record.forfeit_after);
    Ok(setup)
}

impl<G: Game> Rules for RulesOf<G> {
    fn version(&self) -> u32 {
        G::VERSION
    }

    fn check(&self, options: &Options) -> Result<(Options, Seating), RuleError> {
        let typed: G::Options = options.read().map_err(RuleError::new)?;
        Ok((Options::of(&typed).map_err(RuleError::new)?, G::seating(&typed)?))
    }

    fn start(&self, record: &Record) -> Result<Box<dyn AnyPost>, RuleError> {
        Ok(Box::new(Post::<G>::start(setup::<G>(record)?)?))
    }

    fn recover(
        &self,
        record: &Record,
        snapshot: Option<&Snapshot>,
        entries: Vec<StoredEntry>,
        now: Duration,
    ) -> Result<Box<dyn AnyPost>, RuleError> {
        let entries = entries.into_iter().map(StoredEntry::read).collect::<Result<_, _>>();
        let entries = entries.map_err(RuleError::new)?;
        Ok(Box::new(Post::<G>::recover(setup::<G>(record)?, snapshot, entries, now)?))
    }
}

/// Adds an entry's row to `write`, and what the entry changes outside the log.
fn add<G: Game>(logged: Logged<G::Event>, write: &mut Write) -> serde_json::Result<()> {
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
            let (standings, ratings) = (standings.clone(), Vec::new());
            write.changes.push(Change::Finished { standings, ratings });
            ("ended", None)
        }
        _ => ("other", None),
    };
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

impl<G: Game> AnyPost for Post<G> {
    fn propose(&mut self, proposal: Proposal<Payload>) -> Result<Seq, PostError> {
        let Proposal { seat, id, turn, command, reasons } = proposal;
        let command = command.as_ref().map(Payload::decode).transpose().map_err(|error| {
            Reason::Malformed.because(format_args!("that is no command of {}: {error}", G::NAME))
        })?;
        self.propose(Proposal { seat, id, turn, command, reasons })
    }

    fn admit(&mut self) -> Result<Seat, PostError> {
        self.admit().map(|(seat, _)| seat)
    }

    fn retire(&mut self, seat: Seat) -> Result<(), PostError> {
        self.retire(seat).map(drop)
    }

    fn poll_commit(&mut self, write: &mut Write) -> Result<bool, RuleError> {
        let Some(commit) = self.poll_commit() else { return Ok(false) };
        write.snapshot = commit.snapshot;
        let mut entries = commit.entries.into_iter();
        entries.try_for_each(|logged| add::<G>(logged, write)).map_err(RuleError::new)?;
        Ok(true)
    }

    fn handle_committed(&mut self, now: Duration) {
        self.handle_committed(now);
    }

    fn committed(&self) -> Seq {
        self.committed()
    }

    fn has_news(&self, viewer: &Viewer) -> bool {
        self.has_news(viewer)
    }

    fn announce(&self, viewer: &Viewer, now: Duration) -> Result<Option<Update>, CodecError> {
        self.announce(viewer, now)
    }

    fn poll_timeout(&self) -> Option<Duration> {
        self.poll_timeout()
    }

    fn handle_time(&mut self, now: Duration) -> Result<(), RuleError> {
        self.handle_time(now)
    }

    fn delay(&mut self, by: Duration) {
        self.delay(by);
    }
}
