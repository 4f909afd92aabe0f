//! A coarse graph of landmarks, for planning routes across the city.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use glam::Vec2;

use super::search;
use crate::Map;

const APART_M: f32 = 48.0;

/// Waypoints of the streets about 48 m apart, and the ways between neighbours.
pub struct Landmarks {
    /// The waypoint of each, and its place.
    pub places: Vec<(usize, Vec2)>,
    /// For each, its neighbours and how far it is to walk there.
    links: Vec<Vec<(usize, f32)>>,
    /// For each waypoint, the nearest landmark on foot and how far that is.
    nearest: Vec<Option<(u32, f32)>>,
}

impl Landmarks {
    /// One in each square, in a street if it can be.
    pub fn of(map: &Map) -> Self {
        let (grid, network) = (map.grid(), map.network());
        let apart_m = APART_M * grid.cell_m().max(1.0);
        let mut squares = BTreeMap::new();
        for &node in network.streets() {
            let at = network.place(node);
            let square = (at / apart_m).floor();
            let off_m = at.distance((square + 0.5) * apart_m);
            let flaws = off_m + if grid.ground(at).is_street() { 0.0 } else { apart_m };
            let best = squares.entry(square.as_ivec2().to_array()).or_insert((flaws, node));
            *best = if flaws < best.0 { (flaws, node) } else { *best };
        }
        let places: Vec<_> =
            squares.into_values().map(|(_, node)| (node, network.place(node))).collect();

        let mut nearest = vec![None; network.count()];
        let mut open: BinaryHeap<_> =
            (0..).zip(&places).map(|(mark, it)| Reverse((0, it.0, mark))).collect();
        let mut ways = BTreeMap::new();
        while let Some(Reverse((bits, node, mark))) = open.pop() {
            if nearest[node].is_some() {
                continue;
            }
            nearest[node] = Some((mark, f32::from_bits(bits)));
            for edge in network.edges(node) {
                let away_m = f32::from_bits(bits) + edge.length_m;
                match nearest[edge.to as usize] {
                    None => open.push(Reverse((away_m.to_bits(), edge.to as usize, mark))),
                    Some((other, rest_m)) if other != mark => {
                        let way_m =
                            ways.entry([mark.min(other), mark.max(other)]).or_insert(f32::MAX);
                        *way_m = (away_m + rest_m).min(*way_m);
                    }
                    Some(_) => {}
                }
            }
        }
        let mut links = vec![Vec::new(); places.len()];
        for ([a, b], way_m) in ways {
            links[a as usize].push((b as usize, way_m));
            links[b as usize].push((a as usize, way_m));
        }
        Self { places, links, nearest }
    }

    /// The coarse pass: the landmarks from one waypoint to another, if a metre at a place costs
    /// `1 + risk`, and what that way costs.
    pub fn course(
        &self,
        [from, to]: [usize; 2],
        risk: impl Fn(Vec2) -> f32,
    ) -> Option<(Vec<usize>, f32)> {
        let [start, goal] = [self.nearest[from]?, self.nearest[to]?].map(|it| it.0 as usize);
        let (place, risk) = (|mark: usize| self.places[mark].1, &risk);
        let steps = |mark: usize| {
            self.links[mark].iter().map(move |&(next, way_m)| {
                let risk = (risk(place(next)) + risk(place(mark).midpoint(place(next)))) / 2.0;
                (next, f64::from(way_m * (1.0 + risk)))
            })
        };
        let estimate = |mark| place(mark).distance(place(goal)).into();
        let found = search(self.places.len(), start, steps, estimate, |mark| mark == goal);
        Some((found.path?, found.cost as f32))
    }
}
