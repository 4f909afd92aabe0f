//! A match that another node hosts. It has an inbox here like any other, whose orders go down a
//! stream of the trunk, so that a session never knows where a match is.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use bastide_protocol::{Audience, Encoding, MatchId, Payload, Reason, Rejection, Reply, Seat};
use tokio::{
    sync::{Notify, oneshot},
    time::{Instant, interval_at},
};

use super::{Action, Order, Watcher, moved, registry::Inbox};
use crate::{
    channel::Channel,
    cluster::{
        NodeId,
        wire::{Deed, Down, Opening, Reader, Spout, Up},
    },
    node::{Node, STOPPING, unavailable},
    peer::{Answer, Peer, PeerId},
};

/// How often it looks for connections that have gone, and tells the routes of those that relay.
const SWEEP: Duration = Duration::from_secs(1);

/// What is done here when an order is answered.
enum Sequel {
    None,
    Follow { peer: Arc<Peer>, seat: Option<Seat>, reads_chat: bool },
    Unfollow(PeerId, Option<Seat>),
    Speak(oneshot::Sender<Audience>),
}

struct Visitor {
    peer: Arc<Peer>,
    seats: HashSet<Option<Seat>>,
    channels: HashMap<u8, Channel>,
}

struct Proxy<'a> {
    node: &'a Arc<Node>,
    match_id: MatchId,
    spout: Spout<Up>,
    visitors: HashMap<PeerId, Visitor>,
    pending: HashMap<u64, (Answer, Sequel)>,
    last_id: u64,
    /// Rung by every datagram and note.
    bell: Arc<Notify>,
}

/// Stands in for the match until nobody here needs it, or until it moves. Fails if its `host`
/// cannot be reached.
pub(super) async fn run(
    node: &Arc<Node>,
    match_id: MatchId,
    host: NodeId,
    inbox: &mut Inbox,
) -> Result<(), Rejection> {
    node.trunk_of(host).await.ok_or_else(moved)?;
    let (send, mut reader) = tokio::select! {
        () = node.cluster.gone(host) => return Ok(()),
        called = node.call(host, Opening::Match(host, match_id)) => called.map_err(|why| {
            tracing::warn!("node {} cannot be reached: {why}", host.0);
            unavailable("the match's node cannot be reached")
        })?,
    };
    let (spout, pouring) = Spout::new(send);
    let (visitors, pending, bell) = Default::default();
    let mut proxy = Proxy { node, match_id, spout, visitors, pending, last_id: 0, bell };
    let outcome = tokio::select! {
        () = proxy.carry(inbox, &mut reader) => Ok(()),
        () = pouring => Ok(()),
        () = node.cluster.gone(host) => Ok(()),
        () = node.stop.cancelled() => Err(unavailable(STOPPING)),
    };
    inbox.close();
    for (_, (answer, sequel)) in std::mem::take(&mut proxy.pending) {
        proxy.conclude(answer, sequel, Err(moved()), None);
    }
    let followers = proxy.visitors.values().filter(|it| !it.seats.is_empty() && outcome.is_ok());
    followers.for_each(|visitor| visitor.peer.tell_moved(match_id));
    outcome
}

impl Proxy<'_> {
    async fn carry(&mut self, inbox: &mut Inbox, reader: &mut Reader) {
        let (mut sweeps, bell) = (interval_at(Instant::now() + SWEEP, SWEEP), self.bell.clone());
        loop {
            tokio::select! {
                down = reader.next() => match down {
                    None | Some(Down::Moved) => return,
                    Some(down) => drop(self.hear(down)),
                },
                Some(order) = inbox.orders.recv() => self.forward(order),
                () = bell.notified() => self.relay(),
                _ = sweeps.tick() => if !self.sweep() {
                    return;
                },
            }
        }
    }

    fn visitor(&mut self, peer: &Arc<Peer>) -> &mut Visitor {
        let new =
            || Visitor { peer: peer.clone(), seats: HashSet::new(), channels: HashMap::new() };
        self.visitors.entry(peer.id).or_insert_with(new)
    }

    fn forward(&mut self, Order { action, answer }: Order) {
        let (deed, sequel) = match action {
            Action::Follow { peer, who, follow } => {
                self.visitor(&peer);
                let reads_chat = !who.as_ref().is_some_and(|who| who.player.kind.is_bot());
                let (seat, who) = (follow.seat, who.as_deref().cloned());
                (
                    Deed::Follow(peer.id, peer.encoding, who, follow),
                    Sequel::Follow { peer, seat, reads_chat },
                )
            }
            Action::Unfollow { peer, seat } => {
                (Deed::Unfollow(peer, seat), Sequel::Unfollow(peer, seat))
            }
            Action::Watch(Watcher { peer, seat, channel, detail }) => {
                let number = channel.number;
                channel.hang_bell(&self.bell);
                self.visitor(&peer).channels.insert(number, channel);
                (Deed::Watch(peer.id, seat, number, detail), Sequel::None)
            }
            Action::Regions(peer) => (Deed::Regions(peer), Sequel::None),
            Action::Propose { player, proposal } => {
                let encoding =
                    proposal.command.as_ref().map_or(Encoding::Binary, Payload::encoding);
                match encoding.encode(&proposal) {
                    Ok(bytes) => (Deed::Propose(player, encoding, bytes), Sequel::None),
                    Err(why) => return answer.give(Err(Reason::Malformed.because(why))),
                }
            }
            Action::Seating(action) => (Deed::Seating(action), Sequel::None),
            // The host's own node finds that out for itself.
            Action::Forget(_) => return answer.give(Ok(Reply::Done)),
            Action::Speak { player, hearers } => (Deed::Speak(player), Sequel::Speak(hearers)),
        };
        self.last_id += 1;
        self.pending.insert(self.last_id, (answer, sequel));
        self.spout.send(Up::Order(self.last_id, deed));
    }

    fn hear(&mut self, down: Down) -> Option<()> {
        match down {
            Down::Answer(id, outcome, audience) => {
                let (answer, sequel) = self.pending.remove(&id)?;
                self.conclude(answer, sequel, outcome, audience);
            }
            Down::Message(id, class, bytes) => {
                self.visitors.get(&id)?.peer.send_encoded(class, &bytes)
            }
            Down::Datagram(id, bytes) => self.visitors.get(&id)?.peer.send_datagram(bytes),
            Down::Dropped(id, seat) => {
                let visitor = self.visitors.get_mut(&id)?;
                visitor.seats.remove(&seat);
                self.node.leave_room(&visitor.peer, self.match_id, seat);
            }
            Down::Dismissed(id, why) => self.visitors.get(&id)?.peer.dismiss(why),
            Down::Released(id) => {
                let visitor = self.visitors.get_mut(&id)?;
                visitor.seats.clear();
                visitor.peer.release();
            }
            Down::Moved => {}
        }
        Some(())
    }

    fn conclude(
        &mut self,
        answer: Answer,
        sequel: Sequel,
        mut outcome: Result<Reply, Rejection>,
        audience: Option<Audience>,
    ) {
        match sequel {
            Sequel::Follow { peer, seat, reads_chat } if outcome.is_ok() => {
                outcome = self.node.enter_room(&peer, self.match_id, seat).and(outcome);
                if outcome.is_err() {
                    let action = Action::Unfollow { peer: peer.id, seat };
                    self.forward(Order { action, answer: Answer::unwanted() });
                } else {
                    self.visitor(&peer).seats.insert(seat);
                    reads_chat.then(|| self.node.repeat_chat(&peer, self.match_id));
                }
            }
            // Whatever has become of the host, the follow is at an end.
            Sequel::Unfollow(peer, seat) => {
                self.visitors.get_mut(&peer).map(|visitor| visitor.seats.remove(&seat));
                self.node.presence.unfollow(peer, self.match_id, seat);
                outcome = Ok(Reply::Done);
            }
            Sequel::Speak(hearers) => drop(audience.map(|audience| hearers.send(audience))),
            Sequel::Follow { .. } | Sequel::None => {}
        }
        answer.give(outcome);
    }

    /// Passes on the datagrams and the notes that wait.
    fn relay(&mut self) {
        for (&id, Visitor { channels, .. }) in &mut self.visitors {
            channels.retain(|&number, channel| {
                let datagrams = channel.take().into_iter().map(|it| Up::Datagram(id, it.0.into()));
                let notes = channel.take_notes().into_iter().map(|it| Up::Note(id, number, it));
                let end = channel.is_closed().then_some(Up::Unwatch(id, number));
                let stays = end.is_none();
                datagrams.chain(notes).chain(end).for_each(|up| self.spout.send(up));
                stays
            });
        }
    }

    /// Gives whether anyone still needs the match.
    fn sweep(&mut self) -> bool {
        self.relay();
        let is_quiet = self.pending.is_empty();
        self.visitors.retain(|&id, Visitor { peer, seats, channels }| {
            let has_gone = peer.is_closed() || (seats.is_empty() && is_quiet);
            if has_gone {
                self.spout.send(Up::Gone(id));
            } else if channels.values().any(Channel::has_had_notes) {
                peer.route().inspect(|&route| self.spout.send(Up::Route(id, route)));
            }
            !has_gone
        });
        !(is_quiet && self.visitors.is_empty())
    }
}
