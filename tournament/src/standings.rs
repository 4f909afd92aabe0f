//! The table: each system's order of entrants, and their places.

use std::collections::BTreeMap;

use crate::{
    Entrant, System,
    roster::{Record, Roster},
    scoring::to_points,
    tie_breaks::TieBreaks,
};

/// An entrant's line in the table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    /// Whose.
    pub entrant: Entrant,
    /// From 1. Those whom nothing tells apart share one.
    pub place: u32,
    /// From all its games, forfeits and byes.
    pub points: f64,
    /// The games that it played, and in which no opponent did as well.
    pub wins: u32,
    /// Those in which an opponent did as well, and none better.
    pub draws: u32,
    /// The others that it played.
    pub losses: u32,
    /// In a Swiss: Buchholz without its least part.
    pub buchholz_cut1: Option<f64>,
    /// In a Swiss: the sum of its opponents' points.
    pub buchholz: Option<f64>,
    /// In a Swiss or a round robin: the sum of its opponents' points, each times what it scored against them.
    pub sonneborn_berger: Option<f64>,
}

struct Line<'a> {
    standing: Standing,
    record: &'a Record,
}

/// What tells entrants apart.
#[derive(Clone, Copy)]
enum Criterion {
    /// More is better.
    Value(fn(&Line) -> f64),
    /// The results among those who are tied. In a Swiss they need not all have met.
    DirectEncounter { is_swiss: bool },
}

fn criteria(system: System) -> Vec<Criterion> {
    use Criterion::{DirectEncounter, Value};
    let points = Value(|it| it.standing.points);
    let wins = Value(|it| it.standing.wins.into());
    let sonneborn_berger = Value(|it| it.standing.sonneborn_berger.unwrap_or(0.0));
    match system {
        System::RoundRobin { .. } => {
            vec![points, DirectEncounter { is_swiss: false }, sonneborn_berger, wins]
        }
        System::Swiss { .. } => vec![
            points,
            Value(|it| it.standing.buchholz_cut1.unwrap_or(0.0)),
            Value(|it| it.standing.buchholz.unwrap_or(0.0)),
            sonneborn_berger,
            DirectEncounter { is_swiss: true },
            wins,
        ],
        System::Arena => vec![points, wins, Value(|it| -f64::from(it.record.ended))],
        System::Ladder => {
            vec![Value(|it| it.record.played().min(1).into()), Value(|it| it.record.strength)]
        }
        System::Gauntlet { .. } => vec![
            Value(|it| it.record.ended.min(1).into()),
            Value(|it| it.standing.points / f64::from(it.record.ended.max(1))),
        ],
    }
}

pub(crate) fn table(
    system: System,
    roster: &Roster,
    tie_breaks: &BTreeMap<Entrant, TieBreaks>,
) -> Vec<Standing> {
    let line = |(entrant, record): (Entrant, _)| {
        let &Record { points, wins, draws, losses, .. } = record;
        let TieBreaks { buchholz_cut1, buchholz, sonneborn_berger } =
            tie_breaks.get(&entrant).copied().unwrap_or_default();
        let (place, points) = (0, to_points(points));
        let standing = Standing {
            entrant,
            place,
            points,
            wins,
            draws,
            losses,
            buchholz_cut1,
            buchholz,
            sonneborn_berger,
        };
        Line { standing, record }
    };
    let lines: Vec<_> = roster.iter().map(line).collect();
    let mut table = Vec::with_capacity(lines.len());
    place(lines.iter().collect(), &criteria(system), &mut table);
    table
}

/// Appends to the table a group that is tied so far.
fn place(mut tied: Vec<&Line>, criteria: &[Criterion], table: &mut Vec<Standing>) {
    match criteria.split_first().filter(|_| tied.len() > 1) {
        None => {
            let place = table.len() as u32 + 1;
            tied.sort_by_key(|line| line.standing.entrant);
            table.extend(tied.iter().map(|line| Standing { place, ..line.standing.clone() }));
        }
        Some((Criterion::Value(value), rest)) => {
            for group in split(tied.into_iter().map(|line| (value(line), line)).collect()) {
                place(group, rest, table);
            }
        }
        Some((&Criterion::DirectEncounter { is_swiss }, rest)) => {
            let groups = direct_encounter(tied, is_swiss);
            // It is applied again to any smaller group that is still tied.
            let criteria = if groups.len() > 1 { criteria } else { rest };
            for group in groups {
                place(group, criteria, table);
            }
        }
    }
}

/// Groups with equal values, the highest first. Sums that differ only by rounding are equal.
fn split<T: Copy>(mut valued: Vec<(f64, T)>) -> Vec<Vec<T>> {
    valued.sort_by(|a, b| b.0.total_cmp(&a.0));
    let groups = valued.chunk_by(|a, b| !is_above(a.0, b.0));
    groups.map(|group| group.iter().map(|it| it.1).collect()).collect()
}

fn is_above(a: f64, b: f64) -> bool {
    a - b > 1e-7 + 1e-13 * a.abs()
}

/// Splits a tied group by the sum of each one's mean results against the others. Where some have not met,
/// a Swiss still puts first whoever would be alone on top however the missing games ended.
fn direct_encounter<'a, 'b>(tied: Vec<&'a Line<'b>>, is_swiss: bool) -> Vec<Vec<&'a Line<'b>>> {
    let mut scores = Vec::with_capacity(tied.len());
    for &line in &tied {
        let totals = tied.iter().map(|other| line.record.with(other.standing.entrant));
        let (mut score, mut missing) = (0.0, tied.len() - 1);
        for totals in totals.filter(|it| it.encounters > 0) {
            score += f64::from(totals.halves) / f64::from(2 * totals.encounters);
            missing -= 1;
        }
        if missing > 0 && !is_swiss {
            return vec![tied];
        }
        scores.push((score, missing, line));
    }
    if scores.iter().all(|&(_, missing, _)| missing == 0) {
        return split(scores.into_iter().map(|(score, _, line)| (score, line)).collect());
    }
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    let is_out_of_reach = |&own: &usize| {
        let mut below = scores[own + 1..].iter();
        below.all(|&(score, missing, _)| is_above(scores[own].0, score + missing as f64))
    };
    let leaders = (0..scores.len() - 1).take_while(is_out_of_reach).count();
    let mut groups: Vec<_> = scores[..leaders].iter().map(|it| vec![it.2]).collect();
    groups.push(scores[leaders..].iter().map(|it| it.2).collect());
    groups
}
