//! The input of crowd replication: each walker, and where it means to go.

use crate::{EntityId, Pose};

pub use bastide_protocol::Point;

/// What nobody walks through. The sender and every receiver have the same.
pub trait Walls: Send + Sync {
    /// How far a straight line gets: to `to` itself, or to just short of the first wall.
    fn reach(&self, from: Point, to: Point) -> Point;
}

/// What a figure means to do, if its layer may know.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Purpose<'a> {
    /// Only its place and its velocity tell.
    #[default]
    Unknown,
    /// It walks a route, and stops at the end.
    Walks {
        /// Where on the route it would be if nobody had jostled it.
        from: Point,
        /// The corners ahead.
        through: &'a [Point],
        /// How fast.
        speed_mps: f32,
    },
    /// It keeps its place beside a leader who has a lower id, as far as the walls allow.
    Follows {
        /// Whom.
        leader: EntityId,
        /// From the leader to its place.
        offset: Point,
    },
}

/// Someone, or something, at one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure<'a> {
    /// Which.
    pub id: EntityId,
    /// Where it is.
    pub position: Point,
    /// Metres a second.
    pub velocity: Point,
    /// What else is drawn. The meaning is the game's, and every change is sent.
    pub looks: [i8; 5],
    /// What it means to do.
    pub purpose: Purpose<'a>,
}

impl<'a> Figure<'a> {
    /// A plain figure that stands still.
    pub fn new(id: EntityId, position: Point) -> Self {
        Self { id, position, velocity: [0.0; 2], looks: [0; 5], purpose: Purpose::Unknown }
    }

    /// The same figure with a velocity.
    pub fn moving(self, velocity: Point) -> Self {
        Self { velocity, ..self }
    }

    /// The same figure with looks.
    pub fn looking(self, looks: [i8; 5]) -> Self {
        Self { looks, ..self }
    }

    /// The same figure with another purpose.
    pub fn with_purpose<'b>(self, purpose: Purpose<'b>) -> Figure<'b> {
        let Self { id, position, velocity, looks, .. } = self;
        Figure { id, position, velocity, looks, purpose }
    }

    /// The figure on level ground, facing where it goes.
    pub fn pose(&self) -> Pose {
        let ([x, y], [east, north], looks) = (self.position, self.velocity, self.looks);
        let (position, velocity) = ([x, y, 0.0], [east, north, 0.0]);
        Pose { position, velocity, yaw: north.atan2(east), looks, ..Pose::default() }
    }
}
