//! Entering a tournament, and leaving it.

use std::time::Duration;

use bastide_protocol::{
    Reason, Rejection, ServerMessage,
    limits::{ENTRANTS, OWN_BOTS},
    tournament::{
        EntrantState::{self, Active, Removed},
        OpenTo, TournamentInfo, TournamentNews, TournamentStatus as Status,
        TournamentSystem as System,
    },
};
use bastide_store::{EntrantRecord, Entry, TournamentRecord, now_ms, rejection};

use super::{
    Tournaments,
    connections::Entered,
    orders::{Sender, forbidden},
};
use crate::matches::presence::Account;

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

impl Tournaments {
    /// Gives the entrant's number. A bot repeats this now and then, and nothing is written if nothing changes.
    pub(super) async fn enter(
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
        match number {
            Some(OWN_BOTS..) => {
                return forbidden(format_args!("one command has {OWN_BOTS} bots at most"));
            }
            Some(_) => {}
            None => check_entry(info, who, known)?,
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

    pub(super) async fn leave(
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
}
