//! Code that the trained models share. Each game's models use only a part of it.

#![cfg_attr(
    not(all(feature = "carcassonne", feature = "motocross", feature = "urban")),
    allow(dead_code)
)]

pub mod model_file;
pub mod network;
