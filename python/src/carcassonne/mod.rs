//! Carcassonne for Python.

mod actions;
mod arrays;
mod episode;
mod game;
mod layout;

pub use arrays::recorded;
pub use episode::episodes;
pub use game::{Game, OnlinePolicy};
pub use layout::Layout;
