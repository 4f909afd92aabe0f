//! A volunteer's part in passing movement on. It runs as a task of its own, so that peers do not wait
//! while a bot thinks.

mod line;
mod switchboard;

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use bastide_protocol::{
    Request,
    motion::{
        Cockpit, RealTime,
        relay::{Relay, Ticket, Vouched},
    },
};
use futures_util::{StreamExt, stream::FuturesUnordered};
use parking_lot::{Mutex, MutexGuard};
pub(crate) use switchboard::{Switchboard, Tamper};
use tokio::{
    sync::{Notify, mpsc, watch},
    task::{AbortHandle, JoinSet},
    time::{Instant, sleep_until},
};

use crate::Client;

static VOUCHED: LazyLock<Arc<Vouched>> = LazyLock::new(Arc::default);

/// What the task, its lines and the pilot all use.
struct Shared {
    relay: Mutex<Relay>,
    switchboard: Arc<Switchboard>,
    /// The relay's times count from here.
    zero: Instant,
    /// Changes whenever a line may have more to send.
    news: watch::Sender<()>,
    /// Rung when the relay has notes.
    bell: Notify,
}

impl Shared {
    fn change<T>(&self, change: impl FnOnce(&mut Relay, std::time::Duration) -> T) -> T {
        let mut relay = self.relay.lock();
        let outcome = change(&mut relay, self.zero.elapsed());
        if relay.has_notes() {
            self.bell.notify_one();
        }
        outcome
    }
}

/// One watch's relay. Its links close when it is dropped.
pub(crate) struct Station {
    shared: Arc<Shared>,
    task: JoinSet<()>,
}

impl Station {
    /// `notices` are those of the watch on `channel`.
    pub fn start(
        relay: Relay,
        switchboard: Arc<Switchboard>,
        client: Client,
        channel: u8,
        notices: mpsc::Receiver<Vec<u8>>,
    ) -> Self {
        let (zero, news, bell) = (Instant::now(), watch::Sender::new(()), Notify::new());
        let relay = relay.with_vouched(VOUCHED.clone()).into();
        let shared = Arc::new(Shared { relay, switchboard, zero, news, bell });
        let mut task = JoinSet::new();
        task.spawn(run(shared.clone(), client, channel, notices));
        Self { shared, task }
    }

    /// Whether it has lost touch with the server, which may still count on it. Only a new watch
    /// mends that.
    pub fn has_failed(&mut self) -> bool {
        self.task.try_join_next().is_some()
    }

    pub fn show<G: RealTime>(&self, cockpit: &mut Cockpit<G>) {
        self.shared.change(|relay, now| relay.show(cockpit, now));
    }

    pub fn relay(&self) -> MutexGuard<'_, Relay> {
        self.shared.relay.lock()
    }
}

async fn run(
    shared: Arc<Shared>,
    client: Client,
    channel: u8,
    mut notices: mpsc::Receiver<Vec<u8>>,
) {
    let (mut tasks, mut lines) = (JoinSet::new(), HashMap::<Ticket, AbortHandle>::new());
    let mut answers = FuturesUnordered::new();
    loop {
        let alarm = {
            let mut relay = shared.relay.lock();
            relay.handle_time(shared.zero.elapsed());
            while let Some(note) = relay.poll_note() {
                answers.push(client.ask(Request::Relay { channel, note }));
            }
            lines
                .extract_if(|ticket, _| !relay.lines().contains_key(ticket))
                .for_each(|it| it.1.abort());
            for (&ticket, line) in relay.lines() {
                lines
                    .entry(ticket)
                    .or_insert_with(|| tasks.spawn(line::run(shared.clone(), line.clone())));
            }
            relay.poll_timeout()
        };
        tokio::select! {
            biased;
            Some(notices) = notices.recv() => {
                if let Err(why) = shared.change(|relay, now| relay.handle_notices(&notices, now)) {
                    return tracing::warn!("the server's notices on relaying are unreadable: {why}");
                }
                shared.news.send_replace(());
            }
            Some(answer) = answers.next() => if !matches!(answer, Ok(Ok(_))) {
                return tracing::debug!("a note on relaying did not reach the match");
            },
            Some(_) = tasks.join_next() => {}
            () = shared.bell.notified() => {}
            () = sleep_until(shared.zero + alarm.unwrap_or_default()), if alarm.is_some() => {}
        }
    }
}
