//! The events of a match's log, and applying them to a position.

use bastide_protocol::{RuleError, Seat};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Draw, Follower, Illegal, Move, Position, Scoring, Tile};

/// One step of a game. Events carry their consequences, so a reader needs no rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A seat drew a tile that fits, and must now place it.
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
        /// The follower that came with it.
        follower: Option<Follower>,
        /// The claimed features that it completed. Their followers have gone home.
        scored: Vec<Scoring>,
    },
    /// No tile is left, and the game is over.
    FinalScoring {
        /// Unfinished cities, roads and cloisters, then fields. The followers stay on the board.
        scored: Vec<Scoring>,
    },
}

impl Position {
    /// Moves past `event`. If the rules would not have written it here, nothing changes.
    pub(crate) fn observe(&mut self, event: &Event) -> Result<(), RuleError> {
        *self = match *event {
            Event::Drawn { seat, tile } => self.after_draw(seat, tile, Draw::Held)?,
            Event::Discarded { seat, tile } => self.after_draw(seat, tile, Draw::Discarded)?,
            Event::Placed { seat, tile, x, y, rot, follower, ref scored } => {
                if self.hand_of(seat)? != tile {
                    return Err(RuleError::new(format!("tile {tile} is not the one in hand")));
                }
                let (next, expected) = self.after(&Move { x, y, rot, follower })?;
                same_scores(scored, &expected)?;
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

    fn after_draw(&self, seat: Seat, tile: Tile, claimed: Draw) -> Result<Self, RuleError> {
        self.expect_turn(seat)?;
        let mut next = self.clone();
        match next.draw(tile)? {
            outcome if outcome == claimed => Ok(next),
            Draw::Held => Err(RuleError::new(format!("tile {tile} fits, so it is not discarded"))),
            Draw::Discarded => Err(RuleError::new(format!("tile {tile} fits nowhere"))),
        }
    }

    /// The tile that `seat` must place.
    pub(crate) fn hand_of(&self, seat: Seat) -> Result<Tile, RuleError> {
        self.expect_turn(seat)?;
        Ok(self.hand().ok_or(Illegal::HandEmpty)?)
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

fn same_scores(given: &[Scoring], expected: &[Scoring]) -> Result<(), RuleError> {
    if given == expected {
        Ok(())
    } else {
        Err(RuleError::new("the event's scores are not those that the rules give"))
    }
}
