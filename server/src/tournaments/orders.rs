//! Passes each order to the part that carries it out.

use std::sync::Arc;

use bastide_protocol::{
    Reason, Rejection,
    tournament::{
        EntrantState::{Absent, Active, Paused, Withdrawn},
        TournamentInfo, TournamentOrder as Order,
    },
};
use bastide_store::{rejection, secret};

use super::{Asker, Tournaments};
use crate::matches::{client::Client, presence::Account};

/// Who gives an order, and on which connection unless it is by HTTP.
pub(crate) type Sender<'a> = (&'a Account, Option<&'a Arc<Client>>);

pub(super) fn forbidden<T>(why: impl std::fmt::Display) -> Result<T, Rejection> {
    Err(Reason::Forbidden.because(why))
}

pub(super) fn over() -> Rejection {
    Reason::NotRunning.because("the tournament is over")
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
}
