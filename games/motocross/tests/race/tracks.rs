use std::f32::consts::TAU;

use bastide_motocross::{Options, Track, track::FeatureKind};
use bastide_netcode::{Course, Station, Terrain};
use serde_json::{Value, json};

use crate::meeting::{MEADOW, Meeting, follow};

fn ground_m(course: &Course, along_m: f32, left_m: f32) -> f32 {
    course.terrain().height(course.place(Station { along_m, left_m }))
}

/// Checks that a plain rider gets round without a mishap, and gives the time in seconds.
pub fn clean_lap_s(track: &Track, top_mps: f32) -> f32 {
    let mut meeting = Meeting::started(Options::on(track.clone()).with_laps(1), 1);
    meeting.race(&[top_mps]);
    assert_eq!([meeting.events("crashed"), meeting.events("put_back")].concat(), [], "{track:?}");
    meeting.view.riders[0].race_ms.unwrap() as f32 / 1000.0
}

fn check_is_a_good_track(track: &Track) {
    let (course, features) = (track.course(), &track.details().features);
    assert!((550.0..=900.0).contains(&course.length_m()), "{track:?}");
    assert!(course.to_bytes().len() < 1_000_000, "{track:?}");
    assert!((0..900).all(|it| course.curvature(it as f32).abs() < 1.0 / 8.9), "{track:?}");
    let of = |kind| features.iter().filter(move |it| it.kind == kind);
    assert!(
        of(FeatureKind::Berm).count() >= 3 && of(FeatureKind::Whoops).count() >= 1,
        "{track:?}"
    );
    for berm in of(FeatureKind::Berm) {
        let middle_m = (berm.from_m + berm.to_m) / 2.0;
        let turn = course.curvature(berm.from_m + 5.0) + course.curvature(middle_m);
        let inside_m = 4.0 * turn.signum();
        let bank_m = ground_m(course, middle_m, -inside_m) - ground_m(course, middle_m, inside_m);
        assert!(bank_m > 0.4, "{track:?} {berm:?}");
    }
    let lap_s = clean_lap_s(track, 18.0);
    assert!((38.0..=70.0).contains(&lap_s), "{track:?} takes {lap_s} s");
}

#[test]
fn the_built_in_tracks_are_good() {
    Track::NAMES.iter().for_each(|name| check_is_a_good_track(&Track::named(name).unwrap()));
}

#[test]
fn seeded_tracks_are_good_and_depend_on_the_seed_alone() {
    let tracks: Vec<_> = (0..10).map(Track::generate).collect();
    tracks.iter().for_each(check_is_a_good_track);
    assert!(tracks.windows(2).all(|pair| pair[0].course().path() != pair[1].course().path()));
    assert_eq!(Track::generate(3), tracks[3]);
}

#[test]
fn every_jump_gives_air_and_is_safe_from_12_to_20_metres_a_second() {
    use FeatureKind::{Double, StepDown, StepUp, Tabletop};
    for (name, speed_mps) in Track::NAMES.iter().flat_map(|name| [(name, 12.0), (name, 20.0)]) {
        let track = Track::named(name).unwrap();
        let mut meeting = Meeting::started(Options::on(track.clone()).with_laps(1), 1);
        let mut flown_m = Vec::new();
        meeting.ride(u64::MAX, |_, seen| {
            flown_m.extend(seen.airborne.then_some(seen.along_m));
            follow(seen, speed_mps)
        });
        assert_eq!(meeting.events("crashed"), [], "{name} at {speed_mps}");
        let features = track.details().features.iter();
        for jump in features.filter(|it| matches!(it.kind, Tabletop | Double | StepUp | StepDown)) {
            let beats = flown_m.iter().filter(|it| (jump.from_m..jump.to_m).contains(it)).count();
            // A slow rider can roll down a step.
            let slow = if jump.kind == StepDown { 0 } else { 3 };
            assert!(
                beats >= if speed_mps > 15.0 { 15 } else { slow },
                "{name} {jump:?}: {beats} at {speed_mps}"
            );
        }
    }
}

#[test]
fn details_that_would_spoil_a_race_are_refused() {
    let course = MEADOW.course();
    for (pointer, value, cause) in [
        ("", Value::Null, "no motocross track"),
        ("/name", json!("a\nb"), "name"),
        ("/width_m", json!(1e300), "wide"),
        ("/checkpoints_m", json!([]), "checkpoints"),
        ("/checkpoints_m", json!([400, 200]), "checkpoints"),
        ("/checkpoints_m", json!([200, 9000]), "checkpoints"),
        ("/gate/along_m", json!(100), "gate"),
        ("/gate/per_row", json!(0), "rows"),
        ("/gate/per_row", json!(16), "rows"),
        ("/features/0/to_m", json!(-1), "features"),
    ] {
        let mut details = course.details().clone();
        *details.pointer_mut(pointer).unwrap() = value;
        let spoilt =
            Course::new(course.terrain().clone(), course.path().to_vec(), details).unwrap();
        let error = Track::from_course(spoilt).unwrap_err().to_string();
        assert!(error.contains(cause), "{pointer}: {error}");
    }
}

/// A course of 400 steps of a metre, whose heading is a function of the share of the lap.
fn drawn(heading: fn(f32) -> f32, height_m: fn(usize) -> f32) -> Result<Track, String> {
    let mut at = [150.0, 120.0];
    let step = |index: u32| {
        let (north, east) = heading((index as f32 + 0.5) / 400.0).sin_cos();
        at = [at[0] + east, at[1] + north];
        at
    };
    let heights_m: Vec<_> = (0..300 * 300).map(|index| height_m(index % 300)).collect();
    let details = json!({
        "name": "drawn", "width_m": 9, "checkpoints_m": [200], "theme": "forest", "features": [],
        "gate": { "along_m": 394, "per_row": 8, "row_gap_m": 4 },
    });
    let course = Course::new(
        Terrain::new(300, 1.0, &heights_m).unwrap(),
        (0..400).map(step).collect(),
        details,
    );
    Track::from_course(course.unwrap()).map_err(|error| error.to_string())
}

#[test]
fn a_course_that_cannot_be_raced_is_refused() {
    assert!(drawn(|lap| TAU * lap, |_| 0.0).is_ok());
    let wall = drawn(|lap| TAU * lap, |column| if column < 170 { 0.0 } else { 5.0 });
    assert!(wall.unwrap_err().contains("steeper"));
    let square = drawn(|lap| TAU * (4.0 * lap).floor() / 4.0, |_| 0.0);
    assert!(square.unwrap_err().contains("tightly"));
    // The first zero of the Bessel function J0 closes this figure of eight.
    let eight = drawn(|lap| 2.4048 * (TAU * lap).sin(), |_| 0.0);
    assert!(eight.unwrap_err().contains("of itself"));
}

#[test]
fn the_picture_has_north_up_and_shows_the_finish_line() {
    let decoder = png::Decoder::new(std::io::Cursor::new(MEADOW.picture()));
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    let [x, y] =
        MEADOW.course().place(Station { along_m: 0.0, left_m: 2.0 }).map(|it| (it * 4.0) as usize);
    assert_eq!(pixels[(info.height as usize - 1 - y) * info.line_size + 3 * x..][..3], [255; 3]);
}
