//! Turns the samples of a picture's pixel into a height.

use super::Level;
use crate::track::import::RgbEncoding;

/// How far the channels of a grey may differ, as a share of white.
const TINT: f32 = 0.01;
/// A picture with a larger share of coloured pixels is no heightmap. Fewer, such as a mark that
/// someone drew, are gaps.
const COLOURED_SHARE: f64 = 0.02;

/// What the samples of each pixel are.
#[derive(Clone, Copy)]
pub(super) struct Pixels {
    pub is_rgb: bool,
    /// Whether the sample after the grey or the blue is opacity.
    pub has_alpha: bool,
    pub bits: u8,
    pub encoding: Option<RgbEncoding>,
}

impl Pixels {
    fn white(&self) -> f32 {
        2f32.powi(self.bits.into()) - 1.0
    }

    /// The unit of what [`Self::value`] gives, in a picture that says nothing of it.
    pub fn level(&self) -> Result<Level, String> {
        Ok(match self.encoding {
            Some(_) if self.is_rgb && self.bits == 8 => Level::METRES,
            Some(_) => return Err("--rgb is for a picture of 8-bit red, green and blue".into()),
            None if self.bits > 8 => Level::Shades(0.01),
            None => Level::Unknown(
                "a picture of 8 bits or fewer does not say how high a shade of grey is; give \
                 --level-m, the metres from black to white divided by the shades (255 for 8 bits)",
            ),
        })
    }

    fn is_clear(&self, samples: &[f32]) -> bool {
        self.has_alpha && samples[if self.is_rgb { 3 } else { 1 }] == 0.0
    }

    fn is_coloured(&self, samples: &[f32]) -> bool {
        let differ = |a: usize, b: usize| (samples[a] - samples[b]).abs() > TINT * self.white();
        self.is_rgb && !self.is_clear(samples) && (differ(0, 1) || differ(1, 2) || differ(0, 2))
    }

    /// Refuses a picture whose colours are not heights.
    pub fn check_grey(&self, pixels: impl Iterator<Item = [f32; 4]>) -> Result<(), String> {
        if !self.is_rgb || self.encoding.is_some() {
            return Ok(());
        }
        let (mut coloured, mut all) = (0u64, 0u64);
        for samples in pixels.filter(|it| !self.is_clear(it)) {
            (coloured, all) = (coloured + u64::from(self.is_coloured(&samples)), all + 1);
        }
        if coloured as f64 > COLOURED_SHARE * all as f64 {
            return Err(
                "it is a coloured picture, and a heightmap is grey; if the colours encode \
                        heights, give --rgb terrain-rgb or --rgb terrarium"
                    .into(),
            );
        }
        Ok(())
    }

    /// The pixel's value, or NaN for a gap.
    pub fn value(&self, samples: [f32; 4]) -> f32 {
        let [red, green, blue, _] = samples.map(f64::from);
        let packed = red * 65536.0 + green * 256.0 + blue;
        match self.encoding {
            _ if self.is_clear(&samples) => f32::NAN,
            Some(RgbEncoding::TerrainRgb) => (packed / 10.0 - 10_000.0) as f32,
            Some(RgbEncoding::Terrarium) => (packed / 256.0 - 32_768.0) as f32,
            None if self.is_coloured(&samples) => f32::NAN,
            None => samples[usize::from(self.is_rgb)],
        }
    }
}
