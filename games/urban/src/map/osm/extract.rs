//! The part of an extract that a map is made from. Ways may name nodes that it lacks.

use std::{
    collections::{BTreeMap, HashMap},
    io::{BufReader, Read},
};

use flate2::read::MultiGzDecoder;
use glam::IVec2;

use super::{
    Bounds,
    element::{Element, Tags},
    pbf, xml,
};
use crate::map::MapError;

const NODES: usize = 8_000_000;
const UNZIPPED_BYTES: u64 = 4 << 30;
/// Nodes this far outside the box are kept, for the ways that cross its edge.
const MARGIN_M: f64 = 500.0;
/// A file's own box grows by up to this, to take in the buildings on its edge.
const OVERHANG_M: f64 = 150.0;

/// Everything is in the order of its ids, so that both encodings give the same map.
pub(super) struct Extract {
    pub bounds: Bounds,
    pub places: HashMap<i64, IVec2>,
    /// The nodes that have tags.
    pub nodes: BTreeMap<i64, Tags>,
    pub ways: BTreeMap<i64, (Vec<i64>, Tags)>,
    pub multipolygons: BTreeMap<i64, (Vec<(i64, bool)>, Tags)>,
}

fn each(
    bytes: &[u8],
    mut take: impl FnMut(Element) -> Result<(), MapError>,
) -> Result<(), MapError> {
    if pbf::is_pbf(bytes) {
        pbf::read(bytes, &mut take)
    } else if bytes.starts_with(&[0x1f, 0x8b]) {
        xml::read(BufReader::new(MultiGzDecoder::new(bytes).take(UNZIPPED_BYTES)), &mut take)
    } else {
        xml::read(bytes, &mut take)
    }
}

impl Extract {
    /// It is read twice, since a way may come before its nodes.
    pub fn read(bytes: &[u8], wanted: Option<Bounds>) -> Result<Self, MapError> {
        let (mut stated, mut places, mut nodes) = (None, HashMap::new(), BTreeMap::new());
        let kept = wanted.map(|bounds| bounds.grown(MARGIN_M));
        each(bytes, |element| {
            match element {
                Element::Bounds(it) => stated = Some(stated.map_or(it, |other| it.union(other))),
                Element::Node { id, place, tags } if kept.is_none_or(|it| it.holds(place)) => {
                    places.insert(id, place);
                    nodes.extend((!tags.0.is_empty()).then_some((id, tags)));
                }
                _ => {}
            }
            let too_many =
                || MapError(format!("it has over {NODES} nodes; choose a part with --bbox"));
            (places.len() <= NODES).then_some(()).ok_or_else(too_many)
        })?;
        let (mut ways, mut multipolygons) = (BTreeMap::new(), BTreeMap::new());
        each(bytes, |element| {
            match element {
                Element::Way { id, nodes, tags }
                    if nodes.iter().any(|it| places.contains_key(it)) =>
                {
                    ways.insert(id, (nodes, tags));
                }
                Element::Relation { id, ways, tags }
                    if tags.get("type") == Some("multipolygon") =>
                {
                    multipolygons.insert(id, (ways, tags));
                }
                _ => {}
            }
            Ok(())
        })?;
        let extent = |keys: &[&str]| {
            let ways = ways.values().filter(|(_, tags)| keys.iter().any(|key| tags.has(key)));
            Bounds::around(
                ways.flat_map(|(nodes, _)| nodes).filter_map(|it| places.get(it)).copied(),
            )
        };
        let stated = stated.map(|stated| {
            let overhang = extent(&["building"]).and_then(|it| it.within(stated.grown(OVERHANG_M)));
            overhang.map_or(stated, |overhang| stated.union(overhang))
        });
        let built = extent(&["building", "highway"]).map(|built| built.grown(5.0));
        let bounds =
            built.and_then(|built| wanted.or(stated).map_or(Some(built), |it| it.within(built)));
        let bounds = bounds.ok_or_else(|| {
            MapError::new(match wanted {
                Some(_) => {
                    "it has no streets or buildings in that box, which is WEST,SOUTH,EAST,NORTH"
                }
                None => "it has no streets or buildings; is it cut off?",
            })
        })?;
        Ok(Self { bounds, places, nodes, ways, multipolygons })
    }
}

/// Joins lines that share an end. Unless they may `turn`, each keeps its direction.
pub(super) fn chains<'a>(lines: impl Iterator<Item = &'a Vec<i64>>, turn: bool) -> Vec<Vec<i64>> {
    let mut lines: Vec<_> = lines.filter(|line| line.len() > 1).map(Some).collect();
    let mut ends = HashMap::<i64, Vec<usize>>::new();
    for (index, line) in lines.iter().flatten().enumerate() {
        [line[0], line[line.len() - 1]]
            .iter()
            .for_each(|&end| ends.entry(end).or_default().push(index));
    }
    let mut chains = Vec::new();
    for first in 0..lines.len() {
        let Some(mut chain) = lines[first].take().cloned() else { continue };
        // It grows at its end, and then, turned round, at its start.
        for backwards in [false, true] {
            while let Some(&end) = chain.last().filter(|&&end| end != chain[0]) {
                let fits = |line: &mut &Vec<i64>| turn || (line[0] == end) != backwards;
                let Some(line) = ends[&end].iter().find_map(|&it| lines[it].take_if(fits)) else {
                    break;
                };
                match line[0] == end {
                    true => chain.extend(&line[1..]),
                    false => chain.extend(line.iter().rev().skip(1)),
                }
            }
            chain.reverse();
        }
        chains.push(chain);
    }
    chains
}
