//! The bots over whole, seeded games.

use std::time::Duration;

use bastide_bots::{
    Bot, Turn,
    carcassonne::{Greedy, Utility, Weights},
};
use bastide_carcassonne::{Carcassonne, Event, Farms, Options};
use bastide_protocol::{Game, Seed, limits};

type Player = Box<dyn Bot<Carcassonne>>;

fn utility(weights: Weights, seed: u64) -> Player {
    Box::new(Utility::new(weights, &Seed::from_number(seed)))
}

/// Plays a game to its scores, and shows `watch` each move with its explanation.
fn play(
    bots: &mut [Player],
    farms: Farms,
    seed: u64,
    mut watch: impl FnMut(&Event, &str),
) -> Vec<u32> {
    let options = Options::default().with_farms(farms);
    let mut game = Carcassonne::new(&options, bots.len() as u32, &Seed::from_number(seed)).unwrap();
    while !game.is_over() {
        let event = game.chance().unwrap_or_else(|| {
            let (position, seat) = (game.position(), game.position().turn());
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
fn beats(strong: Weights, weak: impl Fn(u64) -> Player, decks: u64) {
    let mut results = Vec::new();
    for (seed, seat) in (0..decks).flat_map(|seed| [(seed, 0), (seed, 1)]) {
        let mut bots = [utility(strong, seed), weak(seed)];
        bots.swap(0, seat);
        let scores = play(&mut bots, Farms::Modern, seed, |_, _| ());
        results.push((scores[seat], scores[1 - seat]));
    }
    let wins = results.iter().filter(|(strong, weak)| strong > weak).count();
    assert!(2 * wins > results.len(), "{results:?}");
}

#[test]
fn hard_beats_medium() {
    beats(Weights::hard(), |seed| utility(Weights::medium(), seed), 6);
}

#[test]
fn medium_beats_easy() {
    beats(Weights::medium(), |seed| utility(Weights::easy(), seed), 3);
}

#[test]
fn hard_beats_taking_the_most_points_now() {
    beats(Weights::hard(), |seed| Box::new(Greedy::new(&Seed::from_number(seed))), 2);
}

#[test]
fn every_explanation_is_a_few_clauses_that_begin_with_what_the_move_scored() {
    for (seats, farms) in [(2, Farms::Off), (3, Farms::FirstEdition), (6, Farms::Modern)] {
        let mut bots: Vec<_> = (0..seats).map(|seat| utility(Weights::hard(), seat)).collect();
        play(&mut bots, farms, seats, |event, why| {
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
