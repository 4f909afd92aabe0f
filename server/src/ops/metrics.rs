//! The counters that `/metrics` shows.

use std::sync::atomic::AtomicU64;

use bastide_netcode::TickCounts;
use prometheus::{
    Histogram, HistogramOpts, IntCounter, IntCounterVec, Opts, Registry, core::Collector,
};

/// A counter's name, what it counts, and where that is found.
type Counter = (&'static str, &'static str, fn(&TickCounts) -> u64);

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
const BEAT_BUCKETS_S: [f64; 9] = [1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3, 5e-3, 0.01, 0.025, 0.05];

pub(crate) struct Metrics {
    pub registry: Registry,
    pub commands: IntCounter,
    pub take_overs: IntCounter,
    pub refused_connections: IntCounter,
    pub quic_retries: IntCounter,
    pub backup_failures: IntCounter,
    pub certificate_failures: IntCounter,
    /// When the last scheduled backup was made, or else when this node started.
    pub last_backup_ms: AtomicU64,
    pub beat_seconds: Histogram,
    real_time: [IntCounter; COUNTERS.len()],
    game_ticks: IntCounterVec,
    game_late_ticks: IntCounterVec,
}

pub(crate) fn registered<M: Collector + Clone + 'static>(
    registry: &Registry,
    metric: prometheus::Result<M>,
) -> M {
    let metric = metric.and_then(|it| registry.register(Box::new(it.clone())).map(|()| it));
    metric.expect("our metrics have valid names, each its own")
}

impl Metrics {
    pub fn new() -> Self {
        let registry = Registry::new();
        let named = |name: &str, help: &str| Opts::new(format!("bastide_{name}_total"), help);
        let counter = |name, help| registered(&registry, IntCounter::with_opts(named(name, help)));
        let by_game =
            |name, help| registered(&registry, IntCounterVec::new(named(name, help), &["game"]));
        let beats = HistogramOpts::new(
            "bastide_beat_seconds",
            "How long the beats of real-time matches take",
        );
        Self {
            commands: counter("commands", "Proposals that were committed and answered"),
            take_overs: counter("take_overs", "Matches that this node took from the store"),
            refused_connections: counter(
                "refused_connections",
                "Connections that a limit turned away",
            ),
            quic_retries: counter("quic_retries", "Handshakes that had to prove their address"),
            backup_failures: counter("backup_failures", "Scheduled backups that failed"),
            certificate_failures: counter(
                "certificate_failures",
                "Orders of a certificate that failed",
            ),
            last_backup_ms: bastide_store::now_ms().into(),
            beat_seconds: registered(
                &registry,
                Histogram::with_opts(beats.buckets(BEAT_BUCKETS_S.into())),
            ),
            real_time: COUNTERS.map(|(name, help, _)| counter(name, help)),
            game_ticks: by_game("game_ticks", "Ticks that were due"),
            game_late_ticks: by_game("game_late_ticks", "Those that ran late or not at all"),
            registry,
        }
    }

    /// Adds what one real-time match has counted since it was last asked.
    pub fn add_counts(&self, game: &str, counts: &TickCounts) {
        self.game_ticks.with_label_values(&[game]).inc_by(counts.ticks + counts.skipped_ticks);
        self.game_late_ticks
            .with_label_values(&[game])
            .inc_by(counts.late_ticks + counts.skipped_ticks);
        for (sum, (_, _, read)) in self.real_time.iter().zip(COUNTERS) {
            sum.inc_by(read(counts));
        }
    }
}
