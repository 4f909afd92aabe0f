//! Moves as numbers.
//!
//! An action is `((card * gaps + gap) * 4 + rot) * spots + spot`, where `card` is a row of the observation's `hand`,
//! and `gap` one of its `gaps`.

use bastide_carcassonne::{Cell, Follower, Kind, Move, Piece, Point, Position, Tile};

use super::Layout;
use crate::arrays::index;

/// The spots after none and the twelve points of the rim.
const CLOISTER: usize = 13;
const ENCLOSED: usize = 14;
/// These are added to a follower's spot: for the big follower, and for the builder on an edge or the pig beside one.
const BIG: usize = ENCLOSED;
const COMPANION: usize = 2 * ENCLOSED;
const ABBOT: usize = COMPANION + 13;
const RECALL: usize = ABBOT + 1;

pub fn spot(follower: Follower) -> usize {
    let middle = if follower.kind == Kind::Field { ENCLOSED } else { CLOISTER };
    let place = follower.at.map_or(middle, |point| 1 + point as usize);
    match follower.piece {
        Piece::Follower => place,
        Piece::Big => BIG + place,
        Piece::Abbot => ABBOT,
        _ => COMPANION + place,
    }
}

fn follower(spot: usize, tile: Tile, rot: u8) -> Option<Follower> {
    let (piece, place) = match spot {
        0 | RECALL => return None,
        ABBOT => (Piece::Abbot, CLOISTER),
        _ if spot <= BIG => (Piece::Follower, spot),
        _ if spot <= COMPANION => (Piece::Big, spot - BIG),
        _ if Point::ALL[spot - COMPANION - 1].is_edge() => (Piece::Builder, spot - COMPANION),
        _ => (Piece::Pig, spot - COMPANION),
    };
    let at = Point::ALL.get(place - 1).copied();
    let kind = match at {
        Some(point) if point.is_edge() => tile.edges(rot)[(place - 1) / 3],
        None if place == CLOISTER && tile.spec().garden => Kind::Garden,
        None if place == CLOISTER => Kind::Cloister,
        _ => Kind::Field,
    };
    Some(Follower { kind, at, piece })
}

impl Layout {
    fn number(self, position: &Position, gap: usize, step: &Move) -> usize {
        let card = step
            .tile
            .and_then(|tile| position.secret_tiles(position.turn()).position(|it| it == tile));
        let placement = (card.unwrap_or(0) * self.gaps() + gap) * 4 + usize::from(step.rot);
        placement * self.spots() + if step.recall { RECALL } else { step.follower.map_or(0, spot) }
    }

    /// Visits the actions of the legal moves, in the rules' order.
    pub fn each_legal(self, position: &Position, mut visit: impl FnMut(usize)) {
        position.each_legal(|gap, step| visit(self.number(position, gap, &step)));
    }

    /// The action of a legal move in any spelling.
    pub fn action(self, position: &Position, step: &Move) -> Result<usize, String> {
        let step = position.usual_spelling(step).map_err(|why| why.to_string())?;
        let gap = position.gaps().position(|gap| gap.cell() == step.cell());
        Ok(self.number(position, gap.expect("a legal move fills a gap"), &step))
    }

    /// The move that an action names. It may break the rules.
    pub fn step(self, position: &Position, action: f32) -> Result<Move, String> {
        let action = index(action, self.shape().mask)?;
        let (placement, spot) = (action / self.spots(), action % self.spots());
        let (card, gap, rot) =
            (placement / 4 / self.gaps(), placement / 4 % self.gaps(), (placement % 4) as u8);
        if position.is_over() {
            return Err("the game is over".into());
        }
        let chosen =
            position.secret_tiles(position.turn()).nth(card).filter(|_| position.chooses_tile());
        let tile = chosen.or(position.hand().filter(|_| card == 0));
        let tile = tile.ok_or_else(|| {
            format!("action {action} is for card {card}, and the player has fewer")
        })?;
        let no_gap = || format!("action {action} is for gap {gap}, and the board has fewer");
        let Cell { x, y } = position.gaps().nth(gap).ok_or_else(no_gap)?.cell();
        Ok(Move {
            recall: spot == RECALL,
            tile: chosen,
            ..Move::new(x, y, rot, follower(spot, tile, rot))
        })
    }
}
