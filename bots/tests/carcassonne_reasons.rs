//! Each reason of the utility bot, alone, on a board where it has one thing to say.

use std::time::Duration;

use bastide_bots::{
    Bot, Decision, Turn,
    carcassonne::{Greedy, Utility, Weights},
};
use bastide_carcassonne::{
    Carcassonne, Cell, Follower, Kind, Move, Options, Point, Position, Tile,
};
use bastide_protocol::Seed;

/// A tile, its cell and rotation, and the edge of the city on which a follower goes.
type Laid = (Tile, i32, i32, u8, Option<Point>);

/// Seat 0 holds a city that is open towards (0, 2), and is to move.
const OWN_CITY: [Laid; 2] = [(Tile::G, 0, 1, 1, Some(Point::S)), (Tile::U, 1, 0, 0, None)];
/// Seat 0 holds a city that is open towards (1, 1), and seat 1 is to move.
const RIVAL_CITY: [Laid; 1] = [(Tile::M, 0, 1, 2, Some(Point::S))];

fn scene(board: &[Laid], hand: Tile) -> Position {
    let mut position = Position::new(2, Options::default()).unwrap();
    for &(tile, x, y, rot, at) in board {
        position.draw(tile).unwrap();
        let follower = at.map(|_| Follower::new(Kind::City, at));
        position.play(&Move::new(x, y, rot, follower)).unwrap();
    }
    position.draw(hand).unwrap();
    position
}

fn ask(mut bot: impl Bot<Carcassonne>, position: &Position) -> Decision<Move> {
    bot.decide(&Turn::new(position.turn(), position, &position.legal(), Duration::MAX)).unwrap()
}

/// The weights that `set` gives, with all others at 0.
fn only(set: impl FnOnce(&mut Weights)) -> Weights {
    let mut weights = Weights::hard();
    let Weights { extend, start, finish, sneak, block, risk, followers, fields, noise, .. } =
        &mut weights;
    for weight in [extend, start, finish, sneak, block, risk, followers, fields, noise] {
        *weight = 0.0;
    }
    set(&mut weights);
    weights
}

/// Checks the move and the position after it, under enough seeds that luck does not pass.
fn always(weights: Weights, position: &Position, says: &str, holds: fn(Move, Position) -> bool) {
    for seed in 0..8 {
        let decision = ask(Utility::new(weights, &Seed::from_number(seed)), position);
        let mut after = position.clone();
        after.play(&decision.command).unwrap();
        assert!(holds(decision.command, after), "{decision:?}");
        assert!(decision.reasons.as_ref().is_some_and(|why| why.starts_with(says)), "{decision:?}");
    }
}

#[test]
fn extend_adds_to_its_own_city() {
    let (weights, position) = (only(|it| it.extend = 1.0), scene(&OWN_CITY, Tile::F));
    always(weights, &position, "extends what it holds (+4.0)", |step, _| {
        (step.x, step.y) == (0, 2)
    });
}

#[test]
fn start_claims_the_most_promising_feature() {
    always(only(|it| it.start = 1.0), &scene(&[], Tile::A), "claims a cloister", |step, _| {
        step.follower.is_some_and(|follower| follower.kind == Kind::Cloister)
    });
}

#[test]
fn finish_closes_its_own_city() {
    let (weights, position) = (only(|it| it.finish = 1.0), scene(&OWN_CITY, Tile::E));
    always(weights, &position, "finishes a city for 6", |_, after| after.scores() == [6, 0]);
}

#[test]
fn sneak_starts_a_city_one_tile_away_from_a_rivals() {
    let (weights, position) = (only(|it| it.sneak = 1.0), scene(&RIVAL_CITY, Tile::D));
    always(weights, &position, "claims a city (+0.0); improves its odds in a fight", |step, _| {
        (step.x, step.y, step.rot) == (1, 0, 0)
    });
}

#[test]
fn block_leaves_fewer_tiles_that_fit_a_rivals_city() {
    fn fillers(position: &Position) -> u32 {
        position.gaps().find(|gap| gap.cell() == Cell { x: 1, y: 1 }).unwrap().fillers()
    }
    always(only(|it| it.block = 1.0), &scene(&RIVAL_CITY, Tile::U), "", |_, after| {
        fillers(&after) < fillers(&scene(&RIVAL_CITY, Tile::U))
    });
}

#[test]
fn risk_declines_a_tile_that_makes_its_city_hard_to_finish() {
    let position = scene(&OWN_CITY, Tile::R);
    always(only(|it| it.extend = 1.0), &position, "", |step, _| (step.x, step.y) == (0, 2));
    let wary = only(|it| (it.extend, it.risk) = (1.0, 10.0));
    always(wary, &position, "", |step, _| (step.x, step.y) != (0, 2));
}

#[test]
fn followers_keeps_one_in_hand_that_would_earn_too_little() {
    let position = scene(&[], Tile::U);
    always(only(|it| it.start = 1.0), &position, "claims a road", |step, _| {
        step.follower.is_some()
    });
    let thrifty = only(|it| (it.start, it.followers) = (1.0, 10.0));
    always(thrifty, &position, "", |step, _| step.follower.is_none());
}

#[test]
fn fields_puts_a_farmer_beside_a_finished_city() {
    let position = scene(&[(Tile::E, 0, 1, 2, None)], Tile::U);
    always(only(|it| it.fields = 1.0), &position, "claims a field", |_, after| {
        after.projected()[1] == 3
    });
}

#[test]
fn noise_makes_mistakes_that_a_seed_repeats() {
    let position = scene(&OWN_CITY, Tile::E);
    let moves = |noise| {
        let weights = only(|it| (it.finish, it.noise) = (1.0, noise));
        let bots = (0..8).map(|seed| Utility::new(weights, &Seed::from_number(seed)));
        Vec::from_iter(bots.map(|bot| ask(bot, &position).command))
    };
    assert!(moves(100.0).iter().any(|step| (step.x, step.y) != (0, 2)));
    assert_eq!(moves(100.0), moves(100.0));
}

#[test]
fn greedy_takes_the_most_points_on_offer() {
    let decision = ask(Greedy::new(&Seed::from_number(1)), &scene(&OWN_CITY, Tile::E));
    assert_eq!(decision.reasons.unwrap(), "would have 9 if the game ended now");
    assert_eq!(decision.command.follower.unwrap().kind, Kind::Field);
}
