//! Collects a file's elements, and merges the copies of each.

use std::collections::HashSet;

use glam::IVec2;

use super::{
    Bounds,
    element::{Course, Element, Member, Record},
    error::ExtractError,
    source,
};

const NODES: usize = 8_000_000;
/// The most ways, relations, points of ways, members and tags, all counted together.
pub(super) const PARTS: usize = 40_000_000;
/// Of a file with more nodes than this, only the surroundings of a box are kept.
const WHOLE_NODES: usize = 2_000_000;
/// How far those surroundings reach.
const MARGIN_M: f64 = 2000.0;

/// Each list is in the order of its ids, so that all encodings give the same map.
#[derive(Default)]
pub(super) struct Store {
    /// The boxes that the file says it covers.
    pub stated: Vec<Bounds>,
    /// The surroundings that were kept, unless all was.
    pub kept: Option<Bounds>,
    pub nodes: Vec<Record<Option<IVec2>>>,
    pub ways: Vec<Record<Course>>,
    pub relations: Vec<Record<Vec<Member>>>,
    /// How many copies gave way to a later version.
    pub superseded: usize,
    parts: usize,
}

/// The index of an id. It looks around `near` first, since a way's nodes were mostly made together.
pub(super) fn find<T>(records: &[Record<T>], id: i64, near: usize) -> Option<usize> {
    let search = |records: &[Record<T>]| records.binary_search_by_key(&id, |it| it.id).ok();
    let first = near.saturating_sub(16);
    let around = records.get(first..near + 16).and_then(search);
    around.map(|index| first + index).or_else(|| search(records))
}

pub(super) fn check_parts(count: usize) -> Result<(), ExtractError> {
    let too_many = ExtractError::TooMany { what: "points, members and tags", limit: PARTS };
    (count <= PARTS).then_some(()).ok_or(too_many)
}

fn check_nodes(count: usize, limit: usize) -> Result<(), ExtractError> {
    (count <= limit).then_some(()).ok_or(ExtractError::TooMany { what: "nodes", limit })
}

/// Keeps the latest version of each element, unless it is deleted. Copies of one version, such as
/// Overpass's `out body` and `out skel`, complete each other. Gives how many were superseded.
fn merge<T>(records: &mut Vec<Record<T>>, complete: fn(&mut T, &mut T)) -> usize {
    let mut superseded = 0;
    records.sort_by_key(|it| (it.id, it.version));
    records.dedup_by(|later, kept| {
        if later.id != kept.id {
            return false;
        }
        std::mem::swap(later, kept);
        let earlier = later;
        if earlier.version == 0 || earlier.version == kept.version {
            kept.is_deleted |= earlier.is_deleted;
            if earlier.tags.len() > kept.tags.len() {
                std::mem::swap(&mut kept.tags, &mut earlier.tags);
            }
            complete(&mut kept.body, &mut earlier.body);
        } else {
            superseded += 1;
        }
        true
    });
    records.retain(|it| !it.is_deleted);
    superseded
}

fn complete_places(places: &mut Vec<Option<IVec2>>, other: &mut Vec<Option<IVec2>>) {
    if places.is_empty() {
        std::mem::swap(places, other);
    } else if places.len() == other.len() {
        places.iter_mut().zip(other).for_each(|(place, other)| *place = place.or(*other));
    }
}

fn complete_course(course: &mut Course, other: &mut Course) {
    if course.nodes.is_empty() {
        std::mem::swap(&mut course.nodes, &mut other.nodes);
    }
    complete_places(&mut course.places, &mut other.places);
}

fn complete_members(members: &mut Vec<Member>, others: &mut Vec<Member>) {
    if members.is_empty() {
        std::mem::swap(members, others);
    }
    let pairs = members.iter_mut().zip(others).filter(|(a, b)| a.way == b.way);
    pairs.for_each(|(member, other)| complete_places(&mut member.places, &mut other.places));
}

/// The ids of what a map of a box needs.
#[derive(Default)]
struct Selection {
    nodes: HashSet<i64>,
    ways: HashSet<i64>,
    relations: HashSet<i64>,
}

impl Selection {
    /// The nodes in `kept`, the ways through them, and those ways' multipolygons with all members.
    fn read(bytes: &[u8], kept: Bounds) -> Result<Self, ExtractError> {
        let (mut chosen, mut members) = (Self::default(), Vec::new());
        let is_near = |places: &[Option<IVec2>]| places.iter().flatten().any(|&it| kept.holds(it));
        source::read(bytes, &mut |element| {
            match element {
                Element::Node(it) if is_near(&[it.body]) => _ = chosen.nodes.insert(it.id),
                Element::Relation(it) if it.tags.get("type") == Some("multipolygon") => {
                    members.extend(it.body.iter().map(|member| (it.id, member.way)));
                    if it.body.iter().any(|member| is_near(&member.places)) {
                        chosen.relations.insert(it.id);
                    }
                }
                _ => {}
            }
            check_nodes(chosen.nodes.len(), NODES).and(check_parts(members.len()))
        })?;
        source::read(bytes, &mut |element| {
            if let Element::Way(Record { id, body, .. }) = element
                && (is_near(&body.places) || body.nodes.iter().any(|it| chosen.nodes.contains(it)))
            {
                chosen.ways.insert(id);
            }
            check_parts(chosen.ways.len())
        })?;
        let near = members.iter().filter(|(_, way)| chosen.ways.contains(way));
        chosen.relations.extend(near.map(|(relation, _)| relation));
        let needed = members.iter().filter(|(relation, _)| chosen.relations.contains(relation));
        chosen.ways.extend(needed.map(|(_, way)| way));
        Ok(chosen)
    }
}

impl Store {
    pub fn read(bytes: &[u8], wanted: Option<Bounds>) -> Result<Self, ExtractError> {
        Self::read_whole_up_to(wanted.map_or(NODES, |_| WHOLE_NODES), bytes, wanted)
    }

    fn read_whole_up_to(
        nodes: usize,
        bytes: &[u8],
        wanted: Option<Bounds>,
    ) -> Result<Self, ExtractError> {
        let mut store = match (Self::whole(bytes, nodes), wanted) {
            (Err(ExtractError::TooMany { .. }), Some(it)) => Self::part(bytes, it.grown(MARGIN_M)),
            (whole, _) => whole,
        }?;
        store.superseded = merge(&mut store.nodes, |place, other| *place = place.or(*other))
            + merge(&mut store.ways, complete_course)
            + merge(&mut store.relations, complete_members);
        Ok(store)
    }

    fn whole(bytes: &[u8], most_nodes: usize) -> Result<Self, ExtractError> {
        let mut store = Self::default();
        source::read(bytes, &mut |element| store.add(element, most_nodes))?;
        Ok(store)
    }

    /// Elements come in any order, so each step from nodes to relations and back is one reading.
    fn part(bytes: &[u8], kept: Bounds) -> Result<Self, ExtractError> {
        let mut chosen = Selection::read(bytes, kept)?;
        let mut store = Self { kept: Some(kept), ..Self::default() };
        source::read(bytes, &mut |element| match &element {
            Element::Way(it) if chosen.ways.contains(&it.id) => {
                chosen.nodes.extend(&it.body.nodes);
                store.add(element, NODES)
            }
            Element::Relation(it) if chosen.relations.contains(&it.id) => store.add(element, NODES),
            Element::Bounds(_) => store.add(element, NODES),
            _ => Ok(()),
        })?;
        source::read(bytes, &mut |element| match &element {
            Element::Node(it) if chosen.nodes.contains(&it.id) => store.add(element, NODES),
            _ => Ok(()),
        })?;
        Ok(store)
    }

    fn add(&mut self, element: Element, most_nodes: usize) -> Result<(), ExtractError> {
        match element {
            Element::Bounds(it) => {
                self.parts += 1;
                self.stated.push(it);
            }
            Element::Node(it) => {
                self.parts += it.tags.len();
                self.nodes.push(it);
            }
            Element::Way(it) => {
                self.parts += 1 + it.tags.len() + it.body.len();
                self.ways.push(it);
            }
            Element::Relation(it) => {
                let points = it.body.iter().map(|member| 1 + member.places.len());
                self.parts += 1 + it.tags.len() + points.sum::<usize>();
                self.relations.push(it);
            }
        }
        check_nodes(self.nodes.len(), most_nodes).and(check_parts(self.parts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_a_large_file_a_box_keeps_what_is_near_with_all_its_members_and_nodes() {
        let file = b"<osm><relation id='1'><member type='way' ref='1'/><member type='way' ref='2'/>
            <tag k='type' v='multipolygon'/></relation>
            <relation id='2'><member type='way' ref='3'/><tag k='type' v='multipolygon'/></relation>
            <way id='1'><nd ref='1'/><nd ref='2'/></way><way id='2'><nd ref='2'/><nd ref='3'/></way>
            <way id='3'><nd ref='3'/><nd ref='4'/></way><way id='4'><nd lat='0' lon='0'/></way>
            <node id='1' lat='0.01' lon='0'/><node id='2' lat='1' lon='0'/>
            <node id='3' lat='2' lon='0'/><node id='4' lat='3' lon='0'/></osm>";
        let store = Store::read_whole_up_to(3, file, Bounds::of([0.0, 0.0, 0.001, 0.001])).unwrap();
        fn ids<T>(records: &[Record<T>]) -> Vec<i64> {
            records.iter().map(|it| it.id).collect()
        }
        assert_eq!(ids(&store.nodes), [1, 2, 3]);
        assert_eq!(ids(&store.ways), [1, 2, 4]);
        assert_eq!(ids(&store.relations), [1]);
        let whole = Store::read_whole_up_to(3, file, None);
        assert!(matches!(whole, Err(ExtractError::TooMany { limit: 3, .. })));
    }
}
