//! Who follows a match, and telling them.

use std::sync::Arc;

use bastide_protocol::{
    Audience, CodecError, Follow, PlayerId, PostError, Reason, Rejection, Reply, RuleError, Seat,
    Seq, ServerMessage, Status, Stream, Viewer, limits,
};
use tokio::sync::oneshot;

use super::{Host, admits};
use crate::{
    peer::{Answer, Class, Peer, PeerId},
    presence::Account,
    store::ERASED,
};

pub(super) struct Follower {
    pub peer: Arc<Peer>,
    pub viewer: Viewer,
}

impl Host {
    pub(super) fn follow(
        &mut self,
        peer: Arc<Peer>,
        who: Option<&Account>,
        follow: Follow,
        answer: Answer,
    ) -> Result<(), RuleError> {
        if let Err(rejection) = self.let_follow(&peer, who, &follow) {
            answer.give(Err(rejection));
            return Ok(());
        }
        let same = |other: &Follower| other.peer.id == peer.id && other.viewer.seat == follow.seat;
        self.followers.retain(|other| !same(other) && !other.peer.is_closed());
        let mut viewer = Viewer::new(follow.seat, peer.encoding);
        (viewer.after, viewer.views) = (follow.after, follow.views);

        let update = self.update(&viewer).map_err(RuleError::new)?;
        let description = ServerMessage::Match(Box::new(self.record.info.clone()));
        let is_over = self.record.info.status.is_over();
        if !is_over {
            peer.send(&description);
        }
        if let Some((upto, update)) = update {
            viewer.after = Some(upto);
            peer.send_encoded(Class::Command, &update);
        }
        if is_over {
            peer.send(&description);
        }
        answer.give(Ok(Reply::Done));
        if !who.is_some_and(|who| who.player.kind.is_bot()) {
            self.node.repeat_chat(&peer, follow.match_id);
        }
        self.followers.push(Follower { peer, viewer });
        Ok(())
    }

    fn let_follow(
        &self,
        peer: &Arc<Peer>,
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
        self.node.enter_room(peer, follow.match_id, follow.seat)
    }

    pub(super) fn unfollow(&mut self, peer: PeerId, seat: Option<Seat>, answer: Answer) {
        self.node.presence.unfollow(peer, self.record.info.id, seat);
        self.followers.retain(|follower| (follower.peer.id, follower.viewer.seat) != (peer, seat));
        self.unwatch(peer, seat);
        answer.give(Ok(Reply::Done));
    }

    pub(super) fn drop_followers(&mut self, which: impl Fn(&Follower) -> bool) {
        let dropped: Vec<_> = self.followers.extract_if(.., |follower| which(follower)).collect();
        for Follower { peer, viewer } in dropped {
            self.node.leave_room(&peer, self.record.info.id, viewer.seat);
            self.unwatch(peer.id, viewer.seat);
        }
    }

    /// The connections that follow, each once.
    pub(super) fn peers(&self) -> impl Iterator<Item = &Arc<Peer>> {
        let mut told = std::collections::HashSet::new();
        self.followers
            .iter()
            .map(|follower| &follower.peer)
            .filter(move |peer| told.insert(peer.id))
    }

    pub(super) fn tell_all(&self, message: &ServerMessage) {
        self.peers().for_each(|peer| peer.send(message));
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
        answer: Answer,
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
        self.followers.retain(|follower| !follower.peer.is_closed());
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
            follower.peer.send_encoded(Class::Command, update);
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
