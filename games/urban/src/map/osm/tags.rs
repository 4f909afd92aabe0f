//! What OpenStreetMap's tags mean to someone on foot at street level.

use super::element::Tags;
use crate::map::{Ground, Trade};

/// The keys that are read here. No others are kept.
#[rustfmt::skip]
pub(super) const KEYS: &[&str] = &[
    "amenity", "area", "area:highway", "barrier", "bridge", "building", "building:levels",
    "building:levels:underground", "building:min_level", "covered", "embankment", "floating", "ford",
    "height", "highway", "indoor", "landuse", "layer", "leisure", "level", "location", "man_made",
    "min_height", "name", "natural", "parking", "place", "railway", "shop", "tourism", "tunnel",
    "type", "waterway", "width",
];

/// The order in which things are painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Coat {
    Land,
    /// Under the ways, for a culvert or a small bridge is often not mapped.
    Stream,
    Rail,
    /// Under the ways, which so make their own gates.
    Barrier,
    Square,
    Road,
    Path,
    Water,
    /// Ways that go through water or on a bank across it.
    Ford,
    Bridge,
    Roof,
    Building,
    Passage,
}

/// Whether every storey that it is said to be on is below the ground floor.
fn is_in_basement(tags: &Tags) -> bool {
    let is_below = |level: &str| level.trim().parse().is_ok_and(|it: f32| it < 0.0);
    tags.get("level").is_some_and(|levels| levels.split(';').all(is_below))
}

pub(super) fn is_underground(tags: &Tags) -> bool {
    // A low layer alone only says that something else is above it, such as a bridge.
    let is_low = tags.number("layer").is_some_and(|it| it < 0.0);
    let is_car_park = tags.get("parking") == Some("underground");
    if matches!(tags.get("location"), Some("underground" | "underwater")) {
        return true;
    }
    if tags.has("building") {
        let has_cellars = tags.number("building:levels:underground") > Some(0.0);
        return match tags.number("building:levels") {
            Some(0.0) => is_low || has_cellars || is_in_basement(tags),
            Some(_) => is_low && is_in_basement(tags),
            None if tags.number("height") > Some(0.0) => false,
            None => {
                is_in_basement(tags) || is_low && (has_cellars || is_car_park || tags.has("tunnel"))
            }
        };
    }
    let is_tunnel = tags.get("tunnel").is_some_and(|it| {
        !(tags.has("highway") && matches!(it, "building_passage" | "avalanche_protector"))
    });
    is_tunnel || is_car_park || tags.has("indoor") || is_low && is_in_basement(tags)
}

/// Whether it stays dry where it meets water.
fn is_above_water(tags: &Tags) -> bool {
    ["bridge", "ford", "embankment", "floating"].iter().any(|it| tags.has(it))
        || tags.has("man_made")
        || tags.number("layer") > Some(0.0)
}

/// Whether it is a street or a building that shows that there is land.
pub(super) fn is_on_land(tags: &Tags) -> bool {
    let is_street = || tags.has("highway") && line(tags).is_some();
    (tags.has("building") || is_street()) && !is_above_water(tags) && !is_underground(tags)
}

pub(super) fn is_coast(tags: &Tags) -> bool {
    tags.get("natural") == Some("coastline")
}

/// Whether it is an island that its lake may have no hole for.
pub(super) fn is_island(tags: &Tags) -> bool {
    matches!(tags.get("place"), Some("island" | "islet")) && !is_coast(tags)
}

/// Whether it would be on the map if it were at street level.
pub(super) fn is_drawn(tags: &Tags) -> bool {
    area_anywhere(tags).is_some() || line_anywhere(tags).is_some() || is_coast(tags)
}

/// What a closed way or a multipolygon covers the ground with.
pub(super) fn area(tags: &Tags) -> Option<(Coat, Ground)> {
    match area_anywhere(tags).filter(|_| !is_underground(tags))? {
        (Coat::Water, _) if tags.has("covered") => None,
        (Coat::Land | Coat::Square, _) if tags.has("bridge") => {
            Some((Coat::Bridge, Ground::Bridge))
        }
        (Coat::Square, ground) if is_above_water(tags) => Some((Coat::Ford, ground)),
        other => Some(other),
    }
}

fn area_anywhere(tags: &Tags) -> Option<(Coat, Ground)> {
    if let Some(building) = tags.get("building") {
        let is_raised =
            ["min_height", "building:min_level"].iter().any(|it| tags.number(it) >= Some(1.0));
        return match building {
            "roof" | "carport" | "canopy" | "bridge" => Some((Coat::Roof, Ground::Passage)),
            _ if is_raised => Some((Coat::Roof, Ground::Passage)),
            _ => Some((Coat::Building, Ground::Building)),
        };
    }
    if tags.has("area:highway") && tags.has("bridge") {
        return Some((Coat::Bridge, Ground::Bridge));
    }
    let keys =
        ["natural", "waterway", "man_made", "leisure", "landuse", "place", "amenity", "highway"];
    keys.into_iter().find_map(|key| {
        Some(match (key, tags.get(key)?) {
            ("natural", "water") | ("waterway", "riverbank" | "dock") => {
                (Coat::Water, Ground::Water)
            }
            (_, "basin" | "reservoir" | "pond" | "swimming_pool" | "fountain") => {
                (Coat::Water, Ground::Water)
            }
            ("man_made", "pier" | "bridge" | "breakwater" | "groyne") | ("waterway", "dam") => {
                (Coat::Bridge, Ground::Bridge)
            }
            (_, "wood" | "forest" | "scrub" | "wetland" | "heath") => (Coat::Land, Ground::Wood),
            (_, "beach" | "sand" | "shingle" | "bare_rock" | "scree" | "playground") => {
                (Coat::Land, Ground::Sand)
            }
            (_, "park" | "garden" | "grass" | "grassland" | "meadow" | "pitch" | "cemetery")
            | (_, "village_green" | "recreation_ground" | "golf_course" | "allotments") => {
                (Coat::Land, Ground::Grass)
            }
            ("landuse", "railway") => (Coat::Land, Ground::Sand),
            ("amenity", "parking") => (Coat::Land, Ground::Road),
            ("place", "square") | ("amenity", "marketplace") => (Coat::Land, Ground::Square),
            ("highway", _) if tags.has("area") || tags.has("type") => {
                (Coat::Square, Ground::Square)
            }
            _ => return None,
        })
    })
}

/// What a way draws along its length, and how wide.
pub(super) fn line(tags: &Tags) -> Option<(Coat, Ground, f32)> {
    let line = line_anywhere(tags).filter(|_| !is_underground(tags));
    line.filter(|&(coat, ..)| coat != Coat::Stream || !tags.has("covered"))
}

fn line_anywhere(tags: &Tags) -> Option<(Coat, Ground, f32)> {
    let keys = ["highway", "railway", "waterway", "barrier", "man_made"];
    let (coat, ground, width_m) = keys.into_iter().find_map(|key| {
        Some(match (key, tags.get(key)?) {
            ("highway", "construction" | "proposed" | "corridor" | "elevator") => return None,
            ("highway", "motorway" | "trunk" | "primary") => (Coat::Road, Ground::Road, 10.0),
            ("highway", "secondary" | "tertiary") => (Coat::Road, Ground::Road, 8.0),
            ("highway", "service" | "track") => (Coat::Road, Ground::Road, 4.0),
            ("highway", "pedestrian" | "living_street") => (Coat::Square, Ground::Square, 7.0),
            ("highway", "footway" | "path" | "steps" | "cycleway" | "platform" | "trail") => {
                (Coat::Path, Ground::Path, 2.5)
            }
            ("highway", _) => (Coat::Road, Ground::Road, 6.5),
            ("railway", "rail") => (Coat::Rail, Ground::Rail, 2.5),
            ("waterway", "river" | "canal") => (Coat::Stream, Ground::Water, 10.0),
            ("waterway", "stream") => (Coat::Stream, Ground::Water, 2.0),
            ("barrier", "wall" | "city_wall") => (Coat::Barrier, Ground::Wall, 0.8),
            ("barrier", "fence" | "hedge") => (Coat::Barrier, Ground::Fence, 0.8),
            ("man_made", "pier" | "breakwater" | "groyne") => (Coat::Bridge, Ground::Bridge, 3.0),
            _ => return None,
        })
    })?;
    let width_m =
        tags.number("width").map_or(width_m, |stated| stated.clamp(width_m / 2.0, width_m * 2.5));
    let is_way = tags.has("highway");
    Some(if is_way && (tags.has("tunnel") || tags.has("covered")) {
        (Coat::Passage, Ground::Passage, width_m.clamp(3.0, 6.0))
    } else if is_way && tags.has("bridge") {
        (Coat::Bridge, Ground::Bridge, width_m.max(3.0))
    } else if is_way && is_above_water(tags) {
        (Coat::Ford, ground, width_m)
    } else {
        (coat, ground, width_m)
    })
}

/// Whether anyone may walk into the building.
pub(super) fn is_public(tags: &Tags) -> bool {
    let mut values =
        ["building", "amenity", "tourism", "shop"].into_iter().filter_map(|it| tags.get(it));
    values.any(|value| {
        matches!(value, "church" | "cathedral" | "place_of_worship" | "train_station" | "library")
            || matches!(value, "marketplace" | "museum" | "mall" | "townhall")
    })
}

pub(super) fn trade(tags: &Tags) -> Option<Trade> {
    Some(match tags.get("amenity")? {
        "restaurant" | "cafe" | "fast_food" | "bar" | "pub" | "food_court" | "ice_cream"
        | "biergarten" => Trade::Food,
        "marketplace" | "bank" | "atm" | "post_office" | "bureau_de_change" | "fuel" => {
            Trade::Commerce
        }
        "pharmacy" | "doctors" | "dentist" | "clinic" | "hospital" | "veterinary" => Trade::Health,
        "theatre" | "cinema" | "library" | "school" | "university" | "college" | "kindergarten"
        | "place_of_worship" | "arts_centre" | "community_centre" | "nightclub" | "casino"
        | "townhall" => Trade::Culture,
        "bus_station" | "ferry_terminal" | "taxi" | "parking" | "bicycle_rental" => {
            Trade::Transport
        }
        _ => Trade::Street,
    })
}

/// How good a name it has for a district: 0 is best.
pub(super) fn fame(tags: &Tags) -> Option<(u8, &str)> {
    let rank = match (tags.get("place"), tags.get("leisure")) {
        (Some("square"), _) | (_, Some("park")) => 0,
        (Some("suburb" | "quarter" | "neighbourhood"), _) => 1,
        _ if is_public(tags) => 2,
        _ if tags.has("highway") => 3,
        _ => return None,
    };
    Some((rank, tags.get("name")?))
}
