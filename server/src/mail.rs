//! Chat, letters and invitations. Each is stored, and then sent to whoever is there.

use std::sync::Arc;

use bastide_protocol::{
    Audience, Content, Invitation, MatchId, MatchInfo, Player, PlayerId, Reason, Rejection, Seat,
    ServerMessage, Status,
};
use tokio::sync::oneshot;

use crate::{
    cluster::{Mail, wire::Down},
    host::{Action, Order, belongs},
    node::Node,
    peer::{Answer, Peer},
    presence::Account,
    store, text,
};

/// How many letters from one sender may wait for one player.
const LETTERS_PER_SENDER: u32 = 100;

pub(crate) fn muted() -> Rejection {
    Reason::Forbidden.because("an admin has muted you")
}

impl Node {
    /// The sender under their present name, if they may now put words before others: a name is such a
    /// word too.
    pub async fn writer(&self, who: &Account) -> Result<Player, Rejection> {
        self.rates.messages.spend(who.payer())?;
        let login = self.current(who).await?;
        if login.muted {
            return Err(muted());
        }
        Ok(login.player)
    }

    pub async fn say(
        self: &Arc<Self>,
        peer: &Peer,
        who: &Account,
        match_id: MatchId,
        text: &str,
    ) -> Result<(), Rejection> {
        let text = text::message(text)?.into();
        if !self.presence.is_in_room(peer.id, match_id) {
            return Err(Reason::Forbidden.because("follow the match to write in its chat"));
        }
        let from = self.writer(who).await?;
        let hearers = self.hearers(match_id, from.id).await?;
        let line = self.store.say(match_id, from, text, hearers != Audience::Everyone).await;
        self.mail_all(Mail::Chat(line.map_err(store::rejection)?, hearers));
        Ok(())
    }

    /// Who is near enough to hear a player, in a game where that counts.
    async fn hearers(
        self: &Arc<Self>,
        match_id: MatchId,
        player: PlayerId,
    ) -> Result<Audience, Rejection> {
        let ((answer, outcome), (hearers, heard)) = (Answer::awaited(), oneshot::channel());
        let order = Order { action: Action::Speak { player, hearers }, answer };
        if let Some(order) = self.order_if_hosted(match_id, order) {
            if self.record(match_id).await?.info.status.is_over() {
                return Ok(Audience::Everyone);
            }
            self.order(match_id, order);
        }
        outcome.await?;
        Ok(heard.await.unwrap_or(Audience::Everyone))
    }

    /// Lets a follower hear the match's chat. That is for the node that it is connected to.
    pub fn enter_room(
        &self,
        peer: &Arc<Peer>,
        match_id: MatchId,
        seat: Option<Seat>,
    ) -> Result<(), Rejection> {
        let most = self.config.limits.follows_per_connection.get();
        if peer.shadow.is_none() && !self.presence.follow(peer, match_id, seat, most as usize) {
            return Err(
                Reason::Limit.because(format_args!("a connection may follow {most} matches"))
            );
        }
        Ok(())
    }

    pub fn leave_room(&self, peer: &Peer, match_id: MatchId, seat: Option<Seat>) {
        match &peer.shadow {
            Some(shadow) => shadow.spout.send(Down::Dropped(shadow.id, seat)),
            None => self.presence.unfollow(peer.id, match_id, seat),
        }
    }

    /// Sends a new follower the latest lines, without holding the match up.
    pub fn repeat_chat(self: &Arc<Self>, peer: &Arc<Peer>, match_id: MatchId) {
        let turn = peer.chat_reads.clone().try_acquire_owned().ok();
        let Some(turn) = turn.filter(|_| peer.shadow.is_none()) else { return };
        let (node, peer) = (self.clone(), peer.clone());
        self.network.spawn(async move {
            let read = async move |node: Arc<Self>| {
                node.store.chat(match_id).await.map_err(store::rejection)
            };
            match node.browse(node.shares.payer(peer.from.address, None), read).await {
                Ok(lines) => {
                    lines.into_iter().for_each(|line| peer.send(&ServerMessage::Chat(line)))
                }
                Err(error) => tracing::debug!(%error, "cannot read a chat"),
            }
            drop(turn);
        });
    }

    pub async fn tell(
        self: &Arc<Self>,
        who: &Account,
        to: PlayerId,
        text: &str,
    ) -> Result<(), Rejection> {
        let content = Content::Text(text::message(text)?.into());
        self.post(self.writer(who).await?, to, content).await
    }

    pub async fn invite(
        self: &Arc<Self>,
        who: &Account,
        match_id: MatchId,
        to: PlayerId,
        seat: Option<Seat>,
    ) -> Result<(), Rejection> {
        let record = self.record(match_id).await?;
        let info = &record.info;
        if !belongs(info, who.player.id) {
            return Err(Reason::Forbidden.because("only its creator and its players may invite"));
        }
        if info.status != Status::Waiting && !(info.status == Status::Running && info.open) {
            return Err(Reason::Taken.because("the match has no seat to offer"));
        }
        if seat.is_some_and(|seat| seat.0 >= info.size || info.occupant(seat).is_some()) {
            return Err(Reason::Taken.because("that seat is not free"));
        }
        // Someone who is muted may still challenge a bot.
        let from = match self.offers().iter().any(|(bot, _)| bot.id == to) {
            true => self.rates.messages.spend(who.payer()).map(|()| who.player.clone())?,
            false => self.writer(who).await?,
        };
        self.send_invitation(&from, to, info, seat, record.rematch_of).await
    }

    pub async fn send_invitation(
        self: &Arc<Self>,
        from: &Player,
        to: PlayerId,
        info: &MatchInfo,
        seat: Option<Seat>,
        rematch_of: Option<MatchId>,
    ) -> Result<(), Rejection> {
        let (match_id, game, code) = (info.id, info.game.clone(), info.code.clone());
        let invitation =
            Invitation { match_id, game, seat, code, rematch_of, turn_ms: info.turn_ms };
        self.post(from.clone(), to, Content::Invitation(invitation)).await
    }

    pub async fn require_present(&self, player: PlayerId) -> Result<(), Rejection> {
        let is_present = self.store.is_present(player).await.map_err(store::rejection)?;
        is_present
            .then_some(())
            .ok_or_else(|| Reason::NotFound.because("there is no such player any more"))
    }

    async fn post(
        self: &Arc<Self>,
        from: Player,
        to: PlayerId,
        content: Content,
    ) -> Result<(), Rejection> {
        let posted = self.store.post_letter(from, to, content, LETTERS_PER_SENDER).await;
        let Some(letter) = posted.map_err(store::rejection)? else {
            self.require_present(to).await?;
            let why = format_args!("{LETTERS_PER_SENDER} of your letters wait for them already");
            return Err(Reason::Limit.because(why));
        };
        self.mail_all(Mail::Letter(to, letter));
        Ok(())
    }
}
