//! Carcassonne for Python.

mod arrays;
mod episode;
mod game;

pub use arrays::{SHAPE, recorded};
pub use episode::episodes;
pub use game::{Game, OnlinePolicy};
