//! Runs a server of one game, and counts the bytes on the way to it.

use std::{collections::HashMap, net::Ipv4Addr, time::Duration};

use anyhow::Result;
use bastide_cli::SimulatedNetwork;
use bastide_client::Trust;
use bastide_netcode::{Conditions, RealTime, reckoning::Policy};
use bastide_protocol::{Seed, Tick};
use bastide_server::{Config, Server};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Metrics, clients::Poses, quantile, rounded};

pub struct Metered {
    /// The address that goes round the counted way.
    pub direct: String,
    pub trust: Trust,
    pub network: SimulatedNetwork,
    server: Server,
    _data: TempDir,
}

/// The counts at one moment.
pub struct Reading {
    pub metrics: Metrics,
    /// Down and up.
    bytes: [u64; 2],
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
        let network =
            SimulatedNetwork::start(server.address(), conditions, Seed::from_number(1)).await?;
        Ok(Self { direct, trust, network, server, _data: data })
    }

    fn bytes(&self) -> [u64; 2] {
        [&self.network.traffic.down, &self.network.traffic.up].map(|flow| flow.totals().1)
    }

    pub async fn read(&self) -> Result<Reading> {
        Ok(Reading { bytes: self.bytes(), metrics: Metrics::of(&self.direct).await? })
    }

    /// Stops, and gives what a method has cost since `start`, for each of so many clients and entities.
    pub async fn finish(
        self,
        start: Reading,
        method: &str,
        counts: [u32; 2],
        errors_m: impl FnOnce() -> Vec<f64>,
    ) -> Result<Value> {
        let (bytes, run) = (self.bytes(), start.metrics.until_now().await?);
        self.server.shut_down(None).await;
        let ([client_s, entity_s], errors_m) =
            (counts.map(|it| run.seconds() * f64::from(it)), errors_m());
        let [down, up] = [0, 1].map(|way| (bytes[way] - start.bytes[way]) as f64 / client_s);
        Ok(json!({
            "method": method, "updates_per_s": rounded(run.count("contracts")? / entity_s),
            "down_bytes_per_s": rounded(down), "up_bytes_per_s": rounded(up),
            "mean_error_m": rounded(errors_m.iter().sum::<f64>() / errors_m.len() as f64),
            "p99_error_m": quantile(errors_m, 0.99),
        }))
    }
}

/// How far each entity that was seen was from its true place.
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
    errors_m
}
