//! Generates and validates moves.

use bastide_protocol::RuleError;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Cell, Farms, Kind, MAX_PLAYERS, MIN_PLAYERS, Point, Position, Tile,
    board::Opening,
    shape::{Shape, bits},
};

/// Where the tile in hand goes, and the follower that goes on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// The cell, counted to the east of the start tile.
    pub x: i32,
    /// The cell, counted to the north of the start tile.
    pub y: i32,
    /// Quarter turns clockwise, 0 to 3.
    pub rot: u8,
    /// The follower, if one is placed.
    pub follower: Option<Follower>,
}

impl Move {
    /// The cell that the tile goes on.
    pub fn cell(&self) -> Cell {
        Cell { x: self.x, y: self.y }
    }
}

/// The segment of the new tile on which a follower goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Follower {
    /// What the segment is.
    pub kind: Kind,
    /// Any edge of the city or road, or any half-edge of the field, after the tile is turned.
    /// A cloister has none.
    pub at: Option<Point>,
}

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
}

fn no_segment(Follower { kind, at }: Follower) -> String {
    match (kind, at) {
        (Kind::Cloister, None) => "the tile has no cloister".into(),
        (Kind::Cloister, Some(_)) => "a follower on a cloister takes no `at`".into(),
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

/// A move that is known to be legal, in the board's own terms.
#[derive(Clone, Copy)]
pub(crate) struct Checked {
    pub tile: Tile,
    pub opening: usize,
    pub rot: u8,
    /// The follower as it was named, and the number of its segment on the tile.
    pub claim: Option<(Follower, u8)>,
}

impl Position {
    /// Every distinct move with the tile in hand, or none if there is no such tile.
    ///
    /// A symmetric tile appears only in its lowest rotations, and each segment under one name;
    /// [`play`](Self::play) accepts the other spellings too. Moves with the same placement are
    /// adjacent, and the one without a follower comes first.
    pub fn legal(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(128);
        self.each_legal(|_, step| moves.push(step));
        moves
    }

    /// Visits the [`legal`](Self::legal) moves, each with the index of its cell among the
    /// [`gaps`](Self::gaps).
    #[inline]
    pub fn each_legal(&self, mut visit: impl FnMut(usize, Move)) {
        let Some(tile) = self.hand() else { return };
        for (gap, opening) in self.board.openings().iter().enumerate() {
            let Cell { x, y } = opening.site.cell();
            for rot in bits(opening.need.rotations(tile)) {
                let shape = Shape::of(tile, rot);
                visit(gap, Move { x, y, rot, follower: None });
                for segment in bits(self.spots(opening, shape)) {
                    visit(gap, Move { x, y, rot, follower: Some(shape.name(segment)) });
                }
            }
        }
    }

    /// The element of [`legal`](Self::legal) that does the same as `step`.
    pub fn usual_spelling(&self, step: &Move) -> Result<Move, Illegal> {
        let Checked { tile, rot: given, .. } = self.check(step)?;
        let is_alike = |&rot: &u8| Shape::of(tile, rot).edges == Shape::of(tile, given).edges;
        let rot = (0..given).find(is_alike).unwrap_or(given);
        let shape = Shape::of(tile, rot);
        let follower = step.follower.and_then(|it| shape.find(it)).map(|it| shape.name(it));
        Ok(Move { rot, follower, ..*step })
    }

    /// A bit for each segment on which the player may put a follower.
    pub(crate) fn spots(&self, opening: &Opening, shape: &Shape) -> u8 {
        if self.supply()[self.turn().index()] == 0 {
            return 0;
        }
        let mut allowed = u8::MAX >> (8 - shape.segments.len());
        if self.options().farms == Farms::Off {
            for (index, segment) in shape.segments.iter().enumerate() {
                allowed &= !(u8::from(segment.kind == Kind::Field) << index);
            }
        }
        allowed & !self.board.taken(opening, shape)
    }

    pub(crate) fn check(&self, step: &Move) -> Result<Checked, Illegal> {
        if self.is_over() {
            return Err(Illegal::Over);
        }
        let tile = self.hand().ok_or(Illegal::HandEmpty)?;
        if step.rot > 3 {
            return Err(Illegal::Rotation(step.rot));
        }
        let (cell, shape) = (step.cell(), Shape::of(tile, step.rot));
        let index = self.board.opening_at(cell).ok_or_else(|| match self.board.laid_at(cell) {
            Some(_) => Illegal::Occupied(cell),
            None => Illegal::Detached(cell),
        })?;
        let opening = &self.board.openings()[index];
        if let Some(side) = (0..4).find(|&side| !opening.need.allows(side, shape.edges[side])) {
            return Err(Illegal::Mismatch(Point::EDGES[side], shape.edges[side]));
        }
        let claim = match step.follower {
            Some(follower) => Some((follower, self.check_follower(opening, shape, follower)?)),
            None => None,
        };
        Ok(Checked { tile, opening: index, rot: step.rot, claim })
    }

    fn check_follower(
        &self,
        opening: &Opening,
        shape: &Shape,
        follower: Follower,
    ) -> Result<u8, Illegal> {
        let segment = shape.find(follower).ok_or(Illegal::NoSegment(follower))?;
        if follower.kind == Kind::Field && self.options().farms == Farms::Off {
            Err(Illegal::FarmsOff)
        } else if self.supply()[self.turn().index()] == 0 {
            Err(Illegal::NoFollower)
        } else if self.board.taken(opening, shape) >> segment & 1 == 1 {
            Err(Illegal::Claimed(follower.kind))
        } else {
            Ok(segment)
        }
    }
}
