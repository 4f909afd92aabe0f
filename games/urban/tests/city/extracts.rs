//! OpenStreetMap import, on an extract that is made up here.

use std::io::Write;

use bastide_urban::{
    Map, Vec2,
    map::{Ground, Trade},
};

/// Degrees in a metre at the equator.
const DEGREES: [f64; 2] = [1.0 / 111_319.5, 1.0 / 110_574.3];

/// A place 200 by 100 m: a street, a block with a courtyard and a passage, a house with a corner
/// that was clipped, a bridged river, and the sea in the east.
fn extract() -> String {
    let (mut nodes, mut ways, mut count) = (String::new(), String::new(), 0);
    let tagged = |tags: &str| -> String {
        let pairs = tags.split(' ').filter_map(|tag| tag.split_once('='));
        pairs.map(|(key, value)| format!("<tag k='{key}' v='{value}'/>")).collect()
    };
    let mut node = |[x, y]: [i32; 2], tags: &str| {
        let (id, lon, lat) = (1000 * x + y, f64::from(x) * DEGREES[0], f64::from(y) * DEGREES[1]);
        if x < 900 {
            nodes +=
                &format!("<node id='{id}' lat='{lat:.7}' lon='{lon:.7}'>{}</node>\n", tagged(tags));
        }
        id
    };
    node([25, 25], "amenity=cafe name=Tea&amp;Cake");
    for (points, tags) in [
        (&[[20, 20], [80, 20], [80, 80]][..], ""),
        (&[[20, 20], [20, 80], [80, 80]], ""),
        (&[[40, 40], [60, 40], [60, 60], [40, 60], [40, 40]], ""),
        (&[[50, 19], [50, 41]], "highway=footway tunnel=building_passage"),
        (&[[70, 15], [70, 85]], "highway=footway tunnel=yes"),
        (&[[0, 10], [110, 10]], "highway=residential name=Long"),
        (&[[110, 10], [130, 10]], "highway=residential bridge=yes"),
        (&[[130, 10], [200, 10], [999, 10]], "highway=residential"),
        (&[[5, 0], [5, 100]], "highway=footway"),
        (&[[120, 0], [120, 100]], "waterway=river"),
        (&[[140, 50], [165, 50], [165, 99], [999, 99], [140, 99], [140, 50]], "building=yes"),
        (&[[180, 0], [180, 100]], "natural=coastline"),
    ] {
        count += 1;
        let refs: String =
            points.iter().map(|&it| format!("<nd ref='{}'/>", node(it, ""))).collect();
        ways += &format!("<way id='{count}'>{refs}{}</way>\n", tagged(tags));
    }
    let members = [(1, "outer"), (2, "outer"), (3, "inner"), (77, "outer")]
        .map(|(id, role)| format!("<member type='way' ref='{id}' role='{role}'/>"));
    format!(
        "<?xml version='1.0'?>\n<osm><bounds minlon='0' minlat='0' maxlon='{:.7}' maxlat='{:.7}'/>\n\
         {ways}{nodes}<relation id='1'>{}{}</relation>\n</osm>\n",
        200.0 * DEGREES[0],
        100.0 * DEGREES[1],
        members.concat(),
        tagged("type=multipolygon building=yes"),
    )
}

fn import(bytes: impl AsRef<[u8]>, bounds: Option<&str>) -> Result<Map, String> {
    let bounds = bounds.map(|text| text.parse().unwrap());
    Map::import(bytes.as_ref(), "place", bounds).map_err(|error| error.to_string())
}

fn zipped(text: &str) -> Vec<u8> {
    let mut zip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zip.write_all(text.as_bytes()).unwrap();
    zip.finish().unwrap()
}

#[test]
fn an_extract_gives_buildings_courtyards_passages_bridges_water_and_services() {
    let map = import(extract(), None).unwrap();
    for ([x, y], ground) in [
        ([30, 70], Ground::Building),
        ([50, 50], Ground::Paving),
        ([50, 30], Ground::Passage),
        ([70, 50], Ground::Building),
        ([150, 70], Ground::Building),
        ([60, 10], Ground::Road),
        ([120, 10], Ground::Bridge),
        ([120, 50], Ground::Water),
        ([190, 50], Ground::Water),
        ([175, 50], Ground::Paving),
    ] {
        assert_eq!(map.grid().ground(Vec2::new(x as f32, y as f32)), ground, "{x}, {y}");
    }
    assert!(map.network().are_joined(Vec2::new(50.0, 50.0), Vec2::new(170.0, 50.0)));
    let it = map.details();
    assert_eq!((it.buildings, it.courtyards), (2, 1));
    assert_eq!(it.credit.as_deref(), Some("© OpenStreetMap contributors"));
    let [cafe] = &it.services[..] else { panic!("{:?}", it.services) };
    assert_eq!((cafe.trade, cafe.name.as_deref()), (Trade::Food, Some("Tea&Cake")));
    assert!(map.grid().is_free(cafe.at) && cafe.at.distance(Vec2::splat(25.0)) < 7.0);
}

#[test]
fn every_spelling_gives_the_same_map() {
    let (text, expected) = (extract(), import(extract(), None).unwrap().to_bytes());
    let deleted = "<way id='99' action='delete'><nd ref='10'/><nd ref='5100'/><tag k='waterway' v='river'/></way></osm>";
    for bytes in [
        zipped(&text),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        text.replace('\'', "\"").replace("</osm>", deleted).into(),
    ] {
        assert!(import(bytes, None).unwrap().to_bytes() == expected);
    }
}

#[test]
fn a_box_cuts_the_map() {
    let map = import(extract(), Some("0.0001, 0.0001, 0.0009, 0.0008")).unwrap();
    assert_eq!(
        (map.details().buildings, map.grid().extent_m().round()),
        (1, Vec2::new(90.0, 78.0))
    );
}

#[test]
fn a_cut_off_or_wrong_file_or_too_large_an_area_is_refused() {
    let (text, zip) = (extract(), zipped(&extract()));
    assert!((0..text.trim_end().len()).step_by(7).all(|end| import(&text[..end], None).is_err()));
    let vast = text.replace("<bounds", "<note").replace("lon='0.0017966'", "lon='0.5'");
    for (error, cause) in [
        (import(&text[..text.len() / 2], None), "cut off"),
        (import(&zip[..zip.len() / 2], None), "cut off"),
        (import("<html><body/></html>", None), "not an OpenStreetMap extract"),
        (import(TOWNLESS, None), "no streets or buildings"),
        (import([0x89, b'P', b'N', b'G', 0, 0xff], None), "not an OpenStreetMap extract"),
        (import("", None), "an empty file"),
        (import(text.replace("lat='0.0000000'", "lat='north'"), None), "no number for its lat"),
        (import(&text, Some("10,10,10.01,10.01")), "in that box"),
        (import(&text, Some("0,0,1,1")), "--bbox"),
        (import(vast, None), "55.7 by 0.1 km"),
    ] {
        let error = error.unwrap_err();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_whole_answer_with_nothing_in_it_is_not_called_cut_off() {
    for text in [r#"{"version": 0.6, "elements": []}"#, TOWNLESS] {
        let error = import(text, None).unwrap_err();
        assert!(error.contains("check the area") && !error.contains("cut off"), "{error}");
    }
}

const TOWNLESS: &str = "<osm><node id='1' lat='1' lon='1'/></osm>";
