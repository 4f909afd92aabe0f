//! What a cell of a map is made of.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What a cell is made of. A map file holds these by their numbers, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ground {
    /// Open ground of no other kind.
    Paving,
    /// A carriageway.
    Road,
    /// A pavement or a footpath.
    Path,
    /// A square or a pedestrian street.
    Square,
    /// A lawn or a park.
    Grass,
    /// Trees and scrub, which are slow.
    Wood,
    /// Sand or gravel, which is slow.
    Sand,
    /// Railway tracks, which are slow.
    Rail,
    /// A bridge or a pier.
    Bridge,
    /// A way through a building, or under a roof.
    Passage,
    /// The inside of a building that can be entered.
    Floor,
    /// An open doorway.
    Door,
    /// Stops walkers, but not sight.
    Water,
    /// Stops walkers, but not sight.
    Fence,
    /// Stops walkers, but not sight.
    Window,
    /// Stops both.
    Wall,
    /// Stops both.
    Building,
    /// Stops both, but lets an agent with a key step through.
    LockedDoor,
}

use Ground::*;

impl Ground {
    /// All of them, in the order of their numbers.
    pub const ALL: &[Self] = &[
        Paving, Road, Path, Square, Grass, Wood, Sand, Rail, Bridge, Passage, Floor, Door, Water,
        Fence, Window, Wall, Building, LockedDoor,
    ];

    /// Whether it stops a walker.
    pub fn is_solid(self) -> bool {
        matches!(self, Water | Fence | Window) || self.is_opaque()
    }

    /// Whether it stops sight.
    pub fn is_opaque(self) -> bool {
        matches!(self, Wall | Building | LockedDoor)
    }

    /// Whether it is a road, a path or a square.
    pub fn is_street(self) -> bool {
        matches!(self, Road | Path | Square)
    }

    /// The share of their speed that walkers keep on it.
    pub fn going(self) -> f32 {
        if matches!(self, Wood | Sand | Rail) { 0.75 } else { 1.0 }
    }

    /// How many metres of pavement a citizen would walk to avoid one of this.
    pub fn dislike(self) -> f32 {
        match self {
            Path | Square | Bridge => 1.0,
            Paving | Passage => 1.25,
            Road => 2.0,
            Grass | Floor | Door => 2.2,
            Sand | Wood => 3.0,
            _ => 4.0,
        }
    }

    /// Its colour in a picture: red, green and blue.
    pub fn colour(self) -> [u8; 3] {
        match self {
            Paving => [226, 219, 204],
            Road => [186, 182, 176],
            Path => [240, 233, 217],
            Square => [234, 218, 186],
            Grass => [174, 201, 141],
            Wood => [137, 175, 118],
            Sand => [228, 208, 160],
            Rail => [150, 142, 134],
            Bridge => [205, 180, 142],
            Passage => [200, 178, 156],
            Floor => [216, 174, 132],
            Door => [176, 132, 84],
            Water => [126, 178, 204],
            Fence => [128, 132, 104],
            Window => [168, 218, 238],
            Wall => [96, 80, 70],
            Building => [196, 124, 92],
            LockedDoor => [236, 178, 40],
        }
    }
}
