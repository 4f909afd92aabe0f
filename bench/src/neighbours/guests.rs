//! The abusive guests of `neighbours`. Each sends all of these requests at once, again and again,
//! within the stated rates.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::Result;
use bastide_client::{Client, Trust};
use bastide_protocol::{Digest, Game, MatchSpec, Request, limits};
use bastide_urban::{Map, Scenario, Urban, scenario::Mode};
use futures_util::{TryFutureExt, future::try_join_all};
use serde_json::{Value, json};
use tokio::{
    runtime::{Builder, Runtime},
    task::spawn_blocking,
    time::sleep,
};

use crate::harness::ServerProcess;

const CITIZENS: u32 = 50_000;
const PAUSE: Duration = Duration::from_secs(2);

pub struct Maps {
    /// 5000 cells a side, in a few hundred bytes.
    vast: Vec<u8>,
    /// 16 m a side.
    tiny: Vec<u8>,
    /// Just large enough to be let in with a great crowd.
    packed: Vec<u8>,
}

impl Maps {
    pub fn draw() -> Result<Self> {
        let yard = |side: usize| {
            let rows = format!("{}\n", ".".repeat(side)).repeat(side);
            let grid = format!("type octile\nheight {side}\nwidth {side}\nmap\n{rows}");
            Map::import(grid.as_bytes(), "yard", None).map(|map| map.to_bytes())
        };
        Ok(Self { vast: yard(5000)?, tiny: yard(16)?, packed: yard(200)? })
    }
}

/// What the guests share.
struct Shared {
    address: String,
    trust: Trust,
    maps: Maps,
    duel: String,
    /// For each kind of request, how often it was served and how often refused.
    outcomes: Mutex<BTreeMap<&'static str, [u32; 2]>>,
}

struct Guest {
    shared: Arc<Shared>,
    number: u32,
    token: String,
}

fn city(scenery: Option<Digest>, citizens: u32) -> Result<MatchSpec> {
    let (mut spec, mut rules) = (MatchSpec::new(Urban::NAME, 1), Scenario::named("roam")?);
    if let Mode::Open(open) = &mut rules.mode {
        open.empty_s = 365.0 * 86_400.0;
    }
    spec.options.set("rules", json!(rules));
    spec.options.set("citizens", citizens);
    (spec.scenery, spec.turn_ms) = (scenery, Some(limits::MAX_TURN_MS));
    Ok(spec)
}

impl Guest {
    async fn run(shared: Arc<Shared>, number: u32) -> Result<()> {
        let client = Client::connect(&shared.address, shared.trust.clone()).await?;
        let it = Self { shared, number, token: client.sign_up("Guest", None).await?.token };
        // These go first, or the vast maps would leave no memory for any crowd.
        let Maps { tiny, packed, .. } = &it.shared.maps;
        let small = [it.upload(&client, tiny, 0).await, it.upload(&client, packed, 0).await];
        tokio::try_join!(it.vast_maps(), it.crowds(small), it.uploads(), it.browse()).map(drop)
    }

    fn note<T, E>(&self, what: &'static str, outcome: Result<T, E>) -> Option<T> {
        if let Ok(mut outcomes) = self.shared.outcomes.lock() {
            outcomes.entry(what).or_default()[usize::from(outcome.is_err())] += 1;
        }
        outcome.ok()
    }

    async fn connect(&self) -> Result<Client> {
        let client = Client::connect(&self.shared.address, self.shared.trust.clone()).await?;
        client.sign_in(&self.token, None).await?;
        client.set_patience(Duration::ZERO);
        Ok(client)
    }

    /// Uploads a map that nobody has yet, by padding it, and tries until that is taken.
    async fn upload(&self, client: &Client, map: &[u8], round: u32) -> Digest {
        let bytes = [map, format!("{} {round}", self.number).as_bytes()].concat();
        loop {
            match self.note("upload a map", client.upload(Urban::NAME, &bytes).await) {
                Some(hash) => return hash,
                None => sleep(PAUSE).await,
            }
        }
    }

    /// Many waiting matches on each of many vast maps, and one that starts and is attended.
    async fn vast_maps(&self) -> Result<()> {
        let (client, mut tables) = (self.connect().await?, Vec::new());
        for round in 0.. {
            let (map, mut last) =
                (Some(self.upload(&client, &self.shared.maps.vast, round).await), None);
            for citizens in 0..20 {
                last = self.note("make a city", client.create(city(map, citizens)?).await).or(last);
            }
            if let Some((id, _)) = last
                && let Some(seat) =
                    self.note("start a vast city", client.join(id, None, None).await)
            {
                tables.extend(client.follow::<Urban>(id, Some(seat), None).await);
            }
            sleep(PAUSE).await;
        }
        Ok(())
    }

    /// Great crowds, of which eight are made first and started later. Every other is left at once, and the
    /// rest are attended and asked 300 things.
    async fn crowds(&self, [tiny, packed]: [Digest; 2]) -> Result<()> {
        let (client, mut tables) = (self.connect().await?, Vec::new());
        loop {
            let mut made = Vec::new();
            for index in 0..8 {
                let map = [None, None, Some(tiny), Some(packed)][index % 4];
                let citizens = CITIZENS >> (index / 4 * (1 + self.number as usize % 3));
                made.extend(self.note("make a city", client.create(city(map, citizens)?).await));
            }
            for (index, (match_id, _)) in made.into_iter().enumerate() {
                match self.note("start a crowd", client.join(match_id, None, None).await) {
                    Some(seat) if index % 2 == 0 => {
                        drop(client.request(Request::Leave { match_id, seat }).await)
                    }
                    Some(seat) => {
                        tables.extend(client.follow::<Urban>(match_id, Some(seat), None).await);
                        let flood = (0..300).map(|_| client.regions(match_id));
                        self.note("ask a crowd", try_join_all(flood).await);
                    }
                    None => {}
                }
            }
            sleep(PAUSE).await;
        }
    }

    /// The largest uploads, nearly all padding, and others that stall.
    async fn uploads(&self) -> Result<()> {
        let client = self.connect().await?;
        let mut stalled = Vec::new();
        for round in 0_u32.. {
            let mut bytes =
                [&self.shared.maps.tiny[..], format!("{} {round}", self.number).as_bytes()]
                    .concat();
            bytes.resize(limits::SCENERY_BYTES, 0);
            self.note("upload 8 MiB", client.upload(Urban::NAME, &bytes).await);
            let (other, total) = (self.connect().await?, limits::SCENERY_BYTES as u32);
            let (game, bytes) = (Urban::NAME.into(), vec![0; 16_000]);
            let sent = other.request(Request::Upload { game, total, offset: 0, bytes }).await;
            stalled.extend(self.note("stall an upload", sent).map(|_| other));
            sleep(3 * PAUSE).await;
        }
        Ok(())
    }

    /// Ten listings a second, and a review of the hard game and of whatever has just ended.
    async fn browse(&self) -> Result<()> {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let get = async |what, path: &str| {
            let request = agent.get(format!("http://{}/api/matches{path}", self.shared.address));
            let read = spawn_blocking(|| request.call()?.into_body().read_to_vec()).await?;
            let body = self.note(what, read);
            anyhow::Ok(body.and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok()))
        };
        get("review", &format!("/{}/review", self.shared.duel)).await?;
        loop {
            for _ in 0..20 {
                tokio::join!(get("list", "?game=urban"), sleep(PAUSE / 20)).0?;
            }
            let ended = get("list", "?game=carcassonne&status=finished").await?.unwrap_or_default();
            if let Some(id) = ended[self.number as usize]["id"].as_str() {
                get("review", &format!("/{id}/review")).await?;
            }
        }
    }
}

/// They run on threads that give way, as if on other machines.
pub struct Guests {
    runtime: Option<Runtime>,
    shared: Arc<Shared>,
}

impl Guests {
    pub fn start(count: u32, server: &ServerProcess, maps: Maps, duel: String) -> Result<Self> {
        let (address, trust) = (server.address.clone(), server.trust.clone());
        let shared = Arc::new(Shared { address, trust, maps, duel, outcomes: Mutex::default() });
        let mut runtime = Builder::new_multi_thread();
        let runtime =
            runtime.on_thread_start(bastide_server::lower_priority).enable_all().build()?;
        let stopped = |why| tracing::info!("a guest has stopped: {why:#}");
        for number in 0..count {
            runtime.spawn(Guest::run(shared.clone(), number).map_err(stopped));
        }
        Ok(Self { runtime: Some(runtime), shared })
    }

    /// Gives what became of their requests.
    pub fn stop(self) -> String {
        let outcomes = self.shared.outcomes.lock().map(|it| it.clone()).unwrap_or_default();
        let line = |(what, [served, refused]): (_, [u32; 2])| {
            format!("{what}: {served} served, {refused} refused")
        };
        outcomes.into_iter().map(line).collect::<Vec<_>>().join("; ")
    }
}

impl Drop for Guests {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
