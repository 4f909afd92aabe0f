//! The city's own tick with crowds of several sizes, on one thread. The baseline is the same tick
//! with every pair of walkers compared.

use anyhow::Result;
use bastide_netcode::{RealTime, region::Sharding};
use bastide_protocol::{Game, Seed, Tick};
use bastide_urban::{Map, Options, Scenario, TICK, Urban, Vec2};
use serde_json::{Value, json};

use super::{Report, rounded, usage::Usage};
use crate::games;

/// For everyone to set out, and for trips and rests to mix.
const SETTLING_TICKS: u64 = 1200;
/// The ticks between two counts of the crowd, whose time is not measured.
const STRETCH_TICKS: u64 = 20;
/// Slower than this, a citizen is not counted as moving.
const MOVING_MPS: f32 = 0.05;

#[derive(clap::Args)]
pub struct Args {
    /// A town, a seed or a file
    #[arg(long, default_value = Map::NAMES[0])]
    map: String,
    /// The largest crowd. A half, a quarter and a tenth of it are run too
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(10..))]
    citizens: u32,
    /// How long each crowd walks, in the city's time
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=3600))]
    seconds: u64,
}

/// One crowd, and what has been counted of it.
struct Trial {
    city: Urban,
    tick: Tick,
    all_pairs: bool,
    steps: u64,
    cpu_s: f64,
    walked_m: f64,
    inside_walls: u64,
}

impl Trial {
    fn settled(map: &Map, citizens: u32, all_pairs: bool) -> Result<Self> {
        let mut options = Options::on(map.clone(), Scenario::named("roam")?);
        options.citizens = Some(citizens);
        let mut city = Urban::new(&options, 1, &Seed::from_number(1))?;
        if let Some(region_tree) = city.region_tree().filter(|_| all_pairs) {
            region_tree.set_sharding(Sharding::default().with_hot_load(u32::MAX));
        }
        let (tick, steps, cpu_s, walked_m, inside_walls) = Default::default();
        let mut trial = Self { city, tick, all_pairs, steps, cpu_s, walked_m, inside_walls };
        trial.advance(SETTLING_TICKS)?;
        if all_pairs {
            trial.city.compare_all_pairs();
        }
        Ok(trial)
    }

    fn advance(&mut self, ticks: u64) -> Result<()> {
        for _ in 0..ticks {
            self.tick.0 += 1;
            self.city.tick(self.tick).iter().try_for_each(|event| self.city.apply(event))?;
        }
        Ok(())
    }

    fn measure(&mut self, map: &Map) -> Result<()> {
        let before = Usage::own_thread();
        self.advance(STRETCH_TICKS)?;
        self.cpu_s += (Usage::own_thread() - before).as_secs_f64();
        for citizen in self.city.citizens() {
            let speed_mps = Vec2::from(citizen.velocity).length();
            self.inside_walls += u64::from(map.grid().ground(citizen.position.into()).is_solid());
            if speed_mps > MOVING_MPS {
                self.steps += STRETCH_TICKS;
                self.walked_m += f64::from(speed_mps) * STRETCH_TICKS as f64 * TICK.as_secs_f64();
            }
        }
        Ok(())
    }

    fn rate(&self) -> f64 {
        rounded(self.steps as f64 / self.cpu_s)
    }

    fn row(&self) -> Value {
        json!({
            "neighbours": if self.all_pairs { "all pairs" } else { "by squares" },
            "citizens": self.city.citizens().count(),
            "steps_per_cpu_s": self.rate(), "ns_per_step": rounded(1e9 / self.rate()),
            "mean_speed_mps": rounded(self.walked_m / (self.steps as f64 * TICK.as_secs_f64())),
            "inside_walls": self.inside_walls,
        })
    }
}

pub fn run(args: &Args) -> Result<Report> {
    let map = games::map(&args.map, None, None)?;
    let sizes = [(10, true), (10, false), (4, false), (2, false), (1, false)];
    let trials =
        sizes.map(|(part, all_pairs)| Trial::settled(&map, args.citizens / part, all_pairs));
    let mut trials = trials.into_iter().collect::<Result<Vec<_>>>()?;
    // By turns, so that a machine whose speed drifts is alike for all.
    for _ in 0..args.seconds * 1000 / (STRETCH_TICKS * TICK.as_millis() as u64) {
        trials.iter_mut().try_for_each(|trial| trial.measure(&map))?;
    }
    let (rows, headline) =
        (trials.iter().map(Trial::row).collect(), trials[sizes.len() - 1].rate());
    Ok(Report { name: "crowd", rows, headline, unit: "agent-steps per CPU second" })
}
