//! Carries out what entrants and organisers ask of a tournament.

use std::{sync::Arc, time::Duration};

use bastide_protocol::{
    Reason, Rejection, ServerMessage,
    api::AdminActionKind,
    limits::ENTRANTS,
    tournament::{
        EntrantState::{self, Absent, Active, Paused, Removed, Withdrawn},
        OpenTo, TournamentGame, TournamentInfo, TournamentNews, TournamentOrder as Order,
        TournamentStatus as Status, TournamentSystem as System,
    },
};
use bastide_store::{EntrantRecord, Entry, NewAction, TournamentRecord, now_ms, rejection, secret};

use super::{
    Asker, Tournaments,
    connections::{Entered, TournamentMail},
    creating::check_start,
    runs_server,
};
use crate::{
    matches::{client::Client, presence::Account},
    ops::{text, unavailable},
};

/// Who gives an order, and on which connection unless it is by HTTP.
pub(crate) type Sender<'a> = (&'a Account, Option<&'a Arc<Client>>);

/// Above the rounds that any system reaches.
const MOST_ROUNDS: u32 = 1 << 30;

fn forbidden<T>(why: impl std::fmt::Display) -> Result<T, Rejection> {
    Err(Reason::Forbidden.because(why))
}

fn over() -> Rejection {
    Reason::NotRunning.because("the tournament is over")
}

/// Refuses one who may not enter, or come back as `known`.
fn check_entry(
    info: &TournamentInfo,
    who: &Account,
    known: Option<&EntrantRecord>,
) -> Result<(), Rejection> {
    let (rules, is_bot) = (&info.rules, who.player.kind.is_bot());
    let is_last_round = rules.system == System::Swiss && Some(info.rounds_begun) >= rules.rounds;
    let is_ending = info.next_status.is_some_and(Status::is_over)
        || info.ends_at_ms.is_some_and(|at| at <= now_ms());
    match known {
        _ if rules.open_to == OpenTo::People && is_bot => {
            forbidden("this tournament is for people")
        }
        _ if rules.open_to == OpenTo::Bots && !is_bot => forbidden("this tournament is for bots"),
        None if is_last_round || is_ending => {
            forbidden("the last games are paired, so it is too late to enter")
        }
        Some(known)
            if rules.system == System::Gauntlet
                && info.rounds_begun > 0
                && known.bot != who.bot =>
        {
            forbidden("a gauntlet tests one version of each bot, and this one has changed")
        }
        _ => Ok(()),
    }
}

/// Whether a game that was played elsewhere could be one of this tournament's.
fn is_whole(game: &TournamentGame, info: &TournamentInfo) -> bool {
    game.round < MOST_ROUNDS
        && game.ended_at_ms.is_some_and(|at| at < 2 * now_ms())
        && (1..=info.rules.seats as usize).contains(&game.seats.len())
        && game.seats.iter().all(|seat| {
            seat.entrant < ENTRANTS
                && seat.outcome.is_some()
                && seat.points.is_some_and(|it| (0.0..=1.0).contains(&it))
        })
}

impl Tournaments {
    pub async fn order(
        &self,
        sender @ (who, _): Sender<'_>,
        id: &str,
        code: Option<String>,
        order: Order,
    ) -> Result<TournamentInfo, Rejection> {
        let asker = Asker { login: Some(self.accounts.current(who).await?), code };
        if order == Order::Enter && who.player.kind.is_bot() {
            self.open_ladder(id).await?;
        }
        let record = self.find(id, &asker).await?;
        let is_command = record.info.rules.own_bots.is_some()
            && record.code.as_ref().is_some_and(|own| secret::opens(asker.code.as_deref(), own));
        let mut entrant = None;
        match order {
            Order::EnterAs { .. } | Order::AddGames(_) if !is_command => {
                return forbidden("that is for the command that runs all of a tournament's bots");
            }
            Order::EnterAs { entrant: number } => {
                entrant = Some(self.enter(sender, &record, Some(number)).await?)
            }
            Order::AddGames(games) => self.add_games(who, &record, &games).await?,
            Order::Enter | Order::TakeBreak | Order::Withdraw
                if record.info.rules.own_bots.is_some() =>
            {
                return forbidden("one command runs all the bots of this tournament");
            }
            // Whoever was in it is told how it ended.
            Order::Enter if record.info.status.is_over() && record.info.own.is_some() => {}
            Order::Enter | Order::TakeBreak | Order::Withdraw if record.info.status.is_over() => {
                return Err(over());
            }
            Order::Enter => entrant = Some(self.enter(sender, &record, None).await?),
            Order::TakeBreak => self.leave(who, &record, &[Active, Absent], Paused).await?,
            Order::Withdraw => {
                self.leave(who, &record, &[Active, Absent, Paused], Withdrawn).await?
            }
            order => self.organise(who, &asker, &record, order).await?,
        }
        self.matches.wake_director(&record.name);
        let mut info = self.find(id, &asker).await?.info;
        if entrant.is_some() && info.own.as_ref().map(|it| it.entrant) != entrant {
            let own =
                self.store.entrants_of(&record.name, who.player.id).await.map_err(rejection)?;
            info.own = own.into_iter().map(|it| it.standing).find(|it| Some(it.entrant) == entrant);
        }
        Ok(info)
    }

    /// Gives the entrant's number. A bot repeats this now and then, and nothing is written if nothing changes.
    async fn enter(
        &self,
        (who, client): Sender<'_>,
        record: &TournamentRecord,
        number: Option<u32>,
    ) -> Result<u32, Rejection> {
        let (info, is_bot) = (&record.info, who.player.kind.is_bot());
        if is_bot && client.is_none() {
            return forbidden(
                "a bot enters on the connection on which it plays, as `bastide bot` does",
            );
        }
        let own = self.store.entrants_of(&record.name, who.player.id).await.map_err(rejection)?;
        if own.iter().any(|it| it.standing.state == Removed) {
            return forbidden("the organiser has taken you out of this tournament");
        }
        let version = who.bot.as_ref().map(|it| &it.version);
        let known = own.iter().find(|it| match number {
            Some(number) => it.standing.entrant == number,
            None => info.rules.system != System::Ladder || it.standing.version.as_ref() == version,
        });
        if number.is_none() {
            check_entry(info, who, known)?;
        }
        // Where no round waits for it, a bot that goes offline would only keep its opponents waiting.
        let pauses = is_bot
            && number.is_none()
            && matches!(info.rules.system, System::Arena | System::Ladder);
        let connection = client.map(|it| self.connections.number(it.id, &info.id)).transpose()?;
        let connection = connection.filter(|_| pauses);
        let is_current = |it: &&EntrantRecord| {
            it.standing.state == Active && it.bot == who.bot && it.connection == connection
        };
        let entrant = match known.filter(is_current) {
            Some(known) => known.standing.entrant,
            None => {
                self.ops.rates.matches.spend(who.payer())?;
                let entry = Entry {
                    player: &who.player,
                    bot: who.bot.as_ref(),
                    entrant: number,
                    connection,
                };
                let full = || {
                    Reason::Limit
                        .because(format_args!("a tournament has {ENTRANTS} entrants at most"))
                };
                self.store
                    .enter_tournament(record, &entry)
                    .await
                    .map_err(rejection)?
                    .ok_or_else(full)?
            }
        };
        if let Some(client) = client {
            // First, so that no call falls between the two ways of coming.
            let entered =
                Entered { client: client.clone(), name: record.name.clone(), entrant, pauses };
            self.connections.add(&info.id, entered);
            for (_, call) in self.calls(record, Some(entrant), Duration::ZERO).await? {
                let news = TournamentNews::Call(call.into());
                client.send(&ServerMessage::Tournament { id: info.id.clone(), news });
            }
        }
        Ok(entrant)
    }

    async fn leave(
        &self,
        who: &Account,
        record: &TournamentRecord,
        from: &[EntrantState],
        to: EntrantState,
    ) -> Result<(), Rejection> {
        let not_in = || Reason::NotSeated.because("you have not entered this tournament");
        record.info.own.as_ref().ok_or_else(not_in)?;
        self.ops.rates.matches.spend(who.payer())?;
        let own = self.store.entrants_of(&record.name, who.player.id).await.map_err(rejection)?;
        for it in own.iter().map(|it| &it.standing).filter(|it| from.contains(&it.state)) {
            self.store
                .set_entrant_state((&record.name, it.entrant), from, to, None)
                .await
                .map_err(rejection)?;
        }
        Ok(())
    }

    async fn add_games(
        &self,
        who: &Account,
        record: &TournamentRecord,
        games: &[TournamentGame],
    ) -> Result<(), Rejection> {
        if !games.iter().all(|game| is_whole(game, &record.info)) {
            return Err(Reason::Invalid.because(
                "a game that is added needs its time, and each seat's outcome and points",
            ));
        }
        self.ops.rates.matches.spend(who.payer())?;
        let is_added =
            self.store.add_tournament_games(&record.name, games).await.map_err(rejection)?;
        is_added.then_some(()).ok_or_else(|| unavailable("the tournament has yet to pause"))
    }

    async fn organise(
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
