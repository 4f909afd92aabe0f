//! An entity's id, position, velocity and orientation.

use bastide_protocol::Seat;
use serde::{Deserialize, Serialize};

/// Something that moves. A seat's own vehicle has the seat's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntityId(pub u32);

impl From<Seat> for EntityId {
    fn from(seat: Seat) -> Self {
        Self(seat.0)
    }
}

/// An entity at one moment. The angles apply in the order yaw, pitch, roll.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// The point that touches the ground when the entity stands on it.
    pub position: [f32; 3],
    /// Metres a second.
    pub velocity: [f32; 3],
    /// The heading, anticlockwise from east.
    pub yaw: f32,
    /// Positive with the nose up.
    pub pitch: f32,
    /// Positive when leaning to its right.
    pub roll: f32,
    /// What else is drawn, such as a bike's suspension. The meaning is the game's. The last is a
    /// state, whose every change is sent; the others only ride along with an update.
    pub looks: [i8; 5],
}

/// The truth about an entity at one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// Whose it is.
    pub id: EntityId,
    /// Where it is.
    pub pose: Pose,
    /// Whether nothing holds it up.
    pub airborne: bool,
}

impl Sample {
    /// A sample of something on the ground.
    pub fn new(id: EntityId, pose: Pose) -> Self {
        Self { id, pose, airborne: false }
    }

    /// The same sample, in the air or not.
    pub fn airborne(self, airborne: bool) -> Self {
        Self { airborne, ..self }
    }
}
