//! The forecast of this node's load, and the pool of tick threads that follows it.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread::available_parallelism,
    time::Duration,
};

use bastide_protocol::{
    MatchId,
    api::{NodeReport, TickTimes},
};
use dashmap::DashMap;
use parking_lot::Mutex;
use tokio::{
    runtime::Handle,
    sync::{Semaphore, SemaphorePermit},
    time::{Instant, sleep},
};

use super::{
    config::Pool,
    load_average::{LoadAverage, PERIOD},
};
use crate::ops::config;

const LISTED: usize = 20;

pub(crate) struct Load {
    cores: usize,
    /// The time spent on the beats of matches that keep to real time, and on leased regions.
    paced_us: AtomicU64,
    /// Of those beats, and of all the node's work.
    forecasts: Mutex<[LoadAverage; 2]>,
    /// A permit for each thread of the pool, unless that is fixed.
    pool: Option<Semaphore>,
    pub times: DashMap<MatchId, TickTimes>,
    /// Why each match that runs slower than real time does.
    pub slowed: DashMap<MatchId, String>,
}

fn busy(runtime: &Handle) -> Duration {
    let metrics = runtime.metrics();
    (0..metrics.num_workers()).map(|worker| metrics.worker_total_busy_duration(worker)).sum()
}

impl Load {
    pub fn new(settings: &config::Load) -> Self {
        Self {
            cores: available_parallelism().map_or(1, usize::from),
            paced_us: 0.into(),
            forecasts: Mutex::default(),
            pool: (settings.pool == Pool::Forecast).then(|| Semaphore::new(1)),
            slowed: DashMap::new(),
            times: DashMap::new(),
        }
    }

    /// The share of the cores that the node expects to need.
    pub fn forecast(&self) -> f32 {
        self.forecasts.lock()[1].0 / self.cores as f32
    }

    pub fn note_paced(&self, took: Duration) {
        self.paced_us.fetch_add(took.as_micros() as u64, Relaxed);
    }

    pub async fn turn(&self) -> Option<SemaphorePermit<'_>> {
        self.pool.as_ref()?.acquire().await.ok()
    }

    /// Runs for as long as the server does.
    pub async fn keep_forecasting(&self, runtimes: [&Handle; 3]) {
        let read = || {
            let paced = Duration::from_micros(self.paced_us.load(Relaxed));
            (Instant::now(), [paced, runtimes.into_iter().map(busy).sum()])
        };
        let (mut last, mut size) = (read(), 1);
        loop {
            sleep(PERIOD).await;
            let (then, before) = std::mem::replace(&mut last, read());
            let mut forecasts = self.forecasts.lock();
            for (forecast, (now, before)) in
                forecasts.iter_mut().zip(last.1.into_iter().zip(before))
            {
                forecast.handle_sample(now.saturating_sub(before), last.0 - then);
            }
            if let Some(pool) = &self.pool {
                let wanted = forecasts[0].pool_size(size, self.cores);
                pool.add_permits(wanted.saturating_sub(size));
                size = wanted.max(size) - pool.forget_permits(size.saturating_sub(wanted));
            }
        }
    }

    pub fn report(&self, connections: usize, matches: u64) -> NodeReport {
        let mut ticking: Vec<_> = self.times.iter().map(|it| it.clone()).collect();
        ticking.sort_by_key(|it| std::cmp::Reverse(it.mean_us));
        ticking.truncate(LISTED);
        NodeReport {
            version: env!("CARGO_PKG_VERSION").into(),
            connections: connections as u32,
            matches: matches as u32,
            load: self.forecast(),
            ticking,
        }
    }
}
