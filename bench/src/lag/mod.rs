//! Duels between equal bots on unequal links, through the real tick server and clients in simulated time.

mod duel;
mod fighter;

use std::time::Duration;

use anyhow::Result;
use bastide_urban::{
    Map, Options, Scenario,
    scenario::{Items, Mode},
};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::{Value, json};

use self::duel::{Connection, Outcome};
use crate::harness::{Report, quantile, rounded};

const FAST: Duration = Duration::from_millis(30);
const ARENA_M: usize = 44;

#[derive(clap::Args)]
pub struct Args {
    /// How many duels each row has
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(2..=100_000))]
    duels: u64,
    /// The round trip of the slow link. The other's is 30 ms
    #[arg(long, value_name = "MS", default_value_t = 300, value_parser = clap::value_parser!(u64).range(30..=1000))]
    round_trip_ms: u64,
    /// The seed of the first duel
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

/// A yard with nine square pillars.
fn arena() -> Result<Map> {
    let cell = |x: usize, y: usize| if x % 13 > 5 && y % 13 > 5 { '@' } else { '.' };
    let rows = (0..ARENA_M).flat_map(|y| (0..ARENA_M).map(move |x| cell(x, y)).chain(['\n']));
    let grid =
        format!("type octile\nheight {ARENA_M}\nwidth {ARENA_M}\nmap\n{}", String::from_iter(rows));
    Ok(Map::import(grid.as_bytes(), "arena", None)?)
}

/// The built-in scenario with one agent a seat, who strikes only when told to. In the escort the two
/// duellists are Green and Red, who are armed alike, and Blue stands by.
fn options(name: &str) -> Result<Options> {
    let mut scenario = Scenario::named(name)?;
    (scenario.citizens, scenario.items) = (0, Items::default());
    scenario.roles.reverse();
    for role in &mut scenario.roles {
        (role.squad, role.walk_mps, role.weapon.at_will) = (1, 2.5, false);
    }
    if let Mode::Mission(mission) = &mut scenario.mode {
        mission.distance_m = ARENA_M as f32;
    }
    Ok(Options::on(arena()?, scenario))
}

fn row(scenario: &str, link: &str, outcomes: &[Outcome]) -> Value {
    let count = |is_so: fn(&Outcome) -> bool| outcomes.iter().filter(|it| is_so(it)).count();
    let (won, lost) =
        (count(|it| it.downed == [true, false]), count(|it| it.downed == [false, true]));
    let share = won as f64 / (won + lost) as f64;
    let margin = 1.96 * (share * (1.0 - share) / (won + lost) as f64).sqrt();
    json!({
        "scenario": scenario, "link": link, "won": won, "lost": lost, "drawn": outcomes.len() - won - lost,
        "won_percent": rounded(100.0 * share), "plus_minus": (1000.0 * margin).round() / 10.0,
        "scripted": count(|it| it.was_scripted), "screens_disagree": count(|it| !it.screens_agree),
        "shown_late_ms": quantile(outcomes.iter().filter_map(|it| it.shown_late_ms), 0.5),
    })
}

pub fn run(args: &Args) -> Result<Report> {
    let slow = Duration::from_millis(args.round_trip_ms);
    let honest =
        |round_trip| Connection { round_trip, reported: round_trip, transport: round_trip };
    // A tick server that is told no round trips compensates for none.
    let uncompensated = |it| Connection { transport: Duration::ZERO, ..honest(it) };
    let liar = Connection { reported: slow, ..honest(FAST) };
    let links = [
        ("slow, uncompensated", [uncompensated(FAST), uncompensated(slow)]),
        ("slow", [honest(FAST), honest(slow)]),
        ("fast", [honest(FAST); 2]),
        ("fast, lies in its reports", [honest(FAST), liar]),
        ("fast, and its transport too", [honest(FAST), Connection { transport: slow, ..liar }]),
    ];
    let (progress, mut rows) = (ProgressBar::new(2 * links.len() as u64 * args.duels), Vec::new());
    for scenario in ["escort", "roam"] {
        let options = options(scenario)?;
        for (link, connections) in links {
            let fight = |number| duel::fight(&options, connections, args.seed.wrapping_add(number));
            let outcomes = (0..args.duels).into_par_iter().map(fight).inspect(|_| progress.inc(1));
            rows.push(row(scenario, link, &outcomes.collect::<Result<Vec<_>>>()?));
        }
    }
    progress.finish_and_clear();
    let slow_rows = rows.iter().filter(|row| row["link"] == "slow");
    let worst = slow_rows.filter_map(|row| row["won_percent"].as_f64()).fold(f64::NAN, f64::min);
    Ok(Report::new(
        "lag",
        rows,
        worst,
        "% of decided duels won by the slow link, in the worse scenario",
    ))
}
