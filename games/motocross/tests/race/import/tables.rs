//! Tables of points: their headings, their numbers and their bad rows.

use super::*;

type Row = fn(usize, f64, f64) -> String;

fn headed(header: &str, points: &[[f64; 2]], row: Row) -> String {
    format!("{header}\n{}", table(points, |index, x, y| row(index, x, y) + "\n"))
}

#[test]
fn columns_are_found_under_any_usual_heading() {
    let expected = import(slope(), plain(&oval()));
    let swapped = "Y,X POINT_Y,POINT_X northing,easting N,E posY,posX Hochwert,Rechtswert \
                   y_coord,x_coord YCOORD,XCOORD y[m],x[m] X(north),Y(east) lat,lon y1,x1 #y,x";
    for header in swapped.split_whitespace() {
        let text = headed(header, &oval(), |_, x, y| format!("{y},{x}"));
        assert_eq!(import(slope(), text), expected, "{header}");
    }
    let tables: [(&str, Row); 13] = [
        ("x y", |_, x, y| format!("{x:.2} {y:.2}").replace('.', ",")),
        ("n,speed_x,speed_y,y,x", |it, x, y| format!("{it},{y},{x},{y},{x}")),
        ("Survey, 12, 2024\n\nid,Y,X\n,m,m", |it, x, y| format!("#{it},{y},{x}")),
        ("Y (m)  X (m)", |_, x, y| format!("{y}  {x}")),
        ("# y x", |_, x, y| format!("{y:e} {x:e}")),
        ("# x east, y north\n# of the corner", |_, x, y| format!("{x},{y}\n# a remark, 1, 2")),
        ("\"y\" \"x\"", |it, x, y| format!("\"{}\" {y} {x}", it + 1)),
        ("sep=;\nx;y;;", |_, x, y| format!("{x} m;{y} m;;\n;;;")),
        ("x (cm),y (cm)", |_, x, y| format!("{},{}", x * 100.0, y * 100.0)),
        ("x,y,lon,lat", |_, x, y| format!("{x},{y},,")),
        ("x,y,x,y", |_, x, y| format!("{x},{y},{x},{y}")),
        ("time,x,y", |it, x, y| format!("2024-05-01 10:00:{it:02},{x},{y}")),
        ("", |it, x, y| format!("{},{x},{y},{}", it * 10, 50.0 + x / 100.0)),
    ];
    for (header, row) in tables {
        assert_eq!(import(slope(), headed(header, &oval(), row)), expected, "{header}");
    }
}

#[test]
fn points_follow_their_column_of_order() {
    let mut rows: Vec<_> = oval().into_iter().enumerate().collect();
    rows.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
    let rows: String = rows.iter().map(|(at, [x, y])| format!("{x},{y},{at}\n")).collect();
    assert_eq!(
        import(slope(), format!("x,y,vertex_index\n{rows}")),
        import(slope(), plain(&oval()))
    );
}

#[test]
fn marks_between_thousands_are_read() {
    let expected = import(slope(), plain(&oval()));
    for [mark, point] in [[",", "."], [".", ","], ["\u{a0}", ","], ["'", "."]] {
        let number = |millions, rest: f64| {
            format!("{millions}{rest:06.2}").replace('.', point).replace('_', mark)
        };
        let row =
            |_, x, y| format!("{};{}\n", number("2_667_", x + 400.0), number("6_478_", y + 700.0));
        assert_eq!(import(slope(), table(&oval(), row)), expected, "{mark}");
    }
    let map = slope().replace("2667400", "900");
    let marked = import(&map, "x;y\n920;6.478.720\n1.080;6.478.720\n1.000;6.478.820\n");
    assert_eq!(marked.unwrap(), import(&map, "20,20\n180,20\n100,120\n").unwrap());
}

#[test]
fn a_table_that_reads_in_two_ways_is_refused_until_its_columns_are_named() {
    let points: Vec<_> = oval().iter().map(|[x, y]| [x / 2.0 + 20.0, *y]).collect();
    let tables: [(&str, Row, &str); 4] = [
        ("a,b", |_, x, y| format!("{y},{x}"), "b,a"),
        ("0,1", |_, x, y| format!("{y},{x}"), "2,1"),
        ("x_old,y_old,x_new,y_new", |_, x, y| format!("{},{y},{x},{y}", x + 9.0), "x_new,y_new"),
        ("", |_, x, y| format!("{y},{x},{y}"), "2,3"),
    ];
    for (header, row, columns) in tables {
        let text = headed(header, &points, row);
        assert_refused(import(slope(), &text), &format!("or --columns {columns}"));
        let columns = columns.split_once(',').map(|(x, y)| [x.into(), y.into()]);
        let settled = import_with(slope(), &text, |it| it.columns = columns);
        assert_eq!(settled.unwrap(), import(slope(), plain(&points)).unwrap(), "{header}");
    }
    let unknown = |it: &mut Settings| it.columns = Some(["x".into(), "q".into()]);
    assert_refused(import_with(slope(), "x,y\n1,2\n", unknown), "no column \"q\"");
}

#[test]
fn no_bad_row_is_passed_over_wherever_it_is() {
    let bad = ["#N/A,70", "#N/A,#N/A", "70,#DIV/0!", "NaN,NaN", ",70", "70,", "7o,70", "#####,70"];
    for header in ["x,y\r\n\r\n", "\n\n"] {
        for (bad, at) in bad.into_iter().flat_map(|bad| [0, 1, 6, 12].map(|at| (bad, at))) {
            let (before, after) = (plain(&oval()[..at]), plain(&oval()[at..]));
            let cell = bad.split(',').find(|it| *it != "70").unwrap();
            let outcome = import(slope(), format!("{header}{before}{bad}\n{after}"));
            assert_refused(outcome, &format!("line {}: {cell:?} is not a number", at + 3));
        }
    }
    let heights = table(&oval(), |it, x, y| format!("{x},{y},{}\n", it % 3));
    assert_refused(import(slope(), format!("#N/A,70,1\n{heights}")), "line 1: \"#N/A\"");
    let split = headed("x,y", &oval(), |_, x, y| format!("{x:.2},{y:.2}").replace('.', ","));
    assert_refused(import(slope(), split), "line 2: \"100,00,30,00\" has 4 cells under 2");
    assert_refused(import(slope(), "WKT,id\n\"POINT (1 2)\",1\n"), "WKT");
}

#[test]
fn degrees_are_read_in_either_order_and_any_notation() {
    fn sexagesimal(degrees: f64) -> String {
        let (whole, minutes) = (degrees.abs().trunc(), degrees.abs().fract() * 60.0);
        format!("{whole}°{}'{:.4}\"", minutes.trunc(), minutes.fract() * 60.0)
    }
    let expected = import(slope(), plain(&oval())).unwrap();
    let tables: [(&str, Row); 7] = [
        ("Latitude (deg),Longitude (deg)", |_, x, y| format!("{y},{x}")),
        ("X,Y", |_, x, y| format!("{x},{y}")),
        ("", |_, x, y| format!("{x},{y},500")),
        ("", |_, x, y| format!("{y}, {x}")),
        ("lng;lat", |_, x, y| format!("{};{y}", x + 360.0).replace('.', ",")),
        ("", |_, x, y| format!("{}° S, {}° W", -y, -x)),
        ("", |_, x, y| format!("{}S {}W", sexagesimal(y), sexagesimal(x))),
    ];
    for (header, row) in tables {
        let text = headed(header, &in_degrees(&oval()), row);
        let track = import_on_globe(&text).unwrap_or_else(|why| panic!("{text}: {why}"));
        assert!(difference_m(&track, &expected) < 0.02, "{text}");
    }
}

#[test]
fn a_row_with_a_point_is_no_comment() {
    let expected = import(slope(), plain(&oval())).unwrap();
    let some: Row = |it, x, y| format!("{},{x},{y}", if it % 5 == 0 { "#1 jump" } else { "flat" });
    let all: Row = |_, x, y| format!("#a,{x},{y}\n# a remark, on 2 laps");
    for (header, row) in [("note,x,y", some), ("", some), ("note,x,y", all)] {
        assert_eq!(import(slope(), headed(header, &oval(), row)).unwrap(), expected, "{header}");
    }
}

#[test]
fn hemispheres_are_read_from_columns_of_their_own() {
    let expected = import(slope(), plain(&oval())).unwrap();
    let tables: [(&str, Row); 2] = [
        ("lat,NS,lon,EW", |_, x, y| format!("{},S,{},W", -y, -x)),
        ("lat,lon,N/S,E/W", |_, x, y| format!("{},{},South,west", -y, -x)),
    ];
    for (header, row) in tables {
        let track = import_on_globe(headed(header, &in_degrees(&oval()), row)).unwrap();
        assert!(difference_m(&track, &expected) < 0.02, "{header}");
    }
}

#[test]
fn a_table_with_its_coordinates_in_other_columns_is_refused_with_the_remedy() {
    let degrees = in_degrees(&oval());
    let swapped = import_on_globe(headed("lon,lat", &degrees, |_, x, y| format!("{y},{x}")));
    assert_refused(swapped.clone(), "latitude and longitude may be swapped");
    assert_refused(swapped, "--columns lat,lon");
    let joined = headed("name,place", &degrees, |it, x, y| format!("p{it},\"{y}, {x}\""));
    assert_refused(import_on_globe(joined), "both numbers in one cell");
    let y_up = headed("pos_x,pos_y,pos_z", &oval(), |_, x, y| format!("{x},{},{y}", y / 20.0));
    assert_refused(import(slope(), y_up), "--columns pos_x,pos_z");
}
