//! Which connections are let in.

use std::{
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use bastide_protocol::{Reason, Rejection};
use dashmap::DashMap;

use crate::{
    metrics::Tally,
    node::{Node, STOPPING, unavailable},
    rates::Source,
};

#[derive(Default)]
pub(crate) struct Doors {
    open: AtomicU32,
    by_source: DashMap<Source, u32>,
    /// The QUIC handshakes that are under way.
    pub handshakes: AtomicU32,
}

/// Counts a connection against the limits for as long as it lives.
pub(crate) struct Door {
    node: Arc<Node>,
    source: Source,
}

impl Node {
    pub fn admit(self: &Arc<Self>, address: IpAddr) -> Result<Door, Rejection> {
        let (door, limits) =
            (Door { node: self.clone(), source: address.into() }, &self.config.limits);
        let open = self.doors.open.fetch_add(1, Relaxed);
        let own = *self.doors.by_source.entry(door.source).and_modify(|it| *it += 1).or_insert(1);
        let most = limits.connections_per_address.get();
        let refusal = if self.stop.is_cancelled() {
            unavailable(STOPPING)
        } else if open >= limits.connections.get() {
            unavailable("the server is full")
        } else if own > most {
            let why = format_args!("an address may have {most} connections");
            Reason::Limit.because(why).retry_after(Duration::from_secs(5))
        } else {
            return Ok(door);
        };
        self.metrics.count(Tally::Refusals);
        Err(refusal)
    }
}

impl Drop for Door {
    fn drop(&mut self) {
        self.node.doors.open.fetch_sub(1, Relaxed);
        self.node.doors.by_source.remove_if_mut(&self.source, |_, count| {
            *count -= 1;
            *count == 0
        });
    }
}
