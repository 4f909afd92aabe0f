//! The rules that a move or a draw can break, in words for a player.

use bastide_protocol::RuleError;

use crate::{Cell, Expansion, Follower, Kind, MAX_PLAYERS, MIN_PLAYERS, Piece, Point, Tile};

/// Something that the rules do not allow. The position is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Illegal {
    /// Too few or too many players.
    #[error("Carcassonne takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {0}")]
    Players(u32),
    /// The final scoring has been done.
    #[error("the game is over")]
    Over,
    /// The final scoring was asked for too early.
    #[error("tiles are still to be played")]
    NotOver,
    /// A second tile was drawn.
    #[error("the tile in hand must be placed first")]
    HandFull,
    /// A move was made before its tile was drawn.
    #[error("no tile has been drawn")]
    HandEmpty,
    /// Every copy of this tile has been drawn.
    #[error("no tile {0} is left to draw")]
    NoneLeft(Tile),
    /// The rotation is above 3.
    #[error("the rotation is 0 to 3 quarter turns, not {0}")]
    Rotation(u8),
    /// The cell is not empty.
    #[error("{0} already holds a tile")]
    Occupied(Cell),
    /// The cell has no neighbour.
    #[error("{0} shares no edge with a tile")]
    Detached(Cell),
    /// This edge of the turned tile shows this, and its neighbour something else.
    #[error("the {1} on the tile's {0} edge does not match its neighbour")]
    Mismatch(Point, Kind),
    /// The player has no follower to place.
    #[error("no follower is left in hand")]
    NoFollower,
    /// A farmer was placed in a match without farms.
    #[error("farms are off, so no follower may go on a field")]
    FarmsOff,
    /// The turned tile has no such segment.
    #[error("{}", no_segment(*.0))]
    NoSegment(Follower),
    /// The segment would belong to a feature that is claimed.
    #[error("that {0} already holds a follower")]
    Claimed(Kind),
    /// The tile belongs to an expansion that the match is played without.
    #[error("tile {0} needs the expansion `{name}`, which is not in play", name = .1.name())]
    TileNotInPlay(Tile, Expansion),
    /// So does the piece.
    #[error("the {0} needs the expansion `{name}`, which is not in play", name = .1.name())]
    PieceNotInPlay(Piece, Expansion),
    /// The player's big follower, abbot, builder or pig is not in hand.
    #[error("the {0} is already on the board")]
    PieceOut(Piece),
    /// The piece may not stand on such a segment.
    #[error("{}", wrong_ground(*.0, *.1))]
    WrongGround(Piece, Kind),
    /// A builder or a pig was placed without a follower of its owner.
    #[error("the {0} may only go on a {1} that holds one of the player's own followers")]
    Unaccompanied(Piece, Kind),
    /// A builder was placed on what the tile completes.
    #[error("the builder may not go on a {0} that this tile completes")]
    BuilderTooLate(Kind),
    /// A move both places a piece and recalls the abbot.
    #[error("a move may place a piece or recall the abbot, but not both")]
    PlaceAndRecall,
    /// There is no abbot to recall.
    #[error("the player has no abbot on the board to recall")]
    NoAbbotOut,
    /// The abbot was recalled by the move that surrounds it.
    #[error("this tile surrounds the abbot, which then scores by itself and cannot be recalled")]
    AbbotSurrounded,
    /// Another tile was drawn before the river's end.
    #[error("tile {0} cannot be drawn until all river tiles have been")]
    RiverFirst(Tile),
    /// The lake was drawn before another river tile.
    #[error("the lake is the last river tile to be drawn")]
    LakeLast,
    /// A river tile was laid elsewhere than at the river's end, or turned away from it.
    #[error("a river tile must continue the river")]
    RiverBroken,
    /// The river would make a U-turn.
    #[error("the river may not bend the same way twice in a row")]
    RiverTurnsBack,
    /// The move names a tile that the player does not hold.
    #[error("tile {0} is not in the player's hand")]
    NotInHand(Tile),
    /// The move names no tile, and the player has a choice.
    #[error("with a hand of three, a move must name its `tile`")]
    TileUnnamed,
    /// A tile was dealt to a seat that has all its tiles.
    #[error("that seat is due no tile")]
    NothingToDeal,
}

fn wrong_ground(piece: Piece, kind: Kind) -> String {
    match (piece, kind) {
        (Piece::Abbot, _) => "the abbot may only go on a cloister or a garden".into(),
        (Piece::Builder, _) => "the builder may only go on a city or a road".into(),
        (Piece::Pig, _) => "the pig may only go on a field".into(),
        _ => format!("only the abbot may go on a {kind}"),
    }
}

fn no_segment(Follower { kind, at, .. }: Follower) -> String {
    match (kind, at) {
        (Kind::River | Kind::Goods, _) => format!("no piece may go on the {kind}"),
        (Kind::Cloister | Kind::Garden, None) => format!("the tile has no {kind}"),
        (Kind::Cloister | Kind::Garden, Some(_)) => format!("a follower on a {kind} takes no `at`"),
        (_, Some(at)) if at.is_edge() != (kind == Kind::Field) => {
            format!("the tile, once turned, has no {kind} at {at}")
        }
        (Kind::Field, _) => "a follower on a field needs a half-edge as `at`, such as NNE".into(),
        _ => format!("a follower on a {kind} needs an edge as `at`: N, E, S or W"),
    }
}

impl From<Illegal> for RuleError {
    fn from(illegal: Illegal) -> Self {
        Self::new(illegal)
    }
}
