//! Generates and validates moves.

use arrayvec::ArrayVec;
use bastide_protocol::json_only;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Cell, Farms, Follower, Illegal, Kind, Piece, Point, Position, Tile, abbot,
    board::Opening,
    river,
    segments::SegmentId,
    shape::{Shape, bits},
    wire::is_default,
};

/// Where the tile goes, and what the player does then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[serde(remote = "Self")]
pub struct Move {
    /// The cell, counted to the east of the start tile.
    pub x: i32,
    /// The cell, counted to the north of the start tile.
    pub y: i32,
    /// Quarter turns clockwise, 0 to 3.
    pub rot: u8,
    /// The piece, if one is placed.
    pub follower: Option<Follower>,
    /// Whether the abbot is recalled instead.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<bool>", optional)]
    pub recall: bool,
    /// Which tile is laid. Only a hand of three needs it.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<Tile>", optional)]
    pub tile: Option<Tile>,
}

impl Move {
    /// A move with the tile that has been drawn, which recalls no abbot.
    pub const fn new(x: i32, y: i32, rot: u8, follower: Option<Follower>) -> Self {
        Self { x, y, rot, follower, recall: false, tile: None }
    }

    /// The cell that the tile goes on.
    pub fn cell(&self) -> Cell {
        Cell { x: self.x, y: self.y }
    }
}

/// A move that is known to be legal, in the board's own terms.
#[derive(Clone, Copy)]
pub(crate) struct Checked {
    pub tile: Tile,
    pub opening: usize,
    pub rot: u8,
    /// The piece as it was named, and the number of its segment on the tile.
    pub claim: Option<(Follower, u8)>,
    /// The segment of the abbot that is recalled.
    pub recall: Option<SegmentId>,
}

/// What a player may do after laying a tile: a byte for each kind of piece with a bit for each segment that takes
/// it, and then a bit for recalling the abbot.
#[derive(Clone, Copy)]
pub(crate) struct Choices(pub u64);

impl Choices {
    pub const RECALL: u8 = 8 * Piece::ALL.len() as u8;

    /// The segments that take `piece`.
    pub fn spots(self, piece: Piece) -> u8 {
        (self.0 >> (8 * piece as u8)) as u8
    }

    /// The piece that one of the bits stands for, and the number of its segment.
    #[inline]
    pub fn claim(bit: u8, shape: &Shape) -> Option<(Follower, u8)> {
        Piece::ALL.get(usize::from(bit / 8)).map(|&piece| (shape.name(bit % 8, piece), bit % 8))
    }
}

impl Position {
    /// Every distinct move of the seat to move, or none if this position knows no tile that it can lay.
    ///
    /// A symmetric tile appears only in its lowest rotations, and each segment under one name;
    /// [`play`](Self::play) accepts the other spellings too. Moves with the same placement are
    /// adjacent, and the one without a piece comes first.
    pub fn legal(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(128);
        self.each_legal(|_, step| moves.push(step));
        moves
    }

    /// The different tiles that the seat to move is known to have for this turn, the oldest first.
    pub(crate) fn playable(&self) -> ArrayVec<Tile, 3> {
        let mut tiles = ArrayVec::from_iter(self.hand());
        for tile in self.secret_tiles(self.turn()).filter(|_| self.chooses_tile()) {
            if !tiles.contains(&tile) {
                tiles.push(tile);
            }
        }
        tiles
    }

    /// Visits the [`legal`](Self::legal) moves, each with the index of its cell among the
    /// [`gaps`](Self::gaps).
    #[inline]
    pub fn each_legal(&self, mut visit: impl FnMut(usize, Move)) {
        for tile in self.playable() {
            for (gap, opening) in self.board.openings().iter().enumerate() {
                self.each_legal_at(opening, tile, |step| visit(gap, step));
            }
        }
    }

    #[inline]
    pub(crate) fn each_legal_at(&self, opening: &Opening, tile: Tile, mut visit: impl FnMut(Move)) {
        let (Cell { x, y }, named) = (opening.site.cell(), self.chooses_tile().then_some(tile));
        for rot in bits(opening.need.rotations(tile)) {
            let (shape, bare) =
                (Shape::of(tile, rot), Move { tile: named, ..Move::new(x, y, rot, None) });
            visit(bare);
            for bit in bits(self.choices(opening, shape).0) {
                let follower = Choices::claim(bit, shape).map(|claim| claim.0);
                visit(Move { follower, recall: bit == Choices::RECALL, ..bare });
            }
        }
    }

    /// The element of [`legal`](Self::legal) that does the same as `step`.
    pub fn usual_spelling(&self, step: &Move) -> Result<Move, Illegal> {
        let Checked { tile, rot, .. } = self.check(step)?;
        let rot = rot % Shape::of(tile, rot).period;
        let shape = Shape::of(tile, rot);
        let follower = step.follower.and_then(|it| Some(shape.name(shape.find(it)?, it.piece)));
        Ok(Move { rot, follower, tile: self.chooses_tile().then_some(tile), ..*step })
    }

    /// A bit for each segment of a kind that takes `piece`.
    #[inline]
    fn grounds(&self, shape: &Shape, piece: Piece) -> u8 {
        let built = shape.all(Kind::City) | shape.all(Kind::Road);
        let fields = if self.options().farms == Farms::Off { 0 } else { shape.all(Kind::Field) };
        match piece {
            Piece::Follower | Piece::Big => built | fields | shape.all(Kind::Cloister),
            Piece::Abbot => abbot::spots(shape),
            Piece::Builder => built,
            Piece::Pig => fields,
        }
    }

    #[inline]
    pub(crate) fn choices(&self, opening: &Opening, shape: &Shape) -> Choices {
        let seat = self.turn().index();
        let has = |piece: Piece| self.state.stock[piece as usize][seat] > 0;
        let (claims, joins) =
            (has(Piece::Follower) || has(Piece::Big), has(Piece::Builder) || has(Piece::Pig));
        let voters = if claims || joins { self.board.voters_beside(opening) } else { 0 };
        let taken = |seats: u8| {
            if voters & seats == 0 { 0 } else { self.board.taken(opening, shape, seats) }
        };
        let mut choices = 0;
        let mut offer = |piece: Piece, spots: u8| {
            choices |= u64::from(if has(piece) { spots } else { 0 }) << (8 * piece as u8);
        };
        if claims {
            let free = self.grounds(shape, Piece::Follower) & !taken(u8::MAX);
            offer(Piece::Follower, free);
            offer(Piece::Big, free);
        }
        if joins {
            let own = taken(1 << seat);
            offer(Piece::Pig, own & self.grounds(shape, Piece::Pig));
            if has(Piece::Builder) {
                offer(Piece::Builder, self.builder_spots(opening, shape, own));
            }
        }
        offer(Piece::Abbot, self.grounds(shape, Piece::Abbot));
        Choices(choices | u64::from(self.recallable(opening).is_ok()) << Choices::RECALL)
    }

    /// The tile that `step` lays.
    #[inline]
    pub(crate) fn tile_for(&self, step: &Move) -> Result<Tile, Illegal> {
        match (self.hand(), step.tile) {
            _ if self.is_over() => Err(Illegal::Over),
            (Some(drawn), Some(named)) if named != drawn => Err(Illegal::NotInHand(named)),
            (Some(drawn), _) => Ok(drawn),
            (None, _) if !self.chooses_tile() => Err(Illegal::HandEmpty),
            (None, Some(named)) => self.check_held(named).map(|()| named),
            (None, None) => Err(Illegal::TileUnnamed),
        }
    }

    pub(crate) fn check(&self, step: &Move) -> Result<Checked, Illegal> {
        let tile = self.tile_for(step)?;
        if step.rot > 3 {
            return Err(Illegal::Rotation(step.rot));
        }
        let (cell, shape) = (step.cell(), Shape::of(tile, step.rot));
        let index = self.board.opening_at(cell).ok_or_else(|| match self.board.laid_at(cell) {
            Some(_) => Illegal::Occupied(cell),
            None => Illegal::Detached(cell),
        })?;
        let opening = &self.board.openings()[index];
        if tile.is_river() {
            river::check(opening.need, shape)?;
        }
        if let Some(side) = opening.need.mismatch(shape) {
            return Err(Illegal::Mismatch(Point::EDGES[side], shape.edges[side]));
        }
        let (claim, recall) = match (step.follower, step.recall) {
            (None, false) => (None, None),
            (Some(it), false) => (Some((it, self.check_follower(opening, shape, it)?)), None),
            (None, true) => {
                self.check_in_play(Piece::Abbot)?;
                (None, Some(self.recallable(opening)?))
            }
            (Some(_), true) => return Err(Illegal::PlaceAndRecall),
        };
        Ok(Checked { tile, opening: index, rot: step.rot, claim, recall })
    }

    fn check_in_play(&self, piece: Piece) -> Result<(), Illegal> {
        let missing = piece.set().filter(|&set| !self.options().expansions.has(set));
        missing.map_or(Ok(()), |set| Err(Illegal::PieceNotInPlay(piece, set)))
    }

    fn check_follower(
        &self,
        opening: &Opening,
        shape: &Shape,
        follower: Follower,
    ) -> Result<u8, Illegal> {
        let (Follower { kind, piece, .. }, seat) = (follower, self.turn().index());
        self.check_in_play(piece)?;
        let segment = shape.find(follower).ok_or(Illegal::NoSegment(follower))?;
        let bit = 1 << segment;
        let taken = |seats| self.board.taken(opening, shape, seats) & bit != 0;
        if kind == Kind::Field && self.options().farms == Farms::Off {
            Err(Illegal::FarmsOff)
        } else if self.grounds(shape, piece) & bit == 0 {
            Err(Illegal::WrongGround(piece, kind))
        } else if self.stock(piece)[seat] == 0 {
            Err(if piece == Piece::Follower {
                Illegal::NoFollower
            } else {
                Illegal::PieceOut(piece)
            })
        } else if piece.votes() > 0 && taken(u8::MAX) {
            Err(Illegal::Claimed(kind))
        } else if piece.votes() == 0 && !taken(1 << seat) {
            Err(Illegal::Unaccompanied(piece, kind))
        } else if piece == Piece::Builder && self.builder_spots(opening, shape, bit) == 0 {
            Err(Illegal::BuilderTooLate(kind))
        } else {
            Ok(segment)
        }
    }
}
