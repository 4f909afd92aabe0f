//! The tolerances of dead reckoning, and the kinds of contract that it may use.

use serde::{Deserialize, Serialize};

use super::geometry::{angles, distance, minus, wrap};
use crate::Pose;

/// Below these the rounding of a contract alone would break it.
const FINEST_M: f32 = 0.06;
const FINEST_DEG: f32 = 1.5;

/// Which contracts a [`VehicleReplicator`](super::VehicleReplicator) may publish.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Contracts {
    /// The pose and velocity of all that moves, 20 times a second, whatever the tolerance.
    Snapshots,
    /// Hold and linear: classic dead reckoning.
    Linear,
    /// Also curved, rides the track and flies, or on foot walks a route and follows a leader.
    #[default]
    All,
}

/// When a contract is replaced, and by what.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Policy {
    /// The contracts to choose from.
    pub contracts: Contracts,
    /// How far a reckoned position may be from the truth. Less than 0.06 counts as 0.06.
    pub distance_m: f32,
    /// How far each of yaw, pitch and roll may be from the truth. Less than 1.5 counts as 1.5.
    pub angle_deg: f32,
    /// Entities closer than this are near each other. Zero turns the tighter tolerance off.
    pub near_m: f32,
    /// The share of `distance_m` that is allowed near another entity.
    pub near_share: f32,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            contracts: Contracts::All,
            distance_m: 0.25,
            angle_deg: 5.0,
            near_m: 2.0,
            near_share: 0.6,
        }
    }
}

impl Policy {
    /// The same policy with other contracts.
    pub fn with_contracts(self, contracts: Contracts) -> Self {
        Self { contracts, ..self }
    }

    /// The same policy with another tolerance of position.
    pub fn with_distance_m(self, distance_m: f32) -> Self {
        Self { distance_m, ..self }
    }

    /// The same policy with one tolerance everywhere, also near other entities.
    pub fn uniform(self) -> Self {
        Self { near_m: 0.0, ..self }
    }

    /// The policy for an entity that is near another.
    pub(super) fn tightened(self) -> Self {
        Self { distance_m: self.distance_m * self.near_share.min(1.0), ..self }
    }

    /// How far off a reckoned position and angles are, where 1 is the edge of the tolerance.
    pub(super) fn miss(&self, (position, reckoned): ([f32; 3], [f32; 3]), truth: &Pose) -> f32 {
        let angle = self.angle_deg.max(FINEST_DEG).to_radians();
        let by_distance = distance(position, truth.position) / self.distance_m.max(FINEST_M);
        let by_angle = minus(reckoned, angles(truth)).map(|off| wrap(off).abs() / angle);
        by_angle.into_iter().fold(by_distance, f32::max)
    }
}
