//! A map's picture with its axial lines, from red for the most integrated to blue for the least.

use glam::Vec3;
use tiny_skia::{LineCap, PathBuilder, Pixmap, Stroke};

use super::Radius;
use crate::{
    Map,
    map::picture::{Label, MOST_PX_PER_M, brush},
};

/// Dark blue, light blue, green, yellow, orange and red.
const SPECTRUM: [[u8; 3]; 6] =
    [[28, 48, 168], [40, 160, 232], [40, 172, 80], [236, 208, 16], [248, 132, 16], [216, 16, 32]];
/// A small map is drawn larger than its plain picture, for the legend to fit.
const LEAST_SIDE_PX: f32 = 600.0;
/// The length of the legend's bar, in letters.
const BAR: usize = 8;

fn colour(quantile: f64) -> [u8; 3] {
    let along = quantile as f32 * (SPECTRUM.len() - 1) as f32;
    let low = (along as usize).min(SPECTRUM.len() - 2);
    let [a, b] = [low, low + 1].map(|it| Vec3::from(SPECTRUM[it].map(f32::from)));
    a.lerp(b, along - low as f32).to_array().map(|it| it as u8)
}

/// Makes the city pale and nearly grey, so that the lines' colours stand out.
fn fade(pixmap: &mut Pixmap) {
    for [red, green, blue, _] in pixmap.data_mut().as_chunks_mut().0 {
        let sum = u16::from(*red) + u16::from(*green) + u16::from(*blue);
        for part in [red, green, blue] {
            *part = (u16::from(*part) / 4 + sum / 6 + 64).min(255) as u8;
        }
    }
}

fn legend(map: &Map, pixmap: &mut Pixmap, radius: Radius) {
    let values = map.syntax().lines.iter().map(|it| it.integration_at(radius));
    let (least, most) = (values.clone().reduce(f64::min), values.reduce(f64::max));
    let title = if radius == Radius::Global { "Integration" } else { "Integration, radius 3" };
    let before = format!("{title}: {:.2} ", least.unwrap_or_default());
    let text = format!("{before}{:BAR$} {:.2}", "", most.unwrap_or_default());
    let raised = f32::from(map.details().credit.is_some());
    let mut label = Label::new(pixmap, text.len(), [0.0, raised]);
    label.write(&text);
    for step in 0..8 * BAR {
        let x = (8 * before.len() + step) as f32;
        label.fill([x, 0.0, 1.0, 8.0], colour(step as f64 / (8 * BAR - 1) as f64));
    }
}

impl Map {
    /// As [`picture_within`](Self::picture_within), with the axial lines and a legend. A line's colour
    /// is that of its rank, so each colour has as many lines.
    pub fn picture_of_integration(&self, radius: Radius, side_px: f32) -> Vec<u8> {
        let most_px_per_m = MOST_PX_PER_M.max(LEAST_SIDE_PX / self.grid().extent_m().max_element());
        let (mut pixmap, place) = self.painted(side_px, most_px_per_m);
        fade(&mut pixmap);
        let syntax = self.syntax();
        let mut lines = Vec::from_iter(syntax.lines.iter().zip(syntax.quantiles(radius)));
        lines.sort_by(|a, b| a.1.total_cmp(&b.1));
        // Where many lines are equal, the least and the most must still get the legend's ends.
        let [least, most] = [lines.first(), lines.last()].map(|it| it.map_or(0.0, |it| it.1));
        let stretched = |it: f64| if most > least { (it - least) / (most - least) } else { it };
        let width_px = (pixmap.width().max(pixmap.height()) as f32 / 500.0).max(4.0);
        let stroke =
            Stroke { width: width_px / place.sx, line_cap: LineCap::Round, ..Stroke::default() };
        for (line, quantile) in lines {
            let mut path = PathBuilder::new();
            path.move_to(line.from[0] as f32, line.from[1] as f32);
            path.line_to(line.to[0] as f32, line.to[1] as f32);
            let Some(path) = path.finish() else { continue };
            pixmap.stroke_path(&path, &brush(colour(stretched(quantile))), &stroke, place, None);
        }
        legend(self, &mut pixmap, radius);
        self.signed(pixmap)
    }
}
