//! A position as plain data, for the wire and for clients without the rules.

use std::collections::BTreeMap;

use bastide_protocol::{RuleError, Seat};
use serde::{Deserialize, Serialize, Serializer};
use ts_rs::TS;

use crate::{Cell, Feature, Follower, Move, Options, PlacedFollower, Position, Tile};

/// The serialized form of a [`Position`].
///
/// Turning it back into one plays its tiles again, and refuses a view that they do not lead to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct View {
    /// The number of seats.
    pub players: u32,
    /// The options of the match.
    pub options: Options,
    /// The seat that holds the tile in hand, or draws next.
    pub turn: Seat,
    /// The tile in hand.
    pub tile: Option<Tile>,
    /// The tiles in the order in which they were laid, from the start tile on.
    pub board: Vec<LaidTile>,
    /// The followers that are on the board now.
    pub followers: Vec<PlacedFollower>,
    /// The tiles that fitted nowhere, in the order of drawing.
    pub discarded: Vec<Tile>,
    /// The score of each seat.
    pub scores: Vec<u32>,
    /// The followers that each seat has in hand.
    pub supply: Vec<u8>,
    /// The size of the deck. The tile in hand is not in it.
    pub tiles_left: u32,
    /// The copies in the deck of every letter. Empty if the aids are off.
    pub remaining: BTreeMap<Tile, u32>,
    /// The cells beside the board that no tile still to be played fits. Empty if the aids are off.
    pub dead_cells: Vec<Cell>,
    /// Whether the final scoring has been done.
    pub over: bool,
    /// The score of each seat if the game ended now. Only JSON carries it, and only with the aids.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "bastide_protocol::json_only"
    )]
    #[ts(as = "Option<Vec<u32>>", optional)]
    pub projected: Option<Vec<u32>>,
}

/// A tile on the board, and the move that put it there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct LaidTile {
    /// Its type.
    pub tile: Tile,
    /// Its cell, to the east.
    pub x: i32,
    /// Its cell, to the north.
    pub y: i32,
    /// Quarter turns clockwise.
    pub rot: u8,
    /// Who laid it. Nobody laid the start tile.
    pub seat: Option<Seat>,
    /// The follower that came with it, which may have gone home since.
    pub follower: Option<Follower>,
}

impl View {
    /// The fields that the binary encoding carries, which take no final scoring to work out.
    fn without_projection(position: &Position) -> Self {
        let mut followers: Vec<_> = position.claimed().flat_map(Feature::followers).collect();
        followers.sort_unstable();
        let aids = position.options().aids;
        let letters = if aids { Tile::ALL } else { &[] };
        Self {
            players: position.players(),
            options: position.options(),
            turn: position.turn(),
            tile: position.hand(),
            board: position.tiles().map(|(laid, _)| laid).collect(),
            followers,
            discarded: position.discarded().to_vec(),
            scores: position.scores().to_vec(),
            supply: position.supply().to_vec(),
            tiles_left: position.tiles_left(),
            remaining: letters.iter().map(|&tile| (tile, position.left(tile))).collect(),
            dead_cells: if aids { position.dead_cells() } else { Vec::new() },
            over: position.is_over(),
            projected: None,
        }
    }
}

impl From<&Position> for View {
    fn from(position: &Position) -> Self {
        let seats = position.scores().len();
        let projected = position.options().aids.then(|| position.projected()[..seats].to_vec());
        Self { projected, ..Self::without_projection(position) }
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let view =
            if to.is_human_readable() { self.into() } else { View::without_projection(self) };
        view.serialize(to)
    }
}

impl From<Position> for View {
    fn from(position: Position) -> Self {
        Self::from(&position)
    }
}

impl TryFrom<View> for Position {
    type Error = RuleError;

    fn try_from(view: View) -> Result<Self, RuleError> {
        let mut position = Self::new(view.players, view.options)?;
        // When a discard happened leaves no trace, so each is made at its first chance.
        let mut discards = view.discarded.iter().copied().peekable();
        let mut discard = |position: &mut Self| {
            while let Some(tile) = discards.next_if(|&tile| !position.fits(tile)) {
                position.draw(tile)?;
            }
            Ok::<_, RuleError>(())
        };
        for &LaidTile { tile, x, y, rot, follower, .. } in view.board.iter().skip(1) {
            discard(&mut position)?;
            position.draw(tile)?;
            position.play(&Move { x, y, rot, follower })?;
        }
        discard(&mut position)?;
        if let Some(tile) = view.tile {
            position.draw(tile)?;
        }
        if view.over {
            position.finish()?;
        }
        let expected = match view.projected {
            Some(_) => View::from(&position),
            None => View::without_projection(&position),
        };
        if expected != view {
            return Err(RuleError::new("the view is not what its tiles and followers lead to"));
        }
        Ok(position)
    }
}
