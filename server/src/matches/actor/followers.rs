//! A match's followers, and the updates that they are sent.

use std::sync::Arc;

use bastide_protocol::{
    Audience, CodecError, Follow, PlayerId, PostError, Reason, Rejection, Reply, RuleError, Seat,
    Seq, ServerMessage, Status, Stream, Viewer, limits,
};
use bastide_store::ERASED;
use tokio::sync::oneshot;

use super::MatchActor;
use crate::matches::{
    client::{Class, Client, ClientId},
    presence::Account,
    request::admits,
    responder::Responder,
};

pub(super) struct Follower {
    pub client: Arc<Client>,
    pub viewer: Viewer,
}

impl MatchActor {
    pub(super) fn follow(
        &mut self,
        client: Arc<Client>,
        who: Option<&Account>,
        follow: Follow,
        answer: Responder,
    ) -> Result<(), RuleError> {
        if let Err(rejection) = self.let_follow(&client, who, &follow) {
            answer.give(Err(rejection));
            return Ok(());
        }
        let same =
            |other: &Follower| other.client.id == client.id && other.viewer.seat == follow.seat;
        self.followers.retain(|other| !same(other) && !other.client.is_closed());
        follow.seat.into_iter().for_each(|seat| self.note_arrival(seat));
        let mut viewer = Viewer::new(follow.seat, client.encoding);
        (viewer.after, viewer.views) = (follow.after, follow.views);

        let update = self.update(&viewer).map_err(RuleError::new)?;
        let description = ServerMessage::Match(Box::new(self.record.info.clone()));
        let is_over = self.record.info.status.is_over();
        if !is_over {
            client.send(&description);
        }
        if let Some((upto, update)) = update {
            viewer.after = Some(upto);
            client.send_encoded(Class::Command, &update);
        }
        if is_over {
            client.send(&description);
        }
        answer.give(Ok(Reply::Done));
        if !who.is_some_and(|who| who.player.kind.is_bot()) {
            self.matches.repeat_chat(&client, follow.match_id, follow.seat);
        }
        self.followers.push(Follower { client, viewer });
        Ok(())
    }

    fn let_follow(
        &self,
        client: &Arc<Client>,
        who: Option<&Account>,
        follow: &Follow,
    ) -> Result<(), Rejection> {
        let player = who.map(|who| who.player.id);
        admits(&self.record.info, player, follow.code.as_deref())?;
        follow.seat.map(|seat| self.held(player, seat)).transpose()?;
        if follow.stream != Stream::MAIN {
            let why = format_args!("the match has no stream {}", follow.stream);
            return Err(Reason::NotFound.because(why));
        }
        self.matches.enter_room(client, follow.match_id, follow.seat)
    }

    pub(super) fn unfollow(&mut self, client: ClientId, seat: Option<Seat>, answer: Responder) {
        self.matches.presence.unfollow(client, self.record.info.id, seat);
        self.followers
            .retain(|follower| (follower.client.id, follower.viewer.seat) != (client, seat));
        self.unwatch(client, seat);
        answer.give(Ok(Reply::Done));
    }

    pub(super) fn drop_followers(&mut self, which: impl Fn(&Follower) -> bool) {
        let dropped: Vec<_> = self.followers.extract_if(.., |follower| which(follower)).collect();
        for Follower { client, viewer } in dropped {
            self.matches.leave_room(&client, self.record.info.id, viewer.seat);
            self.unwatch(client.id, viewer.seat);
        }
    }

    /// The connections that follow, each once.
    pub(super) fn clients(&self) -> impl Iterator<Item = &Arc<Client>> {
        let mut told = std::collections::HashSet::new();
        self.followers
            .iter()
            .map(|follower| &follower.client)
            .filter(move |client| told.insert(client.id))
    }

    pub(super) fn tell_all(&self, message: &ServerMessage) {
        self.clients().for_each(|client| client.send(message));
    }

    /// Tells every follower the seats and the status.
    pub(super) fn describe(&self) {
        self.tell_all(&ServerMessage::Match(Box::new(self.record.info.clone())));
    }

    pub(super) fn forget(&mut self, player: PlayerId) {
        let seats = self.record.info.seats.iter_mut();
        let named = seats.filter(|it| it.player.id == player && it.player.name != ERASED);
        if named.map(|it| (it.player.name, it.bot) = (ERASED.into(), None)).count() > 0 {
            self.describe();
        }
    }

    /// Sends `hearers` those who hear a line of `player`'s, unless the whole match does.
    pub(super) fn speak(
        &mut self,
        player: PlayerId,
        hearers: oneshot::Sender<Audience>,
        answer: Responder,
    ) -> Result<(), RuleError> {
        let info = &self.record.info;
        let own = info.seats.iter().find(|it| it.player.id == player && !info.status.is_over());
        match own.zip(self.post.as_mut()).map(|(own, post)| post.speak(own.seat)) {
            None => {}
            Some(Ok(audience)) => drop(hearers.send(audience)),
            Some(Err(PostError::Fault(fault))) => return Err(fault),
            Some(Err(PostError::Rejected(rejection))) => {
                answer.give(Err(rejection));
                return Ok(());
            }
        }
        answer.give(Ok(Reply::Done));
        Ok(())
    }

    /// Sends an update to each follower for whom there is news, or to all.
    pub(super) fn announce(&mut self, to_all: bool) -> Result<(), RuleError> {
        self.followers.retain(|follower| !follower.client.is_closed());
        let Some(post) = &self.post else { return Ok(()) };
        // Spectators are mostly level with each other, and share one encoding of an update.
        let mut shared: Vec<(Viewer, (Seq, Vec<u8>))> = Vec::new();
        for index in 0..self.followers.len() {
            let viewer = self.followers[index].viewer;
            if !to_all && !post.has_news(&viewer) {
                continue;
            }
            let known = shared.iter().position(|(other, _)| *other == viewer);
            let known = match known {
                Some(known) => known,
                None => {
                    let Some(update) = self.update(&viewer).map_err(RuleError::new)? else { break };
                    shared.retain(|(other, _)| other.seat.is_none());
                    shared.push((viewer, update));
                    shared.len() - 1
                }
            };
            let ((upto, update), follower) = (&shared[known].1, &mut self.followers[index]);
            follower.viewer.after = Some(*upto);
            follower.client.send_encoded(Class::Command, update);
        }
        Ok(())
    }

    /// The encoded update that brings `viewer` level, and the number that it brings them to.
    fn update(&self, viewer: &Viewer) -> Result<Option<(Seq, Vec<u8>)>, CodecError> {
        let Some(post) = &self.post else { return Ok(None) };
        let encode = |viewer: &Viewer, with_entries: bool| {
            let Some(mut update) = post.announce(viewer, self.clock.now())? else {
                return Ok(None);
            };
            if self.record.info.status == Status::Aborted {
                (update.clocks, update.legal) = (Vec::new(), None);
            }
            if !with_entries {
                (update.entries, update.after) = (Vec::new(), update.upto);
            }
            Ok(Some((update.upto, viewer.encoding.encode(&ServerMessage::Update(update))?)))
        };
        match encode(viewer, true)? {
            // More has happened than a message can hold, so the viewer starts from a view.
            Some((_, update)) if update.len() > limits::RESPONSE_BYTES => {
                let mut afresh = *viewer;
                afresh.after = None;
                encode(&afresh, false)
            }
            update => Ok(update),
        }
    }
}
