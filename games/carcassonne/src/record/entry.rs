//! One entry of a record, and how it is spelt.

use std::collections::BTreeMap;

use bastide_protocol::Seat;
use serde::{Deserialize, Serialize, Serializer, ser::SerializeMap};

use crate::{Follower, Goods, Kind, Move, Piece, Point, Tile, wire::is_default};

/// One tile that was drawn, and what came of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Who drew it.
    pub player: Seat,
    /// Whether that was in a builder's extra turn.
    pub extra: bool,
    /// What was drawn.
    pub tile: Tile,
    /// The move as it was given, or `None` for a discard.
    pub placed: Option<Move>,
    /// The number of cells that the tile could have gone on.
    pub cells: u32,
    /// For a river tile: every rotation in which it could have been laid.
    pub rotations: Vec<u8>,
    /// The number of its segments that could take an ordinary follower, or `None` for a discard.
    pub spots: Option<u32>,
    /// What else the player could have done.
    pub other_spots: OtherSpots,
    /// Each seat's score afterwards, without the final scoring.
    pub scores: Vec<u32>,
    /// Each seat's ordinary followers in hand afterwards.
    pub supply: Vec<u8>,
    /// The same for each other kind of piece, if the move changed it.
    pub pieces: BTreeMap<Piece, Vec<u8>>,
    /// Each seat's tokens afterwards, for each kind of goods of which the move took any.
    pub goods: BTreeMap<Goods, Vec<u8>>,
}

/// The number of segments of a tile that could take each piece of the expansions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct OtherSpots {
    /// For the big follower.
    #[serde(skip_serializing_if = "is_default")]
    pub big: u32,
    /// For the abbot.
    #[serde(skip_serializing_if = "is_default")]
    pub abbot: u32,
    /// For the builder.
    #[serde(skip_serializing_if = "is_default")]
    pub builder: u32,
    /// For the pig.
    #[serde(skip_serializing_if = "is_default")]
    pub pig: u32,
    /// 1 if the abbot could be recalled.
    #[serde(skip_serializing_if = "is_default")]
    pub recall: u32,
}

/// A piece as a record spells it: a cloister has no `at` at all.
#[derive(Serialize)]
struct Terse {
    kind: Kind,
    #[serde(skip_serializing_if = "is_default")]
    at: Option<Point>,
    #[serde(skip_serializing_if = "is_default")]
    piece: Piece,
}

/// Writes a key unless its value is false or empty.
fn if_any<M: SerializeMap, T: Serialize + Default + PartialEq>(
    map: &mut M,
    key: &str,
    value: &T,
) -> Result<(), M::Error> {
    if is_default(value) { Ok(()) } else { map.serialize_entry(key, value) }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("player", &self.player)?;
        if_any(&mut map, "extra", &self.extra)?;
        map.serialize_entry("tile", &self.tile)?;
        if let Some(Move { x, y, rot, follower, recall, .. }) = self.placed {
            map.serialize_entry("x", &x)?;
            map.serialize_entry("y", &y)?;
            map.serialize_entry("rot", &rot)?;
            if let Some(Follower { kind, at, piece }) = follower {
                map.serialize_entry("follower", &Terse { kind, at, piece })?;
            }
            if_any(&mut map, "recall", &recall)?;
        } else {
            map.serialize_entry("discard", &true)?;
        }
        map.serialize_entry("cells", &self.cells)?;
        if_any(&mut map, "rotations", &self.rotations)?;
        if_any(&mut map, "spots", &self.spots)?;
        if_any(&mut map, "other_spots", &self.other_spots)?;
        map.serialize_entry("scores", &self.scores)?;
        map.serialize_entry("supply", &self.supply)?;
        if_any(&mut map, "pieces", &self.pieces)?;
        if_any(&mut map, "goods", &self.goods)?;
        map.end()
    }
}
