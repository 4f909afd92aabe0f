//! Against what hmmlearn 0.3.3 computed for seven made-up models.

use bastide_analytics::{Hmm, Symbol};
use serde_json::{Value, from_value};

fn cases() -> Vec<(Hmm, Vec<Vec<Symbol>>, Value)> {
    let golden: Value = serde_json::from_str(include_str!("golden.json")).unwrap();
    let read = |case: &Value| {
        let sequences = case["sequences"].as_array().unwrap().iter();
        let sequences = sequences.map(|it| from_value(it["symbols"].clone()).unwrap()).collect();
        (from_value(case.clone()).unwrap(), sequences, case.clone())
    };
    let cases: Vec<_> = golden["cases"].as_array().unwrap().iter().map(read).collect();
    assert_eq!(cases.len(), 7);
    cases
}

#[track_caller]
fn assert_near(ours: f64, theirs: f64, case: &Value) {
    assert!((ours - theirs).abs() <= 1e-8, "{}: {ours} is not {theirs}", case["name"]);
}

#[test]
fn likelihoods_and_viterbi_paths_agree() {
    for (hmm, sequences, case) in cases() {
        for (symbols, expected) in sequences.iter().zip(case["sequences"].as_array().unwrap()) {
            let (path, odds) = hmm.viterbi(symbols).unwrap();
            assert_near(
                hmm.log_likelihood(symbols),
                expected["log_likelihood"].as_f64().unwrap(),
                &case,
            );
            assert_near(odds, expected["viterbi_log_prob"].as_f64().unwrap(), &case);
            assert_eq!(Value::from(path), expected["viterbi_path"], "{}", case["name"]);
        }
    }
}

#[test]
fn the_parameters_after_one_and_ten_iterations_agree() {
    let flat =
        |hmm: &Hmm| [hmm.start(), &hmm.transition().concat(), &hmm.emission().concat()].concat();
    for (mut hmm, sequences, case) in cases() {
        let sequences: Vec<_> = sequences.iter().map(Vec::as_slice).collect();
        for (more, key) in [(1, "after_1"), (9, "after_10")] {
            (0..more).for_each(|_| assert!(hmm.reestimate(&sequences, 0.0).is_finite()));
            let (ours, theirs) = (flat(&hmm), flat(&from_value(case[key].clone()).unwrap()));
            assert_eq!(ours.len(), theirs.len());
            ours.into_iter()
                .zip(theirs)
                .for_each(|(ours, theirs)| assert_near(ours, theirs, &case));
            let total = sequences.iter().map(|it| hmm.log_likelihood(it)).sum();
            assert_near(total, case[key]["total_log_likelihood"].as_f64().unwrap(), &case);
        }
    }
}

#[test]
fn the_impossible_sequence_has_no_path_and_teaches_nothing() {
    let (hmm, sequences, case) =
        cases().into_iter().find(|it| !it.2["impossible_sequence"].is_null()).unwrap();
    let impossible = &case["impossible_sequence"];
    let impossible: Vec<Symbol> =
        from_value(impossible.get("symbols").unwrap_or(impossible).clone()).unwrap();
    assert_eq!(hmm.log_likelihood(&impossible), f64::NEG_INFINITY);
    assert_eq!(hmm.viterbi(&impossible), None);
    let [mut with, mut without] = [hmm.clone(), hmm];
    with.reestimate(&[&sequences[0], &impossible], 0.0);
    without.reestimate(&[&sequences[0]], 0.0);
    assert_eq!(with, without);
}
