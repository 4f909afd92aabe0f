//! `track`: imports and draws motocross tracks.

use std::{path::PathBuf, str::FromStr};

use anyhow::Result;
use bastide_cli::{
    files::{check_not_input, read_bytes, write_file},
    output,
};
use bastide_motocross::{
    Track,
    track::{HEIGHTMAP_BYTES, Imported, LINE_BYTES, RgbEncoding, Settings, Theme},
};
use bastide_protocol::{Digest, limits};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde_json::json;

use super::read_track;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Lay a track over a heightmap, for `--set track=FILE`
    Import(Box<Import>),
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
    /// A GeoTIFF, a PNG, an SRTM .hgt tile, an ASCII grid or an XYZ grid, which may be in gzip or zip
    heightmap: PathBuf,
    /// The centre line: a CSV table, GPX, TCX, KML or GeoJSON. It is in degrees, in the map's
    /// coordinates, or in metres from the map's south-west corner
    line: PathBuf,
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What players see it called [default: the output's name]
    #[arg(long)]
    name: Option<String>,
    /// The width of a heightmap's cell [default: the file's own, or 1]
    #[arg(long, value_name = "M")]
    cell_m: Option<f32>,
    /// The metres for each unit of height [default: the file's own, or 1; 0.01 for a 16-bit PNG]
    #[arg(long, value_name = "M")]
    level_m: Option<f32>,
    /// A value that marks cells without a height, besides the file's own
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    no_data: Option<f64>,
    /// How a coloured picture holds heights: terrain-rgb or terrarium
    #[arg(long, value_name = "ENCODING", value_parser = named::<RgbEncoding>)]
    rgb: Option<RgbEncoding>,
    /// The x and y of the map's south-west corner [default: the file's own, or 0 0]
    #[arg(long, num_args = 2, value_names = ["X", "Y"], allow_negative_numbers = true)]
    origin: Option<Vec<f64>>,
    /// Where that corner is on the globe, for a line in degrees on a map that does not say
    #[arg(long, value_name = "LON,LAT", value_parser = pair::<f64>, allow_hyphen_values = true)]
    south_west: Option<[f64; 2]>,
    /// The map's coordinate system, as EPSG:27700 or a PROJ string [default: the file's own]
    #[arg(long, value_name = "SYSTEM", conflicts_with = "south_west")]
    crs: Option<String>,
    /// The line's coordinate system, if it is neither degrees nor the map's
    #[arg(long, value_name = "SYSTEM")]
    line_crs: Option<String>,
    /// A table's columns of x (or longitude) and y, by heading or by number from 1
    #[arg(long, value_name = "X,Y", value_parser = pair::<String>)]
    columns: Option<[String; 2]>,
    /// Which line to take from a file that has several, from 1
    #[arg(long, value_name = "N")]
    part: Option<usize>,
    /// The track's width, from 6 to 16
    #[arg(long, value_name = "M", default_value_t = Settings::default().width_m)]
    width_m: f32,
    /// Build no jumps or bumps on the straights
    #[arg(long)]
    no_jumps: bool,
    /// The look of the surroundings: meadow, desert or forest
    #[arg(long, default_value = "meadow", value_parser = named::<Theme>)]
    theme: Theme,
    /// Describe the track as a JSON object
    #[arg(long)]
    json: bool,
}

pub fn named<T: DeserializeOwned>(name: &str) -> Result<T, serde::de::value::Error> {
    T::deserialize(name.into_deserializer())
}

pub fn pair<T: FromStr>(text: &str) -> Result<[T; 2], &'static str> {
    let values: Option<Vec<T>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    values.and_then(|it| it.try_into().ok()).ok_or("give two values with a comma between them")
}

pub fn run(action: Action) -> Result<()> {
    match action {
        Action::Import(args) => import(&args),
        Action::Draw { track, output } => {
            check_not_input(&output, [&track])?;
            write_file(&output, &read_track(&track)?.picture())
        }
    }
}

impl Import {
    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        let stem = self.output.file_stem().unwrap_or_default().to_string_lossy();
        let stem = || stem.chars().take(limits::NAME_CHARS).collect();
        settings.name = self.name.clone().unwrap_or_else(stem);
        settings.heightmap_name =
            self.heightmap.file_name().unwrap_or_default().to_string_lossy().into();
        (settings.cell_m, settings.level_m) = (self.cell_m, self.level_m);
        (settings.no_data, settings.rgb) = (self.no_data, self.rgb);
        settings.origin = self.origin.as_ref().and_then(|origin| origin.last_chunk().copied());
        settings.south_west = self.south_west;
        (settings.crs, settings.line_crs) = (self.crs.clone(), self.line_crs.clone());
        (settings.columns, settings.part) = (self.columns.clone(), self.part);
        (settings.width_m, settings.jumps) = (self.width_m, !self.no_jumps);
        settings.theme = self.theme;
        settings
    }
}

fn import(args: &Import) -> Result<()> {
    check_not_input(&args.output, [&args.heightmap, &args.line])?;
    let settings = args.settings();
    let line = read_bytes(&args.line, LINE_BYTES)?;
    let imported = Track::import(&read_bytes(&args.heightmap, HEIGHTMAP_BYTES)?, &line, &settings)?;
    let Imported { ref track, is_smoothed, unused_m, filled_m, .. } = imported;
    let bytes = track.course().to_bytes();
    write_file(&args.output, &bytes)?;

    let (name, features) = (&settings.name, track.details().features.len());
    let [length_m, unused_m, filled_m] =
        [track.course().length_m(), unused_m, filled_m].map(|it| it.round() as u32);
    if args.json {
        return output::line(json!({
            "name": name, "length_m": length_m, "features": features, "scenery": Digest::of(&bytes),
            "smoothed": is_smoothed, "unused_m": unused_m, "filled_m": filled_m,
        }));
    }
    output::line(format!("{}: {}", output::printable(name), summary(track)))?;
    changes(&imported).into_iter().try_for_each(output::line)
}

pub fn summary(track: &Track) -> String {
    let (length_m, features) = (track.course().length_m().round(), track.details().features.len());
    format!("a lap of {length_m} m, with {features} berms, jumps and bumps")
}

/// What the import changed that its user might not expect, a sentence each.
pub fn changes(imported: &Imported) -> Vec<String> {
    let [unused_m, filled_m] = [imported.unused_m, imported.filled_m].map(|it| it.round() as u32);
    let changes = [
        (imported.is_smoothed, "The line's jitter and stops were smoothed away.".into()),
        (
            unused_m > 0,
            format!("This is the line's first lap; its other {unused_m} m are not used."),
        ),
        (
            filled_m > 0,
            format!("Small gaps in the heightmap were filled under {filled_m} m of it."),
        ),
    ];
    changes.into_iter().filter_map(|(applies, change)| applies.then_some(change)).collect()
}
