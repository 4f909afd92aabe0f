//! Players who fit no type.

use bastide_analytics::{
    Corpus, Doubt, Error, Group, LEAST_FIT, Model, Training, evaluate_rejection, train,
};
use bastide_protocol::{Dice, Seed};
use serde_json::{Value, json};

use crate::made_up::{play, players};

fn trained(corpus: &Corpus) -> Model {
    train(corpus, &Training::default()).unwrap()
}

fn file(model: &Model) -> Value {
    serde_json::from_str(&model.to_json()).unwrap()
}

/// The model without what version 2 added to its file.
fn as_version_1(model: &Model) -> Model {
    let mut file = file(model);
    file["version"] = json!(1);
    file["calibration"].as_object_mut().unwrap().remove("frequency_share").unwrap();
    for key in ["frequencies", "norms"] {
        file.as_object_mut().unwrap().remove(key).unwrap();
    }
    Model::from_json(&file.to_string()).unwrap()
}

fn dice() -> Dice {
    Seed::from_number(9).dice(0)
}

/// Actions that are each drawn from `actions`.
fn drawn<'a>(actions: &[&'a str], length: usize, dice: &mut Dice) -> Vec<&'a str> {
    (0..length).map(|_| *dice.pick(actions).unwrap()).collect()
}

/// How many of 100 players fit no type.
fn misfits<'a>(model: &Model, mut player: impl FnMut() -> Vec<&'a str>) -> usize {
    (0..100).filter(|_| model.classify([player()]).doubt == Some(Doubt::FitsNoType)).count()
}

#[test]
fn random_players_fit_no_type_and_known_ones_do_under_either_version() {
    // These routines have the frequencies of random play, so only order can tell.
    let (model, mut dice) = (trained(&players(&["abcd", "adcb"], 1)), dice());
    for (version, model) in [(1, as_version_1(&model)), (2, model)] {
        for length in [20, 45, 200, 1000] {
            let random = misfits(&model, || drawn(&["a", "b", "c", "d"], length, &mut dice));
            let known = misfits(&model, || play("abcd", length, &mut dice));
            assert!(random >= 90 && known <= 5, "version {version}, {length}: {random}, {known}");
        }
    }
}

#[test]
fn a_player_who_only_repeats_a_types_likeliest_action_fits_no_type() {
    let model = trained(&players(&["aaab", "ccd"], 1));
    assert_eq!(model.classify([["a"; 200]]).doubt, Some(Doubt::FitsNoType));
}

#[test]
fn a_type_whose_players_act_at_random_keeps_them() {
    let (mut corpus, mut dice) = (players(&["aab"], 1), dice());
    let all = ["a", "b", "c", "d"];
    for number in 0..30 {
        corpus.add(&format!("r{number}"), Some("random"), drawn(&all, 200, &mut dice)).unwrap();
    }
    let model = trained(&corpus);
    for model in [as_version_1(&model), model] {
        assert!(misfits(&model, || drawn(&all, 200, &mut dice)) <= 5);
    }
}

/// A player who draws each action alone, `habit` in 20 of them being `a`.
fn with_habit(habit: usize, length: usize, dice: &mut Dice) -> Vec<&'static str> {
    drawn(&[vec!["a"; habit], vec!["b"; 18 - habit], vec!["c", "d"]].concat(), length, dice)
}

#[test]
fn a_long_history_keeps_a_habit_within_the_type_and_shows_one_beyond_it() {
    let (mut corpus, mut dice) = (players(&["ccd"], 1), dice());
    for number in 0..60 {
        let actions = with_habit(10 + number % 5, 60, &mut dice);
        corpus.add(&format!("h{number}"), Some("habitual"), actions).unwrap();
    }
    let model = trained(&corpus);
    let mut name = |habit| model.classify([0; 50].map(|_| with_habit(habit, 60, &mut dice))).name();
    assert_eq!([10, 14, 4].map(&mut name), ["habitual", "habitual", "unknown"]);
}

#[test]
fn foreign_actions_count_against_a_type_unless_they_are_a_sequence_of_their_own() {
    let (model, own) = (trained(&players(&["aab", "ccd"], 1)), play("aab", 100, &mut dice()));
    let with = |foreign| [own.clone(), vec!["march"; foreign]];
    assert_eq!(model.classify(with(900)), model.classify([own.clone()]));
    assert_eq!(model.classify([with(90).concat()]).name(), "aab");
    assert_eq!(model.classify([with(110).concat()]).doubt, Some(Doubt::FitsNoType));
}

#[test]
fn a_verdict_gives_the_reason_for_its_doubt() {
    let (mut corpus, mut dice) = (players(&["ccd"], 1), dice());
    for number in 0..12 {
        let actions = play("aab", 200, &mut dice);
        for label in ["heads", "tails", "edge"] {
            corpus.add(&format!("{label}{number}"), Some(label), actions.clone()).unwrap();
        }
    }
    let model = trained(&corpus);
    for (routine, length, doubt) in [
        ("ccd", 200, None),
        ("ccd", 0, Some("too_few_actions")),
        ("bd", 19, Some("too_few_actions")),
        ("bd", 200, Some("fits_no_type")),
        ("aab", 200, Some("ambiguous")),
    ] {
        let verdict = model.classify([play(routine, length, &mut dice)]);
        assert_eq!((verdict.doubt.map(Doubt::word), verdict.is_known), (doubt, doubt.is_none()));
        assert!((0.0..=1.0).contains(&verdict.fit), "{verdict:?}");
        assert_eq!(verdict.fit < LEAST_FIT, routine == "bd" || length == 0, "{routine}");
        assert!((verdict.odds.iter().sum::<f64>() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn the_evaluation_tells_a_label_that_differs_from_one_that_does_not() {
    let with_twin = |routines: &[&str], seed| {
        let (mut corpus, mut dice) = (players(routines, seed), Seed::from_number(seed).dice(1));
        for number in 0..12 {
            corpus.add(&format!("t{number}"), Some("twin"), play("aab", 200, &mut dice)).unwrap();
        }
        corpus
    };
    let (known, test) = (with_twin(&["aab", "ccd"], 1), with_twin(&["aab", "ccd", "bd"], 2));
    let rejections = evaluate_rejection(&known, Some(&test), [1]).unwrap();
    let unknown = |group| {
        let found = rejections.iter().find(|it| it.group == group).unwrap();
        [found.rows, found.histories].map(|it| (100 * it.unknown).checked_div(it.tested))
    };
    assert_eq!(unknown(Group::Trained("ccd".into())), [Some(0); 2]);
    assert_eq!(unknown(Group::LeftOut("ccd".into())), [Some(100); 2]);
    assert_eq!(unknown(Group::LeftOut("twin".into())), [Some(0); 2]);
    assert_eq!(unknown(Group::Untrained("bd".into())), [Some(100); 2]);
    assert_eq!(unknown(Group::Uniform(100)), [Some(100), None]);

    let halves = evaluate_rejection(&players(&["aab", "ccd"], 1), None, [1, 2]).unwrap();
    assert_eq!((&halves[0].rows.tested, halves.len()), (&24, 2 + 5), "{halves:?}");
    let nobody = Corpus::default();
    assert_eq!(evaluate_rejection(&known, Some(&nobody), [1]), Err(Error::NothingToTest));
}

#[test]
fn a_large_alphabet_and_rows_of_one_action_give_a_model() {
    let names: Vec<_> = (0..80).map(|number| number.to_string()).collect();
    let (names, mut dice) = (Vec::from_iter(names.iter().map(String::as_str)), dice());
    for length in [1, 200] {
        let mut corpus = Corpus::default();
        for number in 0..24 {
            let (label, own) = [("low", &names[..40]), ("high", &names[40..])][number % 2];
            corpus.add(&number.to_string(), Some(label), drawn(own, length, &mut dice)).unwrap();
        }
        let model = trained(&corpus);
        assert_eq!(Model::from_json(&model.to_json()).as_ref(), Ok(&model));
        let verdict = model.classify([drawn(&names[..40], 200, &mut dice)]);
        assert!(verdict.fit.is_finite() && (length == 1 || verdict.name() == "low"));
    }
}

#[test]
fn damaged_frequencies_and_norms_are_refused() {
    let file = file(&trained(&players(&["aab", "ccd"], 1)));
    for (pointer, value) in [
        ("/frequencies", json!(null)),
        ("/frequencies/bins/0", json!(4)),
        ("/frequencies/profiles", json!([])),
        ("/frequencies/profiles/0/mean/0", json!(-1)),
        ("/frequencies/profiles/0/whitening/1", json!([])),
        ("/frequencies/profiles/0/persistence", json!(0)),
        ("/norms/actions", json!([200, 20])),
        ("/norms/types", json!([null])),
        ("/norms/types/0/distance/spread/0", json!(0)),
        ("/norms/limit", json!(-9)),
        ("/calibration/frequency_share", json!(-1)),
    ] {
        let mut damaged = file.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        let read = Model::from_json(&damaged.to_string());
        assert!(matches!(read, Err(Error::Malformed(_))), "{pointer}");
    }
}
