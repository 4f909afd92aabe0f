//! Reads a tournament from the store: all of it at first, and then what orders have changed.

use std::sync::Arc;

use bastide_protocol::{
    Rejection,
    tournament::{EntrantState, TournamentSystem},
};
use bastide_store::{EntrantRecord, GameFilter, Pairing, rejection};
use bastide_tournament::{Attendance, Tournament};
use parking_lot::Mutex;

use super::{Director, LastGame, launching::Launches, results::outcomes, table::Table};
use crate::tournaments::{Tournaments, rules};

/// A ladder goes by its latest games: at least so many, and at most twice as many.
const LADDER_GAMES: u64 = 100_000;

impl Director {
    /// Takes the tournament over. `None` if it is gone.
    pub(super) async fn load(
        tournaments: &Arc<Tournaments>,
        id: &str,
    ) -> Result<Option<Self>, Rejection> {
        let store = &tournaments.store;
        // What was read before the last director was fenced off might not be all that it wrote.
        let epoch = store.take_tournament(id).await.map_err(rejection)?;
        let Some(mut record) = store.tournament(id).await.map_err(rejection)? else {
            return Ok(None);
        };
        let is_ladder = record.info.rules.system == TournamentSystem::Ladder;
        if is_ladder {
            record.info.rules = tournaments.ladder_rules(&record.info.rules.game)?;
            store
                .set_tournament_rules(&record.name, &record.info.rules)
                .await
                .map_err(rejection)?;
        }
        let format = rules::format(&tournaments.matches.games, &record.info.rules)?;
        let next_number = store.next_pairing(&record.name).await.map_err(rejection)?;
        let wake = tournaments.matches.directors.entry(record.name.clone()).or_default().clone();
        let (entrants, open, last_games, step) = Default::default();
        let mut director = Self {
            tournaments: tournaments.clone(),
            record,
            epoch,
            min_seats: format.min_seats as usize,
            state: Arc::new(Mutex::new(Tournament::new(format))),
            entrants,
            open,
            next_number,
            reload_at: if is_ladder { next_number + LADDER_GAMES } else { u64::MAX },
            last_games,
            step,
            table: Table::new(),
            launches: Launches::new(),
            stalled_since: None,
            has_ended: false,
            is_halted: false,
            wake,
        };
        director.read_entrants(None).await?;
        director
            .read_games(if is_ladder { next_number.saturating_sub(LADDER_GAMES) } else { 0 })
            .await?;
        Ok(Some(director))
    }

    async fn read_games(&mut self, mut from: u64) -> Result<(), Rejection> {
        loop {
            let filter = GameFilter { from: Some(from), ..GameFilter::default() };
            let page = self
                .tournaments
                .store
                .pairings(&self.record.name, filter)
                .await
                .map_err(rejection)?;
            let Some(last) = page.last() else { return Ok(()) };
            from = last.game.number + 1;
            for pairing in page {
                self.add(&pairing);
                match pairing.game.ended_at_ms {
                    Some(_) => self.count(&pairing),
                    None => drop(self.open.insert(pairing.game.number, pairing)),
                }
            }
        }
    }

    /// Tells the pairing code of a game.
    pub(super) fn add(&self, Pairing { game, .. }: &Pairing) {
        let entrants = Vec::from_iter(game.seats.iter().map(|it| it.entrant));
        self.state.lock().add_game(game.number, game.round, &entrants);
    }

    /// Tells the pairing code and the table of a game's result, and lets those who played it rest.
    pub(super) fn count(&mut self, Pairing { game, .. }: &Pairing) {
        self.state.lock().settle(game.number, &outcomes(game));
        self.table.count(game);
        if let Some(ended_at_ms) = game.ended_at_ms.filter(|_| game.match_id.is_some()) {
            let last = LastGame { round: game.round, ended_at_ms };
            self.last_games.extend(game.seats.iter().map(|it| (it.entrant, last)));
        }
    }

    async fn read_entrants(&mut self, since: Option<u64>) -> Result<(), Rejection> {
        let changed = self.tournaments.store.entrants_since(&self.record.name, since).await;
        for entrant in changed.map_err(rejection)? {
            self.tell_of(&entrant);
            self.table.outdate();
            self.entrants.insert(entrant.standing.entrant, entrant);
        }
        Ok(())
    }

    /// Tells the pairing code how an entrant stands.
    pub(super) fn tell_of(&self, EntrantRecord { standing, strength, .. }: &EntrantRecord) {
        let attendance = match standing.state {
            EntrantState::Active => Attendance::Active,
            EntrantState::Paused | EntrantState::Absent => Attendance::Paused,
            EntrantState::Withdrawn | EntrantState::Removed => Attendance::Withdrawn,
        };
        let rating =
            standing.rating.filter(|_| self.info().rules.system == TournamentSystem::Ladder);
        self.state.lock().set_entrant(
            standing.entrant,
            attendance,
            rating.map_or(*strength, |it| it.points),
        );
    }

    /// Gives `false` if another director must go on: one has taken over, or the rules have changed.
    pub(super) async fn read_orders(&mut self) -> Result<bool, Rejection> {
        let (store, known) = (&self.tournaments.store, self.record.revision);
        let revision =
            store.tournament_revision(&self.record.name, self.epoch).await.map_err(rejection)?;
        if revision.is_none_or(|revision| revision <= known) {
            return Ok(revision == Some(known));
        }
        let record = store.tournament(&self.info().id).await.map_err(rejection)?;
        let Some(record) = record.filter(|it| it.info.rules == self.info().rules) else {
            return Ok(false);
        };
        self.record = record;
        self.read_entrants(Some(known)).await.map(|()| true)
    }
}
