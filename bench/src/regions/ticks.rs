//! Times the city's tick on the server's workers, with its crowd spread out and in one quarter.

use std::time::{Duration, Instant};

use anyhow::Result;
use bastide_netcode::{RealTime, region::Sharding};
use bastide_urban::{Map, Vec2};
use serde_json::json;

use crate::harness::{Report, Simulation, rounded};

/// Between ticks, and not timed. The workers fall asleep in it, as they do in a real match.
const REST: Duration = Duration::from_millis(2);

fn time_turn(simulation: &mut Simulation) -> Result<Duration> {
    let time_tick = |_| {
        std::thread::sleep(REST);
        let began = Instant::now();
        simulation.step().map(|()| began.elapsed())
    };
    (0..Simulation::TURN_TICKS).map(time_tick).sum()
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
        let setups = [(u32::MAX, 1), (Sharding::HOT_LOAD, 1), (Sharding::HOT_LOAD, 2)];
        let mut trials = Vec::new();
        for (hot_load, count) in setups {
            let sharding = Sharding::default().with_hot_load(hot_load);
            let sharding = sharding.with_workers(Threads::start(count)?);
            trials.push((Simulation::settled(&map, citizens, Some(sharding))?, Duration::ZERO));
        }
        let turns = Simulation::turns(seconds);
        for _ in 0..turns {
            trials
                .iter_mut()
                .try_for_each(|(it, spent)| time_turn(it).map(|time| *spent += time))?;
        }
        let one_worker = trials[1].1;
        headline = headline.min(rounded(one_worker.div_duration_f64(trials[2].1)));
        for ((Simulation { mut city, .. }, spent), (_, workers)) in trials.into_iter().zip(setups) {
            let there =
                city.citizens().filter(|it| quarter(it.position.into()) == liveliest).count();
            rows.push(json!({
                "share_in_one_quarter": rounded(there as f64 / f64::from(citizens.max(1))),
                "regions": city.region_tree().map(|region_tree| region_tree.regions().len()), "workers": workers,
                "ms_per_tick": rounded(spent.as_secs_f64() * 1e3 / (turns * Simulation::TURN_TICKS) as f64),
                "speed_over_one_worker": rounded(one_worker.div_duration_f64(spent)),
            }));
        }
    }
    let unit = "times as fast on two workers as on one, at worst";
    Ok(Report::new("regions", rows, headline, unit))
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
