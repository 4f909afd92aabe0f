//! What the post tells each viewer. It reads committed state alone.

use std::time::Duration;

use super::Post;
use crate::{Clock, CodecError, Encoding, Entry, Game, Payload, Seat, Seq, Stream, Update};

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
        self.history.last
    }

    /// Whether anything that `viewer` may know of was committed since their last number.
    pub fn has_news(&self, viewer: &Viewer) -> bool {
        let Some(ledger) = &self.announced else { return false };
        let Some(after) = self.resumable(viewer) else { return true };
        ledger.book.turns_changed > after
            || self.history.after(after).any(|(_, kept)| kept.is_for(viewer.seat))
    }

    /// The seats that the committed entries after `after` are about, or are meant for alone. Some may repeat.
    pub fn concerned(&self, after: Seq) -> impl Iterator<Item = Seat> {
        let after = after.clamp(self.history.base(), self.committed());
        self.history.after(after).flat_map(|(_, kept)| kept.concerns())
    }

    /// The update that brings `viewer` to the last committed entry, if there is one yet.
    pub fn announce(&self, viewer: &Viewer, now: Duration) -> Result<Option<Update>, CodecError> {
        let Some(ledger) = &self.announced else { return Ok(None) };
        let &Viewer { seat, views, encoding, .. } = viewer;
        let resumed = self.resumable(viewer);
        let after = resumed.unwrap_or(self.history.base());
        let entries = (self.history.after(after).filter(|(_, kept)| kept.is_for(seat)))
            .map(|(seq, kept)| {
                Ok(Entry { seq, body: kept.body.try_map(|it| Payload::new(encoding, it))? })
            })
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

    /// The viewer's last number, if entries alone can bring them on from it.
    fn resumable(&self, viewer: &Viewer) -> Option<Seq> {
        viewer.after.filter(|after| (self.history.base()..=self.committed()).contains(after))
    }
}
