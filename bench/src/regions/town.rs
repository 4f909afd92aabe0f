//! An open city on a server of its own, its players, and a judge who is told the truth.

use std::{
    collections::HashMap,
    ops::Range,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use anyhow::Result;
use bastide_client::{Client, Pilot};
use bastide_protocol::{Detail, Game, MatchId, MatchSpec, Tick};
use bastide_urban::{Map, Scenario, TICK, Urban, Vec2};
use tokio::{
    task::JoinSet,
    time::{Instant, timeout},
};

use super::peer::{Diary, Manner, Peer, Sight};
use crate::{child::Child, field, metered::Poses};

/// What is this far inside a player's view must be known to it, and if it is not, it counts as so
/// far off.
const EDGE_M: f32 = 5.0;
const UNKNOWN_M: f64 = 100.0;

pub struct Town {
    pub server: Child,
    pub id: MatchId,
    pub judge: Client,
    pub peers: Vec<Peer>,
    view_m: f32,
    truths: Arc<Mutex<HashMap<Tick, Poses>>>,
    _judging: JoinSet<()>,
}

impl Town {
    pub async fn open(map: &Map, citizens: u32, settings: &str, data: &Path) -> Result<Self> {
        let server = Child::with(settings, &["serve"], data, None).await?;
        let judge = field::connect(&server.address, &server.trust).await?;
        let mut spec = MatchSpec::new(Urban::NAME, 1);
        spec.options.set("scenario", "roam");
        spec.options.set("citizens", citizens);
        (spec.seed, spec.scenery) =
            (Some(0), Some(judge.upload(Urban::NAME, &map.to_bytes()).await?));
        let (id, _) = judge.create(spec).await?;
        let mut pilot =
            Pilot::<Urban>::new(judge.follow(id, None, None).await?, Detail::Truth).await?;
        let (truths, mut judging) = (Arc::<Mutex<HashMap<_, _>>>::default(), JoinSet::new());
        let told = truths.clone();
        judging.spawn(async move {
            // A spectator has no beats to wait for.
            while !matches!(
                timeout(Duration::from_millis(20), pilot.next()).await,
                Ok(Err(_) | Ok(None))
            ) {
                let truth = pilot.prediction().truth().map(|(tick, poses)| (tick, poses.to_vec()));
                told.lock().unwrap_or_else(PoisonError::into_inner).extend(truth);
            }
        });
        let view_m = Scenario::named("roam")?.view_m;
        Ok(Self { server, id, judge, peers: Vec::new(), view_m, truths, _judging: judging })
    }

    pub fn newcomer(
        &self,
        relays: bool,
        manner: Manner,
    ) -> impl Future<Output = Result<Peer>> + use<> {
        Peer::start(self.server.address.clone(), self.server.trust.clone(), self.id, relays, manner)
    }

    pub async fn admit(&mut self, relays: bool, manner: Manner) -> Result<()> {
        self.peers.push(self.newcomer(relays, manner).await?);
        Ok(())
    }

    /// How old the players' news was at each of their beats.
    pub fn ages_ms(&self, span: &Range<Instant>) -> Vec<f64> {
        let ages_ms = |diary: &Diary| -> Vec<_> {
            let pulses = diary.pulses.iter().filter(|pulse| span.contains(&pulse.at));
            pulses
                .map(|it| (it.ticks - it.heard.0 as f64).max(0.0) * TICK.as_secs_f64() * 1e3)
                .collect()
        };
        self.peers.iter().flat_map(|peer| peer.read(ages_ms)).collect()
    }

    /// At each of a player's looks, how far off it had those in its view whose true places the judge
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
        peer.read(|diary| {
            let sights = diary.sights.iter().filter(|sight| span.contains(&sight.at));
            sights.map(|sight| (sight.at, errors_m(sight))).collect()
        })
    }

    pub fn errors_m(&self, span: &Range<Instant>) -> Vec<f64> {
        self.peers.iter().flat_map(|peer| self.looks(peer, span)).flat_map(|it| it.1).collect()
    }

    pub async fn close(self) -> Result<()> {
        let clients = self.peers.iter().map(|peer| &peer.client).chain([&self.judge]);
        futures_util::future::join_all(clients.map(Client::close)).await;
        self.server.stop().await
    }
}
