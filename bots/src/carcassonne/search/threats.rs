//! What may befall each claimed feature: being joined to another, blocked, or invaded.

use bastide_carcassonne::{Copies, Fit, Kind, MAX_PLAYERS, Point, leaders};

use super::{
    grid::Grid,
    survey::{End, GapInfo, Survey},
};
use crate::carcassonne::evaluation::together;

/// Of one claimed feature.
#[derive(Clone, Default)]
pub(super) struct Threats {
    /// By seat, the best and the worst that a join may bring, ever and with the next tile.
    pub stakes: [[f32; 4]; MAX_PLAYERS],
    /// By seat, the tiles that would join it to followers of that seat, and how many can be expected to come so.
    pub joiners: [Copies; MAX_PLAYERS],
    pub joining: [f32; MAX_PLAYERS],
    /// What it may gain by joining features that nobody holds, and the odds that one of those is a way in.
    pub growth: f32,
    pub exposure: f32,
    /// The share of its chance that the next tile can be expected to take, if it is laid for that.
    pub blocking: f32,
    /// The tiles that would make one of its gaps dead.
    pub killers: Copies,
    /// The odds that the next tile can start a feature which later joins it: at the best place, and summed.
    pub entry: [f32; 2],
    /// The sides of its gaps that have no neighbour.
    pub free_sides: f32,
}

#[inline(always)]
pub(super) fn find(survey: &Survey, players: usize, grid: &mut Grid, threats: &mut Vec<Threats>) {
    threats.clear();
    threats.resize(survey.claimed, Threats::default());
    for &(a, b, joiners) in survey.joins.iter().filter(|it| it.2 != Copies::default()) {
        if b < survey.claimed {
            weigh_join(survey, players, [a, b], joiners, threats);
            continue;
        }
        let (ever, free) = (survey.ever(survey.infos[a].builder, joiners), &survey.infos[b]);
        threats[a].growth = threats[a].growth.max(free.worth * ever);
        threats[a].exposure = threats[a].exposure.max(ever * (free.gaps - 1.0).min(2.0) / 2.0);
    }
    for (number, gap) in survey.gaps.iter().enumerate() {
        grid.set(gap.cell, number);
    }
    for end in &survey.ends {
        let (gap, threats) = (&survey.gaps[end.gap], &mut threats[end.claim]);
        for side in (0..4).filter(|&side| gap.fit.is_free(side)) {
            threats.free_sides += 1.0;
            if let Some(other) = grid.beside(&survey.gaps, |it| it.cell, gap.cell, side) {
                weigh_neighbour(survey, end, side, other, threats);
            }
        }
    }
}

#[inline(always)]
fn weigh_join(
    survey: &Survey,
    players: usize,
    pair: [usize; 2],
    joiners: Copies,
    threats: &mut [Threats],
) {
    let [a, b] = [&survey.infos[pair[0]], &survey.infos[pair[1]]];
    let mut gains = [0.0; MAX_PLAYERS];
    leaders(together(a.strength, b.strength)).for_each(|it| gains[it] += a.worth + b.worth);
    for part in [a, b] {
        leaders(part.strength).for_each(|seat| gains[seat] -= part.worth);
    }
    let all: f32 = gains.iter().sum();
    let keenest = (0..players).max_by(|&a, &b| gains[a].total_cmp(&gains[b])).unwrap_or(0);
    let (ever, at_once) = (survey.ever(keenest, joiners), survey.at_once(joiners));
    for (seat, own) in gains.into_iter().enumerate().take(players) {
        let gain = own - (all - own) / (players - 1) as f32;
        let at = pair[usize::from(a.strength[seat] < b.strength[seat])];
        let (side, stakes) = (usize::from(gain < 0.0), &mut threats[at].stakes[seat]);
        stakes[side] = stakes[side].max(gain.abs() * ever);
        stakes[2 + side] += gain.abs() * at_once;
        for (at, votes) in [(pair[0], b.strength[seat]), (pair[1], a.strength[seat])] {
            if votes > 0 {
                threats[at].joiners[seat] |= joiners;
                threats[at].joining[seat] += f32::from(votes) * survey.ever(seat, joiners);
            }
        }
    }
}

/// What a tile on the `other` gap, which lies on that `side` of the gap at `end`, can do there.
#[inline(always)]
fn weigh_neighbour(
    survey: &Survey,
    end: &End,
    side: usize,
    other: &GapInfo,
    threats: &mut Threats,
) {
    let (info, gap, odds) = (&survey.infos[end.claim], &survey.gaps[end.gap], survey.odds);
    let (chance, is_apart) =
        (odds.ever(info.builder, gap.fillers) as f32, other.claims >> end.claim & 1 == 0);
    let mut entry = 0.0;
    if info.kind == Kind::Field {
        entry = chance * other.fillers as f32 / odds.deck.max(1) as f32;
    } else if chance > 0.0 {
        for kind in Fit::EDGES {
            let (tiles, then) =
                (other.fit.showing(side ^ 2, kind) & survey.to_come, gap.fit.with(side, kind));
            let (at_once, rest) =
                (survey.at_once(tiles), survey.ever(info.builder, then.fillers() & survey.to_come));
            threats.blocking = threats.blocking.max(at_once * (1.0 - rest / chance));
            threats.killers |= if rest == 0.0 { tiles } else { Copies::default() };
            if kind == info.kind {
                let joiners = then.joiners(end.point, Point::EDGES[side]) & survey.to_come;
                entry = at_once * survey.ever(odds.next, joiners);
            }
        }
    }
    if is_apart {
        threats.entry = [threats.entry[0].max(entry), threats.entry[1] + entry];
    }
}
