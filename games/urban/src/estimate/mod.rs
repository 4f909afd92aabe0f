//! Estimates how a mission will go without playing it, by a G-network after Gelenbe, Kaptan and Wang.
//!
//! ```
//! use bastide_protocol::Seed;
//! use bastide_urban::{Map, Scenario, estimate::Estimator};
//!
//! let estimator = Estimator::new(&Map::named("millbrook")?, &Scenario::named("escort")?, 3)?;
//! let estimate = estimator.estimate(&estimator.layout(&Seed::from_number(1), true))?;
//! assert!((0.35..0.65).contains(&estimate.win));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choice;
mod constants;
mod forces;
mod network;
mod outline;
mod path;
mod picture;
mod planner;
mod queues;
mod router;
mod victory;

use std::sync::OnceLock;

pub use constants::Constants;
use glam::Vec2;
pub use outline::Outline;

use self::router::Router;
use crate::{Layout, Map, Scenario, map::route::Landmarks, scenario::Mission};

/// The waypoints that the routes of one estimate look at, before they make do with landmarks.
const MOST_EFFORT: usize = 300_000;
const MOST_HAVENS: usize = 4;

/// Why there is no estimate.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EstimateError {
    /// The scenario is an open city or a protest.
    #[error("only a mission, such as escort, has an estimate, and this scenario is none")]
    NoMission,
    /// The mission cannot be played by so many.
    #[error("the mission has {fewest} to {most} seats")]
    Seats {
        /// The fewest that it can have.
        fewest: u32,
        /// The most.
        most: u32,
    },
    /// The layout has so many havens, which is none or too many.
    #[error("a mission has 1 to {MOST_HAVENS} havens, and this layout has {0}")]
    Havens(usize),
    /// The start or a haven is outside the map, in a wall, or cut off.
    #[error("{},{} is not in the map's streets; the nearest place in them is {},{}", at.x, at.y, nearest.x, nearest.y)]
    OffStreets {
        /// Where it is.
        at: Vec2,
        /// Where it could be.
        nearest: Vec2,
    },
}

/// What is expected of a mission in which all seats play as the bot `squad`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// How many travellers set out.
    pub travellers: u32,
    /// How many get home.
    pub home: f32,
    /// How many are not downed on their way, but would come too late.
    pub late: f32,
    /// The mean time of an arrival, or the time limit if there is none.
    pub time_s: f32,
    /// The chance that their side wins.
    pub win: f32,
    /// Where they go. A place may be here more than once.
    pub places: Vec<Place>,
}

/// A stretch of a way that travellers may take.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// Its middle.
    pub at: Vec2,
    /// How many get through it.
    pub passing: f32,
    /// How many are downed there.
    pub lost: f32,
}

/// Estimates the missions of one map, scenario and number of seats.
pub struct Estimator {
    map: Map,
    scenario: Scenario,
    mission: Mission,
    seats: u32,
    landmarks: OnceLock<Landmarks>,
}

impl Estimator {
    /// The scenario must be a mission that has room for `seats`.
    pub fn new(map: &Map, scenario: &Scenario, seats: u32) -> Result<Self, EstimateError> {
        let estimator =
            Self::for_any_seats(map, scenario, seats).ok_or(EstimateError::NoMission)?;
        let seating = scenario.seating();
        let (fewest, most) = (seating.min, seating.max);
        (fewest..=most)
            .contains(&seats)
            .then_some(estimator)
            .ok_or(EstimateError::Seats { fewest, most })
    }

    /// If the scenario is a mission.
    pub(crate) fn for_any_seats(map: &Map, scenario: &Scenario, seats: u32) -> Option<Self> {
        let (mission, landmarks) = (scenario.mission()?.clone(), OnceLock::new());
        Some(Self { map: map.clone(), scenario: scenario.clone(), mission, seats, landmarks })
    }

    /// What is expected of the mission that has this layout.
    pub fn estimate(&self, layout: &Layout) -> Result<Estimate, EstimateError> {
        Ok(self.outline(layout)?.solve(&Constants::FITTED))
    }

    /// The part of that work which can be kept while constants are fitted.
    pub fn outline(&self, layout: &Layout) -> Result<Outline, EstimateError> {
        let network = self.map.network();
        if !(1..=MOST_HAVENS).contains(&layout.havens.len()) {
            return Err(EstimateError::Havens(layout.havens.len()));
        }
        let mut ends = [&layout.start].into_iter().chain(&layout.havens);
        if let Some(&at) = ends.find(|&&at| !at.is_finite() || !network.is_in_streets(at)) {
            let nearest = network.place(self.router().node(at));
            return Err(EstimateError::OffStreets { at, nearest });
        }
        Ok(Outline::new(self, &self.router(), layout))
    }

    fn router(&self) -> Router<'_> {
        Router::new(&self.map, self.landmarks.get_or_init(|| Landmarks::of(&self.map)), MOST_EFFORT)
    }
}

impl Estimate {
    /// How many travellers are downed.
    pub fn downed(&self) -> f32 {
        self.places.iter().map(|place| place.lost).sum()
    }

    /// What is expected of a mission that is any of these, each as likely as the next.
    pub fn mean(all: &[Self]) -> Self {
        let count = all.len().max(1) as f32;
        let mean = |of: fn(&Self) -> f32| all.iter().map(of).sum::<f32>() / count;
        let (home, places) = (mean(|it| it.home), all.iter().flat_map(|it| &it.places));
        let share =
            |it: &Place| Place { at: it.at, passing: it.passing / count, lost: it.lost / count };
        Self {
            travellers: all.first().map_or(0, |it| it.travellers),
            home,
            late: mean(|it| it.late),
            time_s: if home > 0.0 {
                mean(|it| it.home * it.time_s) / home
            } else {
                mean(|it| it.time_s)
            },
            win: mean(|it| it.win),
            places: places.map(share).collect(),
        }
    }
}
