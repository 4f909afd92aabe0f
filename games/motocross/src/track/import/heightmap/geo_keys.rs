//! Reads what a GeoTIFF's tags say of its place and its units.

use std::collections::BTreeMap;

use quick_xml::{Reader, events::Event};
use tiff::{TiffResult, decoder::ifd::Value, tags::Tag};

use super::{Globe, Level, geotiff::Tiff};
use crate::track::import::{
    affine::Affine,
    crs::Crs,
    number::{FOOT_M, US_FOOT_M, decimal, unit_m},
};

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const PROJECTED_CRS: u16 = 3072;
const LINEAR_UNIT: u16 = 3076;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;
const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;
const WEB_MERCATOR: u16 = 3857;
const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// The EPSG codes of heights in feet: NGVD29, NAVD88 twice, and mean sea level twice.
const HEIGHTS_IN_FEET: [u16; 5] = [5702, 6360, 8228, 8050, 8052];

pub(super) struct GeoKeys {
    /// The keys whose value is one short number.
    keys: BTreeMap<u16, u16>,
    citation: String,
    scale: Vec<f64>,
    tie_points: Vec<f64>,
    matrix: Vec<f64>,
    no_data: String,
    /// GDAL's `scale`, `offset` and `unittype` of the first band.
    band: BTreeMap<String, String>,
}

fn doubles(tiff: &mut Tiff, tag: Tag) -> TiffResult<Vec<f64>> {
    tiff.find_tag(tag)?.map_or(Ok(Vec::new()), Value::into_f64_vec)
}

/// A text that cannot be read says nothing. Some writers' citations are not ASCII.
fn string(tiff: &mut Tiff, tag: Tag) -> String {
    tiff.get_tag_ascii_string(tag).unwrap_or_default()
}

fn band_items(xml: &str) -> BTreeMap<String, String> {
    let (mut reader, mut items, mut role) = (Reader::from_str(xml), BTreeMap::new(), None);
    loop {
        match reader.read_event() {
            Ok(Event::Start(item)) => {
                let get = |key| Some(item.try_get_attribute(key).ok()??.value.into_owned());
                role = get("role").filter(|_| get("sample").is_some_and(|it| it == "0"));
            }
            Ok(Event::Text(text)) => items.extend(role.take().map(|it| (it, text.trim().into()))),
            Ok(Event::Eof) | Err(_) => return items,
            Ok(_) => {}
        }
    }
}

impl GeoKeys {
    pub fn read(tiff: &mut Tiff) -> TiffResult<Self> {
        let directory = tiff.find_tag_unsigned_vec::<u16>(Tag::GeoKeyDirectoryTag)?;
        let directory = directory.unwrap_or_default();
        let entries = directory.as_chunks::<4>().0.iter().skip(1);
        Ok(Self {
            keys: entries.filter(|it| it[1] == 0).map(|it| (it[0], it[3])).collect(),
            citation: string(tiff, Tag::GeoAsciiParamsTag),
            scale: doubles(tiff, Tag::ModelPixelScaleTag)?,
            tie_points: doubles(tiff, Tag::ModelTiepointTag)?,
            matrix: doubles(tiff, Tag::ModelTransformationTag)?,
            no_data: string(tiff, Tag::GdalNodata),
            band: band_items(&string(tiff, GDAL_METADATA)),
        })
    }

    fn key(&self, key: u16) -> Option<u16> {
        self.keys.get(&key).copied().filter(|it| ![0, USER_DEFINED].contains(it))
    }

    fn unit_m(&self, key: u16) -> Option<f64> {
        match self.key(key)? {
            9001 => Some(1.0),
            9002 => Some(FOOT_M),
            9003 => Some(US_FOOT_M),
            _ => None,
        }
    }

    pub fn is_placed(&self) -> bool {
        !self.scale.is_empty() || !self.matrix.is_empty()
    }

    pub fn no_data(&self) -> Option<f32> {
        decimal(self.no_data.trim()).map(|it| it as f32)
    }

    /// From the outer corners of its cells to its coordinates.
    pub fn to_map(&self) -> Result<Option<Affine>, String> {
        let to_map = match (&self.matrix[..], &self.scale[..], &self.tie_points[..]) {
            (&[a, b, _, x, c, d, _, y, ..], ..) => {
                Affine { origin: [x, y], steps: [[a, c], [b, d]] }
            }
            (_, &[width, height, ..], &[column, row, _, x, y, ..]) => {
                Affine::scaling([x - column * width, y + row * height], [width, -height])
            }
            (_, &[width, height, ..], _) => Affine::scaling([0.0; 2], [width, -height]),
            (.., []) => return Ok(None),
            _ => return Err("only control points place it; `gdalwarp` makes it a grid".into()),
        };
        let shift = if self.key(RASTER_TYPE) == Some(PIXEL_IS_POINT) { -0.5 } else { 0.0 };
        Ok(Some(Affine { origin: to_map.apply([shift; 2]), ..to_map }))
    }

    /// Its coordinate system, and the metres in a unit of that.
    pub fn globe(&self) -> (Globe, f64) {
        let is_web =
            ["Web_Mercator", "Pseudo-Mercator"].iter().any(|it| self.citation.contains(it));
        let code = self.key(PROJECTED_CRS).or(is_web.then_some(WEB_MERCATOR));
        let crs = match (self.key(MODEL_TYPE), code) {
            _ if !self.is_placed() => return (Globe::Unknown, 1.0),
            (Some(GEOGRAPHIC_MODEL), _) => match self.key(GEOGRAPHIC_CRS).map(Crs::from_epsg) {
                Some(Ok(crs)) => Ok(crs),
                // The datums that are too new to be listed are within two metres of WGS 84.
                _ => Crs::degrees(),
            },
            (_, Some(code)) => Crs::from_epsg(code),
            (Some(_), None) => Err("its projection has no EPSG code".into()),
            (None, None) => return (Globe::Unknown, self.unit_m(LINEAR_UNIT).unwrap_or(1.0)),
        };
        match (crs, self.unit_m(LINEAR_UNIT)) {
            (Ok(crs), _) if crs.is_degrees() => (Globe::Known(crs.into()), 1.0),
            (Ok(crs), Some(unit_m)) if (crs.unit_m() / unit_m - 1.0).abs() > 1e-3 => {
                (Globe::Unusable("its unit is not that of its EPSG code".into()), unit_m)
            }
            (Ok(crs), _) => {
                let unit_m = crs.unit_m();
                (Globe::Known(crs.into()), unit_m)
            }
            (Err(why), unit_m) => (Globe::Unusable(why), unit_m.unwrap_or(1.0)),
        }
    }

    /// The unit of its heights, given that of its coordinates.
    pub fn level(&self, across_m: f64) -> Level {
        let by_code = |code| if HEIGHTS_IN_FEET.contains(&code) { FOOT_M } else { 1.0 };
        let named = self.band.get("unittype").and_then(|it| unit_m(it));
        let stated = named.or(self.unit_m(VERTICAL_UNIT)).or(self.key(VERTICAL_CRS).map(by_code));
        let Some(unit_m) = stated.or((across_m == 1.0).then_some(1.0)) else {
            return Level::Unknown(
                "its coordinates are not in metres, and it does not say what its heights are in; \
                 give --level-m 0.3048 for feet, or --level-m 1 for metres",
            );
        };
        let item =
            |role| self.band.get(role).and_then(|it| decimal(it)).filter(|it| it.is_finite());
        let (scale, offset) = (item("scale").unwrap_or(1.0), item("offset").unwrap_or(0.0));
        Level::Surveyed { unit_m: (scale * unit_m) as f32, offset_m: (offset * unit_m) as f32 }
    }
}
