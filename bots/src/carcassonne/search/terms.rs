//! Describes each move as a few terms, such as "adds a side to this city" or "turns a road towards that gap".
//!
//! A term is a digest of what it touches and not of where, so the same terms come up with other tiles and in other
//! lines of a search.

use std::ops::Range;

use bastide_carcassonne::{
    Cell, Feature, Follower, Gap, Kind, MAX_FEATURES, Move, Piece, Point, Position, Shape, Tile,
};

use super::grid::Grid;

/// The spread of a term that bears on no follower.
const QUIET: f32 = 0.35;
/// That of one that does, and how it grows with each point at stake.
const WEIGHTY: (f32, f32) = (1.5, 0.25);
/// The share of that for a side that is turned towards a gap, and for adding to a field.
const SIDE: f32 = 0.6;
const FIELD: f32 = 0.35;
/// With fewer tiles left than this, each turn has terms of its own.
const LAST_TILES: u32 = 4;

/// What a term can be about.
enum Sort {
    /// A segment joins some features, and leaves so many sides open.
    Segment,
    /// A side of the tile faces a gap.
    Side,
    /// The tile lies beside claimed cloisters.
    Surround,
    /// A piece leaves the hand.
    Stock,
    /// It stands on a segment.
    Claim,
    /// That segment leads to a gap.
    Approach,
    Recall,
}

#[derive(Clone, Copy)]
pub(super) struct Term {
    pub digest: u64,
    /// The standard deviation of its worth in points, before anything is known of it.
    pub spread: f32,
}

/// A move, and where its terms are among all.
pub(super) struct Described {
    pub step: Move,
    pub placement: Range<usize>,
    pub piece: Range<usize>,
}

/// One feature, or several that a segment joins.
#[derive(Clone, Copy, Default)]
struct Summary {
    /// 0 only for none.
    digest: u32,
    /// A bit for each seat with a follower there.
    holders: u8,
    /// Roughly.
    points: u8,
}

/// A gap, as it matters to a tile beside it.
struct Neighbour {
    cell: Cell,
    /// Of its edges, and of the claimed features that need it.
    digest: u64,
    /// A bit for each kind of those, and the most points of one that is no field and of one that is.
    claimed: u8,
    stakes: [u8; 2],
}

/// A segment of a tile as it would lie.
#[derive(Clone, Copy, Default)]
struct Segment {
    digest: u64,
    joined: Summary,
    /// A bit for each side on which it stays open.
    open: u8,
}

/// What lies around a gap that takes the tile.
struct Site<'a> {
    gap: Gap<'a>,
    facing: &'a [(Point, Summary)],
    beside: [Option<&'a Neighbour>; 4],
    /// A digest of the claimed cloisters and gardens that need it.
    surrounded: u32,
    turn: u64,
}

pub(super) struct Describer {
    grid: Grid,
    gaps: Vec<Neighbour>,
    /// The claimed cloisters and gardens, with their digests.
    surrounded: Vec<(Cell, u32)>,
    features: [Summary; MAX_FEATURES],
    facing: Vec<(Point, Summary)>,
    pub terms: Vec<Term>,
    pub moves: Vec<Described>,
}

#[inline(always)]
fn mix<const N: usize>(words: [u64; N]) -> u64 {
    let mix = |digest: u64, word: u64| {
        (digest.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    words.into_iter().fold(1, mix)
}

fn weighty(points: u8) -> f32 {
    WEIGHTY.0 + WEIGHTY.1 * f32::from(points)
}

impl Summary {
    fn of(position: &Position, feature: Feature) -> Self {
        let (kind, strength, mut size) = (feature.kind(), feature.strength(), [0; 2]);
        match kind {
            Kind::Field => feature.each_city(|city| size[usize::from(city.open() > 0)] += 1),
            _ => size = [feature.tiles() + feature.pennants(), feature.open()],
        }
        let points = match kind {
            Kind::Field => 3 * size[0] + 2 * size[1],
            _ => size[0] * feature.rate(true),
        };
        let builder = position.feature_of(Piece::Builder, position.turn());
        let has_builder = builder.is_some_and(|it| it.id() == feature.id());
        let ([a, b, c], [d, e]) = (feature.goods(), size.map(|it| it as u8));
        let marks = [kind as u8, feature.has_landmark().into(), has_builder.into(), a, b, c, d, e];
        let votes = strength.into_iter().fold(0, |word, it| word << 8 | u64::from(it));
        Self {
            digest: (mix([u64::from_le_bytes(marks), votes]) >> 32) as u32 | 1,
            holders: strength.into_iter().rfold(0, |bits, it| bits << 1 | u8::from(it > 0)),
            points: points.try_into().unwrap_or(u8::MAX),
        }
    }

    fn add(&mut self, other: Self) {
        self.digest = self.digest.wrapping_add(other.digest);
        self.holders |= other.holders;
        self.points = self.points.saturating_add(other.points);
    }
}

impl Describer {
    pub fn new() -> Self {
        let (gaps, surrounded, facing, terms, moves) = Default::default();
        let features = [Summary::default(); _];
        Self { grid: Grid::new(), gaps, surrounded, features, facing, terms, moves }
    }

    /// Lists the legal moves with the drawn tile.
    pub fn describe(&mut self, position: &Position) {
        self.terms.clear();
        self.moves.clear();
        let Some(tile) = position.hand() else { return };
        self.note_claims(position);
        self.note_gaps(position);
        for gap in position.gaps().filter(|gap| gap.takes(tile)) {
            self.describe_at(position, gap, tile);
        }
    }

    fn note_claims(&mut self, position: &Position) {
        self.features.fill(Summary::default());
        self.surrounded.clear();
        for feature in position.claimed() {
            let summary = Summary::of(position, feature);
            self.features[feature.id()] = summary;
            if feature.kind().is_surrounded() {
                self.surrounded.extend(feature.followers().map(|it| (it.cell(), summary.digest)));
            }
        }
    }

    /// Only the claimed features have a summary by now.
    fn note_gaps(&mut self, position: &Position) {
        self.gaps.clear();
        for (number, gap) in position.gaps().enumerate() {
            let (cell, mut stakes) = (gap.cell(), [0; 2]);
            let mut sum = self.surrounded_near(cell);
            let mut claimed = u8::from(sum != 0) << Kind::Cloister as u8;
            gap.each_facing(|point, feature| {
                let (summary, kind) = (self.features[feature.id()], feature.kind());
                sum = sum.wrapping_add(summary.digest.rotate_left(point as u32));
                claimed |= u8::from(summary.holders != 0) << kind as u8;
                let stake = &mut stakes[usize::from(kind == Kind::Field)];
                *stake = summary.points.max(*stake);
            });
            self.grid.set(cell, number);
            let digest = mix([gap.pattern().into(), sum.into()]);
            self.gaps.push(Neighbour { cell, digest, claimed, stakes });
        }
    }

    fn surrounded_near(&self, cell: Cell) -> u32 {
        let near = self.surrounded.iter().filter(|it| it.0.is_near(cell));
        near.fold(0, |sum, it| sum.wrapping_add(it.1))
    }

    fn describe_at(&mut self, position: &Position, gap: Gap, tile: Tile) {
        let surrounded = self.surrounded_near(gap.cell());
        let Self { grid, gaps, features, facing, terms, moves, .. } = self;
        facing.clear();
        gap.each_facing(|point, feature| {
            let summary = &mut features[feature.id()];
            if summary.digest == 0 {
                *summary = Summary::of(position, feature);
            }
            facing.push((point, *summary));
        });
        let beside = std::array::from_fn(|side| grid.beside(gaps, |it| it.cell, gap.cell(), side));
        let turn = mix([position.turn().0.into(), position.tiles_left().min(LAST_TILES).into()]);
        let site = Site { gap, facing, beside, surrounded, turn };
        let (mut placement, mut segments) = (0..0, [Segment::default(); 8]);
        // The move without a piece comes before the others with its placement.
        gap.each_legal(|step| {
            let (shape, mut from) = (Shape::of(tile, step.rot), terms.len());
            if let Some(follower) = step.follower {
                let segment = &segments[usize::from(shape.find(follower).unwrap_or_default())];
                site.claim(position, follower, segment, terms);
            } else if step.recall {
                terms.push(site.term(Sort::Recall, [surrounded.into()], weighty(9)));
            } else {
                segments = site.lay(shape, terms);
                (placement, from) = (from..terms.len(), terms.len());
            }
            moves.push(Described { step, placement: placement.clone(), piece: from..terms.len() });
        });
    }
}

impl Site<'_> {
    #[inline(always)]
    fn term<const N: usize>(&self, sort: Sort, words: [u64; N], spread: f32) -> Term {
        Term { digest: mix([self.turn ^ sort as u64, mix(words)]), spread }
    }

    /// Adds the terms of a placement.
    fn lay(&self, shape: &Shape, terms: &mut Vec<Term>) -> [Segment; 8] {
        let mut segments = [Segment::default(); 8];
        for &(point, feature) in self.facing {
            segments[usize::from(shape.segment_at(point))].joined.add(feature);
        }
        for side in (0..4).filter(|&side| self.gap.edges()[side].is_none()) {
            for &point in shape.crossings(side) {
                segments[usize::from(shape.segment_at(point))].open |= 1 << side;
            }
            let (Some(other), edge) = (self.beside[side], shape.edges[side]) else { continue };
            let own = segments[usize::from(shape.segment_at(Point::EDGES[side]))].joined;
            let blocks = other.claimed & !(1 << Kind::Field as u8) != 0;
            let leads = own.holders != 0 && (edge != Kind::Field || other.claimed != 0);
            let spread = if blocks || leads {
                SIDE * weighty(own.points.max(other.stakes[0]))
            } else {
                QUIET
            };
            let words = [edge as u64, own.holders.into(), side as u64, other.digest];
            terms.push(self.term(Sort::Side, words, spread));
        }
        for (segment, (kind, marks)) in segments.iter_mut().zip(shape.segments()) {
            let Summary { digest, holders, points } = segment.joined;
            let (open, share) = match kind {
                Kind::Field => (segment.open.min(1).into(), FIELD),
                _ => (segment.open.count_ones(), 1.0),
            };
            segment.digest = mix([marks.into(), open.into(), digest.into()]);
            let spread = if holders == 0 { QUIET } else { share * weighty(points) };
            terms.push(self.term(Sort::Segment, [segment.digest], spread));
        }
        if self.surrounded != 0 {
            terms.push(self.term(Sort::Surround, [self.surrounded.into()], weighty(0)));
        }
        segments
    }

    /// Adds the terms of a piece.
    fn claim(
        &self,
        position: &Position,
        follower: Follower,
        segment: &Segment,
        terms: &mut Vec<Term>,
    ) {
        let (piece, kind, cell) = (follower.piece as u64, follower.kind, self.gap.cell());
        let stock = position.stock(follower.piece)[position.turn().index()].min(4);
        let turns = (position.tiles_left() / position.players()).min(6);
        terms.push(self.term(
            Sort::Stock,
            [piece, kind as u64, stock.into(), turns.into()],
            2.0 * QUIET,
        ));
        let place = if kind.is_surrounded() { mix([cell.x as u64, cell.y as u64]) } else { 0 };
        terms.push(self.term(
            Sort::Claim,
            [piece, segment.digest, place],
            weighty(segment.joined.points),
        ));
        for side in (0..4).filter(|side| segment.open >> side & 1 == 1) {
            let Some(other) = self.beside[side] else { continue };
            let stake = other.stakes[usize::from(kind == Kind::Field)];
            let spread = if other.claimed >> kind as u8 & 1 == 1 { weighty(stake) } else { QUIET };
            terms.push(self.term(
                Sort::Approach,
                [piece, kind as u64, side as u64, other.digest],
                spread,
            ));
        }
    }
}
