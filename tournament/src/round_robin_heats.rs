//! A round robin in heats: whole rounds that cover the pairs that have met least.

use std::cmp::Reverse;

use crate::{Attendance, Next, heats, pairing::Request, seats};

/// What two entrants cost in one heat once they have met often enough. It outweighs all else, so that
/// improving a round never leaves it without a meeting that is still needed.
const NEEDLESS: u64 = 1 << 44;
/// The entrants after each heat with whom a swap is tried.
const SWAP_REACH: usize = 128;

pub(crate) fn next(request: &Request, cycles: u32) -> Next {
    if request.has_open_games {
        return Next::Wait;
    }
    let roster = request.roster;
    let active: Vec<_> = roster.active().collect();
    let lacks = |own, other| own != other && roster[own].with(other).paired < cycles;
    if !active.iter().any(|&own| active.iter().any(|&other| lacks(own, other))) {
        let staying = || roster.iter().filter(|it| it.1.attendance() != Attendance::Withdrawn);
        let mut paused = staying().filter(|it| !it.1.is_active());
        let awaits = paused.any(|(own, _)| staying().any(|(other, _)| lacks(own, other)));
        return if awaits || request.round == 0 && cycles > 0 {
            Next::Stalled(vec![])
        } else {
            Next::Over
        };
    }
    if let Some(obstacle) = request.obstacle_to_round() {
        return obstacle;
    }

    let records: Vec<_> = active.iter().map(|&entrant| &roster[entrant]).collect();
    let met: Vec<Vec<_>> = records
        .iter()
        .map(|own| active.iter().map(|&other| own.with(other).paired).collect())
        .collect();
    let cost =
        |a: usize, b: usize| u64::from(met[a][b]) + NEEDLESS * u64::from(met[a][b] >= cycles);
    let mut order: Vec<_> = (0..active.len()).collect();
    order.sort_by_cached_key(|&own| {
        Reverse(met[own].iter().map(|&times| u64::from(cycles.saturating_sub(times))).sum::<u64>())
    });

    // The neediest entrant and the one it has met least get no bye, so every round makes progress.
    let sizes = heats::sizes(request.format, active.len());
    let partner = order[1..].iter().copied().min_by_key(|&other| met[order[0]][other]);
    let mut byes: Vec<_> =
        order[1..].iter().rev().copied().filter(|&it| Some(it) != partner).collect();
    byes.sort_by_key(|&own| records[own].unopposed);
    byes.truncate(active.len() - sizes.iter().sum::<usize>());
    order.retain(|own| !byes.contains(own));

    let mut groups = heats::fill(order, &sizes, cost);
    heats::improve(&mut groups, SWAP_REACH, cost);
    groups.extend(byes.into_iter().map(|own| vec![own]));
    let seated =
        |group: Vec<usize>| seats::assign(request, group.iter().map(|&it| active[it]).collect());
    request.whole_round(groups.into_iter().map(seated))
}
