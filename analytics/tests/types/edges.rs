//! Where a model of the textbook gives NaN.

use bastide_analytics::{Hmm, Symbol, limits};
use bastide_protocol::Seed;

/// Its second state cannot be reached, and would explain the symbol 1 far better.
fn lopsided() -> Hmm {
    let transition = vec![vec![1.0, 0.0], vec![0.0, 1.0]];
    Hmm::new(vec![1.0, 0.0], transition, vec![vec![0.9, 0.1], vec![0.0, 1.0]]).unwrap()
}

#[test]
fn an_empty_sequence_is_certain_and_teaches_nothing() {
    let mut hmm = lopsided();
    assert_eq!((hmm.log_likelihood(&[]), hmm.viterbi(&[])), (0.0, Some((vec![], 0.0))));
    assert_eq!([hmm.reestimate(&[&[]], 0.0), hmm.reestimate(&[], 0.0)], [0.0; 2]);
    assert_eq!(hmm, lopsided());
}

#[test]
fn a_symbol_never_seen_is_no_evidence() {
    let hmm = lopsided();
    assert_eq!(hmm.log_likelihood(&[0, 7, 1, Symbol::MAX]), hmm.log_likelihood(&[0, 1]));
    assert_eq!(hmm.viterbi(&[0, 7, 1]).unwrap().0, [0, 0, 0]);
}

#[test]
fn a_million_symbols_leave_a_state_that_is_never_visited_as_it_was() {
    let (mut hmm, sequence) = (lopsided(), [1, 1, 1, 0].repeat(250_000));
    let expected = 750_000.0 * 0.1f64.ln() + 250_000.0 * 0.9f64.ln();
    assert!((hmm.viterbi(&sequence).unwrap().1 / expected - 1.0).abs() < 1e-9);
    assert!((hmm.reestimate(&[&sequence], 0.0) / expected - 1.0).abs() < 1e-9);
    assert!((hmm.emission()[0][1] - 0.75).abs() < 1e-9);

    // With no 0 in it, the unreachable state's backward weight grows tenfold at each step.
    let mut hmm = lopsided();
    hmm.reestimate(&[&vec![1; 1_000_000]], 0.0);
    assert_eq!(hmm.emission(), [[0.0, 1.0], [0.0, 1.0]]);
    assert_eq!(hmm.transition(), lopsided().transition());
}

#[test]
fn smoothing_leaves_nothing_impossible() {
    let mut hmm = lopsided();
    hmm.reestimate(&[&[0, 0, 0]], 1.0);
    assert_eq!(hmm.emission(), [[3.5 / 4.0, 0.5 / 4.0], [0.5, 0.5]]);
}

#[test]
fn no_iteration_loses_likelihood_at_any_number_of_states() {
    let mut dice = Seed::from_number(1).dice(0);
    let sequence: Vec<_> = (0..300).map(|step| (step % 3 + dice.below(2)) as Symbol).collect();
    for states in 1..=limits::STATES {
        let mut hmm = Hmm::random(states, 4, &mut dice);
        let history = [(); 6].map(|()| hmm.reestimate(&[&sequence[..100], &sequence[100..]], 0.0));
        assert!(
            history.is_sorted_by(|a, b| *a <= b + 1e-9) && history[0] < history[5],
            "{states}: {history:?}"
        );
        assert!(hmm.viterbi(&sequence).unwrap().1 <= hmm.log_likelihood(&sequence) + 1e-9);
    }
}

#[test]
fn what_is_no_distribution_is_refused() {
    for start in [vec![], vec![0.5], vec![f64::NAN], vec![0.5, 0.5]] {
        assert!(Hmm::new(start, vec![vec![1.0]], vec![vec![1.0]]).is_err());
    }
    assert!(Hmm::new(vec![1.0], vec![vec![1.0]], vec![vec![1.5, -0.5]]).is_err());
}

#[test]
fn a_stored_action_in_two_unicode_forms_gets_the_odds_of_both() {
    let own = |name: &str, emission: &str| {
        let hmm = format!(r#"{{"start":[1],"transition":[[1]],"emission":[{emission}]}}"#);
        format!(r#"{{"name":"{name}","rows":1,"iterations":1,"telling":[],"hmm":{hmm}}}"#)
    };
    let file = format!(
        r#"{{"version":1,"note":"","alphabet":["\u00e9","walk","e\u0301"],"thresholds":null,
        "calibration":{{"weight":1,"saturation":100}},"least_actions":1,"types":[{},{}]}}"#,
        own("a", "[0.25,0.25,0.5]"),
        own("b", "[0.5,0.5,0]")
    );
    let model = bastide_analytics::Model::from_json(&file).unwrap();
    assert_eq!(model.alphabet(), ["é", "walk"]);
    assert_eq!(model.types()[0].hmm.emission(), [[0.75, 0.25]]);
    assert_eq!(model.classify([["É"; 20]]).name(), "a");
}
