//! The text of `/metrics`: the counters, and gauges that are read when it is asked for.

use std::sync::atomic::Ordering::Relaxed;

use bastide_protocol::RegionInfo;
use prometheus::{GaugeVec, Opts, Registry, TextEncoder};

use super::Http;
use crate::ops::{Ops, metrics::registered, shares::CORE};

/// A gauge's name, what it shows, and where that is found.
type Gauge = (&'static str, &'static str, fn(&RegionInfo) -> usize);

const GAUGES: [Gauge; 7] = [
    ("load", "Entities in a region", |it| it.load as usize),
    ("worker", "The worker to which a region is dealt", |it| it.worker as usize),
    ("node", "The node that it is leased to, or 0", |it| it.node.unwrap_or(0) as usize),
    ("subscribers", "Volunteers who see into a region", |it| it.subscribers as usize),
    ("relayed", "Those of them who have it by relay", |it| it.relayed as usize),
    ("super_nodes", "Its super-node and its standby", |it| {
        it.super_node.iter().chain(&it.standby).count()
    }),
    ("cliques", "Its cliques", |it| it.cliques.len()),
];

pub(super) fn text(http: &Http) -> String {
    let (Ops { shares, load, metrics, .. }, registry) = (&*http.ops, Registry::new());
    let gauges = |name: &str, help: &str, labels: &[&str]| {
        registered(&registry, GaugeVec::new(Opts::new(format!("bastide_{name}"), help), labels))
    };
    let nodes = http.cluster.members.borrow().members.len();
    for (name, help, value) in [
        ("connections", "Clients that are connected", http.matches.presence.count() as f64),
        ("matches", "Matches that this node hosts", shares.matches.held() as f64),
        ("memory_claimed_bytes", "Memory that is charged to players", shares.memory.held() as f64),
        (
            "cpu_claimed_cores",
            "What real-time matches need",
            shares.cpu.held() as f64 / CORE as f64,
        ),
        ("slowed_matches", "Matches that run slower than real time", load.slowed.len() as f64),
        ("load", "The share of the cores that it expects to need", load.forecast().into()),
        ("nodes", "Nodes in the cluster", nodes as f64),
        ("ready", "1 if it takes newcomers", u8::from(http.unready().is_none()).into()),
    ] {
        gauges(name, help, &[]).with_label_values::<&str>(&[]).set(value);
    }
    let (config, seconds) = (&http.ops.config, |ms: u64| ms as f64 / 1000.0);
    let expiry = http.ops.identity.given().map_or(0, |it| it.expiry_s()) as f64;
    let backup_age =
        seconds(bastide_store::now_ms().saturating_sub(metrics.last_backup_ms.load(Relaxed)));
    let has_backups = config.backups.every_hours > 0.0;
    for (name, help, value) in [
        (
            "certificate_expiry_timestamp_seconds",
            "When the host's certificate expires, or 0 while there is none yet",
            config.has_certificate().then_some(expiry),
        ),
        (
            "backup_age_seconds",
            "The time since the last scheduled backup, or since the start if there is none",
            has_backups.then_some(backup_age),
        ),
        (
            "backup_period_seconds",
            "The time that should be between backups",
            has_backups.then_some(config.backups.every_hours * 3600.0),
        ),
        (
            "disk_free_bytes",
            "The room on the disk of the data folder",
            config.data.as_ref().and_then(|it| fs4::available_space(it).ok()).map(|it| it as f64),
        ),
    ] {
        value.inspect(|&it| gauges(name, help, &[]).with_label_values::<&str>(&[]).set(it));
    }
    for (name, help, read) in GAUGES {
        let gauges = gauges(&format!("region_{name}"), help, &["match", "region"]);
        for entry in http.matches.regions.latest.iter().filter(|entry| entry.is_public) {
            for region in &entry.regions {
                let labels = [entry.key().to_string(), region.id.to_string()];
                gauges.with_label_values(&labels).set(read(region) as f64);
            }
        }
    }
    let families = [registry.gather(), metrics.registry.gather()].concat();
    TextEncoder::new().encode_to_string(&families).unwrap_or_default()
}
