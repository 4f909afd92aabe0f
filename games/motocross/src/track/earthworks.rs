//! Cuts a roadbed into the land, banks its turns and heaps its jumps.

use bastide_netcode::{Course, Terrain};

use super::{
    Details, Feature, FeatureKind, Gate, Theme, Track, TrackError,
    line::{Line, Point, blur, bounds, distance, ease, mix},
    obstacle::{Obstacle, runs},
};

/// How a roadbed is graded.
struct Grading {
    /// The steepest climb or descent, obstacles aside: the first of these that needs no cut or
    /// fill deeper than `depth_m`, or else the last.
    slopes: [f32; 3],
    depth_m: f32,
    /// Undulations much shorter than this are planed away.
    smoothing_m: f32,
    /// The level strip beyond each edge of the track.
    shoulder_m: f32,
    /// The width over which a berm or a jump falls away beyond the shoulder.
    flank_m: f32,
    /// The width over which the roadbed meets the land when they are equally high.
    blend_m: f32,
    /// What each metre of cut or fill adds to that.
    blend_per_depth: f32,
    /// The land that is kept round the line, which also bounds the blend.
    margin_m: f32,
    /// The height of a full berm at the track's outer edge.
    berm_m: f32,
    /// A turn of this radius or less gets a full berm, and a wider one its share.
    berm_radius_m: f32,
    /// The distance over which a berm grows and fades.
    berm_smoothing_m: f32,
}

const GRADING: Grading = Grading {
    slopes: [0.2, 0.28, 0.36],
    depth_m: 6.0,
    smoothing_m: 7.0,
    shoulder_m: 0.75,
    flank_m: 3.75,
    blend_m: 7.0,
    blend_per_depth: 2.0,
    margin_m: 28.0,
    berm_m: 2.2,
    berm_radius_m: 15.0,
    berm_smoothing_m: 6.0,
};

/// The cells to choose from, the finest first. Whoops need the first.
const CELLS_M: [f32; 3] = [0.5, 0.75, 1.0];
/// What a course's path and details may take of the limit on scenery.
const HEADER_BYTES: usize = 160 * 1024;
/// A larger track would keep a browser waiting.
const TRACK_BYTES: usize = 3 << 20;
/// The most heights that [`Terrain`] has along one side.
const SIDE: usize = 2049;

/// The heights of a roadbed under the points of `line`: as near the land as the limit on slope
/// allows, with as much cut as fill.
pub(super) fn roadbed(line: &Line, land: impl Fn(Point) -> f32) -> Vec<f32> {
    let land_m: Vec<f32> = line.points.iter().map(|&point| land(point)).collect();
    let [gentle, steeper, steepest] = GRADING.slopes.map(|it| graded(&land_m, it * line.step_m));
    let is_shallow = |bed_m: &Vec<f32>| {
        bed_m.iter().zip(&land_m).all(|(bed, land)| (bed - land).abs() <= GRADING.depth_m)
    };
    [gentle, steeper].into_iter().find(is_shallow).unwrap_or(steepest)
}

/// Heights near `land_m` that differ by at most `step_m` from one to the next.
fn graded(land_m: &[f32], step_m: f32) -> Vec<f32> {
    let count = land_m.len();
    let [cut, filled] = [1.0, -1.0].map(|sign| {
        let mut heights: Vec<f32> = land_m.iter().map(|it| it * sign).collect();
        for index in (0..2 * count).chain((0..2 * count).rev()) {
            let lowest = heights[(index + 1) % count].min(heights[(index + count - 1) % count]);
            heights[index % count] = heights[index % count].min(lowest + step_m);
        }
        heights
    });
    let halfway: Vec<f32> =
        cut.iter().zip(filled).map(|(cut, filled)| (cut - filled) / 2.0).collect();
    blur(&halfway, GRADING.smoothing_m)
}

/// The grid of the terrain round a line.
#[derive(Clone, Copy)]
pub(super) struct Plot {
    origin: Point,
    cell_m: f32,
    sides: [usize; 2],
}

impl Plot {
    /// The finest grid round `line` that is small enough to be sent.
    pub fn round(line: &Line) -> Result<Self, TrackError> {
        let [low, high] = bounds(&line.points);
        let origin = low.map(|it| (it - GRADING.margin_m).floor());
        let plot = |cell_m: f32| {
            let side = |axis: usize| (high[axis] + GRADING.margin_m - origin[axis]) / cell_m;
            Self { origin, cell_m, sides: [0, 1].map(|axis| side(axis).ceil() as usize + 1) }
        };
        let fits = |&Self { sides: [columns, rows], .. }: &Self| {
            columns.max(rows) <= SIDE && 2 * columns * rows + HEADER_BYTES <= TRACK_BYTES
        };
        CELLS_M.into_iter().map(plot).find(fits).ok_or_else(|| {
            let (east, north) = (high[0] - low[0], high[1] - low[1]);
            TrackError::Line(format!(
                "it is too large: it spans {east:.0} by {north:.0} m, and there is room for about \
                 1150 by 1150, or 1950 by 650"
            ))
        })
    }

    /// Its south-west and north-east corners.
    pub fn corners(&self) -> [Point; 2] {
        [self.origin, self.point(self.sides[0] - 1, self.sides[1] - 1)]
    }

    /// Whether its cells are small enough for whoops.
    pub fn is_fine(&self) -> bool {
        self.cell_m == CELLS_M[0]
    }

    fn point(&self, column: usize, row: usize) -> Point {
        [self.origin[0] + column as f32 * self.cell_m, self.origin[1] + row as f32 * self.cell_m]
    }

    /// The columns or rows within `reach_m` of `centre`.
    fn span(&self, axis: usize, centre: Point, reach_m: f32) -> std::ops::Range<usize> {
        let cells = |offset_m: f32| (centre[axis] + offset_m - self.origin[axis]) / self.cell_m;
        cells(-reach_m) as usize..(cells(reach_m) as usize + 1).min(self.sides[axis])
    }
}

/// What the roadbed asks of one corner of the grid.
#[derive(Clone, Copy, Default)]
struct Influence {
    /// The nearest point of the line, and how far it is.
    nearest: Option<(u16, f32)>,
    /// How far the ground leaves the land for the roadbed, from 0 to 1.
    sway: f32,
    /// The roadbed's heights, the nearest weighing most, so that no cliff runs between two lanes.
    weighted_m: f32,
    weight: f32,
}

/// All that a track is built from.
pub(super) struct TrackBuilder<'a> {
    pub name: String,
    pub theme: Theme,
    pub width_m: f32,
    pub line: Line,
    pub plot: Plot,
    pub land: &'a dyn Fn(Point) -> f32,
    /// From [`roadbed`].
    pub bed_m: Vec<f32>,
    pub obstacles: Vec<Obstacle>,
}

/// The value at a fractional index of a loop.
fn looped(values: &[f32], index: f32) -> f32 {
    let at = |next: usize| values[(index as usize + next) % values.len()];
    mix(at(0), at(1), index.fract())
}

impl TrackBuilder<'_> {
    pub fn build(mut self) -> Result<Track, TrackError> {
        let (step_m, lap_m) = (self.line.step_m, self.line.length_m());
        for (index, height_m) in self.bed_m.iter_mut().enumerate() {
            let lifts = self.obstacles.iter().map(|it| it.lift_m(index as f32 * step_m, lap_m));
            *height_m += lifts.sum::<f32>();
        }
        let berms = self.berms();
        let Plot { origin, cell_m, sides: [columns, _] } = self.plot;
        let height = |(index, influence): (usize, &Influence)| {
            self.height_m(self.plot.point(index % columns, index / columns), influence, &berms)
        };
        let mut heights_m: Vec<f32> = self.influences().iter().enumerate().map(height).collect();
        // Physics is most exact near zero.
        let lowest_m = heights_m.iter().copied().fold(f32::INFINITY, f32::min);
        heights_m.iter_mut().for_each(|it| *it -= lowest_m);
        let to_mm = |it: &Point| [0, 1].map(|axis| ((it[axis] - origin[axis]) * 1e3).round() / 1e3);
        let path = self.line.points.iter().map(to_mm).collect();
        let details = serde_json::to_value(self.details(&berms)).expect("numbers and text");
        Track::from_course(Course::new(Terrain::new(columns, cell_m, &heights_m)?, path, details)?)
    }

    /// The share of a full berm at each point, for turns to the left and to the right.
    fn berms(&self) -> [Vec<f32>; 2] {
        let curvatures = self.line.curvatures();
        [1.0, -1.0].map(|side| {
            let share = |it: &f32| (side * it * GRADING.berm_radius_m).clamp(0.0, 1.0);
            blur(&curvatures.iter().map(share).collect::<Vec<_>>(), GRADING.berm_smoothing_m)
        })
    }

    fn influences(&self) -> Vec<Influence> {
        let (plot, edge_m) = (&self.plot, self.width_m / 2.0 + GRADING.shoulder_m);
        let mut influences = vec![Influence::default(); plot.sides[0] * plot.sides[1]];
        for (index, (&centre, &bed_m)) in self.line.points.iter().zip(&self.bed_m).enumerate() {
            let depth_m = (bed_m - (self.land)(centre)).abs();
            let blend_m = GRADING.blend_m + GRADING.blend_per_depth * depth_m;
            let blend_m = blend_m.min(GRADING.margin_m - edge_m);
            for row in plot.span(1, centre, edge_m + blend_m) {
                for column in plot.span(0, centre, edge_m + blend_m) {
                    let away_m = distance(centre, plot.point(column, row));
                    let beyond_m = (away_m - edge_m).max(0.0);
                    if beyond_m >= blend_m {
                        continue;
                    }
                    let influence = &mut influences[row * plot.sides[0] + column];
                    if influence.nearest.is_none_or(|(_, nearest_m)| away_m < nearest_m) {
                        influence.nearest = Some((index as u16, away_m));
                    }
                    let sway = ease(1.0 - beyond_m / blend_m);
                    let weight = sway / (beyond_m + 1.0).powi(2);
                    influence.sway = influence.sway.max(sway);
                    influence.weighted_m += weight * bed_m;
                    influence.weight += weight;
                }
            }
        }
        influences
    }

    fn height_m(&self, point: Point, influence: &Influence, berms: &[Vec<f32>; 2]) -> f32 {
        let land_m = (self.land)(point);
        let Some((nearest, _)) = influence.nearest.filter(|_| influence.weight > 0.0) else {
            return land_m;
        };
        let beside_m = mix(land_m, influence.weighted_m / influence.weight, influence.sway);
        let (index, left_m) = self.line.project(point, nearest.into());
        let edge_m = self.width_m / 2.0 + GRADING.shoulder_m;
        let berm_m = |shares: &[f32], outward_m: f32| {
            let across = (outward_m.min(edge_m) / self.width_m + 0.5).max(0.0);
            GRADING.berm_m * looped(shares, index) * across * mix(across, 1.0, 0.4)
        };
        let heaps = self.obstacles.iter().map(|it| it.heap_m(index * self.line.step_m));
        let track_m = looped(&self.bed_m, index)
            + berm_m(&berms[0], -left_m)
            + berm_m(&berms[1], left_m)
            + heaps.sum::<f32>();
        mix(track_m, beside_m, ease((left_m.abs() - edge_m) / GRADING.flank_m))
    }

    fn details(&self, berms: &[Vec<f32>; 2]) -> Details {
        let lap_m = self.line.length_m();
        let banked =
            berms.iter().flat_map(|it| runs(&self.line, it.iter().map(|share| *share > 0.4)));
        let berm = |(from_m, to_m): (f32, f32)| Feature {
            kind: FeatureKind::Berm,
            from_m: from_m.floor(),
            to_m: to_m.floor(),
        };
        let obstacles = self.obstacles.iter().map(Obstacle::feature);
        let mut features: Vec<_> = banked.map(berm).chain(obstacles).collect();
        features.retain(|it| it.from_m < it.to_m);
        features.sort_by(|a, b| a.from_m.total_cmp(&b.from_m));
        Details {
            name: self.name.clone(),
            width_m: self.width_m,
            checkpoints_m: vec![(lap_m / 3.0).round(), (2.0 * lap_m / 3.0).round()],
            gate: Gate {
                along_m: (lap_m - 6.0).round(),
                per_row: ((self.width_m / Gate::SLOT_M) as u32).min(8),
                row_gap_m: 4.0,
            },
            theme: self.theme,
            features,
        }
    }
}
