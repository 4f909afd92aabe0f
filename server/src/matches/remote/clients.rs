//! Another node's clients in a match that is hosted here. Each has a stand-in, which the owner takes
//! for a connection like any other.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use bastide_protocol::{Encoding, MatchId, Reason, Rejection};
use quinn::SendStream;
use tokio::sync::oneshot;

use super::wire::{FromMatch, RemoteAction, ToMatch};
use crate::{
    cluster::streams::{Reader, StreamSender},
    matches::{
        Matches,
        client::{Client, ClientId, RemoteClient},
        request::{MatchAction, MatchRequest, Watcher},
        responder::Responder,
    },
};

struct RemoteClients {
    stream: u64,
    sender: Arc<StreamSender<FromMatch>>,
    clients: HashMap<ClientId, Arc<Client>>,
}

pub(super) async fn serve(
    matches: Arc<Matches>,
    match_id: MatchId,
    send: SendStream,
    mut reader: Reader,
) {
    let (sender, sending) = StreamSender::new(send);
    static STREAMS: AtomicU64 = AtomicU64::new(0);
    let stream = STREAMS.fetch_add(1, Relaxed);
    let mut remote_clients =
        RemoteClients { stream, sender: sender.into(), clients: HashMap::new() };
    let reading = async {
        while let Some(up) = reader.next().await {
            if let Some(request) = remote_clients.handle(up) {
                matches.send(match_id, request);
            }
            tokio::task::coop::consume_budget().await;
        }
    };
    tokio::select! {
        () = reading => {}
        () = sending => {}
    }
    remote_clients.clients.values().for_each(|remote| remote.close(None));
}

impl RemoteClients {
    fn handle(&mut self, up: ToMatch) -> Option<MatchRequest> {
        let remote = |id| self.clients.get(&id);
        match up {
            ToMatch::MatchRequest(id, action) => return self.request(id, action),
            ToMatch::Datagram(id, bytes) => remote(id)?.channels.deliver(bytes.into()),
            ToMatch::Note(id, channel, note) => {
                drop(remote(id)?.channels.deliver_note(channel, note))
            }
            ToMatch::Route(id, route) => *remote(id)?.remote.as_ref()?.route.lock() = Some(route),
            ToMatch::RoundTrip(id, round_trip) => remote(id)?.note_round_trip(round_trip),
            ToMatch::Unwatch(id, channel) => remote(id)?.channels.close(channel),
            ToMatch::Gone(id) => self.clients.remove(&id)?.close(None),
        }
        None
    }

    fn request(&mut self, id: u64, action: RemoteAction) -> Option<MatchRequest> {
        let (sender, (hearers, mut heard)) = (self.sender.clone(), oneshot::channel());
        let answer = Responder::by(move |it| {
            sender.send(FromMatch::Responder(id, it, heard.try_recv().ok()))
        });
        match self.action(action, hearers) {
            Ok(action) => return Some(MatchRequest { action, answer }),
            Err(rejection) => answer.give(Err(rejection)),
        }
        None
    }

    fn action(
        &mut self,
        action: RemoteAction,
        hearers: oneshot::Sender<bastide_protocol::Audience>,
    ) -> Result<MatchAction, Rejection> {
        let stranger = || Reason::Forbidden.because("follow the match first");
        let remote = |id| self.clients.get(&id).cloned().ok_or_else(stranger);
        let is_mirrored = matches!(action, RemoteAction::MirroredWatch(..));
        Ok(match action {
            RemoteAction::Follow(id, encoding, who, follow) => MatchAction::Follow {
                client: self.remote(id, encoding),
                who: who.map(Arc::new),
                follow,
            },
            RemoteAction::Unfollow(id, seat) => {
                MatchAction::Unfollow { client: remote(id)?.id, seat }
            }
            RemoteAction::Watch(id, seat, channel, detail)
            | RemoteAction::MirroredWatch(id, seat, channel, detail) => {
                let client = remote(id)?;
                MatchAction::Watch(Watcher {
                    channel: client.channels.open(channel),
                    client,
                    seat,
                    detail,
                    is_mirrored,
                })
            }
            RemoteAction::Regions(id) => MatchAction::Regions(remote(id)?.id),
            RemoteAction::Propose(player, encoding, bytes) => {
                let proposal =
                    encoding.decode(&bytes).map_err(|why| Reason::Malformed.because(why))?;
                MatchAction::Propose { player, proposal }
            }
            RemoteAction::Seating(action) => MatchAction::Seating(action),
            RemoteAction::Speak(player) => MatchAction::Speak { player, hearers },
        })
    }

    fn remote(&mut self, id: ClientId, encoding: Encoding) -> Arc<Client> {
        let (stream, sender) = (self.stream, &self.sender);
        let new = || {
            Client::remote(
                encoding,
                RemoteClient { id, stream, sender: sender.clone(), route: None.into() },
            )
        };
        self.clients.entry(id).or_insert_with(new).clone()
    }
}
