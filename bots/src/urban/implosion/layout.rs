//! Places the mesh's vertices in the imploded space. The outer contour is pinned to a circle, and every
//! side is a spring. By Tutte's theorem no face then folds over, whatever the springs' strengths.

use std::f64::consts::TAU;

use glam::DVec2;

use super::{
    ImplosionError,
    mesh::{Mesh, sides},
    springs::Springs,
};

/// The stiffness of an inner contour from end to end, that of all springs to its hub, and that of all
/// between its own corners. Each is a multiple of its load: the springs that join it to other contours.
///
/// A taut contour is drawn up round its hub, where few lines meet it. And as these do not grow with the
/// contour's length, the image of a dead end thins as a power of its depth, and not exponentially.
const TENSION: f64 = 0.1;
const SPOKES: f64 = 3.0;
const CHORDS: f64 = 1.0;
/// The share of the rim that is dealt evenly to its corners, so that no bay is squeezed to nothing.
const EVEN: f64 = 0.1;

/// The image of each corner, and then of each hub.
pub fn lay_out(mesh: &Mesh) -> Result<Vec<DVec2>, ImplosionError> {
    let (contours, corners) = (&mesh.contours, &mesh.contours.corners);
    let mut springs = Springs::new(rim(mesh), contours.hub(contours.spans.len()));
    let (mut loads, mut chords) = (vec![0.0; contours.spans.len()], Vec::new());
    for (ends, stiffness) in widths(mesh) {
        let [own, other] = ends.map(|it| corners[it].contour);
        if own == other {
            chords.push((ends, own));
        } else {
            springs.join(ends, stiffness);
            loads[own] += stiffness;
            loads[other] += stiffness;
        }
    }
    let count = |contour: usize| contours.spans[contour].len() as f64;
    for (ends, contour) in chords {
        springs.join(ends, CHORDS * loads[contour] / count(contour));
    }
    for (number, corner) in corners.iter().enumerate().skip(contours.spans[0].end) {
        let (load, count) = (loads[corner.contour], count(corner.contour));
        springs.join([number, contours.next(number)], TENSION * load * count);
        springs.join([number, contours.hub(corner.contour)], SPOKES * load / count);
    }
    springs.settle()
}

/// Each side of each triangle, and the triangle's height over that side's length. Two walls are so
/// joined by about the length of the street between them over its width, as in a harmonic map.
fn widths(mesh: &Mesh) -> impl Iterator<Item = ([usize; 2], f64)> {
    let at = |corner: usize| mesh.contours.corners[corner].at;
    let triangles = (0..mesh.faces.len()).map_while(|it| Some((it, mesh.triangle(it)?)));
    triangles.flat_map(move |(face, [a, b, c])| {
        let area = (b - a).perp_dot(c - a);
        sides(mesh.faces[face]).map(|it| (it, area / at(it[0]).distance_squared(at(it[1]))))
    })
}

/// The outer contour on the unit circle. Each side of its convex hull gets an arc in proportion to its
/// length, which the corners behind that side share by the lengths between them.
fn rim(mesh: &Mesh) -> Vec<DVec2> {
    let count = mesh.contours.spans[0].len();
    let at = |corner: usize| mesh.contours.corners[corner % count].at;
    let length = |from: usize, to: usize| at(from).distance(at(to));
    let (hull, mut arcs) = ([&mesh.hull[..], &[mesh.hull[0] + count]].concat(), vec![0.0; count]);
    for &[from, to] in hull.array_windows() {
        let scale = length(from, to) / (from..to).map(|it| length(it, it + 1)).sum::<f64>();
        (from..to).for_each(|it| arcs[it % count] = length(it, it + 1) * scale);
    }
    let (whole, mut turns) = (arcs.iter().sum::<f64>(), 0.0);
    let place = |arc: &f64| {
        let place = DVec2::from_angle(turns * TAU);
        turns += (1.0 - EVEN) * arc / whole + EVEN / count as f64;
        place
    };
    arcs.iter().map(place).collect()
}
