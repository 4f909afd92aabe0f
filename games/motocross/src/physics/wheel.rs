//! A wheel on its suspension, and its tyre on the ground.

use bastide_netcode::Terrain;
use rapier3d::math::Vector;

use super::{
    STEP_S, ground,
    tuning::{Soil, WHEEL},
    within,
};

/// A wheel that lies flatter than this cosine is treated as if it did not.
const FLATTEST: f32 = 0.25;
/// With its hub higher than this many radii, a wheel cannot touch even a steep slope in a step.
const CLEAR_RADII: f32 = 3.0;

/// A mass that slides along the frame's upright axis.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wheel {
    pub compression_m: f32,
    pub closing_mps: f32,
}

/// Where the frame holds a wheel.
pub struct Mount {
    pub hub: Vector,
    /// The velocity of the frame at the bottom of the tyre.
    pub velocity: Vector,
    /// The axle, pointing left.
    pub axle: Vector,
    /// The way in which the suspension closes.
    pub up: Vector,
}

/// A tyre on the ground.
#[derive(Clone, Copy)]
pub struct Contact {
    pub patch: Vector,
    pub normal: Vector,
    /// The way in which the tyre rolls.
    pub heading: Vector,
    /// What the ground does to the tyre, apart from thrust and braking.
    pub force: Vector,
    /// The part of that along the normal.
    pub load_n: f32,
    /// The cosine of the wheel's lean against the ground.
    pub upright: f32,
    pub impact_mps: f32,
    pub slide_mps: f32,
}

impl Wheel {
    /// Moves the wheel on by a step.
    pub fn roll(&mut self, mount: &Mount, terrain: &Terrain, soil: &Soil) -> Option<Contact> {
        let lowest = mount.hub - mount.up * WHEEL.radius_m;
        if ground::clearance_m(terrain, mount.hub) > CLEAR_RADII * WHEEL.radius_m {
            self.slide(0.0, 0.0, 0.0);
            return None;
        }
        let normal = ground::normal(terrain, lowest);
        let heading = mount.axle.cross(normal).normalize_or_zero();
        let spoke = heading.cross(mount.axle);
        let patch = mount.hub - spoke * WHEEL.radius_m;
        let upright = spoke.dot(normal);
        let cosine = upright.max(FLATTEST);
        let depth_m = -ground::clearance_m(terrain, patch) * normal.z / cosine;
        let impact_mps = -mount.velocity.dot(normal);
        let radial_n = self.slide(depth_m, impact_mps / cosine, spoke.dot(mount.up).max(FLATTEST));
        if radial_n <= 0.0 {
            return None;
        }

        // A leaning tyre pushes along its own plane. That camber thrust is what turns the bike.
        let side = normal.cross(heading);
        let (load_n, slide_mps) = (radial_n * cosine, mount.velocity.dot(side));
        let rolling_mps = mount.velocity.dot(heading).abs() + WHEEL.creep_mps;
        let slip_n = -slide_mps * (WHEEL.cornering * load_n / rolling_mps).min(WHEEL.stiffest_nspm);
        let side_n = within(radial_n * spoke.dot(side) + slip_n, soil.grip * load_n);
        let force = normal * load_n + side * side_n;
        Some(Contact { patch, normal, heading, force, load_n, upright, impact_mps, slide_mps })
    }

    /// Moves the wheel between tyre and spring, and returns the tyre's force. The step is implicit,
    /// as a tyre is too stiff for any other. `share` is the cosine from the force to the spring.
    fn slide(&mut self, depth_m: f32, sinking_mps: f32, share: f32) -> f32 {
        let tyre_nspm = WHEEL.tyre_npm * STEP_S + if depth_m > 0.0 { WHEEL.tyre_nspm } else { 0.0 };
        let locked_n = WHEEL.tyre_npm * depth_m + tyre_nspm * sinking_mps;
        let inertia_nspm = WHEEL.mass_kg / STEP_S;
        let free_n = inertia_nspm * self.closing_mps - WHEEL.spring_npm * self.compression_m;
        let solve = |force_n: f32, tyre_nspm: f32| {
            let damper = if force_n > 0.0 { WHEEL.bump_nspm } else { WHEEL.rebound_nspm };
            force_n / (inertia_nspm + damper + WHEEL.spring_npm * STEP_S + tyre_nspm)
        };
        let tyre_n = |closing_mps: f32| locked_n - tyre_nspm * share * closing_mps;
        let mut closing_mps = solve(free_n, 0.0);
        let touching = share > 0.0 && tyre_n(closing_mps) > 0.0;
        if touching {
            closing_mps = solve(free_n + share * locked_n, tyre_nspm * share * share);
        }
        let compression_m = (self.compression_m + closing_mps * STEP_S).clamp(0.0, WHEEL.travel_m);
        self.closing_mps = (compression_m - self.compression_m) / STEP_S;
        self.compression_m = compression_m;
        if touching { tyre_n(self.closing_mps) } else { 0.0 }
    }
}
