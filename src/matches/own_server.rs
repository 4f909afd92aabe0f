//! A server for one `bastide match` alone.

use std::{net::Ipv4Addr, num::NonZeroU32, path::PathBuf, sync::atomic::Ordering::Relaxed};

use anyhow::{Result, ensure};
use bastide_client::Trust;
use bastide_protocol::{Seed, motion::Conditions};
use bastide_server::{Config, Database, Server, StartError, StoreError};
use tempfile::TempDir;

use crate::{games, link::Network, remote::Remote};

const ROOMY: NonZeroU32 = NonZeroU32::new(100_000).unwrap();

pub struct OwnServer {
    server: Server,
    network: Option<Network>,
    /// Its data folder, if the usual one is in use.
    _scratch: Option<TempDir>,
}

impl OwnServer {
    /// The server, and the way to it: over a simulated `link`, if there is one.
    pub async fn start(
        mut config: Config,
        mut data: PathBuf,
        link: Option<(Conditions, Seed)>,
    ) -> Result<(Self, Remote)> {
        config.listen = (Ipv4Addr::LOCALHOST, 0).into();
        config.accounts.bots = true;
        // Only its own bots reach it, and in a fast match their minutes pass in seconds.
        config.limits.sign_ups_per_minute = ROOMY;
        config.limits.messages_per_minute = ROOMY;
        config.limits.matches_per_minute = ROOMY;
        config.advertise = None;
        let start = async |data| {
            games::host_all(Server::builder(config.clone(), data)).without_resuming().start().await
        };
        let mut scratch = None;
        let server = match start(data.clone()).await {
            Err(StartError::Store(busy @ StoreError::InUse(_))) => {
                ensure!(config.database.is_none(), "{busy}; give --server to play on it");
                tracing::warn!(
                    "{busy}, so these matches are not kept; give --server to play on it"
                );
                data = scratch.insert(tempfile::tempdir()?).path().into();
                start(data.clone()).await?
            }
            server => server?,
        };
        let network = match link {
            Some((conditions, seed)) => {
                Some(Network::start(server.address(), conditions, seed).await?)
            }
            None => None,
        };
        let address = network.as_ref().map_or(server.address(), |it| it.address).to_string();
        let trust = Trust::Fingerprint(server.fingerprint());
        let realm = Database::new(config.database.as_deref(), &data)?.to_string();
        Ok((
            Self { server, network, _scratch: scratch },
            Remote { address, trust, realm, data, relay: false },
        ))
    }

    pub async fn stop(self) {
        self.server.shut_down(None).await;
        for (way, flow) in
            self.network.iter().flat_map(|it| [("to", &it.traffic.up), ("from", &it.traffic.down)])
        {
            let (packets, bytes) = (flow.packets.load(Relaxed), flow.bytes.load(Relaxed));
            tracing::info!(
                "the link was given {packets} packets {way} the server, of {bytes} bytes"
            );
        }
    }
}
