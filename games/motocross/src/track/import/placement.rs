//! Puts a line's points on a heightmap, in metres on the ground.

use super::{
    affine::{Affine, Xy, extent, middle},
    centre_line::{Reading, System, Vertex},
    crs::{Crs, degree_m, is_on_globe, near},
    heightmap::{Globe, Heightmap},
};
use crate::track::line::Point;

/// A track's metres count from a multiple of this from the map's corner, so that they stay exact
/// on a map that is many kilometres wide.
const ANCHOR_M: f64 = 4000.0;

/// How a line's own coordinates lead to the map's.
enum Link<'a> {
    Affine(Affine),
    Globe { line: Box<Crs>, map: &'a Crs, map_centre: Xy },
}

impl Link<'_> {
    fn to_map(&self, point: Xy) -> Option<Xy> {
        match self {
            Self::Affine(affine) => Some(affine.apply(point)),
            Self::Globe { line, map, map_centre } => {
                let [x, y] = map.project(line.unproject(point)?)?;
                Some([if map.is_degrees() { near(x, map_centre[0]) } else { x }, y])
            }
        }
    }

    fn to_line(&self, point: Xy) -> Option<Xy> {
        match self {
            Self::Affine(affine) => Some(affine.inverse().apply(point)),
            Self::Globe { line, map, .. } => line.project(map.unproject(point)?),
        }
    }

    fn is_degrees(&self) -> bool {
        matches!(self, Self::Globe { line, .. } if line.is_degrees())
    }
}

/// A line on a map.
pub(super) struct Placement<'a> {
    pub points: Vec<Point>,
    /// From the map's coordinates to those of `points`.
    pub to_metres: Affine,
    link: Link<'a>,
}

impl<'a> Placement<'a> {
    pub fn new(reading: &Reading, map: &'a Heightmap) -> Result<Self, String> {
        let link = link(reading, map)?;
        let place = |vertex: &Vertex| {
            let point = link.to_map(vertex.at).filter(|it| map.contains(*it));
            point.ok_or_else(|| outside(vertex, &link, map))
        };
        let points: Vec<Xy> = reading.vertices.iter().map(place).collect::<Result<_, _>>()?;
        let [low, high] = extent(&points);
        let centre = [0, 1].map(|axis| f64::midpoint(low[axis], high[axis]));
        let mut to_metres = map.ground_scale(centre).zero_at(map.extent()[0]);
        let anchor_m =
            to_metres.apply(middle(&points)).map(|it| (it / ANCHOR_M).trunc() * ANCHOR_M);
        to_metres.origin = [0, 1].map(|axis| to_metres.origin[axis] - anchor_m[axis]);
        let points = points.iter().map(|it| to_metres.apply(*it).map(|it| it as f32)).collect();
        Ok(Self { points, to_metres, link })
    }

    /// A place as the line's file would give it.
    pub fn name(&self, point: Point) -> String {
        let on_map = self.to_metres.inverse().apply(point.map(f64::from));
        match self.link.to_line(on_map).unwrap_or(on_map) {
            [x, y] if self.link.is_degrees() => format!("longitude {x:.5}, latitude {y:.5}"),
            [x, y] => format!("{x:.0}, {y:.0}"),
        }
    }
}

fn link<'a>(reading: &Reading, map: &'a Heightmap) -> Result<Link<'a>, String> {
    let line = match &reading.system {
        System::Plane { unit_m } => return Ok(Link::Affine(plane(reading, *unit_m, map))),
        System::Degrees => Crs::degrees()?,
        System::Named(name) => Crs::parse(name)?,
    };
    let wild = reading.vertices.iter().find(|it| line.is_degrees() && !is_on_globe(it.at));
    if let Some(vertex @ Vertex { at: [x, y], .. }) = wild {
        return Err(format!("{}longitude {x}, latitude {y} is not on the globe", prefix(vertex)));
    }
    let is_on_map = || !line.is_degrees() && reading.vertices.iter().all(|it| map.contains(it.at));
    match map.globe() {
        Globe::Known(crs) => {
            Ok(Link::Globe { line: line.into(), map: crs, map_centre: map.centre() })
        }
        // The map is then in the line's system, without saying so.
        _ if is_on_map() => Ok(Link::Affine(Affine::scaling([0.0; 2], [1.0; 2]))),
        globe => Err(unplaced(reading, &line, map, globe)),
    }
}

/// The map's own coordinates if any point is on the map by them, or else distances from its corner.
fn plane(reading: &Reading, unit_m: Option<f64>, map: &Heightmap) -> Affine {
    // The two feet differ by two millionths, which a heading does not tell apart.
    let scale = unit_m.map(|it| it / map.unit_m()).filter(|it| (it - 1.0).abs() > 1e-5);
    let own = Affine::scaling([0.0; 2], [scale.unwrap_or(1.0); 2]);
    let to_metres = map.ground_scale(map.centre()).zero_at(map.extent()[0]);
    let from_corner =
        Affine::scaling([0.0; 2], [unit_m.unwrap_or(1.0); 2]).then(&to_metres.inverse());
    let reaches = |it: &Affine| reading.vertices.iter().any(|at| map.contains(it.apply(at.at)));
    if map.is_degrees() || !reaches(&own) && reaches(&from_corner) { from_corner } else { own }
}

fn prefix(vertex: &Vertex) -> String {
    vertex.line.map(|line| format!("line {line}: ")).unwrap_or_default()
}

fn outside(vertex: &Vertex, link: &Link, map: &Heightmap) -> String {
    let ([low, high], [x, y], prefix) = (map.extent(), vertex.at, prefix(vertex));
    let corners = [low, [low[0], high[1]], [high[0], low[1]], high];
    let corners: Vec<_> = corners.into_iter().filter_map(|it| link.to_line(it)).collect();
    let [[west, south], [east, north]] = extent(&corners);
    if link.is_degrees() {
        return format!(
            "{prefix}the point at longitude {x}, latitude {y} is outside the map, which has \
             longitudes from {west:.5} to {east:.5} and latitudes from {south:.5} to {north:.5}"
        );
    }
    let advice = match (link, map.globe()) {
        (Link::Affine(_), Globe::Known(_)) => "; --line-crs names a line's own coordinate system",
        _ => "",
    };
    format!(
        "{prefix}the point {x}, {y} is outside the map, which has x from {west:.0} to {east:.0} and \
         y from {south:.0} to {north:.0}{advice}"
    )
}

/// Asks for the heightmap's place, and offers one.
fn unplaced(reading: &Reading, line: &Crs, map: &Heightmap, globe: &Globe) -> String {
    let degrees: Vec<_> = reading.vertices.iter().filter_map(|it| line.unproject(it.at)).collect();
    let first = degrees.first().map_or(0.0, |it| it[0]);
    let degrees: Vec<_> = degrees.iter().map(|&[x, y]| [near(x, first), y]).collect();
    let ([low, high], [corner, _]) = (extent(&degrees), map.extent());
    let [x, y] = [0, 1].map(|axis| {
        let half_m = (map.centre()[axis] - corner[axis]) * map.unit_m();
        f64::midpoint(low[axis], high[axis]) - half_m / degree_m(low[1])[axis]
    });
    let why = if let Globe::Unusable(why) = globe { format!(" ({why})") } else { String::new() };
    let what = if line.is_degrees() { "degrees" } else { "a coordinate system of its own" };
    format!(
        "it is in {what}, and the heightmap has no place on the globe{why}. Give the heightmap's \
         coordinate system, as in --crs EPSG:27700, or the longitude and latitude of its south-west \
         corner: --south-west {x:.6},{y:.6} would put the line in its middle"
    )
}
