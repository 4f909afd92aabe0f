//! Ways to come by a position: move by move, or from a seed.

use bastide_carcassonne::{
    Draw, Expansions, Farms, Follower, Hand, Kind, Move, Options, Point, Position, Tile,
};
use bastide_protocol::{Dice, Seed};
use proptest::test_runner::{Config, RngSeed};

pub const FARMS: [Farms; 3] = [Farms::Modern, Farms::FirstEdition, Farms::Off];

/// The same seeds on every run, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` asks for others.
pub fn seeds(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(1);
    Config { cases, rng_seed, max_shrink_iters: 0, failure_persistence: None, ..Config::default() }
}

pub fn bare(x: i32, y: i32, rot: u8) -> Move {
    Move::new(x, y, rot, None)
}

pub fn manned(x: i32, y: i32, rot: u8, kind: Kind, at: Point) -> Move {
    Move::new(x, y, rot, Some(Follower::new(kind, Some(at))))
}

/// A game for two after `moves`.
pub fn after(farms: Farms, moves: &[(Tile, Move)]) -> Position {
    played(Options::default().with_farms(farms), moves)
}

pub fn played(options: Options, moves: &[(Tile, Move)]) -> Position {
    let mut position = Position::new(2, options).unwrap();
    for (tile, step) in moves {
        assert_eq!(position.draw(*tile), Ok(Draw::Held));
        position.play(step).unwrap();
    }
    position
}

/// Any number of players, under any options of the base game.
pub fn any_setup(dice: &mut Dice) -> (u32, Options) {
    let options = Options::default().with_farms(*dice.pick(&FARMS).unwrap());
    (2 + dice.below(5), options.with_aids(dice.below(4) > 0))
}

/// A seed, players and options for each combination of expansions. Half of them have secret tiles.
pub fn setups(seed: u64) -> impl Iterator<Item = (u64, u32, Options)> {
    (0..).zip(Expansions::combinations()).map(move |(index, sets)| {
        let seed = seed.wrapping_add(index);
        let mut dice = Seed::from_number(seed).dice(2);
        let (players, options) = any_setup(&mut dice);
        let secrets =
            [options, options, options.with_hand(Hand::Three), options.with_next_tile(true)];
        (seed, players, dice.pick(&secrets).unwrap().with_expansions(sets))
    })
}

/// Every position of a random game for each of the [`setups`].
pub fn random_games(seed: u64) -> impl Iterator<Item = Vec<Position>> {
    setups(seed).map(|(seed, players, options)| random_game(seed, players, options))
}

/// As a spectator sees it. Half the games draw a tile that fits nowhere when they can.
fn random_game(seed: u64, players: u32, options: Options) -> Vec<Position> {
    let mut dice = Seed::from_number(seed).dice(0);
    let mut position = Position::new(players, options).unwrap();
    let seeks_discards = dice.below(2) == 0;
    let mut positions = vec![position.clone()];
    while !position.is_over() {
        let copies = |&tile| std::iter::repeat_n(tile, position.left(tile) as usize);
        let drawable = Tile::ALL.iter().filter(|&&tile| position.check_draw(tile).is_ok());
        let deck: Vec<_> = drawable.flat_map(copies).collect();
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
