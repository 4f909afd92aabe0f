//! Buchholz and Sonneborn-Berger, after the edition of FIDE's Play-Off and Tie-Break Regulations
//! (Handbook C.07) that took effect on 1 March 2026. The articles are taken from quotations and summaries
//! in other pairing programs, not from the Handbook itself.
//!
//! In a round robin a forfeit is a game like any other (15.2). In a Swiss, article 16 applies:
//!
//! - A round for which an entrant was not paired is a requested bye of no points. That and a loss by
//!   forfeit are voluntary unplayed rounds (16.1).
//! - In its opponents' tie-breaks, a requested bye that only voluntary unplayed rounds follow counts as a
//!   draw (16.3). This gives its adjusted score.
//! - In its own, an unplayed round is a game against a dummy with the entrant's own score, but at most the
//!   scheduled opponent's adjusted score after a forfeit, and otherwise a draw for each round (16.4).
//! - Cut-1 drops the least of the voluntary unplayed rounds if there is one (16.5).
//!
//! A meeting of two games is one round, in which a draw is worth a point. It is played if either game is.
//! A heat is one round, which adds the mean of the opponents to Buchholz, and to Sonneborn-Berger each
//! opponent times the points taken from it. While a tournament runs, only the rounds so far count.

use std::collections::BTreeMap;

use crate::{
    Entrant, Format, Outcome,
    roster::Roster,
    scoring::{Game, POINT, encounters, exact_points, to_points},
};

#[derive(Clone, Copy, Default)]
pub(crate) struct TieBreaks {
    pub buchholz_cut1: Option<f64>,
    pub buchholz: Option<f64>,
    pub sonneborn_berger: Option<f64>,
}

pub(crate) fn round_robin(roster: &Roster) -> BTreeMap<Entrant, TieBreaks> {
    let scores: Vec<_> = roster.iter().map(|(entrant, record)| (entrant, record.points)).collect();
    let tie_breaks = roster.iter().map(|(entrant, record)| {
        // Both are in the order of numbers, so one pass finds all opponents.
        let mut scores = scores.iter();
        let products = record.others.iter().filter_map(|(&other, totals)| {
            Some(u128::from(scores.find(|it| it.0 == other)?.1) * u128::from(totals.points))
        });
        let sum = products.sum::<u128>() / u128::from(POINT);
        (
            entrant,
            TieBreaks { sonneborn_berger: Some(sum as f64 / POINT as f64), ..TieBreaks::default() },
        )
    });
    tie_breaks.collect()
}

/// An entrant's round in a Swiss.
#[derive(Default)]
struct Round {
    points: u64,
    /// Whether a game has ended.
    has_result: bool,
    /// Whether it came to a game, or still may.
    has_come: bool,
    opponents: Vec<Opponent>,
}

struct Opponent {
    entrant: Entrant,
    /// Those that were taken from it.
    points: u64,
    is_played: bool,
}

/// The rounds for which an entrant was paired.
type Card = BTreeMap<u32, Round>;

fn cards<'a>(roster: &Roster, games: impl Iterator<Item = &'a Game>) -> BTreeMap<Entrant, Card> {
    let mut cards: BTreeMap<_, _> =
        roster.iter().map(|(entrant, _)| (entrant, Card::new())).collect();
    for Game { round, entrants, outcomes } in games {
        for (seat, &entrant) in entrants.iter().enumerate() {
            let round = cards.entry(entrant).or_default().entry(*round).or_default();
            round.has_come |= outcomes.get(seat) != Some(&Outcome::Absent);
            if outcomes.is_empty() {
                continue;
            }
            round.has_result = true;
            round.points += exact_points(outcomes, seat);
            for encounter in encounters(outcomes, seat) {
                let (entrant, points, is_played) =
                    (entrants[encounter.seat], encounter.points, encounter.is_played);
                match round.opponents.iter_mut().find(|it| it.entrant == entrant) {
                    Some(known) => {
                        known.points += points;
                        known.is_played |= is_played;
                    }
                    None => round.opponents.push(Opponent { entrant, points, is_played }),
                }
            }
        }
    }
    cards
}

pub(crate) fn swiss<'a>(
    format: &Format,
    roster: &Roster,
    games: impl Iterator<Item = &'a Game>,
    rounds: u32,
) -> BTreeMap<Entrant, TieBreaks> {
    let cards = cards(roster, games);
    let draw = format.games_per_meeting() as f64 / 2.0;
    let adjusted = cards.iter().map(|(&entrant, card)| {
        let last_come = card.iter().rev().find(|(_, round)| round.has_come);
        let after = last_come.map_or(0, |(&round, _)| round.saturating_add(1));
        let missed = f64::from(rounds - after) - card.range(after..).count() as f64;
        (entrant, to_points(roster[entrant].points) + draw * missed)
    });
    let adjusted: BTreeMap<_, _> = adjusted.collect();
    let tie_breaks = cards.iter().map(|(&entrant, card)| {
        let own = to_points(roster[entrant].points);
        let dummy = own.min(draw * f64::from(rounds));
        let score = |it: &Opponent| {
            if it.is_played { adjusted[&it.entrant] } else { adjusted[&it.entrant].min(own) }
        };
        let missed = f64::from(rounds) - card.len() as f64;
        let (mut buchholz, mut sonneborn_berger) = (missed * dummy, 0.0);
        // The round to cut is the least by whether the entrant came, and then by its part.
        let mut cut = (missed > 0.0).then_some((false, dummy));
        for round in card.values().filter(|round| round.has_result) {
            let opponents = round.opponents.iter();
            let part = if round.opponents.is_empty() {
                sonneborn_berger += dummy * to_points(round.points);
                dummy
            } else {
                sonneborn_berger +=
                    opponents.clone().map(|it| score(it) * to_points(it.points)).sum::<f64>();
                opponents.map(score).sum::<f64>() / round.opponents.len() as f64
            };
            buchholz += part;
            if cut.is_none_or(|cut| (round.has_come, part) < cut) {
                cut = Some((round.has_come, part));
            }
        }
        let tie_breaks = TieBreaks {
            buchholz_cut1: Some(buchholz - cut.map_or(0.0, |(_, part)| part)),
            buchholz: Some(buchholz),
            sonneborn_berger: Some(sonneborn_berger),
        };
        (entrant, tie_breaks)
    });
    tie_breaks.collect()
}
