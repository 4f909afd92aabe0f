//! From a drawing of a city to its map: cells, halls, services and districts.

use std::sync::{Arc, OnceLock};

use bastide_protocol::limits::NAME_CHARS;
use glam::{IVec2, Vec2};

use super::{
    Details, District, Grid, Map, MapError, Omission, Omissions, Parts, Service, Shape, check_size,
    details::packed,
    file::{DISTRICTS, PLACES},
    halls::Hall,
    paint::rasterise,
};
use crate::map::route::Network;

/// A service further than this from the streets is left out.
const SERVICE_REACH_M: f32 = 40.0;
/// Districts are this far apart, or further if there would be too many.
const DISTRICT_M: f32 = 150.0;

/// What a generator or an importer makes.
#[derive(Default)]
pub(super) struct Plan {
    /// Its services may be inside buildings still.
    pub details: Details,
    pub size: IVec2,
    pub cell_m: f32,
    pub shapes: Vec<Shape>,
    /// Painted last of all, through halls too.
    pub passages: Vec<Shape>,
    pub halls: Vec<Hall>,
    pub trees: Vec<Vec2>,
    /// What districts are named after, the best kinds first.
    pub labels: Vec<(Vec2, String)>,
    /// The cells, if they are given rather than painted.
    pub grid: Option<Grid>,
    pub omissions: Omissions,
}

pub(super) fn short_name(name: &str) -> String {
    let letters =
        name.chars().map(|it| if it.is_control() && it.is_whitespace() { ' ' } else { it });
    letters.filter(|it| !it.is_control()).take(NAME_CHARS).collect()
}

/// The nearest place to `at` with room to stand, among the streets.
fn in_street(grid: &Grid, network: &Network, at: Vec2) -> Option<Vec2> {
    let fits = |&point: &Vec2| grid.room_m(point) > 0.0 && network.is_in_streets(point);
    (0..(SERVICE_REACH_M / grid.cell_m()) as i32).find_map(|ring| {
        let sides =
            (-ring..=ring).flat_map(|it| [[it, ring], [it, -ring], [ring, it], [-ring, it]]);
        let points = sides.map(|step| grid.centre(grid.cell(at) + IVec2::from(step))).filter(fits);
        points.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
    })
}

fn districts(grid: &Grid, network: &Network, mut labels: Vec<(Vec2, String)>) -> Vec<District> {
    let extent_m = grid.extent_m();
    let counts = |apart_m: f32| (extent_m / apart_m).round().max(Vec2::ONE).as_uvec2();
    let spacings = std::iter::successors(Some(DISTRICT_M), |apart_m| Some(apart_m * 1.1));
    let counts = spacings.map(counts).find(|it| it.element_product() as usize <= DISTRICTS);
    let counts = counts.unwrap_or_default();
    let (each_m, mut districts) = (extent_m / counts.as_vec2(), Vec::<District>::new());
    let is_paved = |at| grid.ground(at).is_street();
    let has_streets = network.streets().iter().any(|&node| is_paved(network.place(node)));
    for index in 0..counts.element_product() {
        let middle = (glam::uvec2(index % counts.x, index / counts.x).as_vec2() + 0.5) * each_m;
        let reach_m = each_m.min_element() * 0.4;
        let places = network.near(middle, reach_m).map(|node| network.place(node));
        let places =
            places.filter(|&at| network.is_in_streets(at) && (is_paved(at) || !has_streets));
        let rank = |at: &Vec2| at.distance(middle) - 4.0 * grid.room_m(*at).min(10.0);
        let Some(at) = places.min_by(|a, b| rank(a).total_cmp(&rank(b))) else { continue };
        let label = labels.iter().find(|(place, _)| place.distance(at) < 1.5 * reach_m);
        let name = label.map_or(format!("District {}", districts.len() + 1), |it| it.1.clone());
        labels.retain(|(_, other)| *other != name);
        districts.push(District { name: short_name(&name), at });
    }
    districts
}

impl Plan {
    fn painted(&self) -> Grid {
        rasterise(&[&self.shapes[..], &self.passages].concat(), self.size, self.cell_m)
    }

    /// The cells before any hall is opened. Its size must be within a map's limits.
    pub fn paint(&mut self) -> &Grid {
        self.grid.insert(self.painted())
    }

    fn survey(&mut self) -> Result<(Arc<Grid>, Network), MapError> {
        let grid = Arc::new(self.grid.take().unwrap_or_else(|| self.painted()));
        Network::new(&grid).map(|network| (grid, network))
    }

    pub fn build(self) -> Result<Map, MapError> {
        self.build_with_omissions().map(|(map, _)| map)
    }

    pub fn build_with_omissions(mut self) -> Result<(Map, Omissions), MapError> {
        check_size(self.size)?;
        let (mut grid, mut network) = self.survey()?;
        if !self.halls.is_empty() {
            for hall in &self.halls {
                hall.hollow(&network, &mut self.shapes, &mut self.details);
            }
            (grid, network) = self.survey()?;
        }
        let Self { mut details, mut shapes, passages, mut trees, labels, mut omissions, .. } = self;
        shapes.extend(passages);
        details.name = short_name(&details.name);
        details.doors.retain(|door| {
            let is_sound = grid.is_free(door.outside) && grid.is_free(door.inside);
            let [outside, inside] = [door.outside, door.inside].map(|it| network.is_in_streets(it));
            is_sound && outside && inside != door.locked
        });
        let placed = |it: Service| Some(Service { at: in_street(&grid, &network, it.at)?, ..it });
        let (count, mut services) = (details.services.len(), details.services.into_iter());
        details.services = services.by_ref().filter_map(placed).take(PLACES).collect();
        omissions.add(Omission::SurplusServices, services.len());
        omissions.add(Omission::FarServices, count - services.len() - details.services.len());
        details.doors.truncate(PLACES);
        details.windows.truncate(PLACES);
        details.districts = districts(&grid, &network, labels);
        trees.retain(|&tree| !grid.ground(tree).is_solid());
        let parts = Parts {
            details,
            grid,
            network,
            shapes,
            trees: packed(&trees),
            syntax: OnceLock::new(),
        };
        Ok((Map(Arc::new(parts)), omissions))
    }
}
