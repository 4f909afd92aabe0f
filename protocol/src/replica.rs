//! A client's copy of a match, kept level with the post.

use crate::{
    Body, Clock, CodecError, Digest, Entry, Epoch, Game, Payload, RuleError, Seed, Seq, Standing,
    Update,
};

/// Why an update was not applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplicaError {
    /// Entries are missing. Ask for everything after [`Replica::last`].
    #[error("entries are missing before this update")]
    Gap,
    /// It comes from an owner that has been replaced. Ignore it.
    #[error("the update is from an earlier epoch")]
    OldEpoch,
    /// The server's store was restored from a backup, so the log may have taken another course.
    /// Start again with a new replica.
    #[error("the match was restored from a backup")]
    Restored,
    /// It does not hold this game's types.
    #[error("the update cannot be read: {0}")]
    Codec(#[from] CodecError),
    /// The server's rules and ours disagree.
    #[error("the update breaks the rules: {0}")]
    Rules(#[from] RuleError),
    /// The seed revealed at the end is not the one whose hash was announced at the start.
    #[error("the revealed seed does not have the announced hash")]
    WrongSeed,
}

/// One viewer's state of one match, built from updates.
#[derive(Clone, Debug)]
pub struct Replica<G: Game> {
    state: Option<(Seq, G::View)>,
    epoch: Epoch,
    clocks: Vec<Clock>,
    seed_hash: Option<Digest>,
    standings: Option<Vec<Standing>>,
}

impl<G: Game> Default for Replica<G> {
    fn default() -> Self {
        Self { state: None, epoch: Epoch(0), clocks: Vec::new(), seed_hash: None, standings: None }
    }
}

impl<G: Game> Replica<G> {
    /// Applies an update, and gives the entries in it that are new. Repeats do no harm, and an
    /// error changes nothing.
    ///
    /// A new owner may have less than the replica, if its store has lost entries. Its view then
    /// replaces the replica's.
    pub fn handle_update(&mut self, update: &Update) -> Result<Vec<Entry<G::Event>>, ReplicaError> {
        if update.epoch < self.epoch {
            return Err(ReplicaError::OldEpoch);
        }
        let last = self.last();
        if last.is_some() && update.epoch.0 - self.epoch.0 >= Epoch::SKIPPED_BY_RESTORE {
            return Err(ReplicaError::Restored);
        }
        let rewinds = last > Some(update.upto);
        if rewinds && update.epoch == self.epoch {
            return Ok(Vec::new());
        }
        let fresh = update.entries.iter().filter(|entry| Some(entry.seq) > last);
        let fresh: Vec<Entry<G::Event>> =
            fresh.map(|entry| entry.try_map(Payload::decode)).collect::<Result<_, _>>()?;
        let view = match (&update.view, &self.state) {
            (Some(view), _) => view.decode()?,
            (None, Some((last, view))) if update.after <= *last && !rewinds => {
                let mut view = view.clone();
                for event in fresh.iter().filter_map(|entry| entry.body.event()) {
                    G::observe(&mut view, event)?;
                }
                view
            }
            (None, _) => return Err(ReplicaError::Gap),
        };
        let mut seed_hash = self.seed_hash;
        let mut result = self.standings.clone().filter(|_| !rewinds);
        for entry in &fresh {
            match &entry.body {
                Body::Started { seed_hash: promised, .. } => seed_hash = Some(*promised),
                Body::Ended { standings, seed } => {
                    if seed_hash.is_some_and(|hash| hash != Seed::from_bytes(seed.0).hash()) {
                        return Err(ReplicaError::WrongSeed);
                    }
                    result = Some(standings.clone());
                }
                _ => {}
            }
        }
        *self = Self {
            state: Some((update.upto, view)),
            epoch: update.epoch,
            clocks: update.clocks.clone(),
            seed_hash,
            standings: result,
        };
        Ok(fresh)
    }

    /// The last number that it has, or `None` before the first update.
    pub fn last(&self) -> Option<Seq> {
        self.state.as_ref().map(|state| state.0)
    }

    /// The epoch of the last update.
    pub fn epoch(&self) -> Epoch {
        self.epoch
    }

    /// What the viewer knows, or `None` before the first update.
    pub fn view(&self) -> Option<&G::View> {
        self.state.as_ref().map(|state| &state.1)
    }

    /// The seats that are due, with the time that they had when the last update was sent.
    pub fn clocks(&self) -> &[Clock] {
        &self.clocks
    }

    /// The result, once the match has ended.
    pub fn standings(&self) -> Option<&[Standing]> {
        self.standings.as_deref()
    }
}
