//! Another node's clients in a match that is hosted here. Each has a shadow, which the host takes
//! for a connection like any other.

use std::{collections::HashMap, sync::Arc};

use bastide_protocol::{Encoding, MatchId, Reason, Rejection, motion::relay::Route};
use parking_lot::Mutex;
use quinn::SendStream;
use tokio::sync::oneshot;

use super::wire::{Deed, Down, Reader, Spout, Up};
use crate::{
    host::{Action, Order, Watcher},
    node::Node,
    peer::{Answer, Peer, PeerId},
};

/// What makes a [`Peer`] stand for a connection to another node.
pub(crate) struct Shadow {
    /// Its id there.
    pub id: PeerId,
    pub spout: Arc<Spout<Down>>,
    pub route: Mutex<Option<Route>>,
}

struct Envoy {
    spout: Arc<Spout<Down>>,
    shadows: HashMap<PeerId, Arc<Peer>>,
}

pub(super) async fn serve(
    node: Arc<Node>,
    match_id: MatchId,
    send: SendStream,
    mut reader: Reader,
) {
    let (spout, pouring) = Spout::new(send);
    let mut envoy = Envoy { spout: spout.into(), shadows: HashMap::new() };
    let reading = async {
        while let Some(up) = reader.next().await {
            if let Some(order) = envoy.handle(up) {
                node.order(match_id, order);
            }
            tokio::task::coop::consume_budget().await;
        }
    };
    tokio::select! {
        () = reading => {}
        () = pouring => {}
    }
    envoy.shadows.values().for_each(|shadow| shadow.close(None));
}

impl Envoy {
    fn handle(&mut self, up: Up) -> Option<Order> {
        let shadow = |id| self.shadows.get(&id);
        match up {
            Up::Order(id, deed) => return self.order(id, deed),
            Up::Datagram(id, bytes) => shadow(id)?.channels.deliver(bytes.into()),
            Up::Note(id, channel, note) => drop(shadow(id)?.channels.deliver_note(channel, note)),
            Up::Route(id, route) => *shadow(id)?.shadow.as_ref()?.route.lock() = Some(route),
            Up::Unwatch(id, channel) => shadow(id)?.channels.close(channel),
            Up::Gone(id) => self.shadows.remove(&id)?.close(None),
        }
        None
    }

    fn order(&mut self, id: u64, deed: Deed) -> Option<Order> {
        let (spout, (hearers, mut heard)) = (self.spout.clone(), oneshot::channel());
        let answer = Answer::by(move |it| spout.send(Down::Answer(id, it, heard.try_recv().ok())));
        match self.action(deed, hearers) {
            Ok(action) => return Some(Order { action, answer }),
            Err(rejection) => answer.give(Err(rejection)),
        }
        None
    }

    fn action(
        &mut self,
        deed: Deed,
        hearers: oneshot::Sender<bastide_protocol::Audience>,
    ) -> Result<Action, Rejection> {
        let stranger = || Reason::Forbidden.because("follow the match first");
        let shadow = |id| self.shadows.get(&id).cloned().ok_or_else(stranger);
        Ok(match deed {
            Deed::Follow(id, encoding, who, follow) => {
                Action::Follow { peer: self.shadow(id, encoding), who: who.map(Arc::new), follow }
            }
            Deed::Unfollow(id, seat) => Action::Unfollow { peer: shadow(id)?.id, seat },
            Deed::Watch(id, seat, channel, detail) => {
                let peer = shadow(id)?;
                Action::Watch(Watcher { channel: peer.channels.open(channel), peer, seat, detail })
            }
            Deed::Regions(id) => Action::Regions(shadow(id)?.id),
            Deed::Propose(player, encoding, bytes) => {
                let proposal =
                    encoding.decode(&bytes).map_err(|why| Reason::Malformed.because(why))?;
                Action::Propose { player, proposal }
            }
            Deed::Seating(action) => Action::Seating(action),
            Deed::Speak(player) => Action::Speak { player, hearers },
        })
    }

    fn shadow(&mut self, id: PeerId, encoding: Encoding) -> Arc<Peer> {
        let spout = &self.spout;
        let new =
            || Peer::shadow(encoding, Shadow { id, spout: spout.clone(), route: None.into() });
        self.shadows.entry(id).or_insert_with(new).clone()
    }
}
