//! Finds a table's columns of coordinates, and of the order of its points, by their headings.

use super::number::unit_m;

/// The kinds of coordinates. A heading that has words of two, such as "X (north)", is of the first.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Degrees,
    Compass,
    Letters,
    Initials,
}

const AXES: [(Kind, [&[&str]; 2]); 4] = [
    (
        Kind::Degrees,
        [
            &["lon", "long", "lng", "longitude", "longitud", "longitudine", "längengrad", "länge"],
            &["lat", "latitude", "latitud", "latitudine", "breitengrad", "breite"],
        ],
    ),
    (
        Kind::Compass,
        [
            &["east", "easting", "eastings", "rechtswert", "ostwert", "ost", "este", "est"],
            &["north", "northing", "northings", "hochwert", "nordwert", "nord", "norte"],
        ],
    ),
    (Kind::Letters, [&["x"], &["y"]]),
    (Kind::Initials, [&["e"], &["n"]]),
];
/// Words that say nothing of which coordinates these are. They may be joined on, as in `xcoord`.
const FILLERS: [&str; 16] = [
    "coordinates",
    "coordinate",
    "koordinate",
    "coords",
    "coord",
    "position",
    "pos",
    "point",
    "pt",
    "gps",
    "utm",
    "degrees",
    "deg",
    "decimal",
    "dd",
    "in",
];
/// The headings of a column that numbers the points, without their spaces and marks.
const ORDERS: [&str; 17] = [
    "order",
    "seq",
    "sequence",
    "vertex",
    "vertexindex",
    "vertexind",
    "vertexid",
    "vertexno",
    "vertexnumber",
    "vertexorder",
    "pointorder",
    "pointindex",
    "pathorder",
    "sortorder",
    "shapeptsequence",
    "tracksegpointid",
    "routepointid",
];

const HEIGHTS: [&str; 9] =
    ["z", "h", "ele", "elev", "elevation", "height", "alt", "altitude", "höhe"];

/// A heading that names a coordinate.
struct Heading {
    kind: Kind,
    axis: usize,
    /// Its other words, such as "start" in `start_x`.
    rest: Vec<String>,
}

/// The words of a heading in lower case. `posX`, `pos_x` and `Pos X` have the same.
fn words(heading: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for next in heading.chars() {
        if last.is_lowercase() && next.is_uppercase() || last.is_numeric() != next.is_numeric() {
            spaced.push(' ');
        }
        spaced.extend(next.to_lowercase());
        last = next;
    }
    let words = spaced.split(|it: char| !it.is_alphanumeric());
    words.filter(|it| !it.is_empty()).map(String::from).collect()
}

fn axis_of(word: &str) -> Option<(Kind, usize)> {
    let stems = FILLERS.iter().flat_map(|it| [word.strip_prefix(it), word.strip_suffix(it)]);
    let stems: Vec<_> =
        stems.flatten().filter(|it| !["e", "n"].contains(it)).chain([word]).collect();
    AXES.iter().find_map(|(kind, names)| {
        Some((*kind, names.iter().position(|it| stems.iter().any(|stem| it.contains(stem)))?))
    })
}

impl Heading {
    fn read(heading: &str) -> Option<Self> {
        let mut rest = words(heading);
        let (kind, axis) = rest.iter().filter_map(|it| axis_of(it)).min_by_key(|it| it.0 as u8)?;
        rest.retain(|it| {
            axis_of(it).is_none() && unit_m(it).is_none() && !FILLERS.contains(&it.as_str())
        });
        Some(Self { kind, axis, rest })
    }
}

/// The pairs of columns that `headings` name as x and y. Plain headings hide those with more words:
/// `x` and `y` are taken before `speed_x` and `speed_y`.
pub(super) fn pairs(headings: &[String]) -> Vec<[usize; 2]> {
    let named = headings.iter().enumerate().filter_map(|(at, it)| Some((at, Heading::read(it)?)));
    let (xs, ys): (Vec<_>, Vec<_>) = named.partition(|it| it.1.axis == 0);
    let rank = |x: &Heading, y: &Heading| match (x.kind == y.kind, x.rest == y.rest) {
        (true, true) => u8::from(!x.rest.is_empty()),
        (true, false) => 2,
        (false, _) => 3,
    };
    let ranked = xs.iter().flat_map(|x| ys.iter().map(move |y| (rank(&x.1, &y.1), [x.0, y.0])));
    let best = ranked.clone().map(|it| it.0).min();
    ranked.filter(|it| Some(it.0) == best).map(|it| it.1).collect()
}

/// The axis that a heading names: 0 for x, 1 for y.
pub(super) fn axis(heading: &str) -> Option<usize> {
    Heading::read(heading).map(|it| it.axis)
}

pub(super) fn is_degrees(heading: &str) -> bool {
    Heading::read(heading).is_some_and(|it| it.kind == Kind::Degrees)
}

/// The metres in the unit that a heading names, as in "X (ft)".
pub(super) fn unit(heading: &str) -> Option<f64> {
    words(heading).iter().find_map(|it| unit_m(it))
}

pub(super) fn is_height(heading: &str) -> bool {
    words(heading).iter().any(|it| HEIGHTS.contains(&it.as_str()))
}

pub(super) fn is_z(heading: &str) -> bool {
    words(heading).iter().any(|it| it == "z")
}

pub(super) fn is_order(heading: &str) -> bool {
    ORDERS.contains(&words(heading).concat().as_str())
}
