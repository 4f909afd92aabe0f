//! The rules against games whose every number other engines have computed.
//!
//! A few such games are in `fixtures/`. The ignored tests take all of them from
//! `$REFERENCE_DATA/carcassonne`.

use std::{env, fs, path::Path};

use bastide_carcassonne::{Tile, record, tile_set};
use serde_json::{Value, json};

const FIXTURE: &str = include_str!("fixtures/games.jsonl");

const EXPANDED: &str = include_str!("fixtures/expansions.jsonl");

fn reference(name: &str) -> String {
    let folder = env::var_os("REFERENCE_DATA").expect("REFERENCE_DATA names the data folder");
    let path = Path::new(&folder).join("carcassonne").join(name);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn remove(object: &mut Value, keys: &[&str]) {
    object.as_object_mut().unwrap().retain(|key, _| !keys.contains(&key.as_str()));
}

/// Checks each game as it is and without its computed fields, and counts the games.
fn check(games: &str) -> usize {
    for line in games.lines() {
        let mut expected: Value = serde_json::from_str(line).unwrap();
        let mut bare = expected.clone();
        remove(&mut bare, &["final_scores", "farm_scores", "goods_scores"]);
        for entry in bare["moves"].as_array_mut().unwrap() {
            remove(entry, &["player", "cells", "spots", "scores", "supply"]);
            remove(entry, &["extra", "rotations", "other_spots", "pieces", "goods"]);
        }
        expected["version"] = json!(1);
        for text in [line, &bare.to_string()] {
            let record = record::read(text).next().unwrap().unwrap();
            assert_eq!(serde_json::to_value(&record).unwrap(), expected);
        }
    }
    record::read(games).map(Result::unwrap).count()
}

#[test]
fn the_fixture_games_agree_on_every_field() {
    assert_eq!(check(FIXTURE), 5);
    assert_eq!(check(EXPANDED), 4);
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn all_reference_games_agree_on_every_field() {
    assert_eq!(check(&reference("games.jsonl")), 150);
    assert_eq!(check(&reference("expansions/games.jsonl")), 120);
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn the_tiles_are_those_of_the_reference() {
    let mut expected: Value = serde_json::from_str(&reference("tiles.json")).unwrap();
    for tile in expected["tiles"].as_array_mut().unwrap() {
        remove(tile, &["description"]);
    }
    assert_eq!(serde_json::to_value(tile_set()).unwrap(), expected["tiles"]);
    assert_eq!(json!(Tile::START), expected["start_tile"]);
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn the_tiles_of_the_expansions_are_those_of_the_reference() {
    let mut expected: Value = serde_json::from_str(&reference("expansions/tiles.json")).unwrap();
    let expected = expected["tiles"].as_array_mut().unwrap();
    assert_eq!(expected.len(), Tile::ALL.len() - tile_set().len());
    for tile in expected {
        remove(
            tile,
            if tile["garden"] == true { &["description"] } else { &["description", "garden"] },
        );
        let id: Tile = serde_json::from_value(tile["id"].clone()).unwrap();
        assert_eq!(&json!(id.spec()), tile);
    }
}
