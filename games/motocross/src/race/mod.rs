//! The race: its options, its rules and its log.

mod event;
mod options;
mod view;

pub use event::{Cause, Command, Event, Unfinished};
pub use options::Options;
pub use view::{Rider, View};
