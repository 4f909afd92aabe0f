//! The rigid body's place and motion.

use rapier3d::{
    math::{Rotation, Vector},
    prelude::RigidBody,
};

/// The centre of mass of bike and rider, and the frame's attitude.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub centre: Vector,
    pub rotation: Rotation,
    pub velocity: Vector,
    pub spin: Vector,
}

/// A frame's attitude in the forms that are needed.
pub struct Attitude {
    pub forward: Vector,
    pub left: Vector,
    pub up: Vector,
    /// Forward, as on a map.
    pub ahead: Vector,
    /// The level axis about which the nose rises.
    pub across: Vector,
    pub pitch: f32,
    pub roll: f32,
}

/// A force through the centre of mass, and a torque.
#[derive(Clone, Copy, Default)]
pub struct Wrench {
    pub force: Vector,
    pub torque: Vector,
}

impl Wrench {
    /// Adds a force that acts at `arm` from the centre of mass.
    pub fn push(&mut self, force: Vector, arm: Vector) {
        self.force += force;
        self.torque += arm.cross(force);
    }
}

impl Frame {
    pub fn of(body: &RigidBody) -> Self {
        let (centre, rotation) = (body.translation(), *body.rotation());
        Self { centre, rotation, velocity: body.linvel(), spin: body.angvel() }
    }

    pub fn impose(&self, body: &mut RigidBody) {
        body.set_translation(self.centre, false);
        body.set_rotation(self.rotation, false);
        body.set_linvel(self.velocity, false);
        body.set_angvel(self.spin, false);
    }

    pub fn attitude(&self) -> Attitude {
        let [forward, left, up] = Vector::AXES.map(|axis| self.rotation * axis);
        let ahead = forward.with_z(0.0).normalize_or(Vector::X);
        let (pitch, roll) = (forward.z.clamp(-1.0, 1.0).asin(), left.z.atan2(up.z));
        Attitude { forward, left, up, ahead, across: ahead.cross(Vector::Z), pitch, roll }
    }

    /// The velocity of the point at `arm` from the centre of mass.
    pub fn velocity_at(&self, arm: Vector) -> Vector {
        self.velocity + self.spin.cross(arm)
    }
}
