//! What the neighbours of an empty cell ask of a tile there.

use crate::{
    Kind, Tile,
    river::{self, Bend},
    shape::Shape,
    tile::TYPES,
};

/// The low byte has two bits a side for a city, a road or a field, and 0 where there is no neighbour. The high
/// byte is 0 except at the river's end, where it has a set bit, the river's side and its last bend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Need(pub u16);

const RIVER: u16 = 1 << 8;

impl Need {
    /// Without the river, and with each of its four sides and three bends.
    pub const COUNT: usize = 256 * 13;

    /// Its place among all needs.
    #[inline]
    pub fn index(self) -> usize {
        let river = usize::from((self.0 >> 9) + (self.0 >> 8 & 1));
        256 * river + usize::from(self.0 & 255)
    }
    /// `edge` is a city, a road or a field.
    pub const fn with(self, side: usize, edge: Kind) -> Self {
        Self(self.0 | (edge as u16 + 1) << (2 * side))
    }

    pub fn with_river(self, side: usize, bend: Bend) -> Self {
        Self(self.with(side, Kind::Field).0 | RIVER | (side as u16) << 9 | (bend as u16) << 11)
    }

    /// The side on which the river comes in, and how it bent on the tile there.
    #[inline]
    pub fn river(self) -> Option<(usize, Bend)> {
        (self.0 >= RIVER)
            .then(|| (usize::from(self.0 >> 9 & 3), Bend::ALL[usize::from(self.0 >> 11)]))
    }

    #[inline]
    pub const fn has(self, side: usize) -> bool {
        self.0 >> (2 * side) & 3 != 0
    }

    /// The edge that `side` asks for.
    #[inline]
    pub fn edge(self, side: usize) -> Option<Kind> {
        if self.river().is_some_and(|(inflow, _)| inflow == side) {
            return Some(Kind::River);
        }
        [None, Some(Kind::City), Some(Kind::Road), Some(Kind::Field)]
            [usize::from(self.0 >> (2 * side) & 3)]
    }

    /// The first side on which `shape` does not match its neighbour.
    #[inline]
    pub fn mismatch(self, shape: &Shape) -> Option<usize> {
        (0..4).find(|&side| self.edge(side).is_some_and(|edge| edge != shape.edges[side]))
    }

    /// A bit for each rotation in which `tile` may be laid, leaving out those that repeat a lower one.
    #[inline]
    pub fn rotations(self, tile: Tile) -> u8 {
        match ROTATIONS[tile as usize].get(usize::from(self.0)) {
            Some(&rotations) => rotations,
            None => river::rotations(self, tile),
        }
    }
}

/// For each need away from the river's end, where no river tile may go.
static ROTATIONS: [[u8; 256]; TYPES] = {
    let mut table = [[0; 256]; TYPES];
    let mut index = 0;
    while index < TYPES * 4 * 16 {
        let (tile, rot, sides) = (Tile::ALL[index / 64], (index / 16 % 4) as u8, index % 16);
        let shape = Shape::of(tile, rot);
        if rot < shape.period && tile.design().river.is_empty() {
            let (mut need, mut side) = (Need(0), 0);
            while side < 4 {
                if sides >> side & 1 == 1 {
                    need = need.with(side, shape.edges[side]);
                }
                side += 1;
            }
            table[tile as usize][need.0 as usize] |= 1 << rot;
        }
        index += 1;
    }
    table
};
