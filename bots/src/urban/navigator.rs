//! Routes from imperfect knowledge, after Hanold and Hanold: a coarse pass over landmarks, and then
//! local passes over only what has been seen, with costs besides length.

use std::collections::HashMap;

use bastide_urban::{
    Map, Vec2,
    map::{
        Ground,
        route::{Landmarks, search},
    },
};

use super::dangers::Dangers;

/// What a metre costs besides itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Caution {
    /// In the wide open.
    pub exposure: f32,
    /// In a doorway or a passage, where there is no getting out of the way.
    pub door: f32,
    /// In front of a window.
    pub window: f32,
    /// For each metre of pavement that a citizen would walk to avoid its ground.
    pub ground: f32,
    /// Beside an opponent.
    pub danger: f32,
    /// Where an ambush is likeliest.
    pub suspicion: f32,
}

/// With this much room all round, a place is wholly exposed.
const OPEN_M: f32 = 12.0;
const WINDOW_M: f32 = 6.0;
/// What a metre of the unknown is taken to cost.
const UNKNOWN: f32 = 1.35;
/// A goal that has moved this far is another.
const MOVED_M: f32 = 20.0;
/// A landmark that is this near, and in sight, is passed.
const PASSED_M: f32 = 45.0;

/// What one seat has seen of the city.
pub(super) struct Knowledge {
    pub map: Map,
    landmarks: Landmarks,
    seen: Vec<bool>,
    by_window: Vec<bool>,
    sight_m: f32,
}

impl Knowledge {
    pub fn new(map: &Map, sight_m: f32) -> Self {
        let (network, landmarks) = (map.network(), Landmarks::of(map));
        let (seen, mut by_window) = (vec![false; network.count()], vec![false; network.count()]);
        for &window in &map.details().windows {
            network.near(window, WINDOW_M).for_each(|node| by_window[node] = true);
        }
        Self { map: map.clone(), landmarks, seen, by_window, sight_m }
    }

    /// Looks round from a point. The next waypoints count as seen even round a corner, so there is
    /// always a step that uncovers more.
    pub fn look(&mut self, eye: Vec2) {
        let (grid, network) = (self.map.grid(), self.map.network());
        for node in network.near(eye, self.sight_m) {
            self.seen[node] = self.seen[node] || grid.sees(eye, network.place(node));
        }
        for node in network.node(eye).into_iter() {
            self.seen[node] = true;
            network.edges(node).iter().for_each(|edge| self.seen[edge.to as usize] = true);
        }
    }

    /// The waypoints of the streets that stand for two points.
    fn ends(&self, from: Vec2, to: Vec2) -> Option<[usize; 2]> {
        let network = self.map.network();
        let goal = network.node(to).filter(|_| network.are_joined(from, to));
        Some([network.node(from)?, goal.or_else(|| network.nearest(to, from))?])
    }

    /// The coarse pass: the landmarks on the way, and what that way costs.
    pub fn course(
        &self,
        from: Vec2,
        to: Vec2,
        dangers: &Dangers,
        caution: &Caution,
    ) -> Option<(Vec<usize>, f32)> {
        let risk = |at| {
            caution.danger * dangers.at(self.map.grid(), at)
                + caution.suspicion * dangers.suspicion(at)
        };
        let (marks, cost) = self.landmarks.course(self.ends(from, to)?, risk)?;
        Some((marks.into_iter().map(|mark| self.landmarks.places[mark].0).collect(), cost))
    }

    /// The local pass. It ends at `goal`, or else at the edge of the known that seems best. An edge
    /// that has been reached is one no longer, which is the way out of a dead end.
    fn local(&self, [start, goal]: [usize; 2], dangers: &Dangers, caution: &Caution) -> Vec<Vec2> {
        let (grid, network, mut risks) = (self.map.grid(), self.map.network(), HashMap::new());
        let risk = |node: usize| {
            let at = network.place(node);
            let is_narrow =
                matches!(grid.ground(at), Ground::Door | Ground::Passage | Ground::Floor);
            caution.exposure * (grid.room_m(at) / OPEN_M).min(1.0)
                + caution.door * f32::from(is_narrow)
                + caution.window * f32::from(self.by_window[node])
                + caution.danger * dangers.at(grid, at)
        };
        let (end, left_m) =
            (network.count(), |node| network.place(node).distance(network.place(goal)));
        let steps = |node: usize| {
            let (mut steps, mut is_edge) = (Vec::new(), node == goal);
            for edge in network.edges(node) {
                let next = edge.to as usize;
                is_edge |= !self.seen[next];
                if self.seen[next] {
                    let risk = *risks.entry(next).or_insert_with(|| risk(next));
                    let cost = edge.length_m * (1.0 + risk)
                        + caution.ground * (edge.toll_m - edge.length_m);
                    steps.push((next, cost.max(0.0).into()));
                }
            }
            let beyond = || UNKNOWN + risk(node).max(risk(goal));
            steps.extend(is_edge.then(|| (end, f64::from(left_m(node) * beyond()))));
            steps.into_iter()
        };
        let estimate = |node| if node == end { 0.0 } else { left_m(node).into() };
        let path =
            search(end + 1, start, steps, estimate, |node| node == end).path.unwrap_or_default();
        path.into_iter().filter(|&node| node != end).map(|node| network.place(node)).collect()
    }
}

/// One way through the city, kept up as it is walked.
#[derive(Default)]
pub(super) struct Navigator {
    /// The goal that the course was set for.
    goal: Option<Vec2>,
    /// The waypoints of the landmarks that are ahead.
    course: Vec<usize>,
    /// The places ahead, as far as they are known.
    pub path: Vec<Vec2>,
}

impl Navigator {
    /// Has the next plan make a coarse pass too.
    pub fn forget_course(&mut self) {
        self.goal = None;
    }

    pub fn plan(
        &mut self,
        known: &Knowledge,
        [from, to]: [Vec2; 2],
        dangers: &Dangers,
        caution: &Caution,
    ) {
        let network = known.map.network();
        if self.goal.is_none_or(|goal| goal.distance(to) > MOVED_M) {
            let course = known.course(from, to, dangers, caution).map(|(course, _)| course);
            self.course = course.unwrap_or_default();
            // The first and the last are only the nearest, and may be out of the way.
            self.course.pop();
            self.course.drain(..self.course.len().min(1));
            self.goal = Some(to);
        }
        let is_passed =
            |&node: &usize| known.seen[node] && network.place(node).distance(from) < PASSED_M;
        self.course.drain(..self.course.iter().rposition(is_passed).map_or(0, |last| last + 1));
        let ends = known
            .ends(from, to)
            .map(|[start, goal]| [start, *self.course.first().unwrap_or(&goal)]);
        self.path = ends.map(|ends| known.local(ends, dangers, caution)).unwrap_or_default();
        let arrives = ends.map(|[_, goal]| network.place(goal)) == self.path.last().copied();
        if self.path.is_empty() || (self.course.is_empty() && arrives) {
            self.path.push(to);
        }
    }

    /// Where someone at `from` should make for: the furthest place of the path within `reach_m` to
    /// which it can walk straight, or else the one after the nearest.
    pub fn ahead(&self, map: &Map, from: Vec2, reach_m: f32) -> Option<Vec2> {
        let nearest =
            (0..self.path.len()).min_by_key(|&it| self.path[it].distance(from).to_bits())?;
        let rest = &self.path[(nearest + 1).min(self.path.len() - 1)..];
        let within = rest.iter().take_while(|place| place.distance(from) < reach_m);
        within
            .filter(|&&place| map.grid().is_walkable(from, place))
            .last()
            .or(rest.first())
            .copied()
    }
}
