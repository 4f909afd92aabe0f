//! Chooses when one connection is sent news of the walkers, and which, within its budget.

use bastide_protocol::{Area, Tick};

use super::{
    CrowdReplicator, InterestArea,
    layer_feed::{LayerFeed, Scratch, Sight},
    record,
    record_cache::RecordCache,
    region_update::OVERLAP_M,
};
use crate::{
    Listener,
    reckoning::{bits::Writer, section},
    replication::SECTION_BYTES,
};

/// When an area stops coming by relay, the listener still has all that is older than this. So for
/// as long again it is told only the news, and a hiccup does not cost a whole view.
const BRIDGE_S: f32 = 0.8;
/// A crowd of listeners take turns, each once in the first time, or in the second if there are more than so many.
const TURN_S: [f32; 2] = [0.1, 0.25];
const LARGE_CROWD: usize = 256;
/// Between its turns one is told only when something happens this near to it.
const URGENT_M: f32 = 3.0;
/// Or when so many records did not fit its last frame, which is half a frame's worth.
const BACKLOG: usize = 56;
/// Records are put in order when there is room for fewer than this many bits for each. A listener in a crowd
/// mostly has a frame's worth, and what little is left goes in the next.
const ROOM_BITS: [usize; 2] = [1024, 32];

/// What the feeds of one replicator share.
#[derive(Default)]
pub(super) struct Shared {
    scratch: Scratch,
    /// By layer.
    caches: Vec<RecordCache>,
}

/// An area that is told directly.
struct Patch {
    area: Area,
    /// The first tick after it stopped coming by relay, which is `None` until that is known.
    since: Option<Tick>,
}

/// Brings one connection's [`Scene`](super::Scene) up to date with a [`CrowdReplicator`], over a link that
/// loses, repeats and reorders. When not all fits, the front layer goes first, and within a layer
/// what is nearest and has waited longest.
pub struct Feed {
    listener: Listener,
    /// The front and the back.
    layers: [LayerFeed; 2],
    /// If the rest comes by relay, where the public layers are still told.
    patches: Option<Vec<Patch>>,
    /// When it next writes in a crowd, unless something is urgent.
    turn: Tick,
}

fn turn_ticks(replicator: &CrowdReplicator) -> u64 {
    let turn_s = TURN_S[usize::from(replicator.listeners > LARGE_CROWD)];
    ((turn_s / replicator.tick_s).round() as u64).max(1)
}

impl Feed {
    pub(super) fn new(listener: Listener) -> Self {
        Self { listener, layers: Default::default(), patches: None, turn: Tick(0) }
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
        self.layers.iter_mut().for_each(|feed| feed.renewals = 0);
        self.turn = Tick(0);
    }

    /// The areas that are told directly, each with the oldest news that it is still told of.
    fn direct_areas(&mut self, tick_s: f32, tick: Tick) -> Option<Vec<(Area, Tick)>> {
        let bridge = (BRIDGE_S / tick_s) as u64;
        let told = |Patch { area, since }: &mut Patch| {
            let since = since.get_or_insert(tick).0;
            (*area, Tick(if tick.0 < since + bridge { since.saturating_sub(bridge) } else { 0 }))
        };
        self.patches.as_mut().map(|it| it.iter_mut().map(told).collect())
    }

    /// Whether it is silent at `tick`, for its turn has not come and nothing is urgent.
    fn waits(&mut self, replicator: &CrowdReplicator, front: Option<&Sight>, tick: Tick) -> bool {
        let phase = match self.listener {
            _ if !replicator.is_crowded() => return false,
            Listener::Reel => return false,
            Listener::Spectator => 0,
            Listener::Seat(seat) => u64::from(seat.0),
        };
        if tick >= self.turn {
            let period = turn_ticks(replicator);
            self.turn = Tick(tick.0 + period - (tick.0 + phase) % period);
            return false;
        }
        self.layers.iter().map(|feed| feed.deliveries.due.len()).sum::<usize>() < BACKLOG
            && !front.is_some_and(|sight| self.layers[0].has_news_within(sight, URGENT_M))
    }

    pub(super) fn write(
        &mut self,
        replicator: &CrowdReplicator,
        tick: Tick,
        resend_after: u64,
        budget_bytes: usize,
        out: &mut Vec<u8>,
    ) {
        let interest = replicator.interest(self.listener);
        let areas = self.direct_areas(replicator.tick_s, tick);
        let sight = |InterestArea { layer: index, range_m }| {
            let areas = areas.as_deref().filter(|_| replicator.public.contains(&index));
            let (layer, eyes) = (replicator.layers.get(index)?, &interest?.eyes);
            let crowded =
                Some(replicator.tick_s).filter(|_| replicator.is_crowded() && areas.is_none());
            Some(Sight { index, layer, eyes, range_m, areas, crowded })
        };
        let sights = [interest.map(|it| it.front), interest.and_then(|it| it.back)];
        let sights = sights.map(|area| area.and_then(sight));
        let is_turn = tick >= self.turn;
        if self.waits(replicator, sights[0].as_ref(), tick) {
            return;
        }
        // A busy server reads acknowledgements late, and must not answer that with more work.
        let grace = if replicator.is_crowded() { turn_ticks(replicator) } else { 0 };

        let mut shared = replicator.shared.lock().unwrap_or_else(|it| it.into_inner());
        let Shared { scratch, caches } = &mut *shared;
        caches.resize_with(replicator.layers.len(), RecordCache::default);
        let mut writer = Writer::new(out);
        let start = writer.length();
        let end = start + 8 * budget_bytes.min(SECTION_BYTES);
        section::write_head(&mut writer);
        let head = writer.length();
        for (feed, sight) in self.layers.iter_mut().zip(sights.each_ref().map(Option::as_ref)) {
            feed.catch_up(sight, scratch, tick);
            feed.deliveries.review(
                sight.map(|it| it.layer),
                tick,
                resend_after.saturating_add(grace),
            );
            if let Some(Sight { index, layer, .. }) = sight {
                caches[*index].begin((tick, layer.renewals), layer.slots.ids.len());
            }
            let room_bits = ROOM_BITS[usize::from(replicator.is_crowded())];
            let is_urgent = sight.map(|it| it.index) == interest.map(|it| it.front.layer);
            let is_full = writer.length() + feed.deliveries.due.len() * room_bits > end;
            if is_full && (is_urgent || is_turn || !replicator.is_crowded()) {
                feed.prioritise(sight, tick, end.saturating_sub(writer.length()));
            }
            let count =
                writer.fill(end, &feed.deliveries.due, |writer, due| match sight.zip(due.slot) {
                    Some((sight, slot)) => {
                        let has_corners = feed.deliveries.cornered.has(slot);
                        caches[sight.index].write(
                            (replicator, sight.layer),
                            (slot, has_corners),
                            writer,
                        );
                    }
                    None => record::write_removal(writer, due.id),
                });
            feed.deliveries.sent(tick, count, feed.version);
        }
        if writer.length() == head {
            writer.truncate(start);
        }
    }

    pub(super) fn handle_ack(&mut self, tick: Tick) {
        self.layers.iter_mut().for_each(|feed| feed.deliveries.handle_ack(tick));
    }
}
