//! The commits and snapshots that the post gives the store.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::ledger::{Book, Ledger};
use crate::{Audience, Entry, Game, LoggedAction, RuleError, Seat, Seed, Seq, Usage};

/// An entry as the store keeps it: with what is never announced.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Logged<E> {
    /// The entry.
    pub entry: Entry<E>,
    /// Who may learn of it.
    pub audience: Audience,
    /// The id of the proposal that caused it.
    pub proposal: Option<u64>,
    /// The proposer's reasons.
    pub reasons: Option<String>,
}

impl<E> Logged<E> {
    /// An entry that no proposal caused.
    pub fn new(entry: Entry<E>, audience: Audience) -> Self {
        Self { entry, audience, proposal: None, reasons: None }
    }
}

/// What must be stored, all or nothing, before the post announces it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Commit<E> {
    /// The new entries, in order. Empty when a ticking game only saves its state.
    pub entries: Vec<Logged<E>>,
    /// The state after the last of them, if it is time for one.
    pub snapshot: Option<Snapshot>,
    /// What the seats did since the last commit.
    pub actions: Vec<LoggedAction>,
    /// The seats that have begun to steer since then.
    pub steered: Vec<Seat>,
    /// The use of its services, if it is time to store that.
    pub usage: Vec<Usage>,
}

/// The whole state of a match, secrets included, from which it can go on without earlier entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    /// The last entry that it includes.
    pub seq: Seq,
    /// The post's part, as JSON with versions in it.
    pub post: String,
    /// What [`Game::save`] gave.
    pub game: Vec<u8>,
}

/// Each seat's latest proposal ids, with the entries that they became.
pub(super) type Remembered = BTreeMap<Seat, VecDeque<(u64, Seq)>>;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved<B, R> {
    version: u32,
    game_version: u32,
    book: B,
    remembered: R,
}

impl Snapshot {
    pub(super) fn of<G: Game>(ledger: &Ledger<G>, remembered: &Remembered) -> Option<Self> {
        let game = ledger.game.save()?;
        let saved =
            Saved { version: VERSION, game_version: G::VERSION, book: &ledger.book, remembered };
        Some(Self { seq: ledger.book.last, post: serde_json::to_string(&saved).ok()?, game })
    }

    /// The game as it was saved. `options` are [furnished](Game::furnish).
    pub fn restore<G: Game>(&self, options: &G::Options, seed: &Seed) -> Result<G, RuleError> {
        Ok(self.open(options, seed)?.0.game)
    }

    pub(super) fn open<G: Game>(
        &self,
        options: &G::Options,
        seed: &Seed,
    ) -> Result<(Ledger<G>, Remembered), RuleError> {
        let saved: Saved<Book, Remembered> =
            serde_json::from_str(&self.post).map_err(RuleError::new)?;
        if saved.version > VERSION {
            return Err(RuleError::new("the snapshot was saved by a newer release"));
        }
        let game = G::restore(options, seed, saved.game_version, &self.game)?;
        Ok((Ledger { game, book: saved.book }, saved.remembered))
    }
}
