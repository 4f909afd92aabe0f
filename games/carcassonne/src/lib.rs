//! The rules of Carcassonne's base game, for 2 to 6 players.
//!
//! A [`Position`] is everything that lies open on the table. It is flat and cheap to copy, so
//! bots search on it. [`Carcassonne`] adds the secret deck and is what a server hosts. The
//! [`record`] module writes and checks records of whole games. Nothing here reads a clock, a file
//! or a random source of its own.
//!
//! ```
//! use bastide_carcassonne::{Follower, Kind, Move, Options, Point, Position, Tile};
//!
//! let mut position = Position::new(2, Options::default())?;
//! position.draw(Tile::E)?;
//!
//! // Close the start tile's city from the north, with a follower in it.
//! let follower = Some(Follower { kind: Kind::City, at: Some(Point::S) });
//! let close = Move { x: 0, y: 1, rot: 2, follower };
//! assert!(position.legal().contains(&close));
//! assert_eq!(position.preview(&close)?[0].tiles, 2);
//!
//! position.play(&close)?;
//! assert_eq!(position.scores(), [4, 0]);
//! # Ok::<(), bastide_carcassonne::Illegal>(())
//! ```

mod actions;
mod board;
mod compass;
mod deck;
mod event;
mod feature;
mod game;
mod gap;
mod moves;
mod options;
mod playout;
mod position;
pub mod record;
mod scoring;
mod segments;
mod shape;
mod tile;
mod view;

pub use compass::{Cell, Point};
pub use event::Event;
pub use feature::Feature;
pub use game::Carcassonne;
pub use gap::Gap;
pub use moves::{Follower, Illegal, Move};
pub use options::{Farms, Options};
pub use playout::playout;
pub use position::{Draw, MAX_PLAYERS, MIN_PLAYERS, Position};
pub use scoring::{PlacedFollower, Scoring};
pub use tile::{CitySpec, Edges, FieldSpec, Kind, RoadSpec, Tile, TileSpec, tile_set};
pub use view::{LaidTile, View};
