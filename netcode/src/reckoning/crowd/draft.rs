//! Choosing a figure's next contract.

use std::sync::Arc;

use bastide_protocol::Point;

use super::{
    Figure, Purpose, Walls,
    contract::{CORNER_M, CORNERS, Contract, Motion, PLACE_M, SPEED_MPS, apart_m, placed, rounded},
};
use crate::{
    EntityId,
    reckoning::geometry::{mix, plus},
};

/// A walk is told for at least this long, unless it ends sooner or has too many corners.
const AHEAD_S: f32 = 150.0;
/// The corners that a receiver has will do as long as they last this long.
const ENOUGH_S: f32 = 10.0;
/// A walk that goes on beyond its contract is renewed this long before that runs out.
const RENEWAL_S: f32 = 0.6;
/// A new contract may start this share of the tolerance from the truth, if that is a better guess.
const LEEWAY: f32 = 0.5;
/// Anything slower stands.
const STILL_MPS: f32 = 0.1;

pub(super) struct Draft {
    pub contract: Contract,
    /// The age at which it is replaced, however well it holds.
    pub life_s: f32,
    /// Whether its corners are those of the contract before.
    pub walks_on: bool,
}

pub(super) struct Drafter<'a> {
    pub walls: &'a dyn Walls,
    pub tolerance_m: f32,
    /// How far a linear contract may go.
    pub reach_m: f32,
}

fn length_m(from: Point, corners: &[Point]) -> f32 {
    corners.iter().fold((from, 0.0), |(from, sum_m), &to| (to, sum_m + apart_m(from, to))).1
}

impl Drafter<'_> {
    /// A contract from the figure's place and velocity alone.
    pub fn geometric(&self, figure: &Figure) -> Draft {
        let from = placed(figure.position, self.walls);
        let velocity = rounded(figure.velocity, SPEED_MPS);
        let speed_mps = apart_m(velocity, [0.0; 2]);
        if speed_mps < STILL_MPS {
            return self.lasting(figure, Motion::Hold);
        }
        let end = self.walls.reach(from, plus(from, velocity, (self.reach_m + 1.0) / speed_mps));
        let reach_m = ((apart_m(from, end) / CORNER_M).floor() * CORNER_M).min(self.reach_m);
        self.lasting(figure, Motion::Linear { velocity, reach_m })
    }

    /// A contract that says what the figure is doing, if that fits where it is.
    pub fn purposeful(
        &self,
        figure: &Figure,
        before: Option<&Contract>,
        leader: impl Fn(EntityId) -> Option<[Point; 2]>,
    ) -> Option<Draft> {
        match figure.purpose {
            Purpose::Walks { from, through, speed_mps } => {
                self.walk(figure, from, through, rounded([speed_mps; 2], SPEED_MPS)[0], before)
            }
            Purpose::Follows { leader: id, offset } if id < figure.id => {
                let offset = rounded(offset, PLACE_M);
                let draft = self.lasting(figure, Motion::Follows { leader: id, offset });
                let [place, _] = draft.contract.at(0.0, self.walls, &leader);
                let fits = apart_m(place, figure.position) <= LEEWAY * self.tolerance_m;
                (fits && leader(id).is_some()).then_some(draft)
            }
            _ => None,
        }
    }

    fn lasting(&self, figure: &Figure, motion: Motion) -> Draft {
        let from = placed(figure.position, self.walls);
        let contract = Contract { from, looks: figure.looks, motion };
        Draft { contract, life_s: f32::INFINITY, walks_on: false }
    }

    fn walk(
        &self,
        figure: &Figure,
        mark: Point,
        through: &[Point],
        speed_mps: f32,
        before: Option<&Contract>,
    ) -> Option<Draft> {
        let share = LEEWAY * self.tolerance_m / apart_m(mark, figure.position);
        let from = placed(
            self.walls.reach(figure.position, mix(figure.position, mark, share.min(1.0))),
            self.walls,
        );
        let (mut ahead, mut last, mut left_m) = (Vec::new(), from, AHEAD_S * speed_mps);
        for to in through.iter().take(CORNERS).map(|&corner| rounded(corner, CORNER_M)) {
            if left_m <= 0.0 || self.walls.reach(last, to) != to {
                break;
            }
            left_m -= apart_m(last, to);
            ahead.push(to);
            last = to;
        }
        let first = *ahead.first().filter(|_| speed_mps >= STILL_MPS)?;
        let lasts_s = |corners: &[Point]| match corners.len() == through.len() {
            true => f32::INFINITY,
            false => length_m(from, corners) / speed_mps,
        };
        let known = before.and_then(|before| {
            let Motion::Walks { corners, next, .. } = &before.motion else { return None };
            let next = next + corners[*next..].iter().position(|&corner| corner == first)?;
            let agree = corners[next..].iter().zip(through);
            let agree = agree.take_while(|(told, it)| **told == rounded(**it, CORNER_M)).count();
            (next + agree == corners.len() && lasts_s(&corners[next..]) >= ENOUGH_S)
                .then(|| (corners.clone(), next))
        });
        let walks_on = known.is_some();
        let (corners, next) = known.unwrap_or_else(|| (Arc::from(ahead), 0));
        let life_s = (lasts_s(&corners[next..]) - RENEWAL_S).max(RENEWAL_S);
        let motion = Motion::Walks { speed_mps, corners, next };
        Some(Draft { contract: Contract { from, looks: figure.looks, motion }, life_s, walks_on })
    }
}
