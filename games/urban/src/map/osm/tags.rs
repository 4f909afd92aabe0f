//! What OpenStreetMap's tags mean to someone on foot at street level.

use super::element::Tags;
use crate::map::{Ground, Trade};

/// The order in which things are painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Coat {
    Land,
    Rail,
    /// Under the ways, which so make their own gates.
    Barrier,
    Square,
    Road,
    Path,
    Water,
    Bridge,
    Roof,
    Building,
    Passage,
}

fn is_underground(tags: &Tags) -> bool {
    let is_tunnel = tags.get("tunnel").is_some_and(|it| it != "building_passage");
    is_tunnel || tags.get("location") == Some("underground") || tags.has("indoor")
}

/// What a closed way or a multipolygon covers the ground with.
pub(super) fn area(tags: &Tags) -> Option<(Coat, Ground)> {
    if let Some(building) = tags.get("building") {
        let is_raised =
            ["min_height", "building:min_level"].iter().any(|it| tags.number(it) >= Some(1.0));
        return match building {
            _ if tags.get("location") == Some("underground") => None,
            "roof" | "carport" | "canopy" | "bridge" => Some((Coat::Roof, Ground::Passage)),
            _ if is_raised => Some((Coat::Roof, Ground::Passage)),
            _ => Some((Coat::Building, Ground::Building)),
        };
    }
    if is_underground(tags) {
        return None;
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
            ("man_made", "pier" | "bridge" | "breakwater") => (Coat::Bridge, Ground::Bridge),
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
    if is_underground(tags) {
        return None;
    }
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
            ("waterway", "river" | "canal") => (Coat::Water, Ground::Water, 10.0),
            ("waterway", "stream") => (Coat::Water, Ground::Water, 2.0),
            ("barrier", "wall" | "city_wall") => (Coat::Barrier, Ground::Wall, 0.8),
            ("barrier", "fence" | "hedge") => (Coat::Barrier, Ground::Fence, 0.8),
            ("man_made", "pier") => (Coat::Bridge, Ground::Bridge, 3.0),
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
