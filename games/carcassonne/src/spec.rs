//! Tiles as plain data, for renderers and for clients without the rules.

use serde::Serialize;
use ts_rs::TS;

use crate::{Expansion, Goods, Kind, Point, Tile, design::Segment, wire::is_default};

/// A type of tile as it looks unturned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct TileSpec {
    /// Its name.
    pub id: Tile,
    /// The expansion that brings it.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub set: Option<Expansion>,
    /// The type of which one copy leaves the deck for this one.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub replaces: Option<Tile>,
    /// Copies in the box.
    pub count: u8,
    /// What each edge shows.
    pub edges: Edges,
    /// Whether it has a cloister.
    pub cloister: bool,
    /// Whether it has a garden.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<bool>", optional)]
    pub garden: bool,
    /// The edges that the river joins.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<Vec<Point>>", optional)]
    pub river: Vec<Point>,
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
    /// Whether it has a cathedral.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<bool>", optional)]
    pub cathedral: bool,
    /// The goods that it shows.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub goods: Option<Goods>,
}

/// A road segment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct RoadSpec {
    /// The edges that it joins. With only one, the road ends on this tile.
    pub edges: Vec<Point>,
    /// Whether it has an inn.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<bool>", optional)]
    pub inn: bool,
}

/// A field segment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct FieldSpec {
    /// The half-edges that it joins. Without any, it is enclosed on this tile.
    pub half_edges: Vec<Point>,
    /// The cities that it touches, as indexes into [`TileSpec::cities`].
    pub cities: Vec<u8>,
}

/// The 24 types of tile in the base game, in letter order.
pub fn tile_set() -> Vec<TileSpec> {
    Tile::ALL.iter().filter(|tile| tile.set().is_none()).map(|tile| tile.spec()).collect()
}

impl Tile {
    /// All that is printed on it.
    pub fn spec(self) -> TileSpec {
        let design = self.design();
        let of = |kind| design.segments.iter().filter(move |segment| segment.kind == kind);
        let [n, e, s, w] = self.edges(0);
        let city = |city: &Segment| CitySpec {
            edges: city.points.to_vec(),
            pennant: city.pennant,
            cathedral: city.landmark,
            goods: city.goods,
        };
        let road = |road: &Segment| RoadSpec { edges: road.points.to_vec(), inn: road.landmark };
        let field = |field: &Segment| FieldSpec {
            half_edges: field.points.to_vec(),
            cities: field.cities.to_vec(),
        };
        TileSpec {
            id: self,
            set: design.set,
            replaces: design.replaces,
            count: design.copies,
            edges: Edges { n, e, s, w },
            cloister: of(Kind::Cloister).next().is_some(),
            garden: of(Kind::Garden).next().is_some(),
            river: design.river.to_vec(),
            cities: of(Kind::City).map(city).collect(),
            roads: of(Kind::Road).map(road).collect(),
            fields: of(Kind::Field).map(field).collect(),
        }
    }
}
