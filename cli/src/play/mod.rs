//! Signs bots in to a server, and plays matches between them.

mod lineup;
mod local_server;
mod network;
mod one_match;
mod remote;

pub use lineup::{Lineup, PlayArgs, parse_option};
pub use network::{Flow, SimulatedNetwork, Traffic};
pub use one_match::{Played, saving};
pub use remote::{Remote, TrustArgs, page_origin, parse_address};
