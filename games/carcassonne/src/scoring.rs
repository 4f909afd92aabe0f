//! Scores features, during play and at the end.

use bastide_protocol::{Seat, json_only};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Cell, Farms, Feature, Goods, Kind, MAX_PLAYERS, PlacedFollower, Position, inns,
    segments::SegmentSet, traders::PIG_POINTS, wire::is_default,
};

/// What a finished city pays the farmers around it under [`Farms::FirstEdition`].
const FIRST_EDITION_POINTS: u32 = 4;

/// The breakdown of one score.
///
/// Under [`Farms::FirstEdition`] the farmers are paid city by city. Such a scoring is of kind
/// field and has the cells of that city and the farmers of every field around it, so one farmer
/// can appear in several. A field that pays some seats with a pig and some without has two scorings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Scoring {
    /// What was scored.
    pub kind: Kind,
    /// True during play, when the pieces go home; false in the final scoring.
    pub complete: bool,
    /// The cells that it covers. For a cloister or garden: its own and the filled ones around it.
    pub cells: Vec<Cell>,
    /// The number of those cells.
    pub tiles: u32,
    /// The pennants of a city, else 0.
    pub pennants: u32,
    /// The finished cities that a field is paid for, else 0.
    pub cities: u32,
    /// What each seat in `seats` gets.
    pub points: u32,
    /// The seats with the most votes on it, or with the most tokens.
    pub seats: Vec<Seat>,
    /// All the pieces on it, the outvoted too.
    pub followers: Vec<PlacedFollower>,
    /// The rule of an expansion by which it was paid.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<Bonus>", optional)]
    pub bonus: Option<Bonus>,
    /// For goods: which.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<Goods>", optional)]
    pub goods: Option<Goods>,
    /// For goods: the tokens that each seat in `seats` has.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<u32>", optional)]
    pub tokens: u32,
}

impl Scoring {
    /// One of the final scoring, of nothing on the board and for nobody yet.
    pub(crate) fn new(kind: Kind, points: u32) -> Self {
        let (cells, seats, followers, bonus, goods) = Default::default();
        let [tiles, pennants, cities, tokens] = [0; 4];
        let complete = false;
        Self {
            kind,
            complete,
            cells,
            tiles,
            pennants,
            cities,
            points,
            seats,
            followers,
            bonus,
            goods,
            tokens,
        }
    }
}

/// A rule of an expansion that has changed a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Bonus {
    /// The road has an inn: 2 a tile if it is complete, else nothing.
    Inn,
    /// The city has a cathedral: 3 a tile and a pennant if it is complete, else nothing.
    Cathedral,
    /// The seats have their pigs on the field: 1 more for each city.
    Pig,
    /// The abbot was recalled, and scored its cloister or garden as it lay.
    Recall,
}

/// The seats that have the most of something, and at least one.
#[inline]
pub fn leaders(counts: [u8; MAX_PLAYERS]) -> impl Iterator<Item = usize> {
    let most = counts.into_iter().fold(1, u8::max);
    (0..MAX_PLAYERS).filter(move |&seat| counts[seat] == most)
}

/// A score without its breakdown, which a search has no use for.
#[derive(Clone, Copy)]
pub(crate) struct Award {
    kind: Kind,
    points: u32,
    strength: [u8; MAX_PLAYERS],
    /// A bit for each seat with a pig, and what that adds.
    pigs: u8,
    pig_points: u32,
}

impl Award {
    pub fn of(feature: Feature<'_>) -> Self {
        let pigs = feature.pigs();
        let pig_points = if pigs == 0 { 0 } else { PIG_POINTS * feature.finished_cities() };
        Self {
            kind: feature.kind(),
            points: feature.points(),
            strength: feature.strength(),
            pigs,
            pig_points,
        }
    }

    fn has_pig(self, seat: usize) -> bool {
        self.pigs >> seat & 1 == 1
    }

    pub fn pay(self, scores: &mut [u32; MAX_PLAYERS]) {
        for seat in leaders(self.strength) {
            scores[seat] += self.points + u32::from(self.has_pig(seat)) * self.pig_points;
        }
    }

    /// The breakdown for the winners without a pig, and that for those with one.
    pub fn explain(self, feature: Feature<'_>) -> impl Iterator<Item = Scoring> {
        [false, true].into_iter().filter_map(move |pig| {
            let paid = leaders(self.strength).filter(|&seat| self.has_pig(seat) == pig);
            let seats: Vec<_> = paid.map(|seat| Seat(seat as u32)).collect();
            (!seats.is_empty()).then(|| Scoring {
                cells: feature.cells(),
                tiles: feature.tiles(),
                pennants: feature.pennants(),
                cities: feature.finished_cities(),
                seats,
                followers: sorted(feature.followers()),
                bonus: if self.kind == Kind::Field {
                    pig.then_some(Bonus::Pig)
                } else {
                    inns::bonus(feature)
                },
                ..Scoring::new(self.kind, self.points + u32::from(pig) * self.pig_points)
            })
        })
    }
}

/// The order is part of a stored event, so it must not depend on how features are kept.
fn sorted(followers: impl Iterator<Item = PlacedFollower>) -> Vec<PlacedFollower> {
    let mut followers: Vec<_> = followers.collect();
    followers.sort_unstable();
    followers
}

impl Position {
    /// The score of each seat if the game ended now, and 0 beyond the last seat.
    pub fn projected(&self) -> [u32; MAX_PLAYERS] {
        let mut scores = self.state.scores;
        if !self.is_over() {
            self.final_awards(|award, _| award.pay(&mut scores));
            self.pay_for_goods(&mut scores);
        }
        scores
    }

    /// The final scoring as it would be if the game ended now, or as it was if it is over:
    /// unfinished cities, roads, cloisters and gardens, then the fields, and then the goods.
    pub fn final_scoring(&self) -> Vec<Scoring> {
        let mut scored = Vec::new();
        self.final_awards(|award, feature| {
            scored.extend(award.explain(feature).map(|scoring| {
                if award.kind == feature.kind() {
                    return scoring;
                }
                let followers = sorted(self.farms_around(feature).flat_map(Feature::followers));
                Scoring { pennants: 0, cities: 1, followers, ..scoring }
            }));
        });
        scored.sort_by_key(|scoring| (scoring.kind == Kind::Field, scoring.kind, scoring.cells[0]));
        scored.extend(self.goods_scoring());
        scored
    }

    /// Gives `each` every award for a feature in the final scoring, with the feature that earns it.
    fn final_awards(&self, mut each: impl FnMut(Award, Feature<'_>)) {
        let by_city = self.options().farms == Farms::FirstEdition;
        let mut paid = SegmentSet::default();
        for feature in self.claimed() {
            if !(by_city && feature.kind() == Kind::Field) {
                each(Award::of(feature), feature);
                continue;
            }
            for city in feature.cities().filter(|city| city.is_complete() && paid.insert(city.root))
            {
                let (mut strength, mut pigs) = ([0; MAX_PLAYERS], 0);
                for field in self.farms_around(city) {
                    strength.iter_mut().zip(field.strength()).for_each(|(all, more)| *all += more);
                    pigs |= field.pigs();
                }
                let (points, pig_points) = (FIRST_EDITION_POINTS, PIG_POINTS);
                each(Award { kind: Kind::Field, points, strength, pigs, pig_points }, city);
            }
        }
    }

    /// The fields with a farmer that touch `city`.
    fn farms_around(&self, city: Feature<'_>) -> impl Iterator<Item = Feature<'_>> {
        let root = city.root;
        self.claimed().filter(move |field| field.cities().any(|other| other.root == root))
    }
}
