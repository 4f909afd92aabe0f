//! `map`: imports, draws, analyses and routes city maps.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bastide_cli::{
    files::{check_not_input, read_text, write_file},
    output,
};
use bastide_protocol::{Digest, limits};
use bastide_urban::{
    Map,
    map::route::shortest_m,
    map::{Bounds, Omissions, problems},
};
use serde_json::json;

use super::{
    import_map, read_map,
    syntax::{self, Analyse, Integration},
};

const PROBLEMS_BYTES: u64 = 16 << 20;
/// The user is told of a map that covers less than this share of `--bbox`.
const BOX_SHARE: f32 = 0.75;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Make a map for `--set map=FILE`
    Import(Import),
    /// Print the length of the shortest way for each problem of a Moving AI scenario
    Route {
        /// A town, a seed, or any file that `map import` reads or writes
        map: String,
        #[arg(long, value_name = "FILE")]
        scen: PathBuf,
        /// Print a JSON object for each problem
        #[arg(long)]
        json: bool,
    },
    /// Print a map's space syntax: its lines of sight, their integration, and its intelligibility
    Analyse(Analyse),
    /// Draw a map from above, with its streets coloured by integration
    Draw {
        /// millbrook, ashford, castlemere, a seed, or any file that `map import` reads or writes
        map: String,
        #[arg(short, long, value_name = "PNG")]
        output: PathBuf,
        /// What the streets are coloured by
        #[arg(long, value_enum, default_value_t = Integration::Global)]
        integration: Integration,
    },
}

#[derive(clap::Args)]
pub struct Import {
    /// An OpenStreetMap extract (.osm.pbf, .osm, .osm.gz, .osm.bz2 or Overpass JSON), or a Moving AI .map
    file: String,
    #[arg(short, long, value_name = "MAP")]
    output: PathBuf,
    /// The part of an extract to take, in degrees [default: all]
    #[arg(long, value_name = "WEST,SOUTH,EAST,NORTH", allow_hyphen_values = true)]
    bbox: Option<Bounds>,
    /// What players see it called [default: the file's name]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: Option<String>,
    /// Describe the map as a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(action: Action) -> Result<()> {
    match action {
        Action::Import(args) => import(&args),
        Action::Analyse(args) => syntax::run(&args),
        Action::Draw { map, output, integration } => {
            check_not_input(&output, [&map])?;
            let map = read_map(&map)?;
            let Some(radius) = integration.radius() else {
                return write_file(&output, &map.picture());
            };
            syntax::left_out(map.syntax()).inspect(|note| eprintln!("{note}"));
            write_file(&output, &map.picture_of_integration(radius, Map::PICTURE_PX))
        }
        Action::Route { map, scen, json } => {
            let (map, text) = (read_map(&map)?, read_text(&scen, PROBLEMS_BYTES)?);
            for problem in
                problems(&text, map.grid()).with_context(|| scen.display().to_string())?
            {
                output::line(match shortest_m(map.grid(), problem.start, problem.goal) {
                    length if json => json!({"length": length}).to_string(),
                    length => length.map_or("no way".into(), |length| format!("{length:.8}")),
                })?;
            }
            Ok(())
        }
    }
}

fn import(args: &Import) -> Result<()> {
    check_not_input(&args.output, [&args.file])?;
    let (map, omissions) = import_map(&args.file, args.name.as_deref(), args.bbox)?;
    let (bytes, most) = (map.to_bytes(), limits::SCENERY_BYTES);
    ensure!(
        bytes.len() <= most,
        "the map is over the limit of {most} bytes; choose a part with --bbox"
    );
    write_file(&args.output, &bytes)?;
    omitted(&map, &omissions, args.bbox).iter().for_each(|line| eprintln!("{line}"));

    let (it, cell_m, [width_m, height_m]) =
        (map.details(), map.grid().cell_m(), map.grid().extent_m().into());
    let (buildings, services, districts) = (it.buildings, it.services.len(), it.districts.len());
    output::line(if args.json {
        json!({
            "buildings": buildings, "services": services, "courtyards": it.courtyards,
            "doors": it.doors.len(), "districts": districts, "name": it.name, "credit": it.credit,
            "width_m": width_m, "height_m": height_m, "cell_m": cell_m, "scenery": Digest::of(&bytes),
        })
        .to_string()
    } else {
        output::printable(&format!("{}: {}", it.name, summary(&map)))
    })
}

pub fn summary(map: &Map) -> String {
    let (it, cell_m, [width_m, height_m]) =
        (map.details(), map.grid().cell_m(), map.grid().extent_m().into());
    let (buildings, services, districts) = (it.buildings, it.services.len(), it.districts.len());
    format!(
        "{width_m:.0} by {height_m:.0} m in cells of {cell_m} m, with {buildings} buildings, \
         {services} services and {districts} districts{}",
        it.credit.as_ref().map_or(String::new(), |it| format!(". {it}")),
    )
}

/// What of the file, or of the box that was asked for, is not on the map, a line each.
pub fn omitted(map: &Map, omissions: &Omissions, bounds: Option<Bounds>) -> Vec<String> {
    let [width_m, height_m] = map.grid().extent_m().into();
    let asked = bounds.map(Bounds::sides_m);
    let trimmed = asked.filter(|it| width_m * height_m < BOX_SHARE * it.x * it.y).map(|asked| {
        format!(
            "trimmed: the box is {:.0} by {:.0} m and the map {width_m:.0} by {height_m:.0} m, because \
             a map ends where the file's streets and buildings do; water and land beyond them are left out",
            asked.x, asked.y
        )
    });
    let left_out = omissions.iter().map(|(cause, count)| format!("left out: {cause}: {count}"));
    left_out.chain(trimmed).collect()
}
