//! Reading records: what is accepted, and what a refusal says.

use bastide_carcassonne::{
    Carcassonne, Event, Farms, Options,
    record::{self, Record},
};
use bastide_protocol::{Game, Seed};
use serde_json::{Value, json};

const GAMES: &str = include_str!("../fixtures/games.jsonl");

/// The whole game g125: three players, and a discard as its second move.
fn game() -> Value {
    serde_json::from_str(GAMES.lines().nth(1).unwrap()).unwrap()
}

fn remove(object: &mut Value, key: &str) {
    object.as_object_mut().unwrap().remove(key);
}

fn records(text: &str) -> Vec<Record> {
    record::read(text).map(Result::unwrap).collect()
}

fn refusal(text: impl ToString) -> String {
    record::read(&text.to_string()).find_map(Result::err).expect("a refusal").to_string()
}

fn changed(change: impl FnOnce(&mut Value)) -> Value {
    let mut game = game();
    change(&mut game);
    game
}

#[test]
fn a_record_may_stop_early_and_then_has_no_final_scores() {
    let mut start = json!({"players": 3, "moves": game()["moves"].as_array().unwrap()[..40]});
    let record = records(&start.to_string()).remove(0);
    assert_eq!(json!(record.scores()), game()["moves"][39]["scores"]);
    assert_eq!((record.final_scores, record.farm_scores), (None, None));

    start["final_scores"] = json!([1, 2, 3]);
    assert!(refusal(start).ends_with("the game is not over after 40 of its 71 moves"));
    assert_eq!(records(r#"{"players": 2, "moves": []}"#)[0].scores(), [0, 0]);
}

#[test]
fn an_illegal_move_is_named_with_its_game() {
    assert_eq!(
        refusal(changed(|game| game["moves"][0]["rot"] = json!(0))),
        "game g125, move 1 (counting from 1): tile E at (0, 1), rot 0, is illegal: \
         the field on the tile's S edge does not match its neighbour"
    );
}

#[test]
fn every_computed_field_that_differs_is_named_with_its_game_and_move() {
    let per_seat = json!([9, 9, 9]);
    for key in ["player", "cells", "spots", "scores", "supply"] {
        let wrong = if game()["moves"][4][key].is_array() { per_seat.clone() } else { json!(99) };
        let why = refusal(changed(|game| game["moves"][4][key] = wrong));
        assert!(why.starts_with(&format!("game g125, move 5 (counting from 1): `{key}`")), "{why}");
        assert!(why.contains("but the rules give"), "{why}");
    }
    for key in ["final_scores", "farm_scores"] {
        let why = refusal(changed(|game| game[key] = per_seat.clone()));
        assert!(why.starts_with(&format!("game g125: `{key}` is [9, 9, 9], but")), "{why}");
    }
}

#[test]
fn a_tile_is_discarded_exactly_when_it_fits_nowhere() {
    let needless = changed(|game| game["moves"][0] = json!({"tile": "E", "discard": true}));
    assert!(refusal(needless).ends_with("tile E fits on the board, so it cannot be discarded"));
    let forced = changed(|game| game["moves"][1] = json!({"tile": "C", "x": 1, "y": 1, "rot": 0}));
    assert!(refusal(forced).ends_with("tile C fits nowhere, so it must be discarded"));
}

#[test]
fn a_malformed_game_is_refused_with_the_cause() {
    let causes: [(fn(&mut Value), _); 9] = [
        (|game| remove(game, "players"), "`players` is missing"),
        (|game| game["players"] = json!(7), "takes 2 to 6 players, not 7"),
        (|game| game["version"] = json!(2), "has version 2, and this program reads up to 1"),
        (|game| game["farms"] = json!("old"), "must be modern, first-edition or off, not \"old\""),
        (|game| remove(&mut game["moves"][0], "rot"), "`rot` is missing"),
        (|game| game["moves"][0]["x"] = json!(0.5), "within reach of the board, not 0.5"),
        (|game| game["moves"][0]["folower"] = json!({}), "unknown key `folower`"),
        (|game| game["moves"][1]["x"] = json!(0), "a discard cannot have `x`"),
        (
            |game| {
                game["moves"].as_array_mut().unwrap().push(json!({"tile": "A", "discard": true}))
            },
            "move 72 (counting from 1): all 71 tiles have already been drawn",
        ),
    ];
    for (change, cause) in causes {
        let why = refusal(changed(change));
        assert!(why.starts_with("game g125") && why.contains(cause), "{why}");
    }
    let twice = r#"{"players": 2, "players": 3, "moves": []}"#;
    assert!(refusal(twice).ends_with("`players` is given more than once"));
}

#[test]
fn a_game_without_an_id_is_named_by_number_and_line_and_reading_goes_on() {
    let good = r#"{"players": 2, "moves": []}"#;
    let text = format!("{good}\n\n{{}}\n[{good},\n7]\n{good}");
    let games: Vec<_> = record::read(&text).map(|it| it.err().and_then(|why| why.game)).collect();
    let games: Vec<_> = games.iter().map(Option::as_deref).collect();
    assert_eq!(games, [None, Some("number 2 (line 3)"), None, Some("number 4 (line 5)"), None]);
}

#[test]
fn text_that_holds_no_whole_game_is_refused() {
    assert_eq!(refusal(" \r\n"), "the file holds no game");
    assert_eq!(refusal("[]"), "the file holds no game");
    assert!(refusal(&GAMES[..GAMES.len() - 9]).starts_with("game number 5: the text is cut short"));
}

#[test]
fn text_that_is_not_json_is_quoted_where_it_goes_wrong() {
    assert_eq!(
        refusal("{\r\n\"players\": NaN}"),
        r#"game number 1: not valid JSON: expected value at line 2 column 12, at "NaN}""#
    );
    assert!(refusal(format!("{GAMES}\u{feff}{{}}")).ends_with(r#"at "\u{feff}{}""#));
}

#[test]
fn the_layout_of_the_file_does_not_matter() {
    let games: Vec<Value> = GAMES.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for text in [
        format!("\u{feff}{}", GAMES.replace('\n', "\r\n\r\n")),
        serde_json::to_string_pretty(&games).unwrap(),
        GAMES.replace('\n', ""),
    ] {
        assert_eq!(records(&text), records(GAMES));
    }
}

#[test]
fn names_in_either_case_whole_decimals_and_nulls_are_understood() {
    let loose = r#"{"players": 2.0, "farms": "First-Edition", "id": null, "moves": [{"tile": "e",
        "x": 0.0, "y": 1, "rot": 2, "discard": null, "follower": {"kind": "City", "at": "s"}}]}"#;
    let record = records(loose).remove(0);
    assert_eq!((record.farms, record.scores()), (Farms::FirstEdition, vec![4, 0]));
}

#[test]
fn a_seed_is_held_against_its_hash_and_the_tiles_drawn() {
    let (seed, other) = (Seed::from_number(1), Seed::from_number(2));
    let mut game = Carcassonne::new(&Options::default(), 2, &seed).unwrap();
    let drawn = game.chance().unwrap();
    game.apply(&drawn).unwrap();
    let Event::Drawn { seat, tile } = drawn else { panic!("the first tile fits") };
    let mut first = json!(game.fallback(seat));
    first["tile"] = json!(tile);
    let with = |seed: &Seed, hashed: &Seed| json!({"players": 2, "seed": seed.reveal(), "seed_hash": hashed.hash(), "moves": [first]});

    assert_eq!(records(&with(&seed, &seed).to_string())[0].seed, Some(seed.reveal()));
    assert!(refusal(with(&seed, &other)).ends_with("the SHA-256 of `seed` is not `seed_hash`"));
    assert!(refusal(with(&other, &other)).contains("move 1 (counting from 1): `seed` deals tile"));
}

#[test]
fn a_game_that_is_too_long_or_too_deep_is_refused() {
    let long = changed(|game| game["style"] = json!("x".repeat(record::GAME_BYTES)));
    assert!(refusal(long).ends_with("a game may be at most 1048576 bytes long"));

    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    assert!(refusal(&deep).contains("a game is a JSON object"));
    let why = refusal(format!(r#"{{"players": 2, "moves": [], "tags": {deep}}}"#));
    assert!(why.contains("`tags` must be a list of text") && why.len() < 200, "{why}");
}
