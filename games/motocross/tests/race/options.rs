use bastide_motocross::{Motocross, Options, Track};
use bastide_protocol::{Game, Seating, Seed};

use crate::meeting::MEADOW;

fn read(json: &str) -> Result<Options, String> {
    let options = serde_json::from_str(json).map_err(|error| error.to_string())?;
    Motocross::seating(&options).map(|_| options).map_err(|error| error.to_string())
}

#[test]
fn a_seed_is_a_number_with_or_without_quotes() {
    let expected = Some(Track::generate(u64::MAX).course().to_bytes());
    for json in [r#"{"track":18446744073709551615}"#, r#"{"track":"18446744073709551615"}"#] {
        assert!(Motocross::scenery(&read(json).unwrap()).unwrap() == expected);
    }
}

#[test]
fn bad_options_are_refused_with_their_cause() {
    for (json, cause) in [
        (r#"{"lap":2}"#, "unknown field `lap`"),
        (r#"{"furnished":null}"#, "unknown field"),
        (r#"{"laps":0}"#, "laps is 1 to 50"),
        (r#"{"time_limit_s":7201}"#, "time_limit_s is 1 to 7200"),
        (r#"{"track":-1}"#, "a whole number"),
        (r#"{"track":1.5}"#, "a whole number"),
        (r#"{"track":""}"#, "track is 1 to 48"),
    ] {
        assert!(read(json).unwrap_err().contains(cause), "{json}");
    }
}

#[test]
fn another_name_is_only_a_label_for_an_upload() {
    let mut options = read(r#"{"track":"back yard"}"#).unwrap();
    assert_eq!(Motocross::seating(&options), Ok(Seating::fixed(1, 16)));
    assert!(
        Motocross::scenery(&options).unwrap_err().to_string().contains("meadow, canyon, pines")
    );
    assert!(Motocross::new(&options, 1, &Seed::from_number(1)).is_err());
    assert!(Motocross::furnish(&mut options, b"no track").is_err());

    Motocross::furnish(&mut options, &MEADOW.course().to_bytes()).unwrap();
    assert!(options.furnished().unwrap().course() == MEADOW.course());
    let json = serde_json::to_string(&options).unwrap();
    assert_eq!(json, r#"{"track":"back yard","laps":3,"time_limit_s":null}"#);
}
