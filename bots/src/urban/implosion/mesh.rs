//! Cuts the streets into faces: triangles between the contours, and strips along the obstacles.

use std::collections::HashMap;

use glam::DVec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, handles::FixedVertexHandle};

use super::contours::Contours;

/// Three vertices, anticlockwise. A strip's third is its obstacle's hub.
pub type Face = [usize; 3];

pub struct Mesh {
    pub contours: Contours,
    /// The triangles, and then the strips.
    pub faces: Vec<Face>,
    /// The face beyond each side, which runs from the vertex of that place to the next.
    pub beyond: Vec<[Option<u32>; 3]>,
    /// The corners on the convex hull, in order. All are of the outer contour.
    pub hull: Vec<usize>,
}

impl Mesh {
    pub fn new(contours: Contours) -> Self {
        let (mut faces, hull) = triangulate(&contours);
        let inner = contours.spans[0].end..contours.corners.len();
        let strip = |it| [contours.next(it), it, contours.hub(contours.corners[it].contour)];
        faces.extend(inner.map(strip));
        let owners: HashMap<_, _> =
            faces.iter().zip(0..).flat_map(|(&it, face)| sides(it).map(|it| (it, face))).collect();
        let beyond = |&face| sides(face).map(|[from, to]| owners.get(&[to, from]).copied());
        Self { beyond: faces.iter().map(beyond).collect(), contours, faces, hull }
    }

    /// The three corners of a face, or `None` of a strip.
    pub fn triangle(&self, face: usize) -> Option<[DVec2; 3]> {
        let ([a, b, c], corners) = (self.faces[face], &self.contours.corners);
        Some([corners[a].at, corners[b].at, corners.get(c)?.at])
    }

    /// The point of a face with these barycentric weights. In a strip, the hub's weight is the share
    /// of the way from the contour to the obstacle.
    pub fn point(&self, face: usize, [u, v, w]: [f64; 3]) -> DVec2 {
        if let Some([a, b, c]) = self.triangle(face) {
            return a * u + b * v + c * w;
        }
        let [a, b] = [0, 1].map(|it| &self.contours.corners[self.faces[face][it]]);
        let along = v / (u + v).max(f64::MIN_POSITIVE);
        a.at.lerp(a.foot, w).lerp(b.at.lerp(b.foot, w), along)
    }

    /// The inverse of [`point`](Self::point). A weight is negative if the point is outside the face.
    pub fn weights(&self, face: usize, point: DVec2) -> [f64; 3] {
        if let Some(triangle) = self.triangle(face) {
            return barycentric(triangle, point);
        }
        let [a, b] = [0, 1].map(|it| &self.contours.corners[self.faces[face][it]]);
        let side = b.at - a.at;
        let depth = side.perp_dot(point - a.at) / side.perp_dot(a.foot - a.at);
        let [from, to] = [a, b].map(|it| it.at.lerp(it.foot, depth));
        let along = side.dot(point - from) / side.dot(to - from);
        [(1.0 - along) * (1.0 - depth), along * (1.0 - depth), depth]
    }

    /// The lowest and the highest corner of the box round a face.
    pub fn bounds(&self, face: usize) -> [DVec2; 2] {
        let corners = self.faces[face].iter().filter_map(|&it| self.contours.corners.get(it));
        let points = corners.flat_map(|it| [it.at, it.foot]);
        points.fold([DVec2::MAX, DVec2::MIN], |[low, high], it| [low.min(it), high.max(it)])
    }
}

pub fn sides([a, b, c]: Face) -> [[usize; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

pub fn barycentric(triangle: [DVec2; 3], point: DVec2) -> [f64; 3] {
    let ([a, b, c], point) = (triangle.map(|it| it - triangle[0]), point - triangle[0]);
    let area = (b - a).perp_dot(c - a);
    let [v, w] = [point.perp_dot(c) / area, b.perp_dot(point) / area];
    [1.0 - v - w, v, w]
}

/// The constrained Delaunay triangles to the left of the contours, and the convex hull.
fn triangulate(contours: &Contours) -> (Vec<Face>, Vec<usize>) {
    let points = contours.corners.iter().map(|it| Point2::new(it.at.x, it.at.y)).collect();
    let walls: Vec<_> = (0..contours.corners.len()).map(|it| [it, contours.next(it)]).collect();
    let all = ConstrainedDelaunayTriangulation::<Point2<f64>>::bulk_load_cdt(points, walls)
        .expect("corners are small whole numbers");
    let [from, to] = [0, 1].map(FixedVertexHandle::from_index);
    let first = all.get_edge_from_neighbors(from, to).and_then(|it| it.face().as_inner());
    let (mut open, mut faces) = (Vec::from_iter(first), Vec::new());
    let mut is_taken = vec![false; all.num_all_faces()];
    while let Some(face) = open.pop() {
        if !std::mem::replace(&mut is_taken[face.index()], true) {
            faces.push(face.vertices().map(|it| it.index()));
            let ways = face.adjacent_edges().into_iter().filter(|it| !it.is_constraint_edge());
            open.extend(ways.filter_map(|it| it.rev().face().as_inner()));
        }
    }
    let mut hull: Vec<_> = all.convex_hull().map(|it| it.from().index()).collect();
    hull.sort_unstable();
    (faces, hull)
}
