//! What the regions of all matches share: the threads that tick them, and their gauges.

use std::{
    io,
    num::NonZeroUsize,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread::available_parallelism,
    time::Duration,
};

use bastide_netcode::{
    region::{Sharding, Workers},
    relay::RelaySettings,
};
use bastide_protocol::{MatchId, RegionInfo, Seed};
use bastide_store::{Record, secret};
use dashmap::DashMap;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::ops::{
    config,
    shares::threads::{cpu_time, lend_cpu_time, lower_priority},
};

/// A match's own thread is the first worker, and these are the rest.
struct Helpers(Option<ThreadPool>);

impl Workers for Helpers {
    fn count(&self) -> usize {
        1 + self.0.as_ref().map_or(0, ThreadPool::current_num_threads)
    }

    fn run(&self, job: &(dyn Fn(usize) + Sync)) {
        let Some(pool) = &self.0 else { return job(0) };
        let lent_ns = AtomicU64::new(0);
        let help = |worker| {
            let began = cpu_time();
            job(worker);
            lent_ns.fetch_add((cpu_time() - began).as_nanos() as u64, Relaxed);
        };
        pool.in_place_scope(|scope| {
            (1..self.count()).for_each(|worker| scope.spawn(move |_| help(worker)));
            job(0);
        });
        lend_cpu_time(Duration::from_nanos(lent_ns.into_inner()));
    }
}

/// With a `count` of 0 there is one for each core.
fn start_workers(count: u32, give_way: bool) -> io::Result<Arc<dyn Workers>> {
    let count = NonZeroUsize::new(count as usize).map_or_else(available_parallelism, Ok)?.get();
    let pool = || ThreadPoolBuilder::new().num_threads(count - 1).thread_name(|_| "region".into());
    let prepare = move |_| give_way.then(lower_priority).unwrap_or_default();
    let pool = (count > 1)
        .then(|| pool().start_handler(prepare).build())
        .transpose()
        .map_err(io::Error::other)?;
    Ok(Arc::new(Helpers(pool)))
}

pub(crate) struct Regions {
    settings: config::Regions,
    workers: Arc<dyn Workers>,
    /// Of each running match that has any, up to a second ago.
    pub latest: DashMap<MatchId, RegionReport>,
}

pub(crate) struct RegionReport {
    /// The gauges name no private match.
    pub is_public: bool,
    pub regions: Vec<RegionInfo>,
}

impl Regions {
    pub fn new(settings: &config::Regions, give_way: bool) -> io::Result<Self> {
        Ok(Self {
            workers: start_workers(settings.workers, give_way)?,
            settings: settings.clone(),
            latest: DashMap::new(),
        })
    }

    pub fn sharding(&self) -> Sharding {
        Sharding::default().with_hot_load(self.settings.hot_load).with_workers(self.workers.clone())
    }

    /// How a match is relayed, with a key for this epoch alone.
    pub fn terms(&self, record: &Record) -> Option<RelaySettings> {
        let config::Regions { relay, cliques, fan_out, .. } = self.settings;
        let mut terms =
            RelaySettings::new(Seed::from_bytes(secret::random()), record.info.id, record.epoch);
        (terms.cliques, terms.fan_out) = (cliques, fan_out);
        relay.then_some(terms)
    }
}
