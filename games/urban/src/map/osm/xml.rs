//! Reads the XML encoding.

use std::{borrow::Cow, io::BufRead, str::FromStr};

use glam::{DVec2, IVec2};
use quick_xml::{
    Reader, XmlVersion,
    encoding::DecodingReader,
    events::{BytesDecl, BytesStart, Event},
};

use super::{
    Bounds,
    bounds::place,
    element::{Course, Element, Member, Record, Sink},
    error::{ExtractError, excerpt},
};

fn text<'a>(start: &'a BytesStart, key: &str) -> Result<Option<Cow<'a, str>>, String> {
    let attribute = start.try_get_attribute(key).map_err(|why| why.to_string())?;
    let value = attribute.map(|it| it.normalized_value(XmlVersion::Implicit1_0));
    value.transpose().map_err(|why| why.to_string())
}

fn is(start: &BytesStart, key: &str, value: &str) -> Result<bool, String> {
    Ok(text(start, key)?.is_some_and(|it| it == value))
}

fn no_number(start: &BytesStart, key: &str) -> String {
    format!("a {} has no number for its {key}", start.name().0)
}

fn optional<T: FromStr>(start: &BytesStart, key: &str) -> Result<Option<T>, String> {
    text(start, key)?.map(|text| text.trim().parse().map_err(|_| no_number(start, key))).transpose()
}

fn number<T: FromStr>(start: &BytesStart, key: &str) -> Result<T, String> {
    optional(start, key)?.ok_or_else(|| no_number(start, key))
}

/// A deleted node has no place, nor has a point that Overpass clipped.
fn optional_place(start: &BytesStart) -> Result<Option<IVec2>, String> {
    match (optional(start, "lon")?, optional(start, "lat")?) {
        (None, None) => Ok(None),
        (Some(lon), Some(lat)) => {
            place(DVec2::new(lon, lat)).map(Some).ok_or_else(|| "a node is off the globe".into())
        }
        (lon, _) => Err(no_number(start, if lon.is_none() { "lon" } else { "lat" })),
    }
}

fn record<T>(start: &BytesStart, body: T) -> Result<Record<T>, String> {
    Ok(Record {
        id: number(start, "id")?,
        version: optional(start, "version").unwrap_or_default().unwrap_or(0),
        is_deleted: is(start, "action", "delete")? || is(start, "visible", "false")?,
        tags: Default::default(),
        body,
    })
}

/// The element that a child of the root begins.
fn begin(start: &BytesStart) -> Result<Option<Element>, String> {
    Ok(match start.name().0 {
        "bounds" => {
            let [a, b, c, d] = ["minlon", "minlat", "maxlon", "maxlat"].map(|it| number(start, it));
            Bounds::of([a?, b?, c?, d?]).map(Element::Bounds)
        }
        // Osmosis's way to write it.
        "bound" => text(start, "box")?
            .and_then(|text| Bounds::numbers(&text))
            .and_then(|[south, west, north, east]| Bounds::of([west, south, east, north]))
            .map(Element::Bounds),
        "node" => Some(Element::Node(record(start, optional_place(start)?)?)),
        "way" => Some(Element::Way(record(start, Course::default())?)),
        "relation" => Some(Element::Relation(record(start, Vec::new())?)),
        _ => None,
    })
}

/// The state of the reading, between one event and the next.
#[derive(Default)]
struct Document {
    depth: usize,
    has_root: bool,
    element: Option<Element>,
    is_in_way_member: bool,
    /// The text so far of a server's `remark` or `error`.
    remark: Option<String>,
}

impl Document {
    fn extend(&mut self, child: &BytesStart) -> Result<(), String> {
        let Some(element) = &mut self.element else { return Ok(()) };
        match (self.depth, child.name().0, element) {
            (
                3,
                "tag",
                Element::Node(Record { tags, .. })
                | Element::Way(Record { tags, .. })
                | Element::Relation(Record { tags, .. }),
            ) => {
                let [key, value] = ["k", "v"].map(|it| text(child, it));
                tags.insert(&key?.unwrap_or_default(), &value?.unwrap_or_default());
            }
            (3, "nd", Element::Way(Record { body, .. })) => {
                body.nodes.extend(optional::<i64>(child, "ref")?);
                body.places.push(optional_place(child)?);
            }
            (3, "member", Element::Relation(Record { body, .. })) => {
                self.is_in_way_member = is(child, "type", "way")?;
                if self.is_in_way_member {
                    let (way, is_inner) = (number(child, "ref")?, is(child, "role", "inner")?);
                    body.push(Member { way, is_inner, places: Vec::new() });
                }
            }
            (4, "nd", Element::Relation(Record { body, .. })) if self.is_in_way_member => {
                if let Some(member) = body.last_mut() {
                    member.places.push(optional_place(child)?);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, start: &BytesStart, at: u64) -> Result<(), ExtractError> {
        self.depth += 1;
        match (self.depth, start.name().0) {
            (1, "osm") => self.has_root = true,
            (1, "osmChange" | "osmAugmentedDiff") | (2, "action") => {
                return Err(ExtractError::Changes);
            }
            (1, "html" | "HTML") => return Err(ExtractError::OtherKind("a web page")),
            (1, _) => return Err(ExtractError::Unknown),
            (2, "remark") => self.remark = Some(String::new()),
            (2, "error") => self.remark = Some("error: ".into()),
            (2, _) => self.element = begin(start).map_err(|why| damaged(at, why))?,
            _ => self.extend(start).map_err(|why| damaged(at, why))?,
        }
        Ok(())
    }

    fn end(&mut self, take: Sink) -> Result<(), ExtractError> {
        self.depth = self.depth.saturating_sub(1);
        if self.depth == 1 {
            self.remark.take().map_or(Ok(()), |it| ExtractError::check_remark(&it))?;
            self.element.take().map_or(Ok(()), take)?;
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        self.remark.iter_mut().for_each(|remark| remark.push_str(text));
    }
}

fn damaged(at: u64, why: impl std::fmt::Display) -> ExtractError {
    ExtractError::damaged("XML", format_args!("after byte {at}, {why}"))
}

fn decode_as<R>(source: &mut DecodingReader<R>, declared: &BytesDecl) -> Result<(), ExtractError> {
    let Some(Ok(label)) = declared.encoding() else { return Ok(()) };
    let encoding =
        declared.encoder().ok_or_else(|| ExtractError::UnknownEncoding(excerpt(&label)))?;
    // The reader finds UTF-16 by itself, and panics if it is told anything after the first `>`.
    if encoding.is_ascii_compatible() && !declared.contains('>') {
        source.set_encoding(encoding);
    }
    Ok(())
}

pub(super) fn read(source: impl BufRead, take: Sink) -> Result<(), ExtractError> {
    let (mut reader, mut buffer) = (Reader::from_reader(DecodingReader::new(source)), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut document, mut is_first) = (Document::default(), true);
    loop {
        buffer.clear();
        let (at, event) = (reader.buffer_position(), reader.read_event_into(&mut buffer));
        let is_blank = matches!(&event, Ok(Event::Text(text)) if text.trim().is_empty());
        match event {
            Ok(Event::Decl(declared)) if is_first => decode_as(reader.get_mut(), &declared)?,
            Ok(Event::Start(start)) => document.start(&start, at)?,
            Ok(Event::End(_)) => document.end(take)?,
            Ok(Event::Text(text)) => document.text(&text),
            Ok(Event::CData(text)) => document.text(&text),
            Ok(Event::GeneralRef(name)) => {
                document.text(quick_xml::escape::resolve_xml_entity(&name).unwrap_or(" "));
            }
            Ok(Event::Eof) if document.has_root && document.depth == 0 => return Ok(()),
            Ok(Event::Eof) => return Err(damaged(at, "it ends before </osm>")),
            Ok(_) => {}
            Err(quick_xml::Error::Encoding(_)) => {
                return Err(ExtractError::WrongEncoding(reader.get_ref().encoding().name()));
            }
            Err(why) => return Err(damaged(at, why)),
        }
        is_first &= is_blank;
    }
}
