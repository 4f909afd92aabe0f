//! The ways that a squad takes: a coarse course over landmarks, and waypoints between them.

use std::cell::Cell;

use glam::Vec2;

use super::path::Path;
use crate::{
    Map,
    map::route::{Landmarks, search},
};

/// What a metre costs a squad besides itself: in the wide open, and for each metre of pavement that
/// a citizen would walk to avoid its ground.
#[derive(Clone, Copy)]
pub(super) struct Gait {
    exposure: f32,
    ground: f32,
}

pub(super) const WARY: Gait = Gait { exposure: 0.25, ground: 0.2 };
pub(super) const BOLD: Gait = Gait { exposure: 0.0, ground: 0.15 };

/// With this much room all round, a place is wholly exposed.
const OPEN_M: f32 = 12.0;
/// A landmark that is this near, and in sight, is passed.
const PASSED_M: f32 = 45.0;
/// A longer course is followed by only some of its landmarks.
const MOST_LEGS: usize = 40;
/// A longer shortest way goes from landmark to landmark, for straightening it would take long.
const LONGEST_M: f32 = 10_000.0;
/// A search counts for one more waypoint of effort for each so many that the map has.
const CLEARED_PER_EFFORT: usize = 500;

/// Finds ways, until it has looked at so many waypoints. After that it joins landmarks by straight lines.
pub(super) struct Router<'a> {
    map: &'a Map,
    landmarks: &'a Landmarks,
    most_effort: usize,
    effort: Cell<usize>,
}

/// The waypoints of the landmarks on a way, and what that way costs.
pub(super) struct Course {
    from: Vec2,
    to: Vec2,
    marks: Vec<usize>,
    pub cost: f32,
}

impl<'a> Router<'a> {
    pub fn new(map: &'a Map, landmarks: &'a Landmarks, most_effort: usize) -> Self {
        Self { map, landmarks, most_effort, effort: Cell::new(0) }
    }

    /// How many waypoints it has looked at.
    pub fn effort(&self) -> usize {
        self.effort.get()
    }

    fn spend(&self, effort: usize) {
        self.effort.set(self.effort() + effort + self.map.network().count() / CLEARED_PER_EFFORT);
    }

    /// The waypoint of the streets that stands for a point.
    pub fn node(&self, at: Vec2) -> usize {
        let network = self.map.network();
        let (own, street) = (network.node(at), network.streets()[0]);
        let nearest = || network.nearest(at, network.place(street));
        own.filter(|_| network.is_in_streets(at)).or_else(nearest).unwrap_or(street)
    }

    /// The shortest way.
    pub fn shortest(&self, from: Vec2, to: Vec2) -> Path {
        let (network, course) = (self.map.network(), self.course(from, to, |_| 0.0));
        let is_affordable = course.cost < LONGEST_M && self.effort() < self.most_effort;
        match is_affordable.then(|| network.route(from, to)).flatten() {
            Some((corners, effort)) => {
                self.spend(effort as usize);
                Path::new(from, corners)
            }
            None => Path::new(from, course.marks.iter().map(|&it| network.place(it)).chain([to])),
        }
    }

    /// The way of a squad that fears nothing.
    pub fn direct(&self, from: Vec2, to: Vec2) -> Path {
        self.follow(&self.course(from, to, |_| 0.0), BOLD, |_| 0.0)
    }

    /// The cheapest course, if a metre at a place costs `1 + risk`.
    pub fn course(&self, from: Vec2, to: Vec2, risk: impl Fn(Vec2) -> f32) -> Course {
        let counted = |at| {
            self.effort.set(self.effort() + 1);
            risk(at)
        };
        let found = self.landmarks.course([self.node(from), self.node(to)], counted);
        let (marks, cost) = found.unwrap_or((Vec::new(), f32::MAX));
        // The first and the last are only the nearest, and may be out of the way.
        let inner = marks.get(1..marks.len().saturating_sub(1)).unwrap_or_default();
        let marks = inner.iter().map(|&mark| self.landmarks.places[mark].0).collect();
        Course { from, to, marks, cost }
    }

    /// The way along a course. It makes for one landmark until that or a later one is passed.
    pub fn follow(&self, course: &Course, gait: Gait, risk: impl Fn(Vec2) -> f32) -> Path {
        let (grid, network) = (self.map.grid(), self.map.network());
        let stride = course.marks.len().div_ceil(MOST_LEGS).max(1);
        let marks: Vec<_> = course.marks.iter().copied().step_by(stride).collect();
        let (mut ahead, goal) = (&marks[..], self.node(course.to));
        let (mut here, mut places) = (self.node(course.from), vec![course.from]);
        let is_passed = |mark: usize, node: usize| {
            let [mark, at] = [mark, node].map(|it| network.place(it));
            mark.distance(at) < PASSED_M && grid.sees(at, mark)
        };
        while let Some(&next) = ahead.first() {
            let mut passed = None;
            for node in self.leg(here, next, gait, &risk) {
                places.extend((node != here).then(|| network.place(node)));
                (here, passed) = (node, ahead.iter().rposition(|&mark| is_passed(mark, node)));
                if passed.is_some() {
                    break;
                }
            }
            ahead = &ahead[passed.unwrap_or(0) + 1..];
        }
        places
            .extend(self.leg(here, goal, gait, &risk).iter().skip(1).map(|&it| network.place(it)));
        places.push(course.to);
        Path::smoothed(grid, &places)
    }

    /// The waypoints from one to another, both included.
    fn leg(&self, from: usize, to: usize, gait: Gait, risk: impl Fn(Vec2) -> f32) -> Vec<usize> {
        let (grid, network, risk) = (self.map.grid(), self.map.network(), &risk);
        if self.effort() >= self.most_effort {
            return vec![from, to];
        }
        let steps = |node: usize| {
            let at = network.place(node);
            let price = 1.0 + gait.exposure * (grid.room_m(at) / OPEN_M).min(1.0) + risk(at);
            network.edges(node).iter().map(move |edge| {
                let cost = edge.length_m * price + gait.ground * (edge.toll_m - edge.length_m);
                (edge.to as usize, f64::from(cost.max(0.0)))
            })
        };
        let estimate = |node| network.place(node).distance(network.place(to)).into();
        let found = search(network.count(), from, steps, estimate, |node| node == to);
        self.spend(found.effort as usize);
        found.path.unwrap_or_else(|| vec![from, to])
    }
}
