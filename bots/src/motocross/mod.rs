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
