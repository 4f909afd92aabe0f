//! Invitations, challenges and rematches, from their offer to their answer.
//!
//! An invitation is accepted by joining its match, and expires or is cancelled with that match. The store
//! settles those in the match's own commit. Declining and cancelling are done here.

use std::sync::Arc;

use bastide_protocol::{
    Content, InvitationKind, InvitationState, InvitationStatus, Letter, MatchId, MatchInfo,
    MatchSpec, Occupant, Player, PlayerId, Reason, Rejection, Reply, Seat, Status,
};
use bastide_store::{NewInvitation, now_ms, rejection};

use super::{Lobby, Seats, created, messages::MessageMail};
use crate::matches::{
    presence::Account,
    request::{SeatingAction, belongs, players},
    waiting::fill_by_ms,
};

pub(crate) struct Invitations {
    lobby: Arc<Lobby>,
}

fn no_seat() -> Rejection {
    Reason::Taken.because("the match has no seat to offer")
}

fn unanswerable(game: &str) -> Rejection {
    Reason::Invalid.because(format_args!("that bot takes no challenges at {game} just now"))
}

impl Invitations {
    pub fn new(lobby: Arc<Lobby>) -> Self {
        Self { lobby }
    }

    /// The sender as they are now, if they may ask `to` to play `game`. Someone who is muted may still
    /// ask a bot.
    async fn sender(&self, who: &Account, to: PlayerId, game: &str) -> Result<Player, Rejection> {
        let lobby = &self.lobby;
        let offered = Vec::from_iter(lobby.offers().into_iter().filter(|(bot, _)| bot.id == to));
        let from = if offered.is_empty() {
            lobby.accounts.writer(who).await?
        } else if offered.iter().any(|it| it.1 == game) {
            lobby.ops.rates.messages.spend(who.payer()).map(|()| who.player.clone())?
        } else {
            return Err(unanswerable(game));
        };
        lobby.messages.check_receiver(from.id, to).await.map(|()| from)
    }

    /// Stores an invitation and tells both sides, unless the same is offered already.
    async fn send(
        &self,
        kind: InvitationKind,
        (from, to): (PlayerId, PlayerId),
        info: &MatchInfo,
        seat: Option<Seat>,
    ) -> Result<(), Rejection> {
        let (lobby, match_id) = (&self.lobby, info.id);
        if lobby.store.is_invited(to, match_id, seat).await.map_err(rejection)? {
            return Ok(());
        }
        let settings = &lobby.ops.config.matches;
        let expires_at_ms = match info.status {
            Status::Waiting => fill_by_ms(settings, info),
            _ => now_ms() + u64::from(settings.waiting_ms),
        };
        let new = NewInvitation { kind, from, to, match_id, seat, expires_at_ms };
        let sent = lobby.store.invite(new).await.map_err(rejection)?.ok_or_else(no_seat)?;
        let content = Content::Invitation(sent.invitation);
        let letter = Letter { id: sent.id, from: sent.from, at_ms: sent.sent_at_ms, content };
        lobby.messages.mail_all(MessageMail::Letter(to, letter));
        lobby.matches.outdate_overviews(vec![from, to]);
        Ok(())
    }

    pub async fn invite(
        &self,
        who: &Account,
        match_id: MatchId,
        to: PlayerId,
        seat: Option<Seat>,
    ) -> Result<(), Rejection> {
        let record = self.lobby.matches.record(match_id).await?;
        let info = &record.info;
        if !belongs(info, who.player.id) {
            return Err(Reason::Forbidden.because("only its creator and its players may invite"));
        }
        if info.status != Status::Waiting && !(info.status == Status::Running && info.open) {
            return Err(no_seat());
        }
        if seat.is_some_and(|seat| seat.0 >= info.size || info.occupant(seat).is_some()) {
            return Err(Reason::Taken.because("that seat is not free"));
        }
        let from = self.sender(who, to, &info.game).await?;
        if info.seats.iter().any(|it| it.player.id == to && !it.player.kind.is_bot()) {
            return Ok(());
        }
        self.send(InvitationKind::Invitation, (from.id, to), info, seat).await
    }

    pub async fn challenge(
        &self,
        who: &Account,
        to: PlayerId,
        mut spec: MatchSpec,
    ) -> Result<Reply, Rejection> {
        let lobby = &self.lobby;
        if spec.seats != 2 || to == who.player.id {
            return Err(Reason::Invalid.because("a challenge is to a match of you and one other"));
        }
        lobby.matches.games.rules(&spec.game)?;
        let is_bot = lobby.accounts.profile(to).await?.player.kind.is_bot();
        if is_bot && lobby.offers().iter().all(|(bot, _)| bot.id != to) {
            return Err(unanswerable(&spec.game));
        }
        let from = self.sender(who, to, &spec.game).await?;
        spec.private |= !is_bot;
        let draft = lobby.draft(spec, who).await?;
        let info = lobby.create(draft, Seats::Filled(vec![who.clone()])).await?;
        if let Err(refusal) = self.send(InvitationKind::Challenge, (from.id, to), &info, None).await
        {
            let _ =
                lobby.reseat(info.id, SeatingAction::Abort { player: from.id, admin: false }).await;
            return Err(refusal);
        }
        Ok(created(info))
    }

    /// Everyone moves one seat on, so that someone else begins.
    pub async fn rematch(&self, who: &Account, of: MatchId) -> Result<Reply, Rejection> {
        let (lobby, own) = (&self.lobby, who.player.id);
        let earlier = lobby.matches.record(of).await?.info;
        if !players(&earlier).contains(&own) {
            return Err(Reason::NotSeated.because("only its players may ask for a rematch"));
        }
        if !earlier.status.is_over() || earlier.seed_hash.is_none() || earlier.open {
            let why = "a rematch follows a match of fixed seats that was played and is over";
            return Err(Reason::NotRunning.because(why));
        }
        let existing = async || lobby.store.rematch(of).await.map_err(rejection);
        let found = existing().await?;
        let is_new = found.is_none();
        let sequel = match found {
            Some(record) => record.info,
            None => match self.make_rematch(who, &earlier).await {
                Ok(info) => info,
                // Another of its players may have asked in the same moment.
                Err(refusal) => existing().await?.ok_or(refusal)?.info,
            },
        };
        let moved_on = |it: &Occupant| (it.player.id, Seat((it.seat.0 + 1) % earlier.size));
        let (seats, others): (Vec<_>, Vec<_>) =
            earlier.seats.iter().map(moved_on).partition(|it| it.0 == own);
        for (_, seat) in seats {
            lobby.seat(who, &sequel, Some(seat)).await?;
        }
        let sequel = lobby.matches.record(sequel.id).await?.info;
        // Its maker asks all. Whoever joins a maker who has left asks them back.
        let is_asked = |player| sequel.creator == own || sequel.creator == player;
        for (to, seat) in others {
            let is_free = sequel.status == Status::Waiting && sequel.occupant(seat).is_none();
            if is_free
                && is_asked(to)
                && (is_new || self.sender(who, to, &sequel.game).await.is_ok())
            {
                match self.send(InvitationKind::Rematch, (own, to), &sequel, Some(seat)).await {
                    Err(refusal) if refusal != no_seat() => return Err(refusal),
                    _ => {}
                }
            }
        }
        Ok(created(sequel))
    }

    async fn make_rematch(
        &self,
        who: &Account,
        earlier: &MatchInfo,
    ) -> Result<MatchInfo, Rejection> {
        let lobby = &self.lobby;
        let others =
            || earlier.seats.iter().map(|it| &it.player).filter(|it| it.id != who.player.id);
        for other in others() {
            lobby.messages.check_receiver(who.player.id, other.id).await?;
        }
        // Someone who is muted may still challenge bots, and accept an offer.
        if others().any(|it| !it.kind.is_bot()) {
            lobby.accounts.writer(who).await?;
        }
        let mut spec = MatchSpec::new(&earlier.game, earlier.size);
        (spec.options, spec.turn_ms) = (earlier.options.clone(), Some(earlier.turn_ms));
        (spec.private, spec.scenery) = (earlier.code.is_some(), earlier.scenery);
        let draft = lobby.draft(spec, who).await?;
        lobby.create(draft, Seats::Rematch(earlier.id, players(earlier))).await
    }

    async fn read(&self, id: u64) -> Result<Option<InvitationStatus>, Rejection> {
        self.lobby.store.invitation(id).await.map_err(rejection)
    }

    /// Its receiver declines an invitation, or its sender cancels it. Doing that again does no harm.
    pub async fn close(
        &self,
        who: PlayerId,
        id: u64,
        answer: InvitationState,
    ) -> Result<(), Rejection> {
        let is_own = |it: &InvitationStatus| {
            who == if answer == InvitationState::Declined { it.to.id } else { it.from.id }
        };
        let missing = || Reason::NotFound.because("you have no such invitation");
        let found = self.read(id).await?.filter(is_own).ok_or_else(missing)?;
        if found.state == InvitationState::Offered {
            if found.kind != InvitationKind::Invitation {
                let action = SeatingAction::CloseInvitation { id, to: found.to.id, answer };
                self.lobby.reseat(found.invitation.match_id, action).await?;
            }
            self.answer(&found, answer).await?;
        }
        let late = |how| Err(Reason::Taken.because(format_args!("the invitation {how} already")));
        match self.read(id).await?.ok_or_else(missing)?.state {
            state if state == answer => Ok(()),
            InvitationState::Accepted => late("has been accepted"),
            InvitationState::Declined => late("has been declined"),
            InvitationState::Cancelled => late("has been cancelled"),
            _ => late("has expired"),
        }
    }

    async fn answer(
        &self,
        it: &InvitationStatus,
        answer: InvitationState,
    ) -> Result<(), Rejection> {
        self.lobby.store.answer_invitation(it.id, answer).await.map_err(rejection)?;
        self.lobby.matches.outdate_overviews(vec![it.from.id, it.to.id]);
        Ok(())
    }

    /// A bot may dismiss its letter first and join afterwards, so the match is left waiting.
    pub async fn dismiss(&self, who: PlayerId, letter: u64) -> Result<(), Rejection> {
        match self.read(letter).await?.filter(|it| it.to.id == who) {
            Some(it) if it.settled_at_ms.is_some() => Ok(()),
            Some(it) => self.answer(&it, InvitationState::Declined).await,
            None => self.lobby.store.dismiss(who, letter).await.map_err(rejection),
        }
    }

    /// Declines for a bot that cannot take its seat in a match, so that whoever asked it is not left waiting.
    pub async fn decline_for(
        &self,
        bot: &Account,
        match_id: MatchId,
        why: &str,
    ) -> Result<(), Rejection> {
        let all = self.lobby.store.invitations(bot.player.id).await.map_err(rejection)?;
        let own =
            all.iter().filter(|it| (it.to.id, it.invitation.match_id) == (bot.player.id, match_id));
        for it in own.filter(|it| it.state == InvitationState::Offered) {
            // It may be muted.
            let _ = self.lobby.messages.tell(bot, it.from.id, why).await;
            self.close(bot.player.id, it.id, InvitationState::Declined).await?;
        }
        Ok(())
    }

    /// Closes what is offered between a player and one whom they have blocked.
    pub async fn close_all(&self, who: PlayerId, other: PlayerId) -> Result<(), Rejection> {
        let all = self.lobby.store.invitations(who).await.map_err(rejection)?;
        for it in all.iter().filter(|it| it.state == InvitationState::Offered) {
            let answer = match other {
                _ if it.from.id == other => InvitationState::Declined,
                _ if it.to.id == other => InvitationState::Cancelled,
                _ => continue,
            };
            // It may have been answered meanwhile.
            let _ = self.close(who, it.id, answer).await;
        }
        Ok(())
    }
}
