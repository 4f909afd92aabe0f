//! The nodes, ways and multipolygons of an extract with their places, and the box of its map.

use std::collections::HashSet;

use glam::IVec2;

use super::{
    Bounds,
    bounds::{Place, unwrapped},
    element::{Course, Member, Record, Tags},
    error::ExtractError,
    store::{Store, check_parts, find},
    tags,
};
use crate::map::{Omission, Omissions};

/// A file's own box grows by up to this, to take in the buildings on its edge.
pub(super) const OVERHANG_M: f64 = 150.0;

/// The places of a way's nodes, with `None` for each that the file lacks.
pub(super) type Line = Vec<Option<Place>>;

pub(super) struct Way {
    pub line: Line,
    pub is_closed: bool,
    /// Whether a multipolygon draws its area, with the holes.
    pub is_outer_ring: bool,
    pub tags: Tags,
}

pub(super) struct Multipolygon {
    pub outers: Vec<Line>,
    pub inners: Vec<Line>,
    pub tags: Tags,
}

pub(super) struct Extract {
    /// What the map shows.
    pub bounds: Bounds,
    /// Where the file is taken to have everything. A shore that ends outside this merely leaves it.
    pub covered: Bounds,
    /// The nodes that have tags.
    pub nodes: Vec<(Place, Tags)>,
    pub ways: Vec<Way>,
    pub multipolygons: Vec<Multipolygon>,
    pub omissions: Omissions,
}

fn is_built(tags: &Tags) -> bool {
    tags.has("building") || tags.has("highway")
}

fn places(store: &Store, course: &Course) -> impl Iterator<Item = Option<IVec2>> {
    // Ids cannot be matched with places unless there is one for each.
    let has_ids = course.nodes.len() == course.len();
    let mut last = 0;
    (0..course.len()).map(move |index| {
        let of_node = || {
            last = find(&store.nodes, *course.nodes.get(index).filter(|_| has_ids)?, last)?;
            store.nodes[last].body
        };
        course.places.get(index).copied().flatten().or_else(of_node)
    })
}

/// A longitude near the map.
fn meridian(store: &Store) -> Option<i64> {
    let ways = store.ways.iter().filter(|way| is_built(&way.tags));
    let members = store.relations.iter().filter(|it| is_built(&it.tags)).flat_map(|it| &it.body);
    let mut places = ways
        .flat_map(|way| places(store, &way.body))
        .chain(members.flat_map(|member| member.places.iter().copied()))
        .chain(store.nodes.iter().map(|node| node.body));
    places.find_map(|place| Some(place?.x.into()))
}

fn why_empty(store: &Store) -> ExtractError {
    let mut built = store.ways.iter().filter(|way| is_built(&way.tags)).peekable();
    if store.kept.is_some() {
        ExtractError::NoStreetsInBox(store.stated.iter().copied().reduce(Bounds::union))
    } else if store.ways.is_empty() {
        ExtractError::NoStreets
    } else if store.ways.iter().all(|way| way.body.len() == 0) {
        ExtractError::NoOutlines
    } else if store.ways.iter().all(|way| way.tags.is_empty()) {
        ExtractError::NoTags
    } else if built.peek().is_none() {
        ExtractError::NoStreets
    } else if built.all(|way| way.body.len() == 0) {
        ExtractError::NoOutlines
    } else {
        ExtractError::NoNodes
    }
}

fn known(line: &Line) -> usize {
    line.iter().flatten().count()
}

/// Gives ways and multipolygons their places.
struct Resolver<'a> {
    store: &'a Store,
    meridian: i64,
    /// In the order of the store's ways.
    ways: Vec<Way>,
    points: usize,
}

impl Resolver<'_> {
    fn line(&self, places: impl Iterator<Item = Option<IVec2>>) -> Line {
        places.map(|place| Some(unwrapped(place?.as_i64vec2(), self.meridian))).collect()
    }

    fn way(&self, way: &Record<Course>) -> Way {
        let (line, ids) = (self.line(places(self.store, &way.body)), &way.body.nodes);
        let is_closed = matches!(ids[..], [first, .., last] if first == last)
            || matches!(line[..], [Some(first), .., Some(last)] if first == last);
        Way { line, is_closed, is_outer_ring: false, tags: way.tags.clone() }
    }

    fn index(&self, member: &Member) -> Option<usize> {
        self.store.ways.binary_search_by_key(&member.way, |it| it.id).ok()
    }

    fn multipolygon(&mut self, it: &Record<Vec<Member>>) -> Result<Multipolygon, ExtractError> {
        let outers = it.body.iter().filter(|member| !member.is_inner);
        let outers: Vec<_> = outers.filter_map(|member| self.index(member)).collect();
        // The old way to tag a multipolygon is on its outer ways.
        let tags = match outers.first() {
            Some(&first) if it.tags.len() == 1 + usize::from(it.tags.has("name")) => {
                self.ways[first].tags.clone()
            }
            _ => it.tags.clone(),
        };
        let area = tags::area(&tags);
        for index in outers {
            let way = &mut self.ways[index];
            way.is_outer_ring |= area.is_some() && tags::area(&way.tags) == area;
        }
        let mut polygon = Multipolygon { outers: Vec::new(), inners: Vec::new(), tags };
        let mut seen = HashSet::new();
        for member in it.body.iter().filter(|member| seen.insert(member.way)) {
            let given = self.line(member.places.iter().copied());
            let of_way = self.index(member).map(|index| &self.ways[index].line);
            self.points += of_way.map_or(0, Vec::len);
            check_parts(self.points)?;
            let line = of_way.filter(|line| known(line) >= known(&given)).cloned().unwrap_or(given);
            if member.is_inner { &mut polygon.inners } else { &mut polygon.outers }.push(line);
        }
        Ok(polygon)
    }
}

impl Extract {
    pub fn new(store: Store, wanted: Option<Bounds>) -> Result<Self, ExtractError> {
        let meridian = wanted.map(|it| it.low.x).or_else(|| meridian(&store)).unwrap_or(0);
        let mut resolver = Resolver { store: &store, meridian, ways: Vec::new(), points: 0 };
        resolver.ways = store.ways.iter().map(|way| resolver.way(way)).collect();
        let relations =
            store.relations.iter().filter(|it| it.tags.get("type") == Some("multipolygon"));
        let multipolygons = relations.map(|relation| resolver.multipolygon(relation));
        let multipolygons = multipolygons.collect::<Result<Vec<_>, _>>()?;
        let ways = resolver.ways;

        let lines = || {
            let outers = multipolygons
                .iter()
                .flat_map(|it| it.outers.iter().map(move |line| (line, &it.tags)));
            ways.iter().map(|way| (&way.line, &way.tags)).chain(outers)
        };
        let extent = |has: fn(&Tags) -> bool| {
            let lines = lines().filter(|(_, tags)| has(tags));
            Bounds::around(lines.flat_map(|(line, _)| line).flatten().copied())
        };
        let built = extent(is_built).ok_or_else(|| why_empty(&store))?.grown(5.0);
        let stated =
            store.stated.iter().filter_map(|it| it.unwrapped(meridian)).reduce(Bounds::union);
        let own = stated.map(|stated| {
            let buildings = extent(|tags| tags.has("building"));
            let overhang = buildings.and_then(|it| it.within(stated.grown(OVERHANG_M)));
            overhang.map_or(stated, |overhang| stated.union(overhang))
        });
        let cut =
            |whole: Bounds, by: Option<Bounds>| by.and_then(|it| it.within(whole)).unwrap_or(whole);
        let bounds = match wanted {
            Some(wanted) => wanted.within(built).ok_or_else(|| {
                ExtractError::NoStreetsInBox(if store.kept.is_some() {
                    stated
                } else {
                    Some(built)
                })
            })?,
            None => cut(built, own),
        };
        let covered = cut(cut(built, stated), store.kept);

        let mut omissions = Omissions::default();
        omissions.add(Omission::OldVersions, store.superseded);
        if store.kept.is_none() {
            let ways = ways.iter().filter(|way| known(&way.line) == 0).map(|way| &way.tags);
            let polygons = multipolygons.iter();
            let polygons =
                polygons.filter(|it| it.outers.iter().chain(&it.inners).all(|it| known(it) == 0));
            let placeless = ways.chain(polygons.map(|it| &it.tags));
            omissions.add(Omission::NoPlaces, placeless.filter(|it| tags::is_drawn(it)).count());
        }
        let nodes = store.nodes.into_iter().filter(|node| !node.tags.is_empty());
        let nodes =
            nodes.filter_map(|it| Some((unwrapped(it.body?.as_i64vec2(), meridian), it.tags)));
        Ok(Self { bounds, covered, nodes: nodes.collect(), ways, multipolygons, omissions })
    }

    /// The segments of the ways whose tags pass `has`, where both ends are known.
    pub fn segments(&self, has: fn(&Tags) -> bool) -> impl Iterator<Item = [Place; 2]> {
        let ways = self.ways.iter().filter(move |way| has(&way.tags));
        ways.flat_map(|way| way.line.array_windows()).filter_map(|&[a, b]| Some([a?, b?]))
    }
}
