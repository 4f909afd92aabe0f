//! The rider that follows a racing line.

use bastide_motocross::{Input, Motocross, Observation, Options, Track};
use bastide_protocol::{MatchInfo, Seat};

use super::{
    features::beside_m,
    network::to_input,
    plan::Plan,
    style::{GRAVITY_MPS2, STYLE, Style},
};
use crate::{BotError, Driver};

/// It never aims across its line more steeply than this.
const STEEPEST: f32 = 0.8;
/// The speed at which it rides back to the track, or turns round.
const RECOVERY_MPS: f32 = 7.0;
/// How near the edge it goes to pass.
const EDGE_M: f32 = 0.5;
/// Bikes touch when their middles are closer than this, side by side.
const TOUCH_M: f32 = 0.85;
/// A rider that rams goes for those who are this near, and whose speed is this near to its own.
const SPARRING_M: f32 = 15.0;
const RAMMING_MPS: f32 = 4.0;

/// Works out a racing line and a speed for each point of it, from the ground alone, and rides
/// that. It leaves the line to pass, and slows when it cannot.
#[derive(Clone, Debug)]
pub struct LineRider {
    style: Style,
    plan: Option<Plan>,
}

impl Default for LineRider {
    /// A rider that learns its track when a race starts.
    fn default() -> Self {
        Self::with(STYLE)
    }
}

impl Driver<Motocross> for LineRider {
    fn drive(&mut self, observation: &Observation) -> Result<Input, BotError> {
        if self.plan.is_none() {
            return Err(BotError::new("the line rider has not been given a track"));
        }
        Ok(self.input(observation))
    }

    fn start(&mut self, _info: &MatchInfo, _seat: Seat, options: &Options) {
        self.plan = options.furnished().ok().map(|track| Plan::new(track, &self.style));
    }
}

impl LineRider {
    /// A rider that takes it gently, for a newcomer to beat.
    pub fn easy() -> Self {
        Self::with(Style { top_mps: 16.0, cornering: 0.45, braking_mps2: 4.0, ..STYLE })
    }

    pub(super) fn with(style: Style) -> Self {
        Self { style, plan: None }
    }

    pub(crate) fn on(track: &Track, style: Style) -> Self {
        Self { style, plan: Some(Plan::new(track, &style)) }
    }

    /// What it does on seeing this: nothing, until it has a track.
    pub(crate) fn input(&self, seen: &Observation) -> Input {
        let [steer, pace] = self.wish(seen);
        to_input([steer, pace, 0.0])
    }

    /// The steering and the pace that it wants, which may be more than a bike has.
    pub(super) fn wish(&self, seen: &Observation) -> [f32; 2] {
        let (Some(plan), style) = (&self.plan, &self.style) else { return [0.0; 2] };
        let speed_mps = seen.speed_mps.max(1.0);
        let here = plan.at(seen.along_m);
        let (left_m, following_mps) = self.through_traffic(seen, here.left_m);

        let reach_m = (style.return_s * speed_mps).max(style.return_m);
        let course = seen.heading + seen.drift_mps.atan2(speed_mps) - here.heading;
        let wanted =
            ((left_m - seen.left_m) / (style.damping * reach_m)).clamp(-STEEPEST, STEEPEST);
        let bend = plan.at(seen.along_m + style.response_s * speed_mps).curvature;
        let curvature = bend + style.damping * (wanted - course) / reach_m;
        let bank = seen.ahead.first().map_or(0.0, |it| it.bank.atan()) * curvature.signum();
        let roll = |curvature: f32| (speed_mps.powi(2) * curvature / GRAVITY_MPS2).atan();
        let steer = -roll(curvature) / style.full_roll(bank).min(roll(1.0 / style.tightest_m));

        let mut target_mps = plan.at(seen.along_m + style.foresight_s * speed_mps).speed_mps;
        if seen.left_m.abs() > seen.width_m / 2.0 + 1.0 || course.abs() > STEEPEST {
            target_mps = target_mps.min(RECOVERY_MPS / course.abs().max(STEEPEST));
        }
        let pace = style.urgency * (target_mps.min(following_mps) - seen.speed_mps);
        [steer, pace]
    }

    /// Where across the track to be instead of `line_m`, and the most speed that runs into nobody.
    fn through_traffic(&self, seen: &Observation, line_m: f32) -> (f32, f32) {
        let Style { elbow_m, gap_m, notice_s, .. } = self.style;
        let room_m = (seen.width_m / 2.0 - EDGE_M).max(0.0);
        let (mut left_m, mut most_mps) = (line_m, f32::INFINITY);
        // The nearest comes last, and so has the last word.
        for rider in seen.riders.iter().rev() {
            let closing_mps = (-rider.forward_mps).max(0.0);
            if self.style.rams
                && rider.forward_m.abs() < SPARRING_M
                && rider.forward_mps.abs() < RAMMING_MPS
            {
                left_m = (seen.left_m + beside_m(seen, rider)).clamp(-room_m, room_m);
                // It waits for one that is behind.
                let level_mps = seen.speed_mps + rider.forward_mps - RAMMING_MPS / 3.0;
                most_mps = if rider.forward_m < -TOUCH_M { level_mps } else { f32::INFINITY };
                continue;
            }
            if !(-gap_m..gap_m + notice_s * closing_mps).contains(&rider.forward_m) {
                continue;
            }
            let beside_m = beside_m(seen, rider);
            let theirs_m = seen.left_m + beside_m;
            let mut side = -beside_m.signum();
            if rider.forward_m > gap_m && (theirs_m + side * elbow_m).abs() > room_m {
                side = -side;
            }
            if (left_m - theirs_m) * side < elbow_m {
                left_m = (theirs_m + side * elbow_m).clamp(-room_m, room_m);
            }
            if beside_m.abs() < TOUCH_M && rider.forward_m > TOUCH_M {
                let spare_mps = 2.0 * (rider.forward_m - gap_m) / notice_s;
                most_mps = most_mps.min(seen.speed_mps + rider.forward_mps + spare_mps);
            }
        }
        (left_m, most_mps.max(self.style.least_mps))
    }
}
