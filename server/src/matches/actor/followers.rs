//! A match's followers: who they are, and how they begin and end.

use std::{sync::Arc, time::Duration};

use bastide_protocol::{
    Audience, Follow, PlayerId, PostError, Reason, Rejection, Reply, RuleError, Seat,
    ServerMessage, Stream, Viewer,
};
use bastide_store::ERASED;
use tokio::{sync::oneshot, time::Instant};

use super::MatchActor;
use crate::matches::{
    client::{Class, Client, ClientId},
    presence::Account,
    request::{admits, moved},
    responder::Responder,
};

/// An open match's own node serves so many of its followers before it sends newcomers to other nodes.
const OWN_FOLLOWERS: usize = 64;
/// One who comes back within this time may not be able to reach the others, and stays.
const COMING_BACK: Duration = Duration::from_secs(60);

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
        self.sent_elsewhere.retain(|(_, at)| at.elapsed() < COMING_BACK);
        if let Some(seat) = follow.seat
            && let Some(address) = self.better_node(&client, seat)
        {
            self.sent_elsewhere.push((seat, Instant::now()));
            client.close(Some(&ServerMessage::Redirect { address, match_id: None }));
            answer.give(Err(moved()));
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

    /// A less loaded node for a player of a crowded open match, whose own node has the most to do anyway.
    fn better_node(&self, client: &Client, seat: Seat) -> Option<String> {
        let (matches, is_back) = (&self.matches, self.sent_elsewhere.iter().any(|it| it.0 == seat));
        let can_move =
            self.record.info.open && self.is_real_time && client.has_own_quic() && !is_back;
        let own = self.followers.iter().filter(|it| it.client.remote.is_none());
        if !can_move || own.count() < OWN_FOLLOWERS || matches.presence.followed(client.id) > 1 {
            return None;
        }
        matches.cluster.members.borrow().less_loaded(seat.0.into(), matches.ops.load.forecast())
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
