//! Reads the lines of a GeoJSON file.

use serde_json::Value;

use super::{System, Vertex, are_degrees};
use crate::track::import::file::quoted;

/// The lines and polygons of a file, and its lone points, which are used if it has nothing else.
#[derive(Default)]
struct Found {
    lines: Vec<Vec<Vertex>>,
    points: Vec<Vertex>,
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn vertex(position: &Value) -> Result<Vertex, String> {
    match [0, 1].map(|axis| position[axis].as_f64()) {
        [Some(x), Some(y)] => Ok(Vertex { at: [x, y], line: None }),
        _ => Err(format!("the position {} is not two numbers", quoted(&position.to_string()))),
    }
}

fn line(positions: &Value) -> Result<Vec<Vertex>, String> {
    items(positions).iter().map(vertex).collect()
}

impl Found {
    fn add(&mut self, object: &Value) -> Result<(), String> {
        let coordinates = &object["coordinates"];
        match object["type"].as_str().unwrap_or_default() {
            "FeatureCollection" => {
                items(&object["features"]).iter().try_for_each(|it| self.add(it))?
            }
            "GeometryCollection" => {
                items(&object["geometries"]).iter().try_for_each(|it| self.add(it))?;
            }
            "Feature" if object["geometry"].is_null() => {}
            "Feature" => self.add(&object["geometry"])?,
            "Point" => self.points.push(vertex(coordinates)?),
            "MultiPoint" => self.points.extend(line(coordinates)?),
            "LineString" => self.lines.push(line(coordinates)?),
            "Polygon" => self.lines.push(line(&coordinates[0])?),
            kind @ ("MultiLineString" | "MultiPolygon") => {
                for part in items(coordinates) {
                    self.lines.push(line(if kind == "MultiPolygon" { &part[0] } else { part })?);
                }
            }
            "" => return Err("it is JSON, but not GeoJSON".into()),
            kind => return Err(format!("{} is not a type that GeoJSON has", quoted(kind))),
        }
        Ok(())
    }
}

pub(super) fn read(text: &str) -> Result<(Vec<Vec<Vertex>>, System), String> {
    let file: Value = serde_json::from_str(text)
        .map_err(|why| format!("the JSON is cut off or damaged: {why}"))?;
    let mut found = Found::default();
    found.add(&file)?;
    let lines = if found.lines.is_empty() { vec![found.points] } else { found.lines };
    let points: Vec<_> = lines.iter().flatten().map(|it| it.at).collect();
    // A GIS writes a layer in the layer's own coordinates, and does not always name them.
    let system = match file["crs"]["properties"]["name"].as_str() {
        Some(name) if name.ends_with("CRS84") || name.ends_with(":4326") => System::Degrees,
        Some(name) => System::Named(name.into()),
        None if are_degrees(&points, 5.0) => System::Degrees,
        None => System::Plane { unit_m: None },
    };
    Ok((lines, system))
}
