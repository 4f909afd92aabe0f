//! The rides that the sender has seen. They foretell the next, since riders at one place, at one
//! speed and at one lean go on much alike. Only the sender keeps them, so how it foretells can
//! change without a change on the wire.

use std::{array::from_fn, collections::VecDeque};

use super::{
    geometry::{faded, minus, plus},
    mark::{Figures, Mark},
    ride::KNOT_S,
};
use crate::{Course, EntityId};

/// The most trails that are kept, and the most marks in one: about a minute of riding.
const TRAILS: usize = 24;
const MARKS: usize = 2048;
const MOST_KNOTS: usize = 13;

/// How earlier passes of a place are weighed and carried on. Fitted on races of bots.
struct Likeness {
    /// The differences in each figure, and in its rate, that count as one unit of unlikeness.
    figures: Figures,
    rates: Figures,
    /// The unlikeness of a perfect match, which keeps its weight finite.
    least: f32,
    /// What is left of the unlikeness of the rider's own pass.
    own: f32,
    /// Passes that weigh less than this together foretell nothing.
    least_weight: f32,
    /// A pass counts only if its trail goes on for this long.
    onward_s: f32,
    /// The time constant with which a difference in speed dies away,
    pace_s: f32,
    /// those of the differences in the figures, and those of the differences in their rates.
    figures_s: Figures,
    rates_s: Figures,
}

const LIKENESS: Likeness = Likeness {
    figures: [f32::INFINITY, 0.5, 0.3, 0.06, 0.15, 0.1],
    rates: [0.56, 0.8, 1.5, 1.0, 3.0, 0.5],
    least: 0.05,
    own: 0.8,
    least_weight: 0.0005,
    onward_s: 0.25,
    pace_s: 0.75,
    figures_s: [f32::INFINITY, 2.8, 0.4, 0.4, 0.3, 0.56],
    rates_s: [0.0, 1.0, 0.3, 0.1, 0.05, 0.15],
};

/// A mark, and the time in its trail.
type Timed = (f32, Mark);

#[derive(Debug)]
struct PastRide {
    rider: EntityId,
    open: bool,
    /// The distance along the path only rises: it does not wrap.
    marks: VecDeque<Timed>,
}

impl PastRide {
    /// The moment at which a rising `key` had this value.
    fn find(&self, key: fn(&Timed) -> f32, value: f32) -> Option<Timed> {
        let index = self.marks.partition_point(|it| key(it) <= value);
        let (from, to) = (self.marks.get(index.checked_sub(1)?)?, self.marks.get(index)?);
        let share = (value - key(from)) / (key(to) - key(from));
        Some((from.0 + (to.0 - from.0) * share, from.1.towards(&to.1, share)))
    }

    /// Each time that it came by the place where `rider` is now.
    fn passes(&self, rider: EntityId, now: Mark, lap_m: f32) -> impl Iterator<Item = Pass<'_>> {
        let (first_m, last_s) = (self.marks[0].1.figures[0], self.marks[self.marks.len() - 1].0);
        let along_m = first_m + (now.figures[0] - first_m).rem_euclid(lap_m);
        let moments = (0..MARKS)
            .map_while(move |lap| self.find(|it| it.1.figures[0], along_m + lap as f32 * lap_m));
        moments.filter(move |it| last_s - it.0 >= LIKENESS.onward_s).map(move |(time_s, then)| {
            let (figures, rates) = (minus(now.figures, then.figures), minus(now.rates, then.rates));
            let squares =
                |off: Figures, unit: Figures| (0..6).map(move |at| (off[at] / unit[at]).powi(2));
            let squares = squares(figures, LIKENESS.figures).chain(squares(rates, LIKENESS.rates));
            let share = if self.rider == rider { LIKENESS.own } else { 1.0 };
            let weight = ((LIKENESS.least + squares.sum::<f32>()) * share).powi(-3);
            let faster = (rates[0] / then.rates[0]).max(-0.9);
            Pass { trail: self, time_s, weight, faster, off: Mark { figures, rates } }
        })
    }
}

/// An earlier visit to a rider's present place.
struct Pass<'a> {
    trail: &'a PastRide,
    time_s: f32,
    weight: f32,
    /// By what share the rider is faster than it was.
    faster: f32,
    /// What the rider differs from it by.
    off: Mark,
}

impl Pass<'_> {
    /// Where the rider will be after `ahead_s`, if it goes on as this pass did.
    fn after(&self, ahead_s: f32) -> Option<Figures> {
        let time_s = self.time_s + ahead_s + self.faster * faded(ahead_s, LIKENESS.pace_s);
        let (_, then) = self.trail.find(|it| it.0, time_s)?;
        let left = |fade_s: f32| (-ahead_s / fade_s).exp();
        Some(from_fn(|at| {
            then.figures[at]
                + self.off.figures[at] * left(LIKENESS.figures_s[at])
                + self.off.rates[at] * ahead_s * left(LIKENESS.rates_s[at])
        }))
    }
}

#[derive(Debug, Default)]
pub(super) struct PastRides(Vec<PastRide>);

impl PastRides {
    /// Adds a mark to the rider's trail. A new trail may take the place of the shortest closed one.
    pub fn extend(&mut self, rider: EntityId, mut mark: Mark, step_s: f32, course: &Course) {
        if let Some(PastRide { marks, .. }) =
            self.0.iter_mut().find(|it| it.open && it.rider == rider)
        {
            let (time_s, last) = marks[marks.len() - 1];
            let laps = ((last.figures[0] - mark.figures[0]) / course.length_m()).round();
            mark.figures[0] += laps * course.length_m();
            if marks.len() == MARKS {
                marks.pop_front();
            }
            return marks.push_back((time_s + step_s, mark));
        }
        let trail = PastRide { rider, open: true, marks: [(0.0, mark)].into() };
        if self.0.len() < TRAILS {
            self.0.push(trail);
        } else if let Some(old) =
            self.0.iter_mut().filter(|it| !it.open).min_by_key(|it| it.marks.len())
        {
            *old = trail;
        }
    }

    /// Ends the trails of the riders for whom `has_stopped` holds.
    pub fn close(&mut self, has_stopped: impl Fn(EntityId) -> bool) {
        self.0.iter_mut().filter(|it| has_stopped(it.rider)).for_each(|it| it.open = false);
    }

    /// The knots of a ride from `now`, for about `span_s` or as far as like passes reach.
    pub fn foretell(
        &self,
        rider: EntityId,
        now: Mark,
        course: &Course,
        span_s: f32,
    ) -> Vec<Figures> {
        let passes = self.0.iter().flat_map(|trail| trail.passes(rider, now, course.length_m()));
        let passes: Vec<_> = passes.collect();
        let knot = |knot: usize| {
            let (mut sum, mut weight) = ([0.0; 6], 0.0);
            for pass in &passes {
                if let Some(figures) = pass.after(knot as f32 * KNOT_S) {
                    (sum, weight) = (plus(sum, figures, pass.weight), weight + pass.weight);
                }
            }
            let mut mean = sum.map(|it| it / weight);
            mean[2] = mean[2].max(0.0);
            (weight >= LIKENESS.least_weight).then_some(mean)
        };
        let count = ((span_s / KNOT_S) as usize).clamp(2, MOST_KNOTS);
        [now.figures].into_iter().chain((1..=count).map_while(knot)).collect()
    }
}
