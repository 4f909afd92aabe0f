//! From an extract's nodes, ways and relations to a plan.

use std::collections::HashSet;

use glam::{DVec2, Vec2};

use super::{
    bounds::Place,
    element::Tags,
    extract::{Extract, Line, Multipolygon, Way},
    gaps::{Closing, Gaps},
    geometry::{Rect, Ring},
    outline::Outline,
    tags::{self, Coat},
    water::{Shores, Water},
};
use crate::map::{
    Details, Ground, MapError, Omission, Service, Shape,
    halls::{Hall, area_m2},
    plan::{Plan, short_name},
};

const CREDIT: &str = "© OpenStreetMap contributors";
/// The floor areas of public buildings that are opened up, and of small ones that may be locked.
const HALL_M2: [f32; 2] = [100.0, 12_000.0];
const VAULT_M2: [f32; 2] = [60.0, 450.0];
const VAULTS: usize = 16;
/// On coarser cells no wall or door can be told from the next.
const FINE_M: f32 = 1.0;
/// Areas are cut off this far outside the map.
const SPARE_M: f64 = 500.0;

fn narrowed(points: &[DVec2]) -> Vec<Vec2> {
    points.iter().map(|it| it.as_vec2()).collect()
}

struct Drawing<'a, P> {
    plan: Plan,
    area: Rect,
    project: P,
    shores: Shores<'a>,
    /// The nodes that are tagged as fords.
    fords: HashSet<Place>,
    /// Each with its area, for within a coat the larger go under the smaller.
    shapes: Vec<(Coat, f32, Shape)>,
    labels: Vec<(u8, Vec2, String)>,
    vaults: Vec<Vec<Vec2>>,
}

impl<P: Fn(Place) -> DVec2 + Copy> Drawing<'_, P> {
    fn points(&self, line: &[Option<Place>]) -> impl Iterator<Item = DVec2> {
        line.iter().flatten().copied().map(self.project)
    }

    fn touches(&self, lines: &[Line]) -> bool {
        self.area.touches(lines.iter().flat_map(|line| self.points(line)))
    }

    fn omit(&mut self, cause: Omission) {
        self.plan.omissions.add(cause, 1);
    }

    fn place(&mut self, at: Vec2, tags: &Tags) {
        if !self.area.touches([at.as_dvec2()].into_iter()) {
            return;
        }
        self.labels.extend(tags::fame(tags).map(|(rank, name)| (rank, at, name.into())));
        if let Some(trade) = tags::trade(tags) {
            let name = tags.get("name").map(short_name);
            self.plan.details.services.push(Service { trade, name, at });
        }
        self.plan.trees.extend((tags.get("natural") == Some("tree")).then_some(at));
    }

    fn water(&mut self, water: Water) {
        water.omission.into_iter().for_each(|cause| self.omit(cause));
        if !water.rings.is_empty() {
            let rings: Vec<_> = water.rings.iter().map(|ring| narrowed(ring)).collect();
            self.shapes.push((Coat::Water, 0.0, Shape::area(Ground::Water, &rings)));
        }
    }

    /// Draws any area but water, and notes its name and service. The first ring is an outer one.
    fn area(&mut self, mut rings: Vec<Ring>, holes: usize, tags: &Tags) {
        rings.iter_mut().filter(|ring| ring.first() == ring.last()).for_each(|it| _ = it.pop());
        rings.retain(|ring| ring.len() > 2);
        let Some(outer) = rings.first().map(|ring| narrowed(ring)) else { return };
        self.place(outer.iter().sum::<Vec2>() / outer.len() as f32, tags);
        let Some((coat, ground)) = tags::area(tags).filter(|it| it.0 != Coat::Water) else {
            return;
        };
        if !rings.iter().any(|ring| self.area.touches(ring.iter().copied())) {
            return;
        }
        let area_m2 = area_m2(&outer).abs();
        if tags.has("building") {
            self.plan.details.buildings += 1;
            self.plan.details.courtyards += holes as u32;
        }
        if coat == Coat::Building && rings.len() == 1 && self.plan.cell_m <= FINE_M {
            let is = |[least, most]: [f32; 2]| (least..most).contains(&area_m2);
            if tags::is_public(tags) && is(HALL_M2) {
                self.plan.halls.push(Hall { ring: outer, locked: false });
            } else if is(VAULT_M2) {
                self.vaults.push(outer);
            }
        }
        let spare = self.area.grown(SPARE_M);
        let rings: Vec<_> = rings.into_iter().map(|ring| narrowed(&spare.clip(ring))).collect();
        self.shapes.push((coat, area_m2, Shape::area(ground, &rings)));
    }

    /// A missing node breaks a line.
    fn line(&mut self, way: &Way) {
        let Some((mut coat, ground, width_m)) = tags::line(&way.tags) else { return };
        let cell_m = self.plan.cell_m;
        if coat == Coat::Barrier && cell_m > FINE_M {
            return self.omit(Omission::Barriers);
        }
        if way.tags.has("highway") && way.line.iter().flatten().any(|it| self.fords.contains(it)) {
            coat = coat.max(Coat::Ford);
        }
        for stretch in way.line.split(Option::is_none) {
            if stretch.len() > 1 && self.area.touches(self.points(stretch)) {
                let points: Vec<_> = self.points(stretch).map(|it| it.as_vec2()).collect();
                // A thinner line would have gaps between its cells.
                self.shapes.push((
                    coat,
                    0.0,
                    Shape::line(ground, width_m.max(1.5 * cell_m), &points),
                ));
                let (middle, fame) = (points[points.len() / 2], tags::fame(&way.tags));
                self.labels.extend(fame.map(|(rank, name)| (rank, middle, name.into())));
            }
        }
    }

    /// Notes why something on the map is not drawn, or not whole. Water speaks for itself.
    fn check(&mut self, tags: &Tags, is_whole: bool) {
        if tags::is_drawn(tags) && tags::is_underground(tags) {
            self.omit(Omission::Underground);
        } else if !is_whole && tags::is_drawn(tags) && !is_lake(tags) && !tags::is_coast(tags) {
            self.omit(Omission::Parts);
        }
    }

    fn way(&mut self, way: &Way) {
        let (lines, tags) = (std::slice::from_ref(&way.line), &way.tags);
        // A broken shore can put water on a map that it does not touch.
        if is_lake(tags) && !way.is_outer_ring && (way.is_closed || tags::line(tags).is_none()) {
            self.water(self.shores.lake(lines, &[]));
        }
        if !self.touches(lines) {
            return;
        }
        self.check(tags, !way.line.contains(&None));
        let is_area = way.is_closed || tags.has("building");
        if is_area && !way.is_outer_ring {
            // A ring is closed across its missing nodes.
            self.area(vec![self.points(&way.line).collect()], 0, tags);
        }
        if !(is_area && tags::area(tags).is_some()) || tags.has("barrier") {
            self.line(way);
        }
    }

    fn multipolygon(&mut self, Multipolygon { outers, inners, tags }: &Multipolygon) {
        if is_lake(tags) {
            self.water(self.shores.lake(outers, inners));
        }
        if !self.touches(outers) {
            return;
        }
        let [outer, inner] = [outers, inners].map(|lines| {
            let mut outline = Outline::default();
            outline.add(lines.iter(), self.project);
            Gaps::new(&outline, false, None).close(Closing::Across)
        });
        let has_all = outers.iter().chain(inners).all(|line| line.iter().any(Option::is_some));
        self.check(tags, has_all && outer.guesses.is_empty() && inner.guesses.is_empty());
        if outer.rings.iter().any(|ring| ring.len() > 2) {
            let holes = inner.rings.len();
            self.area([outer.rings, inner.rings].concat(), holes, tags);
        }
    }

    fn finish(mut self) -> Plan {
        self.shapes.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        let plan = &mut self.plan;
        for (coat, _, shape) in self.shapes {
            if coat == Coat::Passage { &mut plan.passages } else { &mut plan.shapes }.push(shape);
        }
        self.labels.sort_by_key(|label| label.0);
        plan.labels = self.labels.into_iter().map(|(_, at, name)| (at, name)).collect();
        let stride = self.vaults.len().div_ceil(VAULTS).max(1);
        let vaults = self.vaults.into_iter().step_by(stride);
        plan.halls.extend(vaults.map(|ring| Hall { ring, locked: true }));
        self.plan
    }
}

fn is_lake(tags: &Tags) -> bool {
    tags::area(tags).is_some_and(|(coat, _)| coat == Coat::Water)
}

pub(super) fn draw(extract: &Extract, name: &str) -> Result<Plan, MapError> {
    let Extract { bounds, nodes, ways, multipolygons, omissions, .. } = extract;
    let (cell_m, project) = (bounds.cell_m()?, bounds.projection());
    let details = Details { name: name.into(), credit: Some(CREDIT.into()), ..Details::default() };
    let (size, omissions) = (bounds.size(cell_m), omissions.clone());
    let extent_m = size.as_dvec2() * f64::from(cell_m);
    let is_ford = |tags: &Tags| tags.has("ford") || tags.get("highway") == Some("ford");
    let mut drawing = Drawing {
        plan: Plan { details, size, cell_m, omissions, ..Plan::default() },
        area: Rect::sized(extent_m),
        project,
        shores: Shores::new(extract, extent_m),
        fords: nodes.iter().filter(|(_, tags)| is_ford(tags)).map(|(at, _)| *at).collect(),
        shapes: Vec::new(),
        labels: Vec::new(),
        vaults: Vec::new(),
    };
    drawing.water(drawing.shores.sea());
    nodes.iter().for_each(|(at, tags)| drawing.place(project(*at).as_vec2(), tags));
    ways.iter().filter(|way| !way.tags.is_empty()).for_each(|way| drawing.way(way));
    multipolygons.iter().for_each(|it| drawing.multipolygon(it));
    Ok(drawing.finish())
}
