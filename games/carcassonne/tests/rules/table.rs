//! Ways to come by a position: move by move, or from a seed.

use bastide_carcassonne::{Draw, Farms, Follower, Kind, Move, Options, Point, Position, Tile};
use bastide_protocol::{Dice, Seed};
use proptest::test_runner::{Config, RngSeed};

pub const FARMS: [Farms; 3] = [Farms::Modern, Farms::FirstEdition, Farms::Off];

/// The same seeds on every run, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` asks for others.
pub fn seeds(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(1);
    Config { cases, rng_seed, max_shrink_iters: 0, failure_persistence: None, ..Config::default() }
}

pub fn bare(x: i32, y: i32, rot: u8) -> Move {
    Move { x, y, rot, follower: None }
}

pub fn manned(x: i32, y: i32, rot: u8, kind: Kind, at: Point) -> Move {
    Move { x, y, rot, follower: Some(Follower { kind, at: Some(at) }) }
}

/// A game for two after `moves`.
pub fn after(farms: Farms, moves: &[(Tile, Move)]) -> Position {
    let mut position = Position::new(2, Options::default().with_farms(farms)).unwrap();
    for (tile, step) in moves {
        assert_eq!(position.draw(*tile), Ok(Draw::Held));
        position.play(step).unwrap();
    }
    position
}

/// Any number of players, under any options.
pub fn any_setup(dice: &mut Dice) -> (u32, Options) {
    let options = Options::default().with_farms(*dice.pick(&FARMS).unwrap());
    (2 + dice.below(5), options.with_aids(dice.below(4) > 0))
}

/// Every position of a random game. Half the games draw a tile that fits nowhere when they can.
pub fn random_game(seed: u64) -> Vec<Position> {
    let mut dice = Seed::from_number(seed).dice(0);
    let (players, options) = any_setup(&mut dice);
    let mut position = Position::new(players, options).unwrap();
    let seeks_discards = dice.below(2) == 0;
    let mut positions = vec![position.clone()];
    while !position.is_over() {
        let copies = |&tile| std::iter::repeat_n(tile, position.left(tile) as usize);
        let deck: Vec<_> = Tile::ALL.iter().flat_map(copies).collect();
        let misfit = deck.iter().find(|&&tile| seeks_discards && !position.fits(tile));
        if let Some(step) = dice.pick(&position.legal()) {
            position.play(step).unwrap();
        } else if let Some(&tile) = misfit.or(dice.pick(&deck)) {
            position.draw(tile).unwrap();
        } else {
            position.finish().unwrap();
        }
        positions.push(position.clone());
    }
    positions
}
