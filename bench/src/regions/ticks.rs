//! The city's own tick on the server's workers, with its crowd all over the map and in one quarter.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bastide_netcode::{RealTime, region::Sharding};
use bastide_protocol::{Game, Seed, Tick};
use bastide_urban::{Map, Options, Scenario, TICK, Urban, Vec2};
use serde_json::json;

use crate::{Report, rounded};

const SETTLING_TICKS: u64 = 1200;
const STRETCH_TICKS: u64 = 20;
/// Between ticks, and not timed. The workers fall asleep in it, as they do in a real match.
const REST: Duration = Duration::from_millis(2);

struct Trial {
    city: Urban,
    tick: Tick,
    spent: Duration,
}

impl Trial {
    fn new(options: &Options, sharding: Sharding) -> Result<Self> {
        let mut city = Urban::new(options, 1, &Seed::from_number(1))?;
        city.region_tree().context("the city has no regions")?.set_sharding(sharding);
        let mut trial = Self { city, tick: Tick(0), spent: Duration::ZERO };
        trial.advance(SETTLING_TICKS, Duration::ZERO)?;
        Ok(Self { spent: Duration::ZERO, ..trial })
    }

    fn advance(&mut self, ticks: u64, rest: Duration) -> Result<()> {
        for _ in 0..ticks {
            std::thread::sleep(rest);
            let began = Instant::now();
            self.tick.0 += 1;
            self.city.tick(self.tick).iter().try_for_each(|event| self.city.apply(event))?;
            self.spent += began.elapsed();
        }
        Ok(())
    }
}

pub fn run(map: &Map, citizens: u32, seconds: u64) -> Result<Report> {
    let middle = map.grid().extent_m() / 2.0;
    let quarter = |at: Vec2| at.cmpge(middle).bitmask();
    let services =
        |it| map.details().services.iter().filter(|service| quarter(service.at) == it).count();
    let liveliest = (0..4).max_by_key(|&it| services(it)).unwrap_or(0);
    let lopsided = map.with_services(|service| quarter(service.at) == liveliest);
    let (mut rows, mut headline) = (Vec::new(), f64::INFINITY);
    for map in [map.clone(), lopsided] {
        let mut options = Options::on(map, Scenario::named("roam")?);
        options.citizens = Some(citizens);
        let setups = [(u32::MAX, 1), (Sharding::HOT_LOAD, 1), (Sharding::HOT_LOAD, 2)];
        let mut trials = Vec::new();
        for (hot_load, count) in setups {
            let sharding = Sharding::default().with_hot_load(hot_load);
            trials.push(Trial::new(&options, sharding.with_workers(Threads::start(count)?))?);
        }
        let stretches = (seconds * 1000).div_ceil(STRETCH_TICKS * TICK.as_millis() as u64);
        // By turns, so that a machine whose speed drifts is alike for all.
        for _ in 0..stretches {
            trials.iter_mut().try_for_each(|trial| trial.advance(STRETCH_TICKS, REST))?;
        }
        let one_worker = trials[1].spent;
        headline = headline.min(rounded(one_worker.div_duration_f64(trials[2].spent)));
        for (Trial { mut city, spent, .. }, (_, workers)) in trials.into_iter().zip(setups) {
            let there =
                city.citizens().filter(|it| quarter(it.position.into()) == liveliest).count();
            rows.push(json!({
                "share_in_one_quarter": rounded(there as f64 / f64::from(citizens.max(1))),
                "regions": city.region_tree().map(|region_tree| region_tree.regions().len()), "workers": workers,
                "ms_per_tick": rounded(spent.as_secs_f64() * 1e3 / (stretches * STRETCH_TICKS) as f64),
                "speed_over_one_worker": rounded(one_worker.div_duration_f64(spent)),
            }));
        }
    }
    Ok(Report {
        name: "regions",
        rows,
        headline,
        unit: "times as fast on two workers as on one, at worst",
    })
}

/// The calling thread is the first worker, as in the server.
struct Threads(usize, rayon::ThreadPool);

impl Threads {
    fn start(count: u32) -> Result<std::sync::Arc<Self>> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads((count as usize).max(2) - 1);
        Ok(Self(count as usize, pool.build()?).into())
    }
}

impl bastide_netcode::region::Workers for Threads {
    fn count(&self) -> usize {
        self.0
    }

    fn run(&self, job: &(dyn Fn(usize) + Sync)) {
        self.1.in_place_scope(|scope| {
            (1..self.0).for_each(|worker| scope.spawn(move |_| job(worker)));
            job(0);
        });
    }
}
