//! Times the riders alone, on seeded tracks that training never uses.

use std::path::PathBuf;

use anyhow::Result;
use bastide_bots::motocross::{LineRider, Neural, Ride, trial};
use bastide_motocross::Track;
use serde_json::json;

use crate::harness::{Loaders, Report, rounded};

const LAPS: u32 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// How many tracks, from seed 1 up
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=1000))]
    tracks: u64,
    /// Weights from `train rider` [default: the shipped ones]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

pub fn run(args: &Args, loaders: Loaders) -> Result<Report> {
    let weights = args.weights.as_deref().map(loaders.weights).transpose()?.unwrap_or_default();
    let mut pairs = Vec::new();
    for track in (1..=args.tracks).map(Track::generate) {
        let line = trial(&mut LineRider::default(), &track, LAPS)?;
        pairs.push([line, trial(&mut Neural::new(weights.clone()), &track, LAPS)?]);
    }
    // Times are compared where both finished, so that giving up on a slow track gains nothing.
    let both: Vec<_> = pairs.iter().filter(|pair| pair.iter().all(|ride| ride.finished)).collect();
    let lap_s = |ride: &Ride| f64::from(ride.laps_ms.iter().sum::<u32>()) / f64::from(LAPS) / 1e3;
    let mean_s =
        |rider: usize| both.iter().map(|it| lap_s(&it[rider])).sum::<f64>() / both.len() as f64;
    let row = |(rider, name): (usize, &str)| {
        let rides = || pairs.iter().map(|pair| &pair[rider]);
        json!({
            "rider": name, "finished": rides().filter(|ride| ride.finished).count(),
            "mean_lap_s": rounded(mean_s(rider)),
            "faster_on": both.iter().filter(|it| lap_s(&it[rider]) < lap_s(&it[1 - rider])).count(),
            "crashes": rides().map(|ride| ride.crashes).sum::<u32>(),
            "put_back": rides().map(|ride| ride.put_back).sum::<u32>(),
        })
    };
    let rows = ["line", "neural"].into_iter().enumerate().map(row).collect();
    let (headline, unit) = (rounded(mean_s(1) / mean_s(0)), "times line's mean lap");
    Ok(Report::new("riders", rows, headline, unit))
}
