//! The built-in tracks.

use bastide_protocol::Seed;

use super::{
    FeatureKind::{self, Double, Rollers, StepDown, StepUp, Tabletop, Whoops},
    Theme, Track, TrackError,
    earthworks::{Plot, TrackBuilder, roadbed},
    layout::{Corner, Hill, Land, WIDTH_M, rounded},
    line::Point,
    obstacle::Obstacle,
};

/// A track as it is drawn on a map.
pub(super) struct Design {
    pub name: &'static str,
    theme: Theme,
    /// Between the last corner and the first.
    finish: Point,
    corners: &'static [Corner],
    /// Each with the place where it begins, and its size.
    obstacles: &'static [(FeatureKind, Point, f32)],
    hills: &'static [Hill],
}

/// Wide, flowing turns and kind jumps, anticlockwise: the track to learn on.
pub(super) const MEADOW: Design = Design {
    name: "meadow",
    theme: Theme::Meadow,
    finish: [35.0, 0.0],
    corners: &[
        ([175.0, 0.0], 24.0),
        ([190.0, 112.0], 19.0),
        ([140.0, 124.0], 19.0),
        ([122.0, 38.0], 15.0),
        ([84.0, 40.0], 15.0),
        ([84.0, 135.0], 20.0),
        ([-22.0, 122.0], 18.0),
        ([8.0, 62.0], 30.0),
        ([-22.0, 0.0], 17.0),
    ],
    obstacles: &[
        (Tabletop, [92.0, 0.0], 1.15),
        (Rollers, [180.0, 36.0], 1.0),
        (StepDown, [135.0, 100.0], 0.9),
        (StepUp, [84.0, 68.0], 1.0),
        (Whoops, [56.0, 131.5], 0.85),
    ],
    hills: &[
        Hill { top: [165.0, 130.0], radius_m: 85.0, height_m: 6.0 },
        Hill { top: [10.0, 135.0], radius_m: 70.0, height_m: 4.0 },
    ],
};

/// Long straights, the biggest jumps and two hard stops, clockwise.
pub(super) const CANYON: Design = Design {
    name: "canyon",
    theme: Theme::Desert,
    finish: [45.0, 130.0],
    corners: &[
        ([190.0, 130.0], 45.0),
        ([292.0, 72.0], 14.0),
        ([276.0, 42.0], 14.0),
        ([178.0, 88.0], 22.0),
        ([150.0, 54.0], 16.0),
        ([222.0, 8.0], 11.0),
        ([209.0, -15.0], 11.0),
        ([110.0, 22.0], 60.0),
        ([-12.0, 8.0], 20.0),
        ([2.0, 130.0], 22.0),
    ],
    obstacles: &[
        (Tabletop, [104.0, 130.0], 1.3),
        (Rollers, [214.0, 116.0], 1.3),
        (Double, [252.0, 53.0], 1.05),
        (Whoops, [172.0, 40.0], 1.0),
        (StepUp, [180.0, -4.0], 1.15),
        (Tabletop, [84.0, 19.0], 1.25),
        (Double, [-7.5, 48.0], 1.1),
    ],
    hills: &[
        Hill { top: [85.0, 76.0], radius_m: 42.0, height_m: 13.0 },
        Hill { top: [280.0, -10.0], radius_m: 45.0, height_m: 12.0 },
        Hill { top: [285.0, 150.0], radius_m: 45.0, height_m: 10.0 },
        Hill { top: [205.0, 35.0], radius_m: 80.0, height_m: -4.0 },
    ],
};

/// Switchbacks up a hillside, and a plunge back down: tight and technical.
pub(super) const PINES: Design = Design {
    name: "pines",
    theme: Theme::Forest,
    finish: [28.0, 0.0],
    corners: &[
        ([128.0, 0.0], 13.0),
        ([130.0, 29.0], 13.0),
        ([42.0, 36.0], 10.5),
        ([42.0, 60.0], 10.5),
        ([140.0, 64.0], 11.0),
        ([140.0, 90.0], 11.0),
        ([104.0, 94.0], 14.0),
        ([92.0, 132.0], 12.0),
        ([62.0, 128.0], 12.0),
        ([54.0, 94.0], 11.0),
        ([24.0, 96.0], 12.0),
        ([12.0, 134.0], 11.0),
        ([-20.0, 126.0], 13.0),
        ([-14.0, 0.0], 14.0),
    ],
    obstacles: &[
        (Whoops, [76.0, 0.0], 1.0),
        (StepUp, [104.0, 31.0], 1.0),
        (Tabletop, [72.0, 61.0], 1.0),
        (StepDown, [-19.0, 104.0], 1.0),
        (Rollers, [-17.0, 58.0], 0.7),
    ],
    hills: &[Hill { top: [70.0, 150.0], radius_m: 135.0, height_m: 15.0 }],
};

impl Design {
    pub fn build(&self) -> Result<Track, TrackError> {
        let line = rounded(self.finish, self.corners);
        let land =
            Land::new(self.hills.to_vec(), &mut Seed::from_number(0).dice(self.theme as u64));
        let land = |point| land.height_m(point);
        let obstacle = |&(kind, at, size): &(FeatureKind, Point, f32)| Obstacle {
            kind,
            from_m: line.nearest(at) as f32 * line.step_m,
            size,
        };
        TrackBuilder {
            name: self.name.into(),
            theme: self.theme,
            width_m: WIDTH_M,
            plot: Plot::round(&line)?,
            bed_m: roadbed(&line, land),
            obstacles: self.obstacles.iter().map(obstacle).collect(),
            land: &land,
            line,
        }
        .build()
    }
}
