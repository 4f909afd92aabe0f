//! What a real-time match costs while it runs, and what follows when that is too much: it moves to
//! threads that give way, then it slows down alone, and at last it is ended.

use std::time::Duration;

use bastide_protocol::api::TickTimes;
use bastide_store::AbortCause;
use tokio::time::Instant;

use super::{MatchActor, prepare::Holding};
use crate::{matches::rules::post::AnyPost, ops::shares::CORE};

const WINDOW: Duration = Duration::from_secs(1);
/// A match that needs more of a core than the first would make others' beats late. It may come back
/// below the second.
const HEAVY: [u64; 2] = [CORE / 25, CORE / 40];
/// After a longer hitch the post skips the lost time. One whose beats fill their period gets no more than
/// one beat at a time, which still counts as late.
const LAG: [Duration; 2] = [Duration::from_millis(250), Duration::from_millis(11)];
/// It is slowed while it loses this share of the time, and falls behind while it loses that.
const LOST: [f64; 2] = [0.2, 0.5];
/// One that needs more than it can have is ended when it has fallen behind for this long.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Default)]
struct Window {
    beats: u32,
    busy: Duration,
    worst: Duration,
    cpu: Duration,
    lost: Duration,
}

pub(super) struct CpuUse {
    holding: Option<Holding>,
    /// When the window began, and the post's time then.
    began: (Instant, Duration),
    window: Window,
    /// Whether its beats took up all of the last window.
    is_saturated: bool,
    behind: Duration,
    /// Whether it runs on the threads that give way.
    pub is_background: bool,
}

impl CpuUse {
    pub fn new() -> Self {
        let (holding, window, is_saturated, behind, is_background) = Default::default();
        Self {
            holding,
            began: (Instant::now(), Duration::ZERO),
            window,
            is_saturated,
            behind,
            is_background,
        }
    }

    pub fn begin(&mut self, holding: Holding, post: &dyn AnyPost) {
        let is_background = holding.cpu.amount() > HEAVY[0] || holding.cpu.check().is_err();
        *self = Self {
            holding: Some(holding),
            began: (Instant::now(), post.played()),
            is_background,
            ..Self::new()
        };
    }

    /// The share of a core that it needs, in the unit of [`CORE`].
    pub fn cost(&self) -> u64 {
        self.holding.as_ref().map_or(0, |holding| holding.cpu.amount())
    }

    pub fn add_cpu(&mut self, cpu: Duration) {
        self.window.cpu += cpu;
    }
}

impl MatchActor {
    /// Gives up all that it holds, now that it has no post.
    pub(super) fn unload(&mut self) {
        let (matches, id) = (&self.matches, &self.record.info.id);
        matches.regions.latest.remove(id);
        matches.ops.load.times.remove(id);
        matches.ops.load.slowed.remove(id);
        (self.cpu_use, self.record.info.slowed) = (CpuUse::new(), None);
    }

    /// Notes how far a beat that was due at `alarm` is behind. If beats cannot catch up, the match's own
    /// time falls back, so that it reads its requests between any two.
    pub(super) fn note_lag(&mut self, alarm: Duration) {
        // That stands for "at once", as before the first beat, however long the match took to start.
        if alarm.is_zero() {
            return;
        }
        let lost =
            self.clock.now().saturating_sub(alarm + LAG[usize::from(self.cpu_use.is_saturated)]);
        self.cpu_use.window.lost += lost;
        if self.cpu_use.is_saturated {
            self.clock.fall_back(lost);
        }
    }

    pub(super) fn note_beat(&mut self, took: Duration) {
        let window = &mut self.cpu_use.window;
        (window.beats, window.busy, window.worst) =
            (window.beats + 1, window.busy + took, window.worst.max(took));
        if !self.record.info.fast {
            self.matches.ops.load.note_paced(took);
            self.matches.ops.metrics.beat_seconds.observe(took.as_secs_f64());
        }
        if self.cpu_use.began.0.elapsed() >= WINDOW {
            self.review_cpu_use();
        }
    }

    fn review_cpu_use(&mut self) {
        let (info, cpu_use) = (&self.record.info, &mut self.cpu_use);
        let Some((post, Holding { cpu: claim, .. })) =
            self.post.as_ref().zip(cpu_use.holding.as_mut())
        else {
            return;
        };
        let (began, played_before) =
            std::mem::replace(&mut cpu_use.began, (Instant::now(), post.played()));
        let (Window { beats, busy, worst, cpu, lost }, time) =
            (std::mem::take(&mut cpu_use.window), began.elapsed());
        let played = post.played() - played_before;
        if !played.is_zero() {
            claim.set(claim.amount().midpoint((cpu.div_duration_f64(played) * CORE as f64) as u64));
        }
        let (cost, verdict) = (claim.amount(), claim.check());
        cpu_use.is_background =
            verdict.is_err() || cost > HEAVY[usize::from(cpu_use.is_background)];
        if info.fast {
            return;
        }
        let [mean_us, worst_us] = [busy / beats, worst].map(|it| it.as_micros() as u32);
        let (match_id, game, seats) = (info.id, info.game.clone(), info.seats.len() as u32);
        self.matches
            .ops
            .load
            .times
            .insert(match_id, TickTimes { match_id, game, seats, mean_us, worst_us });

        let lost = lost.div_duration_f64(time);
        cpu_use.is_saturated = busy > time.mul_f32(0.9) || lost > LOST[0];
        cpu_use.behind = if lost > LOST[1] { cpu_use.behind + time } else { Duration::ZERO };
        let needs = format!("it needs {}% of a core", cost / (CORE / 100));
        let excess = verdict
            .err()
            .map(|it| it.message)
            .or((cost > CORE && busy > played).then(|| needs.clone()));
        if let Some(why) =
            excess.as_ref().filter(|_| cpu_use.behind >= PATIENCE && !self.matches.ops.is_transient)
        {
            self.abort_reason = Some(
                AbortCause::Failed
                    .because(format_args!("it could not keep up with real time: {why}")),
            );
        }
        if (lost > LOST[0]) != info.slowed.is_some() {
            // A match that needs little is only held up by what else the machine runs.
            let cause = excess.unwrap_or(if cost > CORE / 2 {
                needs
            } else {
                "its machine is busy".into()
            });
            let why = (lost > LOST[0]).then(|| format!("the server cannot keep up, as {cause}"));
            match &why {
                Some(why) => {
                    tracing::warn!(id = %match_id, "a match is slowed: {why}");
                    self.matches.ops.load.slowed.insert(match_id, why.clone());
                }
                None => drop(self.matches.ops.load.slowed.remove(&match_id)),
            }
            self.record.info.slowed = why;
            self.describe_pace();
        }
    }
}
