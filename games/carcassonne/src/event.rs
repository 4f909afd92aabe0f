//! The events of a match's log, and applying them to a position.

use bastide_protocol::{RuleError, Seat, json_only};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Draw, Follower, Goods, Illegal, Move, Position, Scoring, Tile, wire::is_default};

/// One step of a game. Events carry their consequences, so a reader needs no rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[serde(remote = "Self")]
#[non_exhaustive]
pub enum Event {
    /// A seat drew a tile that fits, or showed the next tile that it held, and must now place it.
    Drawn {
        /// Who drew.
        seat: Seat,
        /// What was drawn.
        tile: Tile,
    },
    /// A seat drew a tile that fits nowhere, and draws again. No `Drawn` comes before this.
    Discarded {
        /// Who drew.
        seat: Seat,
        /// What left the game.
        tile: Tile,
    },
    /// A seat placed its tile.
    Placed {
        /// Who moved.
        seat: Seat,
        /// What was placed.
        tile: Tile,
        /// The cell, to the east.
        x: i32,
        /// The cell, to the north.
        y: i32,
        /// Quarter turns clockwise.
        rot: u8,
        /// The piece that came with it.
        follower: Option<Follower>,
        /// A recalled abbot, and the claimed features that it completed. Their pieces have gone home.
        scored: Vec<Scoring>,
        /// Whether the seat recalled its abbot.
        #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
        #[ts(as = "Option<bool>", optional)]
        recall: bool,
        /// The tokens that the seat took.
        #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
        #[ts(as = "Option<Vec<Goods>>", optional)]
        goods: Vec<Goods>,
        /// Whether its builder has earned it another turn.
        #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
        #[ts(as = "Option<bool>", optional)]
        extra_turn: bool,
    },
    /// No tile is left, and the game is over.
    FinalScoring {
        /// What is unfinished, then fields, then goods. The pieces stay on the board.
        scored: Vec<Scoring>,
    },
    /// A seat took a tile into its secret hand. Only that seat is told.
    Dealt {
        /// Who took it.
        seat: Seat,
        /// What it is.
        tile: Tile,
    },
}

impl Event {
    /// The move that it tells of, with its tile named.
    pub fn step(&self) -> Option<Move> {
        let &Self::Placed { tile, x, y, rot, follower, recall, .. } = self else { return None };
        Some(Move { x, y, rot, follower, recall, tile: Some(tile) })
    }
}

impl Position {
    /// Moves past `event`. If the rules would not have written it here, nothing changes.
    pub(crate) fn observe(&mut self, event: &Event) -> Result<(), RuleError> {
        *self = match *event {
            Event::Drawn { seat, tile } => self.after_draw(seat, tile, Draw::Held)?,
            Event::Discarded { seat, tile } => self.after_draw(seat, tile, Draw::Discarded)?,
            Event::Dealt { seat, tile } => return Ok(self.receive(seat, tile)?),
            Event::Placed { seat, tile, x, y, rot, follower, recall, .. } => {
                let (next, expected) =
                    self.place(seat, &Move { x, y, rot, follower, recall, tile: Some(tile) })?;
                same_scores(event, &expected)?;
                next
            }
            Event::FinalScoring { ref scored } => {
                let mut next = self.clone();
                next.finish()?;
                same_scores(scored, &next.final_scoring())?;
                next
            }
        };
        Ok(())
    }

    /// The position after `seat` has made `step`, and the event that tells of it.
    pub(crate) fn place(&self, seat: Seat, step: &Move) -> Result<(Self, Event), RuleError> {
        self.expect_turn(seat)?;
        let (tile, (next, scored)) = (self.tile_for(step)?, self.after(step)?);
        let taken = |goods| {
            let count = next.tokens(goods)[seat.index()] - self.tokens(goods)[seat.index()];
            std::iter::repeat_n(goods, count.into())
        };
        let (goods, extra_turn) =
            (Goods::ALL.into_iter().flat_map(taken).collect(), next.is_extra_turn());
        let Move { x, y, rot, follower, recall, .. } = *step;
        Ok((
            next,
            Event::Placed { seat, tile, x, y, rot, follower, scored, recall, goods, extra_turn },
        ))
    }

    fn after_draw(&self, seat: Seat, tile: Tile, claimed: Draw) -> Result<Self, RuleError> {
        self.expect_turn(seat)?;
        let mut next = self.clone();
        match next.draw(tile)? {
            outcome if outcome == claimed => Ok(next),
            Draw::Held => Err(RuleError::new(format!("tile {tile} fits, so it is not discarded"))),
            Draw::Discarded => Err(RuleError::new(format!("tile {tile} fits nowhere"))),
        }
    }

    fn expect_turn(&self, seat: Seat) -> Result<(), RuleError> {
        if self.is_over() {
            Err(Illegal::Over.into())
        } else if seat != self.turn() {
            Err(RuleError::new(format!("it is seat {}'s turn, not seat {seat}'s", self.turn())))
        } else {
            Ok(())
        }
    }
}

fn same_scores<T: PartialEq>(given: &T, expected: &T) -> Result<(), RuleError> {
    if given == expected {
        Ok(())
    } else {
        Err(RuleError::new("the event's scores are not those that the rules give"))
    }
}
