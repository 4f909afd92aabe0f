//! `bastide match`.

use std::{num::NonZeroU32, path::PathBuf};

use anyhow::{Context, Result, ensure};
use bastide_client::{Client, ClientError, Trust};
use bastide_protocol::{Digest, MatchInfo, MatchSpec, Seat, Seed, Status};
use bastide_server::{Config, Database, Server, StartError, StoreError};
use futures_util::{StreamExt, future::try_join_all, stream};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    games::{self, Name, Offered, with_game},
    model::{self, Model},
    output,
    place::Place,
    remote::{self, Remote, TrustArgs},
    tally::Tally,
};

#[derive(clap::Args)]
pub struct Args {
    game: Name,
    /// One for each seat: random, greedy, utility[:easy|medium|hard|FILE], or exec:COMMAND
    #[arg(long, value_name = "A,B,…", required = true)]
    bots: Vec<String>,
    /// How many matches to play. Seats rotate
    #[arg(long, value_name = "N", default_value = "1")]
    games: NonZeroU32,
    /// How many to play at once
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=1000))]
    parallel: u32,
    /// Make the matches repeatable, and so unrated. Match i, counted from 0, has the seed S + i
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// A match option, such as farms=off
    #[arg(long, value_name = "KEY=VALUE", value_parser = option)]
    set: Vec<(String, Value)>,
    /// Tick a real-time game as soon as every bot has answered; unrated
    #[arg(long)]
    fast: bool,
    /// The time for each turn
    #[arg(long, value_name = "MS", default_value_t = 10_000)]
    turn_ms: u32,
    /// Play there [default: on a server of its own, on the same database as `serve`]
    #[arg(long, value_name = "HOST:PORT", value_parser = remote::address)]
    server: Option<String>,
    /// Tokens from your account page, for the bots in order
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', requires = "server")]
    tokens: Vec<String>,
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
    let models = labels.iter().map(|label| model::parse::<G>(label)).collect::<Result<Vec<_>>>()?;
    ensure!(!models.is_empty(), "--bots names no bot");
    let (config, data) = place.resolve()?;
    let (remote, own) = match &args.server {
        Some(address) => (Remote::new(address.clone(), &args.trust, &data), None),
        None => own_server(config, data).await.map(|(remote, own)| (remote, Some(own)))?,
    };
    let mut entrants = Vec::new();
    for (index, (label, model)) in labels.into_iter().zip(models).enumerate() {
        let token = args.tokens.get(index).map(String::as_str);
        let (client, _) = remote.sign_in(&model.account, &model.public, token).await?;
        entrants.push(Entrant { label: label.into(), model, client });
    }
    let outcome = play_all(args, &entrants).await;
    for entrant in entrants {
        entrant.client.close().await;
    }
    if let Some((server, _scratch)) = own {
        server.shut_down(None).await;
    }
    outcome
}

/// A server for this command alone, and the scratch folder that it may have needed.
async fn own_server(
    mut config: Config,
    mut data: PathBuf,
) -> Result<(Remote, (Server, Option<TempDir>))> {
    config.listen = (std::net::Ipv4Addr::LOCALHOST, 0).into();
    config.accounts.bots = true;
    let start = async |data| {
        games::host_all(Server::builder(config.clone(), data)).without_resuming().start().await
    };
    let mut scratch = None;
    let server = match start(data.clone()).await {
        Err(StartError::Store(busy @ StoreError::InUse(_))) => {
            ensure!(config.database.is_none(), "{busy}; give --server to play on it");
            tracing::warn!("{busy}, so these matches are not kept; give --server to play on it");
            data = scratch.insert(tempfile::tempdir()?).path().into();
            start(data.clone()).await?
        }
        server => server?,
    };
    let (address, trust) = (server.address().to_string(), Trust::Fingerprint(server.fingerprint()));
    let realm = Database::new(config.database.as_deref(), &data)?.to_string();
    Ok((Remote { address, trust, realm, data }, (server, scratch)))
}

async fn play_all<G: Offered>(args: &Args, entrants: &[Entrant<G>]) -> Result<()> {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} matches, {eta} left")?;
    let progress = ProgressBar::new(args.games.get().into()).with_style(style);
    let mut tally = Tally::new(entrants.iter().map(|entrant| entrant.label.clone()));
    let mut aborted = Vec::new();
    let matches = stream::iter(0..args.games.get()).map(async |number| {
        // Entrant `order[seat]` sits at `seat`.
        let order: Vec<_> =
            (0..entrants.len()).map(|seat| (seat + number as usize) % entrants.len()).collect();
        let seated: Vec<_> = order.iter().map(|&entrant| &entrants[entrant]).collect();
        anyhow::Ok((play_one(args, number, &seated).await?, order))
    });
    let mut matches = matches.buffer_unordered(args.parallel as usize);
    while let Some((info, order)) = matches.next().await.transpose()? {
        let labels = order.iter().map(|&entrant| entrants[entrant].label.as_str());
        progress.suspend(|| output::line(describe(&info, labels, args.json)))?;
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

async fn play_one<G: Offered>(
    args: &Args,
    number: u32,
    seated: &[&Entrant<G>],
) -> Result<MatchInfo> {
    let mut spec = MatchSpec::new(G::NAME, seated.len() as u32);
    args.set.iter().for_each(|(key, value)| spec.options.set(key, value.clone()));
    (spec.turn_ms, spec.fast) = (Some(args.turn_ms), args.fast);
    spec.seed = args.seed.map(|seed| seed.wrapping_add(number.into()));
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
    let seats = (0..).map(Seat).zip(seated).zip(bots).map(async |((seat, entrant), bot)| {
        entrant.client.join(match_id, Some(seat), None).await?;
        bot.play(&entrant.client, match_id, seat).await
    });
    let mut ends = try_join_all(seats).await.with_context(|| format!("match {match_id}"))?;
    ends.pop().context("a match has no seats")
}

fn describe<'a>(info: &MatchInfo, labels: impl Iterator<Item = &'a str>, json: bool) -> String {
    let seats = labels.zip(&info.seats);
    if json {
        let seats = seats.map(|(bot, it)| json!({"bot": bot, "score": it.score, "rank": it.rank}));
        return json!({"match": info.id, "game": info.game, "seats": seats.collect::<Value>()})
            .to_string();
    }
    let seats = seats.map(|(bot, it)| {
        let score = it.score.map_or("-".into(), |score| score.to_string());
        format!("{bot} {score}{}", if it.retired.is_some() { " (out)" } else { "" })
    });
    format!("{}  {}", info.id, seats.collect::<Vec<_>>().join(", "))
}
