//! The threads on which real-time matches tick, and how well they keep up.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bastide_protocol::motion::StageCounts;
use tokio::runtime::{Builder, Handle, Runtime};

use crate::metrics::single;

/// Apart from the network's, so that a crowd of handshakes delays no tick and a long tick no packet.
pub(crate) struct TickThreads {
    runtime: Option<Runtime>,
    pub handle: Handle,
}

impl TickThreads {
    pub fn start() -> std::io::Result<Self> {
        let runtime = Builder::new_multi_thread().thread_name("tick").enable_time().build()?;
        Ok(Self { handle: runtime.handle().clone(), runtime: Some(runtime) })
    }
}

impl Drop for TickThreads {
    fn drop(&mut self) {
        // A runtime's own drop blocks, which a task may not.
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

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

/// The sum of all stages' counts since the server started.
#[derive(Default)]
pub(crate) struct Pace([AtomicU64; COUNTERS.len()]);

impl Pace {
    pub fn add(&self, counts: &StageCounts) {
        for (sum, (_, _, read)) in self.0.iter().zip(COUNTERS) {
            sum.fetch_add(read(counts), Relaxed);
        }
    }

    pub fn write(&self, text: &mut String) {
        for (sum, (name, help, _)) in self.0.iter().zip(COUNTERS) {
            single(text, &format!("{name}_total"), "counter", help, sum.load(Relaxed));
        }
    }
}
