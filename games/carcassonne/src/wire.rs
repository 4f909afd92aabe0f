//! Moves, events and views in the binary encoding.
//!
//! That encoding goes by position, so the base game's layouts are fixed. A value that has more than they hold is
//! written as a mark and then its JSON text.

use std::{fmt, marker::PhantomData};

use bastide_protocol::Seat;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeOwned, SeqAccess, Visitor},
    ser,
};

use crate::{Event, Follower, Move, Piece, Scoring, Tile, View};

/// For `skip_serializing_if`.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// In place of a move's `x`, and of a view's `players`.
const MOVE_MARK: i32 = i32::MIN;
const VIEW_MARK: u32 = 0;

fn text<E: ser::Error>(value: &impl Serialize) -> Result<String, E> {
    serde_json::to_string(value).map_err(E::custom)
}

fn parse<T: DeserializeOwned, E: de::Error>(text: &str) -> Result<T, E> {
    serde_json::from_str(text).map_err(E::custom)
}

fn is_ordinary(follower: Option<Follower>) -> bool {
    follower.is_none_or(|it| it.piece == Piece::Follower)
}

fn is_plain(scoring: &Scoring) -> bool {
    let is_ordinary = scoring.followers.iter().all(|it| it.piece == Piece::Follower);
    is_ordinary && (scoring.bonus, scoring.goods, scoring.tokens) == (None, None, 0)
}

/// Reads a value's first field, and then either its other fields or, if that was the mark, its JSON text.
struct Marked<First, Rest, T>(First, fn(First, Rest) -> T, PhantomData<Rest>);

impl<'de, First, Rest, T> Visitor<'de> for Marked<First, Rest, T>
where
    First: Deserialize<'de> + PartialEq,
    Rest: Deserialize<'de>,
    T: DeserializeOwned,
{
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value's fields, or a mark and its JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<T, A::Error> {
        let short = || de::Error::custom("it is cut short");
        match parts.next_element()?.ok_or_else(short)? {
            first if first == self.0 => parse(&parts.next_element::<String>()?.ok_or_else(short)?),
            first => Ok(self.1(first, parts.next_element()?.ok_or_else(short)?)),
        }
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let fits = is_ordinary(self.follower)
            && !self.recall
            && self.tile.is_none()
            && self.x != MOVE_MARK;
        if fits || to.is_human_readable() {
            Self::serialize(self, to)
        } else {
            (MOVE_MARK, text(self)?).serialize(to)
        }
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            return Self::deserialize(from);
        }
        let build = |x, (y, rot, follower)| Self::new(x, y, rot, follower);
        from.deserialize_tuple(2, Marked(MOVE_MARK, build, PhantomData))
    }
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.options.is_base_game() || to.is_human_readable() {
            return Self::serialize(self, to);
        }
        (VIEW_MARK, text(&Self { projected: None, ..self.clone() })?).serialize(to)
    }
}

impl<'de> Deserialize<'de> for View {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            return Self::deserialize(from);
        }
        let build = |players, (table, counts)| {
            let (options, turn, tile, board, followers, discarded) = table;
            let (scores, supply, tiles_left, remaining, dead_cells, over) = counts;
            let (projected, pieces, goods, extra, hands, discarded_at) = Default::default();
            Self {
                players,
                options,
                turn,
                tile,
                board,
                followers,
                discarded,
                scores,
                supply,
                tiles_left,
                remaining,
                dead_cells,
                over,
                projected,
                pieces,
                goods,
                extra,
                hands,
                discarded_at,
            }
        };
        from.deserialize_tuple(2, Marked(VIEW_MARK, build, PhantomData))
    }
}

/// The layout of an [`Event`], whose mark is a variant.
#[derive(Serialize, Deserialize)]
enum Layout {
    Drawn(Seat, Tile),
    Discarded(Seat, Tile),
    Placed(Seat, Tile, i32, i32, u8, Option<Follower>, Vec<Scoring>),
    FinalScoring(Vec<Scoring>),
    Dealt(Seat, Tile),
    Json(String),
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let fits = match self {
            Self::Placed { follower, scored, recall, goods, extra_turn, .. } => {
                is_ordinary(*follower)
                    && scored.iter().all(is_plain)
                    && !recall
                    && goods.is_empty()
                    && !extra_turn
            }
            Self::FinalScoring { scored } => scored.iter().all(is_plain),
            Self::Drawn { .. } | Self::Discarded { .. } | Self::Dealt { .. } => true,
        };
        if fits || to.is_human_readable() {
            Self::serialize(self, to)
        } else {
            Layout::Json(text(self)?).serialize(to)
        }
    }
}

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            return Self::deserialize(from);
        }
        Ok(match Layout::deserialize(from)? {
            Layout::Drawn(seat, tile) => Self::Drawn { seat, tile },
            Layout::Discarded(seat, tile) => Self::Discarded { seat, tile },
            Layout::Placed(seat, tile, x, y, rot, follower, scored) => {
                let (recall, goods, extra_turn) = Default::default();
                Self::Placed { seat, tile, x, y, rot, follower, scored, recall, goods, extra_turn }
            }
            Layout::FinalScoring(scored) => Self::FinalScoring { scored },
            Layout::Dealt(seat, tile) => Self::Dealt { seat, tile },
            Layout::Json(text) => parse(&text)?,
        })
    }
}
