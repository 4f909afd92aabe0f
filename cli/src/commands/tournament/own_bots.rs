//! A tournament of this command's bots alone. It is kept by name, so that the same command goes on with it.

use std::{num::NonZero, pin::pin, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use bastide_bots::Entry;
use bastide_client::Client;
use bastide_protocol::{
    Digest,
    limits::{self, OWN_BOTS},
    tournament::{
        OwnBots, TournamentInfo, TournamentOrder, TournamentSpec, TournamentStatus,
        TournamentSystem,
    },
};
use bastide_store::{Database, NamedTournament, TournamentTerms};
use serde_json::json;
use tokio::time::{sleep, timeout};

use super::{Args, args::System, copy, seats::Seats, table};
use crate::{
    files::file_version,
    game::Games,
    output,
    play::{Lineup, saving},
    process::stop_signal,
    storage::Storage,
};

const ROUNDS: u32 = 10;
const LONGEST_MINUTES: u32 = 1440;
/// What a bot has to come to a game in, besides its time to load.
const ARRIVAL: Duration = Duration::from_secs(30);
const LOOKING: Duration = Duration::from_millis(100);
/// The longest that a server is waited for, to pause the tournament.
const PAUSING: Duration = Duration::from_secs(8);

pub async fn run(args: &Args, games: &Games, storage: &Storage) -> Result<()> {
    let labels = args.play.labels();
    let (count, most) = (labels.len(), limits::NAME_CHARS);
    ensure!(
        (2..=OWN_BOTS as usize).contains(&count),
        "a tournament has 2 to {OWN_BOTS} bots, not {count}"
    );
    let is_fit =
        |name: &str| (1..=most).contains(&name.chars().count()) && !name.contains(char::is_control);
    ensure!(args.name.as_deref().is_none_or(is_fit), "a name has 1 to {most} printable characters");
    let (database, seats) = (storage.database()?, args.seats.unwrap_or(2) as usize);
    let lineup = Lineup::open(&args.play, &labels, seats, args.seed, games, storage).await?;
    let outcome = async {
        let (spec, named) = describe(args, &lineup, &database).await?;
        let outcome = hold(args, &lineup, spec, &named).await;
        named.close().await;
        outcome
    };
    let outcome = outcome.await;
    lineup.close().await;
    outcome
}

/// Whether all the code that plays is in this program. Nothing tells which modules, libraries and weights a
/// program of the user's reads.
fn is_known(lineup: &Lineup<'_>) -> bool {
    lineup.entrants.iter().all(|it| !it.bot.is_exec())
}

/// The tournament, and what it is kept as in this machine's database.
async fn describe(
    args: &Args,
    lineup: &Lineup<'_>,
    database: &Database,
) -> Result<(TournamentSpec, NamedTournament)> {
    let mut spec = args.spec(String::new(), &lineup.spec);
    match args.system {
        System::RoundRobin => spec.rounds = spec.rounds.or(Some(ROUNDS)),
        System::Arena if spec.minutes.is_none() => {
            (spec.rounds, spec.minutes) = (spec.rounds.or(Some(ROUNDS)), Some(LONGEST_MINUTES));
        }
        _ => {}
    }
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let parallel = lineup.room(args.parallel.unwrap_or(cores as u32));
    spec.own_bots = Some(OwnBots { seed: args.seed, parallel, fast: lineup.spec.fast });
    spec.arrival_s = Some((args.play.exec.load_time() + ARRIVAL).as_secs() as u32);

    let entrants =
        lineup.entrants.iter().map(|it| (it.account.clone(), it.bot.model.version.clone()));
    let (entrants, game) = (Vec::from_iter(entrants), lineup.game.name);
    let mut options = lineup.spec.options.clone();
    options.set("turn_ms", lineup.spec.turn_ms);
    lineup.spec.scenery.iter().for_each(|hash| options.set("scenery", hash.to_string()));
    if (args.system, lineup.spec.seats) != (System::RoundRobin, 2) {
        options.set("pairing", json!([spec.system, lineup.spec.seats, spec.test]));
    }
    let hash = Digest::of(json!([options, args.seed, entrants]).to_string());
    let name = args.name.clone().unwrap_or_else(|| format!("{game}-{hash:.8}"));
    let program = std::env::current_exe().ok().filter(|_| is_known(lineup));
    let build = program.map(|path| format!("{:.16}", Digest::of(file_version(&path))));
    let (system, seed) = (spec.system, args.seed);
    let terms =
        TournamentTerms { game, system, options: &options, seed, entrants: &entrants, build };
    let named =
        NamedTournament::enter(database, (&name, args.name.is_some()), &terms, args.resume).await?;
    spec.title = if named.name.trim().is_empty() {
        game.into()
    } else {
        named.name.chars().take(limits::NAME_CHARS).collect()
    };
    Ok((spec, named))
}

/// The way to the tournament on its server.
pub struct Held<'a> {
    pub client: &'a Client,
    pub named: &'a NamedTournament,
}

impl Held<'_> {
    pub async fn ask(&self, order: Option<TournamentOrder>) -> Result<TournamentInfo> {
        Ok(self.client.tournament(&self.named.id, Some(&self.named.code), order).await?)
    }

    /// Waits until it has paused or ended, and shows it to `seen` meanwhile.
    async fn await_rest(&self, seen: impl Fn(&TournamentInfo)) -> Result<TournamentInfo> {
        loop {
            let info = self.ask(None).await?;
            seen(&info);
            if info.status != TournamentStatus::Running && info.next_status.is_none() {
                return Ok(info);
            }
            sleep(LOOKING).await;
        }
    }

    async fn pause(&self) -> Result<TournamentInfo> {
        let pausing = async {
            // It is refused if the tournament has just ended.
            let _ = self.ask(Some(TournamentOrder::Pause)).await;
            self.await_rest(|_| ()).await
        };
        timeout(PAUSING, pausing).await.context("stopped, and the server does not answer")?
    }
}

/// About how many games it has in all.
fn length(info: &TournamentInfo, bots: u64) -> u64 {
    let (rules, seats) = (&info.rules, u64::from(info.rules.seats));
    let meetings = match rules.system {
        TournamentSystem::RoundRobin => (bots * (bots - 1)).div_ceil(seats * (seats - 1)),
        TournamentSystem::Gauntlet => bots - 1,
        _ => bots.div_ceil(seats),
    };
    meetings * (1 + u64::from(rules.both_seats)) * u64::from(rules.rounds.unwrap_or_default())
}

async fn hold(
    args: &Args,
    lineup: &Lineup<'_>,
    spec: TournamentSpec,
    named: &NamedTournament,
) -> Result<()> {
    let held = Held { client: &lineup.entrants[0].client, named };
    let created =
        held.client.create_tournament(spec, Some((named.id.clone(), named.code.clone()))).await;
    if let Err(refusal) = created {
        named.discard_if_unused().await?;
        return Err(refusal.into());
    }
    // The games that a killed command left are aborted first.
    held.await_rest(|_| ()).await?;
    for (entrant, bot) in (0..).zip(&lineup.entrants) {
        bot.client
            .tournament(&named.id, Some(&named.code), Some(TournamentOrder::EnterAs { entrant }))
            .await?;
    }
    if args.play.server.is_some() {
        copy::send_games(&held).await?;
    }
    let seats = Seats::default();
    let info = play(lineup, &held, &seats).await?;
    let mut standings = held.client.standings(&named.id, None).await?;
    if args.play.server.is_some() {
        copy::fetch_games(&held).await?;
        named.set_standings(&standings).await?;
    }
    if lineup.game.rules.ticks() {
        let totals = named.add_failures(&seats.lost_turns()).await?;
        standings.iter_mut().for_each(|it| {
            it.lost_turns = totals.get(it.entrant as usize).copied().unwrap_or_default()
        });
    }
    if info.games > 0 {
        let labels = args.play.labels();
        table::print(
            &info,
            (&named.name, standings),
            |it| labels.get(it.entrant as usize).cloned(),
            args.json,
        )?;
        if info.status != TournamentStatus::Finished {
            let flag = if is_known(lineup) { "" } else { ", with --resume," };
            tracing::info!("the same command{flag} goes on from here");
        }
    }
    match (seats.absence(), info.status, info.note) {
        (Some(absence), ..) => bail!(absence),
        (_, TournamentStatus::Finished, _) => Ok(()),
        _ if lineup.interrupt.is_cancelled() => {
            bail!("stopped; the unfinished games count for nothing")
        }
        (_, _, Some(note)) => bail!(output::printable(&note)),
        _ => bail!("the tournament was stopped on the server"),
    }
}

/// Starts the tournament and plays its games, until it ends or pauses, or until Ctrl-C.
async fn play(lineup: &Lineup<'_>, held: &Held<'_>, seats: &Seats) -> Result<TournamentInfo> {
    let NamedTournament { name, id, code, .. } = held.named;
    let info = held.ask(Some(TournamentOrder::Start)).await?;
    let page = lineup.page(id).map(|page| format!("; watch it at {page}")).unwrap_or_default();
    tracing::info!("tournament {name}: {} games played so far{page}", info.games);
    let to_go = length(&info, lineup.entrants.len() as u64).saturating_sub(info.games);
    let progress = output::progress(to_go, "games")?;
    let mut competing = pin!(seats.compete(lineup, |place| {
        let mut entry = Entry::new(id, Some(code.clone()));
        entry.entrant = Some(place);
        entry
    }));
    let mut watching = pin!(async {
        let seen = |now: &TournamentInfo| {
            progress.set_position(now.games.saturating_sub(info.games));
            progress
                .set_message(now.test.as_ref().map(table::progress_of_test).unwrap_or_default());
        };
        let rest = lineup.interrupt.run_until_cancelled(held.await_rest(seen)).await;
        let rest = if let Some(rest) = rest { rest } else { held.pause().await };
        progress.finish_and_clear();
        rest
    });
    let info = tokio::select! {
        info = &mut watching => info?,
        played = &mut competing => return match played {
            Ok(()) => watching.await,
            Err(error) => held.pause().await.and(Err(error)),
        },
    };
    // Each bot is told how its last game ended, and may save.
    let conduct = seats.conduct();
    tokio::select! {
        played = competing => played?,
        () = saving(&conduct), if !info.status.is_over() => {}
        () = stop_signal()? => {}
    }
    Ok(info)
}
