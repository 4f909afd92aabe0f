//! The search keeps its budget, also where many tiles fit nowhere.

use std::ops::Range;

use bastide_carcassonne::{Draw, Expansions, Move, Options, Position, Tile};
use bastide_protocol::{Dice, Seed};

use super::{Value, evaluation::after, expectimax::Expectimax, review::NODES_PER_MOVE};

const BUDGET: u64 = 2000;
/// The search stops between two looks at one tile's moves, and no tile has more than this many.
const WIDEST_LOOK: u64 = 1000;

/// The kinds of tile that are left and fit nowhere.
fn unplaceable(position: &Position) -> usize {
    let is_discarded = |&&tile: &&Tile| position.clone().draw(tile) == Ok(Draw::Discarded);
    Tile::ALL.iter().filter(is_discarded).count()
}

/// Each position of a game with the move that `choose` makes in it.
fn game(seed: u64, mut choose: impl FnMut(&Position, &mut Dice) -> Move) -> Vec<(Position, Move)> {
    let sets = if seed % 4 == 3 { Expansions::ALL } else { Expansions::default() };
    let mut position =
        Position::new(2 + (seed % 5) as u32, Options::default().with_expansions(sets)).unwrap();
    let dice = &mut Seed::from_number(seed).dice(0);
    let tiles = position.deal(dice);
    let turn = |tile| {
        position.draw(tile).ok().filter(|&drawn| drawn == Draw::Held)?;
        let (before, step) = (position.clone(), choose(&position, dice));
        position.play(&step).unwrap();
        Some((before, step))
    };
    tiles.into_iter().filter_map(turn).collect()
}

/// Checks a move of the bot and a comparison of the review, and gives the nodes of each.
fn check(value: &Value, (position, step): &(Position, Move)) -> [u64; 2] {
    let mut search = Expectimax::new(value, position, BUDGET, None);
    assert!(!search.deepen(position).0.is_empty() && search.judge.nodes <= BUDGET + WIDEST_LOOK);
    let mut review = Expectimax::new(value, position, NODES_PER_MOVE / 2, None);
    let evaluation =
        review.follow(position, *step, 1).expect("the review's budget is enough").evaluation;
    assert!((evaluation.odds.iter().sum::<f32>() - 1.0).abs() < 1e-3);
    [search.judge.nodes, review.judge.nodes]
}

/// Checks, of each random game, one position by chance and the one with the most unplaceable tiles.
fn check_random_games(seeds: Range<u64>) {
    let (value, mut most, mut blocked) = (Value::default(), [0; 2], 0);
    for seed in seeds {
        let turns = game(seed, |position, dice| *dice.pick(&position.legal()).unwrap());
        let counted = turns.iter().map(|turn| (unplaceable(&after(&turn.0, &turn.1)), turn));
        let worst = counted.max_by_key(|it| it.0).filter(|it| it.0 > 0);
        blocked = blocked.max(worst.map_or(0, |it| it.0));
        for turn in worst.map(|it| it.1).into_iter().chain([&turns[seed as usize % turns.len()]]) {
            let nodes = check(&value, turn);
            most = [0, 1].map(|index| most[index].max(nodes[index]));
        }
    }
    println!(
        "most nodes of a move and of a comparison: {most:?}; most kinds unplaceable: {blocked}"
    );
}

#[test]
fn the_budget_holds_in_random_games() {
    check_random_games(0..100);
}

#[test]
#[ignore = "takes half a minute"]
fn the_budget_holds_in_a_thousand_more_random_games() {
    check_random_games(100..1100);
}

#[test]
fn the_budget_holds_in_openings_that_leave_many_tiles_unplaceable() {
    let (value, mut most) = (Value::default(), 0);
    for seed in 0..150 {
        let mut turn = 0;
        let turns = game(seed, |position, _| {
            turn += 1;
            let legal = position.legal().into_iter().take(if turn <= 6 { usize::MAX } else { 1 });
            legal.max_by_key(|step| unplaceable(&after(position, step))).unwrap()
        });
        for turn in &turns[..6] {
            let count = unplaceable(&after(&turn.0, &turn.1));
            if count > 0 {
                check(&value, turn);
            }
            most = most.max(count);
        }
    }
    assert!(most >= 10, "only {most} kinds were unplaceable");
}
