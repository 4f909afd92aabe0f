//! `bastide match`.

#[path = "../play/lineup.rs"]
mod arena;
#[path = "../play/one_match.rs"]
mod one_match;
#[path = "../play/local_server.rs"]
mod own_server;

use std::num::NonZeroU32;

use anyhow::{Result, bail, ensure};
pub use arena::{Arena, Setting};
use bastide_protocol::{Seat, Status};
pub use one_match::Played;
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
    let (labels, seed) = (args.setting.labels(), args.seed.unwrap_or_default());
    let labels = Vec::from_iter(labels.iter().map(String::as_str)).repeat(args.copies.into());
    let arena = Arena::<G>::open(&args.setting, &labels, labels.len(), seed, place).await?;
    let outcome = play_all(args, &arena).await;
    arena.close().await;
    outcome
}

async fn play_all<G: Offered>(args: &Args, arena: &Arena<G>) -> Result<()> {
    let (progress, entrants) =
        (output::progress(args.games.get().into(), "matches")?, &arena.entrants);
    let mut tally = Tally::new(entrants.iter().map(|entrant| entrant.label.clone()), G::SCORE);
    let (mut aborted, mut absentee) = (Vec::new(), None);
    let games = (0..args.games.get()).map(|number| {
        let order = (0..entrants.len()).map(|seat| (seat + number as usize) % entrants.len());
        ((), order.collect(), args.seed.map(|seed| seed.wrapping_add(number.into())))
    });
    let take = async |(), order: &[usize], played: Played<G>| {
        let (info, labels) = (&played.info, order.iter().map(|&it| entrants[it].label.as_str()));
        for (&entrant, conduct) in order.iter().zip(&played.conduct) {
            tally.add_lost_turns(entrant, conduct.lost_turns());
        }
        if info.status != Status::Finished {
            aborted.push(format!(
                "{} ({})",
                info.id,
                info.abort_reason.as_deref().unwrap_or_default()
            ));
        } else if let Some((seat, why)) = played.absentee() {
            absentee.get_or_insert(format!(
                "{} never played in {}: {why}",
                entrants[order[seat]].label, info.id
            ));
        } else {
            let options = info.options.read()?;
            tally.add(order, &info.seats, |seat| G::side(&options, seat));
        }
        progress.inc(1);
        Ok(progress.suspend(|| output::line(describe(&played, labels, args.json)))?)
    };
    let outcome = arena.play_all(games, args.parallel, take).await;
    progress.finish_and_clear();
    if args.json {
        eprintln!("{tally}")
    } else {
        output::line(format_args!("\n{tally}"))?
    }
    outcome?;
    ensure!(aborted.is_empty(), "the server aborted {}", aborted.join(", "));
    absentee
        .map_or(Ok(()), |who| bail!("{who}\nA match in which a bot never played is not counted."))
}

fn describe<'a, G: Offered>(
    played: &Played<G>,
    labels: impl Iterator<Item = &'a str>,
    json: bool,
) -> String {
    let Played { info, view, conduct } = played;
    let counted = info.status == Status::Finished && played.absentee().is_none();
    // One that has left an open city is no longer among its seats.
    let seats = (0..).map(Seat).zip(labels.zip(conduct)).map(|(seat, (bot, conduct))| {
        let it = info.occupant(seat);
        let (score, rank) = (it.and_then(|it| it.score), it.and_then(|it| it.rank));
        let outcome = view.as_ref().filter(|_| rank.is_some());
        let outcome = outcome.map(|view| G::outcome(view, seat, score.unwrap_or_default()));
        let bare = || (score.map_or("-".into(), |score| score.to_string()), Map::new());
        let (words, fields) = outcome.unwrap_or_else(bare);
        let lost_turns = conduct.lost_turns();
        let mut object =
            json!({"bot": bot, "score": score, "rank": rank, "lost_turns": lost_turns});
        fields.into_iter().for_each(|(key, value)| object[key] = value);
        let lost =
            if lost_turns > 0 { format!(" (lost turns: {lost_turns})") } else { String::new() };
        let out = if it.is_none_or(|it| it.retired.is_some()) { " (out)" } else { "" };
        (format!("{bot} {words}{lost}{out}"), object)
    });
    let (words, objects): (Vec<_>, Vec<Value>) = seats.unzip();
    if json {
        return json!({"match": info.id, "game": info.game, "counted": counted, "seats": objects})
            .to_string();
    }
    format!("{}  {}{}", info.id, words.join(", "), if counted { "" } else { "; not counted" })
}
