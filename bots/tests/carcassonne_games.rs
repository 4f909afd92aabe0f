//! The bots over whole, seeded games.

use std::time::Duration;

use bastide_bots::{
    Bot, Turn,
    carcassonne::{
        Greedy, Utility, Weights,
        search::{self, Budget, Search, Training, Value},
    },
};
use bastide_carcassonne::{
    Carcassonne, Event, Expansions, Farms, Hand, Move, Options, Position, Tile,
};
use bastide_protocol::{Body, Entry, Game, Seat, Seed, Seq, limits};

type Player = Box<dyn Bot<Carcassonne>>;

fn utility(weights: Weights, seed: u64) -> Player {
    Box::new(Utility::new(weights, &Seed::from_number(seed)))
}

fn searcher(value: &Value, nodes: u64) -> Player {
    Box::new(Search::new(value.clone(), Budget::Nodes(nodes)))
}

/// Plays a game to its scores, and shows `watch` each move with its explanation.
fn play(
    bots: &mut [Player],
    options: Options,
    seed: u64,
    mut watch: impl FnMut(&Event, &str),
) -> Vec<u32> {
    let mut game = Carcassonne::new(&options, bots.len() as u32, &Seed::from_number(seed)).unwrap();
    while !game.is_over() {
        let event = game.chance().unwrap_or_else(|| {
            let seat = game.position().turn();
            let position = &game.view(Some(seat));
            let legal = position.legal();
            let turn = Turn::new(seat, position, &legal, Duration::MAX);
            let decision = bots[seat.index()].decide(&turn).unwrap();
            let event = game.decide(seat, &decision.command).unwrap();
            watch(&event, &decision.reasons.unwrap());
            event
        });
        game.apply(&event).unwrap();
    }
    game.position().scores().to_vec()
}

/// Plays each deck from both seats, and checks that `strong` wins more games than it does not.
fn beats(strong: impl Fn(u64) -> Player, weak: impl Fn(u64) -> Player, decks: u64) {
    beats_with(Options::default(), strong, weak, decks);
}

fn beats_with(
    options: Options,
    strong: impl Fn(u64) -> Player,
    weak: impl Fn(u64) -> Player,
    decks: u64,
) {
    let mut results = Vec::new();
    for (seed, seat) in (0..decks).flat_map(|seed| [(seed, 0), (seed, 1)]) {
        let mut bots = [strong(seed), weak(seed)];
        bots.swap(0, seat);
        let scores = play(&mut bots, options, seed, |_, _| ());
        results.push((scores[seat], scores[1 - seat]));
    }
    let wins = results.iter().filter(|(strong, weak)| strong > weak).count();
    assert!(2 * wins > results.len(), "{results:?}");
}

#[test]
fn hard_beats_medium() {
    beats(|seed| utility(Weights::hard(), seed), |seed| utility(Weights::medium(), seed), 6);
}

#[test]
fn medium_beats_easy() {
    beats(|seed| utility(Weights::medium(), seed), |seed| utility(Weights::easy(), seed), 3);
}

#[test]
fn hard_beats_taking_the_most_points_now() {
    beats(
        |seed| utility(Weights::hard(), seed),
        |seed| Box::new(Greedy::new(&Seed::from_number(seed))),
        2,
    );
}

#[test]
fn every_explanation_is_a_few_clauses_that_begin_with_what_the_move_scored() {
    for (seats, farms) in [(2, Farms::Off), (3, Farms::FirstEdition), (6, Farms::Modern)] {
        let mut bots: Vec<_> = (0..seats).map(|seat| utility(Weights::hard(), seat)).collect();
        play(&mut bots, Options::default().with_farms(farms), seats, |event, why| {
            let Event::Placed { seat, scored, .. } = event else { panic!("{event:?}") };
            let won = scored.iter().filter(|it| it.seats.contains(seat));
            let points: u32 = won.map(|it| it.points).sum();
            let told = why.starts_with("finishes") && why.contains(&format!(" for {points} ("));
            assert_eq!(told, points > 0, "{why}");
            assert!(why.len() <= limits::REASONS_CHARS && why.split("; ").count() <= 4, "{why}");
            for clause in why.split("; ").filter(|_| why != "changes nothing that it cares about") {
                let (_, figure) = clause.strip_suffix(')').unwrap().split_once(" (").unwrap();
                assert!(figure.parse().is_ok_and(f64::is_finite) && figure != "-0.0", "{why}");
            }
        });
    }
}

#[test]
fn the_shipped_value_beats_hard_without_looking_ahead() {
    beats(|_| searcher(&Value::default(), 0), |seed| utility(Weights::hard(), seed), 20);
}

#[test]
fn search_plays_at_every_size_of_table_and_looks_ahead() {
    for (seats, farms) in [(2, Farms::Off), (3, Farms::FirstEdition), (6, Farms::Modern)] {
        let mut bots: Vec<_> = (0..seats).map(|seat| utility(Weights::easy(), seat)).collect();
        bots[0] = searcher(&Value::default(), 3000);
        let mut looks_ahead = false;
        let scores = play(&mut bots, Options::default().with_farms(farms), seats, |_, why| {
            looks_ahead |= why.contains(" turns ahead")
        });
        assert!(looks_ahead && scores[0] * seats as u32 > scores.iter().sum(), "{scores:?}");
    }
}

#[test]
fn with_all_sets_the_value_beats_hard_and_hard_beats_greedy() {
    let (options, hard) = (Options::default().with_expansions(Expansions::ALL), |seed| {
        utility(Weights::hard(), seed)
    });
    beats_with(options, |_| searcher(&Value::default(), 0), hard, 6);
    beats_with(options, hard, |seed| Box::new(Greedy::new(&Seed::from_number(seed))), 2);
}

#[test]
fn hard_gives_its_reasons_for_every_new_piece() {
    let (mut told, options) = (String::new(), Options::default().with_expansions(Expansions::ALL));
    for seed in 0..3 {
        let mut bots = [0, 1].map(|seat| utility(Weights::hard(), seat));
        play(&mut bots, options, seed, |_, why| told += why);
    }
    for reason in [
        "with its big follower",
        "with its abbot",
        "recalls its abbot",
        "puts its builder",
        "earns an extra turn",
        "adds its pig",
        "gains in goods",
    ] {
        assert!(told.contains(reason), "{reason}");
    }
}

#[test]
fn search_plays_with_secret_tiles_and_its_games_are_reviewed() {
    let all = Options::default().with_expansions(Expansions::ALL);
    for options in [all.with_hand(Hand::Three), all.with_next_tile(true)] {
        let mut bots = [
            searcher(&Value::default(), 2000),
            utility(Weights::easy(), 1),
            utility(Weights::easy(), 2),
        ];
        let mut moves = Vec::new();
        let scores = play(&mut bots, options, 1, |event, _| moves.push(event.clone()));
        assert_eq!(scores.iter().max(), scores.first());

        let (count, mut moves, mut log) = (moves.len(), moves.into_iter(), Vec::new());
        let mut game = Carcassonne::new(&options, 3, &Seed::from_number(1)).unwrap();
        while let Some(event) = game.chance().or_else(|| moves.next()) {
            game.apply(&event).unwrap();
            if Carcassonne::audience(&event).includes(None) {
                log.push(Entry { seq: Seq(log.len() as _), body: Body::Happened(event) });
            }
        }
        let remarks = search::review(&options, 3, &log).unwrap();
        assert!(remarks.len() == count && remarks[count - 1].odds[0] > 0.99);
    }
}

#[test]
fn search_gives_up_its_budget_for_a_short_clock() {
    let mut position = Position::new(2, Options::default()).unwrap();
    position.draw(Tile::E).unwrap();
    let legal = position.legal();
    let turn = Turn::new(Seat(0), &position, &legal, Duration::ZERO);
    let decision = searcher(&Value::default(), u64::MAX).decide(&turn).unwrap();
    assert!(decision.reasons.unwrap().starts_with("looks 1 turn"));
}

#[test]
fn training_repeats_on_any_number_of_threads_and_beats_no_training() {
    let trained = |games, threads: usize| {
        let mut training = Training::default();
        (training.games, training.threads) = (games, threads.try_into().unwrap());
        search::train(&training, |_, _| ()).unwrap()
    };
    let (untrained, value) = (trained(0, 1), trained(64, 2));
    assert_eq!(trained(3, 1), Value::from_json(&trained(3, 2).to_json()).unwrap());
    beats(|_| searcher(&value, 0), |_| searcher(&untrained, 0), 8);
}

#[test]
fn a_review_finds_the_weaker_players_slips_and_ends_on_the_winner() {
    let mut bots = [searcher(&Value::default(), 0), utility(Weights::easy(), 1)];
    let (options, mut log) = (Options::default(), Vec::new());
    let mut game = Carcassonne::new(&options, 2, &Seed::from_number(1)).unwrap();
    let mut moves = Vec::new();
    let scores = play(&mut bots, options, 1, |event, _| moves.push(event.clone()));
    let (mut moves, mut turns) = (moves.into_iter(), Vec::new());
    while let Some(event) = game.chance().or_else(|| moves.next()) {
        turns.extend(matches!(event, Event::Placed { .. }).then(|| game.position().clone()));
        game.apply(&event).unwrap();
        log.push(Entry { seq: Seq(log.len() as _), body: Body::Happened(event) });
    }
    let (remarks, mut slips) = (search::review(&options, 2, &log).unwrap(), [0; 2]);
    assert!(remarks.len() == turns.len() && scores[0] > scores[1]);
    assert!(remarks.last().unwrap().odds[0] > 0.99 && (0.3..0.7).contains(&remarks[0].odds[0]));
    for (remark, position) in remarks.iter().zip(turns) {
        let Some(missed) = &remark.missed else { continue };
        assert!(position.legal().contains(&missed.command.decode::<Move>().unwrap()));
        slips[position.turn().index()] += 1;
    }
    assert!(slips[0] == 0 && slips[1] > 5, "{slips:?}");
}
