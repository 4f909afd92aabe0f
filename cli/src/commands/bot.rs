//! `bot`: keeps one bot online at a server.

use std::{
    pin::pin,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};

use anyhow::Result;
use bastide_bots::{Conduct, Entry, Terms};
use bastide_protocol::tournament::{TournamentInfo, TournamentStatus};
use tokio::time::timeout;

use crate::{
    game::{ExecTimes, Games},
    output,
    play::{Remote, TrustArgs, parse_address},
    process::{stop_signal, variable},
    storage::Storage,
};

#[derive(clap::Args)]
pub struct Args {
    game: String,
    /// One of the bots that `match --help` lists, or exec:COMMAND
    #[arg(long, value_name = "NAME")]
    model: String,
    /// HOST:PORT or the address for browsers, or wss://HOST to use no UDP
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address, default_value = "127.0.0.1:7420")]
    server: String,
    /// The name that players see, unless a token is given [default: the model's]
    #[arg(long)]
    name: Option<String>,
    /// A token from your account page [default: an account that this machine makes and keeps]
    /// [env: BASTIDE_TOKEN]
    #[arg(long)]
    token: Option<String>,
    /// Play in the tournament with this id or link, and nothing else, until it is over
    #[arg(long, value_name = "ID", group = "event")]
    tournament: Option<String>,
    /// That tournament's code, if it is private
    #[arg(long, requires = "tournament")]
    code: Option<String>,
    /// Play on the game's ladder, and nothing else, for as long as this runs
    #[arg(long, group = "event")]
    ladder: bool,
    /// Only take challenges
    #[arg(long)]
    no_queue: bool,
    /// The most seats to hold at once; further challenges are declined
    #[arg(long, value_name = "N", default_value_t = Terms::default().seats)]
    max_seats: usize,
    /// For an exec: program: play with Carcassonne's expansions and secret tiles too
    #[arg(long)]
    expansions: bool,
    /// In an open city, share the crowd's movement with other volunteers, who learn this address
    #[arg(long)]
    relay: bool,
    #[command(flatten)]
    exec: ExecTimes,
    #[command(flatten)]
    trust: TrustArgs,
}

/// How the bot did in a tournament that is over.
fn summary(info: &TournamentInfo) -> String {
    let end = if info.status == TournamentStatus::Finished { "is over" } else { "was cancelled" };
    let own = info.own.as_ref().and_then(|own| {
        let (place, of, points) = (own.place?, info.entrants, output::points(own.points));
        Some(format!(": place {place} of {}, with {points} points", of.max(place)))
    });
    format!("{} {end}{}", output::printable(&info.title), own.unwrap_or_default())
}

pub async fn run(args: Args, games: &Games, storage: &Storage) -> Result<()> {
    let remote = Remote::new(args.server.clone(), &args.trust, &storage.resolve()?.1);
    let remote = Remote { relay: args.relay, ..remote };
    let bot = games.named(&args.game)?.bot(&args.model, args.exec)?;
    let name = args.name.as_ref().unwrap_or(&bot.account);
    let token = args.token.clone().or(variable("BASTIDE_TOKEN").map(|it| it.display().to_string()));
    let token = token.as_deref().map(str::trim).filter(|token| !token.is_empty());
    let (client, player) = remote.sign_in(name, &bot.model, token).await?;
    client.set_patience(Duration::MAX);
    let stopped = stop_signal()?;
    tracing::info!("{} is online at {} as player {}", player.name, remote.address, player.id);
    let mut terms = Terms::default();
    (terms.queue, terms.seats) = (!args.no_queue, args.max_seats);
    terms.later_rules = args.expansions || !bot.is_exec();
    let seats = Mutex::new(Vec::<Weak<Conduct>>::new());
    let lock = || seats.lock().unwrap_or_else(PoisonError::into_inner);
    let made = |conduct: Arc<Conduct>| {
        lock().retain(|it| it.strong_count() > 0);
        lock().push(Arc::downgrade(&conduct));
    };
    let mut online = pin!(async {
        let Some(id) = args.tournament.as_deref().or(args.ladder.then_some("ladder")) else {
            return Err(bot.maker.attend(&client, player.id, terms, &made).await);
        };
        let (mut entry, seated) =
            (Entry::new(id, args.code.clone()), |_, _, conduct| made(conduct));
        entry.later_rules = terms.later_rules;
        bot.maker.compete(&client, &entry, None, &seated).await
    });
    tokio::select! {
        end = &mut online => {
            client.close().await;
            return output::line(summary(&end?));
        }
        () = stopped => client.close().await,
    }
    // A program that is saving after a match may finish, unless Ctrl-C comes again.
    let is_saving = || lock().iter().filter_map(Weak::upgrade).any(|it| it.is_saving());
    let mut again = pin!(stop_signal()?);
    while is_saving() && timeout(Duration::from_millis(50), &mut again).await.is_err() {}
    Ok(())
}
