//! A map from above, as a PNG.

use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};
use glam::Vec2;
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::{
    Ground, Map, Trade,
    details::unpacked,
    paint::{paint, path},
};

/// The longer side of a picture.
const SIDE_PX: f32 = 3000.0;
const MOST_PX_PER_M: f32 = 4.0;
const TREE: [u8; 3] = [104, 150, 96];
const EAVES: [u8; 3] = [132, 80, 60];

fn brush<'a>([red, green, blue]: [u8; 3]) -> Paint<'a> {
    let mut brush = Paint::default();
    brush.set_color_rgba8(red, green, blue, 255);
    brush
}

/// Writes in the bottom right corner.
fn sign(pixmap: &mut Pixmap, text: &str) {
    let (letters, size) = (text.chars().count() as f32, (pixmap.width() / 700).max(1) as f32);
    let corner = [pixmap.width(), pixmap.height()].map(|it| it as f32);
    let place = Transform::from_translate(corner[0], corner[1]).pre_scale(size, size);
    let place = place.pre_translate(-8.0 * letters - 4.0, -12.0);
    let mut fill = |rect: Option<Rect>, colour| {
        rect.inspect(|&rect| pixmap.fill_rect(rect, &brush(colour), place, None));
    };
    fill(Rect::from_xywh(-4.0, -4.0, 8.0 * letters + 8.0, 16.0), [255; 3]);
    for (index, letter) in text.chars().enumerate() {
        let rows = BASIC_FONTS.get(letter).or(LATIN_FONTS.get(letter)).unwrap_or_default();
        for dot in (0..64).filter(|dot| rows[dot / 8] >> (dot % 8) & 1 == 1) {
            let (x, y) = ((8 * index + dot % 8) as f32, (dot / 8) as f32);
            fill(Rect::from_xywh(x, y, 1.0, 1.0), [40; 3]);
        }
    }
}

impl Map {
    /// The map as a PNG with north at the top, its services as dots, and its credit.
    pub fn picture(&self) -> Vec<u8> {
        self.picture_within(SIDE_PX)
    }

    /// The same picture, with sides of at most so many pixels.
    pub fn picture_within(&self, side_px: f32) -> Vec<u8> {
        let extent_m = self.grid().extent_m();
        let scale = (side_px.max(1.0) / extent_m.max_element()).min(MOST_PX_PER_M);
        let size = (extent_m * scale).ceil().as_uvec2();
        let mut pixmap = Pixmap::new(size.x, size.y).expect("a map has an area");
        let [red, green, blue] = Ground::Paving.colour();
        pixmap.fill(Color::from_rgba8(red, green, blue, 255));
        let place = Transform::from_row(scale, 0.0, 0.0, -scale, 0.0, extent_m.y * scale);
        for shape in &self.0.shapes {
            paint(&mut pixmap, shape, &brush(shape.ground.colour()), place);
            if let Some(path) = (shape.ground == Ground::Building).then(|| path(shape)).flatten() {
                let stroke = Stroke { width: 0.4, ..Stroke::default() };
                pixmap.stroke_path(&path, &brush(EAVES), &stroke, place, None);
            }
        }
        let mut dot = |at: Vec2, radius_m, colour| {
            let Some(path) = PathBuilder::from_circle(at.x, at.y, radius_m) else { return };
            pixmap.fill_path(&path, &brush(colour), FillRule::Winding, place, None);
        };
        unpacked(&self.0.trees).for_each(|tree| dot(tree, 2.2, TREE));
        for service in self.details().services.iter().filter(|it| it.trade != Trade::Street) {
            dot(service.at, 1.6, [255; 3]);
            dot(service.at, 1.1, [58, 84, 140]);
        }
        self.details().credit.iter().for_each(|credit| sign(&mut pixmap, credit));
        pixmap.encode_png().expect("memory takes all that is written")
    }
}
