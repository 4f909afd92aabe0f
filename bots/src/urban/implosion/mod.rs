//! Obstacle implosion, after Gelenbe, Kaptan and Wang: a continuous, invertible map from a city's
//! streets to a disc in which each obstacle is one point. `docs/implosion.md` explains it.

mod contours;
mod layout;
mod mesh;
mod springs;

use std::sync::Arc;

use bastide_urban::{Map, Vec2, map::Grid};
use contours::{Contours, UNITS_PER_CELL};
use glam::DVec2;
use mesh::{Mesh, barycentric, sides};
use rstar::{
    RTree,
    primitives::{GeomWithData, Rectangle},
};

/// The most corners on all contours. Central Helsinki has about 54,000.
const CORNERS: usize = 400_000;
/// The most steps for finding the layout.
const SOLVER_STEPS: u64 = 100_000_000;
/// A point whose barycentric weights are no further below zero than this is in the face.
const ROUNDING: f64 = 1e-9;
/// A path's ends are given at least this weight of each vertex, so that they are well inside a face.
const MARGIN: f64 = 1e-3;

/// Why a map cannot be imploded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImplosionError {
    /// Its walls are too long or too ragged.
    #[error("the walls of its streets have over {CORNERS} corners")]
    TooManyCorners,
    /// Laying them out would take too long.
    #[error("its obstacles take over {SOLVER_STEPS} steps to lay out")]
    TooManyObstacles,
}

/// A city's [streets](bastide_urban::map::route::Network::streets), and their image without obstacles.
///
/// ```
/// use bastide_bots::urban::Implosion;
///
/// let map = bastide_urban::Map::named("millbrook")?;
/// let (network, implosion) = (map.network(), Implosion::of(&map)?);
/// let [from, to] = [0, 2000].map(|it| network.place(network.streets()[it]));
/// let path = implosion.path(from, to).ok_or("both are in the streets")?;
/// assert!(path.windows(2).all(|leg| map.grid().is_walkable(leg[0], leg[1])));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Implosion {
    grid: Arc<Grid>,
    mesh: Mesh,
    /// Where each vertex is in the imploded space.
    images: Vec<DVec2>,
    /// The faces, by their boxes in the city.
    index: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
}

/// A point, as a face and the weights of that face's vertices. Both spaces share these.
type Spot = (usize, [f64; 3]);

impl Implosion {
    /// Implodes the obstacles of a map.
    pub fn of(map: &Map) -> Result<Self, ImplosionError> {
        let mesh = Mesh::new(Contours::of(map)?);
        let images = layout::lay_out(&mesh)?;
        let boxed = |face| {
            let [low, high] = mesh.bounds(face).map(<[f64; 2]>::from);
            GeomWithData::new(Rectangle::from_corners(low, high), face)
        };
        let index = RTree::bulk_load((0..mesh.faces.len()).map(boxed).collect());
        Ok(Self { grid: map.grid().clone(), mesh, images, index })
    }

    /// The points that the obstacles have collapsed to. What touches the map's edge is the rim instead.
    pub fn obstacles(&self) -> &[DVec2] {
        &self.images[self.mesh.contours.corners.len()..]
    }

    /// How many faces the streets are cut into.
    pub fn faces(&self) -> usize {
        self.mesh.faces.len()
    }

    /// How many of them rounding has flattened or turned over. With none, the map is one-to-one.
    pub fn folds(&self) -> usize {
        let is_sound = |[a, b, c]: [DVec2; 3]| (b - a).perp_dot(c - a) > 0.0;
        (0..self.faces()).filter(|&face| !is_sound(self.image_of(face))).count()
    }

    /// The image of a point, unless that is outside the streets or under half a cell from a wall.
    pub fn implode(&self, point: Vec2) -> Option<DVec2> {
        self.locate(point).map(|spot| self.image_at(spot))
    }

    /// The point that has this image, unless that is beyond the rim.
    pub fn explode(&self, image: DVec2) -> Option<Vec2> {
        let line = [self.image_at((0, [1.0 / 3.0; 3])), image];
        let spot = |(face, _): Spot| (face, barycentric(self.image_of(face), image));
        self.exits(0, line).map(spot).find(is_inside).map(|spot| self.point_at(spot))
    }

    /// The corners of the path whose image is a straight line, with both ends. There is none if an end
    /// is outside the streets, or in so thin a face that rounding makes the line miss it.
    pub fn path(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let (start, goal) = (self.locate_near(from)?, self.locate_near(to)?);
        let mut path = vec![from, self.point_at(start)];
        let mut has_arrived = start.0 == goal.0;
        for exit in self.exits(start.0, [start, goal].map(|it| self.image_at(it))) {
            has_arrived |= exit.0 == goal.0;
            if has_arrived {
                break;
            }
            path.push(self.point_at(exit));
        }
        path.extend([self.point_at(goal), to]);
        has_arrived.then_some(path)
    }

    /// Where a line leaves each face that it passes, from `face` until the rim.
    fn exits(&self, face: usize, [from, to]: [DVec2; 2]) -> impl Iterator<Item = Spot> {
        let mut next = Some(face);
        let leftness = move |vertex: usize| (to - from).perp_dot(self.images[vertex] - from);
        let exit = move || {
            let face = next?;
            let ends = sides(self.mesh.faces[face]).map(|side| side.map(leftness));
            let side = ends.iter().position(|&[right, left]| right <= 0.0 && left > 0.0)?;
            let ([right, left], mut weights) = (ends[side], [0.0; 3]);
            weights[side] = left / (left - right);
            weights[(side + 1) % 3] = 1.0 - weights[side];
            next = self.mesh.beyond[face][side].map(|it| it as usize);
            Some((face, weights))
        };
        std::iter::from_fn(exit).take(self.faces())
    }

    fn locate(&self, point: Vec2) -> Option<Spot> {
        let point = point.is_finite().then(|| point.as_dvec2() / self.unit_m())?;
        let faces = self.index.locate_all_at_point(point.into());
        faces.map(|it| (it.data, self.mesh.weights(it.data, point))).find(is_inside)
    }

    /// As `locate`, but a point that is too near to a wall stands for the middle of its cell.
    fn locate_near(&self, point: Vec2) -> Option<Spot> {
        let middle = point.is_finite().then(|| self.grid.centre(self.grid.cell(point)))?;
        let (face, weights) = self.locate(point).or_else(|| self.locate(middle))?;
        Some((face, weights.map(|it| it * (1.0 - 3.0 * MARGIN) + MARGIN)))
    }

    fn image_of(&self, face: usize) -> [DVec2; 3] {
        self.mesh.faces[face].map(|vertex| self.images[vertex])
    }

    fn image_at(&self, (face, [_, v, w]): Spot) -> DVec2 {
        let [a, b, c] = self.image_of(face);
        a + ((b - a) * v + (c - a) * w)
    }

    fn point_at(&self, (face, weights): Spot) -> Vec2 {
        (self.mesh.point(face, weights) * self.unit_m()).as_vec2()
    }

    fn unit_m(&self) -> f64 {
        f64::from(self.grid.cell_m()) / f64::from(UNITS_PER_CELL)
    }
}

fn is_inside((_, weights): &Spot) -> bool {
    weights.iter().all(|&it| it >= -ROUNDING)
}
