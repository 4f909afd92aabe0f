//! Waypoints about 8 m apart. Two places are joined by them exactly if they are by their cells.

use std::{ops::Range, sync::Arc};

use glam::Vec2;

use super::{blocks::Blocks, cells::detour};
use crate::map::{Grid, Ground, MapError};

/// The way from a waypoint to a neighbour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edge {
    /// The neighbour.
    pub to: u32,
    /// Its length.
    pub length_m: f32,
    /// Its length, weighed by [`Ground::dislike`].
    pub toll_m: f32,
    corners: Range<u32>,
}

/// A map's waypoints, each known by its number.
#[derive(Clone)]
pub struct Network {
    pub(super) grid: Arc<Grid>,
    pub(super) blocks: Blocks,
    places: Vec<Vec2>,
    /// Where each waypoint's edges begin, and last where they all end.
    first: Vec<usize>,
    edges: Vec<Edge>,
    corners: Vec<Vec2>,
    /// Waypoints that are joined have the same number here.
    islands: Vec<u32>,
    streets: Vec<usize>,
}

impl Network {
    pub(crate) fn new(grid: &Arc<Grid>) -> Result<Self, MapError> {
        let (blocks, places) = Blocks::new(grid)?;
        let (mut edges, mut corners) = (Vec::new(), Vec::new());
        for [a, b] in blocks.neighbours(grid) {
            let mut between = detour(grid, places[a], places[b], blocks.side);
            let line = [&[places[a]], &between[..], &[places[b]]].concat();
            let legs = line.array_windows();
            let length_m = legs.clone().map(|&[a, b]| a.distance(b)).sum();
            let toll_m = legs.map(|&[a, b]| grid.toll(a, b, Ground::dislike)).sum();
            for (from, to) in [(a, b as u32), (b, a as u32)] {
                let start = corners.len() as u32;
                corners.extend(&between);
                edges.push((
                    from,
                    Edge { to, length_m, toll_m, corners: start..corners.len() as u32 },
                ));
                between.reverse();
            }
        }
        edges.sort_by_key(|(from, _)| *from);
        let first =
            (0..=places.len()).map(|node| edges.partition_point(|it| it.0 < node)).collect();
        let (edges, grid) = (edges.into_iter().map(|(_, edge)| edge).collect(), grid.clone());
        let (islands, streets) = Default::default();
        let mut network = Self { grid, blocks, places, first, edges, corners, islands, streets };
        network.find_streets();
        if network.streets.is_empty() {
            return Err(MapError::new("it has no ground to walk on"));
        }
        Ok(network)
    }

    /// About how many bytes of memory it takes, without its grid.
    pub(crate) fn footprint(&self) -> usize {
        let edges =
            self.edges.capacity() * size_of::<Edge>() + self.corners.capacity() * size_of::<Vec2>();
        self.grid.grounds().len() + 40 * self.count() + edges
    }

    fn find_streets(&mut self) {
        let (mut islands, mut most) = (vec![u32::MAX; self.count()], 0);
        for start in 0..self.count() {
            if islands[start] != u32::MAX {
                continue;
            }
            let (mut island, mut done) = (vec![start], 0);
            islands[start] = start as u32;
            while let Some(&node) = island.get(done) {
                for next in self.edges(node).iter().map(|edge| edge.to as usize) {
                    if std::mem::replace(&mut islands[next], start as u32) == u32::MAX {
                        island.push(next);
                    }
                }
                done += 1;
            }
            let is_paved = |node: usize| self.grid.ground(self.places[node]).is_street();
            let worth = island.iter().map(|&node| if is_paved(node) { 50 } else { 1 }).sum();
            if worth > most {
                (most, self.streets) = (worth, island);
            }
        }
        self.streets.sort_unstable();
        self.islands = islands;
    }

    /// How many waypoints there are.
    pub fn count(&self) -> usize {
        self.places.len()
    }

    /// Where a waypoint is.
    pub fn place(&self, node: usize) -> Vec2 {
        self.places[node]
    }

    /// The ways from it.
    pub fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.first[node]..self.first[node + 1]]
    }

    pub(super) fn corners(&self, from: usize, to: usize) -> &[Vec2] {
        let edge = self.edges(from).iter().find(|edge| edge.to as usize == to);
        edge.map_or(&[], |it| &self.corners[it.corners.start as usize..it.corners.end as usize])
    }

    /// The waypoint that a point belongs to, unless it is inside a wall.
    pub fn node(&self, point: Vec2) -> Option<usize> {
        self.blocks.piece(&self.grid, self.grid.cell(point))
    }

    /// The waypoints within a distance of a point.
    pub fn near(&self, point: Vec2, radius_m: f32) -> impl Iterator<Item = usize> + use<'_> {
        let [low, high] = [point - radius_m, point + radius_m].map(|it| self.grid.cell(it));
        let nodes = self.blocks.covering(low, high).flatten();
        nodes.filter(move |&node| self.places[node].distance_squared(point) <= radius_m * radius_m)
    }

    /// Whether one can walk from one point to the other.
    pub fn are_joined(&self, a: Vec2, b: Vec2) -> bool {
        self.node(a).zip(self.node(b)).is_some_and(|(a, b)| self.islands[a] == self.islands[b])
    }

    /// The waypoints of the city's connected streets, as against closed yards, islands and rooms.
    pub fn streets(&self) -> &[usize] {
        &self.streets
    }

    /// Whether one can walk from a point to those.
    pub fn is_in_streets(&self, point: Vec2) -> bool {
        self.are_joined(point, self.places[self.streets[0]])
    }

    /// The waypoint nearest to `point` that one can walk to from `from`.
    pub fn nearest(&self, point: Vec2, from: Vec2) -> Option<usize> {
        let island = self.islands[self.node(from)?];
        let point = point.clamp(Vec2::ZERO, self.grid.extent_m());
        let away = |node: &usize| self.places[*node].distance_squared(point).to_bits();
        (0..12).map(|step| 12.0 * 2f32.powi(step)).find_map(|radius_m| {
            self.near(point, radius_m).filter(|&node| self.islands[node] == island).min_by_key(away)
        })
    }
}
