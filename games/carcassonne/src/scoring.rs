//! Scores features, during play and at the end.

use bastide_protocol::Seat;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Cell, Farms, Feature, Kind, MAX_PLAYERS, Point, Position, segments::SegmentSet};

/// What a finished city pays the farmers around it under [`Farms::FirstEdition`].
const FIRST_EDITION_POINTS: u32 = 4;

/// The breakdown of one score.
///
/// Under [`Farms::FirstEdition`] the farmers are paid city by city. Such a scoring is of kind
/// field and has the cells of that city and the farmers of every field around it, so one farmer
/// can appear in several.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Scoring {
    /// What was scored.
    pub kind: Kind,
    /// True during play, when the followers go home; false in the final scoring.
    pub complete: bool,
    /// The cells that it covers. For a cloister: its own and the filled ones around it.
    pub cells: Vec<Cell>,
    /// The number of those cells.
    pub tiles: u32,
    /// The pennants of a city, else 0.
    pub pennants: u32,
    /// The finished cities that a field is paid for, else 0.
    pub cities: u32,
    /// What each seat in `seats` gets.
    pub points: u32,
    /// The seats with the most followers on it.
    pub seats: Vec<Seat>,
    /// All the followers on it, the outvoted too.
    pub followers: Vec<PlacedFollower>,
}

/// A follower on the board. No two stand on one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct PlacedFollower {
    /// Whose it is.
    pub seat: Seat,
    /// Its cell, to the east.
    pub x: i32,
    /// Its cell, to the north.
    pub y: i32,
    /// What it stands on.
    pub kind: Kind,
    /// Where on the tile, as its move said.
    pub at: Option<Point>,
}

/// A score without its breakdown, which a search has no use for.
#[derive(Clone, Copy)]
pub(crate) struct Award {
    kind: Kind,
    points: u32,
    pub strength: [u8; MAX_PLAYERS],
}

impl Award {
    pub fn of(feature: Feature<'_>) -> Self {
        Self { kind: feature.kind(), points: feature.points(), strength: feature.strength() }
    }

    fn winners(self) -> impl Iterator<Item = usize> {
        let most = self.strength.into_iter().fold(1, u8::max);
        (0..MAX_PLAYERS).filter(move |&seat| self.strength[seat] == most)
    }

    pub fn pay(self, scores: &mut [u32; MAX_PLAYERS]) {
        self.winners().for_each(|seat| scores[seat] += self.points);
    }

    pub fn explain(self, feature: Feature<'_>) -> Scoring {
        Scoring {
            kind: self.kind,
            complete: feature.is_complete(),
            cells: feature.cells(),
            tiles: feature.tiles(),
            pennants: feature.pennants(),
            cities: feature.finished_cities(),
            points: self.points,
            seats: self.winners().map(|seat| Seat(seat as u32)).collect(),
            followers: sorted(feature.followers()),
        }
    }
}

/// The order is part of a stored event, so it must not depend on how features are kept.
fn sorted(followers: impl Iterator<Item = PlacedFollower>) -> Vec<PlacedFollower> {
    let mut followers: Vec<_> = followers.collect();
    followers.sort_unstable();
    followers
}

impl Position {
    /// The final scoring as it would be if the game ended now, or as it was if it is over:
    /// unfinished cities, roads and cloisters, and then the fields.
    pub fn final_scoring(&self) -> Vec<Scoring> {
        let mut scored = Vec::new();
        self.final_awards(|award, feature| {
            let mut scoring = award.explain(feature);
            if award.kind != feature.kind() {
                let followers = sorted(self.farms_around(feature).flat_map(Feature::followers));
                scoring = Scoring { complete: false, pennants: 0, cities: 1, followers, ..scoring };
            }
            scored.push(scoring);
        });
        scored.sort_by_key(|scoring| (scoring.kind == Kind::Field, scoring.kind, scoring.cells[0]));
        scored
    }

    /// Gives `each` every award of the final scoring, with the feature that earns it.
    pub(crate) fn final_awards(&self, mut each: impl FnMut(Award, Feature<'_>)) {
        let by_city = self.options().farms == Farms::FirstEdition;
        let mut paid = SegmentSet::default();
        for feature in self.claimed() {
            if !(by_city && feature.kind() == Kind::Field) {
                each(Award::of(feature), feature);
                continue;
            }
            for city in feature.cities().filter(|city| city.is_complete() && paid.insert(city.root))
            {
                let mut strength = [0; MAX_PLAYERS];
                for farmer in self.farms_around(city).flat_map(Feature::followers) {
                    strength[farmer.seat.index()] += 1;
                }
                each(Award { kind: Kind::Field, points: FIRST_EDITION_POINTS, strength }, city);
            }
        }
    }

    /// The fields with a farmer that touch `city`.
    fn farms_around(&self, city: Feature<'_>) -> impl Iterator<Item = Feature<'_>> {
        let root = city.root;
        self.claimed().filter(move |field| field.cities().any(|other| other.root == root))
    }
}
