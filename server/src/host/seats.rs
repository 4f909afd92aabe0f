//! Taking a seat, giving it up, and calling a match off.

use std::time::Duration;

use bastide_protocol::{
    Occupant, PlayerId, PostError, Reason, Rejection, Reply, RuleError, Seat, Status, Unrated,
};

use super::{Host, SeatingAction, admits, over};
use crate::{peer::Answer, presence::Account, store::Change};

/// An offer to abort stands for this long, so that none can be taken up when the match has turned.
const OFFER: Duration = Duration::from_secs(10);
pub(crate) const ABORTED_BY_ADMIN: &str = "an admin aborted it";

/// The answer to an action, and what must be stored first. `None` if it is so already.
type Plan = (Reply, Option<Vec<Change>>);

impl Host {
    /// Called only when no write is in flight, so that what it checks stays true until its own
    /// write lands.
    pub(super) fn reseat(
        &mut self,
        action: SeatingAction,
        answer: Answer,
    ) -> Result<(), RuleError> {
        let plan = match action {
            SeatingAction::Join { who, seat, code } => self.join(&who, seat, code.as_deref()),
            SeatingAction::Leave { player, seat, resign } => self.leave(player, seat, resign),
            SeatingAction::Abort { player, admin } => self.abort(player, admin).map_err(Into::into),
            SeatingAction::OfferAbort { player } => self.offer_abort(player).map_err(Into::into),
        };
        match plan {
            Ok((reply, Some(changes))) => self.launch(changes, Some((answer, reply)))?,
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

    fn join(
        &mut self,
        who: &Account,
        wanted: Option<Seat>,
        code: Option<&str>,
    ) -> Result<Plan, PostError> {
        let (info, player) = (&self.record.info, &who.player);
        admits(info, Some(player.id), code)?;
        let mut own = info.seats.iter().filter(|it| it.player.id == player.id).map(|it| it.seat);
        if let Some(seat) = own.clone().find(|&seat| wanted.is_none_or(|wanted| wanted == seat)) {
            return Ok((Reply::Joined(seat), None));
        }
        if let Some(seat) = own.next().filter(|_| !player.kind.is_bot()) {
            return Err(Reason::Forbidden
                .because(format_args!("you have seat {seat} already"))
                .into());
        }
        if info.fast && self.is_real_time() && !player.kind.is_bot() {
            return Err(Reason::Forbidden.because("a fast match is for bots alone").into());
        }
        if self.guests.as_ref().is_some_and(|guests| !guests.contains(&player.id)) {
            return Err(Reason::Taken.because("its seats are kept for other players").into());
        }
        let seat = match (info.status, &mut self.post) {
            (Status::Waiting, _) => self.free_seat(wanted)?,
            (Status::Running, Some(post)) if wanted.is_none() => {
                if info.open && !info.fast {
                    self.node.load.admit(self.effort.forecast())?;
                }
                post.admit()?
            }
            (Status::Running, _) => return Err(Reason::Taken.because("that seat is taken").into()),
            _ => return Err(over().into()),
        };
        let info = &self.record.info;
        let side = self.node.rules(&info.game)?.side(&self.options, seat);
        let mut changes = vec![Change::Seated(who.occupant(seat, side))];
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
        let rules = self.node.rules(&self.record.info.game).map_err(RuleError::new)?;
        self.set_post(rules.start(&self.record, &self.options)?);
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
        match (self.record.info.status, &mut self.post) {
            (Status::Waiting, _) if resign => {
                Err(Reason::NotRunning.because("the match has not started").into())
            }
            (Status::Waiting, _) => Ok((Reply::Done, Some(vec![Change::Unseated(seat)]))),
            (Status::Running, Some(post)) => {
                post.retire(seat).map(|()| (Reply::Done, Some(Vec::new())))
            }
            _ => Err(over().into()),
        }
    }

    /// All must agree, so nobody gets out of a lost match against someone else.
    fn offer_abort(&mut self, player: PlayerId) -> Result<Plan, Rejection> {
        let (info, now) = (&self.record.info, self.clock.now());
        // An open city is not its visitors' to close.
        let mut needed = super::players(info).into_iter().chain(info.open.then_some(info.creator));
        if !needed.clone().any(|it| it == player) {
            return Err(Reason::NotSeated.because("only its players may offer to abort a match"));
        } else if info.status != Status::Running {
            return Err(Reason::NotRunning.because("the match is not running"));
        }
        self.abort_offers.retain(|_, until| *until > now);
        self.abort_offers.insert(player, now + OFFER);
        let is_agreed = needed.all(|it| self.abort_offers.contains_key(&it));
        let reason = "all its players called it off".into();
        Ok((Reply::Done, is_agreed.then(|| vec![Change::Aborted { reason }])))
    }

    fn abort(&self, player: PlayerId, admin: bool) -> Result<Plan, Rejection> {
        let info = &self.record.info;
        let reason = match info.status {
            _ if !admin && info.creator != player => None,
            Status::Aborted => return Ok((Reply::Done, None)),
            Status::Waiting if info.creator == player => Some("its creator called it off"),
            Status::Waiting | Status::Running => admin.then_some(ABORTED_BY_ADMIN),
            _ => return Err(over()),
        };
        let refusal = "only an admin may abort a match, or its creator before it starts";
        let reason = reason.ok_or_else(|| Reason::Forbidden.because(refusal))?.into();
        Ok((Reply::Done, Some(vec![Change::Aborted { reason }])))
    }
}
