//! The Bastide server. It hosts any [`Game`](bastide_protocol::Game) over QUIC, WebTransport and
//! WebSocket, and announces nothing that its database has not committed.
//!
//! ```
//! use bastide_protocol::test_game::Well;
//! use bastide_server::{Config, Server};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let data = tempfile::tempdir()?;
//! let mut config = Config::default();
//! config.listen.set_port(0);
//!
//! let server = Server::builder(config, data.path()).game::<Well>().start().await?;
//! assert!(server.url().starts_with("http://127.0.0.1:"));
//! server.shut_down(None).await;
//! # Ok(())
//! # }
//! ```

mod accounts;
mod analysis;
mod channel;
mod cluster;
pub mod config;
mod doors;
mod forecast;
mod host;
mod http;
mod identity;
mod load;
mod lobby;
mod mail;
mod matchmaker;
mod metrics;
mod names;
mod node;
mod pace;
mod password;
mod peer;
mod presence;
mod queue;
mod rates;
mod rating;
mod regions;
mod review;
mod rules;
mod scenery;
mod secret;
mod server;
mod session;
mod shares;
mod store;
mod text;
mod transport;

/// For the simulation of faults; no part of the stable API.
#[doc(hidden)]
pub mod machines {
    pub use crate::{
        cluster::lease::{Lease, NodeId, heir},
        queue::Queue,
    };
}

pub use config::{Config, ConfigError, listen_address};
#[doc(hidden)]
pub use regions::workers;
pub use review::Expert;
pub use server::{Builder, Server, StartError, bare_endpoint};
pub use shares::lower_priority;
pub use store::{Archive, Cell, Database, Drill, MatchLog, Rows, StoreError};
#[doc(hidden)]
pub use store::{Bout, Tournament, TournamentTerms};
