//! Turns a bot's name on the command line into a bot, whatever its game.

use std::{marker::PhantomData, path::Path, sync::Arc, time::Duration};

use anyhow::Result;
use bastide_bots::{BotError, Conduct, Contestant, Entry, Exec, Terms, attend, compete};
use bastide_client::{Client, ClientError};
use bastide_protocol::{
    BotModel, Digest, Game, MatchId, MatchInfo, PlayerId, Seat, Seed,
    tournament::{Call, TournamentInfo},
};
use futures_util::future::BoxFuture;

use crate::files::file_version;

/// The name of a model that is a program of the user's.
const EXEC: &str = "exec";

type Make<G> = Box<dyn Fn(&Seed) -> Result<Contestant<G>, BotError> + Send + Sync>;

type Loading = BoxFuture<'static, Result<Box<dyn AnyContestant>, BotError>>;
type Made<'a> = &'a (dyn Fn(Arc<Conduct>) + Sync);
type Seated<'a> = &'a (dyn Fn(MatchId, Seat, Arc<Conduct>) + Sync);
type Playing<'a> = BoxFuture<'a, Result<MatchInfo, ClientError>>;

/// The times that `exec:` bots have outside the clock.
#[derive(Clone, Copy, clap::Args)]
pub struct ExecTimes {
    /// The time for an exec: bot to load, before it takes its seat
    #[arg(long, value_name = "MS", default_value_t = Exec::LOAD_TIME.as_millis() as u64, value_parser = clap::value_parser!(u64).range(1..=3_000_000))]
    load_ms: u64,
    /// The time for an exec: bot to save and exit after a match
    #[arg(long, value_name = "MS", default_value_t = Exec::EXIT_TIME.as_millis() as u64, value_parser = clap::value_parser!(u64).range(1..=3_000_000))]
    exit_ms: u64,
}

impl ExecTimes {
    pub fn load_time(self) -> Duration {
        Duration::from_millis(self.load_ms)
    }
}

/// A kind of bot for `G`, which makes a contestant for each seat.
pub struct BotFactory<G>(pub(super) AnyBot, PhantomData<G>);

impl<G: Game> BotFactory<G> {
    /// `name` is that of its model and of its account. The server is told it, so it holds no path.
    pub fn new(
        name: &str,
        make: impl Fn(&Seed) -> Result<Contestant<G>, BotError> + Send + Sync + 'static,
    ) -> Self {
        let model = BotModel { name: name.into(), version: String::new() };
        let maker = Box::new(Box::new(make) as Make<G>);
        Self(AnyBot { account: name.into(), model, maker }, PhantomData)
    }

    /// Gives a user's own bot an account for each `spec`, and a version for each `content`.
    pub fn identified_by(mut self, spec: &str, content: &[u8]) -> Self {
        self.0.model.version = format!("{:.8}", Digest::of(content));
        self.with_account_for(spec)
    }

    /// Gives it an account for each `spec`, and leaves its version alone. That suits a bot whose file
    /// changes as it plays.
    pub fn with_account_for(mut self, spec: &str) -> Self {
        self.0.account = format!("{}-{:.8}", self.0.model.name, Digest::of(spec));
        self
    }

    pub(super) fn exec(
        command: &str,
        times: ExecTimes,
        seat: fn(Exec) -> Contestant<G>,
    ) -> Result<Self> {
        // A command that cannot run is better told now than after a match has been made for it.
        let [load, exit] = [times.load_ms, times.exit_ms].map(Duration::from_millis);
        let program = Exec::new(command)?.with_times(load, exit);
        let bot = Self::new(EXEC, move |_| Ok(seat(program.for_another_seat())));
        Ok(bot.identified_by(&format!("exec:{command}"), &exec_content(command)))
    }
}

/// A [`BotFactory`] without its game's type.
pub struct AnyBot {
    /// The name of its account, unless the user gives one.
    pub account: String,
    /// What the server is told. It never holds a command or a path.
    pub model: BotModel,
    pub maker: Box<dyn Maker>,
}

impl AnyBot {
    pub fn is_exec(&self) -> bool {
        self.model.name == EXEC
    }
}

pub trait Maker: Send + Sync {
    /// A bot that takes its chance from `seed`, or from the system. Warnings call it `label`.
    fn make(&self, label: &str, seed: Option<Seed>) -> Result<Box<dyn AnyContestant>, BotError>;
    /// Stays online, until the connection is lost for good. `made` hears of each contestant.
    fn attend<'a>(
        &'a self,
        _: &'a Client,
        _: PlayerId,
        _: Terms,
        made: Made<'a>,
    ) -> BoxFuture<'a, ClientError>;
    /// Plays in a tournament until it is over. Warnings call it `label`, or else by its account's name.
    fn compete<'a>(
        &'a self,
        _: &'a Client,
        _: &'a Entry,
        label: Option<&'a str>,
        seated: Seated<'a>,
    ) -> BoxFuture<'a, Result<TournamentInfo, ClientError>>;
}

impl<G: Game> Maker for Make<G> {
    fn make(&self, label: &str, seed: Option<Seed>) -> Result<Box<dyn AnyContestant>, BotError> {
        Ok(Box::new(self(&seed.unwrap_or_else(random_seed))?.labelled(label)))
    }

    fn attend<'a>(
        &'a self,
        to: &'a Client,
        me: PlayerId,
        terms: Terms,
        made: Made<'a>,
    ) -> BoxFuture<'a, ClientError> {
        Box::pin(attend(to, me, terms, || self(&random_seed()).inspect(|it| made(it.conduct()))))
    }

    fn compete<'a>(
        &'a self,
        to: &'a Client,
        entry: &'a Entry,
        label: Option<&'a str>,
        seated: Seated<'a>,
    ) -> BoxFuture<'a, Result<TournamentInfo, ClientError>> {
        Box::pin(compete(to, entry, move |&Call { ref info, seat, seed }| {
            let bot = self(&seed.map_or_else(random_seed, |seed| seat_seed(seed, seat)))?;
            seated(info.id, seat, bot.conduct());
            Ok(match label {
                Some(label) => bot.labelled(label),
                None => bot,
            })
        }))
    }
}

/// What a bot takes its chance from, in a match whose seed its user has chosen.
pub fn seat_seed(seed: u64, seat: Seat) -> Seed {
    Seed::from_bytes(Digest::of(format!("{seed} {seat}")).0)
}

fn random_seed() -> Seed {
    Seed::from_number(random_number())
}

pub fn random_number() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ())
}

/// A [`Contestant`] without its game's type.
pub trait AnyContestant: Send {
    fn conduct(&self) -> Arc<Conduct>;
    fn load(self: Box<Self>, upcoming: Option<(MatchInfo, Seat)>) -> Loading;
    fn play(self: Box<Self>, client: &Client, id: MatchId, seat: Seat) -> Playing<'_>;
}

impl<G: Game> AnyContestant for Contestant<G> {
    fn conduct(&self) -> Arc<Conduct> {
        Contestant::conduct(self)
    }

    fn load(self: Box<Self>, upcoming: Option<(MatchInfo, Seat)>) -> Loading {
        Box::pin(async {
            Ok(Box::new(Contestant::load(*self, upcoming).await?) as Box<dyn AnyContestant>)
        })
    }

    fn play(self: Box<Self>, client: &Client, id: MatchId, seat: Seat) -> Playing<'_> {
        Box::pin(Contestant::play(*self, client, id, seat))
    }
}

/// A command, and the files that it names, also as the value of a `--flag=FILE`.
fn exec_content(command: &str) -> Vec<u8> {
    let words = shlex::split(command).unwrap_or_default();
    let named = words.iter().flat_map(|word| [Some(&**word), word.split_once('=').map(|it| it.1)]);
    let files = named.flatten().map(Path::new).filter(|path| path.is_file());
    command.bytes().chain(files.flat_map(file_version)).collect()
}

/// The names in a list. It is cut at commas, unless they are quoted or escaped as in a shell.
pub fn split_bots(list: &str) -> impl Iterator<Item = String> {
    let (mut quote, mut is_escaped) = (None, false);
    let cuts = move |c| {
        match (quote, c) {
            _ if is_escaped => is_escaped = false,
            (None | Some('"'), '\\') => is_escaped = true,
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (None, ',') => return true,
            _ => {}
        }
        false
    };
    list.split(cuts).map(str::trim).filter(|name| !name.is_empty()).map(unquoted)
}

/// A command keeps its quoting until it is split into words. Other backslashes may be a path's.
fn unquoted(name: &str) -> String {
    let is_quoted = !name.starts_with("exec:") && name.contains([',', '\'', '"']);
    let words = shlex::split(name).filter(|_| is_quoted);
    words.map_or_else(|| name.into(), |words| words.join(" "))
}

#[cfg(test)]
mod tests {
    #[test]
    fn commas_and_quotes_are_escaped_as_in_a_shell() {
        for (list, first) in [
            ("exec:bot --layers '3,4', random,", "exec:bot --layers '3,4'"),
            (r"exec:bot 3\,4,random", r"exec:bot 3\,4"),
            (r"exec:ada\'s,random", r"exec:ada\'s"),
            (r#"exec:bot "a\",b",random"#, r#"exec:bot "a\",b""#),
            (r"exec:bot 'a\',random", r"exec:bot 'a\'"),
            (r"exec:bot a\\,random", r"exec:bot a\\"),
            (r"utility:ada\'s 1\,2.toml,random", "utility:ada's 1,2.toml"),
            ("utility:'1,2.toml',random", "utility:1,2.toml"),
            (r"utility:C:\bots\own.toml,random", r"utility:C:\bots\own.toml"),
        ] {
            assert_eq!(Vec::from_iter(super::split_bots(list)), [first, "random"]);
        }
    }
}
