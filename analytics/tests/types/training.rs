use bastide_analytics::{
    Corpus, Error, Method, Model, Start, Thresholds, Training, cluster, evaluate, limits, train,
};
use bastide_protocol::Seed;

use crate::made_up::{play, players};

fn trained(corpus: &Corpus) -> Model {
    train(corpus, &Training::default()).unwrap()
}

#[test]
fn types_that_differ_only_in_order_are_told_apart_where_frequencies_cannot() {
    // The first two even have the same words, so that the paper's thresholds find nothing.
    for routines in [&["abc", "acb"][..], &["abcd", "adcb", "acbd"], &["aabb", "abab"]] {
        let (known, new) = (players(routines, 1), players(routines, 2));
        let right =
            |method, seed| evaluate(&known, Some(&new), method, seed, &[200]).unwrap().right[0];
        for seed in 1..=5 {
            assert_eq!(
                right(Method::Hmm(Start::Mapping), seed),
                new.rows(),
                "{routines:?}, seed {seed}"
            );
        }
        assert!(right(Method::Neighbours(1), 1) <= new.rows() * 3 / 4, "{routines:?}");
    }
}

#[test]
fn the_papers_thresholds_are_kept_where_they_find_features() {
    assert_eq!(trained(&players(&["aab", "ccd"], 1)).thresholds(), Some(Thresholds::PAPER));
    assert!(
        trained(&players(&["abc", "acb"], 1)).thresholds().unwrap().ntf < Thresholds::PAPER.ntf
    );
}

#[test]
fn pruning_finds_the_states_that_there_are_but_not_from_an_equal_start() {
    let score = |start| {
        evaluate(&players(&["abc", "acb"], 1), None, Method::Hmm(start), 1, &[200]).unwrap()
    };
    let (random, equal) = (score(Start::PruningRandom), score(Start::PruningEqual));
    assert_eq!((random.right[0], random.states.iter().min()), (24, Some(&3)));
    assert!(equal.states == [2; 4] && equal.right[0] < 20, "{equal:?}");
}

#[test]
fn too_little_evidence_is_unknown() {
    let (model, mut dice) = (trained(&players(&["aab", "ccd"], 1)), Seed::from_number(3).dice(0));
    let verdicts = [0, 19, 20].map(|length| model.classify([play("aab", length, &mut dice)]));
    assert_eq!(verdicts.each_ref().map(|it| it.name()), ["unknown", "unknown", "aab"]);
    assert_eq!(verdicts[0].odds, [0.5, 0.5]);
    assert!(verdicts[2].confidence > 0.9);
    let strange = model.classify([["never", "seen"].repeat(500)]);
    assert_eq!((strange.name(), strange.actions), ("unknown", 0));
}

#[test]
fn confidence_stays_low_between_labels_that_mean_nothing() {
    let (mut corpus, mut dice) = (Corpus::default(), Seed::from_number(1).dice(0));
    let routines = ["ab", "aac", "bd", "abcd", "ddc"];
    for number in 0..60 {
        let (label, routine) = (dice.pick(&["heads", "tails"]).copied(), routines[number % 5]);
        corpus.add(&number.to_string(), label, play(routine, 500, &mut dice)).unwrap();
    }
    let model = trained(&corpus);
    for routine in routines {
        assert!(model.classify([play(routine, 5000, &mut dice)]).confidence < 0.9, "{routine}");
    }
}

#[test]
fn unlabelled_players_fall_into_clusters_that_their_n_grams_describe() {
    let (routines, mut dice) = (["abc", "acb", "dd"], Seed::from_number(5).dice(0));
    let model = trained(&cluster(&players(&routines, 1), None, 1).unwrap());
    assert!(model.types().iter().map(|it| it.rows).eq([12; 3]));
    for routine in routines {
        let found = model.classify([play(routine, 100, &mut dice)]).likeliest;
        assert!(found.name.starts_with("cluster "));
        assert!(
            routine.repeat(3).contains(&found.telling[0].replace(' ', "")),
            "{routine}: {:?}",
            found.telling
        );
    }
    let mut same = Corpus::default();
    (0..5).for_each(|_| same.add("twin", None, ["a", "b"]).unwrap());
    assert_eq!(cluster(&same, None, 1), Err(Error::TooFewRows(2)));
}

#[test]
fn a_seed_gives_one_model_on_any_number_of_threads_and_its_file_gives_it_back() {
    let corpus = players(&["abc", "acb"], 1);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| trained(&corpus))
    };
    let file = on(1).to_json();
    assert_eq!(file, on(3).to_json());
    assert_eq!(Model::from_json(&file).unwrap().to_json(), file);

    assert_eq!(Model::from_json(&file.replacen(":2,", ":3,", 1)), Err(Error::Version(3)));
    for damaged in
        [&file[..99], &file.replace(r#""acb""#, r#""ABC""#), &file.replacen(r#""a","#, "", 1), "{}"]
    {
        assert!(matches!(Model::from_json(damaged), Err(Error::Malformed(_))), "{damaged:.99}");
    }
}

#[test]
fn letter_case_tells_nothing_apart_and_limits_are_refused() {
    let mut corpus = Corpus::default();
    corpus.add("1", Some("Killer"), ["Walk", "attack"]).unwrap();
    corpus.add("2", Some("killer"), ["walk", "ATTACK"]).unwrap();
    corpus.add("3", Some("idler"), []).unwrap();
    assert_eq!(
        (corpus.symbols(), train(&corpus, &Training::default())),
        (2, Err(Error::TooFewTypes(1)))
    );

    let names: Vec<_> = (0..=limits::SYMBOLS).map(|it| it.to_string()).collect();
    assert!(matches!(corpus.add("4", None, [&*"x".repeat(101)]), Err(Error::Name(_))));
    assert_eq!(corpus.add("4", None, names.iter().map(String::as_str)), Err(Error::Symbols));
}
