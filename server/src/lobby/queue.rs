//! The quick-match queue of one game, as a state machine with no clock.

use std::{collections::HashMap, time::Duration};

use bastide_protocol::PlayerId;

/// How far from their own rating a player looks at first, and how that grows as they wait. Two
/// players are paired when their reaches meet.
const FIRST_REACH: f64 = 75.0;
const REACH_PER_SECOND: f64 = 40.0;

/// Players who wait. `T` is whatever the caller needs to seat one.
pub struct Queue<T> {
    seats: usize,
    tickets: HashMap<PlayerId, Ticket<T>>,
}

struct Ticket<T> {
    holder: T,
    rating: i32,
    since: Duration,
    overdue: bool,
}

impl<T> Ticket<T> {
    fn reach(&self, now: Duration) -> f64 {
        FIRST_REACH + REACH_PER_SECOND * now.saturating_sub(self.since).as_secs_f64()
    }
}

impl<T> Queue<T> {
    /// A queue for matches of this many seats.
    pub fn new(seats: usize) -> Self {
        Self { seats, tickets: HashMap::new() }
    }

    /// A player who is waiting already starts anew.
    pub fn enter(&mut self, player: PlayerId, rating: i32, holder: T, now: Duration) {
        self.tickets.insert(player, Ticket { holder, rating, since: now, overdue: false });
    }

    /// Takes the player out, if their ticket is the one that `is_meant`.
    pub fn leave(&mut self, player: PlayerId, is_meant: impl Fn(&T) -> bool) {
        if self.tickets.get(&player).is_some_and(|ticket| is_meant(&ticket.holder)) {
            self.tickets.remove(&player);
        }
    }

    /// Takes out all who are not to be kept.
    pub fn retain(&mut self, keeps: impl Fn(&T) -> bool) {
        self.tickets.retain(|_, ticket| keeps(&ticket.holder));
    }

    /// Takes out every group that can play now, the closest in rating first.
    pub fn poll_groups(&mut self, now: Duration, may_meet: impl Fn(&T, &T) -> bool) -> Vec<Vec<T>> {
        let mut line = Vec::from_iter(&self.tickets);
        line.sort_by_key(|&(&player, ticket)| (ticket.rating, player));
        // Each with the next in line whom all so far may meet.
        let candidate = |start: usize| {
            let mut group: Vec<(&PlayerId, &Ticket<T>)> = Vec::new();
            for &(player, ticket) in &line[start..] {
                if group.iter().all(|it| may_meet(&it.1.holder, &ticket.holder)) {
                    group.push((player, ticket));
                }
                if group.len() == self.seats {
                    let (low, spread) = (group[0].1, ticket.rating - group[0].1.rating);
                    let players = Vec::from_iter(group.iter().map(|it| *it.0));
                    let meets = f64::from(spread) <= low.reach(now) + ticket.reach(now);
                    return meets.then_some((spread, start, players));
                }
            }
            None
        };
        let mut candidates = Vec::from_iter((0..line.len()).filter_map(candidate));
        candidates.sort_unstable();
        let mut groups = Vec::new();
        for (_, _, players) in candidates {
            if players.iter().all(|player| self.tickets.contains_key(player)) {
                let holders = players.iter().filter_map(|it| Some(self.tickets.remove(it)?.holder));
                groups.push(holders.collect());
            }
        }
        groups
    }

    /// Those whose wait has just passed `patience`. They stay in the queue.
    pub fn poll_overdue(&mut self, now: Duration, patience: Duration) -> Vec<&T> {
        let due = self.tickets.values_mut().filter(|it| !it.overdue && now >= it.since + patience);
        due.map(|ticket| {
            ticket.overdue = true;
            &ticket.holder
        })
        .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waiting(ratings: &[i32]) -> Queue<i32> {
        let mut queue = Queue::new(2);
        for (id, &rating) in ratings.iter().enumerate() {
            queue.enter(PlayerId(id as u64), rating, rating, Duration::ZERO);
        }
        queue
    }

    #[test]
    fn the_closest_ratings_are_paired_first() {
        let mut queue = waiting(&[1400, 1520, 1500, 2100, 2200]);
        assert_eq!(queue.poll_groups(Duration::ZERO, |_, _| true), [[1500, 1520], [2100, 2200]]);
    }

    #[test]
    fn the_range_widens_with_waiting() {
        let mut queue = waiting(&[1200, 1800]);
        assert!(queue.poll_groups(Duration::from_secs(5), |_, _| true).is_empty());
        assert_eq!(queue.poll_groups(Duration::from_secs(6), |_, _| true), [[1200, 1800]]);
    }

    #[test]
    fn nobody_is_paired_with_themselves_or_after_leaving() {
        let mut queue = waiting(&[1500, 1510]);
        queue.leave(PlayerId(1), |_| true);
        queue.enter(PlayerId(0), 1500, 1500, Duration::ZERO);
        assert!(queue.poll_groups(Duration::from_secs(100), |_, _| true).is_empty());
    }

    #[test]
    fn those_who_may_not_meet_are_passed_over() {
        let mut queue = waiting(&[1500, 1510, 1520]);
        let groups = queue.poll_groups(Duration::ZERO, |a, b| ![a, b].contains(&&1510));
        assert_eq!(groups, [[1500, 1520]]);
    }

    #[test]
    fn a_long_wait_is_reported_once() {
        let (mut queue, patience) = (waiting(&[1500]), Duration::from_secs(10));
        assert!(queue.poll_overdue(Duration::from_secs(9), patience).is_empty());
        assert_eq!(queue.poll_overdue(Duration::from_secs(10), patience), [&1500]);
        assert!(queue.poll_overdue(Duration::from_secs(11), patience).is_empty());
    }
}
