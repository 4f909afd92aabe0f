//! Lines as GPX, TCX, KML and GeoJSON.

use serde_json::json;

use super::*;

fn gpx_points(tag: &str, points: &[[f64; 2]]) -> String {
    table(points, |_, x, y| format!("<{tag} lat='{y}' lon=\"{x}\"><ele>5</ele></{tag}>\n"))
}

fn gpx_track(points: &[[f64; 2]]) -> String {
    format!("<trk><trkseg>{}</trkseg></trk>", gpx_points("trkpt", points))
}

fn gpx(body: &str) -> String {
    format!("<?xml version='1.0'?>\n<gpx xmlns='http://www.topografix.com/GPX/1/1'>{body}</gpx>")
}

#[test]
fn a_line_reads_the_same_in_every_format() {
    let points = in_degrees(&oval());
    let (early, late) = (&points[..6], &points[5..]);
    let backwards: Vec<_> = late.iter().rev().copied().collect();
    let [first, second] = [early, late].map(|it| gpx_points("trkpt", it));
    let tuples = table(&points, |_, x, y| format!("{x},{y},0 "));
    let kml = format!(
        "<kml><Point><coordinates>1,2</coordinates></Point><LineString><coordinates>\n{tuples}\
         </coordinates></LineString></kml>"
    );
    let coords = table(&points, |_, x, y| format!("<gx:coord>{x} {y} 0</gx:coord>"));
    let positions = table(&points, |_, x, y| {
        format!(
            "<Trackpoint><Position><LatitudeDegrees>{y}</LatitudeDegrees><LongitudeDegrees>{x}\
             </LongitudeDegrees></Position></Trackpoint><Trackpoint/>"
        )
    });
    let feature =
        json!({"type": "Feature", "geometry": {"type": "LineString", "coordinates": points}});
    let texts = [
        gpx(&format!("<wpt lat='1' lon='2'/>{}", gpx_track(&points))),
        gpx(&format!("<trk><trkseg>{first}</trkseg><trkseg/><trkseg>{second}</trkseg></trk>")),
        gpx(&(gpx_track(early) + &gpx_track(late))),
        gpx(&format!("<trk/><rte>{}</rte>", gpx_points("rtept", &points))),
        gpx(&gpx_points("wpt", &points)),
        format!("<kml><gx:Track>{coords}</gx:Track></kml>"),
        format!(
            "<TrainingCenterDatabase><Activity><Track>{positions}</Track></Activity></TrainingCenterDatabase>"
        ),
        json!({"type": "FeatureCollection", "features": [feature]}).to_string(),
        json!({"type": "Polygon", "coordinates": [points]}).to_string(),
        json!({"type": "MultiLineString", "coordinates": [early, backwards]}).to_string(),
    ];
    let packed = [gzip(texts[0].as_bytes()), zip(&[("doc.kml", kml.as_bytes()), ("a.png", b"")])];
    let expected = import_on_globe(plain(&points)).unwrap();
    for file in texts.map(String::into_bytes).into_iter().chain(packed) {
        assert_eq!(import_on_globe(&file).as_ref(), Ok(&expected), "{}", file.escape_ascii());
    }
}

#[test]
fn a_line_in_another_projection_is_moved_to_the_maps() {
    let mercator = |[x, y]: [f64; 2]| {
        [x.to_radians(), y.to_radians().tan().asinh()].map(|it| it * 6_378_137.0)
    };
    let points: Vec<_> = in_degrees(&oval()).into_iter().map(mercator).collect();
    let crs = json!({"properties": {"name": "urn:ogc:def:crs:EPSG::3857"}});
    let named = import_on_globe(
        json!({"type": "LineString", "crs": crs, "coordinates": points}).to_string(),
    );
    assert_refused(import_on_globe(plain(&points)), "--line-crs");
    let told = import_with(slope(), plain(&points), |it| {
        (it.south_west, it.line_crs) = (Some(SOUTH_WEST), Some("3857".into()));
    });
    for track in [named, told] {
        assert!(difference_m(&track.unwrap(), &import(slope(), plain(&oval())).unwrap()) < 0.02);
    }
}

#[test]
fn one_of_several_lines_must_be_chosen() {
    let inner: Vec<_> = oval().iter().map(|it| it.map(|it| 0.8 * it)).collect();
    let both = gpx(&(gpx_track(&in_degrees(&oval())) + &gpx_track(&in_degrees(&inner))));
    assert_refused(import_on_globe(&both), "2 separate lines; choose one with --part");
    let part = |part| {
        import_with(slope(), &both, |it| (it.south_west, it.part) = (Some(SOUTH_WEST), Some(part)))
    };
    assert_eq!(part(2).unwrap(), import_on_globe(plain(&in_degrees(&inner))).unwrap());
    assert_refused(part(3), "its lines are 1 to 2");
}

#[test]
fn a_file_that_holds_no_line_is_refused_with_its_cause() {
    let whole = gpx(&gpx_track(&in_degrees(&oval())));
    for (file, cause) in [
        (whole.replace("</trkseg></trk></gpx>", "").into_bytes(), "cut off"),
        (whole.replacen("lat='", "lat='x", 1).into(), "line 2: \"x-33."),
        (whole.replacen("lat='", "let='", 1).into(), "line 2: a point has no lat"),
        (whole.replacen("lat='-", "lat='-1", 1).into(), "is not on the globe"),
        (slope().into(), "give the heightmap first"),
        (gpx("").into(), "no line and no points"),
        (b"<html></html>".into(), "\"html\", not GPX"),
        (b"{\"a\": 1}".into(), "not GeoJSON"),
        (br#"{"type": "LineString", "coordinates": [[1, null]]}"#.into(), "[1,null]"),
        (b"\x0e\x10\0\0.FIT".into(), "not text"),
        (zip(&[("xl/workbook.xml", b"")]), "save it as CSV"),
    ] {
        assert_refused(import_on_globe(file), cause);
    }
}
