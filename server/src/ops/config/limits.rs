//! The settings under `[limits]`.

use std::num::NonZeroU32;

use serde::Deserialize;

use super::at_most;

/// Counts and rates. A rate's whole allowance may be used at once.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Open connections.
    pub connections: NonZeroU32,
    /// Of those, how many from one address.
    pub connections_per_address: NonZeroU32,
    /// And how many signed in as one player.
    pub connections_per_player: NonZeroU32,
    /// New connections from one address.
    pub handshakes_per_second: NonZeroU32,
    /// While this many QUIC handshakes are under way, a newcomer must first prove its address.
    pub unproven_handshakes: u32,
    /// Matches that one player makes.
    pub matches_per_minute: NonZeroU32,
    /// Matches that are not over.
    pub matches: NonZeroU32,
    /// Of those, how many the players at one address may have created.
    pub matches_per_address: NonZeroU32,
    /// And how many one player may have.
    pub matches_per_player: NonZeroU32,
    /// Tournaments that are not over.
    pub tournaments: NonZeroU32,
    /// Of those, how many one organiser may have. From one address, five times as many.
    pub tournaments_per_player: NonZeroU32,
    /// Memory for decoded maps and tracks, running real-time matches, uploads and large answers.
    pub memory_mib: NonZeroU32,
    /// Of that, how much one address may cause.
    pub memory_mib_per_address: NonZeroU32,
    /// And one player.
    pub memory_mib_per_player: NonZeroU32,
    /// The share of the cores that the real-time matches of one address may need.
    pub cpu_percent_per_address: NonZeroU32,
    /// And those of one player.
    pub cpu_percent_per_player: NonZeroU32,
    /// Maps and tracks that are uploaded or made in a day.
    pub uploads_mib: NonZeroU32,
    /// Of those, how much from one address.
    pub uploads_mib_per_address: NonZeroU32,
    /// And from one player.
    pub uploads_mib_per_player: NonZeroU32,
    /// Tracks and maps that one player keeps under a name.
    pub saved_sceneries: NonZeroU32,
    /// The files of one import, together.
    pub import_mib: NonZeroU32,
    /// The memory that one import may use.
    pub import_memory_mib: NonZeroU32,
    /// The CPU time that one import may use.
    pub import_seconds: NonZeroU32,
    /// Matches that one connection follows.
    pub follows_per_connection: NonZeroU32,
    /// A connection is dropped when this much is waiting to be sent to it.
    pub backlog_bytes: NonZeroU32,
    /// Requests on one connection.
    pub requests_per_second: NonZeroU32,
    /// New accounts from one address.
    pub sign_ups_per_minute: NonZeroU32,
    /// Passwords tried or set, from one address. For one name, ten times as many.
    pub passwords_per_minute: NonZeroU32,
    /// Chat lines, letters and invitations from one player.
    pub messages_per_minute: NonZeroU32,
    /// Tracks or maps that one player uploads, or has the server make.
    pub sceneries_per_minute: NonZeroU32,
    /// Downloads and erasures of a player's own data, from one address.
    pub exports_per_minute: NonZeroU32,
    /// Requests to the HTTP API from one address.
    pub api_requests_per_second: NonZeroU32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: at_most(20_000),
            connections_per_address: at_most(2000),
            connections_per_player: at_most(1000),
            handshakes_per_second: at_most(500),
            unproven_handshakes: 256,
            matches_per_minute: at_most(6000),
            matches: at_most(20_000),
            matches_per_address: at_most(10_000),
            matches_per_player: at_most(1000),
            tournaments: at_most(500),
            tournaments_per_player: at_most(20),
            memory_mib: at_most(1024),
            memory_mib_per_address: at_most(768),
            memory_mib_per_player: at_most(256),
            cpu_percent_per_address: at_most(60),
            cpu_percent_per_player: at_most(40),
            uploads_mib: at_most(2048),
            uploads_mib_per_address: at_most(256),
            uploads_mib_per_player: at_most(64),
            saved_sceneries: at_most(20),
            import_mib: at_most(32),
            import_memory_mib: at_most(192),
            import_seconds: at_most(30),
            follows_per_connection: at_most(4096),
            backlog_bytes: at_most(4 << 20),
            requests_per_second: at_most(20_000),
            sign_ups_per_minute: at_most(300),
            passwords_per_minute: at_most(20),
            messages_per_minute: at_most(60),
            sceneries_per_minute: at_most(30),
            exports_per_minute: at_most(30),
            api_requests_per_second: at_most(200),
        }
    }
}
