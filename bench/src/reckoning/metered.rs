//! A server of one game, with a way to it on which the bytes are counted.

use std::{
    collections::HashMap,
    net::Ipv4Addr,
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

use anyhow::Result;
use bastide_client::Trust;
use bastide_netcode::{Conditions, EntityId, Pose, RealTime, reckoning::Policy};
use bastide_protocol::{Seed, Tick};
use bastide_server::{Config, Server};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{metrics::Metrics, rounded};
use crate::link::Network;

pub type Poses = Vec<(EntityId, Pose)>;

pub struct Metered {
    /// The address that goes round the counted way.
    pub direct: String,
    pub trust: Trust,
    pub network: Network,
    server: Server,
    _data: TempDir,
}

/// The counts at one moment.
pub struct Reading {
    metrics: Metrics,
    /// Down and up.
    bytes: [u64; 2],
    pub at: Instant,
}

impl Metered {
    pub async fn start<G: RealTime>(policy: Policy, round_trip_ms: u64) -> Result<Self> {
        let (mut config, data) = (Config::default(), tempfile::tempdir()?);
        config.listen = (Ipv4Addr::LOCALHOST, 0).into();
        let server = Server::builder(config, data.path().to_owned()).real_time::<G>(policy);
        let server = server.start().await?;
        let (direct, trust) =
            (server.address().to_string(), Trust::Fingerprint(server.fingerprint()));
        let conditions = Conditions::new(Duration::from_millis(round_trip_ms), 0.0);
        let network = Network::start(server.address(), conditions, Seed::from_number(1)).await?;
        Ok(Self { direct, trust, network, server, _data: data })
    }

    pub async fn read(&self) -> Result<Reading> {
        let (metrics, traffic) = (Metrics::of(&self.direct).await?, &self.network.traffic);
        let bytes = [&traffic.down, &traffic.up].map(|flow| flow.bytes.load(Relaxed));
        Ok(Reading { metrics, bytes, at: Instant::now() })
    }

    pub async fn stop(self) {
        self.server.shut_down(None).await;
    }
}

impl Reading {
    /// What a method has cost since `earlier`, for each of so many clients and entities.
    pub fn row(
        &self,
        earlier: &Self,
        method: &str,
        counts: [u32; 2],
        errors_m: Vec<f64>,
    ) -> Result<Value> {
        let [client_s, entity_s] =
            counts.map(|it| (self.at - earlier.at).as_secs_f64() * f64::from(it));
        let [down, up] = [0, 1].map(|way| (self.bytes[way] - earlier.bytes[way]) as f64 / client_s);
        let contracts = self.metrics.since(&earlier.metrics, "contracts")?;
        Ok(json!({
            "method": method, "updates_per_s": rounded(contracts / entity_s),
            "down_bytes_per_s": rounded(down), "up_bytes_per_s": rounded(up),
            "mean_error_m": rounded(errors_m.iter().sum::<f64>() / errors_m.len() as f64),
            "p99_error_m": errors_m.get(errors_m.len() * 99 / 100).copied().map(rounded),
        }))
    }
}

/// How far each entity that was seen was from its true place, in rising order.
pub fn errors_m(
    sights: impl Iterator<Item = (Tick, Poses)>,
    truths: &HashMap<Tick, Poses>,
) -> Vec<f64> {
    let mut errors_m = Vec::new();
    for (tick, seen) in sights {
        for (id, truth) in truths.get(&tick).into_iter().flatten() {
            let Some((_, pose)) = seen.iter().find(|it| it.0 == *id) else { continue };
            let [x, y, z] = [0, 1, 2].map(|axis| pose.position[axis] - truth.position[axis]);
            errors_m.push(f64::from(x.hypot(y).hypot(z)));
        }
    }
    errors_m.sort_by(f64::total_cmp);
    errors_m
}
