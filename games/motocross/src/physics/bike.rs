//! One bike and its rider: all of their state, and the forces on them.

use bastide_netcode::{Controls, Course, Pose, Station, Terrain};
use rapier3d::math::{Rotation, Vector};

use super::{
    GRAVITY_MPS2, Input, STEP_S, Spot,
    frame::{Attitude, Frame, Wrench},
    ground, ramp,
    tuning::{BUILD, DRIVE, LEGS, LIMITS, MASS_KG, ROUGH, Soil, TRACK, WHEEL},
    wheel::{Contact, Mount, Wheel},
    within,
};

/// A bike that is further than this from its part of the path looks for a nearer part.
const LOST_M: f32 = 25.0;
/// Flight is timed up to this.
pub const LONGEST_AIR_S: f32 = 1.0;
/// Resistance takes this long to end the last of the speed, so that it never reverses the bike.
const STOPPING_S: f32 = 0.03;

/// Everything that a bike's future depends on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bike {
    pub frame: Frame,
    /// Front, then rear.
    pub wheels: [Wheel; 2],
    /// How far the rider is above the stance at rest.
    pub rise_m: f32,
    pub rise_mps: f32,
    /// Where the rider's weight is, from -1, back, to 1.
    pub lean: f32,
    /// The roll that the helper torque holds.
    pub aim: f32,
    /// Positive to the right.
    pub handlebar: f32,
    /// The time since a tyre touched the ground.
    pub air_s: f32,
    /// Roughly where it is on the path.
    pub along_m: f32,
    pub controls: Controls,
    pub off_track: bool,
    pub crashed: bool,
    pub held: bool,
    pub ghost: bool,
}

impl Bike {
    /// A bike at rest on the ground.
    pub fn standing(course: &Course, spot: Spot) -> Self {
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        let extent_m = course.terrain().extent_m();
        let [x, y] = [0, 1].map(|axis| finite(spot.at[axis]).clamp(0.0, extent_m[axis]));
        let yaw = Rotation::from_rotation_z(finite(spot.yaw));
        let [front, rear] = [0.5, -0.5].map(|side| {
            let point = Vector::new(x, y, 0.0) + yaw * Vector::X * side * BUILD.wheelbase_m;
            course.terrain().height([point.x, point.y])
        });
        let rotation = yaw * Rotation::from_rotation_y(((rear - front) / BUILD.wheelbase_m).atan());
        let load_n = MASS_KG * GRAVITY_MPS2 / 2.0;
        let compression_m = load_n / WHEEL.spring_npm;
        let height_m = BUILD.centre_m - compression_m - load_n / WHEEL.tyre_npm;
        let centre = Vector::new(x, y, (front + rear) / 2.0) + rotation * Vector::Z * height_m;
        Self {
            frame: Frame { centre, rotation, ..Frame::default() },
            wheels: [Wheel { compression_m, closing_mps: 0.0 }; 2],
            along_m: course.station([x, y], None).along_m,
            ..Self::default()
        }
    }

    /// Finds the bike on the path again.
    pub fn locate(&mut self, course: &Course, width_m: f32) {
        let point = self.frame.centre.truncate();
        let mut station = course.station(point.into(), Some(self.along_m));
        let centre = course.place(Station { left_m: 0.0, ..station });
        if point.distance(centre.into()) > LOST_M {
            station = course.station(point.into(), None);
        }
        self.along_m = station.along_m;
        self.off_track = station.left_m.abs() > width_m / 2.0 + BUILD.girth_m;
    }

    /// A wheel's hub, from the centre of mass. The frame sinks as the rider rises.
    pub fn hub(&self, wheel: usize, attitude: &Attitude) -> Vector {
        let sunk_m = self.rise_m * BUILD.rider_kg / MASS_KG;
        let up_m = WHEEL.radius_m - BUILD.centre_m + self.wheels[wheel].compression_m - sunk_m;
        attitude.forward * [0.5, -0.5][wheel] * BUILD.wheelbase_m + attitude.up * up_m
    }

    /// Moves the wheels, the rider and the handlebar on by a step, and returns what then acts on
    /// the frame besides gravity.
    pub fn ride(&mut self, terrain: &Terrain) -> Wrench {
        let input = if self.held { Input::default() } else { self.controls.into() };
        let attitude = self.frame.attitude();
        let soil = if self.off_track { &ROUGH } else { &TRACK };
        let contacts = [0, 1].map(|wheel| {
            let mount = self.mount(wheel, &attitude);
            self.wheels[wheel].roll(&mount, terrain, soil)
        });
        let mut wrench = Wrench::default();
        let mut normal = Vector::ZERO;
        for contact in contacts.iter().flatten() {
            wrench.push(contact.force, contact.patch - self.frame.centre);
            normal += contact.normal;
            self.crashed |= is_too_much(contact, &attitude);
        }
        self.crashed |= ground::clearance_m(terrain, self.frame.centre) < LIMITS.clearance_m[0];
        self.crashed &= !self.held;
        if self.crashed {
            return Wrench::default();
        }
        let grounded = contacts.iter().any(Option::is_some);
        self.air_s = if grounded { 0.0 } else { (self.air_s + STEP_S).min(LONGEST_AIR_S) };
        let normal = normal.normalize_or(Vector::Z);

        let carried_n = wrench.force.dot(attitude.up);
        self.flex(carried_n, input.lean);
        let shift_m = self.lean * LEGS.lean_m * BUILD.rider_kg / MASS_KG;
        wrench.torque += attitude.left * shift_m * carried_n;
        self.drive(&input, &contacts, soil, attitude.up, &mut wrench);
        self.steer(input.steer, &attitude, normal);
        wrench.torque += self.steady(&attitude, normal);
        wrench
    }

    fn mount(&self, wheel: usize, attitude: &Attitude) -> Mount {
        let Attitude { forward, left, up, .. } = *attitude;
        let arm = self.hub(wheel, attitude);
        let sinking = up * self.rise_mps * BUILD.rider_kg / MASS_KG;
        let velocity = self.frame.velocity_at(arm - up * WHEEL.radius_m) - sinking;
        let axle = if wheel == 0 { (left + forward * self.handlebar).normalize() } else { left };
        Mount { hub: self.frame.centre + arm, velocity, axle, up }
    }

    /// Moves the rider, while the tyres push the bike up with `carried_n`.
    fn flex(&mut self, carried_n: f32, lean: f32) {
        self.lean += within(lean - self.lean, LEGS.lean_rate * STEP_S);
        let legs_n = BUILD.rider_kg * GRAVITY_MPS2
            - LEGS.spring_npm * self.rise_m
            - LEGS.damping_nspm * self.rise_mps;
        let parting_mps2 = legs_n / BUILD.rider_kg + (legs_n - carried_n) / BUILD.bike_kg;
        let rise_m = self.rise_m + (self.rise_mps + parting_mps2 * STEP_S) * STEP_S;
        let rise_m = rise_m.clamp(LEGS.reach_m[0], LEGS.reach_m[1]);
        self.rise_mps = (rise_m - self.rise_m) / STEP_S;
        self.rise_m = rise_m;
    }

    /// Adds thrust, braking and drag.
    fn drive(
        &self,
        input: &Input,
        contacts: &[Option<Contact>; 2],
        soil: &Soil,
        up: Vector,
        wrench: &mut Wrench,
    ) {
        let Some(Contact { heading, .. }) = contacts[1].or(contacts[0]) else { return };
        let bite_n: f32 = contacts.iter().flatten().map(|it| it.load_n * it.upright).sum();
        let traction_n = soil.traction * bite_n;
        let along_mps = self.frame.velocity.dot(heading);
        let speed_mps = along_mps.abs();

        let revs = 1.0 - ramp(speed_mps, DRIVE.revs_out_mps[0], DRIVE.revs_out_mps[1]);
        let engine_n = DRIVE.thrust_n.min(DRIVE.power_w / speed_mps.max(1.0)) * revs;
        let throttle =
            if contacts[1].is_some() { input.throttle * (1.0 - input.brake) } else { 0.0 };
        let thrust_n = (engine_n * throttle).min(traction_n);
        let lever_m = DRIVE.lever_m - DRIVE.wheelie_m * self.lean.min(0.0);
        wrench.push(heading * thrust_n, -up * lever_m);

        let brake_n = DRIVE.brake_n * input.brake + DRIVE.engine_brake_n * (1.0 - input.throttle);
        let drag_n = soil.rolling_n + (soil.bog_nspm + DRIVE.drag_kgpm * speed_mps) * speed_mps;
        let stopping_n = MASS_KG * along_mps / STOPPING_S + wrench.force.dot(heading)
            - MASS_KG * GRAVITY_MPS2 * heading.z;
        let resistance_n = within(stopping_n, brake_n.min(traction_n) + drag_n);
        wrench.push(-heading * resistance_n, -up * DRIVE.lever_m);
    }

    /// The bike as it is drawn and reckoned.
    pub fn pose(&self, terrain: &Terrain) -> Pose {
        let attitude = self.frame.attitude();
        let hubs = (self.hub(0, &attitude) + self.hub(1, &attitude)) / 2.0;
        let mut position = self.frame.centre + hubs - attitude.up * WHEEL.radius_m;
        // Tyres flatten, and a crest may stand between them.
        position.z -= ground::clearance_m(terrain, position).min(0.0);
        let [front, rear] = self.wheels.map(|it| it.compression_m / WHEEL.travel_m * 127.0);
        let state = if self.crashed { 1.0 } else { 2.0 * f32::from(self.ghost) };
        let looks = [front, rear, self.handlebar * 100.0, self.lean * 127.0, state];
        Pose {
            position: position.into(),
            velocity: self.frame.velocity.into(),
            yaw: attitude.ahead.y.atan2(attitude.ahead.x),
            pitch: attitude.pitch,
            roll: attitude.roll,
            looks: looks.map(|look| look.round() as i8),
        }
    }
}

/// Whether meeting the ground like this throws the rider.
fn is_too_much(contact: &Contact, attitude: &Attitude) -> bool {
    let lift = attitude.forward.dot(contact.normal);
    !(-LIMITS.nose_down.sin()..=LIMITS.nose_up.sin()).contains(&lift)
        || attitude.up.dot(contact.normal) < 0.0
        || contact.upright < LIMITS.camber.cos()
        || contact.impact_mps > LIMITS.impact_mps
        || contact.slide_mps.abs() > LIMITS.slide_mps
}
