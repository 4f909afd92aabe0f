//! Where the sea and the lakes are, from shores that may be cut short or have gaps.
//!
//! A coastline has the sea on its right. A lake's shore has no direction, so if it does not close,
//! the water is on the side with fewer streets and buildings. All this is worked out for the area
//! that the file covers, and only then cut to the map, so that a box does not change the answer.

use std::cell::OnceCell;

use glam::DVec2;

use super::{
    bounds::Place,
    extract::{Extract, Line},
    gaps::{Closed, Closing, Gaps, Surroundings},
    geometry::{
        Obstacles, Probes, Rect, Ring, Segment, area_m2, edges, length_m, right_of, spread,
    },
    outline::Outline,
    tags,
};
use crate::map::Omission;

/// How many points stand for the streets and buildings, and for the coast's direction.
const PROBES: usize = 4096;
/// The most islands on a map that are cut out of lakes which have no hole for them.
const ISLANDS: usize = 4096;
/// The coast within this of the map says which side of it is the sea.
const VOTING_M: f64 = 500.0;
/// A way to close a shore is taken at once if its doubt is at most this.
const LITTLE_DOUBT: f64 = 0.05;
/// The doubt for each street that an invented shore crosses, and for all of them.
const CROSSING_DOUBT: [f64; 2] = [0.03, 0.1];
/// Guessed water is left out if it floods more than this share of the streets and buildings.
const SEA_FLOODS: f64 = 0.5;
const LAKE_FLOODS: f64 = 0.25;
/// A shore is mostly a guess if this many times its own length was invented.
const MOSTLY_GUESSED: f64 = 3.0;

/// The ways to close a shore, in the order in which they are tried.
const SEA_CLOSINGS: [Closing; 3] = [
    Closing::Cheapest { ring_gap: 0.5 },
    Closing::Cheapest { ring_gap: 0.0 },
    Closing::Cheapest { ring_gap: 1.0 },
];
const LAKE_CLOSINGS: [Closing; 3] =
    [Closing::Cheapest { ring_gap: 0.9 }, Closing::Cheapest { ring_gap: 0.0 }, Closing::Across];

/// A sea or a lake on the map.
#[derive(Default)]
pub(super) struct Water {
    /// In metres from the map's corner, and within the map.
    pub rings: Vec<Ring>,
    pub omission: Option<Omission>,
}

/// One way to close a shore.
struct Guess {
    closed: Closed,
    /// The share of the streets and buildings that it puts under water.
    flooded: f64,
    /// That share, with more for all else that speaks against it.
    doubt: f64,
}

/// What is surely dry.
struct Land {
    points: Probes<()>,
    streets: Obstacles,
}

/// Finds an extract's water. Its points are metres from the corner of the covered area.
pub(super) struct Shores<'a> {
    extract: &'a Extract,
    covered: Rect,
    map: Rect,
    /// The map's metres in one of these.
    scale: DVec2,
    /// Only a broken shore needs it.
    land: OnceCell<Land>,
    /// The closed ways that are tagged as islands, each by a point inside it.
    islands: Probes<Ring>,
}

impl<'a> Shores<'a> {
    pub fn new(extract: &'a Extract, map_extent_m: DVec2) -> Self {
        let project = extract.covered.projection();
        let scale = extract.bounds.unit_m() / extract.covered.unit_m();
        let low = project(extract.bounds.low);
        let map = Rect { low, high: low + map_extent_m / scale };
        let islands = extract.ways.iter().filter(|way| way.is_closed && tags::is_island(&way.tags));
        let islands = islands.filter_map(|way| {
            let ring: Ring = way.line.iter().map(|it| it.map(project)).collect::<Option<_>>()?;
            let [a, b] = edges(&ring).max_by(|a, b| length_m(*a).total_cmp(&length_m(*b)))?;
            Some((right_of(if area_m2(&ring) < 0.0 { [a, b] } else { [b, a] }), ring))
        });
        Self {
            extract,
            covered: Rect::sized(extract.covered.extent_m()),
            map,
            scale,
            land: OnceCell::new(),
            islands: Probes::new(
                islands.filter(|(_, ring)| map.touches(ring.iter().copied())).take(ISLANDS),
            ),
        }
    }

    fn project(&self) -> impl Fn(Place) -> DVec2 + Copy + use<> {
        self.extract.covered.projection()
    }

    fn land(&self) -> &Land {
        self.land.get_or_init(|| {
            let project = self.project();
            let segments = self.extract.segments(tags::is_on_land).map(|it| it.map(project));
            let segments: Vec<_> = segments.filter_map(|it| self.covered.cut(it)).collect();
            let points = Probes::new(spread(&segments, PROBES).into_iter().map(|it| (it, ())));
            Land { points, streets: Obstacles::new(segments) }
        })
    }

    fn frame(&self, outline: &Outline) -> Rect {
        Rect::around(outline.points())
            .into_iter()
            .fold(self.covered.union(self.map), Rect::union)
            .grown(1.0)
    }

    fn flooded(&self, rings: &[Ring]) -> f64 {
        let points = &self.land().points;
        points.inside(rings).count() as f64 / points.len().max(1) as f64
    }

    /// The likeliest way to close an outline. `settle` makes the rings fill the water's side, and
    /// gives the doubt that it has.
    fn guess(
        &self,
        outline: &Outline,
        (closings, is_directed): ([Closing; 3], bool),
        settle: impl Fn(&mut Vec<Ring>) -> f64,
    ) -> Guess {
        let (frame, streets) = (self.frame(outline), &self.land().streets);
        let surroundings = Surroundings { covered: self.covered, frame, streets };
        let gaps = Gaps::new(outline, is_directed, Some(&surroundings));
        let attempt = |closing| {
            let mut closed = gaps.close(closing);
            let (doubt, flooded) = (settle(&mut closed.rings), self.flooded(&closed.rings));
            let crossings: usize = closed.guesses.iter().map(|&it| streets.crossings(it)).sum();
            let [each, most] = CROSSING_DOUBT;
            Guess { closed, flooded, doubt: doubt + flooded + (each * crossings as f64).min(most) }
        };
        let [first, others @ ..] = closings;
        others.into_iter().fold(attempt(first), |best, closing| {
            let other = (best.doubt > LITTLE_DOUBT).then(|| attempt(closing));
            other.filter(|other| other.doubt + LITTLE_DOUBT / 2.0 < best.doubt).unwrap_or(best)
        })
    }

    /// The water of a guess, unless it floods more than `most` of the streets and buildings.
    fn accept(&self, outline: &Outline, guess: Guess, most: f64) -> Water {
        let covered_m = |segment| self.covered.cut(segment).map_or(0.0, length_m);
        let known_m: f64 = outline.segments().map(covered_m).sum();
        let guessed_m: f64 = guess.closed.guesses.iter().copied().map(covered_m).sum();
        let most = if guessed_m > MOSTLY_GUESSED * known_m { LITTLE_DOUBT } else { most };
        if guess.flooded > most {
            let is_seen = self.map.touches(outline.points());
            return Water { rings: Vec::new(), omission: is_seen.then_some(Omission::Water) };
        }
        let is_seen =
            |&segment: &Segment| self.map.cut(segment).is_some_and(|it| length_m(it) > 0.5);
        let omission = guess.closed.guesses.iter().any(is_seen).then_some(Omission::Shores);
        Water { omission, ..self.on_map(guess.closed.rings) }
    }

    fn on_map(&self, mut rings: Vec<Ring>) -> Water {
        if !self.map.touches(rings.iter().flatten().copied()) {
            return Water::default();
        }
        let islands: Vec<_> = self.islands.inside(&rings).cloned().collect();
        rings.extend(islands);
        let rings = rings.into_iter().map(|ring| self.map.clip(ring)).filter(|it| it.len() > 2);
        let moved = |ring: Ring| ring.iter().map(|it| (it - self.map.low) * self.scale).collect();
        Water { rings: rings.map(moved).collect(), omission: None }
    }

    /// Points on the sea's side of the coast near the map, each with the length that it stands for.
    fn sea_side(&self, coast: &Outline) -> (Probes<f64>, f64) {
        let near = self.map.grown(VOTING_M);
        let cut = |segment| self.covered.cut(near.cut(segment)?).filter(|&it| length_m(it) > 0.01);
        let mut voters: Vec<_> = coast.segments().filter_map(cut).collect();
        if voters.is_empty() {
            let middle = self.map.low.midpoint(self.map.high);
            let away = |&[a, b]: &Segment| {
                middle.distance(
                    a.lerp(b, ((middle - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)),
                )
            };
            let segments = coast.segments().filter(|&it| length_m(it) > 0.01);
            voters.extend(segments.min_by(|a, b| away(a).total_cmp(&away(b))));
        }
        let voters = voters.iter().copied().step_by(voters.len().div_ceil(PROBES).max(1));
        (
            Probes::new(voters.clone().map(|it| (right_of(it), length_m(it)))),
            voters.map(length_m).sum(),
        )
    }

    pub fn sea(&self) -> Water {
        let ways = self.extract.ways.iter().filter(|way| tags::is_coast(&way.tags));
        let mut coast = Outline::default();
        coast.add(ways.map(|way| &way.line), self.project());
        let ((sea_side, total_m), frame) = (self.sea_side(&coast), self.frame(&coast));
        if total_m == 0.0 {
            let is_seen = self.map.touches(coast.points());
            return Water { rings: Vec::new(), omission: is_seen.then_some(Omission::Water) };
        }
        let guess = self.guess(&coast, (SEA_CLOSINGS, true), |rings| {
            let agreeing = sea_side.inside(rings).sum::<f64>() / total_m;
            rings.extend((agreeing < 0.5).then(|| frame.corners().into()));
            agreeing.min(1.0 - agreeing)
        });
        // A coast that is all there is believed, even if that makes a map that must be refused.
        let is_covered = |segment| self.covered.cut(segment).is_some();
        let is_whole = coast.segments().any(is_covered)
            && !guess.closed.guesses.iter().copied().any(is_covered);
        self.accept(&coast, guess, if is_whole { 1.0 } else { SEA_FLOODS })
    }

    /// A lake, a pond or a river between its banks.
    pub fn lake(&self, outers: &[Line], inners: &[Line]) -> Water {
        let mut shore = Outline::default();
        shore.add(outers.iter(), self.project());
        let has_outer = shore.points().next().is_some();
        shore.add(inners.iter(), self.project());
        if shore.pieces.is_empty() && (has_outer || shore.rings.is_empty()) {
            return self.on_map(shore.rings);
        }
        // With nothing but whole islands, the lake is all round them.
        let (frame, is_outside) = (self.frame(&shore), shore.pieces.is_empty());
        let guess = self.guess(&shore, (LAKE_CLOSINGS, false), |rings| {
            let is_outside = is_outside || self.flooded(rings) > 0.5;
            rings.extend(is_outside.then(|| frame.corners().into()));
            0.0
        });
        self.accept(&shore, guess, LAKE_FLOODS)
    }
}
