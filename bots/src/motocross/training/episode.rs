//! A training episode: bikes ride laps without end, and each gets a score.
//!
//! Several bikes share a world, since most of the cost of a step is the same for one as for many.

use bastide_motocross::{Input, Motocross, Observation, Spot, Track, World};
use bastide_netcode::{RealTime, Station};
use bastide_protocol::Dice;

pub const BIKES: usize = 8;

/// What is taken from the metres that a bike gains, and when it is put back on the track.
struct Penalties {
    /// For a crash, or for being put back.
    mishap_m: f32,
    /// Each beat, for each metre that the bike is too near the edge or beyond it.
    straying: f32,
    /// How near is too near.
    verge_m: f32,
    /// A bike this far beyond the edge is put back.
    lost_m: f32,
    /// So is one that has been crashed, or slower than `crawl_mps`, for this long.
    idle_beats: u32,
    crawl_mps: f32,
}

const PENALTIES: Penalties = Penalties {
    mishap_m: 25.0,
    straying: 0.3,
    verge_m: 0.4,
    lost_m: 2.0,
    idle_beats: 50,
    crawl_mps: 1.0,
};

/// Bikes on a track.
#[derive(Clone)]
pub struct Episode {
    world: World,
    together: bool,
    idle_beats: [u32; BIKES],
}

impl Episode {
    /// Bikes at rest somewhere on a track: `together` as a field that can collide, or else as
    /// ghosts, spread round the lap and facing anywhere near the right way.
    pub fn new(track: &Track, together: bool, dice: &mut Dice) -> Self {
        let (course, details) = (track.course(), track.details());
        let first_m = dice.unit() as f32 * course.length_m();
        let mut about = |most: f32| (2.0 * dice.unit() as f32 - 1.0) * most;
        let spot = |(bike, slot): (usize, Station)| {
            if together {
                return Spot::on(course, Station { along_m: first_m + about(1.0), ..slot });
            }
            let along_m = first_m + course.length_m() * bike as f32 / BIKES as f32;
            let spot = Spot::on(course, Station { along_m, left_m: about(0.7 * details.width_m) });
            Spot { yaw: spot.yaw + about(1.4).powi(3), ..spot }
        };
        let spots: Vec<_> = details.grid(BIKES as u32).into_iter().enumerate().map(spot).collect();
        let mut world = World::new(course, &spots);
        (0..BIKES).for_each(|bike| world.ghost(bike, !together));
        Self { world, together, idle_beats: [0; BIKES] }
    }

    /// Rides on, and returns the metres that each bike gained, less its penalties.
    pub fn ride(
        &mut self,
        beats: usize,
        mut rider: impl FnMut(usize, &Observation) -> Input,
    ) -> [f32; BIKES] {
        let length_m = self.world.course().length_m();
        let mut scores_m = [0.0; BIKES];
        let mut last_m = [None; BIKES];
        for _ in 0..beats {
            for bike in 0..BIKES {
                let seen = self.observe(bike);
                let gain_m =
                    seen.along_m - last_m[bike].replace(seen.along_m).unwrap_or(seen.along_m);
                scores_m[bike] += gain_m - (gain_m / length_m).round() * length_m;
                scores_m[bike] -= self.penalise(bike, &seen);
                self.world.steer(bike, rider(bike, &seen));
            }
            (0..Motocross::TICKS_PER_BEAT).for_each(|_| self.world.step());
        }
        scores_m
    }

    fn observe(&self, bike: usize) -> Observation {
        let rivals = (0..BIKES).filter(|other| self.together && *other != bike);
        let samples = rivals.map(|other| self.world.sample(other));
        Observation::new(&self.world, bike, &samples.map(|it| (it.id, it.pose)).collect::<Vec<_>>())
    }

    /// Puts a bike back if it needs that, and returns this beat's penalty.
    fn penalise(&mut self, bike: usize, seen: &Observation) -> f32 {
        let beyond_m = seen.left_m.abs() - seen.width_m / 2.0;
        let idle = seen.crashed || seen.speed_mps < PENALTIES.crawl_mps;
        self.idle_beats[bike] = if idle { self.idle_beats[bike] + 1 } else { 0 };
        if beyond_m > PENALTIES.lost_m || self.idle_beats[bike] > PENALTIES.idle_beats {
            let centre = Station { along_m: seen.along_m, left_m: 0.0 };
            self.world.respawn(bike, Spot::on(self.world.course(), centre));
            self.idle_beats[bike] = 0;
            return PENALTIES.mishap_m;
        }
        PENALTIES.straying * (beyond_m + PENALTIES.verge_m).max(0.0)
    }
}
