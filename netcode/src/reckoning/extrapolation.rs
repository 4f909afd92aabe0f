//! What a contract means. Sender and receivers both evaluate this, from the same whole numbers.

use super::{
    coast::Coast,
    contract::{Contract, Kind},
    geometry::{length, minus, plus, surface, wrap},
    ride::Ride,
};
use crate::{Course, Pose, SectionError};

/// A contract runs out, and its entity stands still, once it has gone this far at its first speed,
const REACH_M: f32 = 40.0;
/// but within these times. Rides and flights last the shorter.
const SHORTEST_LIFE_S: f32 = 3.0;
const LONGEST_LIFE_S: f32 = 30.0;
/// How long before its start a contract can be evaluated.
const BACKWARDS_S: f32 = 0.5;
/// Velocity is the movement over this time.
const INSTANT_S: f32 = 1.0 / 32.0;

#[derive(Clone, Debug)]
enum Motion {
    Coasts(Coast),
    Flies { coast: Coast, landing_s: f32 },
    Rides(Ride),
}

#[derive(Clone, Debug)]
pub(super) struct Extrapolation {
    motion: Motion,
    looks: [i8; 5],
    pub life_s: f32,
}

impl Extrapolation {
    pub fn new(contract: &Contract, course: Option<&Course>) -> Result<Self, SectionError> {
        let (terrain, mut life_s) = (course.map(Course::terrain), SHORTEST_LIFE_S);
        let coast = || Coast::from_rows(contract.kind, &contract.rows, terrain);
        let motion = match contract.kind {
            Kind::Hold | Kind::Linear | Kind::Curved => {
                let coast = coast();
                if contract.kind != Kind::Curved {
                    life_s = (REACH_M / length(coast.velocity)).clamp(life_s, LONGEST_LIFE_S);
                }
                Motion::Coasts(coast)
            }
            Kind::Flies => {
                let coast = coast();
                let landing_s = terrain.map_or(life_s, |terrain| coast.landing_s(terrain, life_s));
                Motion::Flies { coast, landing_s }
            }
            Kind::Rides => {
                let course = course.ok_or(SectionError::NoCourse)?;
                Motion::Rides(Ride::from_rows(&contract.rows, course, life_s))
            }
        };
        Ok(Self { motion, looks: contract.looks, life_s })
    }

    /// The position and the angles at an age of zero or more.
    pub fn at(&self, age_s: f32, course: Option<&Course>) -> ([f32; 3], [f32; 3]) {
        let (age_s, terrain) = (age_s.min(self.life_s), course.map(Course::terrain));
        let (position, angles) = match &self.motion {
            Motion::Coasts(coast) => coast.at(age_s),
            Motion::Flies { coast, landing_s } => coast.flown(age_s, *landing_s, terrain),
            Motion::Rides(ride) => terrain.map(|it| ride.at(age_s, it)).unwrap_or_default(),
        };
        (surface(position, terrain), angles)
    }

    /// The whole pose at any age.
    pub fn pose(&self, age_s: f32, course: Option<&Course>) -> Pose {
        let (mut position, angles) = self.at(age_s.max(0.0), course);
        let (next, _) = self.at(age_s.max(0.0) + INSTANT_S, course);
        let velocity = minus(next, position).map(|moved_m| moved_m / INSTANT_S);
        if age_s < 0.0 {
            let earlier = plus(position, velocity, age_s.max(-BACKWARDS_S));
            position = surface(earlier, course.map(Course::terrain));
        }
        let [yaw, pitch, roll] = angles.map(wrap);
        Pose { position, velocity, yaw, pitch, roll, looks: self.looks }
    }
}
