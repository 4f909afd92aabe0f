//! How a game registers with the command line.

use anyhow::Result;
use bastide_analytics::Model;
use bastide_bots::{BotError, Contestant, Exec, Random};
use bastide_netcode::{RealTime, reckoning::Policy};
use bastide_protocol::{Game, Options, Seat, Seed};
use bastide_server::{
    Analysis, Builder, Expert,
    imports::{ImportWorker, Importer},
};

use super::{AnyGame, BotFactory, Outcome, StoredMatch, rules::Hooks, stored::PrintDecisions};

/// A game with all that the command line needs to know of it. Only the constructor is required.
pub struct Plugin<G: Game>(pub(crate) AnyGame<Hooks<G>>);

impl<G: Game> Plugin<G> {
    /// A game of turns, with `exec:` bots and the bot `random`, which is also its house bot.
    pub fn turn_based() -> Self {
        let mut plugin = Self::new(Contestant::bot, StoredMatch::print_turns);
        plugin.0.house_bots.push((format!("Random {}", G::NAME), "random", 2000));
        let plugin = plugin.hosting(|builder| Ok(builder.game::<G>()));
        plugin.bot("random", |seed| Ok(Contestant::bot(Random::new(seed))))
    }

    /// A real-time game, whose movement is sent as closely as `policy` says. It has `exec:` bots.
    pub fn real_time(policy: Policy) -> Self
    where
        G: RealTime,
    {
        Self::new(Contestant::driver, |_, reel, seat| super::stored::print_inputs::<G>(reel, seat))
            .hosting(move |builder| Ok(builder.real_time::<G>(policy)))
    }

    fn new(exec: fn(Exec) -> Contestant<G>, decisions: PrintDecisions<G>) -> Self {
        Self(AnyGame {
            name: G::NAME,
            version: "",
            actions: G::ACTIONS,
            bots: Vec::new(),
            house_bots: Vec::new(),
            extra_house_bots: Vec::new(),
            house_files: Vec::new(),
            hosting: Vec::new(),
            importer: None,
            option_examples: None,
            read_files: |_| Ok(None),
            score: ("score", 1.0),
            rules: Hooks { exec, decisions, outcome: super::rules::plain_score, record: None },
        })
    }

    fn hosting(mut self, step: impl Fn(Builder) -> Result<Builder> + 'static) -> Self {
        self.0.hosting.push(Box::new(step));
        self
    }

    /// Adds a bot. `make` is called for each seat, with the seed for all of the bot's chance.
    pub fn bot(
        self,
        name: &'static str,
        make: fn(&Seed) -> Result<Contestant<G>, BotError>,
    ) -> Self {
        self.bots(name, move |spec| Ok((spec == name).then(|| BotFactory::new(name, make))))
    }

    /// Adds bots that have settings, such as `search:50ms`. The help lists them as `names`, and
    /// `parse` gives the bot if a name is one of them.
    pub fn bots(
        mut self,
        names: &'static str,
        parse: impl Fn(&str) -> Result<Option<BotFactory<G>>> + 'static,
    ) -> Self {
        self.0.bots.push((names, Box::new(move |spec| Ok(parse(spec)?.map(|it| it.0)))));
        self
    }

    /// Sets the bots that `serve` keeps online: the name that players see, the bot, and the most
    /// seats that it holds at once. A host who wants fewer gets the first.
    pub fn house_bots(mut self, bots: &[(&str, &'static str, usize)]) -> Self {
        self.0.house_bots = bots.iter().map(|it| (it.0.into(), it.1, it.2)).collect();
        self
    }

    /// Sets more bots, such as those that people an open match. `serve` keeps them online if it runs
    /// every one of the [`house_bots`](Self::house_bots).
    pub fn extra_house_bots(mut self, bots: &[(&str, &'static str, usize)]) -> Self {
        self.0.extra_house_bots = bots.iter().map(|it| (it.0.into(), it.1, it.2)).collect();
        self
    }

    /// Has the house bots of the kind `bot` keep what they learn: `serve` runs them as `bot:FILE`, with
    /// this `file` of its data folder. If that is refused, it logs why and runs them as `bot`.
    pub fn house_file(mut self, bot: &'static str, file: &'static str) -> Self {
        self.0.house_files.push((bot, file));
        self
    }

    /// Sets the default model of player types, as `types train` wrote it.
    pub fn player_types(self, json: &'static str) -> Self {
        self.hosting(move |builder| Ok(builder.default_types::<G>(Model::from_json(json)?)))
    }

    /// Has `expert` review finished matches, for whoever replays one.
    pub fn review(self, expert: Expert<G>) -> Self {
        self.hosting(move |builder| Ok(builder.review::<G>(expert)))
    }

    /// Serves `analysis` of each of the game's sceneries, for its Insights page.
    pub fn analysis(self, analysis: Analysis<G>) -> Self {
        self.hosting(move |builder| Ok(builder.analysis::<G>(analysis)))
    }

    /// Lets people make the game's sceneries from their own files, in the browser or by the HTTP API.
    pub fn importer(mut self, importer: Importer) -> Self {
        self.0.importer = Some(importer.clone());
        self.hosting(move |builder| {
            let arguments = vec!["import-worker".into(), G::NAME.into()];
            let worker = ImportWorker { program: crate::process::own_program()?, arguments };
            Ok(builder.importer::<G>(importer.clone(), worker))
        })
    }

    /// Sets the examples in the help of `--set`, such as `laps=1, track=FILE`.
    pub fn option_examples(self, examples: &'static str) -> Self {
        Self(AnyGame { option_examples: Some(examples), ..self.0 })
    }

    /// Lets options name the user's files. `read` leaves a label in place of each file's name, and
    /// gives the scenery to upload, if a file holds that.
    pub fn option_files(self, read: fn(&mut Options) -> Result<Option<Vec<u8>>>) -> Self {
        Self(AnyGame { read_files: read, ..self.0 })
    }

    /// Sets what tables call a score, and what one point is worth in that unit.
    pub fn score_unit(self, name: &'static str, worth: f64) -> Self {
        Self(AnyGame { score: (name, worth), ..self.0 })
    }

    /// Says more of how a seat did than its score, from the last view.
    pub fn outcome(mut self, describe: fn(&G::View, Seat, i64) -> Outcome) -> Self {
        self.0.rules.outcome = describe;
        self
    }

    /// Sets the line that `export` prints, in place of the match's seats and events.
    pub fn record(mut self, write: fn(&StoredMatch<G>) -> Result<String>) -> Self {
        self.0.rules.record = Some(write);
        self
    }

    /// Sets what prints a seat's decisions for `export --seat`, in place of its turns or inputs.
    pub fn decisions(mut self, print: PrintDecisions<G>) -> Self {
        self.0.rules.decisions = print;
        self
    }
}
