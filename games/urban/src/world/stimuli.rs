//! The stimuli that citizens notice, such as fights and speeches, and where those send them. Counts,
//! maxima and whole sums alone are taken, so the order in which a region has its stimuli changes nothing.

use bastide_protocol::Dice;
use glam::{I64Vec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{placement, spatial_index::SpatialIndex};
use crate::{
    Map,
    moods::{Behaviour, Conduct, Sense, Sensed, Zone},
};

/// How far citizens notice each other.
const CLOSE_M: f32 = 10.0;
/// One who is stirred compares so many places, within this distance.
const PLACES: usize = 6;
const HOP_M: f32 = 15.0;
/// It stays where it is unless that is so much further from its zone.
const INERTIA: f32 = 0.2;
/// A flock is followed to where it will be after this time.
const AHEAD_S: f32 = 3.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Stimulus {
    pub id: u32,
    pub at: Vec2,
    pub velocity: Vec2,
    pub sense: Sense,
}

impl Stimulus {
    /// How far it is noticed, and the risk at its very place, which falls to nothing over that.
    fn carries(&self) -> (f32, f32) {
        match self.sense {
            Sense::Fight => (20.0, 4.0),
            Sense::Speech => (30.0, 3.2),
            Sense::Rioting => (CLOSE_M, 3.5),
            Sense::Chanting | Sense::Steward => (CLOSE_M, 2.6),
            Sense::Fleeing => (CLOSE_M, 0.5),
            _ => (CLOSE_M, 0.0),
        }
    }

    /// No citizen who is further away asks about it.
    pub fn reach_m(&self) -> f32 {
        self.carries().0 + HOP_M + 1.0
    }
}

pub(super) struct Stimuli {
    close: SpatialIndex<Stimulus>,
    /// The few that carry further.
    loud: Vec<Stimulus>,
}

impl Stimuli {
    pub fn new(mut all: Vec<Stimulus>) -> Self {
        let loud = all.extract_if(.., |it| it.carries().0 > CLOSE_M).collect();
        Self { close: SpatialIndex::new(all.into_iter().map(|it| (it.at, it))), loud }
    }

    /// The stimuli of others that reach a point, with their distances.
    fn at(&self, id: u32, at: Vec2) -> impl Iterator<Item = (f32, &Stimulus)> {
        let loud = self.loud.iter().map(move |it| (it.at.distance(at), it));
        let loud = loud.filter(|(away_m, it)| *away_m < it.carries().0);
        self.close.within(at, CLOSE_M).chain(loud).filter(move |(_, it)| it.id != id)
    }

    pub fn sensed(&self, id: u32, at: Vec2) -> Sensed {
        let mut sensed = Sensed::default();
        self.at(id, at).for_each(|(_, it)| sensed[it.sense as usize] += 1.0);
        sensed.map(|count| count.min(100.0))
    }

    fn risk(&self, id: u32, at: Vec2) -> f32 {
        let risk =
            |(away_m, it): (f32, &Stimulus)| it.carries().1 * (1.0 - away_m / it.carries().0);
        self.at(id, at).map(risk).fold(0.0, f32::max)
    }

    /// Where the unsure nearby are heading.
    fn flock(&self, id: u32, at: Vec2) -> Option<Vec2> {
        let unsure =
            self.at(id, at).filter(|it| matches!(it.1.sense, Sense::Wary | Sense::Fleeing));
        let ahead = unsure.map(|(_, it)| ((it.at + it.velocity * AHEAD_S) * 100.0).as_i64vec2());
        let (sum, count) = ahead.fold((I64Vec2::ZERO, 0), |(sum, count), it| (sum + it, count + 1));
        (count > 0).then(|| (sum / count).as_vec2() / 100.0)
    }

    /// A place in a straight line that suits a citizen better than its own, if it finds one.
    pub fn seek(
        &self,
        (id, at): (u32, Vec2),
        conduct: &Conduct,
        map: &Map,
        dice: &mut Dice,
    ) -> Option<Vec2> {
        let wanted = match conduct.zone {
            Zone::Blue => 0.0,
            Zone::Green => 1.6,
            Zone::Yellow => 2.3,
            Zone::Red => 3.1,
        };
        let (flock, flees) = (self.flock(id, at), conduct.behaviour == Behaviour::Fleeing);
        let flaw = |place: Vec2| {
            let astray = flock.map_or(0.0, |it| conduct.flock * it.distance(place) / HOP_M);
            // One who flees would be anywhere else, and the further the better.
            let ease =
                if flees { place.distance(at) / HOP_M } else { INERTIA * f32::from(place == at) };
            (self.risk(id, place) - wanted).abs() + astray - ease
        };
        let places =
            std::iter::repeat_with(|| placement::beside(map, at, HOP_M, dice)).take(PLACES);
        let rated = places.chain([at]).map(|place| (flaw(place), place));
        Some(rated.min_by(|a, b| a.0.total_cmp(&b.0))?.1).filter(|&place| place != at)
    }
}
