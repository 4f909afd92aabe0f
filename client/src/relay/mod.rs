//! A volunteer's part in passing movement on. It runs as a task of its own, so that peers do not wait
//! while a bot thinks.

mod peer_link;
mod peer_pool;

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use bastide_netcode::{
    PredictionClient, RealTime,
    relay::{Relay, Ticket, VerifiedChunks},
};
use bastide_protocol::Reply;
use futures_util::{StreamExt, stream::FuturesUnordered};
use parking_lot::{Mutex, MutexGuard};
use tokio::{
    sync::{Notify, mpsc, watch},
    task::{AbortHandle, JoinSet},
    time::{Instant, sleep_until},
};

/// The server's answer to a note.
type Answer = tokio::sync::oneshot::Receiver<Result<Reply, crate::ClientError>>;

pub(crate) use peer_pool::{PeerPool, Tamper};

static VERIFIED: LazyLock<Arc<VerifiedChunks>> = LazyLock::new(Arc::default);

/// What the task, its lines and the pilot all use.
struct Shared {
    relay: Mutex<Relay>,
    peer_pool: Arc<PeerPool>,
    /// The relay's times count from here.
    zero: Instant,
    /// Changes whenever a line may have more to send.
    news: watch::Sender<()>,
    /// Notified when the relay has notes.
    wake: Notify,
}

impl Shared {
    fn change<T>(&self, change: impl FnOnce(&mut Relay, std::time::Duration) -> T) -> T {
        let mut relay = self.relay.lock();
        let outcome = change(&mut relay, self.zero.elapsed());
        if relay.has_notes() {
            self.wake.notify_one();
        }
        outcome
    }
}

/// One watch's relay. Its links close when it is dropped.
pub(crate) struct RelayTask {
    shared: Arc<Shared>,
    task: JoinSet<()>,
}

impl RelayTask {
    /// `send` carries a watch's notes to the server, and `notices` come back.
    pub fn start(
        relay: Relay,
        peer_pool: Arc<PeerPool>,
        send: impl Fn(Vec<u8>) -> Answer + Send + 'static,
        notices: mpsc::Receiver<Vec<u8>>,
    ) -> Self {
        let (zero, news, wake) = (Instant::now(), watch::Sender::new(()), Notify::new());
        let relay = relay.with_verified(VERIFIED.clone()).into();
        let shared = Arc::new(Shared { relay, peer_pool, zero, news, wake });
        let mut task = JoinSet::new();
        task.spawn(run(shared.clone(), send, notices));
        Self { shared, task }
    }

    /// Whether it has lost touch with the server, which may still count on it. Only a new watch
    /// mends that.
    pub fn has_failed(&mut self) -> bool {
        self.task.try_join_next().is_some()
    }

    pub fn show<G: RealTime>(&self, prediction: &mut PredictionClient<G>) {
        self.shared.change(|relay, now| relay.show(prediction, now));
    }

    pub fn relay(&self) -> MutexGuard<'_, Relay> {
        self.shared.relay.lock()
    }
}

async fn run(
    shared: Arc<Shared>,
    send: impl Fn(Vec<u8>) -> Answer + Send + 'static,
    mut notices: mpsc::Receiver<Vec<u8>>,
) {
    let (mut tasks, mut lines) = (JoinSet::new(), HashMap::<Ticket, AbortHandle>::new());
    let mut answers = FuturesUnordered::new();
    loop {
        let alarm = {
            let mut relay = shared.relay.lock();
            relay.handle_time(shared.zero.elapsed());
            while let Some(note) = relay.poll_note() {
                answers.push(send(note));
            }
            lines
                .extract_if(|ticket, _| !relay.lines().contains_key(ticket))
                .for_each(|it| it.1.abort());
            for (&ticket, line) in relay.lines() {
                lines
                    .entry(ticket)
                    .or_insert_with(|| tasks.spawn(peer_link::run(shared.clone(), line.clone())));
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
            () = shared.wake.notified() => {}
            () = sleep_until(shared.zero + alarm.unwrap_or_default()), if alarm.is_some() => {}
        }
    }
}
