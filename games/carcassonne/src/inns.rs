//! Inns & Cathedrals: a road with an inn and a city with a cathedral pay more if they are completed, and
//! nothing if they are not. The big follower needs no rule beyond its [votes](crate::Piece::votes).

use crate::{Bonus, Feature, Kind};

/// What a tile or a pennant pays with an inn or a cathedral, given what it pays without.
#[inline]
pub(crate) fn rate(plain: u32, complete: bool) -> u32 {
    if complete { plain + 1 } else { 0 }
}

pub(crate) fn bonus(feature: Feature<'_>) -> Option<Bonus> {
    let bonus = if feature.kind() == Kind::City { Bonus::Cathedral } else { Bonus::Inn };
    feature.has_landmark().then_some(bonus)
}
