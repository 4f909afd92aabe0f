//! A client's datagrams, sorted by their first byte.

use std::{collections::HashMap, sync::Arc};

use bastide_protocol::Reason;
use bytes::Bytes;
use parking_lot::Mutex;
use quinn::Connection;
use tokio::{sync::mpsc, time::Instant};

use crate::ClientError;

/// A reader that falls further behind than this loses datagrams.
const WAITING: usize = 64;

/// A datagram, and when it came.
type Arrival = (Bytes, Instant);

#[derive(Clone, Default)]
pub(crate) struct Channels(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    connection: Option<Connection>,
    readers: HashMap<u8, mpsc::Sender<Arrival>>,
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

    /// Carries datagrams over `connection` until this is dropped.
    pub async fn carry<T>(&self, connection: Connection) -> T {
        self.0.lock().connection = Some(connection.clone());
        while let Ok(datagram) = connection.read_datagram().await {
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
    /// Without a connection it is lost, as it might have been anyway.
    pub fn send(&self, datagram: Vec<u8>) {
        if let Some(connection) = &self.channels.0.lock().connection {
            let _ = connection.send_datagram(datagram.into());
        }
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.channels.0.lock().readers.remove(&self.number);
    }
}
