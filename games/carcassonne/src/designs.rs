//! What is printed on each type of tile: the data from which all else about tiles is derived.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Goods::{Cloth, Grain, Wine},
    Point::{self, *},
    design::{
        CLOISTER, Design, GARDEN, Segment, base, city, field, garden, inns, river, road, traders,
    },
};

const AROUND: &[Point] = &[NNW, NNE, ENE, ESE, SSE, SSW, WSW, WNW];
const NORTH: &[Point] = &[NNW, NNE, ENE, WNW];
const SOUTH: &[Point] = &[ESE, SSE, SSW, WSW];
const SOUTH_EAST: Segment = field(&[ESE, SSE], &[]);
const SOUTH_WEST: Segment = field(&[SSW, WSW], &[]);

macro_rules! tiles {
    ($($(#[$doc:meta])* $id:ident: $design:expr,)*) => {
        /// A type of tile: the base game's by their customary letters, the same with a garden, and those of
        /// Inns & Cathedrals, The River and Traders & Builders by their numbers.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
        #[non_exhaustive]
        #[allow(missing_docs)]
        pub enum Tile {
            $($(#[$doc])* $id,)*
        }

        impl Tile {
            /// Every type of every set, in the order from which a deck is shuffled.
            pub const ALL: &[Self] = &[$(Self::$id),*];
        }

        pub(crate) static DESIGNS: [Design; Tile::ALL.len()] = [$($design),*];
    };
}

// Stored decks and the binary encoding go by this order, so a new type comes last. On a tile the cities
// come first, so that a city's number among the cities is its number among the segments, and a cloister or
// garden comes last.
tiles! {
    /// A cloister at the end of a road.
    A: base(2, &[road(&[S]), field(AROUND, &[]), CLOISTER]),
    /// A cloister.
    B: base(4, &[field(AROUND, &[]), CLOISTER]),
    /// City all round, with a pennant.
    C: base(1, &[city(&[N, E, S, W]).pennant()]),
    /// A city edge over a straight road. The start tile is one of these.
    D: base(4, &[city(&[N]), road(&[E, W]), field(&[ENE, WNW], &[0]), field(SOUTH, &[])]),
    /// One city edge.
    E: base(5, &[city(&[N]), field(&[ENE, ESE, SSE, SSW, WSW, WNW], &[0])]),
    /// A city from east to west, with a pennant.
    F: base(2, &[city(&[E, W]).pennant(), field(&[NNW, NNE], &[0]), field(&[SSE, SSW], &[0])]),
    /// A city from east to west.
    G: base(1, &[city(&[E, W]), field(&[NNW, NNE], &[0]), field(&[SSE, SSW], &[0])]),
    /// Two cities, on opposite edges.
    H: base(3, &[city(&[N]), city(&[S]), field(&[ENE, ESE, WSW, WNW], &[0, 1])]),
    /// Two cities, on neighbouring edges.
    I: base(2, &[city(&[N]), city(&[W]), field(&[ENE, ESE, SSE, SSW], &[0, 1])]),
    /// A city edge, and a road from east to south.
    J: base(3, &[city(&[N]), road(&[E, S]), field(&[ENE, SSW, WSW, WNW], &[0]), SOUTH_EAST]),
    /// A city edge, and a road from south to west.
    K: base(3, &[city(&[N]), road(&[S, W]), field(&[ENE, ESE, SSE, WNW], &[0]), SOUTH_WEST]),
    /// A city edge, and three roads that end.
    L: base(3, &[city(&[N]), road(&[E]), road(&[S]), road(&[W]), field(&[ENE, WNW], &[0]),
        SOUTH_EAST, SOUTH_WEST]),
    /// A city corner, with a pennant.
    M: base(2, &[city(&[N, W]).pennant(), field(&[ENE, ESE, SSE, SSW], &[0])]),
    /// A city corner.
    N: base(3, &[city(&[N, W]), field(&[ENE, ESE, SSE, SSW], &[0])]),
    /// A city corner with a pennant, and a bend.
    O: base(2, &[city(&[N, W]).pennant(), road(&[E, S]), field(&[ENE, SSW], &[0]), SOUTH_EAST]),
    /// A city corner, and a bend.
    P: base(3, &[city(&[N, W]), road(&[E, S]), field(&[ENE, SSW], &[0]), SOUTH_EAST]),
    /// Three city edges, with a pennant.
    Q: base(1, &[city(&[N, E, W]).pennant(), field(&[SSE, SSW], &[0])]),
    /// Three city edges.
    R: base(3, &[city(&[N, E, W]), field(&[SSE, SSW], &[0])]),
    /// Three city edges with a pennant, and a road that ends.
    S: base(2, &[city(&[N, E, W]).pennant(), road(&[S]), field(&[SSE], &[0]), field(&[SSW], &[0])]),
    /// Three city edges, and a road that ends.
    T: base(1, &[city(&[N, E, W]), road(&[S]), field(&[SSE], &[0]), field(&[SSW], &[0])]),
    /// A straight road.
    U: base(8, &[road(&[E, W]), field(NORTH, &[]), field(SOUTH, &[])]),
    /// A bend.
    V: base(9, &[road(&[S, W]), field(&[NNW, NNE, ENE, ESE, SSE, WNW], &[]), SOUTH_WEST]),
    /// Three roads that end.
    W: base(4, &[road(&[E]), road(&[S]), road(&[W]), field(NORTH, &[]), SOUTH_EAST, SOUTH_WEST]),
    /// Four roads that end.
    X: base(1, &[road(&[N]), road(&[E]), road(&[S]), road(&[W]), field(&[NNW, WNW], &[]),
        field(&[NNE, ENE], &[]), SOUTH_EAST, SOUTH_WEST]),

    EG: garden(Tile::E, &[city(&[N]), field(&[ENE, ESE, SSE, SSW, WSW, WNW], &[0]), GARDEN]),
    HG: garden(Tile::H, &[city(&[N]), city(&[S]), field(&[ENE, ESE, WSW, WNW], &[0, 1]), GARDEN]),
    IG: garden(Tile::I, &[city(&[N]), city(&[W]), field(&[ENE, ESE, SSE, SSW], &[0, 1]), GARDEN]),
    MG: garden(Tile::M, &[city(&[N, W]).pennant(), field(&[ENE, ESE, SSE, SSW], &[0]), GARDEN]),
    NG: garden(Tile::N, &[city(&[N, W]), field(&[ENE, ESE, SSE, SSW], &[0]), GARDEN]),
    RG: garden(Tile::R, &[city(&[N, E, W]), field(&[SSE, SSW], &[0]), GARDEN]),
    UG: garden(Tile::U, &[road(&[E, W]), field(NORTH, &[]), field(SOUTH, &[]), GARDEN]),
    VG: garden(Tile::V, &[road(&[S, W]), field(&[NNW, NNE, ENE, ESE, SSE, WNW], &[]), SOUTH_WEST,
        GARDEN]),

    IC01: inns(2, &[city(&[N, E, S, W]).cathedral()]),
    IC02: inns(1, &[road(&[E]), road(&[W]), field(NORTH, &[]), field(SOUTH, &[]), CLOISTER]),
    IC03: inns(1, &[city(&[N]), city(&[E]), city(&[S]), city(&[W]), field(&[], &[0, 1, 2, 3]),
        GARDEN]),
    IC04: inns(1, &[city(&[N]), city(&[E]), city(&[W]), field(&[SSE, SSW], &[0, 1, 2])]),
    IC05: inns(1, &[city(&[N]), city(&[S]), road(&[E]), road(&[W]), field(&[ENE], &[0]),
        field(&[ESE], &[1]), field(&[WSW], &[1]), field(&[WNW], &[0])]),
    IC06: inns(1, &[city(&[N, W]).pennant(), city(&[S]), field(&[ENE, ESE], &[0, 1])]),
    IC07: inns(1, &[city(&[N]), field(&[ENE, ESE], &[0]), field(&[SSE, SSW, WSW, WNW], &[0])]),
    IC08: inns(1, &[city(&[N]), road(&[S]), field(&[ENE, ESE, SSE], &[0]),
        field(&[SSW, WSW, WNW], &[0])]),
    IC09: inns(1, &[city(&[N, W]), road(&[E]), field(&[ENE], &[0]), field(&[ESE, SSE, SSW], &[0])]),
    IC10: inns(1, &[city(&[E, W]).pennant(), road(&[N]), road(&[S]), field(&[NNW], &[0]),
        field(&[NNE], &[0]), field(&[SSE], &[0]), field(&[SSW], &[0])]),
    IC11: inns(1, &[city(&[N, W]), road(&[S]).inn(), field(&[ENE, ESE, SSE], &[0]),
        field(&[SSW], &[0])]),
    IC12: inns(1, &[city(&[N]), road(&[S, W]).inn(), field(&[ENE, ESE, SSE, WNW], &[0]),
        SOUTH_WEST]),
    IC13: inns(1, &[city(&[N, W]).pennant(), road(&[E, S]).inn(), field(&[ENE, SSW], &[0]),
        SOUTH_EAST]),
    IC14: inns(1, &[road(&[E]).inn(), road(&[S]), road(&[W]), field(NORTH, &[]), SOUTH_EAST,
        SOUTH_WEST]),
    IC15: inns(1, &[road(&[E, W]).inn(), field(NORTH, &[]), field(SOUTH, &[]), GARDEN]),
    IC16: inns(1, &[road(&[S, W]).inn(), field(&[NNW, NNE, ENE, ESE, SSE, WNW], &[]), SOUTH_WEST]),
    IC17: inns(1, &[road(&[N, W]), road(&[E, S]), field(&[NNW, WNW], &[]),
        field(&[NNE, ENE, SSW, WSW], &[]), SOUTH_EAST]),

    RV01: river(1, &[E], &[field(AROUND, &[])]),
    RV02: river(1, &[E, W], &[city(&[N]), city(&[S]), field(&[ENE, WNW], &[0]),
        field(&[ESE, WSW], &[1])]),
    RV03: river(1, &[E, W], &[city(&[N]), road(&[S]), field(&[ENE], &[0]), SOUTH_EAST, SOUTH_WEST,
        field(&[WNW], &[0])]),
    RV04: river(1, &[E, W], &[road(&[S]), field(NORTH, &[]), SOUTH_EAST, SOUTH_WEST, CLOISTER]),
    RV05: river(1, &[N, S], &[road(&[E, W]), field(&[NNW, WNW], &[]), field(&[NNE, ENE], &[]),
        SOUTH_EAST, SOUTH_WEST]),
    RV06: river(2, &[E, W], &[field(NORTH, &[]), field(SOUTH, &[])]),
    RV07: river(1, &[E, S], &[city(&[N, W]), field(&[ENE, SSW], &[0]), SOUTH_EAST]),
    RV08: river(1, &[S, W], &[road(&[N, E]), field(&[NNW, ESE, SSE, WNW], &[]),
        field(&[NNE, ENE], &[]), SOUTH_WEST]),
    RV09: river(1, &[S, W], &[field(&[NNW, NNE, ENE, ESE, SSE, WNW], &[]), SOUTH_WEST]),
    RV10: river(1, &[S, W], &[field(&[NNW, NNE, ENE, ESE, SSE, WNW], &[]), SOUTH_WEST, GARDEN]),
    RV11: river(1, &[W], &[field(AROUND, &[])]),

    TB01: traders(1, &[city(&[N, W]).goods(Grain), field(&[ENE, ESE, SSE, SSW], &[0])]),
    TB02: traders(1, &[city(&[N, W]).goods(Wine), field(&[ENE, ESE, SSE, SSW], &[0])]),
    TB03: traders(1, &[city(&[E, W]).goods(Cloth), city(&[S]), field(&[NNW, NNE], &[0]),
        field(&[], &[0, 1])]),
    TB04: traders(1, &[city(&[E, W]).goods(Wine), city(&[S]), field(&[NNW, NNE], &[0]),
        field(&[], &[0, 1])]),
    TB05: traders(1, &[city(&[N, E, W]).goods(Grain), field(&[SSE, SSW], &[0])]),
    TB06: traders(1, &[city(&[N, W]).goods(Cloth), city(&[E]), city(&[S]), field(&[], &[0, 1, 2])]),
    TB07: traders(1, &[city(&[N, W]).goods(Cloth), road(&[E]), road(&[S]), field(&[ENE], &[0]),
        field(&[ESE], &[0]), field(&[SSE], &[0]), field(&[SSW], &[0])]),
    TB08: traders(1, &[city(&[N, W]).goods(Wine), road(&[E]), road(&[S]), field(&[ENE], &[0]),
        field(&[ESE, SSE], &[0]), field(&[SSW], &[0]), GARDEN]),
    TB09: traders(1, &[city(&[N, W]).goods(Cloth), city(&[S]), road(&[E]), field(&[ENE], &[0]),
        field(&[ESE], &[0, 1])]),
    TB10: traders(1, &[city(&[N, W]).goods(Grain), city(&[S]), road(&[E]), field(&[ENE], &[0]),
        field(&[ESE], &[0, 1])]),
    TB11: traders(1, &[city(&[N, W]).goods(Cloth), road(&[E]), field(&[ENE], &[0]),
        field(&[ESE, SSE, SSW], &[0]), GARDEN]),
    TB12: traders(1, &[city(&[N, W]).goods(Wine), road(&[E]), field(&[ENE], &[0]),
        field(&[ESE], &[0]), field(&[SSE, SSW], &[0])]),
    TB13: traders(1, &[city(&[N, E, W]).goods(Wine), road(&[S]), field(&[SSE], &[0]),
        field(&[SSW], &[0])]),
    TB14: traders(1, &[city(&[N, W]).goods(Wine), city(&[E, S]), field(&[], &[0, 1])]),
    TB15: traders(1, &[city(&[E, W]).goods(Wine), field(&[NNW, NNE], &[0]),
        field(&[SSE, SSW], &[0])]),
    TB16: traders(1, &[city(&[N]), road(&[E]), field(&[ENE], &[0]),
        field(&[ESE, SSE, SSW, WSW, WNW], &[0])]),
    TB17: traders(1, &[city(&[E, W]).goods(Grain), road(&[S]), field(&[NNW, NNE], &[0]),
        field(&[SSE], &[0]), field(&[SSW], &[0])]),
    TB18: traders(1, &[city(&[E, W]).goods(Wine), road(&[S]), field(&[NNW, NNE], &[0]),
        field(&[SSE], &[0]), field(&[SSW], &[0])]),
    TB19: traders(1, &[city(&[E, W]).goods(Wine), road(&[N]), road(&[S]), field(&[NNW], &[0]),
        field(&[NNE], &[0]), field(&[SSE], &[0]), field(&[SSW], &[0])]),
    TB20: traders(1, &[road(&[E]), road(&[S]), road(&[W]), field(NORTH, &[]), SOUTH_EAST,
        SOUTH_WEST, CLOISTER]),
    TB21: traders(1, &[city(&[N, W]).goods(Grain), road(&[S]), field(&[ENE, ESE, SSE], &[0]),
        field(&[SSW], &[0])]),
    TB22: traders(1, &[city(&[N, W]).goods(Grain), road(&[S]), field(&[ENE, ESE], &[0]),
        field(&[SSE], &[0]), field(&[SSW], &[0])]),
    TB23: traders(1, &[city(&[N]), road(&[S]), road(&[W]), field(&[ENE, ESE, SSE], &[0]),
        SOUTH_WEST, field(&[WNW], &[0])]),
    TB24: traders(1, &[road(&[N, S]), road(&[E, W]), field(&[NNW, WNW], &[]),
        field(&[NNE, ENE], &[]), SOUTH_EAST, SOUTH_WEST]),
}
