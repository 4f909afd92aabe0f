//! Works out where the sides of a mission go and meet. Its constants are the habits of the bot `squad`.

use glam::Vec2;

use super::{
    Estimator,
    forces::{Force, Forces},
    outline::{Flight, Meeting, Outline, Stretches},
    path::Path,
    router::{Router, WARY},
};
use crate::Layout;

/// The shares of a haven's shortest way, back from the haven, at which its team may lie in wait.
const AMBUSHES: [f32; 3] = [0.283, 0.35, 0.417];
/// How far before the haven it makes its last stand.
const LAST_STAND_M: f32 = 35.0;
/// The cases that are weighed alike: one of those ambushes, and the travellers' share of their speed.
const CASES: [(usize, f32); 6] = [(0, 0.95), (0, 1.0), (1, 0.97), (1, 0.99), (2, 0.94), (2, 1.01)];
/// A team's share of its speed.
const TEAM_PACE: f32 = 0.975;
/// The shares of a shortest way, back from its haven, at which travellers suspect an ambush.
const SUSPECTED: [f32; 5] = [0.2, 0.3, 0.4, 0.5, 0.6];
/// What a metre costs them besides itself at such a place, and how far from it that is felt.
const SUSPICION: (f32, f32) = (1.5, 75.0);
/// The same beside each opponent that they have seen.
const DREAD: (f32, f32) = (3.0, 85.0);
/// The share of that which is left round a corner.
const COVERED: f32 = 0.45;
/// Their caution wanes as the time to spare falls below this.
const SPARE_S: f32 = 120.0;
/// They turn to another haven if that costs less than this share of their own.
const FICKLE: f32 = 0.8;
/// How far a squad's first member is ahead of its middle.
const FRONT_M: f32 = 4.0;
/// Without fog, the sides are taken to meet when they are this near.
const UNFOGGED_M: f32 = 140.0;
/// The sides look for each other at each such step of the march.
const LOOK_M: f32 = 3.0;
/// Two cases whose sides meet within this of the same places are one.
const SAME_M: f32 = 8.0;
/// The most places of the march, and of a flight.
const MOST_PLACES: [usize; 2] = [80, 24];

/// A team's round: it lies in wait until the travellers are overdue, and then goes to its last stand.
struct Watch {
    leaves_s: f32,
    way: Path,
    speed_mps: f32,
}

impl Watch {
    fn new(router: &Router, approach: &Path, share: f32, team: &Force) -> Self {
        let back_m = approach.length_m() * share;
        Self {
            leaves_s: (approach.length_m() - back_m) / team.walk_mps,
            way: router.direct(approach.short_of_end(back_m), approach.short_of_end(LAST_STAND_M)),
            speed_mps: team.walk_mps * TEAM_PACE,
        }
    }

    fn at(&self, time_s: f32) -> Vec2 {
        self.way.at((time_s - self.leaves_s) * self.speed_mps)
    }
}

/// Works out one outline.
struct Planner<'a> {
    estimator: &'a Estimator,
    router: &'a Router<'a>,
    layout: &'a Layout,
    forces: &'a Forces,
    walk_mps: f32,
    suspects: Vec<Vec2>,
}

impl Outline {
    pub(super) fn new(estimator: &Estimator, router: &Router, layout: &Layout) -> Self {
        let Estimator { scenario, mission, seats, .. } = estimator;
        let forces = Forces::new(scenario, *seats, layout.havens.len());
        let approaches = layout.havens.iter().map(|&haven| router.shortest(layout.start, haven));
        let approaches: Vec<_> = approaches.collect();
        let suspects = |way: &Path| SUSPECTED.map(|it| way.short_of_end(way.length_m() * it));
        let suspects = approaches.iter().flat_map(suspects).collect();
        let walk_mps = forces.travellers.map_or(1.0, |it| it.walk_mps);
        let planner = Planner { estimator, router, layout, forces: &forces, walk_mps, suspects };
        let (haven, march) =
            planner.way(layout.start, planner.patience(layout.start, 0.0), None, &[]);
        Self {
            meetings: planner.meetings(&approaches, &march, haven),
            march: Stretches::new(&march, mission.haven_m, MOST_PLACES[0]),
            shortest_m: approaches.iter().map(Path::length_m).fold(f32::MAX, f32::min),
            forces,
            points: mission.points.clone(),
            time_limit_s: scenario.time_limit_s as f32,
            has_fog: mission.fog,
        }
    }
}

impl Planner<'_> {
    /// How much travellers heed danger, from 0 to 1, once they have marched so far.
    fn patience(&self, at: Vec2, marched_m: f32) -> f32 {
        let nearest_m =
            self.layout.havens.iter().map(|it| it.distance(at)).fold(f32::MAX, f32::min);
        let needed_s = (marched_m + 1.5 * nearest_m) / self.walk_mps;
        ((self.estimator.scenario.time_limit_s as f32 - needed_s) / SPARE_S).clamp(0.0, 1.0)
    }

    /// The haven that travellers choose, and their way there. `foes` are places and head counts.
    fn way(
        &self,
        from: Vec2,
        patience: f32,
        haven: Option<usize>,
        foes: &[(Vec2, f32)],
    ) -> (usize, Path) {
        let (map, havens) = (&self.estimator.map, &self.layout.havens);
        let dread = |at: Vec2| {
            let of = |&(foe, agents): &(Vec2, f32)| {
                let nearness = (1.0 - foe.distance(at) / DREAD.1).max(0.0);
                let is_covered = nearness == 0.0 || !map.grid().sees(foe, at);
                agents * nearness * if is_covered { COVERED } else { 1.0 }
            };
            patience * DREAD.0 * foes.iter().map(of).sum::<f32>()
        };
        let risk = |at: Vec2| {
            let nearest_m2 = self.suspects.iter().map(|it| it.distance_squared(at));
            let nearness = 1.0 - nearest_m2.fold(f32::MAX, f32::min).sqrt() / SUSPICION.1;
            dread(at) + patience * SUSPICION.0 * nearness.max(0.0)
        };
        let courses = havens.iter().map(|&to| self.router.course(from, to, risk)).enumerate();
        let (haven, course) = courses
            .min_by_key(|(it, course)| {
                (course.cost * if haven == Some(*it) { FICKLE } else { 1.0 }).to_bits()
            })
            .expect("a layout is checked to have a haven");
        (haven, self.router.follow(&course, WARY, dread))
    }

    /// Whether a team knows of travellers at a place.
    fn notices(&self, team: Vec2, at: Vec2) -> bool {
        let Estimator { map, scenario, mission, .. } = self.estimator;
        match mission.fog {
            true => team.distance(at) < scenario.sight_m + FRONT_M && map.grid().sees(team, at),
            false => team.distance(at) < UNFOGGED_M,
        }
    }

    fn meetings(&self, approaches: &[Path], march: &Path, haven: usize) -> Vec<Meeting> {
        let Estimator { scenario, mission, .. } = self.estimator;
        let watches = AMBUSHES.map(|share| {
            let watch = |(haven, team): &(usize, _)| {
                Watch::new(self.router, &approaches[*haven], share, team)
            };
            self.forces.teams.iter().map(watch).collect::<Vec<_>>()
        });
        let last_m =
            (march.length_m() - mission.haven_m).min(scenario.time_limit_s as f32 * self.walk_mps);
        let mut meetings = Vec::<Meeting>::new();
        for (ambush, pace) in CASES {
            let time_s = |marched_m: f32| marched_m / (pace * self.walk_mps);
            let teams = |marched_m| watches[ambush].iter().map(move |it| it.at(time_s(marched_m)));
            let mut steps = (0..(last_m / LOOK_M) as usize).map(|step| step as f32 * LOOK_M);
            let meets = |&marched_m: &f32| {
                let front = march.at(marched_m + FRONT_M);
                teams(marched_m).any(|team| self.notices(team, front))
            };
            let Some(marched_m) = steps.find(meets) else { continue };
            let is_same = |it: &Meeting| {
                (it.marched_m - marched_m).abs() < SAME_M
                    && teams(marched_m).zip(&it.teams).all(|(new, &(old, is_near))| {
                        new.distance(old) < if is_near { SAME_M } else { 4.0 * SAME_M }
                    })
            };
            let index = meetings.iter().position(is_same).unwrap_or_else(|| {
                meetings.push(self.meeting(march, marched_m, haven, teams(marched_m).collect()));
                meetings.len() - 1
            });
            meetings[index].probability += (CASES.len() as f32).recip();
        }
        meetings.sort_by(|a, b| a.marched_m.total_cmp(&b.marched_m));
        meetings
    }

    fn meeting(&self, march: &Path, marched_m: f32, haven: usize, teams: Vec<Vec2>) -> Meeting {
        let Estimator { map, scenario, mission, .. } = self.estimator;
        let (at, front) = (march.at(marched_m), march.at(marched_m + FRONT_M));
        let foes = teams.iter().zip(&self.forces.teams).map(|(&team, it)| (team, it.1.agents));
        let foes: Vec<_> = foes.filter(|it| self.notices(it.0, front)).collect();
        let patience = self.patience(at, marched_m);
        let (_, swerve) = self.way(at, patience, Some(haven), &foes);
        let flights = [march.beyond(marched_m), swerve].map(|path| {
            let way = Stretches::new(&path, mission.haven_m, MOST_PLACES[1]);
            // It runs for them, and so comes to see further than it does now.
            let sees = |team: Vec2, place| {
                team.distance(place) < 2.0 * scenario.sight_m && map.grid().sees(team, place)
            };
            let seen = |&place: &Vec2| teams.iter().map(|&team| sees(team, place)).collect();
            Flight { seen: way.places.iter().map(seen).collect(), way }
        });
        let is_near = |team: Vec2| team.distance(front) < scenario.sight_m + FRONT_M;
        let teams = teams.iter().map(|&team| (team, is_near(team))).collect();
        Meeting { probability: 0.0, marched_m, at, patience, teams, flights }
    }
}
