//! Draws an estimate over its map.

use font8x8::{BASIC_FONTS, UnicodeFonts};
use glam::{IVec2, Vec2};
use tiny_skia::{
    Color, FillRule, FilterQuality, Paint, PathBuilder, Pixmap, PixmapPaint, Rect, Transform,
};

use super::{Estimate, Estimator};
use crate::Layout;

const SIDE_PX: f32 = 1600.0;
const MOST_PX_PER_M: f32 = 4.0;
/// The legend is a band below the map, which needs this much room with the map's credit.
const LEGEND_PX: Vec2 = Vec2::new(1000.0, 130.0);
/// Losses are added up within this of each point, and drawn in squares of the second.
const DANGER_M: f32 = 25.0;
const SQUARE_PX: f32 = 4.0;
const START: [u8; 4] = [20, 70, 200, 255];
const HAVEN: [u8; 4] = [0, 140, 70, 255];
const INK: [u8; 4] = [30, 30, 30, 255];
const PAPER: [u8; 4] = [255; 4];
/// Laid over the map, so that the danger stands out.
const VEIL: [u8; 4] = [255, 255, 255, 110];

fn brush<'a>([red, green, blue, alpha]: [u8; 4]) -> Paint<'a> {
    let mut brush = Paint::default();
    brush.set_color_rgba8(red, green, blue, alpha);
    brush
}

/// From clear at 0, by yellow, to dark red at 1.
fn heat(share: f32) -> [u8; 4] {
    let between = |from: f32, to: f32| (from + (to - from) * share) as u8;
    [between(255.0, 170.0), between(200.0, -40.0), 0, (share.sqrt() * 400.0).min(220.0) as u8]
}

struct Canvas(Pixmap);

impl Canvas {
    fn fill(&mut self, corner: Vec2, size: Vec2, colour: [u8; 4]) {
        if let Some(rect) = Rect::from_xywh(corner.x, corner.y, size.x, size.y) {
            self.0.fill_rect(rect, &brush(colour), Transform::identity(), None);
        }
    }

    fn dot(&mut self, at: Vec2, radius_px: f32, colour: [u8; 4]) {
        if let Some(path) = PathBuilder::from_circle(at.x, at.y, radius_px) {
            self.0.fill_path(&path, &brush(colour), FillRule::Winding, Transform::identity(), None);
        }
    }

    fn marker(&mut self, at: Vec2, radius_px: f32, colour: [u8; 4]) {
        self.dot(at, radius_px + 2.5, PAPER);
        self.dot(at, radius_px, colour);
    }

    /// In letters of 16 pixels.
    fn write(&mut self, corner: Vec2, text: &str) {
        for (index, letter) in text.chars().enumerate() {
            let rows = BASIC_FONTS.get(letter).unwrap_or_default();
            for dot in (0..64).filter(|dot| rows[dot / 8] >> (dot % 8) & 1 == 1) {
                let at = Vec2::new((8 * index + dot % 8) as f32, (dot / 8) as f32);
                self.fill(corner + 2.0 * at, Vec2::splat(2.0), INK);
            }
        }
    }

    /// Shades the losses near each point, each given with its pixel, and returns the most.
    fn danger(&mut self, losses: impl Iterator<Item = (Vec2, f32)>, radius_px: f32) -> f32 {
        let size = (Vec2::new(self.0.width() as f32, self.0.height() as f32) / SQUARE_PX).ceil();
        let (size, radius) = (size.as_ivec2(), (radius_px / SQUARE_PX).max(2.0));
        let mut sums = vec![0.0; size.element_product() as usize];
        for (at, lost) in losses.map(|(at, lost)| (at / SQUARE_PX, lost)) {
            let low = (at - radius).as_ivec2().max(IVec2::ZERO);
            let high = (at + radius).as_ivec2().min(size - 1);
            for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
                let off = (IVec2::new(x, y).as_vec2() + 0.5).distance(at) / radius;
                sums[(y * size.x + x) as usize] += lost * (1.0 - off * off).max(0.0).powi(2);
            }
        }
        let most = sums.iter().copied().fold(0.01, f32::max);
        let mut shades = Pixmap::new(size.x as u32, size.y as u32).expect("a canvas has an area");
        for (pixel, sum) in shades.pixels_mut().iter_mut().zip(sums) {
            let [red, green, blue, alpha] = heat(sum / most);
            *pixel = Color::from_rgba8(red, green, blue, alpha).premultiply().to_color_u8();
        }
        let smooth = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
        let scale = Transform::from_scale(SQUARE_PX, SQUARE_PX);
        self.0.draw_pixmap(0, 0, shades.as_ref(), &smooth, scale, None);
        most
    }

    fn legend(&mut self, top_px: f32, estimate: &Estimate, most_lost: f32) {
        let Estimate { travellers, home, time_s, win, .. } = estimate;
        let at = |x, y: f32| Vec2::new(x, top_px + y);
        self.fill(at(0.0, 0.0), Vec2::new(self.0.width() as f32, LEGEND_PX.y), PAPER);
        let win = 100.0 * win;
        let summary =
            format!("{home:.1} of {travellers} home after {time_s:.0} s, {win:.0}% to win");
        self.write(at(16.0, 12.0), &summary);
        let keys = [
            (24.0, 8.0, START, "start"),
            (174.0, 8.0, HAVEN, "haven"),
            (324.0, 3.0, START, "likely way"),
        ];
        for (x, radius_px, colour, name) in keys {
            self.dot(at(x, 49.0), radius_px, colour);
            self.write(at(x + 16.0, 42.0), name);
        }
        for step in 0..64 {
            self.fill(
                at(16.0 + 2.0 * step as f32, 71.0),
                Vec2::new(2.0, 16.0),
                heat(step as f32 / 63.0),
            );
        }
        self.write(at(160.0, 72.0), &format!("0 to {most_lost:.2} travellers lost near a point"));
    }
}

impl Estimator {
    /// A PNG of the map with the likely ways, where losses fall, the starts and havens of `layouts`,
    /// and a legend.
    pub fn picture(&self, estimate: &Estimate, layouts: &[Layout]) -> Vec<u8> {
        let (ground, place) = self.map.painted(SIDE_PX, MOST_PX_PER_M);
        let size = Vec2::new(ground.width() as f32, ground.height() as f32);
        let pixel = |at: Vec2| Vec2::new(at.x * place.sx, place.ty + at.y * place.sy);
        let whole = Pixmap::new(size.x.max(LEGEND_PX.x) as u32, (size.y + LEGEND_PX.y) as u32);
        let mut canvas = Canvas(whole.expect("a legend has an area"));
        canvas.0.fill(Color::WHITE);
        canvas.0.draw_pixmap(
            0,
            0,
            ground.as_ref(),
            &PixmapPaint::default(),
            Transform::identity(),
            None,
        );
        canvas.fill(Vec2::ZERO, size, VEIL);
        let losses = estimate.places.iter().map(|it| (pixel(it.at), it.lost));
        let most_lost = canvas.danger(losses, DANGER_M * place.sx);
        for place in &estimate.places {
            let ([red, green, blue, _], share) =
                (START, place.passing / estimate.travellers as f32);
            canvas.dot(pixel(place.at), 3.0, [red, green, blue, (share.sqrt() * 255.0) as u8]);
        }
        let radius_px = if layouts.len() == 1 { 11.0 } else { 6.0 };
        for Layout { start, havens } in layouts {
            havens.iter().for_each(|&haven| canvas.marker(pixel(haven), radius_px, HAVEN));
            canvas.marker(pixel(*start), radius_px, START);
        }
        canvas.legend(size.y, estimate, most_lost);
        self.map.signed(canvas.0)
    }
}
