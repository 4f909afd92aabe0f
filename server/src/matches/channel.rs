//! Where a connection's datagrams, and its notes on relaying, wait for their match's next beat.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::{
        Arc, OnceLock,
        atomic::{
            AtomicBool,
            Ordering::{Acquire, Relaxed, Release},
        },
    },
};

use bastide_protocol::{Reason, Rejection};
use bytes::Bytes;
use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};

/// Past this many the oldest is dropped. Each repeats the inputs of those before it.
const WAITING: usize = 16;
/// Past this many notes, or this many bytes of them, the next is refused.
const NOTES: [usize; 2] = [512, 128 * 1024];

/// A connection's open channels, by the first byte of their datagrams.
#[derive(Default)]
pub(crate) struct Channels(Mutex<HashMap<u8, Arc<Mailbox>>>);

#[derive(Default)]
struct Mailbox {
    datagrams: Mutex<VecDeque<(Bytes, Instant)>>,
    /// `None` before the first.
    notes: Mutex<Option<Vec<Vec<u8>>>>,
    /// With the number under which it is listed there, if it is.
    wake: OnceLock<(Arc<Wake>, Option<u64>)>,
    /// Whether anything may have come since [`Channel::poll_news`] last said so.
    has_news: AtomicBool,
    closed: AtomicBool,
}

impl Mailbox {
    fn wake(&self) {
        self.has_news.store(true, Release);
        if let Some((wake, number)) = self.wake.get() {
            wake.numbers.lock().extend(number);
            wake.notify.notify_one();
        }
    }
}

/// Wakes whoever reads some channels at once, and says which have something.
#[derive(Default)]
pub(crate) struct Wake {
    notify: Notify,
    numbers: Mutex<HashSet<u64>>,
}

impl Wake {
    /// Waits until something comes, and gives the numbers of those channels.
    pub async fn notified(&self) -> HashSet<u64> {
        self.notify.notified().await;
        std::mem::take(&mut self.numbers.lock())
    }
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

    /// Takes a datagram from the client. It wakes nobody, unless its match has asked to be woken.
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
        mailbox.wake();
    }

    pub fn deliver_note(&self, number: u8, note: Vec<u8>) -> Result<(), Rejection> {
        let open = self.0.lock();
        let mailbox = open.get(&number).filter(|mailbox| !mailbox.closed.load(Relaxed));
        let mailbox =
            mailbox.ok_or_else(|| Reason::NotFound.because("no watch has that channel"))?;
        let mut notes = mailbox.notes.lock();
        let notes = notes.get_or_insert_default();
        if notes.len() >= NOTES[0] || notes.iter().map(Vec::len).sum::<usize>() >= NOTES[1] {
            return Err(Reason::Limit.because("too many notes are waiting for the match"));
        }
        notes.push(note);
        mailbox.wake();
        Ok(())
    }
}

impl Channel {
    pub fn set_wake(&self, wake: &Arc<Wake>, number: Option<u64>) {
        self.mailbox.wake.get_or_init(|| (wake.clone(), number));
    }

    pub fn is_closed(&self) -> bool {
        self.mailbox.closed.load(Relaxed)
    }

    /// Whether any datagram or note may have come since this last said so. It is cheaper than looking.
    pub fn poll_news(&self) -> bool {
        self.mailbox.has_news.load(Relaxed) && self.mailbox.has_news.swap(false, Acquire)
    }

    /// The datagrams that wait, and when each came.
    pub fn take(&self) -> VecDeque<(Bytes, Instant)> {
        std::mem::take(&mut self.mailbox.datagrams.lock())
    }

    pub fn take_notes(&self) -> Vec<Vec<u8>> {
        self.mailbox.notes.lock().as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub fn has_had_notes(&self) -> bool {
        self.mailbox.notes.lock().is_some()
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.mailbox.closed.store(true, Relaxed);
        self.take();
        self.take_notes();
    }
}
