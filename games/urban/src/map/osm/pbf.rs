//! Reads the PBF encoding.

use std::io::{BufRead, Read};

use flate2::read::ZlibDecoder;
use glam::{DVec2, IVec2};
use prost::Message;
use ruzstd::decoding::StreamingDecoder;

use super::{
    Bounds,
    bounds::place,
    element::{Course, Element, Member, Record, Sink, Tags},
    error::{ExtractError, excerpt},
    pbf_schema::{
        Blob, BlobHeader, DenseNodes, HeaderBlock, Info, Node, PrimitiveBlock, PrimitiveGroup,
        Relation, Way,
    },
    source::UNPACKED_BYTES,
};

const FEATURES: [&str; 4] =
    ["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays", "HistoricalInformation"];
/// The format's own limit.
const BLOCK_BYTES: u64 = 32 << 20;

pub(super) fn is_pbf(bytes: &[u8]) -> bool {
    bytes.array_windows().take(16).any(|window| window == b"OSMHeader")
}

fn damaged(why: impl ToString) -> ExtractError {
    ExtractError::damaged("PBF file", why)
}

fn decode<T: Message + Default>(bytes: &[u8]) -> Result<T, ExtractError> {
    T::decode(bytes).map_err(damaged)
}

fn check_size(bytes: u64) -> Result<usize, ExtractError> {
    let too_large = ExtractError::ElementTooLarge(BLOCK_BYTES);
    (bytes <= BLOCK_BYTES).then_some(bytes as usize).ok_or(too_large)
}

fn next_message<T: Message + Default>(source: impl Read, size: u32) -> Result<T, ExtractError> {
    let bytes = read_block(source.take(size.into()))?;
    match bytes.len() == size as usize {
        true => decode(&bytes),
        false => Err(damaged("it ends inside a block")),
    }
}

fn read_block(source: impl Read) -> Result<Vec<u8>, ExtractError> {
    let mut bytes = Vec::new();
    source.take(BLOCK_BYTES + 1).read_to_end(&mut bytes).map_err(damaged)?;
    check_size(bytes.len() as u64).map(|_| bytes)
}

fn unpack(blob: Blob) -> Result<Vec<u8>, ExtractError> {
    match blob {
        Blob { raw: Some(bytes), .. } => Ok(bytes),
        Blob { zlib: Some(bytes), .. } => read_block(ZlibDecoder::new(&bytes[..])),
        Blob { zstd: Some(bytes), .. } => {
            read_block(StreamingDecoder::new(&bytes[..]).map_err(damaged)?)
        }
        Blob { lz4: Some(bytes), raw_size, .. } => {
            lz4_flex::block::decompress(&bytes, check_size(raw_size.into())?).map_err(damaged)
        }
        Blob { lzma: Some(_), .. } => Err(ExtractError::Feature("LZMA".into())),
        _ => Err(ExtractError::Feature("an unknown compression".into())),
    }
}

fn header(header: HeaderBlock, take: Sink) -> Result<(), ExtractError> {
    let mut features = header.required_features.iter();
    if let Some(feature) = features.find(|it| !FEATURES.contains(&it.as_str())) {
        return Err(ExtractError::Feature(excerpt(feature)));
    }
    // The box is finer here than in XML, to which converters cut it off.
    let cut = |nanodegrees: i64| (nanodegrees / 100) as f64 / 1e7;
    let bounds =
        header.bbox.and_then(|it| Bounds::of([it.left, it.bottom, it.right, it.top].map(cut)));
    bounds.map(Element::Bounds).map_or(Ok(()), take)
}

fn sums(steps: &[i64]) -> impl Iterator<Item = i64> {
    steps.iter().scan(0i64, |sum, &step| {
        *sum = sum.wrapping_add(step);
        Some(*sum)
    })
}

/// What the elements of a block share.
struct Block {
    strings: Vec<String>,
    /// In nanodegrees.
    granularity: f64,
    offset: DVec2,
}

impl Block {
    fn string(&self, index: u32) -> Result<&str, ExtractError> {
        let string = self.strings.get(index as usize);
        string.map(String::as_str).ok_or_else(|| damaged("a string is not in its table"))
    }

    /// Osmium puts a node of which it has no location off the globe.
    fn place(&self, (lon, lat): (i64, i64)) -> Option<IVec2> {
        place((self.offset + DVec2::new(lon as f64, lat as f64) * self.granularity) / 1e9)
    }

    fn record(
        &self,
        id: i64,
        info: Option<Info>,
        pairs: impl Iterator<Item = (u32, u32)>,
    ) -> Result<Record<()>, ExtractError> {
        let (mut tags, info) = (Tags::default(), info.unwrap_or_default());
        for (key, value) in pairs {
            tags.insert(self.string(key)?, self.string(value)?);
        }
        let version = info.version.try_into().unwrap_or(0);
        Ok(Record { id, version, is_deleted: info.visible == Some(false), tags, body: () })
    }

    fn dense(&self, nodes: DenseNodes, take: Sink) -> Result<(), ExtractError> {
        if [&nodes.lon_steps, &nodes.lat_steps].iter().any(|it| it.len() != nodes.id_steps.len()) {
            return Err(damaged("its nodes and their places differ in number"));
        }
        let (infos, mut words) =
            (nodes.info.unwrap_or_default(), nodes.keys_and_values.into_iter());
        let places = sums(&nodes.lon_steps).zip(sums(&nodes.lat_steps));
        for (index, (id, at)) in sums(&nodes.id_steps).zip(places).enumerate() {
            let version = infos.versions.get(index).copied().unwrap_or(0);
            let info = Info { version, visible: infos.visible.get(index).copied() };
            let pairs =
                std::iter::from_fn(|| Some((words.next().filter(|&key| key != 0)?, words.next()?)));
            take(Element::Node(self.record(id, Some(info), pairs)?.with(self.place(at))))?;
        }
        Ok(())
    }

    fn group(&self, group: PrimitiveGroup, take: Sink) -> Result<(), ExtractError> {
        let pairs = |keys: Vec<u32>, values: Vec<u32>| keys.into_iter().zip(values);
        for bytes in group.nodes {
            let it: Node = decode(&bytes)?;
            let record = self.record(it.id, it.info, pairs(it.keys, it.values))?;
            take(Element::Node(record.with(self.place((it.lon, it.lat)))))?;
        }
        group.dense.map_or(Ok(()), |nodes| self.dense(nodes, take))?;
        for bytes in group.ways {
            let it: Way = decode(&bytes)?;
            let places = sums(&it.lon_steps).zip(sums(&it.lat_steps)).map(|at| self.place(at));
            let course = Course { nodes: sums(&it.node_steps).collect(), places: places.collect() };
            take(Element::Way(
                self.record(it.id, it.info, pairs(it.keys, it.values))?.with(course),
            ))?;
        }
        for bytes in group.relations {
            let (it, mut members): (Relation, _) = (decode(&bytes)?, Vec::new());
            for ((way, role), kind) in sums(&it.member_steps).zip(it.roles).zip(it.kinds) {
                let is_inner = self.string(role)? == "inner";
                members.extend((kind == 1).then(|| Member { way, is_inner, places: Vec::new() }));
            }
            let record = self.record(it.id, it.info, pairs(it.keys, it.values))?;
            take(Element::Relation(record.with(members)))?;
        }
        Ok(())
    }
}

fn data(data: PrimitiveBlock, take: Sink) -> Result<(), ExtractError> {
    let strings = data.strings.unwrap_or_default().strings.into_iter();
    let block = Block {
        strings: strings.map(|it| String::from_utf8_lossy(&it).into()).collect(),
        granularity: data.granularity.unwrap_or(100).into(),
        offset: DVec2::new(data.lon_offset as f64, data.lat_offset as f64),
    };
    data.groups.iter().try_for_each(|group| block.group(decode(group)?, take))
}

pub(super) fn read(mut source: impl BufRead, take: Sink) -> Result<(), ExtractError> {
    let mut unpacked_bytes = 0;
    while !source.fill_buf().map_err(damaged)?.is_empty() {
        let mut size = [0; 4];
        source.read_exact(&mut size).map_err(damaged)?;
        let label: BlobHeader = next_message(&mut source, u32::from_be_bytes(size))?;
        let bytes = unpack(next_message(&mut source, label.size)?)?;
        unpacked_bytes += bytes.len() as u64;
        if unpacked_bytes > UNPACKED_BYTES {
            return Err(ExtractError::UnpacksTooFar(UNPACKED_BYTES));
        }
        match label.kind.as_str() {
            "OSMHeader" => header(decode(&bytes)?, take)?,
            "OSMData" => data(decode(&bytes)?, take)?,
            _ => {}
        }
    }
    Ok(())
}
