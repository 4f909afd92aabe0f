//! From a bot's name on the command line to the bot.

use std::{path::Path, sync::Arc};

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

pub fn parse<G: Offered>(spec: &str) -> Result<Model<G>> {
    if let Some(command) = spec.strip_prefix("exec:") {
        // A command that cannot run is better told now than after a match has been made for it.
        Exec::new(command)?;
        let (content, command) = (exec_content(command), command.to_string());
        let model = Model::new(EXEC, move |_| Exec::new(&command).map(G::exec));
        return Ok(model.told_apart_by(spec, &content));
    }
    let unknown =
        || format!("{} has no bot {spec:?}; there are {} and exec:COMMAND", G::NAME, G::MODELS);
    G::model(spec)?.with_context(unknown)
}

/// The names in a list, which is cut at commas outside quotes.
pub fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut quote = None;
    let cuts = move |c| {
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            Some(open) if open == c => quote = None,
            _ => {}
        }
        c == ',' && quote.is_none()
    };
    list.split(cuts).map(str::trim).filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_comma_inside_quotes_belongs_to_its_command() {
        let names: Vec<_> = super::split("exec:bot --layers '3,4', random,").collect();
        assert_eq!(names, ["exec:bot --layers '3,4'", "random"]);
    }
}
