//! Handing out a game's seats, so that each entrant takes the roles in turn.

use crate::{Entrant, matching, pairing::Request, roster::Record};

/// How much more a role's turn counts than a seat's.
const ROLE: u64 = 4096;

/// The entrants by seat. A smaller heat uses the first seats.
pub(crate) fn assign(request: &Request, mut entrants: Vec<Entrant>) -> Vec<Entrant> {
    let count = entrants.len();
    if count <= 2 && !request.format.has_heats() {
        entrants.sort_by_key(|&entrant| {
            let record = &request.roster[entrant];
            i64::from(record.times_in_seat(0)) - i64::from(record.times_in_seat(1))
        });
        return entrants;
    }
    let mut edges = Vec::with_capacity(count * count);
    for (index, &entrant) in entrants.iter().enumerate() {
        let cost = |seat| cost(&request.format.roles, &request.roster[entrant], seat);
        let costs: Vec<_> = (0..count).map(cost).collect();
        let least = costs.iter().copied().min().unwrap_or(0);
        edges.extend(
            costs.iter().enumerate().map(|(seat, cost)| (index, count + seat, cost - least)),
        );
    }
    let mut pairs = matching::cheapest(2 * count, &edges);
    pairs.sort_by_key(|&[_, seat]| seat);
    pairs.iter().map(|&[index, _]| entrants[index]).collect()
}

/// How often the entrant has had the seat's role, for each seat that has it, and then the seat itself.
fn cost(roles: &[u32], record: &Record, seat: usize) -> u64 {
    let alike = (0..roles.len()).filter(|&other| roles[other] == roles[seat]);
    let times: u64 = alike.clone().map(|other| u64::from(record.times_in_seat(other))).sum();
    ROLE * times / alike.count() as u64 + u64::from(record.times_in_seat(seat))
}
