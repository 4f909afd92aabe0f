//! On people: the StarCraft II players of the reference data.

use std::path::PathBuf;

use bastide_analytics::{Corpus, Doubt, Training, train};
use bastide_protocol::Seed;

/// Each row's player, label and actions.
fn rows(name: &str) -> Vec<[String; 3]> {
    let folder = std::env::var_os("REFERENCE_DATA").expect("REFERENCE_DATA names the data folder");
    let text = std::fs::read_to_string(PathBuf::from(folder).join("players").join(name)).unwrap();
    let cells = |line: &str| Vec::from_iter(line.split(',').map(String::from)).try_into().unwrap();
    text.lines().skip(1).map(cells).collect()
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn starcraft_players_keep_their_types_and_random_ones_get_none() {
    let mut corpus = Corpus::default();
    for [player, label, actions] in rows("train.csv") {
        corpus.add(&player, Some(&label), actions.split_whitespace()).unwrap();
    }
    let model = train(&corpus, &Training::default()).unwrap();
    let is_right = |[_, label, actions]: &[String; 3]| {
        model.classify([actions.split_whitespace()]).name() == label
    };
    let right = rows("test.csv").into_iter().filter(is_right).count();
    assert!(right >= 154, "{right} of 155");

    let mut dice = Seed::from_number(1).dice(0);
    for length in 20..=1000 {
        let actions = (0..length).map(|_| dice.pick(model.alphabet()).unwrap().as_str());
        assert_eq!(model.classify([actions]).doubt, Some(Doubt::FitsNoType), "{length}");
    }
}
