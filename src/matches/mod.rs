//! `bastide match`.

mod arena;
mod own_server;

use std::num::NonZeroU32;

use anyhow::{Result, ensure};
pub use arena::{Arena, Setting};
use bastide_protocol::{MatchInfo, Status};
use futures_util::{StreamExt, stream};
use serde_json::{Map, Value, json};

use crate::{
    games::{Name, Offered, with_game},
    output,
    place::Place,
    tally::Tally,
};

#[derive(clap::Args)]
pub struct Args {
    game: Name,
    #[command(flatten)]
    setting: Setting,
    /// Seat each bot so many times. Every seat is an account of its own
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
    /// Print a JSON object for each match, and the table to standard error
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args, place: Place) -> Result<()> {
    with_game!(args.game, G => contest::<G>(&args, place).await)
}

async fn contest<G: Offered>(args: &Args, place: Place) -> Result<()> {
    let (labels, seed) =
        (args.setting.labels().repeat(args.copies.into()), args.seed.unwrap_or_default());
    let arena = Arena::<G>::open(&args.setting, &labels, labels.len(), seed, place).await?;
    let outcome = play_all(args, &arena).await;
    arena.close().await;
    outcome
}

async fn play_all<G: Offered>(args: &Args, arena: &Arena<G>) -> Result<()> {
    let (progress, entrants) =
        (output::progress(args.games.get().into(), "matches")?, &arena.entrants);
    let mut tally = Tally::new(entrants.iter().map(|entrant| entrant.label.clone()), G::SCORE);
    let mut aborted = Vec::new();
    let matches = stream::iter(0..args.games.get()).map(async |number| {
        let order: Vec<_> =
            (0..entrants.len()).map(|seat| (seat + number as usize) % entrants.len()).collect();
        let seed = args.seed.map(|seed| seed.wrapping_add(number.into()));
        anyhow::Ok((arena.play(&order, seed).await?, order))
    });
    let mut matches = matches.buffer_unordered(arena.room(args.parallel));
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
