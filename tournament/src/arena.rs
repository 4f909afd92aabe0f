//! Arenas and ladders, which pair whoever is free.
//!
//! Those who have waited longest choose their opponents, as far as there is room. The chosen are then
//! regrouped among themselves at the least cost.

use crate::{
    Entrant, Next, System, heats, matching, pairing::Request, roster::Record, scoring::POINT, seats,
};

/// The cost of meeting an opponent of the last meeting again.
const REMATCH: u64 = 1 << 26;
/// In an arena, the cost of meeting one of the meeting before: that of a gap of two points.
const EARLIER_REMATCH: u64 = 64;
/// On a ladder, the cost of meeting one who is not near.
const FAR: u64 = 1 << 24;
/// In an arena without room for all, how many more than will play are there to choose from.
const SPARE: usize = 4;
/// The most pairs that are regrouped together, since a matching's time grows faster than its size.
const BLOCK_PAIRS: usize = 24;

pub(crate) fn next(request: &Request) -> Next {
    if request.room == 0 {
        return Next::Wait;
    }
    let (format, is_ladder) = (request.format, request.format.system == System::Ladder);
    let free = request.roster.active().filter(|&entrant| request.is_free(entrant));
    let mut free: Vec<_> = free.map(|entrant| (entrant, &request.roster[entrant])).collect();
    let seats = format.roles.len();
    let playing = free.len().min(request.most_meetings() * seats);
    if is_ladder {
        free.sort_by(|a, b| b.1.strength.total_cmp(&a.1.strength));
    } else {
        free.sort_by_key(|(_, record)| std::cmp::Reverse(record.points));
    }
    let mut queue: Vec<_> = (0..free.len()).collect();
    queue.sort_by_key(|&index| free[index].1.last_game);
    if !is_ladder {
        queue.truncate(playing + SPARE);
    }

    let cost = |a: usize, b: usize| {
        let distance = if is_ladder {
            ladder_cost(free[a].1, free[b].0, a.abs_diff(b) as u64, 2 * seats as u64)
        } else {
            arena_cost(free[a], free[b])
        };
        distance + REMATCH * u64::from(have_met(free[a], free[b], 0))
    };
    let mut groups = heats::fill(queue, &heats::sizes(format, playing), cost);
    if format.has_heats() {
        groups.sort_by_key(|group| group.iter().sum::<usize>() / group.len());
        heats::improve(&mut groups, 2 * seats, cost);
    } else {
        groups = regroup(groups.concat(), cost);
    }
    groups.sort_by_key(|group| group.iter().map(|&index| free[index].1.last_game).min());
    let meetings = groups.iter().enumerate().map(|(offset, group)| {
        let seats = seats::assign(request, group.iter().map(|&index| free[index].0).collect());
        request.meeting(request.round.saturating_add(offset as u32), seats)
    });
    Next::of(meetings.collect())
}

/// Whether either had the other in its last meeting but `ago`.
fn have_met(a: (Entrant, &Record), b: (Entrant, &Record), ago: usize) -> bool {
    a.1.recent[ago].contains(&b.0) || b.1.recent[ago].contains(&a.0)
}

fn arena_cost(a: (Entrant, &Record), b: (Entrant, &Record)) -> u64 {
    let quarters = a.1.points.abs_diff(b.1.points) / (POINT / 4);
    quarters.min(2000).pow(2) + EARLIER_REMATCH * u64::from(have_met(a, b, 1))
}

/// Within `near` places the least met is best, and then the nearest.
fn ladder_cost(own: &Record, other: Entrant, places: u64, near: u64) -> u64 {
    if places > near {
        return FAR + places;
    }
    (u64::from(own.with(other).paired) * near + places).min(FAR)
}

/// Pairs an even number of entrants, in blocks of neighbours in the table.
fn regroup(mut chosen: Vec<usize>, cost: impl Fn(usize, usize) -> u64) -> Vec<Vec<usize>> {
    chosen.sort_unstable();
    let pairs = chosen.len() / 2;
    let blocks = pairs.div_ceil(BLOCK_PAIRS);
    let paired = (0..blocks).flat_map(|block| {
        let block = &chosen[2 * (pairs * block / blocks)..2 * (pairs * (block + 1) / blocks)];
        let all = (0..block.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let edges: Vec<_> = all.map(|(a, b)| (a, b, cost(block[a], block[b]))).collect();
        matching::cheapest(block.len(), &edges).into_iter().map(|[a, b]| vec![block[a], block[b]])
    });
    paired.collect()
}
