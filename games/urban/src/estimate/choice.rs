//! Chooses the fairest of the layouts that a seed gives.

use bastide_protocol::Seed;

use super::{Constants, Estimator, Outline, forces::Forces};
use crate::{Layout, world::LayoutDraw};

/// Layouts are weighed in at most so many rounds of so many.
const ROUNDS: usize = 6;
const LAYOUTS_PER_ROUND: usize = 3;
/// None is begun once the routes of the others have looked at so many waypoints.
const MOST_EFFORT: usize = 400_000;
/// A layout is fair if the chance of a win is this near to a half.
const FAIR: f32 = 0.04;
/// A later layout must be this much nearer, so that where none is any good the first stays.
const BETTER: f32 = 0.01;
/// If no way of a round is shorter than the first of these times the mission's distance, the streets
/// wind, and the havens come nearer to make it the second.
const WINDING: [f32; 2] = [1.5, 1.25];

impl Estimator {
    /// The layout of a match with this seed, and this option [`fair`](crate::Options::fair). That is
    /// the first that the seed gives; or the first that is fair, or else the fairest of eighteen.
    pub fn layout(&self, seed: &Seed, fair: bool) -> Layout {
        let (mut draw, distance_m) =
            (LayoutDraw::new(&self.map, &self.mission, seed), self.mission.distance_m);
        let first = draw.next(distance_m);
        if !fair || self.is_hopeless(&first) {
            return first;
        }
        let (mut best, mut first) = ((f32::MAX, first.clone()), Some(first));
        let (mut wanted_m, mut effort) = (distance_m, 0);
        for _ in 0..ROUNDS {
            let mut shortest_m = f32::MAX;
            for _ in 0..LAYOUTS_PER_ROUND {
                let (layout, router) =
                    (first.take().unwrap_or_else(|| draw.next(wanted_m)), self.router());
                let outline = Outline::new(self, &router, &layout);
                let bias = (outline.solve(&Constants::FITTED).win - 0.5).abs();
                best = if bias < best.0 - BETTER || bias <= FAIR { (bias, layout) } else { best };
                (effort, shortest_m) =
                    (effort + router.effort(), shortest_m.min(outline.shortest_m));
                if best.0 <= FAIR || effort >= MOST_EFFORT {
                    return best.1;
                }
            }
            if shortest_m > WINDING[0] * distance_m {
                wanted_m *= (WINDING[1] * distance_m / shortest_m).max(0.25);
            }
        }
        best.1
    }

    /// Whether the time is too short for even a straight run, so that there is nothing to weigh.
    fn is_hopeless(&self, layout: &Layout) -> bool {
        let way_m = layout.start.distance(layout.havens[0]) - self.mission.haven_m;
        let travellers = Forces::new(&self.scenario, self.seats, layout.havens.len()).travellers;
        travellers.is_none_or(|it| it.hurry_s(way_m.max(0.0)) > self.scenario.time_limit_s as f32)
    }
}
