//! The shapes of jumps and bumps, and where they fit on a line.

use std::f32::consts::PI;

use bastide_protocol::Dice;

use super::{
    Feature,
    FeatureKind::{self, Double, Rollers, StepDown, StepUp, Tabletop, Whoops},
    line::{Line, ease},
};

/// A jump of size 1. Its lip rises by about 14°, so that a bike flies 7 m at 12 m/s and 19 m at
/// 20 m/s before it is as low again. Every length grows with the size, and the angles stay.
struct Jump {
    /// From the foot to the lip.
    face_m: f32,
    /// The height of the lip.
    lip_m: f32,
    /// From the lip to the top of the landing.
    top_m: f32,
    /// How far the middle of the top sags.
    hollow_m: f32,
    /// The length of the landing.
    landing_m: f32,
    /// How much higher the ground is after the jump than before it.
    rise_m: f32,
}

const TABLETOP: Jump =
    Jump { face_m: 10.0, lip_m: 1.75, top_m: 9.0, hollow_m: 0.0, landing_m: 16.0, rise_m: 0.0 };
const DOUBLE: Jump = Jump { top_m: 10.0, hollow_m: 0.5, ..TABLETOP };
const STEP_UP: Jump =
    Jump { face_m: 12.0, lip_m: 2.4, top_m: 8.0, hollow_m: 0.0, landing_m: 8.0, rise_m: 2.8 };
const STEP_DOWN: Jump =
    Jump { face_m: 6.0, lip_m: 0.5, top_m: 3.0, hollow_m: 0.0, landing_m: 22.0, rise_m: -2.2 };

/// The share of a jump's face that curves. The rest is straight, so that a bike leaves without spin.
const CURVED_FACE: f32 = 0.6;
/// The distance over which the ground makes up for a step.
const STEP_FADES_M: f32 = 70.0;

/// A row of bumps of size 1. The size changes their number.
struct Waves {
    count: f32,
    wavelength_m: f32,
    height_m: f32,
}

const ROLLERS: Waves = Waves { count: 3.0, wavelength_m: 11.0, height_m: 0.5 };
const WHOOPS: Waves = Waves { count: 7.0, wavelength_m: 3.5, height_m: 0.22 };

/// How obstacles are spread over a line.
struct Spacing {
    /// A stretch counts as straight if its radius is greater.
    straight_radius_m: f32,
    /// Left free after the finish line, where the field is still together.
    after_start_m: f32,
    /// Left free before the finish line, for the gate.
    before_finish_m: f32,
    /// Left free before an obstacle, to straighten up.
    run_up_m: f32,
    /// Left free before a turn, to brake.
    run_out_m: f32,
    /// The steepest ground to build on.
    slope: f32,
}

const SPACING: Spacing = Spacing {
    straight_radius_m: 70.0,
    after_start_m: 45.0,
    before_finish_m: 20.0,
    run_up_m: 5.0,
    run_out_m: 7.0,
    slope: 0.12,
};

impl Jump {
    fn length_m(&self) -> f32 {
        self.face_m + self.top_m + self.landing_m
    }

    fn height_m(&self, into_m: f32) -> f32 {
        let past_lip_m = into_m - self.face_m;
        if past_lip_m < 0.0 {
            let share = into_m.max(0.0) / self.face_m;
            let curved = share.min(CURVED_FACE);
            let risen = curved * curved / (2.0 * CURVED_FACE) + share - curved;
            return self.lip_m * risen / (1.0 - CURVED_FACE / 2.0);
        }
        let hollow_m = self.hollow_m * (PI * (past_lip_m / self.top_m).min(1.0)).sin().powi(2);
        let landed = ease((past_lip_m - self.top_m) / self.landing_m);
        self.lip_m - hollow_m + (self.rise_m - self.lip_m) * landed
    }
}

enum Shape {
    Jump(Jump),
    Waves(Waves),
}

/// A jump or a row of bumps, at its place on a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    pub kind: FeatureKind,
    pub from_m: f32,
    pub size: f32,
}

impl Obstacle {
    fn shape(&self) -> Shape {
        let counted =
            |it: Waves| Shape::Waves(Waves { count: (it.count * self.size).round(), ..it });
        match self.kind {
            Tabletop => Shape::Jump(TABLETOP),
            Double => Shape::Jump(DOUBLE),
            StepUp => Shape::Jump(STEP_UP),
            StepDown => Shape::Jump(STEP_DOWN),
            Rollers => counted(ROLLERS),
            Whoops => counted(WHOOPS),
            // A berm follows from the line's curvature, and adds nothing here.
            FeatureKind::Berm => counted(Waves { count: 0.0, ..ROLLERS }),
        }
    }

    pub fn length_m(&self) -> f32 {
        match self.shape() {
            Shape::Jump(jump) => jump.length_m() * self.size,
            Shape::Waves(waves) => waves.count * waves.wavelength_m,
        }
    }

    pub fn feature(&self) -> Feature {
        let (from_m, to_m) = (self.from_m.floor(), (self.from_m + self.length_m()).ceil());
        Feature { kind: self.kind, from_m, to_m }
    }

    /// How far a step lifts the roadbed, and the land beside it, on a lap of `lap_m`.
    pub fn lift_m(&self, along_m: f32, lap_m: f32) -> f32 {
        let Shape::Jump(jump) = self.shape() else { return 0.0 };
        let into_m = (along_m - self.from_m + lap_m / 2.0).rem_euclid(lap_m) - lap_m / 2.0;
        let (rise_m, length_m) = (jump.rise_m * self.size, self.length_m());
        let through = ease(into_m / length_m);
        if rise_m > 0.0 {
            rise_m * (through - ease((into_m - length_m) / STEP_FADES_M))
        } else {
            rise_m * (through - ease(1.0 + into_m / STEP_FADES_M))
        }
    }

    /// The height of the dirt that is heaped on the lifted roadbed.
    pub fn heap_m(&self, along_m: f32) -> f32 {
        let (into_m, length_m) = (along_m - self.from_m, self.length_m());
        if !(0.0..length_m).contains(&into_m) {
            return 0.0;
        }
        match self.shape() {
            Shape::Jump(jump) => {
                let lifted_m = jump.rise_m * ease(into_m / length_m);
                self.size * (jump.height_m(into_m / self.size) - lifted_m)
            }
            Shape::Waves(waves) => {
                waves.height_m * (PI * into_m / waves.wavelength_m).sin().powi(2)
            }
        }
    }
}

/// Obstacles for the straights of a line whose roadbed has the heights `bed_m`. It draws on the
/// kinds in turn, so that a track gets some of each.
pub(super) fn scatter(line: &Line, bed_m: &[f32], dice: &mut Dice) -> Vec<Obstacle> {
    let mut kinds = vec![Tabletop, Tabletop, Double, StepUp, StepDown, Rollers, Whoops];
    dice.shuffle(&mut kinds);
    let mut obstacles = Vec::new();
    for (mut from_m, to_m) in straights(line, bed_m) {
        loop {
            from_m += SPACING.run_up_m;
            let room_m = to_m - SPACING.run_out_m - from_m;
            let wish = 0.85 + 0.3 * dice.unit() as f32;
            let fitting = |(index, &kind)| {
                let mut sizes =
                    [wish, 0.85, 0.7].into_iter().map(|size| Obstacle { kind, from_m, size });
                Some((index, sizes.find(|it| it.length_m() <= room_m)?))
            };
            let found = kinds.iter().enumerate().find_map(fitting);
            // The latest kind is at the back, and one that fits anywhere must not fill the track.
            let Some((index, obstacle)) = found.filter(|it| it.0 + 1 < kinds.len()) else { break };
            kinds[index..].rotate_left(1);
            from_m += obstacle.length_m() + SPACING.run_out_m;
            obstacles.push(obstacle);
        }
    }
    obstacles
}

/// The stretches, from and to, that are straight and level enough to build on.
fn straights(line: &Line, bed_m: &[f32]) -> Vec<(f32, f32)> {
    let open_m = SPACING.after_start_m..line.length_m() - SPACING.before_finish_m;
    let fit = |(index, curvature): (usize, f32)| {
        let slope = (bed_m[(index + 1) % bed_m.len()] - bed_m[index]) / line.step_m;
        open_m.contains(&(index as f32 * line.step_m))
            && curvature.abs() * SPACING.straight_radius_m < 1.0
            && slope.abs() < SPACING.slope
    };
    runs(line, line.curvatures().into_iter().enumerate().map(fit))
}

/// The stretches, from and to, of the points of `line` that are marked.
pub(super) fn runs(line: &Line, marks: impl Iterator<Item = bool>) -> Vec<(f32, f32)> {
    let marks: Vec<_> = marks.enumerate().collect();
    let marked = marks.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1);
    let along_m = |index: usize| index as f32 * line.step_m;
    marked.map(|run| (along_m(run[0].0), along_m(run[run.len() - 1].0))).collect()
}
