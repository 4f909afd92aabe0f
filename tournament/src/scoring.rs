//! The outcomes of a game, and the points that they give.

use std::cmp::Ordering;

use crate::Entrant;

/// Points are summed as whole multiples of one over this, so that the order of a sum does not matter.
/// It is twice the least common multiple of 1 to 22, which makes heats of up to 23 exact.
pub(crate) const POINT: u64 = 465_585_120;

/// How a seat's game came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It was played.
    Played {
        /// Lower is better, and equal ranks are a tie.
        rank: u32,
        /// What allies have in common, if the game has sides.
        side: Option<u32>,
    },
    /// The entrant did not come.
    Absent,
    /// It came, and had nobody to play: a win by forfeit, or a bye.
    Unopposed,
}

impl Outcome {
    pub(crate) fn is_played(self) -> bool {
        matches!(self, Self::Played { .. })
    }

    /// Its half points against another seat, or `None` if they are allies.
    pub(crate) fn against(self, other: Self) -> Option<u32> {
        match (self, other) {
            (Self::Played { side: Some(a), .. }, Self::Played { side: Some(b), .. }) if a == b => {
                None
            }
            (Self::Played { rank: own, .. }, Self::Played { rank, .. }) => match own.cmp(&rank) {
                Ordering::Less => Some(2),
                Ordering::Equal => Some(1),
                Ordering::Greater => Some(0),
            },
            (Self::Absent, _) | (Self::Played { .. }, Self::Unopposed) => Some(0),
            (Self::Unopposed, _) | (Self::Played { .. }, Self::Absent) => Some(2),
        }
    }
}

/// A game that has been paired.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub round: u32,
    pub entrants: Vec<Entrant>,
    /// Empty while it is open.
    pub outcomes: Vec<Outcome>,
}

impl Game {
    /// The half points of the lower-numbered of two entrants, if they have played.
    pub fn halves_of_lower(&self) -> Option<u32> {
        let (&[a, b], &[first, second]) = (&self.entrants[..], &self.outcomes[..]) else {
            return None;
        };
        let halves = if a < b { first.against(second) } else { second.against(first) };
        halves.filter(|_| first.is_played() && second.is_played())
    }
}

/// What a seat took from one of its opponents.
pub(crate) struct Encounter {
    /// The opponent's seat.
    pub seat: usize,
    /// 2 for a win, 1 for a tie.
    pub halves: u32,
    /// The part of the seat's points that this gave.
    pub points: u64,
    /// Whether both came and played.
    pub is_played: bool,
}

pub(crate) fn encounters(outcomes: &[Outcome], own: usize) -> impl Iterator<Item = Encounter> {
    let others = (0..outcomes.len()).filter(move |&seat| seat != own);
    let opponents =
        others.filter_map(move |seat| Some((seat, outcomes[own].against(outcomes[seat])?)));
    let count = opponents.clone().count() as u64;
    opponents.map(move |(seat, halves)| Encounter {
        seat,
        halves,
        points: u64::from(halves) * POINT / (2 * count),
        is_played: outcomes[own].is_played() && outcomes[seat].is_played(),
    })
}

/// A seat's points, as a multiple of one over [`POINT`].
pub(crate) fn exact_points(outcomes: &[Outcome], own: usize) -> u64 {
    let add = |(halves, count), it: Encounter| (halves + u64::from(it.halves), count + 1);
    match (outcomes[own], encounters(outcomes, own).fold((0, 0), add)) {
        (Outcome::Absent, _) => 0,
        (Outcome::Unopposed, _) => POINT,
        (_, (_, 0)) => POINT / 2,
        (_, (halves, count)) => halves * POINT / (2 * count),
    }
}

pub(crate) fn to_points(exact: u64) -> f64 {
    exact as f64 / POINT as f64
}

/// The points of each seat of a game, from 0 to 1: the share of its opponents that it has beaten.
///
/// A tie counts half. A seat that played with allies alone gets a half.
pub fn points(outcomes: &[Outcome]) -> Vec<f64> {
    (0..outcomes.len()).map(|seat| to_points(exact_points(outcomes, seat))).collect()
}
