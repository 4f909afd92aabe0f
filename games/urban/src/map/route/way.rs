//! Finds a route over the waypoints, and straightens it into legs from corner to corner.

use glam::Vec2;

use super::{Edge, Found, Network, cells::detour, search};
use crate::map::Ground;

/// A citizen's search overrates the rest of the way by this, and so looks at far fewer waypoints.
const HASTE: f32 = 1.45;
/// A citizen cuts a corner if that costs no more than this times going round it.
const SHORT_CUT: f32 = 1.03;
/// The longest leg that is tried, which keeps straightening cheap.
const LEG_M: f32 = 160.0;

impl Network {
    fn between(
        &self,
        from: Vec2,
        to: Vec2,
        haste: f32,
        cost: impl Fn(&Edge) -> f32,
    ) -> Option<Found> {
        let (start, goal) =
            self.node(from).zip(self.node(to)).filter(|_| self.are_joined(from, to))?;
        let steps = |node| self.edges(node).iter().map(|it| (it.to as usize, f64::from(cost(it))));
        let estimate = |node| f64::from(self.place(node).distance(self.place(goal)) * haste);
        Some(search(self.count(), start, steps, estimate, |node| node == goal))
    }

    /// The corners of the shortest way over the waypoints, by plain A*, and how many waypoints that
    /// looked at. The last corner is `to`.
    pub fn route(&self, from: Vec2, to: Vec2) -> Option<(Vec<Vec2>, u32)> {
        if self.grid.is_walkable(from, to) {
            return Some((vec![to], 0));
        }
        let Found { path, effort, .. } = self.between(from, to, 1.0, |edge| edge.length_m)?;
        Some((self.straightened(from, &path?, to, |_| 1.0), effort))
    }

    /// The corners of a way that a citizen would take, which keeps to pavements where it can.
    pub(crate) fn stroll(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let path = self.between(from, to, HASTE, |edge| edge.toll_m)?.path?;
        Some(self.straightened(from, &path, to, Ground::dislike))
    }

    fn straightened(
        &self,
        from: Vec2,
        path: &[usize],
        to: Vec2,
        price: impl Fn(Ground) -> f32,
    ) -> Vec<Vec2> {
        let (grid, side) = (&*self.grid, self.blocks.side);
        let mut points = detour(grid, from, self.place(path[0]), side);
        points.push(self.place(path[0]));
        for &[node, next] in path.array_windows() {
            points.extend(self.corners(node, next).iter().copied().chain([self.place(next)]));
        }
        points.extend(detour(grid, points[points.len() - 1], to, side).into_iter().chain([to]));
        let (mut corners, mut start) = (Vec::new(), from);
        let mut toll_m = grid.toll(from, points[0], &price);
        for &[point, next] in points.array_windows() {
            let step_m = grid.toll(point, next, &price);
            toll_m += step_m;
            let is_cut = start.distance(next) < LEG_M
                && grid.is_roomy(start, next)
                && grid.toll(start, next, &price) <= toll_m * SHORT_CUT;
            if !is_cut {
                corners.push(point);
                (start, toll_m) = (point, step_m);
            }
        }
        corners.push(to);
        corners
    }
}
