//! Players for the city, and trials that need no server.
//!
//! ```
//! use bastide_bots::urban::{Style, trial};
//! use bastide_protocol::Seed;
//! use bastide_urban::{Map, Options, Scenario};
//!
//! let mut options = Options::on(Map::named("millbrook")?, Scenario::named("roam")?);
//! (options.citizens, options.time_limit_s) = (Some(0), Some(60));
//! let outcome = trial(&options, &[Style::Achiever], &Seed::from_number(1))?;
//! assert!(outcome.scores[0] > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod beeline;
mod city_bot;
mod dangers;
mod imitation;
mod implosion;
mod monster;
mod navigator;
mod persona;
mod protest;
mod squad;
mod tactics;
mod team;
mod temperament;
mod trial;

pub use city_bot::{CityBot, Style};
pub use imitation::Imitation;
pub use implosion::{Implosion, ImplosionError};
pub use monster::{Fights, MonsterPack};
pub use trial::{Outcome, field_trial, trial};

use bastide_protocol::Seed;
use bastide_urban::Urban;

use crate::Driver;

/// The built-in bot of this name, such as `squad`, if it needs no file. A `monster` is a pack of its own.
pub fn named(name: &str, seed: &Seed) -> Option<Box<dyn Driver<Urban>>> {
    Some(match name {
        "monster" => Box::new(MonsterPack::new(seed, u32::MAX).monster(seed)),
        _ => Box::new(CityBot::new(Style::NAMED.iter().find(|it| it.0 == name)?.1, seed)),
    })
}
