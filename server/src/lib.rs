//! The Bastide server. It hosts any [`Game`](bastide_protocol::Game) over QUIC, WebTransport and
//! WebSocket, and announces nothing that its database has not committed.
//!
//! Each folder uses only those after it here: `http` and `net` take requests in; `console`, `lobby`,
//! `imports`, `accounts` and `analytics` serve them; `matches` runs play; `backups` and `certificates` run by
//! themselves; `cluster` says where; `ops` is below all.
//! `server` puts them together.
//!
//! ```
//! use bastide_testkit::{well::Well};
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
mod analytics;
mod backups;
mod certificates;
mod cluster;
mod cluster_events;
mod console;
mod housekeeping;
mod http;
pub mod imports;
mod lobby;
mod matches;
mod net;
mod ops;
mod server;
#[cfg(test)]
mod simulation;
mod tournaments;

pub use accounts::admin;
pub use analytics::{analyses::Analysis, reviews::Expert};
pub use certificates::stored as stored_certificate;
pub use net::sockets;
pub use ops::{
    certificate::{Certificate, KeyError},
    config::{self, Config, ConfigError, listen_address},
    outgoing::remote_clock_ms,
    shares::threads::lower_priority,
};
pub use server::{Builder, Server, StartError};
