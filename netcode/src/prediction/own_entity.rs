//! A client's own entity: the latest correction, moved on by the inputs since.

use std::f32::consts::{PI, TAU};

use bastide_protocol::{RuleError, Tick};

use crate::{Pose, RealTime, tick_rate::TickRate};

/// How far beyond its correction an entity is predicted.
const HORIZON_US: i64 = 3_000_000;
/// The time in which the drawn pose makes up all but 1/e of an error.
const BLEND_US: f32 = 100_000.0;
/// A greater error is a jump, such as a respawn, and is drawn as one.
const JUMP_M: f32 = 4.0;

/// A position, then yaw, pitch and roll.
type Figures = [f32; 6];

fn figures(&Pose { position: [x, y, z], yaw, pitch, roll, .. }: &Pose) -> Figures {
    [x, y, z, yaw, pitch, roll]
}

pub(super) struct Prediction<G: RealTime> {
    tick_rate: TickRate,
    predictor: G::Predictor,
    /// The latest correction and its tick.
    correction: Option<(Tick, Vec<u8>)>,
    /// The predictor's tick, or `None` if it must start again from the correction.
    tick: Option<Tick>,
    /// The drawn pose less the predicted one, and when that was so.
    blend: (Figures, i64),
}

impl<G: RealTime> Prediction<G> {
    pub fn new(tick_rate: TickRate, predictor: G::Predictor) -> Self {
        Self { tick_rate, predictor, correction: None, tick: None, blend: ([0.0; 6], 0) }
    }

    /// The tick of the latest correction.
    pub fn corrected(&self) -> Option<Tick> {
        self.correction.as_ref().map(|(tick, _)| *tick)
    }

    /// Takes a correction, with no thought for what was predicted.
    pub fn reset(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), RuleError> {
        self.tick = None;
        G::correct(&mut self.predictor, tick, bytes)?;
        (self.correction, self.tick) = (Some((tick, bytes.to_vec())), Some(tick));
        Ok(())
    }

    /// Takes a correction and replays the inputs since. Gives how far that moved the entity.
    pub fn reconcile(
        &mut self,
        tick: Tick,
        bytes: &[u8],
        controls: impl Fn(u64) -> G::Controls,
        now_us: i64,
    ) -> Result<Option<f32>, RuleError> {
        let present = self.tick.map_or(tick, |predicted| predicted.max(tick));
        let before = self.at(present, &controls).and_then(G::pose);
        let before = before.filter(|_| self.tick == Some(present));
        self.reset(tick, bytes)?;
        let Some((before, after)) = before.zip(self.at(present, &controls).and_then(G::pose))
        else {
            return Ok(None);
        };
        let (before, after, left) = (figures(&before), figures(&after), self.blend(now_us));
        let error: Figures = std::array::from_fn(|index| match before[index] - after[index] {
            angle if index >= 3 => (angle + PI).rem_euclid(TAU) - PI,
            metres => metres,
        });
        let error_m = error[0].hypot(error[1]).hypot(error[2]);
        let blend = std::array::from_fn(|index| left[index] + error[index]);
        self.blend = (if error_m < JUMP_M { blend } else { [0.0; 6] }, now_us);
        Ok(Some(error_m))
    }

    /// Forgets what was predicted after `tick`, since the inputs have changed.
    pub fn handle_input_after(&mut self, tick: Tick) {
        self.tick = self.tick.filter(|&predicted| predicted <= tick);
    }

    /// The predictor at `tick`, or as near to it as it can be brought.
    pub fn at(
        &mut self,
        tick: Tick,
        controls: impl Fn(u64) -> G::Controls,
    ) -> Option<&G::Predictor> {
        let (corrected, bytes) = self.correction.as_ref()?;
        let interest_area = corrected.0 + self.tick_rate.ticks(HORIZON_US) as u64;
        let target = tick.0.clamp(corrected.0, interest_area);
        let start = match self.tick.take().filter(|predicted| predicted.0 <= target) {
            Some(predicted) => predicted,
            None => G::correct(&mut self.predictor, *corrected, bytes).ok().map(|()| *corrected)?,
        };
        for tick in start.0..target {
            G::predict(&mut self.predictor, controls(self.tick_rate.beat_after(Tick(tick))));
        }
        self.tick = Some(Tick(target));
        Some(&self.predictor)
    }

    /// The pose to draw for a time between ticks, with past errors blended out.
    pub fn drawn(
        &mut self,
        ticks: f64,
        controls: impl Fn(u64) -> G::Controls,
        now_us: i64,
    ) -> Option<Pose> {
        let mut pose = G::pose(self.at(Tick(ticks as u64), controls)?)?;
        let beat = self.tick_rate.ticks_per_beat as f64;
        let ahead = (ticks - self.tick?.0 as f64).clamp(-beat, beat);
        let ahead_s = (ahead * self.tick_rate.tick_period.as_secs_f64()) as f32;
        let [x, y, z, yaw, pitch, roll] = self.blend(now_us);
        for (axis, blend_m) in [x, y, z].into_iter().enumerate() {
            pose.position[axis] += pose.velocity[axis] * ahead_s + blend_m;
        }
        Some(Pose {
            yaw: pose.yaw + yaw,
            pitch: pose.pitch + pitch,
            roll: pose.roll + roll,
            ..pose
        })
    }

    fn blend(&self, now_us: i64) -> Figures {
        let (figures, then_us) = self.blend;
        let left = (-(now_us - then_us).max(0) as f32 / BLEND_US).exp();
        figures.map(|figure| figure * left)
    }
}
