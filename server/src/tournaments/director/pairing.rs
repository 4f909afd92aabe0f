//! Asks the pairing code what comes next, and numbers and seeds the games that it gives.

use std::{collections::HashSet, time::Duration};

use bastide_protocol::{
    Rejection,
    tournament::{
        EntrantState, GameOutcome, GameSeat, TournamentGame, TournamentInfo, TournamentSystem,
    },
};
use bastide_store::{Pairing, now_ms, secret};
use bastide_tournament::{Meeting, Next};
use tokio::time::Instant;

use super::Director;

/// With fewer than two entrants, it waits at least this long: a club's network may be down.
const DESERTED: Duration = Duration::from_secs(600);
/// Its director keeps all its games in memory, so a tournament ends early with so many.
pub(crate) const MOST_GAMES: u64 = 1_000_000;
/// The longest that those who have just met wait for other opponents: in a small field, and in a large one, which
/// mixes by itself.
const REMATCH_MS: [u64; 2] = [60_000, 2000];
/// A field with so many open games is large.
const LARGE_FIELD: usize = 50;
/// More games, or more forfeited meetings, would hold the database for too long.
const PER_PASS: usize = 2000;
const WAITING: &str = "it waits for entrants to come, or to come back";

impl Director {
    /// The most matches that it may have at once.
    pub(super) fn most_matches(&self) -> usize {
        let rules = &self.info().rules;
        match rules.own_bots {
            Some(own) => own.parallel as usize,
            None if rules.system == TournamentSystem::Ladder => {
                self.tournaments.ops.config.ladder.matches as usize
            }
            None => usize::MAX,
        }
    }

    /// How many more games may be paired now.
    fn room(&self) -> usize {
        let (rules, ops) = (&self.info().rules, &self.tournaments.ops);
        let is_too_busy = ops.load.forecast() * 100.0 > ops.config.ladder.cpu_percent as f32;
        if rules.system == TournamentSystem::Ladder && is_too_busy {
            return 0;
        }
        let games = |meetings: usize| meetings.saturating_mul(1 + usize::from(rules.both_seats));
        let free = games(self.most_matches()).saturating_sub(self.open.len());
        free.min(games(self.meetings_left())).min(PER_PASS)
    }

    /// The meetings that a limit still allows. The pairing code counts the rounds, except in an arena.
    fn meetings_left(&self) -> usize {
        let TournamentInfo { rules, rounds_begun, .. } = self.info();
        let per_round = (self.entrants.len() / rules.seats as usize).max(1);
        match (rules.system, rules.rounds) {
            (TournamentSystem::Ladder, _) => usize::MAX,
            _ if self.next_number >= MOST_GAMES => 0,
            (TournamentSystem::Arena, Some(rounds)) => {
                (rounds as usize * per_round).saturating_sub(*rounds_begun as usize)
            }
            _ => usize::MAX,
        }
    }

    pub(super) async fn pair(&mut self) -> Result<(), Rejection> {
        let (now, room) = (now_ms(), self.room());
        let lately_ms = REMATCH_MS[0].max(u64::from(self.info().rules.rest_s) * 1000);
        self.last_games.retain(|_, last| last.ended_at_ms + lately_ms > now);
        self.has_ended = self.meetings_left() == 0;
        if room == 0 || self.has_ended {
            return Ok(());
        }
        let resting: HashSet<_> = self.resting().collect();
        let next = self.compute(move |state| state.next(&|it| resting.contains(&it), room)).await?;
        if !matches!(next, Next::Stalled(_)) {
            self.stalled_since = None;
            self.record.info.note.take_if(|it| it == WAITING);
        }
        match next {
            Next::Meetings(mut meetings) => {
                meetings.retain(|it| !self.is_early_rematch(it));
                meetings.into_iter().for_each(|it| self.add_meeting(it, false));
            }
            Next::Wait => {}
            Next::Stalled(forfeits) => self.handle_stall(forfeits),
            Next::Over => self.has_ended = true,
        }
        Ok(())
    }

    /// Whether a meeting is of those who have just met, while others play who will soon be free. In a small
    /// field, those who finish are the only ones who are free, and would never get other opponents.
    fn is_early_rematch(&self, meeting: &Meeting) -> bool {
        let mixes =
            matches!(self.info().rules.system, TournamentSystem::Arena | TournamentSystem::Ladder);
        if !mixes || self.has_own_bots() || self.open.is_empty() {
            return false;
        }
        let since_ms = now_ms() - REMATCH_MS[usize::from(self.open.len() >= LARGE_FIELD)];
        let last_round = |entrant| {
            self.last_games.get(entrant).filter(|it| it.ended_at_ms > since_ms).map(|it| it.round)
        };
        let rounds: HashSet<_> = meeting.games.iter().flatten().map(last_round).collect();
        rounds.len() == 1 && !rounds.contains(&None)
    }

    /// Gives the missing entrants time to come, and then ends without them.
    fn handle_stall(&mut self, forfeits: Vec<Meeting>) {
        let active = self.entrants.values().filter(|it| it.standing.state == EntrantState::Active);
        let least = if active.count() < 2 { DESERTED } else { Duration::ZERO };
        let patience = Duration::from_secs(self.info().rules.arrival_s.into()).max(least);
        let is_up = self.stalled_since.get_or_insert_with(Instant::now).elapsed() >= patience;
        self.has_ended = is_up && forfeits.len() <= PER_PASS;
        let note =
            if self.has_ended { "it ended without the entrants who were missing" } else { WAITING };
        self.record.info.note = Some(note.into());
        if is_up {
            forfeits.into_iter().take(PER_PASS).for_each(|it| self.add_meeting(it, true));
        }
    }

    /// If it is `forfeited`, all of its entrants who are not active lose it at once.
    fn add_meeting(&mut self, Meeting { round, games }: Meeting, forfeited: bool) {
        let seed = match self.info().rules.own_bots {
            Some(own) => own.seed.wrapping_add(round.into()),
            None => u32::from_le_bytes(secret::random()).into(),
        };
        self.record.info.rounds_begun = self.info().rounds_begun.max(round + 1);
        for entrants in games {
            let seat = |entrant| {
                let is_out = forfeited && self.state_of(entrant) != EntrantState::Active;
                let (outcome, (rank, side, points)) =
                    (is_out.then_some(GameOutcome::Absent), Default::default());
                GameSeat { entrant, outcome, rank, side, points, lost_turns: 0 }
            };
            let (number, seats) = (self.next_number, entrants.into_iter().map(seat).collect());
            let game = TournamentGame { number, round, match_id: None, seats, ended_at_ms: None };
            let pairing = Pairing { game, seed, attempt: 0 };
            self.next_number += 1;
            self.add(&pairing);
            self.keep_open(pairing);
        }
    }

    pub(super) fn state_of(&self, entrant: u32) -> EntrantState {
        self.entrants.get(&entrant).map_or(EntrantState::Withdrawn, |it| it.standing.state)
    }

    /// Has a pairing that is new or has changed stored, and waits for its result.
    pub(super) fn keep_open(&mut self, pairing: Pairing) {
        self.step.pairings.insert(pairing.game.number, pairing.clone());
        self.open.insert(pairing.game.number, pairing);
    }
}
