//! Counts wins, scores, margins and thinking time over many matches, with 95% confidence intervals.

use std::{collections::HashSet, fmt, time::Duration};

use bastide_bots::Conduct;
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
    /// Its score less the best of its opponents', where both have one.
    margins: Vec<f64>,
    decisions: u64,
    thinking: Duration,
}

impl Tally {
    pub fn new(labels: impl Iterator<Item = String>, score: (&'static str, f64)) -> Self {
        let entrants = labels.map(|label| Entrant { label, ..Entrant::default() });
        Self { entrants: entrants.collect(), score }
    }

    pub fn add_conduct(&mut self, entrant: usize, conduct: &Conduct) {
        let (counts, (decisions, thinking)) = (&mut self.entrants[entrant], conduct.thinking());
        counts.lost_turns += conduct.lost_turns();
        counts.decisions += u64::from(decisions);
        counts.thinking += thinking;
    }

    /// How the first entrant stands so far.
    pub fn brief(&self) -> String {
        let Entrant { label, wins, matches, margins, .. } = &self.entrants[0];
        let (label, margin) = (output::printable(label), summary(margins, *matches, true));
        format!("{label} has won {wins:.0} of {matches}, with a margin of {margin}")
    }

    /// Adds a finished match, in which entrant `order[i]` had seat `i`. `sides` go with `seats`.
    pub fn add(&mut self, order: &[usize], seats: &[Occupant], sides: &[Option<u32>]) {
        let first = seats.iter().zip(sides).filter(|(it, _)| it.rank == Some(1));
        let winners = HashSet::<_>::from_iter(first.map(|(it, side)| side.ok_or(it.seat)));
        for (seat, side) in seats.iter().zip(sides) {
            // Others may have joined an open match.
            let Some(&entrant) = order.get(seat.seat.index()) else { continue };
            let counts = &mut self.entrants[entrant];
            counts.matches += 1;
            counts.wins += if seat.rank == Some(1) { 1.0 / winners.len() as f64 } else { 0.0 };
            counts.forfeits += u32::from(seat.retired.is_some());
            counts.scores.extend(seat.score.map(|score| score as f64 * self.score.1));
            let opposes = |(it, other): &(&Occupant, &Option<u32>)| {
                other.ok_or(it.seat) != side.ok_or(seat.seat)
            };
            let best = seats.iter().zip(sides).filter(opposes).filter_map(|it| it.0.score).max();
            let margin = seat.score.zip(best).map(|(own, best)| (own - best) as f64);
            counts.margins.extend(margin.map(|it| it * self.score.1.abs()));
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

/// The mean of values from some of so many matches, with its interval.
fn summary(values: &[f64], matches: u32, is_signed: bool) -> String {
    let (mean, half) = mean_interval(values);
    let mean = if is_signed { format!("{mean:+.1}") } else { format!("{mean:.1}") };
    let half = half.map_or(String::new(), |half| format!(" ± {half:.1}"));
    match values.len() {
        0 => "-".into(),
        all if all == matches as usize => format!("{mean}{half}"),
        some => format!("{mean}{half}, in {some} of them"),
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |entrant: &Entrant| {
            let Entrant { label, matches, wins, lost_turns, forfeits, .. } = entrant;
            let n = f64::from(*matches);
            let (low, high) = share_interval(*wins, n);
            let rate =
                format!("{:.0}% ({:.0} to {:.0})", 100.0 * wins / n, 100.0 * low, 100.0 * high);
            let mean = summary(&entrant.scores, *matches, false);
            let margin = summary(&entrant.margins, *matches, true);
            let thinking = match entrant.decisions {
                0 => "-".into(),
                count => format!("{:.2}", entrant.thinking.as_secs_f64() * 1e3 / count as f64),
            };
            let [wins, forfeits, lost_turns] =
                [(wins * 100.0).round() / 100.0, (*forfeits).into(), (*lost_turns).into()]
                    .map(|it| it.to_string());
            let rate = if *matches > 0 { rate } else { "-".into() };
            [label.clone(), n.to_string(), wins, rate, mean, forfeits, lost_turns, margin, thinking]
        };
        let mean = format!("mean {} (95% CI)", self.score.0);
        let header = [
            "bot",
            "matches",
            "wins",
            "win rate (95% CI)",
            &mean,
            "forfeits",
            "lost turns",
            "margin (95% CI)",
            "ms a move",
        ];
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
