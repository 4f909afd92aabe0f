//! Chooses which walkers to send to one connection, within its budget.

use bastide_protocol::{Area, Point, Tick};

use super::{CrowdReplicator, layer::Layer, record, region_update::OVERLAP_M};
use crate::{
    Listener,
    reckoning::{bits::Writer, deliveries::Deliveries, section},
    replication::SECTION_BYTES,
};

/// The most figures of one layer that a listener is told of: the nearest.
const IN_VIEW: usize = 4096;
/// One that is known is kept to this many times the range, so that the edge does not flicker.
const KEPT_BEYOND: f32 = 1.1;
/// When an area stops coming by relay, the listener still has all that is older than this. So for
/// as long again it is told only the news, and a hiccup does not cost a whole view.
const BRIDGE_S: f32 = 0.8;

/// An area that is told directly.
struct Patch {
    area: Area,
    /// The first tick after it stopped coming by relay, which is `None` until that is known.
    since: Option<Tick>,
}

/// What a listener knows of one layer.
#[derive(Default)]
struct LayerFeed {
    deliveries: Deliveries,
    /// The layer, and the tick of it, with which the deliveries are level.
    level: Option<(usize, Option<Tick>)>,
}

fn squared_m2([x, y]: Point, eyes: &[Point]) -> f32 {
    let squares = eyes.iter().map(|eye| (eye[0] - x).powi(2) + (eye[1] - y).powi(2));
    squares.fold(f32::MAX, f32::min)
}

impl LayerFeed {
    /// With `areas`, nothing outside them is told, and nothing new that is older than an area's tick.
    fn catch_up(
        &mut self,
        layer: &Layer,
        range_m: f32,
        eyes: &[Point],
        areas: Option<&[(Area, Tick)]>,
        tick: Tick,
    ) {
        let (near_m2, far_m2) = (range_m.powi(2), (range_m * KEPT_BEYOND).powi(2));
        let is_near =
            |(area, _): &&(Area, _)| eyes.iter().any(|&eye| area.away_m(eye).powi(2) <= far_m2);
        let areas: Option<Vec<_>> = areas.map(|areas| areas.iter().filter(is_near).collect());
        let places =
            if areas.as_ref().is_some_and(Vec::is_empty) { &[][..] } else { &layer.places };
        let mut seen = Vec::new();
        for (index, &place) in places.iter().enumerate() {
            let away_m2 = squared_m2(place, eyes);
            if away_m2 <= far_m2 {
                let entity = &layer.entities[index];
                let known = || self.deliveries.holds(entity.id);
                let has = |(area, oldest): &&(Area, Tick)| {
                    area.contains(place) && (entity.start >= *oldest || known())
                };
                let is_told = areas.as_ref().is_none_or(|areas| areas.iter().any(has));
                seen.extend(
                    (is_told && (away_m2 <= near_m2 || known())).then_some((index, away_m2)),
                );
            }
        }
        if seen.len() > IN_VIEW {
            for (index, away_m2) in &mut seen {
                if self.deliveries.holds(layer.entities[*index].id) {
                    *away_m2 /= KEPT_BEYOND.powi(2);
                }
            }
            seen.select_nth_unstable_by(IN_VIEW, |a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
            seen.truncate(IN_VIEW);
            seen.sort_unstable_by_key(|&(index, _)| index);
        }
        let entities = seen.iter().map(|&(index, _)| &layer.entities[index]);
        self.deliveries.catch_up(entities.map(|entity| (entity.id, entity.version)), tick);
    }
}

/// Brings one connection's [`Scene`](super::Scene) up to date with a [`CrowdReplicator`], over a link that
/// loses, repeats and reorders. When not all fits, the front layer goes first, and within a layer
/// what is nearest and has waited longest.
pub struct Feed {
    listener: Listener,
    /// The front and the back.
    lines: [LayerFeed; 2],
    /// If the rest comes by relay, where the public layers are still told.
    patches: Option<Vec<Patch>>,
}

impl Feed {
    pub(super) fn new(listener: Listener) -> Self {
        Self { listener, lines: Default::default(), patches: None }
    }

    pub(super) fn confine(&mut self, areas: Option<Vec<Area>>) {
        let patch = |area: Area| {
            let area = area.grown(OVERLAP_M);
            let since = match &self.patches {
                Some(old) => old.iter().find(|it| it.area == area).and_then(|it| it.since),
                None => Some(Tick(0)),
            };
            Patch { area, since }
        };
        self.patches = areas.map(|areas| areas.into_iter().map(patch).collect());
        self.lines.iter_mut().for_each(|line| line.level = line.level.map(|it| (it.0, None)));
    }

    pub(super) fn write(
        &mut self,
        replicator: &CrowdReplicator,
        tick: Tick,
        resend_after: u64,
        budget_bytes: usize,
        out: &mut Vec<u8>,
    ) {
        let interest = replicator.interests.get(&self.listener);
        let eyes = interest.map_or(&[][..], |interest| &interest.eyes);
        let interest_areas = [interest.map(|it| it.front), interest.and_then(|it| it.back)];
        let bridge = (BRIDGE_S / replicator.tick_s) as u64;
        let told = |Patch { area, since }: &mut Patch| {
            let since = since.get_or_insert(tick).0;
            (*area, Tick(if tick.0 < since + bridge { since.saturating_sub(bridge) } else { 0 }))
        };
        let areas: Option<Vec<_>> =
            self.patches.as_mut().map(|it| it.iter_mut().map(told).collect());
        let mut writer = Writer::new(out);
        let start = writer.length();
        let end = start + 8 * budget_bytes.min(SECTION_BYTES);
        section::write_head(&mut writer);
        let head = writer.length();
        for (line, interest_area) in self.lines.iter_mut().zip(interest_areas) {
            let seen = interest_area.and_then(|it| Some((it, replicator.layers.get(it.layer)?)));
            let level = seen.map(|(interest_area, layer)| (interest_area.layer, layer.tick));
            match seen {
                _ if std::mem::replace(&mut line.level, level) == level => {}
                Some((interest_area, layer)) => {
                    let areas = areas
                        .as_deref()
                        .filter(|_| replicator.public.contains(&interest_area.layer));
                    line.catch_up(layer, interest_area.range_m, eyes, areas, tick);
                }
                None => line.deliveries.catch_up(std::iter::empty(), tick),
            }
            let deliveries = &mut line.deliveries;
            let find = |id| {
                let (_, layer) = seen.filter(|_| deliveries.holds(id))?;
                layer.find(id).map(|index| (&layer.entities[index], layer.places[index]))
            };
            let away_m = |id| match find(id) {
                Some((_, place)) if !eyes.is_empty() => squared_m2(place, eyes).sqrt(),
                _ => 0.0,
            };
            let mut ids = deliveries.due(tick, resend_after, away_m);
            writer.fill(end, &mut ids, |writer, &id| {
                let Some((entity, _)) = find(id) else { return record::write_removal(writer, id) };
                let has_corners = deliveries.arrived(id) >= Some(entity.corners_since);
                replicator.write_record(writer, entity, tick, has_corners);
            });
            if !ids.is_empty() {
                deliveries.sent(tick, ids);
            }
        }
        if writer.length() == head {
            writer.truncate(start);
        }
    }

    pub(super) fn handle_ack(&mut self, tick: Tick) {
        self.lines.iter_mut().for_each(|line| line.deliveries.handle_ack(tick));
    }
}
