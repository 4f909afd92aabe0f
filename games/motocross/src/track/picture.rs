//! Draws a track from above, as a PNG.

use bastide_netcode::Station;

use super::{
    FeatureKind, Theme, Track,
    line::{Point, distance, mix},
};

const PIXELS_PER_M: f32 = 4.0;
const LONGEST_SIDE: f32 = 1600.0;

type Colour = [f32; 3];
const DIRT: Colour = [176.0, 128.0, 84.0];
const BERM: Colour = [150.0, 98.0, 64.0];
const JUMP: Colour = [226.0, 160.0, 76.0];
const BUMPS: Colour = [208.0, 178.0, 130.0];
const WHITE: Colour = [255.0; 3];
const BLUE: Colour = [70.0, 150.0, 255.0];
const BLACK: Colour = [30.0; 3];

struct Canvas {
    sides: [usize; 2],
    pixel_m: f32,
    /// The southern row first.
    pixels: Vec<Colour>,
}

impl Canvas {
    fn point(&self, column: usize, row: usize) -> Point {
        [column, row].map(|it| (it as f32 + 0.5) * self.pixel_m)
    }

    fn dot(&mut self, centre: Point, radius_m: f32, colour: Colour) {
        let [columns, rows] = [0, 1].map(|axis| {
            let pixel = |offset_m: f32| ((centre[axis] + offset_m) / self.pixel_m) as usize;
            pixel(-radius_m).saturating_sub(1)..(pixel(radius_m) + 2).min(self.sides[axis])
        });
        for (column, row) in rows.flat_map(|row| columns.clone().map(move |it| (it, row))) {
            let cover = (radius_m - distance(centre, self.point(column, row))) / self.pixel_m + 0.5;
            let pixel = &mut self.pixels[row * self.sides[0] + column];
            *pixel = [0, 1, 2].map(|it| mix(pixel[it], colour[it], cover.clamp(0.0, 1.0)));
        }
    }

    fn png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let rows = self.pixels.chunks(self.sides[0]).rev();
        let samples: Vec<u8> = rows.flatten().flatten().map(|&it| it as u8).collect();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.sides[0] as u32, self.sides[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&samples)?;
        writer.finish()?;
        Ok(bytes)
    }
}

impl Track {
    /// A shaded plan as a PNG file, with north up. Jumps are orange, bumps pale and berms dark. The
    /// finish line is white, the checkpoints blue and the gate black; arrows show the way round.
    pub fn picture(&self) -> Vec<u8> {
        self.picture_within(LONGEST_SIDE)
    }

    /// The same picture, with sides of at most so many pixels.
    pub fn picture_within(&self, side_px: f32) -> Vec<u8> {
        let extent_m = self.course.terrain().extent_m();
        let pixel_m = (extent_m[0].max(extent_m[1]) / side_px.max(1.0)).max(1.0 / PIXELS_PER_M);
        let sides = extent_m.map(|it| (it / pixel_m).ceil() as usize);
        let land = match self.details.theme {
            Theme::Meadow => [118.0, 156.0, 84.0],
            Theme::Desert => [222.0, 200.0, 160.0],
            Theme::Forest => [72.0, 112.0, 76.0],
        };
        let mut canvas = Canvas { sides, pixel_m, pixels: vec![land; sides[0] * sides[1]] };
        self.paint_dirt(&mut canvas);
        self.shade(&mut canvas);
        self.paint_marks(&mut canvas);
        canvas.png().expect("pixels that match the header, written to memory")
    }

    fn paint_dirt(&self, canvas: &mut Canvas) {
        let half_m = self.details.width_m / 2.0;
        for &point in self.course.path() {
            canvas.dot(point, half_m, DIRT);
        }
        for feature in &self.details.features {
            let colour = match feature.kind {
                FeatureKind::Berm => BERM,
                FeatureKind::Rollers | FeatureKind::Whoops => BUMPS,
                _ => JUMP,
            };
            for step in (2.0 * feature.from_m) as u32..(2.0 * feature.to_m) as u32 {
                let along_m = step as f32 / 2.0;
                self.stroke(canvas, [along_m, 0.5 - half_m], [along_m, half_m - 0.5], 0.5, colour);
            }
        }
    }

    /// Lights the ground from the north-west, with a faint contour every 2 m.
    fn shade(&self, canvas: &mut Canvas) {
        let terrain = self.course.terrain();
        let [columns, rows] = canvas.sides;
        let points =
            (0..columns * rows).map(|index| canvas.point(index % columns, index / columns));
        let heights_m: Vec<f32> = points.map(|point| terrain.height(point)).collect();
        for (index, pixel) in canvas.pixels.iter_mut().enumerate() {
            let here_m = heights_m[index];
            let east_m = heights_m[index + usize::from((index + 1) % columns != 0)];
            let north_m = heights_m.get(index + columns).copied().unwrap_or(here_m);
            let [east, north] = [east_m, north_m].map(|it| 1.5 * (it - here_m) / canvas.pixel_m);
            let light = (1.0 + 0.7 * (east - north)) / (1.0 + east * east + north * north).sqrt();
            let contour =
                [east_m, north_m].iter().any(|it| (it / 2.0).floor() != (here_m / 2.0).floor());
            let light = mix(0.25, 1.0, light.max(0.0)) * if contour { 0.9 } else { 1.0 };
            *pixel = pixel.map(|it| it * light);
        }
    }

    fn paint_marks(&self, canvas: &mut Canvas) {
        let half_m = self.details.width_m / 2.0 + 1.0;
        for along_m in (20..self.course.length_m() as u32 - 20).step_by(40).map(|it| it as f32) {
            for left_m in [-1.2, 1.2] {
                self.stroke(canvas, [along_m - 2.0, left_m], [along_m, 0.0], 0.15, WHITE);
            }
        }
        for &point in self.course.path().iter().step_by(2) {
            canvas.dot(point, 0.15, WHITE);
        }
        let checkpoints = self.details.checkpoints_m.iter().map(|&along_m| (along_m, BLUE));
        for (along_m, colour) in checkpoints.chain([(0.0, WHITE)]) {
            self.stroke(canvas, [along_m, -half_m], [along_m, half_m], 0.5, colour);
        }
        for slot in self.details.grid(crate::MAX_RIDERS) {
            canvas.dot(self.course.place(slot), 0.35, BLACK);
        }
    }

    /// A line between two places, each given as along and left.
    fn stroke(&self, canvas: &mut Canvas, from: Point, to: Point, radius_m: f32, colour: Colour) {
        let [from, to] =
            [from, to].map(|[along_m, left_m]| self.course.place(Station { along_m, left_m }));
        let steps = (distance(from, to) / canvas.pixel_m).ceil().max(1.0);
        for step in 0..=steps as u32 {
            canvas.dot(super::line::between(from, to, step as f32 / steps), radius_m, colour);
        }
    }
}
