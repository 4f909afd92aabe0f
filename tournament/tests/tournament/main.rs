//! Whole tournaments, played through the public API.

mod arena;
mod gauntlet;
mod host;
mod properties;
mod ratings;
mod round_robin;
mod swiss;
mod tie_breaks;
