//! From an extract's nodes, ways and relations to a plan.

use glam::Vec2;

use super::{
    coast,
    element::Tags,
    extract::{Extract, chains},
    tags::{self, Coat},
};
use crate::map::{
    Details, Ground, MapError, Service, Shape,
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

#[derive(Default)]
struct Drawing {
    plan: Plan,
    extent: Vec2,
    /// Each with its area, for within a coat the larger go under the smaller.
    shapes: Vec<(Coat, f32, Shape)>,
    labels: Vec<(u8, Vec2, String)>,
    vaults: Vec<Vec<Vec2>>,
}

impl Drawing {
    fn touches(&self, points: &[Vec2]) -> bool {
        let span = |pick: fn(Vec2, Vec2) -> Vec2| points.iter().copied().reduce(pick);
        span(Vec2::max).is_some_and(|high| high.min_element() >= 0.0)
            && span(Vec2::min).is_some_and(|low| low.cmple(self.extent).all())
    }

    fn place(&mut self, at: Vec2, tags: &Tags) {
        if !self.touches(&[at]) {
            return;
        }
        self.labels.extend(tags::fame(tags).map(|(rank, name)| (rank, at, name.into())));
        if let Some(trade) = tags::trade(tags) {
            let name = tags.get("name").map(short_name);
            self.plan.details.services.push(Service { trade, name, at });
        }
        self.plan.trees.extend((tags.get("natural") == Some("tree")).then_some(at));
    }

    /// Gives whether the tags make it an area.
    fn area(&mut self, mut rings: Vec<Vec<Vec2>>, holes: usize, tags: &Tags) -> bool {
        rings.iter_mut().filter(|ring| ring.first() == ring.last()).for_each(|it| _ = it.pop());
        rings.retain(|ring| ring.len() > 2);
        let Some(outer) = rings.first() else { return true };
        self.place(outer.iter().sum::<Vec2>() / outer.len() as f32, tags);
        let Some((coat, ground)) = tags::area(tags) else { return false };
        if !rings.iter().any(|ring| self.touches(ring)) {
            return true;
        }
        let area_m2 = area_m2(outer).abs();
        if tags.has("building") {
            self.plan.details.buildings += 1;
            self.plan.details.courtyards += holes as u32;
        }
        if coat == Coat::Building && rings.len() == 1 && self.plan.cell_m <= FINE_M {
            let is = |[least, most]: [f32; 2]| (least..most).contains(&area_m2);
            if tags::is_public(tags) && is(HALL_M2) {
                self.plan.halls.push(Hall { ring: outer.clone(), locked: false });
            } else if is(VAULT_M2) {
                self.vaults.push(outer.clone());
            }
        }
        self.shapes.push((coat, area_m2, Shape::area(ground, &rings)));
        true
    }

    fn line(&mut self, points: &[Vec2], tags: &Tags) {
        let Some((coat, ground, width_m)) = tags::line(tags) else { return };
        let cell_m = self.plan.cell_m;
        if points.len() > 1 && self.touches(points) && (coat != Coat::Barrier || cell_m <= FINE_M) {
            // A thinner line would have gaps between its cells.
            self.shapes.push((coat, 0.0, Shape::line(ground, width_m.max(1.5 * cell_m), points)));
            let middle = points[points.len() / 2];
            self.labels.extend(tags::fame(tags).map(|(rank, name)| (rank, middle, name.into())));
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

pub(super) fn draw(extract: &Extract, name: &str) -> Result<Plan, MapError> {
    let Extract { bounds, places, nodes, ways, multipolygons } = extract;
    let (cell_m, project) = (bounds.cell_m()?, bounds.projection());
    let details = Details { name: name.into(), credit: Some(CREDIT.into()), ..Details::default() };
    let plan = Plan { details, size: bounds.size(cell_m), cell_m, ..Plan::default() };
    let mut drawing = Drawing { extent: plan.size.as_vec2() * cell_m, plan, ..Drawing::default() };
    // A missing node breaks a line, but a ring is closed across the gap.
    let points = |ids: &[i64]| -> Vec<_> {
        ids.iter().filter_map(|id| places.get(id).copied().map(&project)).collect()
    };
    let stretches =
        |ids: &[i64]| -> Vec<_> { ids.split(|id| !places.contains_key(id)).map(points).collect() };
    nodes.iter().for_each(|(id, tags)| drawing.place(project(places[id]), tags));
    for (ids, tags) in ways.values() {
        let is_closed = ids.first() == ids.last() || tags.has("building");
        if !(is_closed && drawing.area(vec![points(ids)], 0, tags)) || tags.has("barrier") {
            stretches(ids).iter().for_each(|stretch| drawing.line(stretch, tags));
        }
    }
    for (members, tags) in multipolygons.values() {
        let [outers, inners] = [false, true].map(|inner| {
            let members = members.iter().filter(|member| member.1 == inner);
            let rings = chains(members.filter_map(|(id, _)| Some(&ways.get(id)?.0)), true);
            rings.iter().map(|ring| points(ring)).collect::<Vec<_>>()
        });
        if !outers.is_empty() {
            let holes = inners.len();
            drawing.area([outers, inners].concat(), holes, tags);
        }
    }
    let coasts = ways.values().filter(|(_, tags)| tags.get("natural") == Some("coastline"));
    let coasts = chains(coasts.map(|(ids, _)| ids), false);
    let sea = coast::sea(coasts.iter().flat_map(|it| stretches(it)).collect(), drawing.extent);
    drawing.shapes.push((Coat::Water, f32::MAX, Shape::area(Ground::Water, &sea)));
    Ok(drawing.finish())
}
