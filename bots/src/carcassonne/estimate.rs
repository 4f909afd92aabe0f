//! Estimates the points of one city, road or cloister, and the chance of finishing it.

use bastide_carcassonne::{Feature, Gap, Kind, Point, Position};

use super::odds::Odds;

/// How often a tile that fits a gap without closing the feature still leads to its completion.
const DETOUR: f64 = 0.45;
/// How often a gap stays as it is until the tile for it comes.
const UNDISTURBED: f64 = 0.88;
/// The tiles in the deck, out of 1, that suit a cell beside a cloister that no tile touches yet.
const LOOSE_CELL: f64 = 0.4;
/// How much of the ground around a cloister gets filled, of that which could be.
const SURROUNDED: f64 = 0.75;

/// The future of a feature, as the seat that builds it can foresee it.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    /// The chance that it is finished.
    pub chance: f64,
    /// The turns that finishing it takes.
    pub wait: f64,
    /// Its points if all goes well.
    pub hope: f64,
    /// Its points on average.
    pub worth: f64,
}

/// An open end of a city or a road: the gap that it faces, and that gap's edge.
#[derive(Clone, Copy)]
pub(super) struct End<'a> {
    pub feature: Feature<'a>,
    pub gap: Gap<'a>,
    pub edge: Point,
}

/// The open ends of every city and of the claimed roads, one for each feature and gap.
pub(super) fn ends(position: &Position) -> Vec<End<'_>> {
    let mut ends: Vec<End<'_>> = Vec::with_capacity(48);
    for gap in position.gaps() {
        let first = ends.len();
        for edge in Point::EDGES {
            let Some(feature) = gap.facing(edge).filter(|feature| feature.open() > 0) else {
                continue;
            };
            let known = ends[first..].iter().any(|end| end.feature.id() == feature.id());
            if !known && (feature.is_claimed() || feature.kind() == Kind::City) {
                ends.push(End { feature, gap, edge });
            }
        }
    }
    ends
}

impl Estimate {
    /// Of a city or a road that `builder` tries to finish.
    pub fn of(feature: Feature<'_>, ends: &[End<'_>], builder: usize, odds: &Odds) -> Self {
        let (mut chance, mut wait) = (1.0, 0.0);
        for end in ends.iter().filter(|end| end.feature.id() == feature.id()) {
            let closers = end.gap.closers(end.edge);
            let (closed, filled) =
                (odds.ever(builder, closers), odds.ever(builder, end.gap.fillers()));
            let onward = DETOUR * odds.turns(builder) / (odds.turns(builder) + 4.0);
            chance *= UNDISTURBED * (closed + (filled - closed) * onward);
            wait += odds.wait(closers);
        }
        let now = f64::from(feature.points());
        let size = f64::from(feature.tiles() + feature.pennants());
        let hope = f64::from(feature.rate(true)) * (size + 0.5);
        Self { chance, wait, hope, worth: now + chance * (hope - now) }
    }

    /// Of a cloister or garden with a follower of `builder` on it.
    pub fn of_cloister(
        cloister: Feature<'_>,
        position: &Position,
        builder: usize,
        odds: &Odds,
    ) -> Self {
        let home = cloister.followers().next();
        let around = position.gaps().filter(|gap| {
            let cell = gap.cell();
            home.is_some_and(|home| (home.x - cell.x).abs() <= 1 && (home.y - cell.y).abs() <= 1)
        });
        let loose = std::iter::repeat((LOOSE_CELL * f64::from(odds.deck)) as u32);
        let (mut chance, mut wait, mut filled) = (1.0, 0.0, 0.0);
        for fillers in around.map(Gap::fillers).chain(loose).take(cloister.open() as usize) {
            let ever = odds.ever(builder, fillers);
            chance *= ever * UNDISTURBED.sqrt();
            wait += odds.wait(fillers);
            filled += ever;
        }
        let worth = f64::from(cloister.points()) + SURROUNDED * filled.min(odds.turns(builder));
        Self { chance, wait, hope: 9.0, worth }
    }
}
