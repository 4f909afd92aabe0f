//! Reads the XML encoding.

use std::{io::BufRead, str::FromStr};

use glam::DVec2;
use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

use super::{
    Bounds,
    bounds::place,
    element::{Element, Tags},
};
use crate::map::MapError;

const NO_MAP: &str = "it is not an OpenStreetMap extract (.osm.pbf, .osm or .osm.gz), a Moving AI \
                      grid or a map from `bastide map import`";

fn text(start: &BytesStart, key: &str) -> Option<String> {
    let attribute = start.try_get_attribute(key).ok()??;
    attribute.normalized_value(XmlVersion::Implicit1_0).ok().map(String::from)
}

fn number<T: FromStr>(start: &BytesStart, key: &str) -> Result<T, String> {
    let number = text(start, key).and_then(|text| text.trim().parse().ok());
    number.ok_or_else(|| format!("a {} has no number for its {key}", start.name().0))
}

/// The element that a tag begins. Editors keep deleted ones in their files.
fn begin(start: &BytesStart) -> Result<Option<Element>, String> {
    let is = |key, value| text(start, key).is_some_and(|it| it == value);
    let (id, tags) = (|| number(start, "id"), Tags::default());
    Ok(match start.name().0 {
        "node" | "way" | "relation" if is("action", "delete") || is("visible", "false") => None,
        "bounds" => {
            let [a, b, c, d] = ["minlon", "minlat", "maxlon", "maxlat"].map(|it| number(start, it));
            Bounds::of([a?, b?, c?, d?]).map(Element::Bounds)
        }
        "node" => {
            let place = place(DVec2::new(number(start, "lon")?, number(start, "lat")?));
            Some(Element::Node { id: id()?, place: place.ok_or("a node is off the globe")?, tags })
        }
        "way" => Some(Element::Way { id: id()?, nodes: Vec::new(), tags }),
        "relation" => Some(Element::Relation { id: id()?, ways: Vec::new(), tags }),
        _ => None,
    })
}

fn extend(element: &mut Element, child: &BytesStart) -> Result<(), String> {
    let word = |key| text(child, key).unwrap_or_default();
    match (child.name().0, element) {
        (
            "tag",
            Element::Node { tags, .. } | Element::Way { tags, .. } | Element::Relation { tags, .. },
        ) => tags.0.push((word("k"), word("v"))),
        ("nd", Element::Way { nodes, .. }) => nodes.push(number(child, "ref")?),
        ("member", Element::Relation { ways, .. }) if word("type") == "way" => {
            ways.push((number(child, "ref")?, word("role") == "inner"));
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn read(
    source: impl BufRead,
    take: &mut dyn FnMut(Element) -> Result<(), MapError>,
) -> Result<(), MapError> {
    let (mut reader, mut buffer) = (Reader::from_reader(source), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut depth, mut element) = (0, None);
    loop {
        buffer.clear();
        let (at, event) = (reader.buffer_position(), reader.read_event_into(&mut buffer));
        let damaged =
            |why| MapError(format!("the XML is cut off or damaged after byte {at}: {why}"));
        match event {
            Ok(Event::Start(start)) if depth > 0 || start.name().0 == "osm" => {
                depth += 1;
                match (depth, &mut element) {
                    (2, _) => element = begin(&start).map_err(damaged)?,
                    (3, Some(element)) => extend(element, &start).map_err(damaged)?,
                    _ => {}
                }
            }
            Ok(Event::Start(_) | Event::Eof) | Err(_) if depth == 0 => {
                return Err(MapError::new(NO_MAP));
            }
            Ok(Event::End(_)) if depth == 1 => return Ok(()),
            Ok(Event::End(_)) => {
                depth -= 1;
                element.take_if(|_| depth == 1).map_or(Ok(()), &mut *take)?;
            }
            Ok(Event::Eof) => return Err(damaged("it ends before </osm>".into())),
            Err(why) => return Err(damaged(why.to_string())),
            Ok(_) => {}
        }
    }
}
