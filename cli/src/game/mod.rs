//! The program's games. Each one's type is erased here, so that the subcommands are compiled once.

mod bots;
mod plugin;
mod rules;
mod stored;

use anyhow::{Context, Result};
use bastide_protocol::Options;
use bastide_server::{Builder, imports::Importer};
pub use bots::{
    AnyBot, AnyContestant, BotFactory, ExecTimes, random_number, seat_seed, split_bots,
};
pub use plugin::Plugin;
pub use rules::{Outcome, Outcomes, Task, with_fields};
pub use stored::StoredMatch;

type ConfigureServer = dyn Fn(Builder) -> Result<Builder>;
type ParseBot = dyn Fn(&str) -> Result<Option<AnyBot>>;

/// What a [`Plugin`] says of its game.
pub struct AnyGame<R: ?Sized = dyn rules::Rules> {
    pub name: &'static str,
    /// The program's version.
    pub version: &'static str,
    pub actions: &'static [&'static str],
    /// Each way to name built-in bots: as the help lists them, and its parser.
    pub bots: Vec<(&'static str, Box<ParseBot>)>,
    /// The name of each, its bot, and the most seats that it holds at once.
    pub house_bots: Vec<(String, &'static str, usize)>,
    /// Those that are added when all of the others run.
    pub extra_house_bots: Vec<(String, &'static str, usize)>,
    /// The house bots that learn, each with its file in the data folder.
    pub house_files: Vec<(&'static str, &'static str)>,
    pub hosting: Vec<Box<ConfigureServer>>,
    pub importer: Option<Importer>,
    pub option_examples: Option<&'static str>,
    pub read_files: fn(&mut Options) -> Result<Option<Vec<u8>>>,
    /// What people call a score, and its worth in that unit.
    pub score: (&'static str, f64),
    pub rules: R,
}

impl AnyGame {
    /// A built-in bot, or a program.
    pub fn bot(&self, spec: &str, times: ExecTimes) -> Result<AnyBot> {
        match spec.strip_prefix("exec:") {
            Some(command) => self.rules.exec(command, times),
            None => self.built_in_bot(spec),
        }
    }

    pub fn built_in_bot(&self, spec: &str) -> Result<AnyBot> {
        let found = self.bots.iter().find_map(|(_, parse)| parse(spec).transpose());
        let (game, names) = (self.name, self.bot_names());
        let mut bot = found.with_context(|| {
            format!("{game} has no bot {spec:?}; there are {names} and exec:COMMAND")
        })??;
        if bot.model.version.is_empty() {
            bot.model.version = self.version.into();
        }
        Ok(bot)
    }

    fn bot_names(&self) -> String {
        let names = Vec::from_iter(self.bots.iter().map(|it| it.0));
        if names.is_empty() { "none built in".into() } else { names.join(", ") }
    }
}

#[derive(Default)]
pub struct Games(pub Vec<Box<AnyGame>>);

impl Games {
    pub fn named(&self, name: &str) -> Result<&AnyGame> {
        let found = self.0.iter().find(|game| game.name == name);
        Ok(found.with_context(|| format!("this program does not know the game {name}"))?)
    }

    pub fn host(&self, builder: Builder) -> Result<Builder> {
        self.0.iter().flat_map(|game| &game.hosting).try_fold(builder, |it, step| step(it))
    }

    pub fn bots_help(&self) -> String {
        let lists = self.0.iter().map(|game| format!("For {}: {}. ", game.name, game.bot_names()));
        String::from_iter(lists) + "For any game: exec:COMMAND"
    }

    pub fn options_help(&self) -> String {
        let examples = self.0.iter().filter_map(|game| game.option_examples);
        let examples = String::from_iter(examples.map(|it| format!("{it}, ")));
        format!("A match option, such as {examples}clock=10+5 in a game of turns")
    }
}
