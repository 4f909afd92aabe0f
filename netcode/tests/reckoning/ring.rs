//! The fixture: a round course with a hill in it, and riders whose every pose is known.

use std::{f32::consts::TAU, sync::Arc, time::Duration};

use bastide_netcode::{Course, EntityId, Pose, Sample, Terrain};

pub const PERIOD: Duration = Duration::from_millis(10);
const RADIUS_M: f32 = 22.0;
const MIDDLE_M: f32 = 32.0;

fn on_ring(angle: f32, radius_m: f32) -> [f32; 2] {
    [MIDDLE_M + radius_m * angle.cos(), MIDDLE_M + radius_m * angle.sin()]
}

pub fn course() -> Arc<Course> {
    let heights: Vec<_> = (0..17 * 17).map(|at| 2.0 + ((at % 17) as f32 * 0.7).sin()).collect();
    let path = (0..48).map(|at| on_ring(at as f32 * TAU / 48.0, RADIUS_M)).collect();
    Arc::new(Course::new(Terrain::new(17, 4.0, &heights).unwrap(), path, ().into()).unwrap())
}

/// Rider `id` weaves round the ring at 14 m/s, a second behind the one before, and jumps once a lap.
pub fn rider(course: &Course, id: u32, tick: u64) -> Sample {
    let state = |time_s: f32| {
        let angle = ((time_s - id as f32) * 14.0 / RADIUS_M).rem_euclid(TAU);
        let [x, y] = on_ring(angle, RADIUS_M + 1.5 * (5.0 * angle).sin());
        let air_s = (angle - 4.0) * RADIUS_M / 14.0;
        let lift_m = (4.905 * air_s * (1.2 - air_s)).max(0.0);
        ([x, y, course.terrain().height([x, y]) + lift_m], 0.4 * (5.0 * angle).sin(), lift_m > 0.0)
    };
    let time_s = tick as f32 / 100.0;
    let ((position, roll, airborne), (before, ..)) = (state(time_s), state(time_s - 0.01));
    let velocity = [0, 1, 2].map(|axis| (position[axis] - before[axis]) * 100.0);
    let yaw = velocity[1].atan2(velocity[0]);
    let mut sample =
        Sample::new(EntityId(id), Pose { position, velocity, yaw, roll, ..Pose::default() });
    sample.airborne = airborne;
    sample
}

/// It goes east at 3 m/s, and stops dead at tick 300.
pub fn walker(course: &Course, id: u32, tick: u64) -> Sample {
    let point = [28.0 + 0.03 * tick.min(300) as f32, MIDDLE_M];
    let position = [point[0], point[1], course.terrain().height(point)];
    let velocity = [if tick < 300 { 3.0 } else { 0.0 }, 0.0, 0.0];
    Sample::new(EntityId(id), Pose { position, velocity, ..Pose::default() })
}

pub fn apart_m(a: &Pose, b: &Pose) -> f32 {
    let [x, y, z] = [0, 1, 2].map(|axis| a.position[axis] - b.position[axis]);
    x.hypot(y).hypot(z)
}
