//! Gives the watches their turns to be sent a frame.

use std::{collections::BTreeMap, time::Duration};

use bastide_protocol::Post;

use super::{Progress, TickServer, frame_builder::Moment, watch::Frames};
use crate::{
    RealTime,
    tick_rate::{duration, micros},
};

/// The watches go round, so that none is always last when time is short.
#[derive(Default)]
pub(super) struct Turns {
    /// The most that have their turn in one call, if there is a limit.
    at_once: Option<usize>,
    /// The least key that is next, and how many have had no turn since the latest beat.
    next: u64,
    left: usize,
}

impl<G: RealTime> TickServer<G> {
    /// Has each call build the frames of at most so many watches. The caller then goes on with
    /// [`build_more_frames`](Self::build_more_frames) for as long as it has time, so that a crowd's frames
    /// never make a beat late. Those that are left out go first after the next beat.
    pub fn set_frames_at_once(&mut self, watches: usize) {
        self.turns.at_once = Some(watches.max(1));
    }

    /// Gives the next watches their turn, unless all have had it or the next beat is due by `now`. Says
    /// whether it did.
    pub fn build_more_frames(&mut self, post: &Post<G>, now: Duration) -> bool {
        let has_time = self.progress.is_some_and(|it| self.fast || now < duration(it.due_us));
        let goes_on = self.turns.left > 0 && has_time;
        if goes_on {
            self.build_frames(post, now, false);
        }
        goes_on
    }

    pub(super) fn speak(&mut self, post: &Post<G>, now: Duration) {
        self.confine_feeds();
        self.turns.left =
            self.watches.values().filter(|it| matches!(it.frames, Frames::Here(_))).count();
        self.build_frames(post, now, true);
    }

    fn build_frames(&mut self, post: &Post<G>, now: Duration, briefs_mirrors: bool) {
        let (Some(Progress { beat, due_us, .. }), now_us) = (self.progress, micros(now)) else {
            return;
        };
        let wait_us = if self.fast { 0 } else { due_us - self.tick_rate.beat_us - now_us };
        let moment = Moment {
            beat,
            now_us,
            wait_ms: (wait_us / 1000).clamp(0, u32::MAX.into()) as u32,
            fast: self.fast,
            allowance_bytes_per_s: self.allowance_bytes_per_s,
            tick_rate: self.tick_rate,
            replication: &self.replication,
        };
        let correct = |seat| post.game().correction(seat);
        if briefs_mirrors {
            let mut briefings = BTreeMap::<_, Vec<_>>::new();
            for watch in
                self.watches.values_mut().filter(|it| matches!(it.frames, Frames::Mirrored(..)))
            {
                let buffer = watch.seat.and_then(|seat| self.buffers.get(&seat));
                if let Some((mirror, briefing)) = watch.briefing(beat, buffer, correct) {
                    briefings.entry(mirror).or_default().push(briefing);
                }
            }
            self.mirrors.update(&moment, briefings);
        }

        let mut count = self.turns.left.min(self.turns.at_once.unwrap_or(usize::MAX));
        self.turns.left -= count;
        for first in [self.turns.next, 0] {
            let watches =
                self.watches.range_mut(first..).filter(|it| matches!(it.1.frames, Frames::Here(_)));
            for (&key, watch) in watches.take(count) {
                (count, self.turns.next) = (count - 1, key.wrapping_add(1));
                let buffer = watch.seat.and_then(|seat| self.buffers.get(&seat));
                self.frames.extend(watch.frame(&moment, buffer, correct).map(|frame| (key, frame)));
            }
        }
    }
}
