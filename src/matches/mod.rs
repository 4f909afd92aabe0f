//! `bastide match`.

mod own_server;

use std::{num::NonZeroU32, time::Duration};

use anyhow::{Context, Result, ensure};
use bastide_client::{Client, ClientError};
use bastide_protocol::{Digest, MatchInfo, MatchSpec, Seat, Seed, Status, motion::Conditions};
use futures_util::{StreamExt, stream};
use indicatif::{ProgressBar, ProgressStyle};
use own_server::OwnServer;
use serde_json::{Map, Value, json};
use tokio::task::JoinSet;

use crate::{
    games::{Name, Offered, with_game},
    model::{self, Model},
    output,
    place::Place,
    remote::{self, Remote, TrustArgs},
    tally::Tally,
};

/// A connection watches 256 matches at most, and after a drop it may watch each twice for a moment.
const PARALLEL_IN_REAL_TIME: u32 = 128;

#[derive(clap::Args)]
pub struct Args {
    game: Name,
    /// One for each seat. Carcassonne: random, greedy, utility[:easy|medium|hard|FILE], builder,
    /// farmer, invader, blocker. Motocross: line[:easy], neural[:FILE], cruiser, racer, daredevil,
    /// bruiser. Urban: squad, beeline, killer, achiever, explorer, socialiser, townsfolk. Any game:
    /// exec:COMMAND
    #[arg(long, value_name = "A,B,…", required = true)]
    bots: Vec<String>,
    /// Seat each of them so many times. Every seat is an account of its own
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    copies: u16,
    /// How many matches to play. Seats rotate
    #[arg(long, value_name = "N", default_value = "1")]
    games: NonZeroU32,
    /// How many to play at once
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=1000))]
    parallel: u32,
    /// Make the matches repeatable, and so unrated. Match i, counted from 0, has the seed S + i
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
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
    /// Print a JSON object for each match, and the table to standard error
    #[arg(long)]
    json: bool,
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

impl Args {
    fn link(&self) -> Option<(Conditions, Seed)> {
        let round_trip = Duration::from_millis(self.round_trip_ms.unwrap_or_default().into());
        let conditions = Conditions::new(round_trip, self.loss.unwrap_or_default());
        let seed = Seed::from_number(self.seed.unwrap_or_default());
        (conditions != Conditions::new(Duration::ZERO, 0.0)).then_some((conditions, seed))
    }
}

pub async fn run(args: Args, place: Place) -> Result<()> {
    crate::serve::raise_file_limit();
    with_game!(args.game, G => contest::<G>(&args, place).await)
}

struct Entrant<G> {
    label: String,
    model: Model<G>,
    client: Client,
}

async fn contest<G: Offered>(args: &Args, place: Place) -> Result<()> {
    let labels: Vec<_> = args.bots.iter().flat_map(|list| model::split(list)).collect();
    let labels = labels.repeat(args.copies.into());
    let models = labels.iter().map(|label| model::parse::<G>(label)).collect::<Result<Vec<_>>>()?;
    ensure!(!models.is_empty(), "--bots names no bot");
    let mut spec = MatchSpec::new(G::NAME, models.len() as u32);
    args.set.iter().for_each(|(key, value)| spec.options.set(key, value.clone()));
    (spec.turn_ms, spec.fast) = (Some(args.turn_ms), args.fast);
    let scenery = G::own_files(&mut spec.options)?;
    // Too many are better refused before each has an account.
    let most =
        spec.options.read().ok().and_then(|it| G::seating(&it).ok()).map_or(u32::MAX, |it| it.max);
    ensure!(spec.seats <= most, "{} seats {most} at most, not {}", G::NAME, spec.seats);
    let (config, data) = place.resolve()?;
    let (remote, own) = match &args.server {
        Some(address) => (Remote::new(address.clone(), &args.trust, &data), None),
        None => OwnServer::start(config, data, args.link())
            .await
            .map(|(own, remote)| (remote, Some(own)))?,
    };
    let remote = Remote { relay: args.relay, ..remote };
    let mut entrants = Vec::<Entrant<G>>::new();
    for (index, (label, model)) in labels.into_iter().zip(models).enumerate() {
        let token = args.tokens.get(index).map(String::as_str);
        let account = match entrants.iter().filter(|it| it.model.account == model.account).count() {
            0 => model.account.clone(),
            earlier => format!("{} {}", model.account, earlier + 1),
        };
        let (client, _) = remote.sign_in(&account, &model.public, token).await?;
        entrants.push(Entrant { label: label.into(), model, client });
    }
    let playing = async {
        if let Some(scenery) = scenery {
            let upload = entrants[0].client.upload(G::NAME, &scenery).await;
            spec.scenery = Some(upload.context("cannot upload the file")?);
        }
        play_all(args, &spec, &entrants).await
    };
    let outcome = playing.await;
    for entrant in entrants {
        entrant.client.close().await;
    }
    if let Some(server) = own {
        server.stop().await;
    }
    outcome
}

async fn play_all<G: Offered>(
    args: &Args,
    spec: &MatchSpec,
    entrants: &[Entrant<G>],
) -> Result<()> {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} matches, {eta} left")?;
    let progress = ProgressBar::new(args.games.get().into()).with_style(style);
    let mut tally = Tally::new(entrants.iter().map(|entrant| entrant.label.clone()), G::SCORE);
    let mut aborted = Vec::new();
    let matches = stream::iter(0..args.games.get()).map(async |number| {
        // Entrant `order[seat]` sits at `seat`.
        let order: Vec<_> =
            (0..entrants.len()).map(|seat| (seat + number as usize) % entrants.len()).collect();
        let seated: Vec<_> = order.iter().map(|&entrant| &entrants[entrant]).collect();
        let mut spec = spec.clone();
        spec.seed = args.seed.map(|seed| seed.wrapping_add(number.into()));
        anyhow::Ok((play_one(spec, &seated).await?, order))
    });
    let most = if ticks::<G>() { PARALLEL_IN_REAL_TIME } else { u32::MAX };
    let mut matches = matches.buffer_unordered(args.parallel.min(most) as usize);
    while let Some(((info, view), order)) = matches.next().await.transpose()? {
        let labels = order.iter().map(|&entrant| entrants[entrant].label.as_str());
        progress
            .suspend(|| output::line(describe::<G>(&info, view.as_ref(), labels, args.json)))?;
        progress.inc(1);
        match info.status {
            Status::Finished => tally.add(&order, &info.seats),
            _ => aborted.push(format!("{} ({})", info.id, info.abort_reason.unwrap_or_default())),
        }
    }
    progress.finish_and_clear();
    if args.json {
        eprintln!("{tally}")
    } else {
        output::line(format_args!("\n{tally}"))?
    }
    ensure!(aborted.is_empty(), "the server aborted {}", aborted.join(", "));
    Ok(())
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

fn describe<'a, G: Offered>(
    info: &MatchInfo,
    view: Option<&G::View>,
    labels: impl Iterator<Item = &'a str>,
    json: bool,
) -> String {
    let seats = labels.zip(&info.seats).map(|(bot, it)| {
        let outcome = view.zip(it.score).map(|(view, score)| G::outcome(view, it.seat, score));
        let score = || it.score.map_or("-".into(), |score| score.to_string());
        (bot, it, outcome.unwrap_or_else(|| (score(), Map::new())))
    });
    if json {
        let seats = seats.map(|(bot, it, (_, fields))| {
            let mut seat = json!({"bot": bot, "score": it.score, "rank": it.rank});
            fields.into_iter().for_each(|(key, value)| seat[key] = value);
            seat
        });
        return json!({"match": info.id, "game": info.game, "seats": seats.collect::<Value>()})
            .to_string();
    }
    let seats = seats.map(|(bot, it, (words, _))| {
        format!("{bot} {words}{}", if it.retired.is_some() { " (out)" } else { "" })
    });
    format!("{}  {}", info.id, seats.collect::<Vec<_>>().join(", "))
}
