//! An organiser's orders.

use bastide_protocol::{
    Reason, Rejection,
    api::AdminActionKind,
    tournament::{
        EntrantState::{Absent, Active, Paused, Removed, Withdrawn},
        TournamentGame, TournamentInfo, TournamentOrder as Order, TournamentStatus as Status,
        TournamentSystem as System,
    },
};
use bastide_store::{NewAction, TournamentRecord, now_ms, rejection};

use super::{
    Asker, Tournaments,
    connections::TournamentMail,
    creating::check_start,
    director::MOST_GAMES,
    orders::{forbidden, over},
    rules::MOST_SWISS_ROUNDS,
    runs_server,
};
use crate::{
    matches::presence::Account,
    ops::{text, unavailable},
};

/// Whether a game that was played elsewhere could be one of this tournament's.
fn is_whole(game: &TournamentGame, info: &TournamentInfo) -> bool {
    let rounds =
        if info.rules.system == System::Swiss { MOST_SWISS_ROUNDS.into() } else { MOST_GAMES };
    u64::from(game.round) < rounds
        && info.games < MOST_GAMES
        && game.ended_at_ms.is_some_and(|at| at < 2 * now_ms())
        && (1..=info.rules.seats as usize).contains(&game.seats.len())
        && game.seats.iter().all(|seat| {
            seat.entrant < info.entrants
                && seat.outcome.is_some()
                && seat.points.is_some_and(|it| (0.0..=1.0).contains(&it))
        })
}

impl Tournaments {
    pub(super) async fn add_games(
        &self,
        who: &Account,
        record: &TournamentRecord,
        games: &[TournamentGame],
    ) -> Result<(), Rejection> {
        if !games.iter().all(|game| is_whole(game, &record.info)) {
            return Err(Reason::Invalid.because(
                "a game that is added must be one that this tournament could have had, with its result",
            ));
        }
        self.ops.rates.matches.spend(who.payer())?;
        let is_added =
            self.store.add_tournament_games(&record.name, games).await.map_err(rejection)?;
        is_added.then_some(()).ok_or_else(|| unavailable("the tournament has yet to pause"))
    }

    pub(super) async fn organise(
        &self,
        who: &Account,
        asker: &Asker,
        record: &TournamentRecord,
        order: Order,
    ) -> Result<(), Rejection> {
        let (TournamentRecord { name, info, .. }, store) = (record, &self.store);
        if !info.may_organise {
            return forbidden("only its organiser or an admin may do that");
        }
        self.ops.rates.matches.spend(who.payer())?;
        let done = match &order {
            Order::Rename { title } => {
                self.accounts.writer(who).await?;
                store.rename_tournament(name, &text::title(title)?).await
            }
            Order::Start => self.set_status(record, Status::Running).await.map(Ok)?,
            Order::Pause => self.set_status(record, Status::Paused).await.map(Ok)?,
            Order::Finish => self.set_status(record, Status::Finished).await.map(Ok)?,
            Order::Cancel => self.set_status(record, Status::Cancelled).await.map(Ok)?,
            _ if info.status.is_over() => return Err(over()),
            Order::Reschedule { .. } if info.status != Status::Coming => {
                return forbidden("the tournament has started");
            }
            &Order::Reschedule { starts_at_ms } => {
                check_start(starts_at_ms)?;
                store.reschedule_tournament(name, starts_at_ms).await
            }
            Order::Remove { .. } if info.rules.own_bots.is_some() => {
                return forbidden("one command runs all the bots of this tournament");
            }
            &Order::Remove { entrant } => {
                let from = [Active, Paused, Absent, Withdrawn];
                let removed = store.set_entrant_state((name, entrant), &from, Removed, None).await;
                self.tell(TournamentMail::Changed(info.id.clone(), Some(vec![entrant])));
                removed.map(drop)
            }
            &Order::Readmit { entrant } => {
                store.set_entrant_state((name, entrant), &[Removed], Paused, None).await.map(drop)
            }
            _ => return Err(Reason::Version.because("this server does not know that order")),
        };
        done.map_err(rejection)?;
        let is_anothers = record.payer.player != Some(who.player.id);
        if let Some(login) = asker.login.as_ref().filter(|it| runs_server(it) && is_anothers) {
            let detail = serde_json::json!(order);
            let detail = detail.as_str().map_or_else(|| detail.to_string(), String::from);
            let action =
                NewAction::new(AdminActionKind::OrderTournament).on(&info.id).saying(detail);
            store
                .log_action(login.admin.then_some(login.player.id), action)
                .await
                .map_err(rejection)?;
        }
        Ok(())
    }

    async fn set_status(&self, record: &TournamentRecord, status: Status) -> Result<(), Rejection> {
        let (info, is_own) = (&record.info, record.info.rules.own_bots.is_some());
        match status {
            _ if info.next_status.unwrap_or(info.status) == status => return Ok(()),
            _ if info.next_status == Some(Status::Cancelled) => return Err(over()),
            Status::Running if is_own => self.check_room(record.payer, true).await?,
            _ if info.status.is_over() => return Err(over()),
            Status::Finished | Status::Cancelled if info.rules.system == System::Ladder => {
                return forbidden("a ladder has no end, but it can be paused");
            }
            Status::Finished if is_own => {
                return forbidden(
                    "one command runs all the bots of this tournament; stop that, or cancel it",
                );
            }
            Status::Paused | Status::Finished if info.status == Status::Coming => {
                return Err(Reason::NotRunning.because("the tournament has not started"));
            }
            _ => {}
        }
        self.store.order_tournament(&record.name, status).await.map_err(rejection)?;
        self.ordered.notify_one();
        Ok(())
    }
}
