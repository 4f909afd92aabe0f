//! What a server does around a post, with a list for a store and a number for a clock.

use std::time::Duration;

use bastide_protocol::{
    Body, Encoding, Game, Logged, LoggedAction, MatchId, Post, PostError, Proposal, Reason, Seat,
    Seed, Seq, Setup, Snapshot, Standing, Update, Viewer,
};
use bastide_testkit::well::{self, Well};

use crate::tally::{Rules, Tally};

/// The time for a turn.
pub const TURN: Duration = Duration::from_secs(60);
/// The time between the ticks of a well.
pub const TICK: Duration = Duration::from_millis(50);

pub struct Host<G: Game> {
    pub post: Post<G>,
    pub setup: Setup<G::Options>,
    pub log: Vec<Logged<G::Event>>,
    pub actions: Vec<LoggedAction>,
    pub snapshot: Option<Snapshot>,
    pub now: Duration,
    next_id: u64,
}

/// A running game of turns.
pub fn tally(seats: u32, moves: u32) -> Host<Tally> {
    Host::new(Rules { moves, open: false }, seats).committed()
}

/// A running well, which overflows at its hundredth tick.
pub fn well(seats: u32) -> Host<Well> {
    let tick_ms = TICK.as_millis() as u64;
    Host::new(well::Options { tick_ms, depth: 99, ..Default::default() }, seats).committed()
}

pub fn proposal<C>(seat: u32, id: u64, command: C) -> Proposal<C> {
    Proposal { seat: Seat(seat), id, turn: None, command: Some(command), reasons: None }
}

pub fn viewer(seat: Option<u32>, after: Option<Seq>) -> Viewer {
    let mut viewer = Viewer::new(seat.map(Seat), Encoding::Binary);
    viewer.after = after;
    viewer
}

pub fn refusal<T: std::fmt::Debug>(answer: Result<T, PostError>) -> Reason {
    match answer {
        Err(PostError::Rejected(rejection)) => rejection.reason,
        other => panic!("expected a rejection, not {other:?}"),
    }
}

impl<G: Game> Host<G> {
    /// A match of which nothing is stored yet.
    pub fn new(options: G::Options, seats: u32) -> Self {
        let mut setup = Setup::new(MatchId::from_bits(1), options, seats, Seed::from_number(1));
        setup.turn = TURN;
        let post = Post::start(setup.clone()).unwrap();
        Self {
            post,
            setup,
            log: Vec::new(),
            actions: Vec::new(),
            snapshot: None,
            now: Duration::ZERO,
            next_id: 1 << 32,
        }
    }

    pub fn committed(mut self) -> Self {
        self.commit();
        self
    }

    /// Writes the next commit, if there is one, and does not tell the post.
    pub fn store(&mut self) {
        if let Some(commit) = self.post.poll_commit() {
            self.log.extend(commit.entries);
            self.actions.extend(commit.actions);
            self.snapshot = commit.snapshot.or(self.snapshot.take());
        }
    }

    pub fn commit(&mut self) {
        self.store();
        self.post.handle_committed(self.now);
    }

    /// Proposes under a fresh id, and commits.
    pub fn play(&mut self, seat: u32, command: G::Command) -> Seq {
        self.next_id += 1;
        let seq = self.post.propose(proposal(seat, self.next_id, command)).unwrap();
        self.commit();
        seq
    }

    /// Lets time pass in one step, and commits what comes of it.
    pub fn wait(&mut self, time: Duration) {
        self.now += time;
        self.post.handle_time(self.now).unwrap();
        self.commit();
    }

    /// Forgets all that is not stored, and goes on in a new epoch.
    pub fn crash(&mut self) {
        self.setup.epoch.0 += 1;
        let (setup, log) = (self.setup.clone(), self.log.clone());
        self.post = Post::recover(setup, self.snapshot.as_ref(), log, self.now).unwrap();
    }

    /// Drops the entries that the snapshot stands for.
    pub fn compact(&mut self) {
        let saved = self.snapshot.as_ref().map_or(Seq(0), |snapshot| snapshot.seq);
        self.log.retain(|logged| logged.entry.seq > saved);
    }

    pub fn update(&self, seat: Option<u32>, after: Option<Seq>) -> Update {
        self.post.announce(&viewer(seat, after), self.now).unwrap().unwrap()
    }

    pub fn view(&self, seat: Option<u32>) -> G::View {
        self.update(seat, None).view.unwrap().decode().unwrap()
    }

    /// What the stored entries after `after` say.
    pub fn bodies(&self, after: Seq) -> Vec<Body<G::Event>> {
        let entries = self.log.iter().map(|logged| &logged.entry);
        entries.filter(|entry| entry.seq > after).map(|entry| entry.body.clone()).collect()
    }

    /// Each seat's score and rank, if the stored log has ended.
    pub fn result(&self) -> Option<Vec<(i64, u32)>> {
        let Body::Ended { standings, .. } = &self.log.last()?.entry.body else { return None };
        Some(standings.iter().map(|&Standing { score, rank, .. }| (score, rank)).collect())
    }
}
