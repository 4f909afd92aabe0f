//! Where a connection's datagrams wait for their match's next beat.

use std::{
    collections::{HashMap, VecDeque},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};

/// Past this many the oldest is dropped. Each repeats the inputs of those before it.
const WAITING: usize = 16;

/// A connection's open channels, by the first byte of their datagrams.
#[derive(Default)]
pub(crate) struct Channels(Mutex<HashMap<u8, Arc<Mailbox>>>);

#[derive(Default)]
struct Mailbox {
    datagrams: Mutex<VecDeque<(Bytes, Instant)>>,
    bell: OnceLock<Arc<Notify>>,
    closed: AtomicBool,
}

/// A match's end of one channel. Dropping it closes the channel.
pub(crate) struct Channel {
    pub number: u8,
    mailbox: Arc<Mailbox>,
}

impl Channels {
    /// Opens a channel, in place of any that has this number.
    pub fn open(&self, number: u8) -> Channel {
        self.close(number);
        let mailbox = Arc::<Mailbox>::default();
        self.0.lock().insert(number, mailbox.clone());
        Channel { number, mailbox }
    }

    pub fn close(&self, number: u8) {
        self.0.lock().remove(&number).inspect(|mailbox| mailbox.closed.store(true, Relaxed));
    }

    /// Takes a datagram from the client. It wakes nobody, unless its match has hung a bell.
    pub fn deliver(&self, datagram: Bytes) {
        let open = self.0.lock();
        let mailbox = datagram.first().and_then(|number| open.get(number));
        let Some(mailbox) = mailbox.filter(|mailbox| !mailbox.closed.load(Relaxed)) else { return };
        let mut datagrams = mailbox.datagrams.lock();
        if datagrams.len() == WAITING {
            datagrams.pop_front();
        }
        datagrams.push_back((datagram, Instant::now()));
        drop(datagrams);
        mailbox.bell.get().inspect(|bell| bell.notify_one());
    }
}

impl Channel {
    pub fn hang_bell(&self, bell: &Arc<Notify>) {
        self.mailbox.bell.get_or_init(|| bell.clone());
    }

    pub fn is_closed(&self) -> bool {
        self.mailbox.closed.load(Relaxed)
    }

    /// The datagrams that wait, and when each came.
    pub fn take(&self) -> VecDeque<(Bytes, Instant)> {
        std::mem::take(&mut self.mailbox.datagrams.lock())
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.mailbox.closed.store(true, Relaxed);
        self.take();
    }
}
