//! Finds the server that is running on this machine's database, or starts one for this command.

use std::{
    net::{Ipv4Addr, SocketAddr},
    num::NonZeroU32,
    path::PathBuf,
    time::Duration,
};

use anyhow::{Result, ensure};
use bastide_client::{Client, Trust};
use bastide_netcode::Conditions;
use bastide_protocol::{Digest, Request, Seed};
use bastide_server::{Config, Server, StartError};
use bastide_store::{Database, Member, StoreError};
use tokio::time::{Instant, sleep, timeout};

use super::{Remote, SimulatedNetwork};
use crate::{game::Games, process::stop_signal};

const PER_MINUTE: NonZeroU32 = NonZeroU32::new(100_000).unwrap();
/// The longest wait for a server that has the database, and is starting or stopping.
const BUSY_TIMEOUT: Duration = Duration::from_secs(20);

enum Found {
    Started(Box<Server>),
    /// A connection keeps another command's server from stopping.
    Running(Client),
}

pub struct LocalServer {
    found: Found,
    network: Option<SimulatedNetwork>,
    /// Where browsers find the server that `serve` runs on the database, if one is running.
    pub origin: Option<String>,
}

/// The server that is running on `database`, if it will stay for as long as it has this client.
async fn visit(database: &Database) -> Option<(Found, (SocketAddr, Digest))> {
    let (address, fingerprint) = database.server()?;
    let client =
        Client::connect(&address.to_string(), Trust::Fingerprint(fingerprint)).await.ok()?;
    client.request_once(Request::Ping).await.ok()?;
    Some((Found::Running(client), database.server().filter(|it| *it == (address, fingerprint))?))
}

impl LocalServer {
    /// The server, and the way to it: over a simulated `link`, if there is one.
    pub async fn find(
        games: &Games,
        mut config: Config,
        data: PathBuf,
        link: Option<(Conditions, Seed)>,
    ) -> Result<(Self, Remote)> {
        config.listen = (Ipv4Addr::LOCALHOST, 0).into();
        // Only its own bots reach it, and in a fast match their minutes pass in seconds.
        config.limits.messages_per_minute = PER_MINUTE;
        config.limits.matches_per_minute = PER_MINUTE;
        config.advertise = None;
        let (database, began) = (config.database(&data)?, Instant::now());
        let (found, (address, fingerprint)) = loop {
            let builder = games.host(Server::builder(config.clone(), &data))?;
            match builder.without_resuming().start().await {
                Err(StartError::Store(busy @ StoreError::InUse(_))) => {
                    if let Some(running) = visit(&database).await {
                        tracing::info!("playing on the server at {}", running.1.0);
                        break running;
                    }
                    ensure!(began.elapsed() < BUSY_TIMEOUT, "{busy}; give --server to play on it");
                    sleep(Duration::from_millis(200)).await;
                }
                server => {
                    let server = server?;
                    let reached = (server.address(), server.fingerprint());
                    break (Found::Started(server.into()), reached);
                }
            }
        };
        // `--server` may have led to the same accounts.
        let public = matches!(found, Found::Running(_)).then_some(address.to_string());
        let network = match link {
            Some((conditions, seed)) => {
                Some(SimulatedNetwork::start(address, conditions, seed).await?)
            }
            None => None,
        };
        let store = database.open_existing().await?;
        let nodes = if store.heartbeat().is_some() { store.members().await? } else { Vec::new() };
        let is_served = public.is_some() || nodes.iter().any(Member::serves);
        let origin = store.service_state().await?.url().filter(|_| is_served).map(String::from);
        let remote = Remote {
            address: network.as_ref().map_or(address, |it| it.address).to_string(),
            trust: Trust::Fingerprint(fingerprint),
            realms: [database.to_string()].into_iter().chain(public).collect(),
            data,
            relay: false,
            store: Some(store),
        };
        Ok((Self { found, network, origin }, remote))
    }

    /// A server of its own first waits for other commands that play on it.
    pub async fn close(self) {
        match self.found {
            Found::Running(client) => client.close().await,
            Found::Started(server) => {
                if timeout(BUSY_TIMEOUT / 4, server.await_no_clients()).await.is_err()
                    && let Ok(stopped) = stop_signal()
                {
                    tracing::info!(
                        "another command plays on this one's server; waiting for it, or for Ctrl-C"
                    );
                    tokio::select! {
                        () = server.await_no_clients() => {}
                        () = stopped => {}
                    }
                }
                server.shut_down(None).await;
            }
        }
        let Some(SimulatedNetwork { traffic, .. }) = &self.network else { return };
        for (way, (packets, bytes)) in
            [("to", traffic.up.totals()), ("from", traffic.down.totals())]
        {
            tracing::info!(
                "the link was given {packets} packets {way} the server, of {bytes} bytes"
            );
        }
    }
}
