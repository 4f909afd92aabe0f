//! `match`: plays bots against each other, and prints each result and a table of wins.

use std::{
    num::NonZeroU32,
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use bastide_protocol::{Seat, Status};
use serde_json::{Value, json};

use super::tally::Tally;
use crate::{
    game::{Games, with_fields},
    output,
    play::{Lineup, PlayArgs, Played},
    storage::Storage,
};

/// How often the standing is logged, where there is no terminal to show it all the time.
const STANDING_EVERY: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    play: PlayArgs,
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

pub async fn run(args: &Args, games: &Games, storage: &Storage) -> Result<()> {
    let labels = vec![args.play.labels(); args.copies.into()].concat();
    let seed = args.seed.unwrap_or_default();
    let lineup = Lineup::open(&args.play, &labels, labels.len(), seed, games, storage).await?;
    let outcome = play_all(args, &lineup).await;
    lineup.close().await;
    outcome
}

async fn play_all(args: &Args, lineup: &Lineup<'_>) -> Result<()> {
    let (progress, entrants) =
        (output::progress(args.games.get().into(), "matches")?, &lineup.entrants);
    let mut tally = Tally::new(entrants.iter().map(|it| it.label.clone()), lineup.game.score);
    let (mut aborted, mut absentee, mut logged) = (Vec::new(), None, Instant::now());
    let games = (0..args.games.get()).map(|number| {
        let order = (0..entrants.len()).map(|seat| (seat + number as usize) % entrants.len());
        (order.collect(), args.seed.map(|seed| seed.wrapping_add(number.into())))
    });
    let take = |order: &[usize], played: Played| {
        let info = &played.info;
        for (&entrant, conduct) in order.iter().zip(&played.conduct) {
            tally.add_conduct(entrant, conduct);
        }
        if info.status != Status::Finished {
            let why = info.abort_reason.as_deref().unwrap_or_default();
            aborted.push(format!("{} ({why})", info.id));
        } else if let Some(absence) = played.absence() {
            absentee.get_or_insert(absence);
        } else {
            tally.add(order, &info.seats, &lineup.game.rules.sides(info)?);
        }
        progress.inc(1);
        progress.set_message(tally.brief());
        if progress.is_hidden() && logged.elapsed() >= STANDING_EVERY {
            logged = Instant::now();
            tracing::info!("{} of {} matches: {}", progress.position(), args.games, tally.brief());
        }
        progress.suspend(|| output::line(describe(&played, args.json)))
    };
    let outcome = lineup.play_all(games, args.parallel, take).await;
    let has_none = progress.position() == 0;
    progress.finish_and_clear();
    if has_none && !lineup.interrupt.is_cancelled() {
        return outcome;
    } else if args.json {
        eprintln!("{tally}")
    } else {
        output::line(format_args!("\n{tally}"))?
    }
    outcome?;
    ensure!(aborted.is_empty(), "the server aborted {}", aborted.join(", "));
    absentee
        .map_or(Ok(()), |who| bail!("{who}\nA match in which a bot never played is not counted."))
}

fn describe(played: &Played, json: bool) -> String {
    let Played { info, outcomes, labels, conduct } = played;
    let counted = info.status == Status::Finished && played.absence().is_none();
    // One that has left an open city is no longer among its seats.
    let seats = (0..).map(Seat).zip(labels.iter().zip(conduct)).map(|(seat, (bot, conduct))| {
        let it = info.occupant(seat);
        let (score, rank) = (it.and_then(|it| it.score), it.and_then(|it| it.rank));
        let outcome = outcomes.as_ref().filter(|_| rank.is_some());
        let outcome = outcome.map(|it| it(seat, score.unwrap_or_default()));
        let bare = || (score.map_or("-".into(), |score| score.to_string()), Value::Null);
        let (words, fields) = outcome.unwrap_or_else(bare);
        let lost_turns = conduct.lost_turns();
        let object = json!({"bot": bot, "score": score, "rank": rank, "lost_turns": lost_turns});
        let lost =
            if lost_turns > 0 { format!(" (lost turns: {lost_turns})") } else { String::new() };
        let out = if it.is_none_or(|it| it.retired.is_some()) { " (out)" } else { "" };
        (format!("{bot} {words}{lost}{out}"), with_fields(object, &fields))
    });
    let (words, objects): (Vec<_>, Vec<Value>) = seats.unzip();
    if json {
        // Apart from the seats, which a seed makes repeatable.
        let thinking = conduct.iter().map(|it| it.thinking());
        let thinking = thinking
            .map(|(moves, time)| json!({"moves": moves, "ms": time.as_micros() as f64 / 1e3}));
        let line = json!({
            "match": info.id, "game": info.game, "counted": counted, "seats": objects,
            "thinking": Value::from_iter(thinking),
        });
        return line.to_string();
    }
    format!("{}  {}{}", info.id, words.join(", "), if counted { "" } else { "; not counted" })
}
