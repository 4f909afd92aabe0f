//! All that the subcommands do with a game's own types, behind one object-safe trait.

use anyhow::Result;
use bastide_bots::{Contestant, Exec};
use bastide_client::Client;
use bastide_protocol::{Game, MatchId, MatchInfo, Options, Seat, Seating};
use bastide_store::Store;
use futures_util::{FutureExt, future::LocalBoxFuture};
use serde_json::Value;

use super::{AnyBot, BotFactory, ExecTimes, StoredMatch, stored::PrintDecisions};

pub type Task<'a, T> = LocalBoxFuture<'a, Result<T>>;
/// How a seat did: a few words for people, and a JSON object of more fields for scripts.
pub type Outcome = (String, Value);
/// Gives the outcome of a seat with a score, in one match.
pub type Outcomes = Box<dyn Fn(Seat, i64) -> Outcome>;
type WriteRecord<G> = fn(&StoredMatch<G>) -> Result<String>;

pub trait Rules {
    fn ticks(&self) -> bool;
    fn seating(&self, options: &Options) -> Option<Seating>;
    /// The side of each seat, where seats are allied.
    fn sides(&self, info: &MatchInfo) -> Result<Vec<Option<u32>>>;
    fn exec(&self, command: &str, times: ExecTimes) -> Result<AnyBot>;
    fn info<'a>(&self, client: &'a Client, id: MatchId) -> Task<'a, MatchInfo>;
    /// Follows a match and downloads its scenery. The task that it gives watches to the end.
    fn watch<'a>(&self, client: &'a Client, id: MatchId) -> Task<'a, Task<'a, Option<Outcomes>>>;
    /// Prints a match's record, or one seat's decisions.
    fn export<'a>(&'a self, from: &'a Store, info: MatchInfo, _: Option<Seat>) -> Task<'a, ()>;
}

/// The functions of a plugin that name the game's types.
pub struct Hooks<G: Game> {
    pub exec: fn(Exec) -> Contestant<G>,
    pub outcome: fn(&G::View, Seat, i64) -> Outcome,
    pub record: Option<WriteRecord<G>>,
    pub decisions: PrintDecisions<G>,
}

pub fn plain_score<V>(_: &V, _: Seat, score: i64) -> Outcome {
    (score.to_string(), Value::Null)
}

/// `object`, with the fields of `more` after its own.
pub fn with_fields(mut object: Value, more: &Value) -> Value {
    more.as_object().into_iter().flatten().for_each(|(key, value)| object[key] = value.clone());
    object
}

impl<G: Game> Rules for Hooks<G> {
    fn ticks(&self) -> bool {
        G::tick_period(&G::Options::default()).is_some()
    }

    fn seating(&self, options: &Options) -> Option<Seating> {
        G::seating(&options.read().ok()?).ok()
    }

    fn sides(&self, info: &MatchInfo) -> Result<Vec<Option<u32>>> {
        let options = info.options.read()?;
        Ok(info.seats.iter().map(|it| G::side(&options, it.seat)).collect())
    }

    fn exec(&self, command: &str, times: ExecTimes) -> Result<AnyBot> {
        Ok(BotFactory::exec(command, times, self.exec)?.0)
    }

    fn info<'a>(&self, client: &'a Client, id: MatchId) -> Task<'a, MatchInfo> {
        Box::pin(async move { Ok(client.follow::<G>(id, None, None).await?.info().clone()) })
    }

    fn watch<'a>(&self, client: &'a Client, id: MatchId) -> Task<'a, Task<'a, Option<Outcomes>>> {
        let outcome = self.outcome;
        Box::pin(async move {
            let mut table = client.follow::<G>(id, None, None).await?;
            client.options::<G>(table.info()).await?;
            let watching = async move {
                while table.next().await?.is_some() {}
                let Some(view) = table.replica().view().cloned() else { return Ok(None) };
                Ok(Some(Box::new(move |seat, score| outcome(&view, seat, score)) as Outcomes))
            };
            Ok(watching.boxed_local())
        })
    }

    fn export<'a>(&'a self, from: &'a Store, info: MatchInfo, seat: Option<Seat>) -> Task<'a, ()> {
        Box::pin(async move { StoredMatch::read(from, info).await?.export(self, from, seat).await })
    }
}
