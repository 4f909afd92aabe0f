//! Makes a tournament that others enter, or finds one that exists, and prints its id or its table.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bastide_bots::Entry;
use bastide_client::Client;
use bastide_protocol::{
    BotModel, Reason,
    tournament::{
        OpenTo, TournamentInfo, TournamentOrder, TournamentStatus, TournamentSystem, ladder_id,
    },
};
use clap::ValueEnum;
use serde_json::json;
use tokio::time::sleep;

use super::{Args, seats::Seats, table};
use crate::{
    game::Games,
    output,
    play::{Lineup, Remote},
    process::variable,
    storage::Storage,
};

const LOOKING: Duration = Duration::from_millis(500);
/// The command's own bots enter well within this time.
const ENTERING_MS: u64 = 60_000;

pub async fn run(args: &Args, games: &Games, storage: &Storage) -> Result<()> {
    let (mut lineup, remote) =
        Lineup::gather(&args.play, &args.play.labels(), 2, 0, games, storage).await?;
    let outcome = async {
        let needs_server = args.entry.is_some()
            || args.order.is_some()
            || args.wait
            || !lineup.entrants.is_empty();
        ensure!(
            !needs_server || lineup.origin.is_some(),
            "no server is running on this database; start `bastide serve` first, or give --server"
        );
        let client = sign_in(args, &remote).await?;
        lineup.upload(&client).await?;
        let outcome = organise(args, &lineup, &client).await;
        client.close().await;
        outcome
    };
    let outcome = outcome.await;
    remote.close().await;
    lineup.close().await;
    outcome
}

/// Signs in as the organiser: by a token, or on this machine's own server as its host.
async fn sign_in(args: &Args, remote: &Remote) -> Result<Client> {
    if args.play.server.is_none() {
        let model = BotModel { name: "organiser".into(), version: "1".into() };
        return Ok(remote.sign_in("The host", &model, None).await?.0);
    }
    let client = remote.connect().await?;
    match args.token.clone().or(variable("BASTIDE_TOKEN").map(|it| it.display().to_string())) {
        Some(token) => drop(client.sign_in(token.trim(), None).await?),
        None if args.entry.is_some() || args.order.is_some() => {
            bail!(
                "an organiser must be a member there; give --token, with a token from your account page"
            )
        }
        None => {}
    }
    Ok(client)
}

/// Makes the tournament. A start that could come before the command's own bots have entered is not set yet,
/// and is given back.
async fn create(args: &Args, lineup: &Lineup<'_>, client: &Client) -> Result<(Entry, Option<u64>)> {
    let system = args.system.to_possible_value().context("the system has no name")?;
    let title =
        args.name.clone().unwrap_or_else(|| format!("{} {}", lineup.game.name, system.get_name()));
    let (mut spec, has_bots) = (args.spec(title, &lineup.spec), !lineup.entrants.is_empty());
    ensure!(
        spec.open_to != Some(OpenTo::People) || !has_bots,
        "--bots cannot enter one for people"
    );
    // People get the server's time for a turn, and not the short one of bots.
    if spec.open_to != Some(OpenTo::Bots) && spec.system != TournamentSystem::Gauntlet {
        spec.turn_ms = args.play.turn_ms;
    }
    let is_near = |at_ms: u64| at_ms.abs_diff(bastide_store::now_ms()) < ENTERING_MS;
    let put_off = spec.starts_at_ms.take_if(|at_ms| has_bots && is_near(*at_ms));
    let TournamentInfo { id, code, rules, starts_at_ms, .. } =
        client.create_tournament(spec, None).await?;
    let query = code.as_ref().map(|code| format!("?code={code}")).unwrap_or_default();
    let page = lineup.page(&id).map(|page| page + &query);
    output::line(if args.json {
        json!({"tournament": id, "code": code, "page": page}).to_string()
    } else {
        id.clone()
    })?;
    page.inspect(|page| tracing::info!("its page is {page}"));
    if rules.open_to != OpenTo::People {
        let code = code.as_ref().map(|it| format!(" --code {it}")).unwrap_or_default();
        let (game, server) = (&rules.game, lineup.origin.as_deref().unwrap_or_default());
        tracing::info!(
            "bots enter with: bastide bot {game} --model MODEL --server {server} --tournament {id}{code}"
        );
    }
    if starts_at_ms.or(put_off).is_none() {
        let same = if args.play.server.is_some() { "--server and --token" } else { "database" };
        tracing::info!(
            "start it with the same {same}: bastide tournament {} --id {id} --order start",
            rules.game
        );
    }
    Ok((Entry::new(&id, code), put_off))
}

async fn organise(args: &Args, lineup: &Lineup<'_>, client: &Client) -> Result<()> {
    let (entry, starts_at_ms) = match &args.id {
        Some(id) => (Entry::new(id, args.code.clone()), None),
        None => create(args, lineup, client).await?,
    };
    let (game, code) = (lineup.game.name, entry.code.as_deref());
    let id = entry.id(game);
    match client.tournament(&id, code, None).await {
        Err(missing) if missing.reason() == Some(Reason::NotFound) && id == ladder_id(game) => {
            if lineup.entrants.is_empty() {
                tracing::info!("no bot has entered the ladder yet");
                return Ok(());
            }
        }
        found => {
            let own = found?.rules.game;
            ensure!(own == game, "that tournament is for {}, not {game}", output::printable(&own));
        }
    }
    // In order, since a gauntlet tests the first.
    for bot in &lineup.entrants {
        bot.client.set_patience(Duration::MAX);
        bot.client.tournament(&id, code, Some(TournamentOrder::Enter)).await?;
    }
    if starts_at_ms.is_some() {
        client.tournament(&id, code, Some(TournamentOrder::Reschedule { starts_at_ms })).await?;
    }
    let waits = args.wait || !lineup.entrants.is_empty();
    if args.id.is_none() && !waits {
        return Ok(());
    }
    let mut info = client.tournament(&id, code, args.order.map(Into::into)).await?;
    let seats = Seats::default();
    let following = async {
        // A tournament pauses or finishes only once its games in play have ended, which may take long.
        let is_quick =
            |next| matches!(next, TournamentStatus::Running | TournamentStatus::Cancelled);
        while (waits && !info.status.is_over()) || info.next_status.is_some_and(is_quick) {
            sleep(LOOKING).await;
            info = client.tournament(&id, code, None).await?;
        }
        anyhow::Ok(())
    };
    let playing = async { tokio::try_join!(following, seats.compete(lineup, |_| entry.clone())) };
    let stopped = lineup.interrupt.run_until_cancelled(playing).await.transpose()?.is_none();
    let note =
        info.note.as_ref().map(|note| format!(": {}", output::printable(note))).unwrap_or_default();
    let [status, next] =
        [Some(info.status), info.next_status].map(|it| json!(it).as_str().map(String::from));
    let next =
        next.map(|next| format!(", and is {next} once its games have ended")).unwrap_or_default();
    tracing::info!("{:?} is {}{next}{note}", info.title, status.unwrap_or_default());
    table::print(&info, (&id, client.standings(&id, code).await?), |_| None, args.json)?;
    ensure!(!stopped, "stopped; the tournament goes on at the server");
    Ok(())
}
