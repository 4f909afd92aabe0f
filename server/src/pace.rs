//! How well real-time matches keep up, as counters.

use std::{
    fmt::Write,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use bastide_protocol::motion::StageCounts;

use dashmap::DashMap;

use crate::metrics::{head, single};

/// A counter's name, what it counts, and where that is found.
type Counter = (&'static str, &'static str, fn(&StageCounts) -> u64);

const COUNTERS: [Counter; 20] = [
    ("ticks", "Ticks of real-time matches", |it| it.ticks),
    ("late_ticks", "Ticks that ran over 10 ms behind schedule", |it| it.late_ticks),
    ("skipped_ticks", "Ticks' worth of time given up after hitches", |it| it.skipped_ticks),
    ("inputs", "Inputs that were expected", |it| it.inputs),
    ("missing_inputs", "Inputs that were not there in time", |it| it.missing_inputs),
    ("dropped_datagrams", "Datagrams that were malformed or too many", |it| it.dropped_datagrams),
    ("contracts", "Contracts that reckoning published", |it| it.contracts),
    ("frames", "Frames of movement sent", |it| it.frames),
    ("frame_bytes", "Bytes in those frames", |it| it.frame_bytes),
    ("region_splits", "Regions that were split", |it| it.regions.splits),
    ("region_merges", "Pairs of regions that were merged", |it| it.regions.merges),
    ("hand_overs", "Entities that went from one region to another", |it| it.regions.hand_overs),
    ("region_leases", "Regions that were leased to another node", |it| it.regions.leases),
    ("region_recalls", "Times that such a node failed", |it| it.regions.recalls),
    ("relay_chunks", "Chunks signed for super-nodes", |it| it.relay.chunks),
    ("relay_chunk_bytes", "Bytes in those chunks", |it| it.relay.chunk_bytes),
    ("relay_links", "Links ordered between peers", |it| it.relay.links),
    ("relay_appointments", "Super-nodes appointed", |it| it.relay.appointments),
    ("relay_fallbacks", "Times that a peer lost a region's updates", |it| it.relay.fallbacks),
    ("relay_demotions", "Relays demoted", |it| it.relay.demotions),
];

/// The sum of all stages' counts since the server started, and each game's ticks and late ones.
#[derive(Default)]
pub(crate) struct Pace([AtomicU64; COUNTERS.len()], DashMap<&'static str, [u64; 2]>);

impl Pace {
    pub fn add(&self, game: &'static str, counts: &StageCounts) {
        let [ticks, late] = &mut *self.1.entry(game).or_default();
        *ticks += counts.ticks + counts.skipped_ticks;
        *late += counts.late_ticks + counts.skipped_ticks;
        for (sum, (_, _, read)) in self.0.iter().zip(COUNTERS) {
            sum.fetch_add(read(counts), Relaxed);
        }
    }

    pub fn write(&self, text: &mut String) {
        let by_game = [
            ("game_ticks_total", "Ticks that were due"),
            ("game_late_ticks_total", "Those that ran late or not at all"),
        ];
        for (index, (name, help)) in by_game.into_iter().enumerate() {
            head(text, name, "counter", help);
            for entry in &self.1 {
                let _ = writeln!(
                    text,
                    "bastide_{name}{{game=\"{}\"}} {}",
                    entry.key(),
                    entry.value()[index]
                );
            }
        }
        for (sum, (name, help, _)) in self.0.iter().zip(COUNTERS) {
            single(text, &format!("{name}_total"), "counter", help, sum.load(Relaxed));
        }
    }
}
