//! How busy the node is about to be, and what follows from that.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread::available_parallelism,
    time::Duration,
};

use bastide_protocol::{
    MatchId, MatchInfo, Reason, Rejection,
    api::{NodeReport, TickTimes},
};
use dashmap::DashMap;
use parking_lot::Mutex;
use tokio::{
    runtime::Handle,
    sync::{Semaphore, SemaphorePermit},
    time::{Instant, sleep, timeout},
};

use crate::{
    config::{self, Pool},
    forecast::{Forecast, PERIOD},
    node::Node,
};

const RETRY: Duration = Duration::from_secs(2);
/// So many new matches may wait for a commit together. A busier node commits less often, so a wave of
/// new matches slows itself down, and not those in play.
const NEW_MATCHES_AT_ONCE: usize = 4;
const NEW_MATCH_WAIT: Duration = Duration::from_secs(10);
const LISTED: usize = 20;
const TIMING: Duration = Duration::from_secs(1);

pub(crate) struct Load {
    cores: usize,
    most: f32,
    /// The time spent on the beats of matches that keep to real time, and on leased regions.
    paced_us: AtomicU64,
    /// Of those beats, and of all the node's work.
    forecasts: Mutex<[Forecast; 2]>,
    /// A permit for each thread of the pool, unless that is fixed.
    pool: Option<Semaphore>,
    new_matches: Semaphore,
    pub times: DashMap<MatchId, TickTimes>,
}

/// One match's share.
pub(crate) struct Effort {
    forecast: Forecast,
    /// When the present sample began, and the work in it.
    sample: (Instant, Duration),
    /// When the present timing began, and its beats' count, sum and longest.
    timing: (Instant, u32, Duration, Duration),
}

impl Effort {
    pub fn new() -> Self {
        let (now, zero) = (Instant::now(), Duration::ZERO);
        Self { forecast: Forecast::default(), sample: (now, zero), timing: (now, 0, zero, zero) }
    }

    /// The share of one thread that it is expected to need.
    pub fn forecast(&self) -> f32 {
        self.forecast.0
    }
}

fn busy(runtime: &Handle) -> Duration {
    let metrics = runtime.metrics();
    (0..metrics.num_workers()).map(|worker| metrics.worker_total_busy_duration(worker)).sum()
}

impl Load {
    pub fn new(settings: &config::Load) -> Self {
        Self {
            cores: available_parallelism().map_or(1, usize::from),
            most: settings.most_percent as f32 / 100.0,
            paced_us: 0.into(),
            forecasts: Mutex::default(),
            pool: (settings.pool == Pool::Forecast).then(|| Semaphore::new(1)),
            new_matches: Semaphore::new(NEW_MATCHES_AT_ONCE),
            times: DashMap::new(),
        }
    }

    /// The share of the cores that the node expects to need.
    pub fn forecast(&self) -> f32 {
        self.forecasts.lock()[1].0 / self.cores as f32
    }

    /// Refuses a newcomer to real-time play whom those who are playing would pay for. `own` is the
    /// forecast of the match that it asks for. Work that has no schedule to keep does not count.
    pub fn admit(&self, own: f32) -> Result<(), Rejection> {
        if own.max(self.forecasts.lock()[0].0 / self.cores as f32) > self.most {
            let busy = Reason::Unavailable.because("the server is too busy to take more players");
            return Err(busy.retry_after(RETRY));
        }
        Ok(())
    }

    /// Waits in line for leave to store a new match.
    pub async fn admit_match(&self) -> Result<SemaphorePermit<'_>, Rejection> {
        let permit = timeout(NEW_MATCH_WAIT, self.new_matches.acquire()).await;
        permit.ok().and_then(Result::ok).ok_or_else(|| {
            Reason::Unavailable
                .because("too many matches are being made at once")
                .retry_after(RETRY)
        })
    }

    pub fn note_paced(&self, took: Duration) {
        self.paced_us.fetch_add(took.as_micros() as u64, Relaxed);
    }

    pub async fn turn(&self) -> Option<SemaphorePermit<'_>> {
        self.pool.as_ref()?.acquire().await.ok()
    }
}

impl Node {
    /// Runs for as long as the server does.
    pub async fn forecast_load(&self) {
        let read = || {
            let paced = Duration::from_micros(self.load.paced_us.load(Relaxed));
            (Instant::now(), [paced, busy(&self.network) + busy(&self.ticking)])
        };
        let (mut last, mut size) = (read(), 1);
        loop {
            sleep(PERIOD).await;
            let (then, before) = std::mem::replace(&mut last, read());
            let mut forecasts = self.load.forecasts.lock();
            for (forecast, (now, before)) in
                forecasts.iter_mut().zip(last.1.into_iter().zip(before))
            {
                forecast.handle_sample(now.saturating_sub(before), last.0 - then);
            }
            if let Some(pool) = &self.load.pool {
                let wanted = forecasts[0].pool_size(size, self.load.cores);
                pool.add_permits(wanted.saturating_sub(size));
                size = wanted.max(size) - pool.forget_permits(size.saturating_sub(wanted));
            }
        }
    }

    /// Takes the time of one beat of a match.
    pub fn note_effort(&self, effort: &mut Effort, info: &MatchInfo, took: Duration) {
        self.load.note_paced(took);
        self.metrics.note_beat(took);
        let (now, (began, work)) = (Instant::now(), &mut effort.sample);
        *work += took;
        if now - *began >= PERIOD {
            effort
                .forecast
                .handle_sample(std::mem::take(work), now - std::mem::replace(began, now));
        }
        let (began, beats, sum, worst) = &mut effort.timing;
        (*beats, *sum, *worst) = (*beats + 1, *sum + took, took.max(*worst));
        if now - *began >= TIMING {
            let [mean_us, worst_us] = [*sum / *beats, *worst].map(|it| it.as_micros() as u32);
            let (match_id, game, seats) = (info.id, info.game.clone(), info.seats.len() as u32);
            self.load
                .times
                .insert(match_id, TickTimes { match_id, game, seats, mean_us, worst_us });
            effort.timing = Effort::new().timing;
        }
    }

    pub fn figures(&self) -> NodeReport {
        let mut ticking: Vec<_> = self.load.times.iter().map(|it| it.clone()).collect();
        ticking.sort_by_key(|it| std::cmp::Reverse(it.mean_us));
        ticking.truncate(LISTED);
        NodeReport {
            version: env!("CARGO_PKG_VERSION").into(),
            connections: self.presence.count() as u32,
            matches: self.hosts.in_play(),
            load: self.load.forecast(),
            ticking,
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::try_join_all;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_new_match_waits_for_its_turn_and_is_then_told_when_to_retry() {
        let load = Load::new(&config::Load::default());
        let first = try_join_all((0..NEW_MATCHES_AT_ONCE).map(|_| load.admit_match()));
        let mut first = first.await.unwrap();

        let refusal = load.admit_match().await.unwrap_err();
        assert_eq!((refusal.reason, refusal.retry_after_ms), (Reason::Unavailable, Some(2000)));

        let stored = async {
            sleep(NEW_MATCH_WAIT / 2).await;
            first.pop();
        };
        assert!(tokio::join!(load.admit_match(), stored).0.is_ok());
    }
}
