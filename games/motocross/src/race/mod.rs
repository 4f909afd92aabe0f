//! The race: its options, its rules and its log.

mod actions;
mod entrant;
mod event;
mod game;
mod handling;
mod lap_tracker;
mod options;
mod rules;
mod timing;
mod view;

pub use event::{Cause, Command, Event, Unfinished};
pub use game::Motocross;
pub use handling::Predictor;
pub use options::Options;
pub use view::{Rider, View};
