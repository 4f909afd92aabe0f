//! Reads a TIFF's cells, decoding only the strips or tiles that are wanted.

use std::io::Cursor;

use tiff::{
    ColorType, TiffError,
    decoder::{ChunkType, Decoder, DecodingResult, Limits},
    tags::Tag,
};

use super::{Raster, Window, check_sides, geo_keys::GeoKeys, pixel::Pixels};
use crate::track::import::RgbEncoding;

/// The most that one strip or tile takes. Some files are a single strip.
const CHUNK_BYTES: usize = 1 << 30;
const TAG_BYTES: usize = 64 << 20;
/// How far from the middle a picture is looked at for colour when it is opened.
const SAMPLE_CELLS: usize = 64;
const CONVERT: &str = "`gdal_translate -b 1 -ot Float32 -co COMPRESS=DEFLATE` converts it";

pub(super) type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

fn explain(error: TiffError) -> String {
    match error {
        TiffError::UnsupportedError(why) => {
            format!("this kind of TIFF is not read ({why}); {CONVERT}")
        }
        TiffError::LimitsExceeded => {
            format!("a strip or a tag of the TIFF is too large; {CONVERT}")
        }
        error => format!("the TIFF is cut off or damaged: {error}"),
    }
}

fn decoder(bytes: &[u8]) -> Result<Tiff<'_>, String> {
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (CHUNK_BYTES, CHUNK_BYTES);
    limits.ifd_value_size = TAG_BYTES;
    Ok(Decoder::new(Cursor::new(bytes)).map_err(explain)?.with_limits(limits))
}

pub(super) fn open(bytes: &[u8], encoding: Option<RgbEncoding>) -> Result<Raster<'_>, String> {
    let mut tiff = decoder(bytes)?;
    let (columns, rows) = tiff.dimensions().map_err(explain)?;
    let sides = [columns as usize, rows as usize];
    check_sides(sides)?;
    let pixels = pixels(&mut tiff, encoding)?;
    let keys = GeoKeys::read(&mut tiff).map_err(explain)?;
    let (globe, unit_m) = keys.globe();
    if pixels.is_rgb {
        // Its middle tells a coloured picture, before the user is asked what its shades mean.
        let middle =
            sides.map(|it| (it / 2).saturating_sub(SAMPLE_CELLS)..(it / 2 + SAMPLE_CELLS).min(it));
        cells(decoder(bytes)?, pixels, sides[0], &middle)?;
    }
    let is_picture = pixels.is_rgb || encoding.is_some() || pixels.bits == 8 && !keys.is_placed();
    let level = if is_picture { pixels.level()? } else { keys.level(unit_m) };
    let cells = move |window: &Window| cells(decoder(bytes)?, pixels, sides[0], window);
    let raster = Raster::new(sides, Box::new(cells));
    let to_map = keys.to_map()?.unwrap_or(raster.to_map);
    Ok(Raster { to_map, globe, unit_m, level, no_data: keys.no_data(), ..raster })
}

fn pixels(tiff: &mut Tiff, encoding: Option<RgbEncoding>) -> Result<Pixels, String> {
    let mut shorts = |tag| tiff.find_tag_unsigned_vec::<u16>(tag).map(Option::unwrap_or_default);
    let compression = shorts(Tag::Compression).map_err(explain)?;
    let is_planar = shorts(Tag::PlanarConfiguration).map_err(explain)? == [2];
    let has_alpha = matches!(shorts(Tag::ExtraSamples).map_err(explain)?[..], [1 | 2, ..]);
    let unread = match compression[..] {
        [6 | 7] => Some("JPEG"),
        [34887] => Some("LERC"),
        [34925] => Some("LZMA"),
        [50000] => Some("ZSTD"),
        [50001] => Some("WebP"),
        _ => None,
    };
    if let Some(name) = unread {
        return Err(format!("the TIFF is compressed with {name}, which is not read; {CONVERT}"));
    }
    let (is_rgb, has_alpha, bits) = match tiff.colortype().map_err(explain)? {
        ColorType::Gray(bits) => (false, false, bits),
        ColorType::Multiband { bit_depth, .. } => (false, has_alpha && !is_planar, bit_depth),
        ColorType::RGB(bits) if !is_planar => (true, false, bits),
        ColorType::RGBA(bits) if !is_planar => (true, true, bits),
        _ => return Err("it is a coloured picture, and a heightmap is grey".into()),
    };
    if ![8, 16, 32, 64].contains(&bits) {
        return Err(format!("a TIFF of {bits}-bit samples is not read; {CONVERT}"));
    }
    Ok(Pixels { is_rgb, has_alpha, bits, encoding })
}

/// The samples of one strip or tile.
struct Chunk(DecodingResult);

impl Chunk {
    fn sample(&self, index: usize) -> f32 {
        let sample = match &self.0 {
            DecodingResult::U8(it) => it.get(index).map(|&it| it.into()),
            DecodingResult::I8(it) => it.get(index).map(|&it| it.into()),
            DecodingResult::U16(it) => it.get(index).map(|&it| it.into()),
            DecodingResult::I16(it) => it.get(index).map(|&it| it.into()),
            DecodingResult::U32(it) => it.get(index).map(|&it| it as f32),
            DecodingResult::I32(it) => it.get(index).map(|&it| it as f32),
            DecodingResult::U64(it) => it.get(index).map(|&it| it as f32),
            DecodingResult::I64(it) => it.get(index).map(|&it| it as f32),
            DecodingResult::F16(it) => it.get(index).map(|&it| it.into()),
            DecodingResult::F32(it) => it.get(index).copied(),
            DecodingResult::F64(it) => it.get(index).map(|&it| it as f32),
        };
        sample.unwrap_or(f32::NAN)
    }
}

fn cells(
    mut tiff: Tiff,
    pixels: Pixels,
    columns: usize,
    [across, down]: &Window,
) -> Result<Vec<f32>, String> {
    let sizes = match tiff.get_chunk_type() {
        ChunkType::Strip => Tag::StripByteCounts,
        ChunkType::Tile => Tag::TileByteCounts,
    };
    let sizes = tiff.get_tag_u64_vec(sizes).map_err(explain)?;
    let (width, height) = tiff.chunk_dimensions();
    let (width, height) = (width.max(1) as usize, height.max(1) as usize);
    let mut values = vec![f32::NAN; across.len() * down.len()];
    let mut colours = Vec::new();
    for top in (down.start / height * height..down.end).step_by(height) {
        for left in (across.start / width * width..across.end).step_by(width) {
            let index = top / height * columns.div_ceil(width) + left / width;
            // GDAL may leave out a tile that has no data.
            if sizes.get(index) == Some(&0) {
                continue;
            }
            let mut chunk = Chunk(tiff.read_chunk(index as u32).map_err(explain)?);
            let (wide, high) = tiff.chunk_data_dimensions(index as u32);
            let samples = chunk.0.as_buffer(0).byte_len() / usize::from(pixels.bits / 8);
            let channels = samples / (wide as usize * high as usize).max(1);
            for row in top.max(down.start)..(top + height).min(down.end) {
                for column in left.max(across.start)..(left + width).min(across.end) {
                    let first = ((row - top) * wide as usize + column - left) * channels;
                    let samples = [0, 1, 2, 3].map(|it| chunk.sample(first + it));
                    let at = (row - down.start) * across.len() + column - across.start;
                    values[at] = pixels.value(samples);
                    // A part of the pixels is enough to tell a coloured picture.
                    if pixels.is_rgb && at.is_multiple_of(7) {
                        colours.push(samples);
                    }
                }
            }
        }
    }
    pixels.check_grey(colours.into_iter())?;
    Ok(values)
}
