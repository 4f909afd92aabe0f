//! Buildings that can be entered: a floor, a wall round it, doors and windows.

use glam::Vec2;

use super::{Details, Door, Ground, Shape, snapped};
use crate::map::route::Network;

const WALL_M: f32 = 1.0;
/// Doors and windows are cut this deep, to be sure of getting through.
const CUT_M: f32 = 1.6;
const DOOR_M: f32 = 3.0;
const WINDOW_M: f32 = 1.6;
/// Each bay of a wall has a door or a window.
const BAY_M: f32 = 5.0;
const STEP_M: f32 = 1.5;
const DOORS_APART_M: f32 = 18.0;
const DOORS: usize = 4;

pub(super) struct Hall {
    /// Its outline, not closed.
    pub ring: Vec<Vec2>,
    /// Whether it has one locked door in place of several open ones.
    pub locked: bool,
}

/// Positive if the ring runs anticlockwise.
pub(super) fn area_m2(ring: &[Vec2]) -> f32 {
    let fan = ring.array_windows().map(|&[a, b]| (a - ring[0]).perp_dot(b - ring[0]));
    fan.sum::<f32>() / 2.0
}

impl Hall {
    /// Opens the building up, if any of its walls faces the streets.
    pub fn hollow(&self, network: &Network, shapes: &mut Vec<Shape>, details: &mut Details) {
        let closed = [&self.ring[..], &self.ring[..1]].concat();
        let mut bays = Vec::new();
        for &[from, to] in closed.array_windows() {
            let (along, length_m) = (to - from).normalize_and_length();
            let (count, out) =
                ((length_m / BAY_M) as u32, -along.perp() * area_m2(&self.ring).signum());
            for bay in 0..count {
                let share = (bay as f32 + 0.5) / count as f32;
                let at = from.lerp(to, share);
                if [1.0, 2.0].iter().all(|it| network.is_in_streets(at + out * STEP_M * it)) {
                    bays.push((at, out, (share - 0.5).abs() - length_m / 100.0));
                }
            }
        }
        if bays.is_empty() {
            return;
        }
        shapes.push(Shape::area(Ground::Floor, &[&self.ring]));
        shapes.push(Shape::line(Ground::Wall, WALL_M, &closed));
        // Doors go to the middles of the long walls.
        bays.sort_by(|a, b| a.2.total_cmp(&b.2));
        let (mut doors, locked) = (Vec::<Vec2>::new(), self.locked);
        for (at, out, _) in bays {
            let cut = |ground, width_m: f32| {
                Shape::line(ground, CUT_M, &[-0.5, 0.5].map(|it| at + out.perp() * width_m * it))
            };
            let is_wanted = doors.len() < if locked { 1 } else { DOORS };
            if is_wanted && doors.iter().all(|door| door.distance(at) > DOORS_APART_M) {
                doors.push(at);
                shapes.push(cut(if locked { Ground::LockedDoor } else { Ground::Door }, DOOR_M));
                let [outside, inside] = [at + out * STEP_M, at - out * STEP_M].map(snapped);
                details.doors.push(Door { outside, inside, locked });
            } else {
                shapes.push(cut(Ground::Window, WINDOW_M));
                details.windows.push(snapped(at));
            }
        }
    }
}
