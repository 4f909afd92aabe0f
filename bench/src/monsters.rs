//! Compares packs of monsters that have learned with their untrained twins, in the same cities.

use anyhow::Result;
use bastide_bots::urban::{CityBot, Fights, MonsterPack, Style, field_trial};
use bastide_cli::output;
use bastide_protocol::Seed;
use bastide_urban::{Map, Options, Scenario};
use rayon::prelude::*;
use serde_json::json;

use crate::harness::{Report, estimate};

const MONSTERS: usize = 6;
const PEOPLE: [Style; 6] = [
    Style::Killer,
    Style::Killer,
    Style::Killer,
    Style::Achiever,
    Style::Explorer,
    Style::Socialiser,
];
const CITY_S: u32 = 300;
/// The cities in which each is judged.
const JUDGED: u64 = 2;

#[derive(clap::Args)]
pub struct Args {
    /// How many packs are raised, each from its own seed
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(2..=10_000))]
    packs: u32,
    /// The fights that each learns from
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(..=100_000))]
    fights: u32,
    /// The seed of the first. The monsters were tuned on seeds from 1,000,000
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u32,
}

fn roam(options: &Options, monsters: &MonsterPack, seed: u64) -> Result<()> {
    let seed = Seed::from_number(seed);
    let mut dice = seed.dice(1 << 63);
    let player = |style: Option<Style>| {
        let seed = Seed::from_number(dice.below(u32::MAX).into());
        style.map_or_else(|| monsters.monster(&seed), |style| CityBot::new(style, &seed))
    };
    let players = [None; MONSTERS].into_iter().chain(PEOPLE.map(Some)).map(player).collect();
    Ok(field_trial(options, players, &seed).map(drop)?)
}

/// How the twin and the learner fare.
fn raise(options: &Options, fights: u32, pack: u64) -> Result<[Fights; 2]> {
    let monsters = MonsterPack::new(&Seed::from_number(pack), fights);
    let (twin, first) = (monsters.frozen(), pack << 20);
    for city in (first + JUDGED..).take_while(|_| monsters.fights().count() < fights) {
        roam(options, &monsters, city)?;
    }
    let judged = [twin, monsters.frozen()];
    for city in first..first + JUDGED {
        judged.iter().try_for_each(|monsters| roam(options, monsters, city))?;
    }
    Ok(judged.map(|monsters| monsters.fights()))
}

pub fn run(args: &Args) -> Result<Report> {
    let mut options = Options::on(Map::named(Map::NAMES[0])?, Scenario::named("roam")?);
    (options.citizens, options.time_limit_s) = (Some(0), Some(CITY_S));
    let progress = output::progress(args.packs.into(), "packs")?;
    let pack = |at| raise(&options, args.fights, u64::from(args.seed) + u64::from(at));
    let packs = (0..args.packs).into_par_iter().map(pack).inspect(|_| progress.inc(1));
    let packs = packs.collect::<Result<Vec<_>>>()?;
    progress.finish_and_clear();
    let net = |it: &Fights| {
        100.0 * (f64::from(it.won) - f64::from(it.lost)) / f64::from(it.count().max(1))
    };
    let row = |monsters: &str, at: usize| {
        let [net, margin] = estimate(packs.iter().map(|it| net(&it[at])));
        let sum = |count: fn(&Fights) -> u32| packs.iter().map(|it| count(&it[at])).sum::<u32>();
        json!({
            "monsters": monsters, "net_wins_per_100": net, "plus_minus": margin,
            "won": sum(|it| it.won), "parted": sum(|it| it.parted), "lost": sum(|it| it.lost),
        })
    };
    let [headline, margin] = estimate(packs.iter().map(|[twin, learner]| net(learner) - net(twin)));
    let gain = json!({"monsters": "learner less twin", "net_wins_per_100": headline, "plus_minus": margin});
    let rows = vec![row("frozen twin", 0), row("learner", 1), gain];
    let unit = "more wins less losses in 100 fights";
    Ok(Report::new("monsters", rows, headline, unit))
}
