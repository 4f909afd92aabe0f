//! Times the city's tick with crowds of several sizes, on one thread. `benches/jupedsim_steps.py` gives the
//! same figure for JuPedSim.

use anyhow::Result;

use bastide_urban::{Map, TICK, Vec2};
use serde_json::{Value, json};

use crate::harness::{Loaders, Report, Simulation, Usage, rounded};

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
    simulation: Simulation,
    steps: u64,
    cpu_s: f64,
    walked_m: f64,
    inside_walls: u64,
}

impl Trial {
    fn settled(map: &Map, citizens: u32) -> Result<Self> {
        let simulation = Simulation::settled(map, citizens, None)?;
        Ok(Self { simulation, steps: 0, cpu_s: 0.0, walked_m: 0.0, inside_walls: 0 })
    }

    /// The counting of the crowd after a turn is not timed.
    fn measure(&mut self, map: &Map) -> Result<()> {
        let (before, ticks) = (Usage::own_thread(), Simulation::TURN_TICKS);
        (0..ticks).try_for_each(|_| self.simulation.step())?;
        self.cpu_s += (Usage::own_thread() - before).as_secs_f64();
        for citizen in self.simulation.city.citizens() {
            let speed_mps = Vec2::from(citizen.velocity).length();
            self.inside_walls += u64::from(map.grid().ground(citizen.position.into()).is_solid());
            if speed_mps > MOVING_MPS {
                self.steps += ticks;
                self.walked_m += f64::from(speed_mps) * ticks as f64 * TICK.as_secs_f64();
            }
        }
        Ok(())
    }

    fn rate(&self) -> f64 {
        rounded(self.steps as f64 / self.cpu_s)
    }

    fn row(&self) -> Value {
        json!({

            "citizens": self.simulation.city.citizens().count(),
            "steps_per_cpu_s": self.rate(), "ns_per_step": rounded(1e9 / self.rate()),
            "mean_speed_mps": rounded(self.walked_m / (self.steps as f64 * TICK.as_secs_f64())),
            "inside_walls": self.inside_walls,
        })
    }
}

pub fn run(args: &Args, loaders: Loaders) -> Result<Report> {
    let map = (loaders.map)(&args.map)?;
    let sizes = [10, 4, 2, 1];
    let trials = sizes.map(|part| Trial::settled(&map, args.citizens / part));
    let mut trials = trials.into_iter().collect::<Result<Vec<_>>>()?;
    for _ in 0..Simulation::turns(args.seconds) {
        trials.iter_mut().try_for_each(|trial| trial.measure(&map))?;
    }
    let (rows, headline) =
        (trials.iter().map(Trial::row).collect(), trials[sizes.len() - 1].rate());
    Ok(Report::new("crowd", rows, headline, "agent-steps per CPU second"))
}
