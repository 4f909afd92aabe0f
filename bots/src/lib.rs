//! Bots for Bastide, and the runner that seats them. A [`Bot`], or a [`Driver`] in a real-time game,
//! only decides; a [`Contestant`] and [`attend`] do the following, the resuming and the deadlines.
//!
//! ```
//! use bastide_bots::{Bot, BotError, Contestant, Decision, Terms, Turn, attend};
//! use bastide_carcassonne::{Carcassonne, Move};
//! use bastide_client::{Client, ClientError, Trust};
//! use bastide_protocol::BotModel;
//!
//! struct Eager;
//!
//! impl Bot<Carcassonne> for Eager {
//!     fn decide(&mut self, turn: &Turn<'_, Carcassonne>) -> Result<Decision<Move>, BotError> {
//!         let claim = turn.legal.iter().find(|step| step.follower.is_some());
//!         Ok(Decision::new(*claim.unwrap_or(&turn.legal[0])).because("a follower if I can"))
//!     }
//! }
//!
//! async fn go_online(address: &str) -> Result<(), ClientError> {
//!     let client = Client::connect(address, Trust::FirstUse("known_servers".into())).await?;
//!     let model = BotModel { name: "eager".into(), version: "1".into() };
//!     let me = client.sign_up("Eager", Some(model)).await?.player;
//!     Err(attend(&client, me.id, Terms::default(), || Ok(Contestant::bot(Eager))).await)
//! }
//! ```

mod bot;
#[cfg(feature = "carcassonne")]
pub mod carcassonne;
mod contestant;
mod driver;
mod exec;
mod learning;
#[cfg(feature = "motocross")]
pub mod motocross;
mod offline;
mod online;
mod random;
mod runner;
mod tournament;
#[cfg(feature = "urban")]
pub mod urban;

pub use bot::{Bot, BotError, Decision, Turn};
pub use contestant::Contestant;
pub use driver::Driver;
pub use exec::Exec;
pub use learning::model_file::ModelError;
pub use offline::OfflineMatch;
pub use online::{Terms, attend};
pub use random::Random;
pub use runner::Conduct;
pub use tournament::{Entry, compete};
