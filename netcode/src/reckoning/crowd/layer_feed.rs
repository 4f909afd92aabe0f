//! Keeps one listener level with one layer: who has come into its view, who has left, and who has news.

use std::sync::Arc;

use bastide_protocol::{Area, Point, Tick};

use super::{
    deliveries::Deliveries,
    grid::Listing,
    layer::{Change, Layer},
    slots::SlotSet,
};
use crate::EntityId;

/// The most figures of one layer that a listener is told of: the nearest.
const IN_VIEW: usize = 4096;
/// One that is known is kept to this many times the range, so that the edge does not flicker.
const KEPT_BEYOND: f32 = 1.1;
/// Something this far from the listener is half as urgent as something beside it.
const HALF_URGENT_M: f32 = 20.0;

/// In a crowd it looks for those who have walked into or out of view only this often, or when it has moved
/// this far. It takes them in so much further out.
const SCAN_S: f32 = 1.0;
const SCAN_MARGIN_M: f32 = 6.0;
/// A frame has room for its bits divided by the last of these in records at least, and seldom for more than by the
/// second. The first takes in the frames until a listener's next turn.
const RECORD_BITS: [usize; 3] = [32, 64, 160];

/// Room to work in, which all feeds of a replicator share.
#[derive(Default)]
pub(super) struct Scratch {
    news: Vec<u32>,
    slots: SlotSet,
    gone: Vec<(u32, EntityId)>,
}

/// What a listener sees of a layer.
pub(super) struct Sight<'a> {
    pub index: usize,
    pub layer: &'a Layer,
    pub eyes: &'a [Point],
    pub range_m: f32,
    /// If any, nothing outside them is told, and nothing new that is older than an area's tick.
    pub areas: Option<&'a [(Area, Tick)]>,
    /// The length of a tick, if the listener is one of a crowd.
    pub crowded: Option<f32>,
}

#[derive(Default)]
pub(super) struct LayerFeed {
    pub deliveries: Deliveries,
    /// The layer with which the deliveries are level, and who had its slots then.
    index: Option<usize>,
    ids: Arc<Vec<EntityId>>,
    /// Its renewals and its latest version then.
    pub renewals: u64,
    pub version: u64,
    /// When it last looked at all who are near, and from where, if it then took in all whom it found.
    scanned: Option<(Tick, Point)>,
}

impl Sight<'_> {
    /// Within the first of these squared distances a figure is taken in, and within the second it is kept.
    fn ranges_m2(&self) -> [f32; 2] {
        let kept_m = self.range_m * KEPT_BEYOND;
        let taken_m =
            self.crowded.map_or(self.range_m, |_| kept_m.min(self.range_m + SCAN_MARGIN_M));
        [taken_m * taken_m, kept_m * kept_m]
    }
}

fn squared_m2([x, y]: Point, eyes: &[Point]) -> f32 {
    let squared = |eye: &Point| (eye[0] - x).powi(2) + (eye[1] - y).powi(2);
    match eyes {
        [eye] => squared(eye),
        _ => eyes.iter().map(squared).fold(f32::MAX, f32::min),
    }
}

impl LayerFeed {
    /// Whether anyone within `range_m` has a contract that it has not looked at.
    pub fn has_news_within(&self, sight: &Sight, range_m: f32) -> bool {
        let is_news = |it: &Listing| {
            it.version > self.version && squared_m2(it.place, sight.eyes) <= range_m * range_m
        };
        sight.layer.version > self.version
            && sight.layer.grid.around(sight.eyes, range_m).flatten().any(is_news)
    }

    /// Visits those whom the listener should have but for areas and [`IN_VIEW`], each with its squared distance
    /// and whether it is held.
    #[inline]
    fn scan(&self, sight: &Sight, mut visit: impl FnMut(&Listing, f32, bool)) {
        let (&Sight { layer, eyes, range_m, .. }, held) = (sight, &self.deliveries.held);
        let ranges_m2 = sight.ranges_m2();
        for run in layer.grid.around(eyes, range_m * KEPT_BEYOND) {
            for listing in run {
                let (away_m2, is_held) = (squared_m2(listing.place, eyes), held.has(listing.slot));
                if away_m2 <= ranges_m2[usize::from(is_held)] {
                    visit(listing, away_m2, is_held);
                }
            }
        }
    }

    /// Puts those whom the listener should have into `level` if it has their latest contracts, and the others
    /// into `news`. Gives whether that is all who are in range.
    fn look(&self, sight: &Sight, level: &mut SlotSet, news: &mut Vec<u32>) -> bool {
        let (mut count, slots) = (0, sight.layer.slots.ids.len());
        let sort = |listing: &Listing, is_held: bool, level: &mut SlotSet, news: &mut Vec<u32>| {
            match is_held && listing.version <= self.version {
                true => drop(level.insert(listing.slot)),
                false => news.push(listing.slot),
            }
        };
        if sight.areas.is_none() {
            level.reset(slots);
            self.scan(sight, |listing, _, is_held| {
                count += 1;
                sort(listing, is_held, level, news);
            });
        }
        let selects = sight.areas.is_some() || count > IN_VIEW;
        if selects {
            level.reset(slots);
            news.clear();
            self.select(sight)
                .iter()
                .for_each(|(listing, _, is_held)| sort(listing, *is_held, level, news));
        }
        !selects
    }

    /// Those of a scan who are in the areas, and of those the nearest.
    fn select(&self, sight: &Sight) -> Vec<(Listing, f32, bool)> {
        let (&Sight { layer, eyes, range_m, .. }, mut seen) = (sight, Vec::new());
        let is_near = |(area, _): &&(Area, _)| {
            eyes.iter().any(|&eye| area.away_m(eye) <= range_m * KEPT_BEYOND)
        };
        let areas: Option<Vec<_>> = sight.areas.map(|areas| areas.iter().filter(is_near).collect());
        if areas.as_ref().is_some_and(Vec::is_empty) {
            return seen;
        }
        self.scan(sight, |&listing, away_m2, is_held| {
            let is_fresh =
                |oldest| layer.in_slot(listing.slot).is_some_and(|it| it.start >= oldest);
            let has =
                |it: &&(Area, Tick)| it.0.contains(listing.place) && (is_held || is_fresh(it.1));
            if areas.as_ref().is_none_or(|areas| areas.iter().any(has)) {
                seen.push((
                    listing,
                    if is_held { away_m2 / KEPT_BEYOND.powi(2) } else { away_m2 },
                    is_held,
                ));
            }
        });
        if seen.len() > IN_VIEW {
            seen.select_nth_unstable_by_key(IN_VIEW, |it| (it.1.to_bits(), it.0.slot));
            seen.truncate(IN_VIEW);
        }
        seen
    }

    fn has_same_figure(&self, slot: u32, layer: &Layer) -> bool {
        let ids = &layer.slots.ids;
        Arc::ptr_eq(&self.ids, ids) || self.ids.get(slot as usize) == ids.get(slot as usize)
    }

    /// Finds the news and those who have gone among the layer's changes alone, unless it is time for a scan.
    fn read_changes(
        &self,
        sight: &Sight,
        (news, gone): (&mut Vec<u32>, &mut Vec<(u32, EntityId)>),
        tick: Tick,
    ) -> Option<()> {
        let (&Sight { layer, eyes, .. }, (then, eye)) = (sight, self.scanned?);
        let is_recent = tick.0.saturating_sub(then.0) as f32 * sight.crowded? < SCAN_S
            && squared_m2(eye, eyes) < SCAN_MARGIN_M * SCAN_MARGIN_M;
        let changes =
            layer.changes_after(self.renewals).filter(|_| is_recent && self.renewals > 0)?;
        let [taken_m2, _] = sight.ranges_m2();
        for &Change { slot, place, .. } in changes {
            let is_held = self.deliveries.held.has(slot);
            let is_near = squared_m2(place, eyes) <= taken_m2;
            if is_held | is_near {
                let is_there = layer.versions[slot as usize].contract > 0;
                let stays = is_held && is_there && self.has_same_figure(slot, layer);
                if is_held && !stays {
                    gone.push((slot, self.ids[slot as usize]));
                }
                news.extend((stays || (is_near && is_there)).then_some(slot));
            }
        }
        Some(())
    }

    /// Queues the removal of those whom it holds and who are not among `kept`.
    fn keep_only(&mut self, kept: &SlotSet, gone: &mut Vec<(u32, EntityId)>, tick: Tick) {
        gone.extend(self.deliveries.held.without(kept).map(|it| (it, self.ids[it as usize])));
        self.deliveries.remove(gone, tick);
        gone.clear();
    }

    pub fn catch_up(&mut self, sight: Option<&Sight>, scratch: &mut Scratch, tick: Tick) {
        let Scratch { news, slots, gone } = scratch;
        let index = sight.map(|sight| sight.index);
        if std::mem::replace(&mut self.index, index) != index {
            self.keep_only(&SlotSet::default(), gone, tick);
            self.renewals = 0;
        }
        let Some(sight) = sight.filter(|sight| sight.layer.renewals != self.renewals) else {
            return;
        };
        let (layer, ids) = (sight.layer, &sight.layer.slots.ids);

        if self.read_changes(sight, (news, gone), tick).is_some() {
            self.deliveries.remove(gone, tick);
            gone.clear();
        } else {
            let has_all = self.look(sight, slots, news);
            self.scanned = sight.eyes.first().filter(|_| has_all).map(|&eye| (tick, eye));
            for &slot in news.iter().filter(|&&slot| self.has_same_figure(slot, layer)) {
                slots.insert(slot);
            }
            self.keep_only(slots, gone, tick);
        }
        for slot in news.drain(..) {
            let has_new_corners = layer.versions[slot as usize].corners > self.version;
            self.deliveries.renew((slot, ids[slot as usize]), has_new_corners, tick);
        }
        (self.renewals, self.version) = (layer.renewals, layer.version);
        if !Arc::ptr_eq(&self.ids, ids) {
            self.ids = ids.clone();
        }
    }

    /// Puts first what is nearest and has waited longest. One of a crowd may have thousands due at every frame, so
    /// its records are only parted into a few groups, by how likely they are to fit `room_bits`.
    pub fn prioritise(&mut self, sight: Option<&Sight>, tick: Tick, room_bits: usize) {
        let (due, is_crowded) =
            (&mut self.deliveries.due, sight.is_some_and(|it| it.crowded.is_some()));
        let sight = sight.filter(|sight| !sight.eyes.is_empty());
        for due in due.iter_mut() {
            let away_m = sight.zip(due.slot).and_then(|(sight, slot)| {
                Some(squared_m2(sight.layer.place_of(slot)?, sight.eyes).sqrt())
            });
            let waited = tick.0.saturating_sub(due.since.0) as f32;
            due.slackness = ((away_m.unwrap_or(0.0) + HALF_URGENT_M) / (waited + 1.0)).to_bits();
        }
        if !is_crowded {
            return due.sort_unstable_by_key(|it| (it.slackness, it.id));
        }
        let mut first = &mut due[..];
        for count in RECORD_BITS.map(|bits| room_bits / bits) {
            if count < first.len() {
                first = first.select_nth_unstable_by_key(count, |it| it.slackness).0;
            }
        }
    }
}
