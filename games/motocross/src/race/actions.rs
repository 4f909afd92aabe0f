//! Detects riders' actions, such as jumps and overtakes, for analytics. A crash of the server makes
//! it forget what was half done, such as a jump.

use bastide_protocol::{Action, Seat};

use super::entrant::Entrant;
use crate::physics::{Input, World};

pub(super) const ALPHABET: &[&str] = &[
    "sprint",
    "coast",
    "brake",
    "jump",
    "leap",
    "tail",
    "contact",
    "overtake",
    "overtaken",
    "off_track",
    "crash",
    "put_back",
    "lap",
];

/// The flight that makes a jump, and that which makes a leap.
const JUMP_TICKS: u32 = 30;
const LEAP_TICKS: u32 = 90;
/// More throttle than this is a sprint; less than that, with no brake, is coasting.
const FULL: f32 = 0.9;
const SLACK: f32 = 0.5;
const BRAKING: f32 = 0.5;
const ROLLING_MPS: f32 = 3.0;
/// One rider has passed another on being this far ahead.
const CLEAR_M: f64 = 2.5;
/// Riders who are further apart do not pass each other, but are put back or lapped.
const NEAR_M: f64 = 8.0;
/// What lasts is logged when it has lasted so many ticks...
const SPELLS: [(&str, u32); 6] = [
    ("sprint", 100),
    ("coast", 100),
    ("brake", 20),
    ("tail", 100),
    ("contact", 1),
    ("off_track", 20),
];
/// ...and again no sooner than this.
const REPEAT_TICKS: u32 = 150;

#[derive(Clone, Default)]
struct RiderState {
    air_ticks: u32,
    /// For each of the spells: how long it has lasted, and how long until it may be logged again.
    spells: [(u32, u32); SPELLS.len()],
    /// By seat, whether this rider is clearly ahead of each who is near.
    leads: Vec<Option<bool>>,
}

#[derive(Clone, Default)]
pub(super) struct ActionDetector {
    riders: Vec<RiderState>,
    /// What was done in the last tick.
    pub actions: Vec<Action>,
}

impl ActionDetector {
    /// Notes the step that the world has just made for those who are `racing`, of so many `seats`.
    pub fn watch(&mut self, world: &World, racing: &[&Entrant], seats: usize) {
        self.riders.resize_with(seats, || RiderState {
            leads: vec![None; seats],
            ..RiderState::default()
        });
        for rider in racing {
            let (seat, status) = (rider.seat, world.status(rider.seat.index()));
            let state = &mut self.riders[seat.index()];
            let mut log = |seat: Seat, name| {
                self.actions.push(Action::new(seat, name).at(world.place(seat.index())))
            };
            let mut tails = false;
            for other in racing.iter().filter(|other| other.seat != seat) {
                let lead_m = rider.tracker.reached_m() - other.tracker.reached_m();
                let leads = &mut state.leads[other.seat.index()];
                if lead_m.abs() > NEAR_M {
                    *leads = None;
                } else if lead_m.abs() > CLEAR_M
                    && leads.replace(lead_m > 0.0) == Some(false)
                    && lead_m > 0.0
                {
                    log(seat, "overtake");
                    log(other.seat, "overtaken");
                }
                tails |= (-NEAR_M..0.0).contains(&lead_m);
            }
            if world.crashed(seat.index()) {
                state.air_ticks = 0;
                continue;
            } else if status.flies {
                state.air_ticks += 1;
                continue;
            }
            match std::mem::take(&mut state.air_ticks) {
                LEAP_TICKS.. => log(seat, "leap"),
                JUMP_TICKS.. => log(seat, "jump"),
                _ => {}
            }
            let Input { throttle, brake, .. } = rider.controls.into();
            let doing = [
                throttle >= FULL,
                throttle < SLACK && brake < BRAKING,
                brake >= BRAKING,
                tails,
                status.touched,
                status.off_track,
            ];
            for (((lasted, wait), (name, ticks)), does) in
                state.spells.iter_mut().zip(SPELLS).zip(doing)
            {
                *lasted = if does && status.speed_mps > ROLLING_MPS { *lasted + 1 } else { 0 };
                *wait = wait.saturating_sub(1);
                if *lasted >= ticks && *wait == 0 {
                    (*lasted, *wait) = (0, REPEAT_TICKS);
                    log(seat, name);
                }
            }
        }
    }
}
