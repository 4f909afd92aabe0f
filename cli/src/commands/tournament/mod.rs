//! `tournament`: plays a round robin that is kept in the database, and rates its bots.

mod ratings;

use std::{collections::HashSet, num::NonZero};

use anyhow::{Result, bail, ensure};
use bastide_protocol::{Digest, Seat, Status, limits};
use bastide_store::{Bout, Database, Tournament, TournamentTerms};
use serde_json::json;

use crate::{
    files::file_version,
    game::Games,
    output,
    play::{Lineup, PlayArgs, Played},
    storage::Storage,
};

const MOST_BOTS: usize = 64;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    play: PlayArgs,
    /// In each round every two bots play one deck twice, with their seats swapped
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    rounds: u32,
    /// Round r, counted from 0, has the seed S + r
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// What it is kept as. The same name goes on where it stopped [default: from the bots and rules]
    #[arg(long)]
    name: Option<String>,
    /// Keep the games played so far, though an exec: bot or this program may have changed since
    #[arg(long)]
    resume: bool,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    parallel: Option<u32>,
    /// Print a JSON object for each bot in place of the table
    #[arg(long)]
    json: bool,
}

/// Each game's round, and its entrants by seat.
fn schedule(entrants: u32, rounds: u32) -> impl Iterator<Item = (u32, [u32; 2])> {
    let pairs = move || (0..entrants).flat_map(|b| (0..b).flat_map(move |a| [[a, b], [b, a]]));
    (0..rounds).flat_map(move |round| pairs().map(move |pair| (round, pair)))
}

pub async fn run(args: &Args, games: &Games, storage: &Storage) -> Result<()> {
    let labels = args.play.labels();
    let (count, most) = (labels.len(), limits::NAME_CHARS);
    ensure!(
        (2..=MOST_BOTS).contains(&count),
        "a tournament has 2 to {MOST_BOTS} bots, not {count}"
    );
    let is_fit =
        |name: &str| (1..=most).contains(&name.chars().count()) && !name.contains(char::is_control);
    ensure!(args.name.as_deref().is_none_or(is_fit), "a name has 1 to {most} printable characters");
    let database = storage.database()?;
    let lineup = Lineup::open(&args.play, &labels, 2, args.seed, games, storage).await?;
    let outcome = hold(args, &lineup, &database).await;
    lineup.close().await;
    outcome
}

async fn hold(args: &Args, lineup: &Lineup<'_>, database: &Database) -> Result<()> {
    let entrants =
        lineup.entrants.iter().map(|it| (it.account.clone(), it.bot.model.version.clone()));
    let (entrants, game) = (Vec::from_iter(entrants), lineup.game.name);
    let mut options = lineup.spec.options.clone();
    options.set("turn_ms", lineup.spec.turn_ms);
    lineup.spec.scenery.iter().for_each(|hash| options.set("scenery", hash.to_string()));
    let hash = Digest::of(json!([options, args.seed, entrants]).to_string());
    let name = args.name.clone().unwrap_or_else(|| format!("{game}-{hash:.8}"));
    // Nothing tells which modules, libraries and weights a program of the user's reads.
    let is_known = lineup.entrants.iter().all(|it| !it.bot.is_exec());
    let program = std::env::current_exe().ok().filter(|_| is_known);
    let build = program.map(|path| format!("{:.16}", Digest::of(file_version(&path))));
    let terms =
        TournamentTerms { game, options: &options, seed: args.seed, entrants: &entrants, build };
    let stored =
        Tournament::enter(database, (&name, args.name.is_some()), &terms, args.resume).await?;
    let (name, outcome) = (stored.name().to_string(), play(args, lineup, &stored).await);
    let bouts = stored.bouts().await?;
    if outcome.is_err() && !bouts.is_empty() {
        let flag = if is_known { "" } else { ", with --resume," };
        tracing::info!("the same command{flag} goes on from here");
    }
    let ratings = if bouts.is_empty() { Vec::new() } else { ratings::rate(entrants.len(), &bouts) };
    stored.close(&ratings).await?;
    print(args, &name, &bouts, &ratings)?;
    outcome
}

/// Plays the games that are not stored yet.
async fn play(args: &Args, lineup: &Lineup<'_>, stored: &Tournament) -> Result<()> {
    let played: HashSet<_> =
        stored.bouts().await?.iter().map(|it| (it.round, it.entrants)).collect();
    let left =
        || schedule(lineup.entrants.len() as u32, args.rounds).filter(|it| !played.contains(it));
    let (name, to_go) = (stored.name(), left().count());
    tracing::info!("tournament {name}: {} games played, and {to_go} to go", played.len());
    let progress = output::progress(to_go as u64, "games")?;
    let games = left().map(|game @ (round, entrants)| {
        (game, entrants.map(|it| it as usize).into(), Some(args.seed.wrapping_add(round.into())))
    });
    let take = async |(round, entrants), _: &[usize], played: Played| {
        if let Some(absence) = played.absence() {
            bail!(absence);
        }
        let Played { info, conduct, .. } = played;
        let why = info.abort_reason.as_deref().unwrap_or_default();
        ensure!(info.status == Status::Finished, "the server aborted {} ({why})", info.id);
        // One that has left an open city has no rank.
        let rank = |seat| info.occupant(Seat(seat)).and_then(|it| it.rank).unwrap_or(u32::MAX);
        let points = f64::from(rank(1).cmp(&rank(0)) as i8 + 1) / 2.0;
        let lost_turns = [0, 1].map(|seat| conduct[seat].lost_turns());
        progress.inc(1);
        Ok(stored.add(Bout { round, entrants, match_id: info.id, points, lost_turns }).await?)
    };
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let outcome = lineup.play_all(games, args.parallel.unwrap_or(cores as u32), take).await;
    progress.finish_and_clear();
    outcome
}

fn print(args: &Args, name: &str, bouts: &[Bout], ratings: &[[f64; 3]]) -> Result<()> {
    // Each entrant's losses, draws, wins and lost turns.
    let mut records = vec![[0_u32; 4]; ratings.len()];
    for &Bout { entrants: [first, second], points, lost_turns, .. } in bouts {
        records[first as usize][3] += lost_turns[0];
        records[second as usize][3] += lost_turns[1];
        records[first as usize][(2.0 * points) as usize] += 1;
        records[second as usize][2 - (2.0 * points) as usize] += 1;
    }
    let mut standings: Vec<_> = args.play.labels().into_iter().zip(ratings).zip(records).collect();
    standings.sort_by(|((_, a), _), ((_, b), _)| b[0].total_cmp(&a[0]));
    let mut rows = Vec::new();
    for ((bot, [rating, low, high]), [losses, draws, wins, lost_turns]) in standings {
        if args.json {
            output::line(json!({
                "tournament": name, "bot": bot, "rating": rating, "rating_low": low, "rating_high": high,
                "wins": wins, "draws": draws, "losses": losses, "lost_turns": lost_turns,
            }))?;
        }
        let share = f64::from(100 * wins + 50 * draws) / f64::from((wins + draws + losses).max(1));
        let (interval, share) = (format!("{low} to {high}"), format!("{share:.1}%"));
        let [wins, draws, losses, lost] =
            [wins, draws, losses, lost_turns].map(|it| it.to_string());
        rows.push([bot, rating.to_string(), interval, wins, draws, losses, share, lost]);
    }
    let header =
        ["bot", "rating", "95% interval", "wins", "draws", "losses", "points", "lost turns"];
    if args.json { Ok(()) } else { output::line(output::table(header, rows)) }
}
