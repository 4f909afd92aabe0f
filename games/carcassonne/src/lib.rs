//! The rules of Carcassonne for 2 to 6 players, with The River, Inns & Cathedrals, Traders & Builders and the Abbot.
//!
//! A [`Position`] is everything that one viewer can see. It is flat and cheap to copy, so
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
//! let follower = Some(Follower::new(Kind::City, Some(Point::S)));
//! let close = Move::new(0, 1, 2, follower);
//! assert!(position.legal().contains(&close));
//! assert_eq!(position.preview(&close)?[0].tiles, 2);
//!
//! position.play(&close)?;
//! assert_eq!(position.scores(), [4, 0]);
//! # Ok::<(), bastide_carcassonne::Illegal>(())
//! ```

mod abbot;
mod actions;
mod board;
mod compass;
mod copies;
mod deck;
mod design;
mod designs;
mod event;
mod expansions;
mod feature;
mod fit;
mod game;
mod gap;
mod hands;
mod illegal;
mod inns;
mod moves;
mod need;
mod options;
mod piece;
mod playout;
mod position;
pub mod record;
mod river;
mod scoring;
mod segments;
mod shape;
mod spec;
mod tile;
mod traders;
mod turn;
mod view;
mod wire;

pub use compass::{Cell, Point};
pub use copies::Copies;
pub use designs::Tile;
pub use event::Event;
pub use expansions::{Expansion, Expansions, UnknownExpansion};
pub use feature::Feature;
pub use fit::Fit;
pub use game::Carcassonne;
pub use gap::Gap;
pub use illegal::Illegal;
pub use moves::Move;
pub use options::{Farms, Hand, Options};
pub use piece::{Follower, Piece, PlacedFollower};
pub use playout::playout;
pub use position::{MAX_PLAYERS, MIN_PLAYERS, Position};
pub use scoring::{Bonus, Scoring, leaders};
pub use segments::MAX_FEATURES;
pub use shape::Shape;
pub use spec::{CitySpec, Edges, FieldSpec, RoadSpec, TileSpec, tile_set};
pub use tile::{Kind, MAX_TILES};
pub use traders::Goods;
pub use turn::Draw;
pub use view::{LaidTile, View};
