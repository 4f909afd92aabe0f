//! A map from above, as a PNG.

use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};
use glam::Vec2;
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::{
    Ground, Map, Trade,
    details::unpacked,
    paint::{paint, path},
};

pub(super) const MOST_PX_PER_M: f32 = 4.0;
const TREE: [u8; 3] = [104, 150, 96];
const EAVES: [u8; 3] = [132, 80, 60];

pub(super) fn brush<'a>([red, green, blue]: [u8; 3]) -> Paint<'a> {
    let mut brush = Paint::default();
    brush.set_color_rgba8(red, green, blue, 255);
    brush
}

/// A white label in a bottom corner, whose letters are 8 units square.
pub(super) struct Label<'a> {
    pixmap: &'a mut Pixmap,
    place: Transform,
}

impl<'a> Label<'a> {
    /// `corner` is 0 for the bottom left and 1 for the bottom right. It is raised by so many labels.
    pub fn new(pixmap: &'a mut Pixmap, letters: usize, [corner, raised]: [f32; 2]) -> Self {
        let (width, size) = (8.0 * letters as f32 + 8.0, (pixmap.width() / 700).max(1) as f32);
        let place =
            Transform::from_translate(corner * pixmap.width() as f32, pixmap.height() as f32);
        let place =
            place.pre_scale(size, size).pre_translate(4.0 - corner * width, -12.0 - 16.0 * raised);
        let mut label = Self { pixmap, place };
        label.fill([-4.0, -4.0, width, 16.0], [255; 3]);
        label
    }

    pub fn fill(&mut self, [x, y, width, height]: [f32; 4], colour: [u8; 3]) {
        let Some(rect) = Rect::from_xywh(x, y, width, height) else { return };
        self.pixmap.fill_rect(rect, &brush(colour), self.place, None);
    }

    pub fn write(&mut self, text: &str) {
        for (index, letter) in text.chars().enumerate() {
            let rows = BASIC_FONTS.get(letter).or(LATIN_FONTS.get(letter)).unwrap_or_default();
            for dot in (0..64).filter(|dot| rows[dot / 8] >> (dot % 8) & 1 == 1) {
                self.fill([(8 * index + dot % 8) as f32, (dot / 8) as f32, 1.0, 1.0], [40; 3]);
            }
        }
    }
}

impl Map {
    /// The longer side of a picture, at most.
    pub const PICTURE_PX: f32 = 3000.0;

    /// The map as a PNG with north at the top, its services as dots, and its credit.
    pub fn picture(&self) -> Vec<u8> {
        self.picture_within(Self::PICTURE_PX)
    }

    /// The same picture, with sides of at most so many pixels.
    pub fn picture_within(&self, side_px: f32) -> Vec<u8> {
        self.signed(self.painted(side_px, MOST_PX_PER_M).0)
    }

    /// The picture without its credit, and where in it the map's metres are.
    pub(crate) fn painted(&self, side_px: f32, most_px_per_m: f32) -> (Pixmap, Transform) {
        let extent_m = self.grid().extent_m();
        let scale = (side_px.max(1.0) / extent_m.max_element()).min(most_px_per_m);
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
        (pixmap, place)
    }

    /// A picture with the map's credit, as a PNG.
    pub(crate) fn signed(&self, mut pixmap: Pixmap) -> Vec<u8> {
        if let Some(credit) = &self.details().credit {
            Label::new(&mut pixmap, credit.chars().count(), [1.0, 0.0]).write(credit);
        }
        pixmap.encode_png().expect("memory takes all that is written")
    }
}
