//! Times each HTTP path and lobby request with many stored matches, and with few.

use std::{path::Path, time::Instant};

use anyhow::{Context, Result};
use bastide_client::Client;
use bastide_protocol::{MatchSpec, Reply, Request};
use serde_json::{Value, json};

use crate::harness::{Environment, Report, ServerProcess, clients, history, quantile_ms, rounded};

const FEW: u32 = 10_000;
const REPEATS: usize = 41;

#[derive(clap::Args)]
pub struct Args {
    /// The stored matches
    #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u32).range(1000..=10_000_000))]
    matches: u32,
}

/// A request, the time of the first, and the median of all.
type Timing = (String, f64, f64);

async fn time(name: &str, mut ask: impl AsyncFnMut() -> Result<()>) -> Result<Timing> {
    let mut times = Vec::new();
    for _ in 0..REPEATS {
        let began = Instant::now();
        ask().await.with_context(|| name.to_string())?;
        times.push(began.elapsed());
    }
    Ok((name.into(), quantile_ms(&times[..1], 0.5), quantile_ms(&times, 0.5)))
}

async fn measure(url: &str, data: &Path, count: u32) -> Result<Vec<Timing>> {
    let history::History { duel, race } = history::fill(url, data, count).await?;
    let server = ServerProcess::serve("", data, Some(url)).await?;
    let client = Client::connect(&server.address, server.trust.clone()).await?;
    // The first bot of the real duel sits in half of all matches.
    let model = clients::model("random");
    let mut token = String::new();
    for file in std::fs::read_dir(data.join("tokens"))? {
        let found = std::fs::read_to_string(file?.path())?;
        if client.sign_in(&found, model.clone()).await?.player.id.0 == 1 {
            token = found;
        }
    }
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let get = |path: &str| {
        let request = agent.get(format!("http://{}/api/{path}", server.address));
        let request = request.header("Authorization", format!("Bearer {token}"));
        tokio::task::block_in_place(|| request.call()?.into_body().read_to_vec())
    };
    let track =
        serde_json::from_slice::<Value>(&get(&format!("matches/{race}"))?)?["scenery"].clone();
    let mut timings = Vec::new();
    for path in [
        "server",
        "matches",
        "matches?game=urban",
        "matches?game=motocross",
        "matches?status=aborted",
        "matches?status=running",
        "matches?before=OLD",
        "matches?player=1",
        "matches?player=1&game=urban",
        "matches?player=1&status=aborted",
        "matches?player=105",
        "matches/DUEL",
        "matches/DUEL/log",
        "matches/DUEL/review",
        "matches/RACE/reel",
        "scenery/TRACK",
        "best-times/motocross",
        "players/1",
        "players?name=Guest",
        "leaderboards/carcassonne",
        "insights/carcassonne",
        "insights/carcassonne/players/1",
        "insights/motocross/places/TRACK",
    ] {
        let real = path.replace("DUEL", &duel).replace("RACE", &race).replace("OLD", "0000000500");
        let real = real.replace("TRACK", track.as_str().unwrap_or_default());
        timings.push(time(&format!("/api/{path}"), async || Ok(get(&real).map(drop)?)).await?);
    }
    let (game, match_id) = (|| "carcassonne".to_string(), duel.parse()?);
    let spec = MatchSpec::new(game(), 2);
    for (name, request) in [
        ("sign_in", Request::SignIn { token: token.clone(), bot: model }),
        ("list_games", Request::ListGames),
        ("list_matches", Request::ListMatches),
        ("list_bots", Request::ListBots),
        ("queue", Request::Queue { game: game() }),
        ("rematch", Request::Rematch { match_id }),
    ] {
        timings
            .push(time(name, async || Ok(client.request(request.clone()).await.map(drop)?)).await?);
    }
    let life = async || {
        let (match_id, _) = client.create(spec.clone()).await?;
        client.join(match_id, None, None).await?;
        Ok(client.request(Request::Abort { match_id }).await.map(|_: Reply| ())?)
    };
    timings.push(time("create, join and abort", life).await?);
    server.stop().await.map(|()| timings)
}

pub async fn run(args: &Args, env: &Environment) -> Result<Report> {
    let with =
        async |count| env.with_database(async |url, data| measure(url, data, count).await).await;
    let (few, many) = (with(FEW).await?, with(args.matches).await?);
    let ratios = few.iter().zip(&many).map(|(few, many)| rounded(many.2 / few.2));
    let rows = few.iter().zip(&many).zip(ratios.clone()).map(|((few, many), ratio)| {
        json!({
            "request": few.0, "few_ms": few.2, "many_ms": many.2, "ratio": ratio,
            "first_few_ms": few.1, "first_many_ms": many.1,
        })
    });
    let unit = "times as long, for the request whose median grows most";
    Ok(Report::new("listings", rows.collect(), ratios.fold(0.0, f64::max), unit))
}
