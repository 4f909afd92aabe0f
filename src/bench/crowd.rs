//! The city's own tick with crowds of several sizes, on one thread. The baseline is the same tick
//! with every pair of walkers compared.

use anyhow::Result;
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

fn advance(city: &mut Urban, tick: &mut Tick, ticks: u64) -> Result<()> {
    for _ in 0..ticks {
        tick.0 += 1;
        city.tick(*tick).iter().try_for_each(|event| city.apply(event))?;
    }
    Ok(())
}

fn measure(args: &Args, map: &Map, citizens: u32, all_pairs: bool) -> Result<(Value, f64)> {
    let mut options = Options::on(map.clone(), Scenario::named("roam")?);
    options.citizens = Some(citizens);
    let (mut city, mut tick) = (Urban::new(&options, 1, &Seed::from_number(1))?, Tick(0));
    advance(&mut city, &mut tick, SETTLING_TICKS)?;
    if all_pairs {
        city.compare_all_pairs();
    }
    let (mut steps, mut in_walls, mut speeds_mps, mut cpu_s) = (0, 0, 0.0, 0.0);
    for _ in 0..(args.seconds as f32 / TICK.as_secs_f32()).round() as u64 / STRETCH_TICKS {
        let before = Usage::own_thread();
        advance(&mut city, &mut tick, STRETCH_TICKS)?;
        cpu_s += (Usage::own_thread() - before).as_secs_f64();
        for citizen in city.citizens() {
            let speed_mps = Vec2::from(citizen.velocity).length();
            in_walls += u64::from(map.grid().ground(citizen.position.into()).is_solid());
            if speed_mps > MOVING_MPS {
                steps += STRETCH_TICKS;
                speeds_mps += f64::from(speed_mps) * STRETCH_TICKS as f64;
            }
        }
    }
    let rate = rounded(steps as f64 / cpu_s);
    let row = json!({
        "neighbours": if all_pairs { "all pairs" } else { "hashed squares" }, "citizens": citizens,
        "steps_per_cpu_s": rate, "ns_per_step": rounded(1e9 / rate),
        "mean_speed_mps": rounded(speeds_mps / steps as f64), "inside_walls": in_walls,
    });
    Ok((row, rate))
}

pub fn run(args: &Args) -> Result<Report> {
    let map = games::map(&args.map, None, None)?;
    let (mut rows, mut headline) = (Vec::new(), 0.0);
    for (part, all_pairs) in [(10, true), (10, false), (4, false), (2, false), (1, false)] {
        let row;
        (row, headline) = measure(args, &map, args.citizens / part, all_pairs)?;
        rows.push(row);
    }
    Ok(Report { name: "crowd", rows, headline, unit: "agent-steps per CPU second" })
}
