//! Makes the matches of the games that are paired, and calls their players.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use bastide_protocol::{
    MatchInfo, Reason, Rejection, Seed,
    tournament::{Call, TournamentInfo},
};
use bastide_store::{Fixture, Pairing, rejection};
use futures_util::{FutureExt, future::join_all};
use tokio::{task::JoinHandle, time::Instant};

use super::Director;
use crate::{
    lobby::Seats,
    matches::{presence::Account, request::SeatingAction},
    tournaments::{Tournaments, connections::TournamentMail, rules},
};

/// The most matches that are being made at once.
const AT_ONCE: usize = 64;
/// After a refusal that may pass, no match is made for this long.
const RETRY: Duration = Duration::from_secs(1);
/// A call may be lost with a node, so a bot that has not come in this time is called again.
const CALLING_AGAIN: Duration = Duration::from_secs(2);
const NO_ROOM: &str = "it waits for the server: ";

pub(super) struct Launches {
    /// By pairing. They go on if the director ends, so that no match is left stored and not started.
    tasks: HashMap<u64, JoinHandle<Result<MatchInfo, Rejection>>>,
    retry_at: Instant,
    called_at: Instant,
}

impl Launches {
    pub fn new() -> Self {
        Self { tasks: HashMap::new(), retry_at: Instant::now(), called_at: Instant::now() }
    }

    pub fn has(&self, pairing: u64) -> bool {
        self.tasks.contains_key(&pairing)
    }
}

/// The entrants who sit in a pairing's match, by seat.
fn seated(pairing: &Pairing) -> impl Iterator<Item = u32> + Clone {
    pairing.game.seats.iter().filter(|it| it.outcome.is_none()).map(|it| it.entrant)
}

/// Makes one match, and calls `players` to it, each with their entrant's number.
async fn make_match(
    tournaments: Arc<Tournaments>,
    info: Arc<TournamentInfo>,
    (fixture, seed): (Fixture, u64),
    players: Vec<(u32, Account)>,
) -> Result<MatchInfo, Rejection> {
    let (entrants, players): (Vec<_>, Vec<_>) = players.into_iter().unzip();
    // A ladder has no organiser.
    let creator = info.organiser.clone().unwrap_or_else(|| players[0].player.clone());
    let creator = Account::offline(creator, None, players[0].address);
    let spec = rules::match_spec(&info.rules, players.len() as u32, seed);
    let (mut record, place) = tournaments.lobby.draft(spec, &creator).await?;
    // Otherwise each game has a secret seed of its own, for one game would teach an entrant the next.
    if !tournaments.matches.games.rules(&record.info.game)?.hides_chance(&record.info.options) {
        record.seed = Seed::from_number(seed);
    }
    (record.info.code, record.info.tournament) = (info.code.clone(), Some(info.id.clone()));
    (record.fixture, record.transient) = (Some(fixture), info.rules.own_bots.is_some());
    let made = tournaments.lobby.create((record, place), Seats::Filled(players)).await?;
    let seed = info.rules.own_bots.map(|_| seed);
    let calls = made.seats.iter().map(|it| Call { info: made.clone(), seat: it.seat, seed });
    tournaments
        .tell(TournamentMail::Calls(info.id.clone(), entrants.into_iter().zip(calls).collect()));
    Ok(made)
}

impl Director {
    /// Whether a pairing has a match, or is getting one.
    pub(super) fn is_under_way(&self, pairing: &Pairing) -> bool {
        pairing.game.match_id.is_some() || self.launches.has(pairing.game.number)
    }

    fn fixture(&self, pairing: &Pairing) -> Fixture {
        Fixture {
            tournament: self.record.name.clone(),
            pairing: pairing.game.number,
            attempt: pairing.attempt,
            arrival: Duration::from_secs(self.info().rules.arrival_s.into()),
        }
    }

    /// The pairings whose matches can be made now, oldest first.
    fn ready(&self) -> Vec<&Pairing> {
        let (under_way, waiting): (Vec<_>, Vec<_>) =
            self.open.values().partition(|it| self.is_under_way(it));
        let room = self.most_matches().saturating_sub(under_way.len());
        let mut busy: HashSet<_> = under_way.into_iter().flat_map(seated).collect();
        busy.extend(self.resting());
        let is_free = |pairing: &&Pairing| {
            let is_free = self.has_own_bots() || seated(pairing).all(|it| !busy.contains(&it));
            busy.extend(seated(pairing));
            is_free
        };
        waiting
            .into_iter()
            .filter(is_free)
            .take(room.min(AT_ONCE - self.launches.tasks.len()))
            .collect()
    }

    pub(super) fn launch(&mut self) {
        if Instant::now() < self.launches.retry_at {
            return;
        }
        let (info, address) = (Arc::new(self.info().clone()), self.record.payer.address);
        let player = |entrant| {
            let it = self.entrants.get(&entrant)?;
            Some((entrant, Account::offline(it.standing.player.clone(), it.bot.clone(), address)))
        };
        let start = |pairing: &Pairing| {
            let (players, place) =
                (seated(pairing).map(player).collect::<Option<_>>()?, self.fixture(pairing));
            let making =
                make_match(self.tournaments.clone(), info.clone(), (place, pairing.seed), players);
            let wake = self.wake.clone();
            Some((pairing.game.number, tokio::spawn(making.inspect(move |_| wake.notify_one()))))
        };
        let started: Vec<_> = self.ready().into_iter().filter_map(start).collect();
        self.launches.tasks.extend(started);
    }

    /// Notes the matches that have been made since the last pass, and why others have not.
    pub(super) async fn take_launches(&mut self) -> Result<(), Rejection> {
        let done: Vec<_> = self.launches.tasks.extract_if(|_, task| task.is_finished()).collect();
        for (number, task) in done {
            let failed = |_| Err(Reason::Internal.because("the game failed on the server"));
            let (outcome, Some(pairing)) =
                (task.await.unwrap_or_else(failed), self.open.get(&number))
            else {
                continue;
            };
            let match_id = match &outcome {
                Ok(made) => Some(made.id),
                // An earlier director may have made it at the last moment.
                Err(_) => self
                    .tournaments
                    .store
                    .fixture_match(&self.fixture(pairing))
                    .await
                    .map_err(rejection)?,
            };
            self.open.entry(number).and_modify(|it| it.game.match_id = match_id);
            match outcome.err().filter(|_| match_id.is_none()) {
                None => drop(self.record.info.note.take_if(|it| it.starts_with(NO_ROOM))),
                Some(why) if why.retry_after_ms.is_some() || why.reason == Reason::Limit => {
                    self.launches.retry_at = Instant::now() + RETRY;
                    self.record.info.note.get_or_insert_with(|| format!("{NO_ROOM}{why}"));
                }
                Some(why) => self.halt(format!("a match could not be made: {why}")),
            }
        }
        Ok(())
    }

    pub(super) async fn call_again(&mut self) -> Result<(), Rejection> {
        if self.open.is_empty() || self.launches.called_at.elapsed() < CALLING_AGAIN {
            return Ok(());
        }
        let calls = self.tournaments.calls(&self.record, None, CALLING_AGAIN).await?;
        self.launches.called_at = Instant::now();
        if !calls.is_empty() {
            self.tournaments.tell(TournamentMail::Calls(self.info().id.clone(), calls));
        }
        Ok(())
    }

    /// Aborts its matches in play. Any that refuses is asked again in the next pass.
    pub(super) async fn call_off(&self, why: &str) {
        let in_play = self.open.values().filter_map(|it| it.game.match_id);
        let lobby = &self.tournaments.lobby;
        join_all(in_play.map(|id| lobby.reseat(id, SeatingAction::CallOff { why: why.into() })))
            .await;
    }
}
