//! City maps: made from a seed, imported, stored and drawn.

mod details;
mod file;
mod grid;
mod ground;
mod halls;
mod moving_ai;
mod omissions;
mod osm;
mod paint;
mod picture;
mod plan;
pub mod route;
pub mod syntax;
mod town;

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

pub use details::{Details, District, Door, Service, Shape, Trade};
pub use file::{MapFile, MapFileError};
pub use grid::Grid;
pub(crate) use grid::snapped;
pub use ground::Ground;
pub use moving_ai::{Problem, problems};
pub use omissions::{Omission, Omissions};
pub use osm::Bounds;

use self::{route::Network, syntax::Syntax};

/// The most cells in a map.
const CELLS: i64 = 26_000_000;
/// The most cells along one side.
const SIDE_CELLS: i32 = 8000;

/// Why a map cannot be made or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MapError(String);

impl MapError {
    pub(crate) fn new(why: impl fmt::Display) -> Self {
        Self(why.to_string())
    }
}

/// A city. It never changes, and a clone shares it.
#[derive(Clone)]
pub struct Map(Arc<Parts>);

#[derive(Clone)]
struct Parts {
    details: Details,
    grid: Arc<Grid>,
    network: Network,
    shapes: Vec<Shape>,
    /// As one line of a [`Shape`].
    trees: Vec<i32>,
    /// Worked out when it is first asked for.
    syntax: OnceLock<Syntax>,
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Map({:?})", self.0.details.name)
    }
}

impl Map {
    /// The names of the built-in towns.
    pub const NAMES: [&str; 3] = ["millbrook", "ashford", "castlemere"];
    /// The intelligibility that a grown town should have. About half of all candidates do.
    pub const INTELLIGIBLE: f64 = 0.63;
    /// The most candidates that [`named`](Self::named) tries.
    pub const CANDIDATES: u64 = 5;

    /// The built-in town of this name, or the town that is [grown](Self::grown) from this whole number.
    /// The numbers 1 to 3 give the built-in towns.
    pub fn named(name: &str) -> Result<Self, MapError> {
        let built_in = Self::NAMES.iter().position(|it| it.eq_ignore_ascii_case(name));
        let seed =
            built_in.map(|index| index as u64 + 1).or(name.parse().ok()).ok_or_else(|| {
                let names = Self::NAMES.join(", ");
                MapError(format!(
                    "there is no town {name:.48?}; there are {names}, and any whole number"
                ))
            })?;
        match built_in.map(|index| Self::NAMES[index].split_at(1)) {
            Some((first, rest)) => town::plan(seed, 0, first.to_uppercase() + rest).build(),
            None if (1..=Self::NAMES.len() as u64).contains(&seed) => Self::grown(seed, 1),
            None => Self::grown(seed, Self::CANDIDATES),
        }
    }

    /// The first of a number's candidates that is [intelligible](Self::INTELLIGIBLE), or else the most
    /// intelligible of so many. The first is always grown.
    pub fn grown(seed: u64, candidates: u64) -> Result<Self, MapError> {
        let grow = |candidate| town::plan(seed, candidate, format!("Town {seed}")).build();
        let mut best = grow(0)?;
        for candidate in 1..candidates {
            if best.syntax().intelligibility >= Self::INTELLIGIBLE {
                break;
            }
            let town = grow(candidate)?;
            if town.syntax().intelligibility > best.syntax().intelligibility {
                best = town;
            }
        }
        Ok(best)
    }

    /// Reads a file of any kind: one of [`to_bytes`](Self::to_bytes), an OpenStreetMap extract (PBF,
    /// XML or JSON, also in gzip or bzip2), or a Moving AI grid. The last two are given `name`, and
    /// an extract is cut to `bounds`.
    pub fn import(bytes: &[u8], name: &str, bounds: Option<Bounds>) -> Result<Self, MapError> {
        Self::import_with_omissions(bytes, name, bounds).map(|(map, _)| map)
    }

    /// As [`import`](Self::import), and also counts what of the file is not on the map.
    pub fn import_with_omissions(
        bytes: &[u8],
        name: &str,
        bounds: Option<Bounds>,
    ) -> Result<(Self, Omissions), MapError> {
        let is_own = bytes.starts_with(file::MAGIC.as_bytes());
        if !is_own && !moving_ai::is_grid(bytes) {
            return osm::import(bytes, name, bounds);
        }
        if bounds.is_some() {
            return Err(MapError::new("only an OpenStreetMap extract can be cut to a box"));
        }
        match is_own {
            true => Ok((Self::from_bytes(bytes).map_err(MapError::new)?, Omissions::default())),
            false => moving_ai::plan(bytes, name)?.build_with_omissions(),
        }
    }

    /// Its name and its places.
    pub fn details(&self) -> &Details {
        &self.0.details
    }

    /// The same city under another name.
    pub fn renamed(&self, name: &str) -> Self {
        let mut parts = Parts::clone(&self.0);
        parts.details.name = plan::short_name(name);
        Self(parts.into())
    }

    /// The same city with only some of its services, to which its crowd then keeps.
    #[doc(hidden)]
    pub fn with_services(&self, keeps: impl Fn(&Service) -> bool) -> Self {
        let mut parts = Parts::clone(&self.0);
        parts.details.services.retain(keeps);
        Self(parts.into())
    }

    /// Paving with a wall wherever `is_wall` says of a cell's middle.
    #[cfg(test)]
    pub(crate) fn drawn(
        (extent_m, cell_m): (glam::Vec2, f32),
        is_wall: impl Fn(glam::Vec2) -> bool,
        services: &[(Trade, glam::Vec2)],
    ) -> Self {
        let size = (extent_m / cell_m).round().as_ivec2();
        let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| glam::ivec2(x, y).as_vec2()));
        let ground = |it| if is_wall((it + 0.5) * cell_m) { Ground::Wall } else { Ground::Paving };
        let grid = Some(Grid::new(size, cell_m, cells.map(ground).collect()));
        let mut plan = plan::Plan { size, cell_m, grid, ..Default::default() };
        let services = services.iter().map(|&(trade, at)| Service { trade, name: None, at });
        plan.details.services.extend(services);
        plan.build().unwrap()
    }

    /// About how many bytes of memory it takes.
    pub(crate) fn footprint(&self) -> usize {
        let Parts { details, grid, network, shapes, trees, .. } = &*self.0;
        let lines = shapes.iter().flat_map(|shape| &shape.lines).chain([trees]);
        let drawn = lines.map(|line| 40 + 4 * line.capacity()).sum::<usize>() + 128 * shapes.len();
        let places = details.services.len() + details.doors.len() + details.windows.len();
        let syntax = Syntax::footprint(network.streets().len());
        2 * grid.grounds().len() + network.footprint() + syntax + drawn + 100 * places
    }

    /// Its cells.
    pub fn grid(&self) -> &Arc<Grid> {
        &self.0.grid
    }

    /// Its walls and places, for a bot's program. `rows` run from the south, and have for each cell a `.`
    /// if it is open, a `~` if it stops walkers alone, and a `#` if it stops sight too.
    pub fn to_json(&self) -> serde_json::Value {
        let (grid, Details { doors, districts, .. }) = (self.grid(), self.details());
        let sign = |ground: &Ground| match (ground.is_solid(), ground.is_opaque()) {
            (_, true) => '#',
            (true, _) => '~',
            _ => '.',
        };
        let rows = grid.grounds().chunks(grid.size().x as usize);
        let rows = Vec::from_iter(rows.map(|row| String::from_iter(row.iter().map(sign))));
        serde_json::json!({
            "cell_m": grid.cell_m(), "rows": rows, "doors": doors, "districts": districts,
        })
    }

    /// Its waypoints.
    pub fn network(&self) -> &Network {
        &self.0.network
    }

    /// Its axial lines and their integration. The first call on a map or its clones works them out.
    pub fn syntax(&self) -> &Syntax {
        self.0.syntax.get_or_init(|| Syntax::of(self))
    }
}

fn check_size(size: glam::IVec2) -> Result<(), MapError> {
    let cells = i64::from(size.x) * i64::from(size.y);
    if size.min_element() < 1 || size.max_element() > SIDE_CELLS || cells > CELLS {
        return Err(MapError(format!(
            "it is {} by {} cells; a map has 1 to {SIDE_CELLS} a side, and {CELLS} at most",
            size.x, size.y
        )));
    }
    Ok(())
}
