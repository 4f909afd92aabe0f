//! Makes a map from the file that someone sends to the server.

use std::error::Error;

use bastide_cli::imports::{ImportRequest, Imported, Importer};
use bastide_urban::{Map, map::syntax::Radius};

use super::{
    map::{omitted, summary},
    syntax::{caption, left_out},
};
use crate::games::{PREVIEW_PX, label, setting};

const FILES: &str = "Give an OpenStreetMap extract (.osm.pbf, .osm, .osm.gz, .osm.bz2 or Overpass \
                     JSON), a Moving AI grid, or a finished map.";

pub fn importer() -> Importer {
    let hint = "The part of an extract to take, as WEST,SOUTH,EAST,NORTH in degrees.";
    Importer {
        files: FILES,
        most_files: 1,
        settings: vec![setting("bbox", "Box", hint, &[])],
        read,
    }
}

fn read(request: &ImportRequest) -> Result<Imported, Box<dyn Error>> {
    let (file, bounds) = (request.files.first().ok_or(FILES)?, request.setting("bbox")?);
    let title = request.name.clone().unwrap_or_else(|| label(&file.name));
    let (mut map, omissions) = Map::import_with_omissions(&file.bytes, &title, bounds)?;
    // A finished map comes with a name.
    if request.name.is_some() && map.details().name != title {
        map = map.renamed(&title);
    }
    let mut notes = vec![caption(map.syntax())];
    notes.extend(left_out(map.syntax()).into_iter().chain(omitted(&map, &omissions, bounds)));
    Ok(Imported {
        name: map.details().name.clone(),
        summary: summary(&map),
        notes,
        scenery: map.to_bytes(),
        preview: map.picture_of_integration(Radius::Global, PREVIEW_PX),
    })
}
