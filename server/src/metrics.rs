//! What `/metrics` shows, in Prometheus's text format.

use std::{
    fmt::{Display, Write},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use crate::{node::Node, pace::Pace, shares::CORE};

#[derive(Clone, Copy)]
pub(crate) enum Tally {
    Commands,
    TakeOvers,
    Refusals,
    Retries,
}

/// In the order of [`Tally`].
const TALLIES: [(&str, &str); 4] = [
    ("commands", "Proposals that were committed and answered"),
    ("take_overs", "Matches that this node took from the store"),
    ("refused_connections", "Connections that a limit turned away"),
    ("quic_retries", "Handshakes that had to prove their address"),
];
const BEAT_BUCKETS_US: [u64; 9] = [100, 250, 500, 1000, 2500, 5000, 10_000, 25_000, 50_000];

#[derive(Default)]
pub(crate) struct Metrics {
    pub pace: Pace,
    tallies: [AtomicU64; TALLIES.len()],
    /// By bucket, and last those beyond all.
    beats: [AtomicU64; BEAT_BUCKETS_US.len() + 1],
    beats_us: AtomicU64,
}

/// Begins a family of samples.
pub(crate) fn head(text: &mut String, name: &str, kind: &str, help: &str) {
    let _ = writeln!(text, "# HELP bastide_{name} {help}.\n# TYPE bastide_{name} {kind}");
}

/// A family of one sample.
pub(crate) fn single(text: &mut String, name: &str, kind: &str, help: &str, value: impl Display) {
    head(text, name, kind, help);
    let _ = writeln!(text, "bastide_{name} {value}");
}

impl Metrics {
    pub fn count(&self, tally: Tally) {
        self.tallies[tally as usize].fetch_add(1, Relaxed);
    }

    pub fn note_beat(&self, took: Duration) {
        let took_us = took.as_micros() as u64;
        self.beats[BEAT_BUCKETS_US.partition_point(|&most| most < took_us)].fetch_add(1, Relaxed);
        self.beats_us.fetch_add(took_us, Relaxed);
    }

    fn write_beats(&self, text: &mut String) {
        head(text, "beat_seconds", "histogram", "How long the beats of real-time matches take");
        let bounds = BEAT_BUCKETS_US.map(|us| (us as f64 / 1e6).to_string());
        let mut count = 0;
        for (bound, beats) in bounds.into_iter().chain(["+Inf".into()]).zip(&self.beats) {
            count += beats.load(Relaxed);
            let _ = writeln!(text, "bastide_beat_seconds_bucket{{le=\"{bound}\"}} {count}");
        }
        let sum = self.beats_us.load(Relaxed) as f64 / 1e6;
        let _ =
            writeln!(text, "bastide_beat_seconds_sum {sum}\nbastide_beat_seconds_count {count}");
    }
}

impl Node {
    pub fn metrics_text(&self) -> String {
        let (mut text, nodes) = (String::new(), self.cluster.roll.borrow().members.len());
        for (name, help, value) in [
            ("connections", "Clients that are connected", self.presence.count() as f64),
            ("matches", "Matches that this node hosts", self.shares.matches.held() as f64),
            (
                "memory_claimed_bytes",
                "Memory that is charged to players",
                self.shares.memory.held() as f64,
            ),
            (
                "cpu_claimed_cores",
                "What real-time matches need",
                self.shares.cpu.held() as f64 / CORE as f64,
            ),
            (
                "slowed_matches",
                "Matches that run slower than real time",
                self.load.slowed.len() as f64,
            ),
            ("load", "The share of the cores that it expects to need", self.load.forecast().into()),
            ("nodes", "Nodes in the cluster", nodes as f64),
            ("ready", "1 if it takes newcomers", u8::from(self.unready().is_none()).into()),
        ] {
            single(&mut text, name, "gauge", help, value);
        }
        for ((name, help), count) in TALLIES.into_iter().zip(&self.metrics.tallies) {
            single(&mut text, &format!("{name}_total"), "counter", help, count.load(Relaxed));
        }
        self.metrics.write_beats(&mut text);
        self.metrics.pace.write(&mut text);
        self.regions.write(&mut text);
        text
    }
}
