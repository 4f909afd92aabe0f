//! Riders for motocross, their training, and trials that need no server.
//!
//! ```
//! use bastide_bots::motocross::{LineRider, trial};
//! use bastide_motocross::Track;
//!
//! let ride = trial(&mut LineRider::default(), &Track::generate(7), 1)?;
//! assert!(ride.finished && ride.crashes == 0);
//! # Ok::<(), bastide_bots::BotError>(())
//! ```

mod features;
mod imitation;
mod line_rider;
mod network;
mod neural;
mod persona;
mod plan;
mod style;
mod training;
mod trial;
mod weights;

pub use imitation::Imitation;
pub use line_rider::LineRider;
pub use neural::Neural;
pub use persona::Persona;
pub use training::{Progress, Training, train};
pub use trial::{Ride, field_trial, trial};
pub use weights::Weights;

use bastide_motocross::Motocross;
use bastide_protocol::Seed;

use crate::Driver;

/// The built-in rider of this name, such as `line:easy`, if it needs no file.
pub fn named(name: &str, seed: &Seed) -> Option<Box<dyn Driver<Motocross>>> {
    Some(match name {
        "line" => Box::new(LineRider::default()),
        "line:easy" => Box::new(LineRider::easy()),
        "neural" => Box::new(Neural::new(Weights::default())),
        _ => Box::new(Persona::NAMED.iter().find(|it| it.0 == name)?.1.rider(seed)),
    })
}
