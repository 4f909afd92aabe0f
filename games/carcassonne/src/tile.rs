//! The 24 types of tile, and their description for renderers.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Point,
    shape::{Segment, Shape, design},
};

/// Tiles in the box, the start tile included.
pub(crate) const TILES: usize = 72;

/// A type of tile, by its customary letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub enum Tile {
    /// A cloister at the end of a road.
    A,
    /// A cloister.
    B,
    /// City all round, with a pennant.
    C,
    /// A city edge over a straight road. The start tile is one of these.
    D,
    /// One city edge.
    E,
    /// A city from east to west, with a pennant.
    F,
    /// A city from east to west.
    G,
    /// Two cities, on opposite edges.
    H,
    /// Two cities, on neighbouring edges.
    I,
    /// A city edge, and a road from east to south.
    J,
    /// A city edge, and a road from south to west.
    K,
    /// A city edge, and three roads that end.
    L,
    /// A city corner, with a pennant.
    M,
    /// A city corner.
    N,
    /// A city corner with a pennant, and a bend.
    O,
    /// A city corner, and a bend.
    P,
    /// Three city edges, with a pennant.
    Q,
    /// Three city edges.
    R,
    /// Three city edges with a pennant, and a road that ends.
    S,
    /// Three city edges, and a road that ends.
    T,
    /// A straight road.
    U,
    /// A bend.
    V,
    /// Three roads that end.
    W,
    /// Four roads that end.
    X,
}

impl Tile {
    /// The tile that lies at (0, 0), unturned, before the first move.
    pub const START: Self = Self::D;

    /// Every type, in letter order.
    pub const ALL: &[Self] = {
        use Tile::*;
        &[A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X]
    };

    /// Copies in the box. The start tile counts as one of its type.
    pub const fn count(self) -> u8 {
        design(self).0
    }

    /// Its edges, clockwise from the north, after so many quarter turns.
    #[inline]
    pub fn edges(self, rot: u8) -> [Kind; 4] {
        crate::shape::Shape::of(self, rot % 4).edges
    }

    /// Copies in the deck before the first draw.
    pub(crate) fn in_deck(self) -> u8 {
        self.count() - u8::from(self == Self::START)
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What a segment, a feature or an edge is. An edge is never a cloister.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// A city.
    City,
    /// A road.
    Road,
    /// A field. A follower on it is a farmer, and stays to the end.
    Field,
    /// A cloister.
    Cloister,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::City => "city",
            Self::Road => "road",
            Self::Field => "field",
            Self::Cloister => "cloister",
        })
    }
}

/// A type of tile as it looks unturned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct TileSpec {
    /// Its letter.
    pub id: Tile,
    /// Copies in the box.
    pub count: u8,
    /// What each edge shows.
    pub edges: Edges,
    /// Whether it has a cloister.
    pub cloister: bool,
    /// Its city segments.
    pub cities: Vec<CitySpec>,
    /// Its road segments.
    pub roads: Vec<RoadSpec>,
    /// Its field segments.
    pub fields: Vec<FieldSpec>,
}

/// What the four edges of a tile show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "UPPERCASE")]
pub struct Edges {
    /// North.
    pub n: Kind,
    /// East.
    pub e: Kind,
    /// South.
    pub s: Kind,
    /// West.
    pub w: Kind,
}

/// A city segment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct CitySpec {
    /// The edges that it joins.
    pub edges: Vec<Point>,
    /// Whether it has a pennant.
    pub pennant: bool,
}

/// A road segment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct RoadSpec {
    /// The edges that it joins. With only one, the road ends on this tile.
    pub edges: Vec<Point>,
}

/// A field segment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct FieldSpec {
    /// The half-edges that it joins.
    pub half_edges: Vec<Point>,
    /// The cities that it touches, as indexes into [`TileSpec::cities`].
    pub cities: Vec<u8>,
}

/// The 24 types of tile, in letter order.
pub fn tile_set() -> Vec<TileSpec> {
    Tile::ALL.iter().map(|&tile| describe(tile)).collect()
}

fn describe(tile: Tile) -> TileSpec {
    let (count, segments) = design(tile);
    let of = |kind| segments.iter().filter(move |segment| segment.kind == kind);
    let [n, e, s, w] = Shape::of(tile, 0).edges;
    let city = |city: &Segment| CitySpec { edges: city.points.to_vec(), pennant: city.pennant };
    let road = |road: &Segment| RoadSpec { edges: road.points.to_vec() };
    let field = |field: &Segment| FieldSpec {
        half_edges: field.points.to_vec(),
        cities: field.cities.to_vec(),
    };
    TileSpec {
        id: tile,
        count,
        edges: Edges { n, e, s, w },
        cloister: of(Kind::Cloister).next().is_some(),
        cities: of(Kind::City).map(city).collect(),
        roads: of(Kind::Road).map(road).collect(),
        fields: of(Kind::Field).map(field).collect(),
    }
}
