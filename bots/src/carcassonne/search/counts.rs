//! Caches how many of the remaining tiles suit a gap. That depends only on the edges around it, so
//! one count serves every gap of every move in a turn.

use bastide_carcassonne::{Gap, Point};

const POINTS: usize = Point::ALL.len();
const PATTERNS: usize = 256;
/// For a pattern: the joiners of each two points, with the closers where the two are one, and last
/// the fillers.
const ROW: usize = POINTS * POINTS + 1;
const UNKNOWN: u8 = u8::MAX;

pub(super) struct Counts(Vec<u8>);

/// The counts of one gap.
pub(super) struct GapCounts<'a> {
    gap: Gap<'a>,
    row: &'a mut [u8],
}

impl Counts {
    pub fn new() -> Self {
        Self(vec![UNKNOWN; PATTERNS * ROW])
    }

    pub fn of<'a>(&'a mut self, gap: Gap<'a>) -> GapCounts<'a> {
        GapCounts { gap, row: &mut self.0[usize::from(gap.pattern()) * ROW..][..ROW] }
    }
}

impl GapCounts<'_> {
    fn remembered(&mut self, index: usize, count: impl FnOnce(Gap) -> u32) -> u32 {
        if self.row[index] == UNKNOWN {
            self.row[index] = count(self.gap) as u8;
        }
        self.row[index].into()
    }

    pub fn fillers(&mut self) -> u32 {
        self.remembered(ROW - 1, |gap| gap.fillers())
    }

    pub fn closers(&mut self, edge: Point) -> u32 {
        self.remembered(edge as usize * (POINTS + 1), |gap| gap.closers(edge))
    }

    pub fn joiners(&mut self, a: Point, b: Point) -> u32 {
        self.remembered(a as usize * POINTS + b as usize, |gap| gap.joiners(a, b))
    }
}
