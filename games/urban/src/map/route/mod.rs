//! Pathfinding: over a map's cells, and over the far fewer waypoints of its [`Network`].

mod blocks;
mod cells;
mod landmarks;
mod network;
mod search;
mod way;

pub use cells::shortest_m;
pub use landmarks::Landmarks;
pub use network::{Edge, Network};
pub use search::{Found, search};
