//! What the post tells each viewer. It reads committed state alone.

use std::time::Duration;

use super::Post;
use crate::{Clock, CodecError, Encoding, Game, Payload, Seat, Seq, Stream, Update};

/// Someone who follows a match, and how far they have got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Viewer {
    /// Their seat, or `None` for a spectator.
    pub seat: Option<Seat>,
    /// The last number that they have, or `None` if they have nothing.
    pub after: Option<Seq>,
    /// Whether they want the view and the legal commands with every update.
    pub views: bool,
    /// The encoding of their connection.
    pub encoding: Encoding,
}

impl Viewer {
    /// A viewer who has nothing yet, and has the rules.
    pub fn new(seat: Option<Seat>, encoding: Encoding) -> Self {
        Self { seat, after: None, views: false, encoding }
    }
}

impl<G: Game> Post<G> {
    /// The number of the last committed entry.
    pub fn committed(&self) -> Seq {
        self.announced.as_ref().map_or(Seq(0), |ledger| ledger.book.last)
    }

    /// Whether anything that `viewer` may know of was committed since their last number.
    pub fn has_news(&self, viewer: &Viewer) -> bool {
        let Some(ledger) = &self.announced else { return false };
        let Some(after) = self.resumable(viewer) else { return true };
        ledger.book.turns_changed > after
            || self.log_after(after).any(|logged| logged.audience.includes(viewer.seat))
    }

    /// The update that brings `viewer` to the last committed entry, if there is one yet.
    pub fn announce(&self, viewer: &Viewer, now: Duration) -> Result<Option<Update>, CodecError> {
        let Some(ledger) = &self.announced else { return Ok(None) };
        let &Viewer { seat, views, encoding, .. } = viewer;
        let resumed = self.resumable(viewer);
        let after = resumed.unwrap_or(self.base());
        let entries = self
            .log_after(after)
            .filter(|logged| logged.audience.includes(seat))
            .map(|logged| logged.entry.try_map(|event| Payload::new(encoding, event)))
            .collect::<Result<_, _>>()?;
        let view = (views || resumed.is_none()).then(|| ledger.game.view(seat));
        let legal = match (&view, seat) {
            (Some(view), Some(seat)) if views && !ledger.book.ended => G::legal(view, seat)
                .iter()
                .map(|command| Payload::new(encoding, command).map(Some))
                .collect::<Result<_, _>>()?,
            _ => None,
        };
        let clock = |(seat, turn)| {
            let left = self.deadlines.get(&seat).map(|deadline| deadline.end().saturating_sub(now));
            let remaining_ms = left.unwrap_or_default().as_millis().try_into().unwrap_or(u32::MAX);
            Clock { seat, turn, remaining_ms }
        };
        Ok(Some(Update {
            match_id: self.setup.match_id,
            seat,
            stream: Stream::MAIN,
            epoch: self.setup.epoch,
            after,
            upto: ledger.book.last,
            entries,
            clocks: ledger.book.turns().map(clock).collect(),
            view: view.map(|view| Payload::new(encoding, &view)).transpose()?,
            legal,
        }))
    }

    /// The number before the oldest entry that is still in memory.
    fn base(&self) -> Seq {
        Seq(self.committed().0 - self.log.len() as u64)
    }

    /// The viewer's last number, if entries alone can bring them on from it.
    fn resumable(&self, viewer: &Viewer) -> Option<Seq> {
        viewer.after.filter(|after| (self.base()..=self.committed()).contains(after))
    }

    fn log_after(&self, after: Seq) -> impl Iterator<Item = &super::Logged<G::Event>> {
        self.log.range((after.0 - self.base().0) as usize..)
    }
}
