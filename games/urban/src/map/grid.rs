//! The cells of a map, which alone decide where one can walk and see.

use bastide_netcode::reckoning::crowd::{Point, Walls};
use glam::{IVec2, Vec2};

use super::Ground;

/// A walker keeps to where the [openness](Grid::openness) is at least this. Inside a solid cell it
/// is at most 0.75.
const OPEN: f32 = 0.8;
/// A line that meets a wall stops this share of a cell short of it.
const SHORT: f32 = 0.1;

/// Square cells in rows from the south. All that lies outside them is wall.
#[derive(Clone, PartialEq)]
pub struct Grid {
    size: IVec2,
    cell_m: f32,
    grounds: Vec<Ground>,
    /// For each cell, the king's moves to the nearest solid one.
    room: Vec<u8>,
}

impl Grid {
    pub(crate) fn new(size: IVec2, cell_m: f32, grounds: Vec<Ground>) -> Self {
        let (width, height) = (size.x as usize, size.y as usize);
        let mut room: Vec<_> =
            grounds.iter().map(|it| if it.is_solid() { 0 } else { 255 }).collect();
        // Two sweeps from opposite corners carry each wall's distance everywhere.
        for _ in 0..2 {
            let mut above = vec![0u8; width + 2];
            for row in room.chunks_exact_mut(width).take(height) {
                let mut left = 0;
                for (cell, &[a, b, c]) in row.iter_mut().zip(above.array_windows()) {
                    left = a.min(b).min(c).min(left).saturating_add(1).min(*cell);
                    *cell = left;
                }
                above[1..=width].copy_from_slice(row);
            }
            room.reverse();
        }
        Self { size, cell_m, grounds, room }
    }

    /// The columns and the rows.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The side of a cell.
    pub fn cell_m(&self) -> f32 {
        self.cell_m
    }

    /// The width and the height.
    pub fn extent_m(&self) -> Vec2 {
        self.size.as_vec2() * self.cell_m
    }

    /// What each cell is made of, in rows from the south.
    pub fn grounds(&self) -> &[Ground] {
        &self.grounds
    }

    pub(crate) fn index(&self, cell: IVec2) -> Option<usize> {
        let inside = (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32;
        inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    /// The cell that holds a point.
    pub fn cell(&self, point: Vec2) -> IVec2 {
        // Truncating is far quicker than flooring, and outside the map any outside cell will do.
        (point / self.cell_m + 1.0).as_ivec2().max(IVec2::splat(-1)) - 1
    }

    /// The middle of a cell.
    pub fn centre(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell_m
    }

    pub(crate) fn ground_of(&self, cell: IVec2) -> Ground {
        self.index(cell).map_or(Ground::Wall, |index| self.grounds[index])
    }

    pub(crate) fn room_of(&self, cell: IVec2) -> u8 {
        self.index(cell).map_or(0, |index| self.room[index])
    }

    /// What is at a point.
    pub fn ground(&self, point: Vec2) -> Ground {
        self.ground_of(self.cell(point))
    }

    /// No wall is nearer to a point than this.
    pub fn room_m(&self, point: Vec2) -> f32 {
        f32::from(self.room_of(self.cell(point)).saturating_sub(1)) * self.cell_m
    }

    /// 1 at the middle of an open cell and 0 at that of a solid one, interpolated; and its slope
    /// for each cell. Its contours round off the steps of a slanting wall, so walkers slide on it.
    fn openness(&self, point: Vec2) -> (f32, Vec2) {
        let corner = self.cell(point - self.cell_m / 2.0);
        let share = (point - self.centre(corner)) / self.cell_m;
        let open = |x, y| f32::from(self.room_of(corner + IVec2::new(x, y)).min(1));
        let [a, b, c, d] = [open(0, 0), open(1, 0), open(0, 1), open(1, 1)];
        let (south, north) = (a + (b - a) * share.x, c + (d - c) * share.x);
        let slope = Vec2::new((b - a) + (d - c - b + a) * share.y, north - south);
        (south + (north - south) * share.y, slope)
    }

    /// Whether a walker can stand at a point.
    pub fn is_free(&self, point: Vec2) -> bool {
        self.room_of(self.cell(point)) > 1 || self.openness(point).0 >= OPEN
    }

    /// Where a walker ends who tries to move by `step`, sliding along the walls.
    pub fn slide(&self, mut from: Vec2, step: Vec2) -> Vec2 {
        let parts = (step.length() / (self.cell_m / 2.0)) as u32 + 1;
        for _ in 0..parts {
            let mut to = from + step / parts as f32;
            for _ in 0..3 {
                if self.is_free(to) {
                    from = to;
                    break;
                }
                let (openness, slope) = self.openness(to);
                let lack = OPEN + 0.005 - openness;
                to += (slope * lack / slope.length_squared().max(0.1)).clamp_length_max(0.5)
                    * self.cell_m;
            }
        }
        from
    }

    /// Whether all along a line the points with less than two cells of room pass `fits`.
    fn all_along(&self, from: Vec2, to: Vec2, fits: impl Fn(Vec2, u8) -> bool) -> bool {
        let (way, length_m) = (to - from).normalize_and_length();
        let mut along_m = 0.0;
        loop {
            let point = from + way * length_m.min(along_m);
            let room = self.room_of(self.cell(point));
            if room < 2 && !fits(point, room) {
                return false;
            }
            if along_m >= length_m {
                return true;
            }
            along_m += (f32::from(room) - 2.0).max(0.25) * self.cell_m;
        }
    }

    /// Whether a walker can go straight from one point to the other.
    pub fn is_walkable(&self, from: Vec2, to: Vec2) -> bool {
        self.all_along(from, to, |point, room| room > 0 && self.openness(point).0 >= OPEN - 0.01)
    }

    /// Whether that line also keeps a cell away from the walls, but for its ends.
    pub fn is_roomy(&self, from: Vec2, to: Vec2) -> bool {
        let near_m2 = (2.0 * self.cell_m).powi(2);
        self.all_along(from, to, |point, _| {
            point.distance_squared(from).min(point.distance_squared(to)) < near_m2
                && self.openness(point).0 >= OPEN - 0.01
        })
    }

    /// The share of a line at which it first enters a cell that `stops` it.
    fn cast(&self, from: Vec2, to: Vec2, stops: impl Fn(Ground) -> bool) -> Option<f32> {
        let (mut cell, way) = (self.cell(from), (to - from) / self.cell_m);
        let (step, each) = (way.signum().as_ivec2(), way.abs().recip());
        let edge = (cell + step.max(IVec2::ZERO)).as_vec2() - from / self.cell_m;
        let mut next = Vec2::select(way.cmpeq(Vec2::ZERO), Vec2::INFINITY, edge.abs() * each);
        let mut share = 0.0;
        while share <= 1.0 {
            if stops(self.ground_of(cell)) {
                return Some(share);
            }
            let axis = usize::from(next.y < next.x);
            share = next[axis];
            cell[axis] += step[axis];
            next[axis] += each[axis];
        }
        None
    }

    /// Whether nothing opaque is between two points. It is the same both ways.
    pub fn sees(&self, a: Vec2, b: Vec2) -> bool {
        let (from, to) = if (a.x, a.y) <= (b.x, b.y) { (a, b) } else { (b, a) };
        self.cast(from, to, Ground::is_opaque).is_none()
    }

    /// How far a straight line gets: to `to` itself, or to just short of the first solid cell.
    pub fn reach(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.cast(from, to, Ground::is_solid).map_or(to, |share| {
            let short = SHORT * self.cell_m / from.distance(to).max(f32::EPSILON);
            from.lerp(to, (share - short).max(0.0))
        })
    }

    /// What walking a line costs, if a metre of each ground costs `price`.
    pub(crate) fn toll(&self, from: Vec2, to: Vec2, price: impl Fn(Ground) -> f32) -> f32 {
        let length_m = from.distance(to);
        let samples = (length_m / (4.0 * self.cell_m)) as u32 + 1;
        let at = |index| from.lerp(to, (index as f32 + 0.5) / samples as f32);
        (0..samples).map(|it| price(self.ground(at(it)))).sum::<f32>() * length_m / samples as f32
    }
}

impl Walls for Grid {
    fn reach(&self, from: Point, to: Point) -> Point {
        self.reach(from.into(), to.into()).into()
    }
}

/// To whole quarter metres, which a contract tells exactly.
pub(crate) fn snapped(point: Vec2) -> Vec2 {
    (point * 4.0).round() / 4.0
}
