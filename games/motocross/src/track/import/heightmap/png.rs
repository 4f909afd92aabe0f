//! Reads a PNG of any colour type and depth.

use std::io::Cursor;

use png::{ColorType, Decoder, Transformations};

use super::{Raster, Window, indices, pixel::Pixels};
use crate::track::import::RgbEncoding;

/// The most that a picture takes once decoded: 23,000 by 23,000 in 16-bit grey.
const DECODED_BYTES: usize = 1 << 30;

pub(super) fn open(bytes: &[u8], encoding: Option<RgbEncoding>) -> Result<Raster<'static>, String> {
    let damaged = |error| format!("the PNG is cut off or damaged: {error}");
    let mut decoder = Decoder::new(Cursor::new(bytes));
    // Palettes become colours, a transparent level becomes alpha, and small samples become bytes.
    decoder.set_transformations(Transformations::EXPAND);
    let info = decoder.read_header_info().map_err(damaged)?;
    let [columns, rows] = [info.width as usize, info.height as usize];
    let stretch = match (info.color_type, info.bit_depth as u8) {
        (ColorType::Grayscale, bits @ ..8) => f32::from(255 / ((1u8 << bits) - 1)),
        _ => 1.0,
    };
    let too_large = || format!("it is {columns} by {rows}, which is over 1 GiB once decoded");
    if columns.saturating_mul(rows) > DECODED_BYTES {
        return Err(too_large());
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = reader.output_buffer_size().filter(|it| *it <= DECODED_BYTES);
    let mut decoded = vec![0; size.ok_or_else(too_large)?];
    let frame = reader.next_frame(&mut decoded).map_err(damaged)?;

    let (channels, bits) = (frame.color_type.samples(), frame.bit_depth as u8);
    let pixels = Pixels { is_rgb: channels >= 3, has_alpha: channels % 2 == 0, bits, encoding };
    let samples = move |index: usize| {
        let sample = |at: usize| match bits {
            16 => f32::from(u16::from_be_bytes([decoded[2 * at], decoded[2 * at + 1]])),
            _ => f32::from(decoded[at]),
        };
        [0, 1, 2, 3].map(|it| sample(index * channels + it.min(channels - 1)))
    };
    pixels.check_grey((0..columns * rows).map(&samples))?;
    let cells = move |window: &Window| {
        Ok(indices(window, columns).map(|it| pixels.value(samples(it)) / stretch).collect())
    };
    Ok(Raster { level: pixels.level()?, ..Raster::new([columns, rows], Box::new(cells)) })
}
