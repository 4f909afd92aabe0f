//! Counts wins and mean scores over many matches, with 95% confidence intervals.

use std::{collections::HashSet, fmt};

use bastide_protocol::Occupant;

use crate::output;

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_964;

pub struct Tally {
    entrants: Vec<Entrant>,
    /// What people call a score, and its worth in that unit.
    score: (&'static str, f64),
}

#[derive(Default)]
struct Entrant {
    label: String,
    matches: u32,
    /// A first place that is shared with opponents counts as that share of a win.
    wins: f64,
    lost_turns: u32,
    forfeits: u32,
    scores: Vec<f64>,
}

impl Tally {
    pub fn new(labels: impl Iterator<Item = String>, score: (&'static str, f64)) -> Self {
        let entrants = labels.map(|label| Entrant { label, ..Entrant::default() });
        Self { entrants: entrants.collect(), score }
    }

    pub fn add_lost_turns(&mut self, entrant: usize, count: u32) {
        self.entrants[entrant].lost_turns += count;
    }

    /// Adds a finished match, in which entrant `order[i]` had seat `i`. `sides` go with `seats`.
    pub fn add(&mut self, order: &[usize], seats: &[Occupant], sides: &[Option<u32>]) {
        let first = seats.iter().zip(sides).filter(|(it, _)| it.rank == Some(1));
        let winners = HashSet::<_>::from_iter(first.map(|(it, side)| side.ok_or(it.seat)));
        for seat in seats {
            // Others may have joined an open match.
            let Some(&entrant) = order.get(seat.seat.index()) else { continue };
            let counts = &mut self.entrants[entrant];
            counts.matches += 1;
            counts.wins += if seat.rank == Some(1) { 1.0 / winners.len() as f64 } else { 0.0 };
            counts.forfeits += u32::from(seat.retired.is_some());
            counts.scores.extend(seat.score.map(|score| score as f64 * self.score.1));
        }
    }
}

/// Wilson's interval, which stays sound at no wins and at all.
fn share_interval(wins: f64, n: f64) -> (f64, f64) {
    let centre = (wins + Z * Z / 2.0) / (n + Z * Z);
    let half = Z * (wins * (n - wins) / n + Z * Z / 4.0).sqrt() / (n + Z * Z);
    ((centre - half).max(0.0), (centre + half).min(1.0))
}

/// The mean, and half the width of Student's interval if there are two values or more.
fn mean_interval(values: &[f64]) -> (f64, Option<f64>) {
    let n = values.len() as f64;
    let (mean, freedom) = (values.iter().sum::<f64>() / n, n - 1.0);
    let t = match values.len() {
        0 | 1 => return (mean, None),
        count @ 2..=5 => [12.706, 4.303, 3.182, 2.776][count - 2],
        // Fisher's expansion, within 0.002 from here on.
        _ => {
            Z + 2.3723 / freedom
                + 2.8225 / freedom.powi(2)
                + 2.5558 / freedom.powi(3)
                + 1.59 / freedom.powi(4)
        }
    };
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / freedom;
    (mean, Some(t * (variance / n).sqrt()))
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |Entrant { label, matches, wins, lost_turns, forfeits, scores }: &Entrant| {
            let n = f64::from(*matches);
            let ((low, high), (mean, half)) = (share_interval(*wins, n), mean_interval(scores));
            let rate =
                format!("{:.0}% ({:.0} to {:.0})", 100.0 * wins / n, 100.0 * low, 100.0 * high);
            let half = half.map_or(String::new(), |half| format!(" ± {half:.1}"));
            let mean = match scores.len() {
                0 => "-".into(),
                all if all == *matches as usize => format!("{mean:.1}{half}"),
                some => format!("{mean:.1}{half}, in {some} of them"),
            };
            let [wins, forfeits, lost_turns] =
                [(wins * 100.0).round() / 100.0, (*forfeits).into(), (*lost_turns).into()]
                    .map(|it| it.to_string());
            let rate = if *matches > 0 { rate } else { "-".into() };
            [label.clone(), n.to_string(), wins, rate, mean, forfeits, lost_turns]
        };
        let mean = format!("mean {} (95% CI)", self.score.0);
        let header =
            ["bot", "matches", "wins", "win rate (95% CI)", &mean, "forfeits", "lost turns"];
        output::table(header, self.entrants.iter().map(row)).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_intervals_are_those_of_the_tables() {
        let (low, high) = share_interval(8.0, 10.0);
        assert!((low - 0.4902).abs() < 1e-4 && (high - 0.9433).abs() < 1e-4);
        // t is 2.571 at five degrees of freedom, and these values have a standard error of 0.7638.
        let (mean, half) = mean_interval(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
        assert!(mean == 3.5 && (half.unwrap() - 2.571 * 0.7638).abs() < 2e-3);
        assert_eq!(mean_interval(&[7.0]), (7.0, None));
    }
}
