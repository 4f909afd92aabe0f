//! Tells followers what has been committed.
//!
//! In a crowded real-time match, telling everyone of each arrival would cost the square of the crowd. There an entry
//! goes at once only to the seats that it concerns, and the other followers are brought level in turn.

use std::collections::{HashMap, VecDeque};

use bastide_protocol::{
    CodecError, Encoding, RuleError, Seq, ServerMessage, Status, Viewer, limits,
};

use super::MatchActor;
use crate::matches::client::{Class, Client, ClientId};

/// A match with more followers is crowded.
const CROWDED: usize = 64;
/// So many are brought level at each beat, or as many as get everyone through in so many beats.
const PER_BEAT: usize = 32;
const BEATS_PER_LAP: usize = 60;

/// A message that is encoded at most once for each encoding.
struct Shared {
    message: ServerMessage,
    encoded: [Option<Vec<u8>>; 2],
}

impl Shared {
    fn new(message: ServerMessage) -> Self {
        Self { message, encoded: [None, None] }
    }

    fn send(&mut self, client: &Client) {
        let encoded = &mut self.encoded[usize::from(client.encoding == Encoding::Json)];
        if encoded.is_none() {
            let failed = |error: &_| tracing::error!(%error, "cannot encode a message");
            *encoded = client.encoding.encode(&self.message).inspect_err(failed).ok();
        }
        encoded.iter().for_each(|bytes| client.send_encoded(Class::Command, bytes));
    }
}

/// What the followers of a crowded match have yet to be told.
#[derive(Default)]
pub(super) struct Backlog {
    /// News of the seats, and the number of the first.
    seats: VecDeque<Shared>,
    first: usize,
    /// The number up to which each connection has that news, if that is past the first.
    told: HashMap<ClientId, usize>,
    /// The last entry that has gone to those whom it concerns.
    announced: Seq,
    /// The follower whose turn is next, while any may be behind.
    turn: Option<usize>,
}

impl Backlog {
    /// Notes that a connection has been told all the seats as they are.
    pub fn note_described(&mut self, client: ClientId) {
        if !self.seats.is_empty() {
            self.told.insert(client, self.first + self.seats.len());
        }
    }

    fn tell_seats(&mut self, client: &Client) {
        if !self.seats.is_empty() {
            let told = self.told.insert(client.id, self.first + self.seats.len());
            let known = told.map_or(0, |told| told - self.first);
            self.seats.range_mut(known..).for_each(|news| news.send(client));
        }
    }

    /// Forgets the news that all of `clients` have.
    fn trim(&mut self, clients: impl Iterator<Item = ClientId>) {
        let told = |client| (client, self.told.get(&client).copied().unwrap_or(self.first));
        self.told = clients.map(told).collect();
        let known = self.told.values().min().map_or(self.seats.len(), |told| told - self.first);
        self.seats.drain(..known);
        self.first += known;
        self.told.retain(|_, told| *told > self.first);
    }
}

impl MatchActor {
    fn is_crowded(&self) -> bool {
        let info = &self.record.info;
        self.followers.len() > CROWDED
            && info.status == Status::Running
            && info.paused.is_none()
            && self.is_real_time
    }

    /// Tells every follower the seats and the status, at once.
    pub(super) fn describe(&mut self) {
        let mut description = Shared::new(ServerMessage::Match(self.record.info.clone().into()));
        self.clients().for_each(|client| description.send(client));
        self.backlog.seats.clear();
        self.backlog.told.clear();
    }

    /// Tells the followers that the match is slowed, or is no longer. Only JSON carries that.
    pub(super) fn describe_pace(&mut self) {
        if !self.is_crowded() {
            return self.describe();
        }
        // A crowd's description is large, and the match has no time to spare.
        let mut description = Shared::new(ServerMessage::Match(self.record.info.clone().into()));
        for client in self.clients().filter(|client| client.encoding == Encoding::Json) {
            description.send(client);
        }
    }

    /// Has the followers told that a seat of an open match is taken or free, before any entry that says so.
    pub(super) fn note_seat(&mut self, news: ServerMessage) {
        self.backlog.seats.push_back(Shared::new(news));
    }

    /// Sends an update to each follower for whom there is news, or to all.
    pub(super) fn announce(&mut self, to_all: bool) -> Result<(), RuleError> {
        self.followers.retain(|follower| !follower.client.is_closed());
        let committed = self.post.as_ref().map_or(Seq(0), |post| post.committed());
        let after = std::mem::replace(&mut self.backlog.announced, committed);
        let Some(post) = self.post.as_ref().filter(|_| !to_all && self.is_crowded()) else {
            return self.level_all(to_all);
        };
        let mut seats = post.concerned(after);
        seats.sort_unstable();
        let is_concerned = |&index: &usize| {
            self.followers[index].viewer.seat.is_some_and(|it| seats.binary_search(&it).is_ok())
        };
        let concerned: Vec<_> = (0..self.followers.len()).filter(is_concerned).collect();
        self.backlog.turn.get_or_insert(0);
        self.level(concerned, false)
    }

    /// Brings the next few followers level, if any may be behind. It is called at each beat.
    pub(super) fn announce_in_turn(&mut self) -> Result<(), RuleError> {
        let (Some(first), count) = (self.backlog.turn, self.followers.len()) else { return Ok(()) };
        if count <= CROWDED {
            return self.level_all(false);
        }
        let end = count.min(first + PER_BEAT.max(count / BEATS_PER_LAP));
        self.level(first..end, false)?;
        self.backlog.turn = Some(end % count);
        if end == count {
            self.backlog.trim(self.followers.iter().map(|follower| follower.client.id));
        }
        Ok(())
    }

    fn level_all(&mut self, even_without_news: bool) -> Result<(), RuleError> {
        let outcome = self.level(0..self.followers.len(), even_without_news);
        self.backlog.seats.clear();
        self.backlog.told.clear();
        self.backlog.turn = None;
        outcome
    }

    fn level(
        &mut self,
        indices: impl IntoIterator<Item = usize>,
        even_without_news: bool,
    ) -> Result<(), RuleError> {
        // Spectators are mostly level with each other, and share one encoding of an update.
        let mut shared: Vec<(Viewer, (Seq, Vec<u8>))> = Vec::new();
        for index in indices {
            self.backlog.tell_seats(&self.followers[index].client);
            let viewer = self.followers[index].viewer;
            if !self.post.as_ref().is_some_and(|post| even_without_news || post.has_news(&viewer)) {
                continue;
            }
            let own;
            let (upto, update) = match shared.iter().find(|(other, _)| *other == viewer) {
                Some((_, update)) => update,
                None => match self.update(&viewer).map_err(RuleError::new)? {
                    Some(update) if viewer.seat.is_none() => &shared.push_mut((viewer, update)).1,
                    Some(update) => {
                        own = update;
                        &own
                    }
                    None => continue,
                },
            };
            let follower = &mut self.followers[index];
            follower.viewer.after = Some(*upto);
            follower.client.send_encoded(Class::Command, update);
        }
        Ok(())
    }

    /// The encoded update that brings `viewer` level, and the number that it brings them to.
    pub(super) fn update(&self, viewer: &Viewer) -> Result<Option<(Seq, Vec<u8>)>, CodecError> {
        let Some(post) = &self.post else { return Ok(None) };
        let encode = |viewer: &Viewer, with_entries: bool| {
            let Some(mut update) = post.announce(viewer, self.clock.now())? else {
                return Ok(None);
            };
            if self.record.info.status == Status::Aborted {
                (update.clocks, update.legal) = (Vec::new(), None);
            }
            if !with_entries {
                (update.entries, update.after) = (Vec::new(), update.upto);
            }
            Ok(Some((update.upto, viewer.encoding.encode(&ServerMessage::Update(update))?)))
        };
        match encode(viewer, true)? {
            // More has happened than a message can hold, so the viewer starts from a view.
            Some((_, update)) if update.len() > limits::RESPONSE_BYTES => {
                let mut afresh = *viewer;
                afresh.after = None;
                encode(&afresh, false)
            }
            update => Ok(update),
        }
    }
}
