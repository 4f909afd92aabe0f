//! Taking a seat and giving it up.

use std::time::Duration;

use bastide_protocol::{
    Occupant, PlayerId, PostError, Reason, Rejection, Reply, RuleError, Seat, Status, Unrated,
};
use bastide_store::Change;

use super::{MatchActor, over};
use crate::{
    matches::{
        presence::Account,
        request::{SeatingAction, admits},
        responder::Responder,
    },
    ops::{shares::CORE, unavailable},
};

/// The answer to an action, and what must be stored first. `None` if it is so already.
pub(super) type Plan = (Reply, Option<Vec<Change>>);

impl MatchActor {
    /// Called only when no write is in flight, so that what it checks stays true until its own
    /// write lands.
    pub(super) fn reseat(
        &mut self,
        action: SeatingAction,
        answer: Responder,
    ) -> Result<(), RuleError> {
        if self.would_start(&action) && !self.can_start() {
            self.deferred.push_front((action, answer));
            return Ok(());
        }
        let plan = match action {
            SeatingAction::Join { who, seat, code } => self.join(&who, seat, code.as_deref()),
            SeatingAction::Leave { player, seat, resign } => self.leave(player, seat, resign),
            SeatingAction::Abort { player, admin } => self.abort(player, admin).map_err(Into::into),
            SeatingAction::CallOff { why } => Ok(self.call_off(&why)),
            SeatingAction::CloseInvitation { id, to, answer } => {
                self.close_invitation(id, to, answer).map_err(Into::into)
            }
            SeatingAction::OfferAbort { player, if_all_leave } => {
                self.offer_abort(player, if_all_leave).map_err(Into::into)
            }
        };
        match plan {
            Ok((reply, Some(changes))) => self.begin_write(changes, Some((answer, reply)))?,
            Ok((reply, None)) => answer.give(Ok(reply)),
            Err(PostError::Rejected(rejection)) => answer.give(Err(rejection)),
            Err(PostError::Fault(fault)) => return Err(fault),
        }
        Ok(())
    }

    /// The seat, if `player` holds it. Asked at every move, so that leaving ends the right at once.
    pub(super) fn held(
        &self,
        player: Option<PlayerId>,
        seat: Seat,
    ) -> Result<&Occupant, Rejection> {
        let occupant = self.record.info.occupant(seat).filter(|it| Some(it.player.id) == player);
        occupant.ok_or_else(|| Reason::NotSeated.because(format_args!("seat {seat} is not yours")))
    }

    /// Refuses someone who may not sit here, and gives the seat if they have it already.
    fn check_join(
        &self,
        who: &Account,
        wanted: Option<Seat>,
        code: Option<&str>,
    ) -> Result<Option<Seat>, Rejection> {
        let (info, player) = (&self.record.info, &who.player);
        admits(info, Some(player.id), code)?;
        let mut own = info.seats.iter().filter(|it| it.player.id == player.id).map(|it| it.seat);
        if let Some(seat) = own.clone().find(|&seat| wanted.is_none_or(|wanted| wanted == seat)) {
            return Ok(Some(seat));
        }
        if let Some(seat) = own.next().filter(|_| !player.kind.is_bot()) {
            return Err(Reason::Forbidden.because(format_args!("you have seat {seat} already")));
        }
        if info.fast && self.is_real_time && !player.kind.is_bot() {
            return Err(Reason::Forbidden.because("a fast match is for bots alone"));
        }
        let is_uninvited = self.guests.as_ref().is_some_and(|guests| !guests.contains(&player.id));
        if is_uninvited || self.record.fixture.is_some() {
            return Err(Reason::Taken.because("its seats are kept for other players"));
        }
        Ok(None)
    }

    /// Whether it takes the last free seat.
    fn would_start(&self, action: &SeatingAction) -> bool {
        let (SeatingAction::Join { who, seat, code }, info) = (action, &self.record.info) else {
            return false;
        };
        info.status == Status::Waiting
            && info.seats.len() + 1 == info.size as usize
            && self.check_join(who, *seat, code.as_deref()) == Ok(None)
            && self.free_seat(*seat).is_ok()
    }

    /// Whether its post can be had at once. If not, that is being prepared.
    pub(super) fn can_start(&mut self) -> bool {
        let is_at_hand = !self.is_costly() || self.loading.ready.is_some();
        if !is_at_hand {
            self.begin_preparing(false);
        }
        is_at_hand
    }

    /// Seats do not change meanwhile.
    pub(super) fn is_preparing_to_start(&self) -> bool {
        self.record.info.status == Status::Waiting && self.loading.preparing.is_some()
    }

    fn join(
        &mut self,
        who: &Account,
        wanted: Option<Seat>,
        code: Option<&str>,
    ) -> Result<Plan, PostError> {
        if let Some(seat) = self.check_join(who, wanted, code)? {
            return Ok((Reply::Joined(seat), None));
        }
        let (info, player) = (&self.record.info, &who.player);
        let seat = match (info.status, &mut self.post) {
            (Status::Waiting, _) => self.free_seat(wanted)?,
            (Status::Running, Some(post)) if wanted.is_none() => {
                let most = self.matches.ops.config.load.most_percent;
                if info.open && !info.fast && self.cpu_use.cost() > u64::from(most) * CORE / 100 {
                    let why = format_args!(
                        "the match is too busy to take more players: it needs over {most}% of a core (load.most_percent)"
                    );
                    return Err(Reason::Unavailable
                        .because(why)
                        .retry_after(Duration::from_secs(2))
                        .into());
                }
                post.admit()?
            }
            (Status::Running, _) => return Err(Reason::Taken.because("that seat is taken").into()),
            _ => return Err(over().into()),
        };
        let info = &self.record.info;
        let mut changes =
            vec![self.matches.games.rules(&info.game)?.seat(&info.options, who, seat)];
        if info.status == Status::Waiting && info.seats.len() + 1 == info.size as usize {
            changes.push(self.start(Some(player.id))?);
        }
        Ok((Reply::Joined(seat), Some(changes)))
    }

    fn free_seat(&self, wanted: Option<Seat>) -> Result<Seat, Rejection> {
        let info = &self.record.info;
        if let Some(seat) = wanted.filter(|seat| seat.0 >= info.size) {
            let why = format_args!("there is no seat {seat}: they are 0 to {}", info.size - 1);
            return Err(Reason::Invalid.because(why));
        }
        let mut seats = wanted.map_or(0..info.size, |seat| seat.0..seat.0 + 1).map(Seat);
        let free = seats.find(|&seat| info.occupant(seat).is_none());
        free.ok_or_else(|| Reason::Taken.because("that seat is taken"))
    }

    /// Whether it was made with all its seats taken, and is yet to start.
    pub(super) fn is_ready(&self) -> bool {
        let info = &self.record.info;
        info.status == Status::Waiting && info.seats.len() == info.size as usize
    }

    /// Opens the post, now that all seats are taken, or `last` takes the last.
    pub(super) fn start(&mut self, last: Option<PlayerId>) -> Result<Change, RuleError> {
        match self.loading.ready.take() {
            Some(prepared) => self.load_post(prepared),
            None => {
                let rules =
                    self.matches.games.rules(&self.record.info.game).map_err(RuleError::new)?;
                self.set_post(
                    rules.start(&self.record, &rules.furnish(&self.record.info.options, None)?)?,
                );
            }
        }
        self.await_absent();
        let info = &self.record.info;
        let players = info.seats.iter().map(|occupant| occupant.player.id).chain(last);
        let distinct = players.collect::<std::collections::HashSet<_>>().len();
        let shared = (distinct < info.size as usize).then_some(Unrated::SharedSeats);
        Ok(Change::Started { seed_hash: self.record.seed.hash(), unrated: info.unrated.or(shared) })
    }

    fn leave(&mut self, player: PlayerId, seat: Seat, resign: bool) -> Result<Plan, PostError> {
        if self.held(Some(player), seat)?.retired.is_some() {
            return Ok((Reply::Done, None));
        }
        self.note_arrival(seat);
        match (self.record.info.status, &mut self.post) {
            (Status::Waiting, _) if self.record.fixture.is_some() => {
                Err(unavailable("the match is about to start").into())
            }
            (Status::Waiting, _) if resign => {
                Err(Reason::NotRunning.because("the match has not started").into())
            }
            (Status::Waiting, _) => Ok((Reply::Done, Some(vec![Change::Unseated(seat)]))),
            (Status::Running, Some(post)) => {
                post.retire(seat, self.clock.now()).map(|()| (Reply::Done, Some(Vec::new())))
            }
            _ => Err(over().into()),
        }
    }
}
