//! The Rust SDK. A [`Client`] is a connection that mends itself: after a drop or a server's
//! restart it signs in again, repeats what is safe to repeat, and its [`Table`]s catch up. A [`Pilot`]
//! adds the movement of a real-time match.
//!
//! ```no_run
//! use bastide_client::{Client, Trust};
//! use bastide_protocol::MatchSpec;
//! use bastide_testkit::{well::{Command, Well}};
//!
//! # async fn play() -> Result<(), bastide_client::ClientError> {
//! let client = Client::connect("127.0.0.1:7420", Trust::FirstUse("known_servers".into())).await?;
//! client.sign_up("Digger", None).await?;
//! let (match_id, code) = client.create(MatchSpec::new("well", 1)).await?;
//! let seat = client.join(match_id, None, code).await?;
//!
//! let mut table = client.follow::<Well>(match_id, Some(seat), None).await?;
//! while let Some(entries) = table.next().await? {
//!     println!("{entries:?}");
//!     if table.turn().is_some() {
//!         table.propose(Some(Command::Dip), None).await?;
//!     }
//! }
//! # Ok(())
//! # }
//! ```

mod channels;
mod client;
mod driver;
mod error;
mod known;
mod link;
mod pending;
mod pilot;
mod reconnect;
mod relay;
mod scenery;
mod table;
mod tournaments;
mod trust;

pub use client::{Client, Notice, SignedIn, Traffic};
pub use error::ClientError;
pub use link::BareConnection;
pub use pilot::{Cue, Pilot};
pub use table::Table;
pub use trust::Trust;
