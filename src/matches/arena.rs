//! Bots that are signed in to a server, and play the matches that they are told to.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bastide_client::{Client, ClientError};
use bastide_protocol::{Digest, MatchInfo, MatchSpec, Seat, Seed, motion::Conditions};
use serde_json::Value;
use tokio::task::JoinSet;

use super::own_server::OwnServer;
use crate::{
    games::Offered,
    model::{self, Model},
    place::Place,
    remote::{self, Remote, TrustArgs},
};

/// A connection watches 256 matches at most, and after a drop it may watch each twice for a moment.
const PARALLEL_IN_REAL_TIME: u32 = 128;

/// Who plays, where, and by what rules.
#[derive(clap::Args)]
pub struct Setting {
    /// Carcassonne: random, greedy, utility[:easy|medium|hard|FILE], search[:50ms|:5000nodes][:FILE],
    /// builder, farmer, invader, blocker. Motocross: line[:easy], neural[:FILE], cruiser, racer,
    /// daredevil, bruiser, imitation:FILE. Urban: squad, beeline, killer, achiever, explorer,
    /// socialiser, townsfolk, monster, imitation:FILE. Any game: exec:COMMAND
    #[arg(long, value_name = "A,B,…", required = true)]
    bots: Vec<String>,
    /// A match option, such as farms=off, laps=1, track=FILE, scenario=roam or map=FILE
    #[arg(long, value_name = "KEY=VALUE", value_parser = option)]
    set: Vec<(String, Value)>,
    /// Tick a real-time game as soon as every bot has answered; unrated
    #[arg(long)]
    fast: bool,
    /// The time for each turn
    #[arg(long, value_name = "MS", default_value_t = 10_000)]
    turn_ms: u32,
    /// Put a simulated link with this round trip between the bots and the server
    #[arg(long, value_name = "MS", conflicts_with = "server", value_parser = clap::value_parser!(u32).range(..=1000))]
    round_trip_ms: Option<u32>,
    /// Make that link lose this share of packets each way, in bursts
    #[arg(long, value_name = "PERCENT", conflicts_with = "server", value_parser = percent)]
    loss: Option<f64>,
    /// Play there [default: on a server of its own, on the same database as `serve`]
    #[arg(long, value_name = "HOST:PORT", value_parser = remote::address)]
    server: Option<String>,
    /// Tokens from your account page, for the bots in order
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', requires = "server")]
    tokens: Vec<String>,
    /// In an open city, share the crowd's movement with other volunteers, who learn this address
    #[arg(long, conflicts_with_all = ["fast", "round_trip_ms", "loss"])]
    relay: bool,
    #[command(flatten)]
    trust: TrustArgs,
}

/// A value is JSON if it can be, and otherwise text.
fn option(text: &str) -> Result<(String, Value), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.trim().into(), serde_json::from_str(value).unwrap_or_else(|_| value.trim().into())))
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok().filter(|it| (0.0..=50.0).contains(it));
    number.map(|percent: f64| percent / 100.0).ok_or("expected a percentage from 0 to 50")
}

impl Setting {
    /// The bots as the user names them.
    pub fn labels(&self) -> Vec<&str> {
        self.bots.iter().flat_map(|list| model::split(list)).collect()
    }

    fn link(&self, seed: u64) -> Option<(Conditions, Seed)> {
        let round_trip = Duration::from_millis(self.round_trip_ms.unwrap_or_default().into());
        let conditions = Conditions::new(round_trip, self.loss.unwrap_or_default());
        (conditions != Conditions::new(Duration::ZERO, 0.0))
            .then_some((conditions, Seed::from_number(seed)))
    }
}

pub struct Entrant<G> {
    pub label: String,
    /// The name of its account, unless it has a token.
    pub account: String,
    pub model: Model<G>,
    client: Client,
}

pub struct Arena<G> {
    pub spec: MatchSpec,
    pub entrants: Vec<Entrant<G>>,
    own: Option<OwnServer>,
}

impl<G: Offered> Arena<G> {
    /// Signs in a bot for each label, for matches of so many `seats`. `seed` is for a simulated link.
    pub async fn open(
        setting: &Setting,
        labels: &[&str],
        seats: usize,
        seed: u64,
        place: Place,
    ) -> Result<Self> {
        crate::serve::raise_file_limit();
        let models =
            labels.iter().map(|label| model::parse::<G>(label)).collect::<Result<Vec<_>>>()?;
        ensure!(!models.is_empty(), "--bots names no bot");
        let mut spec = MatchSpec::new(G::NAME, seats as u32);
        setting.set.iter().for_each(|(key, value)| spec.options.set(key, value.clone()));
        (spec.turn_ms, spec.fast) = (Some(setting.turn_ms), setting.fast);
        let scenery = G::own_files(&mut spec.options)?;
        // Too many are better refused before each has an account.
        let most = spec
            .options
            .read()
            .ok()
            .and_then(|it| G::seating(&it).ok())
            .map_or(u32::MAX, |it| it.max);
        ensure!(spec.seats <= most, "{} seats {most} at most, not {}", G::NAME, spec.seats);
        let (config, data) = place.resolve()?;
        let (remote, own) = match &setting.server {
            Some(address) => (Remote::new(address.clone(), &setting.trust, &data), None),
            None => OwnServer::start(config, data, setting.link(seed))
                .await
                .map(|(own, remote)| (remote, Some(own)))?,
        };
        let remote = Remote { relay: setting.relay, ..remote };
        let mut entrants = Vec::<Entrant<G>>::new();
        for (index, (&label, model)) in labels.iter().zip(models).enumerate() {
            let token = setting.tokens.get(index).map(String::as_str);
            let account =
                match entrants.iter().filter(|it| it.model.account == model.account).count() {
                    0 => model.account.clone(),
                    earlier => format!("{} {}", model.account, earlier + 1),
                };
            let (client, _) = remote.sign_in(&account, &model.public, token).await?;
            entrants.push(Entrant { label: label.into(), account, model, client });
        }
        if let Some(scenery) = scenery {
            let upload = entrants[0].client.upload(G::NAME, &scenery).await;
            spec.scenery = Some(upload.context("cannot upload the file")?);
        }
        Ok(Self { spec, entrants, own })
    }

    /// How many matches can be played at once, of so many that are `wanted`.
    pub fn room(&self, wanted: u32) -> usize {
        wanted.min(if ticks::<G>() { PARALLEL_IN_REAL_TIME } else { u32::MAX }) as usize
    }

    /// Plays a match with entrant `order[seat]` at each seat.
    pub async fn play(
        &self,
        order: &[usize],
        seed: Option<u64>,
    ) -> Result<(MatchInfo, Option<G::View>)> {
        let seated: Vec<_> = order.iter().map(|&entrant| &self.entrants[entrant]).collect();
        let mut spec = self.spec.clone();
        spec.seed = seed;
        play_one(spec, &seated).await
    }

    pub async fn close(self) {
        for entrant in self.entrants {
            entrant.client.close().await;
        }
        if let Some(server) = self.own {
            server.stop().await;
        }
    }
}

fn ticks<G: Offered>() -> bool {
    G::tick_period(&G::Options::default()).is_some()
}

/// The match as it ended, and the last view of a real-time one.
async fn play_one<G: Offered>(
    spec: MatchSpec,
    seated: &[&Entrant<G>],
) -> Result<(MatchInfo, Option<G::View>)> {
    let own_seed =
        |seat| spec.seed.map(|seed| Seed::from_bytes(Digest::of(format!("{seed} {seat}")).0));
    let bots = (0..).zip(seated).map(|(seat, entrant)| entrant.model.make(own_seed(seat)));
    let bots = bots.collect::<Result<Vec<_>, _>>()?;
    let match_id = loop {
        match seated[0].client.create(spec.clone()).await {
            // If it was made after all, nobody joins it and it expires.
            Err(ClientError::Interrupted) => {}
            created => break created.context("cannot make a match")?.0,
        }
    };
    let (client, mut spectator) = (&seated[0].client, None);
    if ticks::<G>() {
        let table = spectator.insert(client.follow::<G>(match_id, None, None).await?);
        // Now, so that no clock runs during the download.
        client.options::<G>(table.info()).await?;
    }
    let watching = async {
        let Some(table) = &mut spectator else { return Ok(None) };
        while table.next().await?.is_some() {}
        anyhow::Ok(table.replica().view().cloned())
    };
    // Each seat is a task, so that the bots' own physics runs on all cores.
    let mut seats = JoinSet::new();
    for ((seat, entrant), bot) in (0..).map(Seat).zip(seated).zip(bots) {
        let client = entrant.client.clone();
        seats.spawn(async move {
            client.join(match_id, Some(seat), None).await?;
            bot.play(&client, match_id, seat).await
        });
    }
    let playing = async {
        let mut end = None;
        while let Some(played) = seats.join_next().await {
            end = Some(played??);
        }
        end.context("a match has no seats")
    };
    tokio::try_join!(playing, watching).with_context(|| format!("match {match_id}"))
}
