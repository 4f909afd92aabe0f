//! Reads the JSON of Overpass and of the OpenStreetMap API, an element at a time.

use std::{
    collections::BTreeMap,
    fmt,
    io::{BufRead, BufReader, ErrorKind},
};

use glam::{DVec2, IVec2};
use quick_xml::encoding::DecodingReader;
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::{
    Bounds,
    bounds::place,
    element::{Course, Element, Member, Record, Sink, Tags},
    error::{ExtractError, excerpt},
};

#[derive(Deserialize)]
struct JsonBounds {
    minlon: f64,
    minlat: f64,
    maxlon: f64,
    maxlat: f64,
}

#[derive(Deserialize)]
struct Point {
    lon: Option<f64>,
    lat: Option<f64>,
}

#[derive(Deserialize)]
struct JsonMember {
    #[serde(rename = "type")]
    kind: String,
    #[serde(rename = "ref")]
    id: i64,
    role: Option<String>,
    geometry: Option<Vec<Option<Point>>>,
}

#[derive(Deserialize)]
struct JsonElement {
    #[serde(rename = "type")]
    kind: Option<String>,
    id: Option<i64>,
    version: Option<u32>,
    visible: Option<bool>,
    lon: Option<f64>,
    lat: Option<f64>,
    tags: Option<BTreeMap<String, Option<String>>>,
    nodes: Option<Vec<i64>>,
    geometry: Option<Vec<Option<Point>>>,
    members: Option<Vec<JsonMember>>,
    /// The API's last element, if it failed while it answered.
    error: Option<String>,
}

fn optional_place(point: Point) -> Result<Option<IVec2>, ExtractError> {
    let damaged = |why| ExtractError::damaged("JSON", why);
    match (point.lon, point.lat) {
        (None, None) => Ok(None),
        (Some(lon), Some(lat)) => {
            place(DVec2::new(lon, lat)).map(Some).ok_or_else(|| damaged("a node is off the globe"))
        }
        _ => Err(damaged("a node lacks its lat or its lon")),
    }
}

fn places(geometry: Option<Vec<Option<Point>>>) -> Result<Vec<Option<IVec2>>, ExtractError> {
    geometry.into_iter().flatten().map(|point| point.map_or(Ok(None), optional_place)).collect()
}

fn convert(it: JsonElement) -> Result<Option<Element>, ExtractError> {
    if let Some(error) = it.error {
        return Err(ExtractError::Remark(excerpt(&error)));
    }
    let lacks = |what| ExtractError::damaged("JSON", format_args!("an element has no {what}"));
    let kind = it.kind.ok_or_else(|| lacks("type"))?;
    if !matches!(kind.as_str(), "node" | "way" | "relation") {
        // Overpass also gives areas, counts and what a query made up, which have no geometry.
        let why = format_args!("{kind:?} is not node, way or relation");
        let has_geometry = it.lat.is_some() || it.nodes.is_some() || it.members.is_some();
        return if has_geometry { Err(ExtractError::damaged("JSON", why)) } else { Ok(None) };
    }
    let mut tags = Tags::default();
    it.tags
        .iter()
        .flatten()
        .for_each(|(key, value)| tags.insert(key, value.as_deref().unwrap_or_default()));
    let (id, version) = (it.id.ok_or_else(|| lacks("id"))?, it.version.unwrap_or(0));
    let record = Record { id, version, is_deleted: it.visible == Some(false), tags, body: () };
    let member = |it: JsonMember| {
        let is_inner = it.role.as_deref() == Some("inner");
        Ok(Member { way: it.id, is_inner, places: places(it.geometry)? })
    };
    Ok(Some(match kind.as_str() {
        "node" => Element::Node(record.with(optional_place(Point { lon: it.lon, lat: it.lat })?)),
        "way" => {
            let (nodes, places) = (it.nodes.unwrap_or_default(), places(it.geometry)?);
            Element::Way(record.with(Course { nodes, places }))
        }
        _ => {
            let ways = it.members.into_iter().flatten().filter(|member| member.kind == "way");
            Element::Relation(record.with(ways.map(member).collect::<Result<_, ExtractError>>()?))
        }
    }))
}

/// Visits the outermost object, and the list of elements in it.
struct Answer<'a> {
    take: Sink<'a>,
    /// Serde's errors hold only text, so ours waits here.
    failure: Option<ExtractError>,
}

impl Answer<'_> {
    fn check<E: Error>(&mut self, result: Result<(), ExtractError>) -> Result<(), E> {
        result.map_err(|failure| E::custom(self.failure.insert(failure)))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Answer<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, elements: D) -> Result<(), D::Error> {
        elements.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for &mut Answer<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of elements")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element()? {
            let taken = convert(element).and_then(|it| it.map_or(Ok(()), &mut *self.take));
            self.check(taken)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut has_elements = false;
        while let Some(key) = fields.next_key::<String>()? {
            has_elements |= key == "elements";
            let result = match key.as_str() {
                "elements" => fields.next_value_seed(&mut *self).map(Ok)?,
                "bounds" => {
                    let it: Option<JsonBounds> = fields.next_value()?;
                    it.and_then(|it| Bounds::of([it.minlon, it.minlat, it.maxlon, it.maxlat]))
                        .map_or(Ok(()), |bounds| (self.take)(Element::Bounds(bounds)))
                }
                "remark" => {
                    let remark: Option<String> = fields.next_value()?;
                    ExtractError::check_remark(&remark.unwrap_or_default())
                }
                "features" => Err(ExtractError::OtherKind("GeoJSON")),
                _ => fields.next_value().map(|IgnoredAny| Ok(()))?,
            };
            self.check(result)?;
        }
        self.check(if has_elements { Ok(()) } else { Err(ExtractError::Unknown) })
    }
}

pub(super) fn read(source: impl BufRead, take: Sink) -> Result<(), ExtractError> {
    let mut text = BufReader::new(DecodingReader::new(source));
    let mut answer = Answer { take, failure: None };
    let mut json = serde_json::Deserializer::from_reader(&mut text);
    let parsed = json.deserialize_map(&mut answer).and_then(|()| json.end());
    parsed.map_err(|why| match (answer.failure, why.io_error_kind()) {
        (Some(failure), _) => failure,
        (_, Some(ErrorKind::InvalidData)) => {
            ExtractError::WrongEncoding(text.get_ref().encoding().name())
        }
        _ => ExtractError::damaged("JSON", why),
    })
}
