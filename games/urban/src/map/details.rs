//! What a map holds besides its cells.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Ground;

/// A map's name, and the places on it. Points are metres east and north of its south-west corner.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Details {
    /// What players see it called.
    pub name: String,
    /// Whom it must be credited to, wherever it is shown.
    pub credit: Option<String>,
    /// How many buildings it was made of.
    pub buildings: u32,
    /// How many courtyards those have.
    pub courtyards: u32,
    /// Where citizens go.
    pub services: Vec<Service>,
    /// The doors of the buildings that can be entered.
    pub doors: Vec<Door>,
    /// The windows of those buildings.
    #[ts(type = "[number, number][]")]
    pub windows: Vec<Vec2>,
    /// What there is to discover.
    pub districts: Vec<District>,
}

/// A place that citizens visit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Service {
    /// What it offers.
    pub trade: Trade,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Where its visitors stand.
    #[ts(type = "[number, number]")]
    pub at: Vec2,
}

/// What a [`Service`] offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Trade {
    /// Restaurants, cafés and bars.
    Food,
    /// Markets, banks and post offices.
    Commerce,
    /// Pharmacies, doctors and hospitals.
    Health,
    /// Theatres, libraries, schools and places of worship.
    Culture,
    /// Stations, taxis and parking.
    Transport,
    /// Benches, fountains and all else.
    Street,
}

/// A way into a building.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Door {
    /// A step in front of it.
    #[ts(type = "[number, number]")]
    pub outside: Vec2,
    /// A step behind it.
    #[ts(type = "[number, number]")]
    pub inside: Vec2,
    /// Whether it takes a key. The room behind such a door has no other way in.
    pub locked: bool,
}

/// A part of the city.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct District {
    /// Its name.
    pub name: String,
    /// The landmark at which it is discovered.
    #[ts(type = "[number, number]")]
    pub at: Vec2,
}

/// Something to draw. Each is painted over those before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Shape {
    /// What it is made of.
    pub ground: Ground,
    /// The width of its lines in decimetres, or 0 if they are rings to fill by the even-odd rule.
    pub width_dm: u16,
    /// Each holds x and y by turns, in decimetres from the point before.
    pub lines: Vec<Vec<i32>>,
}

/// Points as the differences between them, in decimetres.
pub(super) fn packed(points: &[Vec2]) -> Vec<i32> {
    let points = points.iter().map(|&point| (point * 10.0).round().as_ivec2());
    let step = |last: &mut glam::IVec2, point| Some(point - std::mem::replace(last, point));
    points.scan(glam::IVec2::ZERO, step).flat_map(<[i32; 2]>::from).collect()
}

pub(super) fn unpacked(steps: &[i32]) -> impl Iterator<Item = Vec2> {
    steps.as_chunks().0.iter().scan(Vec2::ZERO, |at, &step: &[i32; 2]| {
        *at += Vec2::from(step.map(|it| it as f32));
        Some(*at / 10.0)
    })
}

impl Shape {
    pub(super) fn area<R: AsRef<[Vec2]>>(ground: Ground, rings: &[R]) -> Self {
        Self { ground, width_dm: 0, lines: rings.iter().map(|it| packed(it.as_ref())).collect() }
    }

    pub(super) fn line(ground: Ground, width_m: f32, points: &[Vec2]) -> Self {
        Self { ground, width_dm: (width_m * 10.0).max(1.0) as u16, lines: vec![packed(points)] }
    }
}
