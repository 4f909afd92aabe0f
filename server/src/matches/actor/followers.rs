//! A match's followers: who they are, and how they begin and end.

use std::sync::Arc;

use bastide_protocol::{
    Audience, Follow, PlayerId, PostError, Reason, Rejection, Reply, RuleError, Seat,
    ServerMessage, Stream, Viewer,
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
        self.backlog.note_described(client.id);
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
}
