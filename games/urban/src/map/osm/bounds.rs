//! A box on the globe, and the flat map of it.

use std::{fmt, str::FromStr};

use glam::{DVec2, I64Vec2, IVec2, Vec2};

use crate::map::{MapError, check_size};

/// Places are whole numbers of these, as OpenStreetMap keeps them.
const DEGREES: f64 = 1e-7;
/// 360°.
const TURN: i64 = 3_600_000_000;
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

/// A place whose longitude may be beyond 180°, so that a map can reach across the antimeridian.
pub(super) type Place = I64Vec2;

/// The same place, with its longitude within 180° of `meridian`.
pub(super) fn unwrapped(place: Place, meridian: i64) -> Place {
    place.with_x((place.x - meridian + TURN / 2).rem_euclid(TURN) + meridian - TURN / 2)
}

/// A box of longitudes and latitudes. As text it is `WEST,SOUTH,EAST,NORTH` in degrees, and across
/// the antimeridian `WEST` is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub(super) low: Place,
    pub(super) high: Place,
}

impl FromStr for Bounds {
    type Err = MapError;

    fn from_str(text: &str) -> Result<Self, MapError> {
        Self::numbers(text).and_then(Self::of).ok_or_else(|| {
            MapError::new(
                "a box is WEST,SOUTH,EAST,NORTH in degrees, such as 7.41,43.72,7.44,43.75",
            )
        })
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = [self.low, self.high].map(|it| unwrapped(it, 0).as_dvec2() * DEGREES);
        write!(f, "{:.5},{:.5},{:.5},{:.5}", low.x, low.y, high.x, high.y)
    }
}

impl Bounds {
    /// Its width and height on the ground.
    pub fn sides_m(self) -> Vec2 {
        self.extent_m().as_vec2()
    }

    /// Four numbers with commas between them.
    pub(super) fn numbers(text: &str) -> Option<[f64; 4]> {
        let numbers = text.split(',').map(|number| number.trim().parse().ok());
        numbers.collect::<Option<Vec<f64>>>()?.try_into().ok()
    }

    pub(super) fn of([west, south, east, north]: [f64; 4]) -> Option<Self> {
        // Web maps count on past 180°.
        let wrapped = |lon: f64| if lon.abs() > 180.0 { lon - 360.0 * lon.signum() } else { lon };
        let corner = |lon, lat| place(DVec2::new(wrapped(lon), lat)).map(|it| it.as_i64vec2());
        let (low, mut high) = (corner(west, south)?, corner(east, north)?);
        // Any other box with its west in the east is a mistake.
        if low.x - high.x > TURN / 2 {
            high.x += TURN;
        }
        low.cmplt(high).all().then_some(Self { low, high })
    }

    pub(super) fn around(places: impl Iterator<Item = Place>) -> Option<Self> {
        places.map(|place| Self { low: place, high: place }).reduce(Self::union)
    }

    /// The same box, within 180° of `meridian`. One that goes half way round the globe has no such
    /// form, and is what programs write for an area across the antimeridian.
    pub(super) fn unwrapped(self, meridian: i64) -> Option<Self> {
        let (low, size) = (unwrapped(self.low, meridian), self.high - self.low);
        (size.x < TURN / 2).then_some(Self { low, high: low + size })
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn within(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        low.cmplt(high).all().then_some(Self { low, high })
    }

    pub(super) fn holds(&self, place: IVec2) -> bool {
        let place = unwrapped(place.as_i64vec2(), self.low.x);
        self.low.cmple(place).all() && place.cmple(self.high).all()
    }

    pub(super) fn grown(self, by_m: f64) -> Self {
        let by = (by_m / self.unit_m()).min(DVec2::splat(TURN as f64 / 8.0)).as_i64vec2();
        Self { low: self.low - by, high: self.high + by }
    }

    /// The metres in a unit of longitude and of latitude, at the box's middle.
    pub(super) fn unit_m(&self) -> DVec2 {
        let middle = (self.low.y + self.high.y) as f64 / 2.0 * DEGREES;
        let (sine, cosine) = middle.to_radians().sin_cos();
        let squash = 1.0 - ECCENTRICITY * sine * sine;
        DVec2::new(cosine, (1.0 - ECCENTRICITY) / squash) * RADIUS_M / squash.sqrt()
            * DEGREES.to_radians()
    }

    /// What turns a place into metres from the south-west corner.
    pub(super) fn projection(self) -> impl Fn(Place) -> DVec2 + Copy {
        let (unit_m, low) = (self.unit_m(), self.low.as_dvec2());
        move |place| (place.as_dvec2() - low) * unit_m
    }

    pub(super) fn extent_m(self) -> DVec2 {
        self.projection()(self.high)
    }

    pub(super) fn size(self, cell_m: f32) -> IVec2 {
        (self.extent_m().as_vec2() / cell_m).ceil().as_ivec2().max(IVec2::ONE)
    }

    /// The side of a cell of its map, or that it is too large for one.
    pub(super) fn cell_m(self) -> Result<f32, MapError> {
        CELLS_M.into_iter().find(|&cell_m| check_size(self.size(cell_m)).is_ok()).ok_or_else(|| {
            let Vec2 { x, y } = self.extent_m().as_vec2() / 1000.0;
            MapError(format!(
                "the area is {x:.1} by {y:.1} km, and a map is at most 100 km² and 16 km a side; \
                 choose a part with --bbox WEST,SOUTH,EAST,NORTH"
            ))
        })
    }
}
