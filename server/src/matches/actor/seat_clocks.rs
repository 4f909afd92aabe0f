//! Holds a match until its people have seen it start, and stores whose turn it is and until when.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use bastide_protocol::{MatchInfo, Occupant, Seat, SeatClock, SeatTime, Seq, Status};
use bastide_store::{AbortCause, Change, Record, now_ms};
use tokio::time::Instant;

use super::MatchActor;
use crate::matches::waiting::arrival_time;

#[derive(Default)]
pub(super) struct SeatClocks {
    /// The seats whose people have yet to see the start.
    pub awaited: BTreeSet<Seat>,
    /// When the match is aborted, unless they have come.
    pub deadline: Option<Instant>,
    /// What was last written of each seat: its turn, and its clock without the time of day.
    written: HashMap<Seat, (Option<Seq>, SeatClock)>,
}

impl SeatClocks {
    pub fn new(info: &MatchInfo) -> Self {
        let awaited = info.seats.iter().filter(|it| it.clock.is_some_and(|clock| clock.awaited));
        Self { awaited: awaited.map(|it| it.seat).collect(), ..Self::default() }
    }

    /// Has all be written again, since a pause has moved the deadlines.
    pub fn outdate(&mut self) {
        self.written.clear();
    }
}

impl MatchActor {
    /// At the start, notes the people who sit in the match and do not follow it. An open match has no
    /// turns that they could miss. A tournament seats bots unasked, so it waits for them too.
    pub(super) fn await_absent(&mut self) {
        let is_followed = |seat| {
            self.followers.iter().any(|it| it.viewer.seat == Some(seat) && !it.client.is_closed())
        };
        let Record { info, fixture, .. } = &self.record;
        let is_awaited =
            |it: &&Occupant| fixture.is_some() || !(info.open || it.player.kind.is_bot());
        let absent = info.seats.iter().filter(is_awaited).filter(|it| !is_followed(it.seat));
        self.seat_clocks.awaited = absent.map(|it| it.seat).collect();
    }

    /// The seat's player has shown that they know of the match.
    pub(super) fn note_arrival(&mut self, seat: Seat) {
        if self.seat_clocks.awaited.remove(&seat) && self.record.info.status == Status::Running {
            self.update_pause();
        }
    }

    /// Why its clocks must stand still, if someone is awaited.
    pub(super) fn check_arrivals(&mut self) -> Option<&'static str> {
        let (clocks, info) = (&mut self.seat_clocks, &self.record.info);
        // Nobody can sign in while the database is away, so their time begins again afterwards.
        if clocks.awaited.is_empty()
            || info.status != Status::Running
            || self.matches.trouble().is_some()
        {
            clocks.deadline = None;
            return None;
        }
        let deadline =
            || Instant::now() + arrival_time(&self.matches.ops.config.matches, &self.record);
        if *clocks.deadline.get_or_insert_with(deadline) <= Instant::now() {
            self.abort_reason = Some(AbortCause::NoShow.because("one of its players never came"));
        }
        Some("one of its players has yet to come")
    }

    /// What has changed of the seats' clocks. Bots alone are spared the writes, unless a game clock
    /// must outlast a crash, or a tournament must know who has come.
    pub(super) fn clock_changes(&mut self) -> Vec<Change> {
        let (info, clocks) = (&self.record.info, &mut self.seat_clocks);
        let has_person = || info.seats.iter().any(|it| !it.player.kind.is_bot());
        let is_kept = !info.open && (has_person() || info.options.clock().is_some());
        let Some(post) = self.post.as_ref().filter(|_| is_kept || self.record.fixture.is_some())
        else {
            return Vec::new();
        };
        let to_come = match clocks.deadline {
            Some(deadline) => deadline.saturating_duration_since(Instant::now()),
            None => arrival_time(&self.matches.ops.config.matches, &self.record),
        };
        let change = |SeatTime { seat, turn, time_left, missed_turns, .. }| {
            let (turn, missed_turns) = if is_kept { (turn, missed_turns) } else { (None, 0) };
            let (awaited, (turn, left)) = (clocks.awaited.contains(&seat), turn.unzip());
            let time_left_ms = time_left.map(|it| it.as_millis().try_into().unwrap_or(u32::MAX));
            let clock = SeatClock { awaited, due_at_ms: None, time_left_ms, missed_turns };
            let at_ms = |left: Duration| now_ms() + left.as_millis() as u64;
            let due_at_ms = awaited.then_some(to_come).or(left).map(at_ms);
            let is_new = clocks.written.insert(seat, (turn, clock)) != Some((turn, clock));
            is_new.then_some(Change::Clock(seat, SeatClock { due_at_ms, ..clock }))
        };
        post.seat_times(self.clock.now()).into_iter().filter_map(change).collect()
    }
}
