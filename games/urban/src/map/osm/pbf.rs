//! Reads the PBF encoding.

use glam::DVec2;
use osmpbf::{BlobDecode, BlobReader, RelMemberType};

use super::{
    Bounds,
    bounds::place,
    element::{Element, Tags},
};
use crate::map::MapError;

const FEATURES: [&str; 2] = ["OsmSchema-V0.6", "DenseNodes"];

pub(super) fn is_pbf(bytes: &[u8]) -> bool {
    bytes.array_windows().take(16).any(|window| window == b"OSMHeader")
}

fn tags<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Tags {
    Tags(pairs.map(|(key, value)| (key.into(), value.into())).collect())
}

fn convert(element: osmpbf::Element) -> Option<Element> {
    let node =
        |id, lon, lat, tags| Some(Element::Node { id, place: place(DVec2::new(lon, lat))?, tags });
    match element {
        osmpbf::Element::Node(it) => node(it.id(), it.lon(), it.lat(), tags(it.tags())),
        osmpbf::Element::DenseNode(it) => node(it.id(), it.lon(), it.lat(), tags(it.tags())),
        osmpbf::Element::Way(it) => {
            Some(Element::Way { id: it.id(), nodes: it.refs().collect(), tags: tags(it.tags()) })
        }
        osmpbf::Element::Relation(it) => {
            let ways = it.members().filter(|member| member.member_type == RelMemberType::Way);
            let ways = ways.map(|way| (way.member_id, way.role().is_ok_and(|it| it == "inner")));
            Some(Element::Relation { id: it.id(), ways: ways.collect(), tags: tags(it.tags()) })
        }
    }
}

pub(super) fn read(
    mut bytes: &[u8],
    take: &mut dyn FnMut(Element) -> Result<(), MapError>,
) -> Result<(), MapError> {
    let damaged = |why| MapError(format!("the PBF file is cut off or damaged ({why})"));
    while !bytes.is_empty() {
        // The library takes a file that ends inside a block's length for a whole one.
        let blob = BlobReader::new(&mut bytes).next();
        let blob = blob.ok_or_else(|| MapError::new("the PBF file is cut off"))?;
        match blob.map_err(damaged)?.decode().map_err(damaged)? {
            BlobDecode::OsmHeader(header) => {
                let mut features = header.required_features().iter();
                if let Some(feature) = features.find(|it| !FEATURES.contains(&it.as_str())) {
                    return Err(MapError(format!(
                        "the PBF file needs {feature:.48?}; use a plain extract"
                    )));
                }
                // The box is finer here than in XML, to which converters cut it off.
                let cut = |degrees: f64| ((degrees * 1e9).round() / 100.0).trunc() / 1e7;
                let bounds =
                    header.bbox().map(|it| [it.left, it.bottom, it.right, it.top].map(cut));
                let bounds = bounds.and_then(Bounds::of);
                bounds.map(Element::Bounds).map_or(Ok(()), &mut *take)?;
            }
            BlobDecode::OsmData(block) => {
                block.elements().filter_map(convert).try_for_each(&mut *take)?
            }
            BlobDecode::Unknown(_) => {}
        }
    }
    Ok(())
}
