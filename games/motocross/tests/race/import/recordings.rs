//! Lines that a GPS receiver recorded: with jitter, stops and several laps.

use super::*;

/// Points round the oval of 400 m, so many to a lap.
fn ride(laps: f64, per_lap: f64) -> Vec<[f64; 2]> {
    let angles = (0..(laps * per_lap) as u32).map(|it| f64::from(it) * TAU / per_lap);
    angles.map(|it| [100.0 + 80.0 * it.sin(), 75.0 - 45.0 * it.cos()]).collect()
}

/// Moves each point by a bell-shaped error whose deviation is `sigma_m`.
fn jittered(points: &[[f64; 2]], sigma_m: f64, seed: u64) -> Vec<[f64; 2]> {
    let mut state = seed;
    let mut uniform = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 11) as f64 / (1u64 << 52) as f64 - 1.0
    };
    points
        .iter()
        .map(|it| it.map(|it| it + sigma_m * (uniform() + uniform() + uniform())))
        .collect()
}

#[track_caller]
fn assert_is_the_oval(points: &[[f64; 2]], what: &str) -> Imported {
    let lap =
        imported(slope(), plain(points), |_| {}).unwrap_or_else(|why| panic!("{what}: {why}"));
    let length_m = lap.track.course().length_m();
    assert!((length_m - 400.0).abs() < 16.0, "{what}: a lap of {length_m} m");
    lap
}

#[test]
fn jitter_is_smoothed_away_at_any_pace() {
    for (per_lap, sigma_m) in [(40.0, 2.0), (100.0, 1.0), (300.0, 3.0), (3000.0, 2.0)] {
        for seed in 0..4 {
            let points = jittered(&ride(1.0, per_lap), sigma_m, seed);
            let what = format!("{per_lap} points, {sigma_m} m, seed {seed}");
            assert!(assert_is_the_oval(&points, &what).is_smoothed, "{what}");
        }
    }
}

#[test]
fn standing_still_leaves_no_knot() {
    for (seed, at) in [0, 1, 17, 30, 59].into_iter().enumerate() {
        let mut points = ride(1.0, 60.0);
        points.splice(at..at, jittered(&[points[at]; 300], 2.5, seed as u64));
        assert_is_the_oval(&points, &format!("a stop at point {at}"));
    }
}

#[test]
fn the_first_of_several_laps_is_taken() {
    let thrice = assert_is_the_oval(&oval().repeat(3), "three drawn laps");
    assert_eq!(thrice.track, import(slope(), plain(&oval())).unwrap());
    for (seed, laps) in [1.03, 1.5, 2.0, 7.3].into_iter().enumerate() {
        let points = jittered(&ride(laps, 70.0), 1.5, seed as u64);
        let unused_m = f64::from(assert_is_the_oval(&points, &format!("{laps} laps")).unused_m);
        assert!((unused_m / 400.0 + 1.0 - laps).abs() < 0.1 * laps, "{laps} laps: {unused_m} m");
    }
    let way_in = (0..16).map(|it| [20.0 + 5.0 * f64::from(it), 6.0 + 1.5 * f64::from(it)]);
    assert_is_the_oval(&way_in.chain(ride(2.5, 70.0)).collect::<Vec<_>>(), "from the paddock");
}

#[test]
fn a_clean_line_is_left_as_it_is() {
    let example = include_str!("../../../../../examples/maungawhau-line.csv");
    let wide = slope().replace("cellsize 5", "cellsize 30");
    assert!(!imported(wide, example, |_| {}).unwrap().is_smoothed);
    for points in [oval(), ride(1.0, 50.0), ride(1.0, 2000.0)] {
        let lap = assert_is_the_oval(&points, "a clean line");
        assert_eq!((lap.is_smoothed, lap.unused_m), (false, 0.0));
    }
}

#[test]
fn a_recording_that_makes_no_lap_is_refused_for_that() {
    assert_refused(import(slope(), plain(&ride(0.75, 100.0)[25..])), "not a loop");
    assert_refused(import(slope(), plain(&jittered(&[[90.0; 2]; 500], 2.0, 1))), "never leaves");
}
