//! A track's metadata: its name, width, checkpoints, gate and features.

use bastide_netcode::Station;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The facts in a motocross course's `details`. Every `_m` that tells a place is a distance along
/// the path, which starts at the finish line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Details {
    /// What the track is called.
    pub name: String,
    /// From one edge of the dirt to the other. The path is its middle.
    pub width_m: f32,
    /// Where split times are taken, in order. The finish line is not among them.
    pub checkpoints_m: Vec<f32>,
    /// Where the riders start.
    pub gate: Gate,
    /// How the surroundings look. It changes nothing in the riding.
    pub theme: Theme,
    /// What is built into the ground, in order of `from_m`.
    pub features: Vec<Feature>,
}

/// The starting gate, a little before the finish line. Each row is spread over the track's width.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Gate {
    /// Where the middles of the front row's bikes are.
    pub along_m: f32,
    /// The most bikes in a row.
    pub per_row: u32,
    /// How far each further row is behind the one before it.
    pub row_gap_m: f32,
}

impl Gate {
    /// The least width for a bike.
    pub(super) const SLOT_M: f32 = 1.1;
}

impl Details {
    /// Where `riders` bikes start, the front row first.
    pub fn grid(&self, riders: u32) -> Vec<Station> {
        let Gate { along_m, per_row, row_gap_m } = self.gate;
        let per_row = per_row.max(1);
        let slot = |index: u32| {
            let (row, place) = (index / per_row, (index % per_row) as f32);
            let abreast = (riders - row * per_row).min(per_row) as f32;
            let left_m = self.width_m * (0.5 - (place + 0.5) / abreast);
            Station { along_m: along_m - row as f32 * row_gap_m, left_m }
        };
        (0..riders).map(slot).collect()
    }
}

/// The look of a track's surroundings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Theme {
    /// Grass, brown loam and a few broad trees.
    #[default]
    Meadow,
    /// Sand, red rock and scrub.
    Desert,
    /// Dark earth among conifers.
    Forest,
}

/// A stretch of the track with something built on it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Feature {
    /// What it is.
    pub kind: FeatureKind,
    /// Where it begins.
    pub from_m: f32,
    /// Where it ends: after `from_m`, and no later than the lap.
    pub to_m: f32,
}

/// What can be built on a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FeatureKind {
    /// A turn whose outside is banked.
    Berm,
    /// A jump with a flat top, and a slope to land on beyond it.
    Tabletop,
    /// A jump with a hollow between its lip and its landing.
    Double,
    /// A jump onto higher ground.
    StepUp,
    /// A jump onto lower ground.
    StepDown,
    /// A few long, round waves.
    Rollers,
    /// A row of short, close bumps.
    Whoops,
}
