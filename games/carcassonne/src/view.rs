//! A position as plain data, for the wire and for clients without the rules.

use std::collections::BTreeMap;

use bastide_protocol::{RuleError, Seat, json_only};
use serde::{Deserialize, Serialize, Serializer};
use ts_rs::TS;

use crate::{
    Cell, Expansion, Feature, Follower, Goods, Move, Options, Piece, PlacedFollower, Position,
    Tile, wire::is_default,
};

/// The serialized form of a [`Position`].
///
/// Turning it back into one plays its tiles again, and refuses a view that they do not lead to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(remote = "Self")]
#[non_exhaustive]
pub struct View {
    /// The number of seats.
    pub players: u32,
    /// The options of the match.
    pub options: Options,
    /// The seat that must move, or draws next.
    pub turn: Seat,
    /// The tile that it has drawn for all to see.
    pub tile: Option<Tile>,
    /// The tiles in the order in which they were laid, from the start tile on.
    pub board: Vec<LaidTile>,
    /// The pieces that are on the board now.
    pub followers: Vec<PlacedFollower>,
    /// The tiles that fitted nowhere, in the order of drawing.
    pub discarded: Vec<Tile>,
    /// The score of each seat.
    pub scores: Vec<u32>,
    /// The ordinary followers that each seat has in hand.
    pub supply: Vec<u8>,
    /// The tiles that have not been shown: those in the deck, and the secret ones in hands.
    pub tiles_left: u32,
    /// The copies among them of every type in play. Empty if the aids are off.
    pub remaining: BTreeMap<Tile, u32>,
    /// The cells beside the board that no tile still to be played fits. Empty if the aids are off.
    pub dead_cells: Vec<Cell>,
    /// Whether the final scoring has been done.
    pub over: bool,
    /// The score of each seat if the game ended now. Only JSON carries it, and only with the aids.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<Vec<u32>>", optional)]
    pub projected: Option<Vec<u32>>,
    /// For each piece of the expansions in play: 1 for each seat that has it in hand, else 0.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<BTreeMap<Piece, Vec<u8>>>", optional)]
    pub pieces: BTreeMap<Piece, Vec<u8>>,
    /// With Traders & Builders: each seat's tokens of each kind.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<BTreeMap<Goods, Vec<u8>>>", optional)]
    pub goods: BTreeMap<Goods, Vec<u8>>,
    /// Whether this turn is a builder's extra one.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<bool>", optional)]
    pub extra: bool,
    /// With `hand` or `next_tile`: each seat's secret tiles, the oldest first, and null for one that the viewer may not see.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<Vec<Vec<Option<Tile>>>>", optional)]
    pub hands: Vec<Vec<Option<Tile>>>,
    /// Outside the base game: how many tiles lay on the board at each discard.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<Vec<u8>>", optional)]
    pub discarded_at: Vec<u8>,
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
    /// The piece that came with it, which may have gone home since.
    pub follower: Option<Follower>,
    /// Whether the move recalled the abbot.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<bool>", optional)]
    pub recall: bool,
}

impl View {
    /// The fields that the binary encoding carries, which take no final scoring to work out.
    fn without_projection(position: &Position) -> Self {
        let mut followers: Vec<_> = position.claimed().flat_map(Feature::followers).collect();
        followers.sort_unstable();
        let options @ Options { aids, expansions, .. } = position.options();
        let special =
            Piece::ALL.into_iter().filter(|it| it.set().is_some_and(|set| expansions.has(set)));
        let goods = Goods::ALL.into_iter().filter(|_| expansions.has(Expansion::Traders));
        let holders = (0..position.players()).map(Seat).filter(|_| options.secret_tiles() > 0);
        let hand = |seat| {
            let tiles = position.secret_tiles(seat).map(Some).chain(std::iter::repeat(None));
            tiles.take(position.held(seat) as usize).collect()
        };
        let timed = if options.is_base_game() { 0 } else { position.discarded().len() };
        Self {
            players: position.players(),
            options,
            turn: position.turn(),
            tile: position.hand(),
            board: position.tiles().map(|(laid, _)| laid).collect(),
            followers,
            discarded: position.discarded().to_vec(),
            scores: position.scores().to_vec(),
            supply: position.supply().to_vec(),
            tiles_left: position.tiles_left(),
            remaining: options
                .tiles()
                .filter(|_| aids)
                .map(|tile| (tile, position.left(tile)))
                .collect(),
            dead_cells: if aids { position.dead_cells() } else { Vec::new() },
            over: position.is_over(),
            projected: None,
            pieces: special.map(|piece| (piece, position.stock(piece).into())).collect(),
            goods: goods.map(|goods| (goods, position.tokens(goods).into())).collect(),
            extra: position.is_extra_turn(),
            hands: holders.map(hand).collect(),
            discarded_at: position.state.discarded_at[..timed].into(),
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
        Serialize::serialize(&view, to)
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
        // In the base game it leaves no trace when a discard happened, so each is made at its first chance.
        let times = view.discarded_at.iter().map(Some).chain(std::iter::repeat(None));
        let mut discards = view.discarded.iter().copied().zip(times).peekable();
        let mut discard = |position: &mut Self| {
            while let Some((tile, _)) = discards.next_if(|&(tile, at)| {
                at.is_none_or(|&at| usize::from(at) == position.board.laid().len())
                    && !position.fits(tile)
            }) {
                position.draw(tile)?;
            }
            Ok::<_, RuleError>(())
        };
        for &LaidTile { tile, x, y, rot, follower, recall, .. } in view.board.iter().skip(1) {
            discard(&mut position)?;
            position.draw(tile)?;
            position.play(&Move { recall, ..Move::new(x, y, rot, follower) })?;
        }
        discard(&mut position)?;
        if let Some(tile) = view.tile {
            position.draw(tile)?;
        }
        for (seat, hand) in (0..).map(Seat).zip(&view.hands) {
            hand.iter().flatten().try_for_each(|&tile| position.receive(seat, tile))?;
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
