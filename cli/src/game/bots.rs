//! From a bot's name on the command line to the bot.

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use bastide_bots::{BotError, Contestant, Exec};
use bastide_protocol::{BotModel, Digest, Game, Seed};

use crate::{
    games::Offered,
    place::{read_bytes, read_text},
};

/// A larger file in an `exec:` command counts towards the bot's version by its size and time alone.
const SCRIPT_BYTES: u64 = 16 << 20;
/// The name of a model that is a program of the user's.
pub const EXEC: &str = "exec";

const FILE_BYTES: u64 = 1 << 20;

type Make<G> = dyn Fn(&Seed) -> Result<Contestant<G>, BotError> + Send + Sync;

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

/// A kind of bot.
#[derive(Clone)]
pub struct Model<G> {
    /// The name of its account, unless the user gives one.
    pub account: String,
    /// What the server is told. It never holds a command or a path.
    pub public: BotModel,
    make: Arc<Make<G>>,
}

fn short_hash(bytes: &[u8]) -> String {
    format!("{:.8}", Digest::of(bytes))
}

impl<G: Game> Model<G> {
    pub fn new(
        name: &str,
        make: impl Fn(&Seed) -> Result<Contestant<G>, BotError> + Send + Sync + 'static,
    ) -> Self {
        let public = BotModel { name: name.into(), version: env!("CARGO_PKG_VERSION").into() };
        Self { account: name.into(), public, make: Arc::new(make) }
    }

    /// Gives a user's own bot an account for each `spec`, and a version for each `content`.
    pub fn told_apart_by(mut self, spec: &str, content: &[u8]) -> Self {
        self.account = format!("{}-{}", self.public.name, short_hash(spec.as_bytes()));
        self.public.version = short_hash(content);
        self
    }

    /// A bot that takes its chance from `seed`, or from the system.
    pub fn make(&self, seed: Option<Seed>) -> Result<Contestant<G>, BotError> {
        let any = || {
            Seed::from_number(std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()))
        };
        (self.make)(&seed.unwrap_or_else(any))
    }
}

/// What a trained bot's file holds, and its text. `hint` says where such a file comes from.
pub fn load<T>(
    file: &str,
    hint: &'static str,
    read: fn(&str) -> Result<T, BotError>,
) -> Result<(T, String)> {
    let text = read_text(Path::new(file), FILE_BYTES).context(hint)?;
    Ok((read(&text).with_context(|| file.to_string())?, text))
}

pub const IMITATION: &str = "after `imitation:` comes a file from `bastide train imitate`";

/// What tells one state of a file from another.
pub fn file_version(path: &Path) -> Vec<u8> {
    let stamp = || path.metadata().map(|it| format!("{} {:?}", it.len(), it.modified().ok()));
    read_bytes(path, SCRIPT_BYTES).unwrap_or_else(|_| stamp().unwrap_or_default().into())
}

/// A command, and the files that it names, also as the value of a `--flag=FILE`.
fn exec_content(command: &str) -> Vec<u8> {
    let words = shlex::split(command).unwrap_or_default();
    let named = words.iter().flat_map(|word| [Some(&**word), word.split_once('=').map(|it| it.1)]);
    let files = named.flatten().map(Path::new).filter(|path| path.is_file());
    command.bytes().chain(files.flat_map(file_version)).collect()
}

/// A built-in bot, or a program.
pub fn parse<G: Offered>(spec: &str, times: ExecTimes) -> Result<Model<G>> {
    if let Some(command) = spec.strip_prefix("exec:") {
        // A command that cannot run is better told now than after a match has been made for it.
        Exec::new(command)?;
        let (content, command) = (exec_content(command), command.to_string());
        let [load, exit] = [times.load_ms, times.exit_ms].map(Duration::from_millis);
        let model =
            Model::new(EXEC, move |_| Ok(G::exec(Exec::new(&command)?.with_times(load, exit))));
        return Ok(model.told_apart_by(spec, &content));
    }
    built_in(spec)
}

pub fn built_in<G: Offered>(spec: &str) -> Result<Model<G>> {
    let unknown =
        || format!("{} has no bot {spec:?}; there are {} and exec:COMMAND", G::NAME, G::MODELS);
    G::model(spec)?.with_context(unknown)
}

/// The names in a list. It is cut at commas, unless they are quoted or escaped as in a shell.
pub fn split(list: &str) -> impl Iterator<Item = String> {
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
            assert_eq!(Vec::from_iter(super::split(list)), [first, "random"]);
        }
    }
}
