//! Counts random games, played by the rules' fast path and, as the baseline, by listing every move.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bastide_carcassonne::{Draw, Options, Position, Tile, playout};
use bastide_protocol::{Dice, Seed};
use serde_json::json;

use crate::harness::{Report, Usage, rounded};

#[derive(clap::Args)]
pub struct Args {
    /// How long to run each engine
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=600))]
    seconds: u64,
}

/// A game as an engine plays it that must list the legal moves to choose one.
fn by_listing(dice: &mut Dice) -> Result<Position> {
    let mut position = Position::new(2, Options::default())?;
    let copies = |&tile: &Tile| std::iter::repeat_n(tile, position.left(tile) as usize);
    let mut deck: Vec<_> = Tile::ALL.iter().flat_map(copies).collect();
    dice.shuffle(&mut deck);
    for tile in deck {
        if position.draw(tile)? == Draw::Held {
            let legal = position.legal();
            position.play(dice.pick(&legal).context("a held tile fits nowhere")?)?;
        }
    }
    position.finish()?;
    Ok(position)
}

pub fn run(args: &Args) -> Result<Report> {
    let measure = |engine: &str, game: &dyn Fn(&mut Dice) -> Result<Position>| {
        let cpu = || Usage::now().cpu(std::process::id());
        let (mut dice, mut games, mut points) = (Seed::from_number(1).dice(0), 0u64, 0u64);
        let (before, end) = (cpu(), Instant::now() + Duration::from_secs(args.seconds));
        while Instant::now() < end {
            points += game(&mut dice)?.scores().iter().map(|&score| u64::from(score)).sum::<u64>();
            games += 1;
        }
        let rate = rounded(games as f64 / (cpu() - before).as_secs_f64());
        let mean = rounded(points as f64 / (2 * games) as f64);
        let row =
            json!({"engine": engine, "games": games, "games_per_cpu_s": rate, "mean_score": mean});
        anyhow::Ok((row, rate))
    };
    let (baseline, _) = measure("listing every move", &by_listing)?;
    let (own, headline) = measure("playout", &|dice| Ok(playout(2, dice)?))?;
    Ok(Report::new("playouts", vec![baseline, own], headline, "games per CPU second"))
}
