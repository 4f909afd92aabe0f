//! A client's datagrams, sorted by their first byte, and its notices on relaying.

use std::{collections::HashMap, sync::Arc};

use bastide_protocol::Reason;
use bytes::Bytes;
use parking_lot::Mutex;

use tokio::{sync::mpsc, task::JoinSet, time::Instant};

use crate::{ClientError, Traffic, link::Carrier, relay::PeerPool};

/// A reader that falls further behind than this loses datagrams.
const WAITING: usize = 64;

/// A datagram, and when it came.
type Arrival = (Bytes, Instant);

#[derive(Clone, Default)]
pub(crate) struct Channels(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    connection: Option<Carrier>,
    peer_pool: Option<Arc<PeerPool>>,
    readers: HashMap<u8, mpsc::Sender<Arrival>>,
    stations: HashMap<u8, mpsc::Sender<Vec<u8>>>,
    /// Numbers go round, so that a late datagram of an old watch reaches no new one.
    newest: u8,
}

/// One channel, which is free again when this is dropped.
pub(crate) struct Channel {
    pub number: u8,
    pub arrivals: mpsc::Receiver<Arrival>,
    channels: Channels,
}

impl Channels {
    pub fn open(&self) -> Result<Channel, ClientError> {
        let mut shared = self.0.lock();
        let mut numbers =
            (0..=u8::MAX).map(|step| shared.newest.wrapping_add(step).wrapping_add(1));
        let number = (numbers.find(|number| !shared.readers.contains_key(number)))
            .ok_or_else(|| Reason::Limit.because("a connection may watch 256 matches"))?;
        let (reader, arrivals) = mpsc::channel(WAITING);
        shared.readers.insert(number, reader);
        shared.newest = number;
        Ok(Channel { number, arrivals, channels: self.clone() })
    }

    pub fn peer_pool(&self) -> Option<Arc<PeerPool>> {
        self.0.lock().peer_pool.clone()
    }

    pub fn traffic(&self) -> Traffic {
        let Shared { connection, peer_pool, .. } = &*self.0.lock();
        let [from_server, to_server] = connection.as_ref().map_or([0; 2], Carrier::traffic);
        let [to_peers, from_peers] = peer_pool.as_ref().map_or([0; 2], |it| it.traffic());
        Traffic { from_server, to_server, from_peers, to_peers }
    }

    /// Waits while the channel's station is busy, for no notice may be lost.
    pub async fn notify(&self, number: u8, notices: Vec<u8>) {
        let station = self.0.lock().stations.get(&number).cloned();
        if let Some(station) = station {
            let _ = station.send(notices).await;
        }
    }

    /// Carries datagrams over `connection`, and answers peers, until this is dropped.
    pub async fn carry<T>(&self, connection: Carrier, peer_pool: Option<Arc<PeerPool>>) -> T {
        self.0.lock().connection = Some(connection.clone());
        self.0.lock().peer_pool.clone_from(&peer_pool);
        let mut answering = JoinSet::new();
        peer_pool.map(|peer_pool| answering.spawn(peer_pool.answer()));
        while let Some(datagram) = connection.read_datagram().await {
            let shared = self.0.lock();
            if let Some(reader) = datagram.first().and_then(|number| shared.readers.get(number)) {
                let _ = reader.try_send((datagram, Instant::now()));
            }
        }
        // The command stream tells why the connection has ended.
        std::future::pending().await
    }
}

impl Channel {
    pub fn notices(&self) -> mpsc::Receiver<Vec<u8>> {
        let (station, notices) = mpsc::channel(WAITING);
        self.channels.0.lock().stations.insert(self.number, station);
        notices
    }

    /// Without a connection it is lost, as it might have been anyway.
    pub fn send(&self, datagram: Vec<u8>) {
        if let Some(connection) = &self.channels.0.lock().connection {
            connection.send_datagram(datagram);
        }
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        let mut shared = self.channels.0.lock();
        shared.readers.remove(&self.number);
        shared.stations.remove(&self.number);
    }
}
