//! `serve`: runs the server and its house bots.

use std::{net::SocketAddr, path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use bastide_bots::Terms;
use bastide_client::{Client, Trust};
use bastide_server::Server;
use futures_util::FutureExt;
use tokio::{runtime::Runtime, task::JoinSet};

use super::pages;
use crate::{
    game::{AnyGame, Games},
    output,
    process::{raise_file_limit, stop_signal},
    storage::Storage,
};

#[derive(Default, PartialEq, clap::Args)]
#[group(skip)]
pub struct Args {
    /// The address for UDP and TCP; 0.0.0.0:7420 lets other machines in [default: 127.0.0.1:7420]
    #[arg(long, value_name = "HOST:PORT", value_parser = bastide_server::listen_address)]
    listen: Option<SocketAddr>,
    /// The address by which people reach the server, if it is another
    #[arg(long, value_name = "HOST:PORT")]
    advertise: Option<String>,
    /// How many house bots to run for each game [default: 4]
    #[arg(long, value_name = "N")]
    house_bots: Option<u32>,
    /// Serve the web client that is built in this folder, in place of the embedded one
    #[arg(long, value_name = "DIR")]
    web: Option<PathBuf>,
    /// Write the log as a JSON object a line
    #[arg(long)]
    pub json_logs: bool,
}

const MOST_HOUSE_BOTS: u32 = 100;

pub async fn run(args: Args, games: &Games, storage: &Storage) -> Result<()> {
    let (mut config, data) = storage.resolve()?;
    config.listen = args.listen.unwrap_or(config.listen);
    config.advertise = args.advertise.or(config.advertise);
    let house_bots = args.house_bots.unwrap_or(config.house_bots);
    ensure!(house_bots <= MOST_HOUSE_BOTS, "there may be {MOST_HOUSE_BOTS} house bots at most");
    let pages = args.web.map_or_else(|| Ok(pages::embedded()), |folder| pages::read(&folder))?;

    raise_file_limit();
    let stopped = stop_signal()?;
    let clock = Duration::from_millis(config.matches.turn_ms.into());
    let server = games.host(Server::builder(config, data))?.pages(pages).start().await?;
    let (mut bots, mut term) = (JoinSet::new(), server.term(None).now_or_never().flatten());
    // Guests can make them think, so they have threads of their own, which give way to the server's.
    let mut threads = tokio::runtime::Builder::new_multi_thread();
    let threads =
        threads.thread_name("house").on_thread_start(bastide_server::lower_priority).enable_all();
    let threads: &Runtime = Box::leak(threads.build()?.into());
    let house = async |term: Option<u64>, bots: &mut JoinSet<()>| {
        bots.shutdown().await;
        for game in games.0.iter().filter(|_| term.is_some()) {
            seat_house(game, &server, house_bots, clock, (bots, threads)).await?;
        }
        anyhow::Ok(())
    };
    // On a full disk they cannot sign in, and the server stays up to say so.
    let not_yet = |why| tracing::warn!("the house bots are not seated yet: {why:#}");
    if house(term, &mut bots).await.map_err(not_yet).is_err() {
        term = None;
    }
    tracing::info!("bots can check this server by its fingerprint {}", server.fingerprint());
    tracing::info!("ready; open this address to play, and press Ctrl-C to stop");
    output::line(server.url())?;

    let keeping_house = async {
        loop {
            term = server.term(term).await;
            if house(term, &mut bots).await.map_err(not_yet).is_err() {
                tokio::time::sleep(Duration::from_secs(1)).await;
                term = None;
            }
        }
    };
    tokio::select! {
        () = stopped => {}
        _ = keeping_house => {}
    }
    tracing::info!("stopping; running matches go on at another node, or at the next start");
    bots.shutdown().await;
    server.shut_down(None).await;
    Ok(())
}

/// House bots are clients like any other, and know only what their seats are told.
async fn seat_house(
    game: &AnyGame,
    server: &Server,
    count: u32,
    default_clock: Duration,
    (bots, threads): (&mut JoinSet<()>, &Runtime),
) -> Result<()> {
    let (kinds, count) = (game.house_bots.len(), count as usize);
    let regular = game.house_bots.iter().cycle().take(count).enumerate();
    let extra = game.extra_house_bots.iter().filter(|_| count >= kinds.max(1));
    let all = regular.map(|(index, bot)| (index / kinds, bot)).chain(extra.map(|bot| (0, bot)));
    for (round, (name, spec, seats)) in all {
        let name = if round == 0 { name.clone() } else { format!("{name} {}", round + 1) };
        let (bot, trust) = (game.built_in_bot(spec)?, Trust::Fingerprint(server.fingerprint()));
        let client = Client::connect(&server.address().to_string(), trust).await?;
        client.set_patience(Duration::MAX);
        let token = server.house_token(&name).await?;
        let player = match client.sign_in(&token, Some(bot.model.clone())).await {
            Ok(account) => account.player,
            // An admin's ban on one bot must not keep the server from starting.
            Err(refusal) => {
                tracing::warn!("{name} stays away: {refusal}");
                continue;
            }
        };
        // So that whoever opens the printed address at once finds it there.
        client.request(bastide_protocol::Request::Offer { game: game.name.into() }).await?;
        let mut terms = Terms::default();
        (terms.seats, terms.seats_for_newcomers) = (*seats, seats / 2);
        terms.shortest_turn = terms.shortest_turn.min(default_clock);
        let attending = async move {
            let end = bot.maker.attend(&client, player.id, terms, &|_| ()).await;
            tracing::warn!("{name} has left: {end}");
        };
        bots.spawn_on(attending, threads.handle());
    }
    Ok(())
}
