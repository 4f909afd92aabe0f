//! An open city on a server of its own, its players, and an observer who is sent true positions.

use std::{
    collections::HashMap,
    ops::Range,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use anyhow::Result;
use bastide_client::Client;
use bastide_protocol::{MatchId, Tick};
use bastide_urban::{Map, Scenario, TICK, Vec2};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::{
    task::JoinSet,
    time::{Instant, sleep_until, timeout},
};

use super::{
    ServerProcess,
    clients::{self, Poses},
    peer::{Peer, PeerMode, Samples, Sight},
};

/// What is this far inside a player's view must be known to it, and if it is not, it counts as so
/// far off.
const EDGE_M: f32 = 5.0;
const UNKNOWN_M: f64 = 100.0;
const SAMPLE: (usize, usize) = (8, 64);
/// The time between two arrivals.
const ARRIVALS: Duration = Duration::from_millis(16);
const POLL: Duration = Duration::from_millis(20);

pub struct City {
    pub server: ServerProcess,
    pub id: MatchId,
    pub observer: Client,
    pub peers: Vec<Peer>,
    view_m: f32,
    truths: Arc<Mutex<HashMap<Tick, Poses>>>,
    _observing: JoinSet<()>,
}

impl City {
    pub async fn open(map: &Map, citizens: u32, settings: &str, data: &Path) -> Result<Self> {
        Self::on(ServerProcess::serve(settings, data, None).await?, map, citizens).await
    }

    pub async fn on(server: ServerProcess, map: &Map, citizens: u32) -> Result<Self> {
        let observer = clients::connect(&server.address, &server.trust).await?;
        let (id, mut pilot) = clients::observe_city(&observer, map, citizens).await?;
        let (truths, mut observing) = (Arc::<Mutex<HashMap<_, _>>>::default(), JoinSet::new());
        let told = truths.clone();
        observing.spawn(async move {
            // A spectator has no beats to wait for.
            while let Err(_) | Ok(Ok(Some(_))) = timeout(POLL, pilot.next()).await {
                let truth = pilot.prediction().truth().map(|(tick, poses)| (tick, poses.to_vec()));
                told.lock().unwrap_or_else(PoisonError::into_inner).extend(truth);
            }
        });
        let view_m = Scenario::named("roam")?.view_m;
        Ok(Self { server, id, observer, peers: Vec::new(), view_m, truths, _observing: observing })
    }

    pub fn newcomer(
        &self,
        relays: bool,
        mode: PeerMode,
    ) -> impl Future<Output = Result<Peer>> + use<> {
        Peer::start(self.server.address.clone(), self.server.trust.clone(), self.id, relays, mode)
    }

    /// Admits players at a steady rate until there are `count`, by each of `nodes` in turn. The first few, and then
    /// one in so many, are whole clients with a persona, by which the error is measured.
    pub async fn grow(&mut self, count: usize, nodes: &[String]) -> Result<()> {
        let (first, began) = (self.peers.len(), Instant::now());
        let arrival = |index: usize| {
            let is_sample = index < SAMPLE.0 || index.is_multiple_of(SAMPLE.1);
            let mode = if is_sample { PeerMode::Apart } else { PeerMode::Blind };
            let joining = Peer::start(
                nodes[index % nodes.len()].clone(),
                self.server.trust.clone(),
                self.id,
                false,
                mode,
            );
            async move {
                sleep_until(began + ARRIVALS * (index - first) as u32).await;
                joining.await
            }
        };
        let arrivals: Vec<_> = (first..count).map(arrival).collect();
        self.peers.extend(stream::iter(arrivals).buffered(32).try_collect::<Vec<_>>().await?);
        Ok(())
    }

    pub async fn admit(&mut self, relays: bool, mode: PeerMode) -> Result<()> {
        self.peers.push(self.newcomer(relays, mode).await?);
        Ok(())
    }

    /// How old the players' news was at each of their beats.
    pub fn ages_ms(&self, span: &Range<Instant>) -> Vec<f64> {
        let ages_ms = |samples: &Samples| -> Vec<_> {
            let freshness = samples.freshness.iter().filter(|sample| span.contains(&sample.at));
            freshness
                .map(|it| (it.ticks - it.heard.0 as f64).max(0.0) * TICK.as_secs_f64() * 1e3)
                .collect()
        };
        self.peers.iter().flat_map(|peer| peer.read(ages_ms)).collect()
    }

    /// At each of a player's looks, how far off it had those in its view whose true places the observer
    /// was told.
    pub fn looks(&self, peer: &Peer, span: &Range<Instant>) -> Vec<(Instant, Vec<f64>)> {
        let truths = self.truths.lock().unwrap_or_else(PoisonError::into_inner);
        let errors_m = |Sight { tick, eye, seen, .. }: &Sight| -> Vec<_> {
            let truths = truths.get(tick).into_iter().flatten();
            let truths = truths.map(|(id, pose)| (id, Vec2::from_slice(&pose.position)));
            let error_m = |(id, at): (_, Vec2)| {
                let found = seen.binary_search_by_key(id, |it| it.0);
                found.map_or(UNKNOWN_M, |index| seen[index].1.distance(at).into())
            };
            truths.filter(|it| it.1.distance(*eye) < self.view_m - EDGE_M).map(error_m).collect()
        };
        peer.read(|samples| {
            let sights = samples.sights.iter().filter(|sight| span.contains(&sight.at));
            sights.map(|sight| (sight.at, errors_m(sight))).collect()
        })
    }

    pub fn errors_m(&self, span: &Range<Instant>) -> Vec<f64> {
        self.peers.iter().flat_map(|peer| self.looks(peer, span)).flat_map(|it| it.1).collect()
    }

    pub async fn close(self) -> Result<()> {
        let clients = self.peers.iter().map(|peer| &peer.client).chain([&self.observer]);
        futures_util::future::join_all(clients.map(Client::close)).await;
        self.server.stop().await
    }
}
