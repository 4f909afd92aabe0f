//! Reads the lines of a GPX, TCX or KML file.

use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

use super::{Vertex, check_count};
use crate::track::import::{file::quoted, number::coordinate};

/// The deepest nesting of elements.
const DEPTH: usize = 100;

/// What a file holds, of which the first kind that it has is used.
#[derive(Default)]
struct Found {
    tracks: Vec<Vec<Vertex>>,
    routes: Vec<Vec<Vertex>>,
    waypoints: Vec<Vertex>,
    /// A TCX point's longitude and latitude, which are two elements.
    position: [Option<f64>; 2],
    count: usize,
}

fn degrees(word: &str, line: u64) -> Result<f64, String> {
    coordinate(word.trim(), None)
        .ok_or_else(|| format!("line {line}: {} is not a number", quoted(word)))
}

fn gpx_point(element: &BytesStart, line: u64) -> Result<Vertex, String> {
    let get = |key| match element.try_get_attribute(key) {
        Ok(Some(attribute)) => degrees(&attribute.value, line),
        _ => Err(format!("line {line}: a point has no {key}")),
    };
    Ok(Vertex { at: [get("lon")?, get("lat")?], line: Some(line) })
}

/// A longitude and a latitude, which a height may follow.
fn kml_point(tuple: &str, separator: char, line: u64) -> Result<Vertex, String> {
    let mut words = tuple.split(separator).filter(|it| !it.is_empty());
    let (Some(longitude), Some(latitude)) = (words.next(), words.next()) else {
        return Err(format!("line {line}: {} is not a longitude and a latitude", quoted(tuple)));
    };
    Ok(Vertex { at: [degrees(longitude, line)?, degrees(latitude, line)?], line: Some(line) })
}

impl Found {
    fn add(&mut self, parent: &str, vertex: Vertex) -> Result<(), String> {
        let line = match parent {
            "wpt" | "Point" => Some(&mut self.waypoints),
            "rtept" => self.routes.last_mut(),
            _ => self.tracks.last_mut(),
        };
        line.into_iter().for_each(|it| it.push(vertex));
        self.count += 1;
        check_count(self.count)
    }

    /// The segments of a GPX track and the laps of a TCX activity are one line.
    fn start(&mut self, element: &BytesStart, path: &[String], line: u64) -> Result<(), String> {
        let is_kml = path[0] == "kml";
        match path[path.len() - 1].as_str() {
            "trk" | "Activity" | "Course" | "LineString" | "outerBoundaryIs" => {
                self.tracks.push(Vec::new());
            }
            "Track" if is_kml => self.tracks.push(Vec::new()),
            "rte" => self.routes.push(Vec::new()),
            name @ ("trkpt" | "rtept" | "wpt") => self.add(name, gpx_point(element, line)?)?,
            _ => {}
        }
        Ok(())
    }

    /// Takes the text of the element that ends `path`, which began on `line`.
    fn end(&mut self, path: &[String], text: &str, line: u64) -> Result<(), String> {
        let last = |back: usize| path.iter().rev().nth(back).map_or("", String::as_str);
        match (last(1), last(0)) {
            (_, "coordinates") if last(2) == "innerBoundaryIs" => {}
            (parent @ ("Point" | "LineString" | "LinearRing"), "coordinates") => {
                for (row, line) in text.lines().zip(line..) {
                    for tuple in row.replace(", ", ",").split_whitespace() {
                        self.add(parent, kml_point(tuple, ',', line)?)?;
                    }
                }
            }
            ("Track", "coord") => self.add("Track", kml_point(text.trim(), ' ', line)?)?,
            ("Position", "LongitudeDegrees") => self.position[0] = Some(degrees(text, line)?),
            ("Position", "LatitudeDegrees") => self.position[1] = Some(degrees(text, line)?),
            (parent, "Position") => match std::mem::take(&mut self.position) {
                _ if parent != "Trackpoint" => {}
                [Some(x), Some(y)] => self.add(parent, Vertex { at: [x, y], line: Some(line) })?,
                _ => return Err(format!("line {line}: a point lacks its longitude or latitude")),
            },
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn read(xml: &str) -> Result<Vec<Vec<Vertex>>, String> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut found, mut path, mut text) = (Found::default(), Vec::new(), String::new());
    let (mut line, mut start_line, mut counted) = (1, 1, 0);
    loop {
        let (event, read) = (reader.read_event(), reader.buffer_position() as usize);
        let passed = xml.as_bytes().get(counted..read).unwrap_or_default();
        (line, counted) = (line + passed.iter().filter(|it| **it == b'\n').count() as u64, read);
        match event.map_err(|why| format!("line {line}: the XML is cut off or damaged: {why}"))? {
            Event::Start(element) => {
                path.push(element.local_name().as_ref().to_owned());
                if !["gpx", "kml", "TrainingCenterDatabase"].contains(&path[0].as_str()) {
                    return Err(format!("it is XML of {}, not GPX, TCX or KML", quoted(&path[0])));
                }
                if path.len() > DEPTH {
                    return Err(format!("line {line}: it has more than {DEPTH} nested elements"));
                }
                found.start(&element, &path, line)?;
                (text, start_line) = (String::new(), line);
            }
            Event::Text(part) => text.push_str(&part),
            Event::CData(part) => text.push_str(&part),
            Event::End(_) => {
                found.end(&path, &text, start_line)?;
                path.pop();
            }
            Event::Eof if path.is_empty() => break,
            Event::Eof => return Err(format!("the XML is cut off at line {line}")),
            _ => {}
        }
    }
    let mut kinds = [found.tracks, found.routes, vec![found.waypoints]].into_iter();
    Ok(kinds.find(|lines| lines.iter().any(|it| !it.is_empty())).unwrap_or_default())
}
