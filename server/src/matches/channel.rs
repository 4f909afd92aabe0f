//! Where a connection's datagrams, and its notes on relaying, wait for their match's next beat.

use std::{
    collections::{HashMap, VecDeque},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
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
    wake: OnceLock<Arc<Notify>>,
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
        mailbox.wake.get().inspect(|wake| wake.notify_one());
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
        mailbox.wake.get().inspect(|wake| wake.notify_one());
        Ok(())
    }
}

impl Channel {
    pub fn set_wake(&self, wake: &Arc<Notify>) {
        self.mailbox.wake.get_or_init(|| wake.clone());
    }

    pub fn is_closed(&self) -> bool {
        self.mailbox.closed.load(Relaxed)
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
