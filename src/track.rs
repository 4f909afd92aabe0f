//! `bastide track`.

use std::path::PathBuf;

use anyhow::Result;
use bastide_motocross::{
    Track,
    track::{Settings, Theme},
};
use bastide_protocol::{Digest, limits};
use serde::{Deserialize, de::IntoDeserializer};
use serde_json::json;

use crate::{
    games, output,
    place::{read_bytes, write_file},
};

const HEIGHTMAP_BYTES: u64 = 512 << 20;
const LINE_BYTES: u64 = 4 << 20;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Lay a track over a heightmap, for `--set track=FILE`
    Import(Import),
    /// Draw a track from above
    Draw {
        /// meadow, canyon, pines, a seed, or a file from `track import`
        track: String,
        #[arg(short, long, value_name = "PNG")]
        output: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Import {
    /// A 16-bit grey PNG or an ESRI ASCII grid, with north at the top
    heightmap: PathBuf,
    /// The centre line: a CSV table of x and y, in the map's coordinates or in metres from its
    /// south-west corner
    line: PathBuf,
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What players see it called [default: the output's name]
    #[arg(long)]
    name: Option<String>,
    /// The width of a heightmap's cell [default: a grid's own, or 1]
    #[arg(long, value_name = "M")]
    cell_m: Option<f32>,
    /// The metres for each unit of height [default: 1 for a grid, 0.01 for a PNG]
    #[arg(long, value_name = "M")]
    level_m: Option<f32>,
    /// The map's south-west corner [default: a grid's own, or 0 0]
    #[arg(long, num_args = 2, value_names = ["X", "Y"], allow_negative_numbers = true)]
    origin: Option<Vec<f64>>,
    /// The track's width, from 6 to 16
    #[arg(long, value_name = "M", default_value_t = Settings::default().width_m)]
    width_m: f32,
    /// Build no jumps or bumps on the straights
    #[arg(long)]
    no_jumps: bool,
    /// The look of the surroundings: meadow, desert or forest
    #[arg(long, default_value = "meadow", value_parser = theme)]
    theme: Theme,
    /// Describe the track as a JSON object
    #[arg(long)]
    json: bool,
}

fn theme(name: &str) -> Result<Theme, serde::de::value::Error> {
    Theme::deserialize(name.into_deserializer())
}

pub fn run(action: Action) -> Result<()> {
    match action {
        Action::Import(args) => import(args),
        Action::Draw { track, output } => write_file(&output, &games::track(&track)?.picture()),
    }
}

fn import(args: Import) -> Result<()> {
    let mut settings = Settings::default();
    let stem = args.output.file_stem().unwrap_or_default().to_string_lossy();
    settings.name = args.name.unwrap_or_else(|| stem.chars().take(limits::NAME_CHARS).collect());
    (settings.cell_m, settings.level_m) = (args.cell_m, args.level_m);
    settings.origin = args.origin.and_then(|origin| origin.last_chunk().copied());
    (settings.width_m, settings.jumps, settings.theme) = (args.width_m, !args.no_jumps, args.theme);

    let line = read_bytes(&args.line, LINE_BYTES)?;
    let track = Track::import(&read_bytes(&args.heightmap, HEIGHTMAP_BYTES)?, &line, &settings)?;
    let bytes = track.course().to_bytes();
    write_file(&args.output, &bytes)?;

    let (name, length_m) = (&settings.name, track.course().length_m().round() as u32);
    let features = track.details().features.len();
    Ok(output::line(if args.json {
        let hash = Digest::of(&bytes);
        json!({"name": name, "length_m": length_m, "features": features, "scenery": hash})
            .to_string()
    } else {
        format!(
            "{}: a lap of {length_m} m, with {features} berms, jumps and bumps",
            output::inert(name)
        )
    })?)
}
