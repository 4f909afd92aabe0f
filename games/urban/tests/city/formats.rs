//! OpenStreetMap files as the various programs write them. Most are in `cases`.

use std::io::Write;

use bastide_urban::{
    Map, Vec2,
    map::{Ground, Omission},
};

use crate::osm::{Osm, area_m2, import, ring};

fn case(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/city/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn text(name: &str) -> String {
    String::from_utf8(case(name)).unwrap()
}

fn map(bytes: impl AsRef<[u8]>) -> Map {
    import(bytes, None).unwrap().0
}

const PLAIN: &str = "osm-inline-geometry/b.ref.osm";

#[test]
fn each_case_has_the_ground_of_its_reference() {
    for (name, reference) in [
        ("osm-coast-swapped/a.osm", "osm-coast-swapped/a.ref.osm"),
        ("osm-coast-missing/a.osm", "osm-coast-missing/a.ref.osm"),
        ("osm-repeated-ways/a.osm", "osm-repeated-ways/a.ref.osm"),
        ("osm-underground/a.osm", "osm-underground/a.ref.osm"),
        ("osm-inline-geometry/a.osm", "osm-inline-geometry/a.ref.osm"),
        ("osm-inline-geometry/b.osm.pbf", PLAIN),
        ("osm-wrong-cause/a.osm.pbf", PLAIN),
        ("osmium/raw.osm.pbf", PLAIN),
        ("osmium/sparse.osm.pbf", PLAIN),
        ("osmium/lz4.osm.pbf", PLAIN),
        ("osmium/zstd.osm.pbf", PLAIN),
        ("osmium/history.osh.pbf", PLAIN),
    ] {
        let (found, expected) = (map(case(name)), map(case(reference)));
        assert!(found.grid() == expected.grid(), "{name}");
        assert_eq!(area_m2(&found, Ground::Water) > 10_000.0, name.contains("coast"), "{name}");
        assert!(area_m2(&found, Ground::Road) > 5000.0, "{name}");
    }
}

#[test]
fn a_box_keeps_a_lake_whose_shore_is_mostly_outside_it() {
    for bounds in [None, Some("8.499139,47.299955,8.5048349,47.302744")] {
        let (map, _) = import(case("osm-bbox-water/a.osm"), bounds).unwrap();
        let water_m2 = area_m2(&map, Ground::Water);
        assert!((water_m2 - 30_843.0).abs() < 100.0, "{water_m2}");
    }
}

#[test]
fn a_bridge_mapped_as_an_area_and_a_ford_can_be_walked_across() {
    for name in ["a", "b"] {
        let map = map(case(&format!("osm-crossings-under-water/{name}.osm")));
        assert!(area_m2(&map, Ground::Water) > 100.0);
        assert!(map.network().are_joined(Vec2::new(5.0, 55.0), Vec2::new(125.0, 55.0)), "{name}");
    }
}

#[test]
fn json_bzip2_and_latin_1_are_read_with_nothing_left_out() {
    for name in ["osm-overpass-json/a.json", "osm-bz2/a.osm.bz2", "osm-wrong-cause/b.osm"] {
        let (map, omissions) = import(case(name), None).unwrap();
        assert_eq!((map.details().buildings, omissions), (3, vec![]), "{name}");
        assert_eq!(map.details().services[0].name.as_deref(), Some("Café Öst"), "{name}");
    }
}

#[test]
fn an_import_counts_what_it_left_out() {
    let omissions = |name| import(case(name), None).unwrap().1;
    assert_eq!(omissions("osm-underground/a.osm"), [(Omission::Underground, 1)]);
    assert_eq!(omissions("osmium/history.osh.pbf"), [(Omission::OldVersions, 2)]);
    let mut osm = Osm::town();
    osm.way(&[[20, 20], [40, 20], [60, 20]], "highway=path");
    osm.way(&[[20, 40], [40, 40]], "highway=path");
    osm.remove(&[[60, 20], [20, 40], [40, 40]]);
    osm.way(&ring([210, 10, 390, 190]), "building=yes");
    osm.node([300, 100], "amenity=cafe");
    assert_eq!(
        osm.import().1,
        [(Omission::NoPlaces, 1), (Omission::Parts, 1), (Omission::FarServices, 1)]
    );
}

#[test]
fn a_village_on_the_antimeridian_is_one_place_with_any_box() {
    let village = text("osm-antimeridian/a.osm");
    let with = |boxes: &[[f64; 2]]| {
        let bounds = |[west, east]: &[f64; 2]| {
            format!("<bounds minlon='{west}' maxlon='{east}' minlat='-17' maxlat='-16'/>")
        };
        village.replace("</osm>", &(boxes.iter().map(bounds).collect::<String>() + "</osm>"))
    };
    for boxes in
        [&[][..], &[[-180.0, 180.0]], &[[179.9, -179.9]], &[[179.9, 180.0], [-180.0, -179.9]]]
    {
        let map = map(with(boxes));
        assert_eq!(
            (map.grid().extent_m().x.round(), map.details().buildings),
            (211.0, 3),
            "{boxes:?}"
        );
    }
    for east in ["-179.9995", "180.0005"] {
        let (map, _) = import(&village, Some(&format!("179.9995,-16.8,{east},-16.799"))).unwrap();
        assert_eq!((map.grid().extent_m().x.round(), map.details().buildings), (107.0, 2));
    }
}

fn bzipped(bytes: &[u8]) -> Vec<u8> {
    let mut zip = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    zip.write_all(bytes).unwrap();
    zip.finish().unwrap()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut zip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zip.write_all(bytes).unwrap();
    zip.finish().unwrap()
}

#[test]
fn every_way_to_write_an_extract_gives_the_same_map() {
    let mut osm = Osm::town();
    let outers = [[[20, 220], [80, 220], [80, 280]], [[20, 220], [20, 280], [80, 280]]]
        .map(|it| osm.way(&it, ""));
    let yard = osm.way(&ring([40, 240, 60, 260]), "");
    osm.multipolygon(&outers, &[yard], "building=yes");
    osm.way(&[[100, 50], [150, 50], [160, 60], [200, 50], [250, 50]], "highway=path");
    osm.remove(&[[160, 60]]);
    osm.node([100, 310], "amenity=cafe name=Öst");
    let (xml, expected) = (osm.xml(false), osm.import().0);
    assert_eq!((expected.details().buildings, expected.details().courtyards), (1, 1));
    let lines: Vec<_> = xml.lines().collect();
    let backwards: String = lines[2..lines.len() - 1].iter().rev().copied().collect();
    let wide =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (first, second) = xml.as_bytes().split_at(300);
    let files: [Vec<u8>; _] = [
        osm.xml(true).into(),
        osm.json(false).into(),
        osm.json(true).into(),
        format!("<osm>{backwards}<remark>runtime remark: Timeout is 180</remark></osm>").into(),
        xml.replace(" id='", " action='modify' id='-").replace("ref='", "ref='-").into(),
        wide(&xml.replace("UTF-8", "UTF-16")),
        wide(&osm.json(true)),
        [bzipped(first), bzipped(second)].concat(),
        [gzipped(first), gzipped(second)].concat(),
        gzipped(osm.json(true).as_bytes()),
    ];
    for (index, file) in files.iter().enumerate() {
        let map = map(file);
        assert!(map.grid() == expected.grid() && map.details() == expected.details(), "{index}");
    }
}

#[test]
fn a_file_that_makes_no_map_is_refused_for_its_true_cause() {
    let (plain, json) = (text(PLAIN), text("osm-overpass-json/a.json"));
    let way = |inside: &str| format!("<osm><way id='1'>{inside}</way></osm>").into_bytes();
    let (street, refs) = ("<tag k='highway' v='path'/>", "<nd ref='1'/><nd ref='2'/>");
    let (pbf, zip) = (case("osmium/raw.osm.pbf"), case("osm-bz2/a.osm.bz2"));
    let remark = r#""remark": "runtime error: out of memory", "elements""#;
    let spaces = gzipped(&[b' '; 1 << 20]).repeat(65);
    for (file, cause) in [
        (case("osm-overpass-remark/a.osm"), "runtime error: Query timed out in"),
        (json.replace("\"elements\"", remark).into(), "says: \"runtime error: out of memory\""),
        (way(&format!("<center lat='1' lon='1'/>{street}")), "`out center`"),
        (way(""), "`out ids`"),
        (way(refs), "`out skel`"),
        (way(&format!("{refs}{street}")), "lacks the nodes"),
        (b"<osmChange><create/></osmChange>".into(), "file of changes"),
        (br#"{"type": "FeatureCollection", "features": []}"#.into(), "GeoJSON"),
        (b"PK\x03\x04".into(), "packed as zip"),
        (plain.replace("UTF-8", "Runic").into(), "encoding \"Runic\""),
        ([b"<osm>\xff", plain.as_bytes()].concat(), "not UTF-8 text"),
        (json.replacen("\"node\"", "\"Node\"", 1).into(), "is not node, way or relation"),
        (json[..200].into(), "JSON is cut off"),
        (pbf[..pbf.len() - 1].into(), "PBF file is cut off"),
        (zip[..zip.len() - 3].into(), "bzip2 file is cut off"),
        ([gzipped(b"<osm>"), spaces].concat(), "limit of 64 MiB"),
    ] {
        let error = import(file, None).unwrap_err();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_pbf_file_with_a_damaged_byte_is_read_or_refused() {
    for name in ["osmium/raw.osm.pbf", "osmium/lz4.osm.pbf", "osmium/zstd.osm.pbf"] {
        let whole = case(name);
        let is_refused = |&at: &usize| {
            let mut bytes = whole.clone();
            bytes[at] ^= 0xc5;
            import(bytes, Some("8.5,47.3,8.5003,47.3002")).is_err()
        };
        assert!((0..whole.len()).filter(is_refused).count() > whole.len() / 4, "{name}");
    }
}
