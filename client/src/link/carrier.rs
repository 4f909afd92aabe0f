//! A connection's datagrams and counters, apart from its messages.

use std::sync::Arc;

use bastide_protocol::Lane;
use bytes::Bytes;

use super::websocket::Shared;

#[derive(Clone)]
pub(crate) enum Carrier {
    Quic(quinn::Connection),
    WebSocket(Arc<Shared>),
}

impl Carrier {
    /// `None` once the connection has ended.
    pub async fn read_datagram(&self) -> Option<Bytes> {
        match self {
            Self::Quic(connection) => connection.read_datagram().await.ok(),
            Self::WebSocket(shared) => shared.arrivals.lock().await.recv().await,
        }
    }

    /// It may be lost.
    pub fn send_datagram(&self, datagram: Vec<u8>) {
        match self {
            Self::Quic(connection) => drop(connection.send_datagram(datagram.into())),
            Self::WebSocket(shared) => {
                drop(shared.departures.try_send(Lane::Datagram.frame(&datagram)))
            }
        }
    }

    /// The bytes that have come from the server, and those that have gone to it.
    pub fn traffic(&self) -> [u64; 2] {
        match self {
            Self::Quic(connection) => {
                let stats = connection.stats();
                [stats.udp_rx.bytes, stats.udp_tx.bytes]
            }
            Self::WebSocket(shared) => {
                let counts = shared.counts.lock();
                [counts.received, counts.sent]
            }
        }
    }
}
