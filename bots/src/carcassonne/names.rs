//! The built-in bots that need no file, by their names.

use bastide_carcassonne::Carcassonne;
use bastide_protocol::Seed;

use super::{
    Greedy, Persona, Utility, Weights,
    search::{Budget, Search, Value},
};
use crate::{Bot, Random};

/// The bot of this name, such as `greedy`, `utility:easy` or `search:50ms`.
pub fn named(name: &str, seed: &Seed) -> Option<Box<dyn Bot<Carcassonne>>> {
    if let Some((_, persona)) = Persona::NAMED.iter().find(|it| it.0 == name) {
        return Some(Box::new(persona.player(seed)));
    }
    Some(match name.split_once(':').unwrap_or((name, "")) {
        ("random", "") => Box::new(Random::new(seed)),
        ("greedy", "") => Box::new(Greedy::new(seed)),
        ("utility", "" | "hard") => Box::new(Utility::new(Weights::hard(), seed)),
        ("utility", "medium") => Box::new(Utility::new(Weights::medium(), seed)),
        ("utility", "easy") => Box::new(Utility::new(Weights::easy(), seed)),
        ("search", "") => Box::new(Search::new(Value::default(), Budget::default())),
        ("search", budget) => Box::new(Search::new(Value::default(), Budget::parse(budget)?)),
        _ => return None,
    })
}
