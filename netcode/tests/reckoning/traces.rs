//! Recorded positions, with no velocities and no course.

use bastide_netcode::reckoning::{Policy, TraceError, TraceRow, trace, trace_baseline};

fn row(t: f64, x: f64, y: f64) -> TraceRow {
    TraceRow { id: 1, t, x, y, z: 0.0 }
}

fn read(name: &str) -> Vec<TraceRow> {
    let data = std::env::var("REFERENCE_DATA").expect("REFERENCE_DATA names the reference data");
    let text = std::fs::read_to_string(format!("{data}/walks/{name}.csv")).unwrap();
    let row = |line: &str| {
        let numbers: Vec<f64> = line.split(',').map(|it| it.parse().unwrap()).collect();
        let [id, t, x, y, z] = numbers[..] else { panic!("{line}") };
        TraceRow { id: id as u64, t, x, y, z }
    };
    text.lines().skip(1).map(row).collect()
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn real_walks_and_karts_take_fewer_updates_than_the_textbook_method() {
    let files = [
        ("eth_univ", [2963, 1887], 100),
        ("ucy_zara02", [1594, 1147], 100),
        ("bottleneck_050", [1183, 659], 100),
        ("game_on_foot", [1581, 1114], 100),
        ("game_kart", [1933, 1310], 75),
    ];
    for (name, published, percent) in files {
        let rows = read(name);
        let baselines = [0.25, 0.5].map(|it| trace_baseline(it, &rows).unwrap().updates);
        assert_eq!(baselines, published, "{name}");
        let ours = trace(Policy::default(), &rows).unwrap();
        println!("{name}: {ours:?} against {}", published[0]);
        assert!(ours.updates * 100 <= published[0] * percent, "{name}: {ours:?}");
        assert!(ours.max_error_m <= 0.25, "{name}: {ours:?}");
    }
}

#[test]
fn a_circle_sampled_unevenly_takes_under_two_thirds_of_the_updates_of_the_textbook_method() {
    let times = (0..400).map(|index| f64::from(index) * 0.06 + f64::from(index % 3) * 0.02);
    let rows: Vec<_> = times.map(|t| row(t, 20.0 * t.cos(), 20.0 * t.sin())).collect();
    let ours = trace(Policy::default(), &rows).unwrap();
    assert!(ours.updates * 3 < 2 * trace_baseline(0.25, &rows).unwrap().updates, "{ours:?}");
    assert!(ours.samples == 400 && ours.max_error_m <= 0.25, "{ours:?}");
}

#[test]
fn a_bad_row_is_named() {
    let follow = |last| trace(Policy::default(), &[row(1.0, 0.0, 0.0), row(2.0, 1.0, 0.0), last]);
    assert_eq!(follow(row(2.0, 2.0, 0.0)), Err(TraceError::Order(3)));
    assert_eq!(follow(row(0.5, 2.0, 0.0)), Err(TraceError::Order(3)));
    assert_eq!(follow(row(3.0, f64::NAN, 0.0)), Err(TraceError::Range(3)));
    assert_eq!(follow(row(f64::INFINITY, 2.0, 0.0)), Err(TraceError::Range(3)));
}
