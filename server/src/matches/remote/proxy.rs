//! A match that another node hosts. It has an inbox here like any other, whose orders go down a
//! stream of the trunk, so that a session never knows where a match is.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use bastide_protocol::{Audience, Encoding, MatchId, Payload, Reason, Rejection, Reply, Seat};
use bastide_store::NodeId;
use bytes::Bytes;
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, interval_at},
};

use tokio_util::task::AbortOnDropHandle;

use super::{
    mirror::{self, Work},
    wire::{FromMatch, RemoteAction, ToMatch},
};
use crate::{
    cluster::streams::{Opening, Reader, StreamSender},
    matches::{
        Matches,
        channel::{Channel, Wake},
        client::{Client, ClientId},
        inbox::Inbox,
        request::{MatchAction, MatchRequest, Watcher, moved},
        responder::Responder,
    },
    ops::{STOPPING, unavailable},
};

/// How often it looks for connections that have gone, and tells the routes of those that relay.
const SWEEP: Duration = Duration::from_secs(1);
/// With so many clients in the match, a mirror costs its host less than their frames would.
const WORTH_A_MIRROR: usize = 16;
/// A mirror is given at most so many datagrams with one update. Its host may be silent for long.
const MIRRORED_DATAGRAMS: usize = 16_384;

/// Whether this node builds the frames of new watches itself.
enum Mirroring {
    NotYet,
    Starting(AbortOnDropHandle<Option<mpsc::Sender<Work>>>),
    /// With the datagrams for the next update.
    On(mpsc::Sender<Work>, Vec<(ClientId, Bytes)>),
    Never,
}

/// What is done here when a request is answered.
enum Continuation {
    None,
    Follow { client: Arc<Client>, seat: Option<Seat>, reads_chat: bool },
    Unfollow(ClientId, Option<Seat>),
    Speak(oneshot::Sender<Audience>),
}

struct ProxiedClient {
    client: Arc<Client>,
    seats: HashSet<Option<Seat>>,
    channels: HashMap<u8, Channel>,
}

struct Proxy<'a> {
    matches: &'a Arc<Matches>,
    match_id: MatchId,
    sender: StreamSender<ToMatch>,
    clients: HashMap<ClientId, ProxiedClient>,
    pending: HashMap<u64, (Responder, Continuation)>,
    last_id: u64,
    /// Notified by every datagram and note.
    wake: Arc<Wake>,
    mirroring: Mirroring,
    /// Whether the match's node runs this node's release.
    is_same_release: bool,
}

/// Stands in for the match until nobody here needs it, or until it moves. Fails if its `owner`
/// cannot be reached.
pub(crate) async fn run(
    matches: &Arc<Matches>,
    match_id: MatchId,
    owner: NodeId,
    inbox: &mut Inbox,
) -> Result<(), Rejection> {
    matches.cluster.trunk_of(owner).await.ok_or_else(moved)?;
    let (send, mut reader) = tokio::select! {
        () = matches.cluster.gone(owner) => return Ok(()),
        called = matches.cluster.call(owner, Opening::Match(owner, match_id)) => called.map_err(|why| {
            tracing::warn!("node {} cannot be reached: {why}", owner.0);
            unavailable("the match's node cannot be reached")
        })?,
    };
    let (sender, sending) = StreamSender::new(send);
    let (clients, pending, wake) = Default::default();
    let version =
        |it: &bastide_store::Member| it.report.figures.version == env!("CARGO_PKG_VERSION");
    let is_same_release = matches.cluster.members.borrow().member(owner).is_some_and(version);
    let mirroring = if is_same_release { Mirroring::NotYet } else { Mirroring::Never };
    let mut proxy = Proxy {
        matches,
        match_id,
        sender,
        clients,
        pending,
        last_id: 0,
        wake,
        mirroring,
        is_same_release,
    };
    let outcome = tokio::select! {
        () = proxy.carry(inbox, &mut reader) => Ok(()),
        () = sending => Ok(()),
        () = matches.cluster.gone(owner) => Ok(()),
        () = matches.ops.stop.cancelled() => Err(unavailable(STOPPING)),
    };
    inbox.close();
    for (_, (answer, sequel)) in std::mem::take(&mut proxy.pending) {
        proxy.conclude(answer, sequel, Err(moved()), None);
    }
    let followers = proxy.clients.values().filter(|it| !it.seats.is_empty() && outcome.is_ok());
    followers.for_each(|proxied| proxied.client.tell_moved(match_id));
    outcome
}

impl Proxy<'_> {
    async fn carry(&mut self, inbox: &mut Inbox, reader: &mut Reader) {
        let (mut sweeps, wake) = (interval_at(Instant::now() + SWEEP, SWEEP), self.wake.clone());
        loop {
            let started = async {
                match &mut self.mirroring {
                    Mirroring::Starting(task) => task.await.ok().flatten(),
                    _ => std::future::pending().await,
                }
            };
            tokio::select! {
                mirror = started => {
                    self.mirroring = mirror.map_or(Mirroring::Never, |it| Mirroring::On(it, Vec::new()));
                }
                down = reader.next() => match down {
                    Some(FromMatch::Mirror(update)) => if self.update_mirror(update).is_none() {
                        return;
                    },
                    None | Some(FromMatch::Moved) => return,
                    Some(down) => drop(self.hear(down)),
                },
                Some(request) = inbox.requests.recv() => self.forward(*request),
                clients = wake.notified() => self.relay(clients.into_iter().map(ClientId)),
                _ = sweeps.tick() => if !self.sweep() {
                    return;
                },
            }
        }
    }

    /// Fails if the mirror has failed, or is too far behind.
    fn update_mirror(&mut self, update: Vec<u8>) -> Option<()> {
        let Mirroring::On(mirror, datagrams) = &mut self.mirroring else { return None };
        mirror.try_send(Work { update, datagrams: std::mem::take(datagrams) }).ok()
    }

    fn consider_mirroring(&mut self) {
        if matches!(self.mirroring, Mirroring::NotYet) && self.clients.len() >= WORTH_A_MIRROR {
            let (id, starting) =
                (self.match_id, mirror::start(self.matches.clone(), self.match_id));
            let failed =
                move |why: &_| tracing::warn!(%id, "its own node builds all its frames: {why}");
            let task = tokio::spawn(async move { starting.await.inspect_err(failed).ok()? });
            self.mirroring = Mirroring::Starting(AbortOnDropHandle::new(task));
        }
    }

    fn proxied(&mut self, client: &Arc<Client>) -> &mut ProxiedClient {
        let new = || ProxiedClient {
            client: client.clone(),
            seats: HashSet::new(),
            channels: HashMap::new(),
        };
        self.clients.entry(client.id).or_insert_with(new)
    }

    fn forward(&mut self, MatchRequest { action, answer }: MatchRequest) {
        let (action, sequel) = match action {
            MatchAction::Follow { client, who, follow } => {
                self.proxied(&client);
                let reads_chat = !who.as_ref().is_some_and(|who| who.player.kind.is_bot());
                let (seat, who) = (follow.seat, who.as_deref().cloned());
                (
                    RemoteAction::Follow(client.id, client.encoding, who, follow),
                    Continuation::Follow { client, seat, reads_chat },
                )
            }
            MatchAction::Unfollow { client, seat } => {
                (RemoteAction::Unfollow(client, seat), Continuation::Unfollow(client, seat))
            }
            MatchAction::Watch(Watcher { client, seat, channel, detail, .. }) => {
                let number = channel.number;
                channel.set_wake(&self.wake, Some(client.id.0));
                self.proxied(&client).channels.insert(number, channel);
                self.consider_mirroring();
                let watch = match self.mirroring {
                    Mirroring::On(..) => RemoteAction::MirroredWatch,
                    _ => RemoteAction::Watch,
                };
                (watch(client.id, seat, number, detail), Continuation::None)
            }
            MatchAction::Regions(client) => (RemoteAction::Regions(client), Continuation::None),
            MatchAction::Propose { player, proposal } => {
                let encoding =
                    proposal.command.as_ref().map_or(Encoding::Binary, Payload::encoding);
                match encoding.encode(&proposal) {
                    Ok(bytes) => {
                        (RemoteAction::Propose(player, encoding, bytes), Continuation::None)
                    }
                    Err(why) => return answer.give(Err(Reason::Malformed.because(why))),
                }
            }
            MatchAction::Seating(action) => (RemoteAction::Seating(action), Continuation::None),
            // The owner's own node finds that out for itself.
            MatchAction::Forget(_) => return answer.give(Ok(Reply::Done)),
            MatchAction::Speak { player, hearers } => {
                (RemoteAction::Speak(player), Continuation::Speak(hearers))
            }
        };
        self.last_id += 1;
        self.pending.insert(self.last_id, (answer, sequel));
        self.sender.send(ToMatch::MatchRequest(self.last_id, action));
    }

    fn hear(&mut self, down: FromMatch) -> Option<()> {
        match down {
            FromMatch::Responder(id, outcome, audience) => {
                let (answer, sequel) = self.pending.remove(&id)?;
                self.conclude(answer, sequel, outcome, audience);
            }
            FromMatch::Message(id, class, bytes) => {
                self.clients.get(&id)?.client.send_encoded(class, &bytes)
            }
            FromMatch::Datagram(id, bytes) => self.clients.get(&id)?.client.send_datagram(bytes),
            FromMatch::Dropped(id, seat) => {
                let proxied = self.clients.get_mut(&id)?;
                proxied.seats.remove(&seat);
                self.matches.leave_room(&proxied.client, self.match_id, seat);
            }
            FromMatch::Dismissed(id, why) => self.clients.get(&id)?.client.dismiss(why),
            FromMatch::Released(id) => {
                let proxied = self.clients.get_mut(&id)?;
                proxied.seats.clear();
                proxied.client.release();
            }
            FromMatch::Moved | FromMatch::Mirror(_) => {}
        }
        Some(())
    }

    fn conclude(
        &mut self,
        answer: Responder,
        sequel: Continuation,
        mut outcome: Result<Reply, Rejection>,
        audience: Option<Audience>,
    ) {
        match sequel {
            Continuation::Follow { client, seat, reads_chat } if outcome.is_ok() => {
                outcome = self.matches.enter_room(&client, self.match_id, seat).and(outcome);
                if outcome.is_err() {
                    let action = MatchAction::Unfollow { client: client.id, seat };
                    self.forward(MatchRequest { action, answer: Responder::unwanted() });
                } else {
                    self.proxied(&client).seats.insert(seat);
                    reads_chat.then(|| self.matches.repeat_chat(&client, self.match_id, seat));
                }
            }
            // Whatever has become of the owner, the follow is at an end.
            Continuation::Unfollow(client, seat) => {
                self.clients.get_mut(&client).map(|proxied| proxied.seats.remove(&seat));
                self.matches.presence.unfollow(client, self.match_id, seat);
                outcome = Ok(Reply::Done);
            }
            Continuation::Speak(hearers) => drop(audience.map(|audience| hearers.send(audience))),
            Continuation::Follow { .. } | Continuation::None => {}
        }
        answer.give(outcome);
    }

    /// Passes on the datagrams and the notes of these clients.
    fn relay(&mut self, clients: impl IntoIterator<Item = ClientId>) {
        for id in clients {
            let Some(ProxiedClient { channels, .. }) = self.clients.get_mut(&id) else { continue };
            channels.retain(|&number, channel| {
                let datagrams = channel.take().into_iter().map(|(bytes, _)| {
                    if let Mirroring::On(_, kept) = &mut self.mirroring
                        && kept.len() < MIRRORED_DATAGRAMS
                    {
                        kept.push((id, bytes.clone()));
                    }
                    ToMatch::Datagram(id, bytes.into())
                });
                let notes =
                    channel.take_notes().into_iter().map(|it| ToMatch::Note(id, number, it));
                let end = channel.is_closed().then_some(ToMatch::Unwatch(id, number));
                let stays = end.is_none();
                datagrams.chain(notes).chain(end).for_each(|up| self.sender.send(up));
                stays
            });
        }
    }

    /// Gives whether anyone still needs the match.
    fn sweep(&mut self) -> bool {
        self.relay(Vec::from_iter(self.clients.keys().copied()));
        let is_quiet = self.pending.is_empty();
        self.clients.retain(|&id, ProxiedClient { client, seats, channels }| {
            let has_gone = client.is_closed() || (seats.is_empty() && is_quiet);
            if has_gone {
                self.sender.send(ToMatch::Gone(id));
                return false;
            }
            if channels.values().any(Channel::has_had_notes) {
                client.route().inspect(|&route| self.sender.send(ToMatch::Route(id, route)));
            }
            if self.is_same_release && !channels.is_empty() {
                client.round_trip().inspect(|&it| self.sender.send(ToMatch::RoundTrip(id, it)));
            }
            true
        });
        !(is_quiet && self.clients.is_empty())
    }
}
