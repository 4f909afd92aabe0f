//! A box on the globe, and the flat map of it.

use std::str::FromStr;

use glam::{DVec2, IVec2, Vec2};

use crate::map::{MapError, check_size};

/// Places are whole numbers of these, as OpenStreetMap keeps them.
const DEGREES: f64 = 1e-7;
/// The finest of these that the map's limits allow is taken.
const CELLS_M: [f32; 3] = [0.5, 1.0, 2.0];
/// WGS 84's equatorial radius, and its eccentricity squared.
const RADIUS_M: f64 = 6_378_137.0;
const ECCENTRICITY: f64 = 0.006_694_38;

/// A longitude and a latitude, if they are on the globe.
pub(super) fn place(degrees: DVec2) -> Option<IVec2> {
    degrees
        .abs()
        .cmple(DVec2::new(180.0, 90.0))
        .all()
        .then(|| (degrees / DEGREES).round().as_ivec2())
}

/// A box of longitudes and latitudes. As text it is `WEST,SOUTH,EAST,NORTH` in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub(super) low: IVec2,
    pub(super) high: IVec2,
}

impl FromStr for Bounds {
    type Err = MapError;

    fn from_str(text: &str) -> Result<Self, MapError> {
        let numbers = text.split(',').map(|number| number.trim().parse().ok());
        let numbers = numbers.collect::<Option<Vec<f64>>>().and_then(|it| it.try_into().ok());
        numbers.and_then(Self::of).ok_or_else(|| {
            MapError::new(
                "a box is WEST,SOUTH,EAST,NORTH in degrees, such as 7.41,43.72,7.44,43.75",
            )
        })
    }
}

impl Bounds {
    pub(super) fn of([west, south, east, north]: [f64; 4]) -> Option<Self> {
        let (low, high) = (place(DVec2::new(west, south))?, place(DVec2::new(east, north))?);
        low.cmplt(high).all().then_some(Self { low, high })
    }

    pub(super) fn around(places: impl Iterator<Item = IVec2>) -> Option<Self> {
        places.map(|place| Self { low: place, high: place }).reduce(Self::union)
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn within(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        low.cmplt(high).all().then_some(Self { low, high })
    }

    pub(super) fn holds(&self, place: IVec2) -> bool {
        self.low.cmple(place).all() && place.cmple(self.high).all()
    }

    pub(super) fn grown(self, by_m: f64) -> Self {
        let by = (by_m / self.unit_m()).as_ivec2();
        Self { low: self.low.saturating_sub(by), high: self.high.saturating_add(by) }
    }

    /// The metres in a unit of longitude and of latitude, at the box's middle.
    pub(super) fn unit_m(&self) -> DVec2 {
        let middle = (f64::from(self.low.y) + f64::from(self.high.y)) / 2.0 * DEGREES;
        let (sine, cosine) = middle.to_radians().sin_cos();
        let squash = 1.0 - ECCENTRICITY * sine * sine;
        DVec2::new(cosine, (1.0 - ECCENTRICITY) / squash) * RADIUS_M / squash.sqrt()
            * DEGREES.to_radians()
    }

    /// What turns a place into metres from the south-west corner.
    pub(super) fn projection(self) -> impl Fn(IVec2) -> Vec2 {
        let (unit_m, low) = (self.unit_m(), self.low.as_dvec2());
        move |place| ((place.as_dvec2() - low) * unit_m).as_vec2()
    }

    pub(super) fn size(self, cell_m: f32) -> IVec2 {
        (self.projection()(self.high) / cell_m).ceil().as_ivec2().max(IVec2::ONE)
    }

    /// The side of a cell of its map, or that it is too large for one.
    pub(super) fn cell_m(self) -> Result<f32, MapError> {
        CELLS_M.into_iter().find(|&cell_m| check_size(self.size(cell_m)).is_ok()).ok_or_else(|| {
            let Vec2 { x, y } = self.projection()(self.high) / 1000.0;
            MapError(format!(
                "the area is {x:.1} by {y:.1} km, and a map is at most 100 km² and 16 km a side; \
                 choose a part with --bbox WEST,SOUTH,EAST,NORTH"
            ))
        })
    }
}
