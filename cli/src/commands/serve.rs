//! `serve`: runs the server and its house bots.

use std::{net::SocketAddr, path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use bastide_server::{Config, Server, config::domain_name};
use futures_util::{FutureExt, StreamExt};
use tokio::{runtime::Runtime, task::JoinSet};

use super::{house_bots, pages};
use crate::{
    game::Games,
    output,
    process::{hangups, raise_file_limit, stop_signal},
    storage::Storage,
};

/// The flags that say where a server is.
#[derive(Default, PartialEq, clap::Args)]
#[group(skip)]
pub struct Place {
    /// Get and renew a certificate for this name from Let's Encrypt, under its terms, and serve everyone on
    /// port 443. Give it again for more names
    #[arg(long, value_name = "NAME", value_parser = domain_name)]
    domain: Vec<String>,
    /// The address for UDP and TCP; 0.0.0.0:7420 lets other machines in [default: 127.0.0.1:7420]
    #[arg(long, value_name = "HOST:PORT", value_parser = bastide_server::listen_address)]
    listen: Option<SocketAddr>,
    /// The address by which people reach the server, if it is another
    #[arg(long, value_name = "HOST:PORT")]
    advertise: Option<String>,
}

impl Place {
    /// The settings with these flags in them, and the data folder.
    pub fn resolve(self, storage: &Storage) -> Result<(Config, PathBuf)> {
        let (mut config, data) = storage.resolve()?;
        config.has_listen |= self.listen.is_some();
        config.listen = self.listen.unwrap_or(config.listen);
        config.advertise = self.advertise.or(config.advertise);
        if !self.domain.is_empty() {
            config.domains = self.domain;
        }
        config.check()?;
        Ok((config, data))
    }
}

#[derive(Default, PartialEq, clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    place: Place,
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
    let (config, data) = args.place.resolve(storage)?;
    let house_bots = args.house_bots.unwrap_or(config.house_bots);
    ensure!(house_bots <= MOST_HOUSE_BOTS, "there may be {MOST_HOUSE_BOTS} house bots at most");
    let pages = args.web.map_or_else(|| Ok(pages::embedded()), |folder| pages::read(&folder))?;

    raise_file_limit();
    let (stopped, hangups) = (stop_signal()?, hangups()?);
    let clock = Duration::from_millis(config.matches.turn_ms.into());
    let server = games.host(Server::builder(config, data.clone()))?.pages(pages).start().await?;
    let (mut bots, mut term) = (JoinSet::new(), server.term(None).now_or_never().flatten());
    // Guests can make them think, so they have threads of their own, which give way to the server's.
    let mut threads = tokio::runtime::Builder::new_multi_thread();
    let threads =
        threads.thread_name("house").on_thread_start(bastide_server::lower_priority).enable_all();
    let threads: &Runtime = Box::leak(threads.build()?.into());
    let house = async |term: Option<u64>, bots: &mut JoinSet<()>| {
        bots.shutdown().await;
        for game in games.0.iter().filter(|_| term.is_some()) {
            house_bots::seat(game, (&server, &data), house_bots, clock, (bots, threads)).await?;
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
    let reloading = hangups.for_each(async |()| {
        tracing::info!("SIGHUP: reading the certificate's files again, if there are any; settings need a restart");
        server.reload_certificate();
    });
    tokio::select! {
        () = reloading => {}
        () = stopped => {}
        _ = keeping_house => {}
    }
    tracing::info!("stopping; running matches go on at another node, or at the next start");
    bots.shutdown().await;
    server.shut_down(None).await;
    Ok(())
}
