//! The Abbot: a piece for cloisters and gardens, which its owner may take back early for its points so far.

use crate::{Illegal, Kind, Piece, Position, board::Opening, segments::SegmentId, shape::Shape};

/// A bit for each segment that takes an abbot.
#[inline]
pub(crate) fn spots(shape: &Shape) -> u8 {
    shape.all(Kind::Cloister) | shape.all(Kind::Garden)
}

impl Position {
    /// Where the abbot of the seat to move stands, if a tile at `opening` leaves it free to be recalled.
    #[inline]
    pub(crate) fn recallable(&self, opening: &Opening) -> Result<SegmentId, Illegal> {
        let id = self.standing(Piece::Abbot, self.turn().index()).ok_or(Illegal::NoAbbotOut)?;
        let is_near = self.board.tile_of(id).site.is_near(opening.site);
        if self.board.segments[id].open == u8::from(is_near) {
            return Err(Illegal::AbbotSurrounded);
        }
        Ok(id)
    }
}
