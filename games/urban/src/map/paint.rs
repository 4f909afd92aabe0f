//! Painting shapes, for a map's cells and for its picture.

use glam::{IVec2, Vec2};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform,
};

use super::{Grid, Ground, Shape, details::unpacked};

pub(super) fn path(shape: &Shape) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for line in &shape.lines {
        for (index, Vec2 { x, y }) in unpacked(line).enumerate() {
            if index == 0 { builder.move_to(x, y) } else { builder.line_to(x, y) }
        }
        if shape.width_dm == 0 {
            builder.close();
        }
    }
    builder.finish()
}

pub(super) fn paint(pixmap: &mut Pixmap, shape: &Shape, paint: &Paint, transform: Transform) {
    let Some(path) = path(shape) else { return };
    if shape.width_dm == 0 {
        return pixmap.fill_path(&path, paint, FillRule::EvenOdd, transform, None);
    }
    let is_cut = matches!(shape.ground, Ground::Door | Ground::LockedDoor | Ground::Window);
    let stroke = Stroke {
        width: f32::from(shape.width_dm) / 10.0,
        line_cap: if is_cut { LineCap::Butt } else { LineCap::Round },
        line_join: LineJoin::Round,
        ..Stroke::default()
    };
    pixmap.stroke_path(&path, paint, &stroke, transform, None);
}

/// Each cell is of the last shape that covers its middle. `size` is within a map's limits.
pub(super) fn rasterise(shapes: &[Shape], size: IVec2, cell_m: f32) -> Grid {
    let code = |ground: Ground| Color::from_rgba8(ground as u8, 0, 0, 255);
    let mut pixmap = Pixmap::new(size.x as u32, size.y as u32).expect("the size was checked");
    pixmap.fill(code(Ground::Paving));
    let mut brush = Paint { anti_alias: false, ..Paint::default() };
    for shape in shapes {
        brush.set_color(code(shape.ground));
        paint(&mut pixmap, shape, &brush, Transform::from_scale(1.0 / cell_m, 1.0 / cell_m));
    }
    let grounds = pixmap.pixels().iter().map(|pixel| Ground::ALL[usize::from(pixel.red())]);
    Grid::new(size, cell_m, grounds.collect())
}
