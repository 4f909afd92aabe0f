//! Makes a track from the files that someone sends to the server.

use std::error::Error;

use bastide_cli::imports::{ImportFile, ImportRequest, Imported, Importer};
use bastide_motocross::{Track, track::Settings};

use super::track::{changes, named, pair, summary};
use crate::games::{PREVIEW_PX, label, setting};

const FILES: &str = "Give a heightmap (GeoTIFF, PNG, SRTM .hgt, ASCII or XYZ grid) with a centre \
                     line (GPX, TCX, KML, GeoJSON or CSV), or one finished track.";
const HEIGHTMAP_ENDINGS: [&str; 5] = [".tif", ".asc", ".hgt", ".xyz", ".png"];
const LINE_ENDINGS: [&str; 6] = [".gpx", ".tcx", ".kml", ".kmz", ".geojson", ".json"];

/// The keys are the flags of `track import`, by which its refusals ask for them.
pub fn importer() -> Importer {
    let settings = vec![
        setting("theme", "Surroundings", "Meadow by default.", &["meadow", "desert", "forest"]),
        setting("width-m", "Track width", "6 to 16 m, and 9 by default.", &[]),
        setting("jumps", "Jumps", "Built on the straights by default.", &["yes", "no"]),
        setting("cell-m", "Cell size", "A heightmap cell's width in metres.", &[]),
        setting("level-m", "Height unit", "The metres for each unit of height.", &[]),
        setting("no-data", "No-data value", "What marks a cell without a height.", &[]),
        setting("rgb", "Colour encoding", "Of a coloured picture.", &["terrain-rgb", "terrarium"]),
        setting("origin", "Origin", "X,Y of the heightmap's south-west corner.", &[]),
        setting("south-west", "South-west corner", "LON,LAT of that corner, in degrees.", &[]),
        setting("crs", "Heightmap's system", "Such as EPSG:27700, or a PROJ string.", &[]),
        setting("line-crs", "Line's system", "If it is neither degrees nor the heightmap's.", &[]),
        setting("columns", "Columns", "X,Y: a table's headings, or numbers from 1.", &[]),
        setting("part", "Line number", "Which line of a file that has several, from 1.", &[]),
    ];
    Importer { files: FILES, most_files: 2, settings, read }
}

fn read(request: &ImportRequest) -> Result<Imported, Box<dyn Error>> {
    let mut files = Vec::from_iter(&request.files);
    files.sort_by_key(|file| heightmap_rank(file));
    let (track, notes) = match files[..] {
        [line, heightmap] => {
            let settings = settings(request, heightmap, line)?;
            let imported = Track::import(&heightmap.bytes, &line.bytes, &settings)?;
            let notes = changes(&imported);
            (imported.track, notes)
        }
        [file] => (finished(file, request.name.as_deref())?, Vec::new()),
        _ => return Err(FILES.into()),
    };
    Ok(Imported {
        name: track.details().name.clone(),
        summary: summary(&track),
        notes,
        scenery: track.course().to_bytes(),
        preview: track.picture_within(PREVIEW_PX),
    })
}

/// Greater for the heightmap than for the line: by its name, or else by its size.
fn heightmap_rank(file: &ImportFile) -> (bool, bool, usize) {
    let name = file.name.to_lowercase();
    let has = |endings: &[&str]| endings.iter().any(|ending| name.contains(ending));
    (has(&HEIGHTMAP_ENDINGS), !has(&LINE_ENDINGS), file.bytes.len())
}

fn finished(file: &ImportFile, name: Option<&str>) -> Result<Track, Box<dyn Error>> {
    let track = Track::from_bytes(&file.bytes).map_err(|why| match heightmap_rank(file) {
        (true, ..) => "a heightmap needs a centre line; add that file".into(),
        (_, false, _) => "a centre line needs a heightmap; add that file".into(),
        _ if file.name.ends_with(".track") => why.to_string(),
        _ => "it is not a finished track; if it is a heightmap or a line, add the other".into(),
    })?;
    Ok(match name.filter(|name| *name != track.details().name) {
        Some(name) => track.renamed(name)?,
        None => track,
    })
}

fn settings(
    request: &ImportRequest,
    heightmap: &ImportFile,
    line: &ImportFile,
) -> Result<Settings, String> {
    let mut settings = Settings::default();
    settings.name = request.name.clone().unwrap_or_else(|| label(&line.name));
    settings.heightmap_name.clone_from(&heightmap.name);
    settings.cell_m = request.setting("cell-m")?;
    settings.level_m = request.setting("level-m")?;
    settings.no_data = request.setting("no-data")?;
    settings.rgb = request.setting_by("rgb", named)?;
    settings.origin = request.setting_by("origin", pair)?;
    settings.south_west = request.setting_by("south-west", pair)?;
    settings.crs = request.setting("crs")?;
    settings.line_crs = request.setting("line-crs")?;
    settings.columns = request.setting_by("columns", pair)?;
    settings.part = request.setting("part")?;
    settings.width_m = request.setting("width-m")?.unwrap_or(settings.width_m);
    settings.jumps = request.setting_by("jumps", is_yes)?.unwrap_or(settings.jumps);
    settings.theme = request.setting_by("theme", named)?.unwrap_or(settings.theme);
    Ok(settings)
}

fn is_yes(text: &str) -> Result<bool, &'static str> {
    matches!(text, "yes" | "no").then_some(text == "yes").ok_or("give yes or no")
}
