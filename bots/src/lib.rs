//! Bots for Bastide, and the runner that seats them.

mod bot;
pub mod carcassonne;

pub use bot::{Bot, BotError, Decision, Turn};
