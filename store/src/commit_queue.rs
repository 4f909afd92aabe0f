//! Decides when the waiting writes are committed, and which go together.
//!
//! A commit costs as much as dozens of writes, so a busy server gains by gathering them, while a few quick
//! players never wait. Patient writes are gathered apart. However many they are, the others are spaced as if
//! they were alone, and wait for one short commit at most.

use std::{
    collections::{HashSet, VecDeque},
    time::Duration,
};

use bastide_protocol::MatchId;
use tokio::time::Instant;

const WRITES_PER_COMMIT: usize = 1024;
/// Commits are spaced by this much for each match that has written in the last [`ACTIVITY`], up to
/// [`LONGEST_SPACING`].
const SPACING_PER_MATCH: Duration = Duration::from_micros(40);
/// Below the 25 ms that QUIC may hold an acknowledgement, so that it can ride with the answer.
const LONGEST_SPACING: Duration = Duration::from_millis(20);
const ACTIVITY: Duration = Duration::from_secs(1);
/// The timer cannot wait for less.
const TIMER_STEP: Duration = Duration::from_millis(1);
/// While others play, the patient writes of a commit weigh at most as much as so many moves,
const PATIENT_PER_COMMIT: usize = 24;
/// and the next begins only after so many times its length.
const PATIENT_SPACING: u32 = 4;
/// Patient writes that have been due for this long go before the others.
const LONGEST_PATIENCE: Duration = Duration::from_millis(20);

/// What the queue needs to know of a write.
#[derive(Clone, Copy)]
pub(crate) struct Label {
    pub match_id: MatchId,
    pub is_patient: bool,
    /// About how many moves take as long to store.
    pub weight: usize,
}

struct Lane<T> {
    /// Each with its weight.
    writes: VecDeque<(T, usize)>,
    /// The matches that have written in this spell of activity, and how many did in the last.
    active: HashSet<MatchId>,
    were_active: usize,
    /// When its next commit may begin.
    due: Instant,
}

impl<T> Lane<T> {
    fn new(now: Instant) -> Self {
        Self { writes: VecDeque::new(), active: HashSet::new(), were_active: 0, due: now }
    }

    fn matches(&self) -> usize {
        self.active.len().max(self.were_active)
    }

    fn is_due(&self, now: Instant) -> bool {
        !self.writes.is_empty() && self.due <= now + TIMER_STEP
    }

    /// The oldest writes, until they have this `weight` together.
    fn take(&mut self, mut weight: usize, now: Instant) -> Vec<T> {
        let mut group = Vec::new();
        while weight > 0
            && group.len() < WRITES_PER_COMMIT
            && let Some((write, own)) = self.writes.pop_front()
        {
            group.push(write);
            weight = weight.saturating_sub(own);
        }
        let spacing = (SPACING_PER_MATCH * self.matches() as u32).min(LONGEST_SPACING);
        self.due = if self.writes.is_empty() { now + spacing } else { now };
        group
    }
}

pub(crate) struct CommitQueue<T> {
    prompt: Lane<T>,
    patient: Lane<T>,
    /// When the spell of activity began.
    since: Instant,
    /// Whether the last group was of patient writes.
    was_patient: bool,
}

impl<T> CommitQueue<T> {
    pub fn new(now: Instant) -> Self {
        Self { prompt: Lane::new(now), patient: Lane::new(now), since: now, was_patient: false }
    }

    pub fn push(&mut self, Label { match_id, is_patient, weight }: Label, write: T, now: Instant) {
        if now > self.since + ACTIVITY {
            self.since = now;
            for lane in [&mut self.prompt, &mut self.patient] {
                lane.were_active = std::mem::take(&mut lane.active).len();
            }
        }
        let lane = if is_patient { &mut self.patient } else { &mut self.prompt };
        lane.active.insert(match_id);
        if lane.writes.is_empty() {
            lane.due = lane.due.max(now);
        }
        lane.writes.push_back((write, weight));
    }

    /// The writes to commit now, if any are due.
    pub fn poll(&mut self, now: Instant) -> Option<Vec<T>> {
        let is_overdue = now > self.patient.due + LONGEST_PATIENCE;
        self.was_patient = self.patient.is_due(now) && (is_overdue || !self.prompt.is_due(now));
        if self.was_patient {
            let most = if self.prompt.matches() > 0 { PATIENT_PER_COMMIT } else { usize::MAX };
            return Some(self.patient.take(most, now));
        }
        self.prompt.is_due(now).then(|| self.prompt.take(usize::MAX, now))
    }

    /// The last group has been committed.
    pub fn handle_committed(&mut self, began: Instant, now: Instant) {
        if self.was_patient && self.prompt.matches() > 0 {
            let pause = ((now - began) * PATIENT_SPACING).min(10 * LONGEST_PATIENCE);
            self.patient.due = self.patient.due.max(began + pause).max(now);
        }
    }

    /// When [`poll`](Self::poll) next has something, if anything waits.
    pub fn due(&self) -> Option<Instant> {
        let waiting = [&self.prompt, &self.patient].into_iter().filter(|it| !it.writes.is_empty());
        waiting.map(|it| it.due).min()
    }

    /// Whether a new write could be due before those that wait.
    pub fn has_only_patient(&self) -> bool {
        self.prompt.writes.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    fn add(
        queue: &mut CommitQueue<u64>,
        matches: std::ops::Range<u64>,
        is_patient: bool,
        now: Instant,
    ) {
        let label = |number| Label { match_id: MatchId::from_bits(number), is_patient, weight: 2 };
        matches.for_each(|it| queue.push(label(it), it, now));
    }

    #[test]
    fn many_matches_are_gathered_and_a_few_never_wait() {
        for (matches, waits) in [(5, false), (250, true)] {
            let now = Instant::now();
            let mut queue = CommitQueue::new(now);
            add(&mut queue, 0..matches, false, now);
            assert_eq!(queue.poll(now).unwrap().len() as u64, matches);
            add(&mut queue, 0..1, false, now + MS);
            assert_eq!(queue.poll(now + MS).is_none(), waits);
            assert_eq!(queue.due(), waits.then_some(now + 10 * MS));
        }
    }

    #[test]
    fn patient_writes_neither_space_the_others_nor_fill_the_time() {
        let now = Instant::now();
        let mut queue = CommitQueue::new(now);
        add(&mut queue, 1..500, true, now);
        add(&mut queue, 0..1, false, now);
        assert_eq!(queue.poll(now), Some(vec![0]));
        assert_eq!(queue.poll(now).unwrap().len(), PATIENT_PER_COMMIT / 2);
        queue.handle_committed(now, now + 2 * MS);
        assert_eq!((queue.poll(now + 2 * MS), queue.due()), (None, Some(now + 8 * MS)));
        add(&mut queue, 0..1, false, now + 3 * MS);
        assert_eq!(queue.poll(now + 3 * MS), Some(vec![0]));
    }

    #[test]
    fn patient_writes_get_through_however_busy_the_others_are() {
        let start = Instant::now();
        let mut queue = CommitQueue::new(start);
        add(&mut queue, 1..2, true, start);
        let is_patients_turn = |&step: &u32| {
            add(&mut queue, 0..1, false, start + step * MS);
            queue.poll(start + step * MS) == Some(vec![1])
        };
        assert_eq!((0..100).find(is_patients_turn), Some(21));
    }
}
