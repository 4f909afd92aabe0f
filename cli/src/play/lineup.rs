//! Signs a list of bots in to a server, and plays many matches between them at once.

use std::{rc::Rc, time::Duration};

use anyhow::{Context, Result, ensure};
use bastide_client::Client;
use bastide_netcode::Conditions;
use bastide_protocol::{MatchSpec, Seed, tournament::TournamentRules};
use futures_util::{FutureExt, StreamExt, stream};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::{
    Played, Remote, TrustArgs,
    local_server::LocalServer,
    one_match::{self, Entrant},
    page_origin, parse_address,
};
use crate::{
    game::{AnyBot, AnyGame, ExecTimes, Games, random_number, split_bots},
    process::{raise_file_limit, stop_signal},
    storage::Storage,
};

/// A connection watches 256 matches at most, and after a drop it may watch each twice for a moment.
const PARALLEL_IN_REAL_TIME: u32 = 128;

/// Who plays, where, and by what rules.
#[derive(clap::Args)]
pub struct PlayArgs {
    game: String,
    // The help of this and the next flag comes from the games.
    #[arg(long, value_name = "A,B,…", required = true)]
    bots: Vec<String>,
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_option)]
    set: Vec<(String, Value)>,
    /// Tick a real-time game as soon as every bot has answered; unrated
    #[arg(long)]
    fast: bool,
    /// The time for each turn [default: 10000, or no limit with --set clock=10+5]
    #[arg(long, value_name = "MS")]
    pub turn_ms: Option<u32>,
    /// Put a simulated link with this round trip between the bots and the server
    #[arg(long, value_name = "MS", conflicts_with = "server", value_parser = clap::value_parser!(u32).range(..=1000))]
    round_trip_ms: Option<u32>,
    /// Make that link lose this share of packets each way, in bursts
    #[arg(long, value_name = "PERCENT", conflicts_with = "server", value_parser = percent)]
    loss: Option<f64>,
    /// Play there [default: on the server that has this machine's database, or one of its own on it]
    #[arg(long, value_name = "HOST:PORT", value_parser = parse_address)]
    pub server: Option<String>,
    /// Tokens from your account page, for the bots in order
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', requires = "server")]
    tokens: Vec<String>,
    /// In an open city, share the crowd's movement with other volunteers, who learn this address
    #[arg(long, conflicts_with_all = ["fast", "round_trip_ms", "loss"])]
    relay: bool,
    #[command(flatten)]
    pub exec: ExecTimes,
    #[command(flatten)]
    trust: TrustArgs,
}

/// Reads the `KEY=VALUE` of `--set`. A value is JSON if it can be, and otherwise text.
pub fn parse_option(text: &str) -> Result<(String, Value), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.trim().into(), serde_json::from_str(value).unwrap_or_else(|_| value.trim().into())))
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok().filter(|it| (0.0..=50.0).contains(it));
    number.map(|percent: f64| percent / 100.0).ok_or("expected a percentage from 0 to 50")
}

impl PlayArgs {
    /// The bots as the user names them.
    pub fn labels(&self) -> Vec<String> {
        self.bots.iter().flat_map(|list| split_bots(list)).collect()
    }

    fn link(&self, seed: u64) -> Option<(Conditions, Seed)> {
        let round_trip = Duration::from_millis(self.round_trip_ms.unwrap_or_default().into());
        let conditions = Conditions::new(round_trip, self.loss.unwrap_or_default());
        (conditions != Conditions::new(Duration::ZERO, 0.0))
            .then_some((conditions, Seed::from_number(seed)))
    }
}

pub struct Lineup<'a> {
    pub game: &'a AnyGame,
    pub spec: MatchSpec,
    pub entrants: Vec<Entrant>,
    /// The options whose value is each match's seed.
    seeded: Vec<String>,
    own: Option<LocalServer>,
    /// Where browsers find the server, unless it runs for this command alone.
    pub origin: Option<String>,
    /// The track or map that is yet to be uploaded.
    scenery: Option<Vec<u8>>,
    /// Cancelled at Ctrl-C.
    pub interrupt: CancellationToken,
}

impl<'a> Lineup<'a> {
    /// Signs in a bot for each label, for matches of so many `seats`. `seed` is for a simulated link.
    pub async fn open(
        args: &PlayArgs,
        labels: &[String],
        seats: usize,
        seed: u64,
        games: &'a Games,
        storage: &Storage,
    ) -> Result<Self> {
        ensure!(!labels.is_empty(), "--bots names no bot");
        let (mut lineup, remote) = Self::gather(args, labels, seats, seed, games, storage).await?;
        remote.close().await;
        lineup.upload(&lineup.entrants[0].client.clone()).await.map(|()| lineup)
    }

    /// The same for any number of bots, and without the [upload](Self::upload). It also gives the way to sign
    /// more in.
    pub async fn gather(
        args: &PlayArgs,
        labels: &[String],
        seats: usize,
        seed: u64,
        games: &'a Games,
        storage: &Storage,
    ) -> Result<(Self, Remote)> {
        raise_file_limit();
        let game = games.named(&args.game)?;
        let mut bots = Vec::<Rc<AnyBot>>::new();
        for (index, label) in labels.iter().enumerate() {
            let make = || match labels[..index].last().is_some_and(|it| it.starts_with("exec:")) {
                true => (game.bot(label, args.exec))
                    .context(r"after an exec: command (write a comma of its own as \,)"),
                false => game.bot(label, args.exec),
            };
            // A program that plays many matches is run once, however often it is named.
            let same = labels.iter().zip(&bots).find(|it| it.0 == label).map(|it| it.1.clone());
            bots.push(same.map_or_else(|| make().map(Rc::new), Ok)?);
        }

        let mut spec = MatchSpec::new(game.name, seats as u32);
        for (key, value) in &args.set {
            let is_new = spec.options.get(key).is_none_or(|earlier| earlier == value);
            ensure!(is_new, "--set gives {key:?} two values; for a list, use commas in one");
            spec.options.set(key, value.clone());
        }
        let default_turn_ms = spec.options.clock().is_none().then_some(10_000);
        (spec.turn_ms, spec.fast) = (args.turn_ms.or(default_turn_ms), args.fast);
        let scenery = (game.read_files)(&mut spec.options)?;
        // Too many are better refused before each has an account.
        let most = game.rules.seating(&spec.options).map_or(u32::MAX, |it| it.max);
        ensure!(spec.seats <= most, "{} seats {most} at most, not {}", game.name, spec.seats);
        let (config, data) = storage.resolve()?;
        let (remote, own) = match &args.server {
            Some(address) => (Remote::new(address.clone(), &args.trust, &data), None),
            None => LocalServer::find(games, config, data, args.link(seed))
                .await
                .map(|(own, remote)| (remote, Some(own)))?,
        };
        let remote = Remote { relay: args.relay, ..remote };
        let mut entrants = Vec::<Entrant>::new();
        for (index, (label, bot)) in labels.iter().zip(bots).enumerate() {
            let token = args.tokens.get(index).map(String::as_str);
            let account = match entrants.iter().filter(|it| it.bot.account == bot.account).count() {
                0 => bot.account.clone(),
                earlier => format!("{} {}", bot.account, earlier + 1),
            };
            let (client, player) = remote.sign_in(&account, &bot.model, token).await?;
            if bot.is_exec() && !labels[..index].contains(label) {
                tracing::info!("{label} is the player {:?}", player.name);
            }
            entrants.push(Entrant { label: label.clone(), account, bot, client });
        }
        let origin =
            own.as_ref().map_or(Some(page_origin(&remote.address)), |own| own.origin.clone());
        let (interrupt, stopped) = (CancellationToken::new(), stop_signal()?);
        let signalled = interrupt.clone();
        tokio::spawn(stopped.map(move |()| signalled.cancel()));
        let seeded = args
            .set
            .iter()
            .filter(|it| it.1 == TournamentRules::EACH_SEED)
            .map(|it| it.0.clone())
            .collect();
        Ok((Self { game, spec, entrants, seeded, own, origin, scenery, interrupt }, remote))
    }

    /// Gives the server the track or map that an option names, if that is a file.
    pub async fn upload(&mut self, client: &Client) -> Result<()> {
        if let Some(scenery) = self.scenery.take() {
            let upload = client.upload(self.game.name, &scenery).await;
            self.spec.scenery = Some(upload.context("cannot upload the file")?);
        }
        Ok(())
    }

    /// The address of a tournament's page.
    pub fn page(&self, tournament: &str) -> Option<String> {
        Some(format!("{}/tournaments/{tournament}", self.origin.as_ref()?.trim_end_matches('/')))
    }

    /// How many of `parallel` games can be played at once.
    pub fn room(&self, parallel: u32) -> u32 {
        parallel.min(if self.game.rules.ticks() { PARALLEL_IN_REAL_TIME } else { u32::MAX })
    }

    /// Plays `games`, so many at once, and hands each to `take` when it is over. A game is the
    /// entrant at each seat, and its seed. At Ctrl-C or an error, those that
    /// are under way are aborted.
    pub async fn play_all(
        &self,
        games: impl Iterator<Item = (Vec<usize>, Option<u64>)>,
        parallel: u32,
        mut take: impl FnMut(&[usize], Played) -> Result<()>,
    ) -> Result<()> {
        let stop = self.interrupt.child_token();
        let is_cut_short = std::cell::Cell::new(false);
        let games = stream::iter(games.take_while(|_| {
            is_cut_short.update(|it| it || stop.is_cancelled());
            !stop.is_cancelled()
        }));
        let games = games.map(async |(order, seed)| {
            let seated: Vec<_> = order.iter().map(|&entrant| &self.entrants[entrant]).collect();
            let mut spec = self.spec.clone();
            spec.seed = seed;
            let number = seed.unwrap_or_else(|| random_number() >> 32);
            self.seeded.iter().for_each(|key| spec.options.set(key, number));
            (one_match::play(self.game, spec, &seated, &stop).await, order)
        });
        let (mut games, mut outcome) =
            (games.buffer_unordered(self.room(parallel) as usize), Ok(()));
        while let Some((played, order)) = games.next().await {
            outcome = outcome.and(match played {
                Ok(Some(played)) => take(&order, played),
                other => other.map(|_| is_cut_short.set(true)),
            });
            if outcome.is_err() {
                stop.cancel();
            }
        }
        let is_stopped = self.interrupt.is_cancelled() && is_cut_short.get();
        ensure!(!is_stopped, "stopped; the unfinished games count for nothing");
        outcome
    }

    pub async fn close(self) {
        for entrant in self.entrants {
            entrant.client.close().await;
        }
        if let Some(server) = self.own {
            server.close().await;
        }
    }
}
