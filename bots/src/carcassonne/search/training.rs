//! TD(λ) in self-play, in Sutton's forward view: a round of games is played with the weights held
//! still, and then positions of the latest rounds are moved towards their λ-returns.

use std::{collections::VecDeque, num::NonZero};

use bastide_carcassonne::{Draw, Expansions, Farms, Options, Position};
use bastide_protocol::{Dice, Seed};
use rayon::{ThreadPoolBuilder, prelude::*};

use super::{
    encoding::{Encoded, Encoder},
    evaluation::{Judge, ending},
    network::{self, Gradient, Points, WEIGHTS},
    value::Value,
};
use crate::{BotError, carcassonne::odds::Odds, learning::network::Adam};

const GAMES_PER_ROUND: u32 = 16;
const POSITIONS_PER_STEP: usize = 256;
/// Playing costs more than learning, so so many positions are kept, and each is drawn about so often.
const KEPT: usize = 200_000;
const REPLAYS: usize = 4;
/// The first rate of learning. It falls to nothing by the last game.
const RATE: f32 = 0.0012;
/// The odds that a move is drawn by chance, so that it meets positions that it would not choose.
const EXPLORING: f64 = 0.02;
/// What the games are drawn from: the players, the farms, and the odds of all expansions and of any of them.
const TABLES: [u32; 20] = [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 4, 5, 6];
const FARMS: [(Farms, f64); 2] = [(Farms::FirstEdition, 0.03), (Farms::Off, 0.03)];
const EXPANDED: [f64; 2] = [0.06, 0.08];
/// Decks of matches are shuffled with the purpose 0, so no seed trains on one of them.
const FIRST_PURPOSE: u64 = 1 << 32;

/// How to train. The defaults made the shipped value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The same seed and settings give the same value.
    pub seed: u64,
    /// The games of self-play.
    pub games: u32,
    /// How far back a surprise reaches, from 0 to 1.
    pub lambda: f32,
    /// The threads to use, by default one for each core. It does not change the result.
    pub threads: NonZero<usize>,
}

impl Default for Training {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        Self { seed: 1, games: 48_000, lambda: 0.5, threads }
    }
}

/// Learns a value. `progress` is told the games so far, and the root of the mean squared error in points.
pub fn train(training: &Training, mut progress: impl FnMut(u32, f32)) -> Result<Value, BotError> {
    let &Training { seed, games, lambda, threads } = training;
    if !(0.0..=1.0).contains(&lambda) {
        return Err(BotError::new("lambda is from 0 to 1"));
    }
    let pool =
        ThreadPoolBuilder::new().num_threads(threads.get()).build().map_err(BotError::new)?;
    let seed = Seed::from_number(seed);
    let mut dice = seed.dice(1);
    let (mut weights, mut adam) = (network::untrained(&mut dice), Adam::new(WEIGHTS));
    let mut kept = VecDeque::new();
    for done in (0..games).step_by(GAMES_PER_ROUND as usize) {
        let count = GAMES_PER_ROUND.min(games - done);
        let game = |at: u32| play(&weights, lambda, &mut seed.dice(FIRST_PURPOSE + u64::from(at)));
        let lessons: Vec<_> =
            pool.install(|| (done..done + count).into_par_iter().flat_map_iter(game).collect());
        let steps = REPLAYS * lessons.len() / POSITIONS_PER_STEP;
        lessons.into_iter().for_each(|lesson| kept.push_front(lesson));
        // Early positions were valued by weights that are soon outdated.
        kept.truncate(KEPT.min(5000 + 12 * done as usize));
        let (mut squares, mut seats) = (0.0, 0);
        for _ in 0..steps {
            let mut gradient = Gradient::new(&weights);
            for _ in 0..POSITIONS_PER_STEP {
                let (encoded, target) = &kept[dice.below(kept.len() as u32) as usize];
                squares += gradient.learn(encoded, target);
                seats += encoded.players;
            }
            let slopes = gradient.slopes;
            adam.descend(&mut weights, &slopes, RATE * (1.0 - done as f32 / games as f32));
        }
        progress(done + count, (squares / seats as f32).sqrt());
    }
    Ok(Value::rounded(&weights))
}

fn opening(dice: &mut Dice) -> Position {
    let farms = FARMS.into_iter().find(|&(_, odds)| dice.chance(odds)).unwrap_or_default().0;
    let players = TABLES[dice.below(TABLES.len() as u32) as usize];
    let any = Expansions::combinations().nth(dice.below(16) as usize).unwrap_or_default();
    let mut sets = [Expansions::ALL, any].into_iter().zip(EXPANDED);
    let sets = sets.find(|&(_, odds)| dice.chance(odds)).unwrap_or_default().0;
    let options = Options::default().with_farms(farms).with_expansions(sets);
    Position::new(players, options).expect("2 to 6 players")
}

/// One game against itself: each position after a move, and its λ-return.
fn play(weights: &[f32], lambda: f32, dice: &mut Dice) -> Vec<(Encoded, Points)> {
    let mut position = opening(dice);
    let (mut judge, mut encoder, mut moves) =
        (Judge::new(weights, &position), Encoder::new(), Vec::new());
    for tile in position.deal(dice) {
        if position.draw(tile) == Ok(Draw::Held) {
            let (candidates, explores) = (judge.rank_moves(&position), dice.chance(EXPLORING));
            let chosen = if explores { dice.below(candidates.len() as u32) as usize } else { 0 };
            let (mut odds, mut encoded) = (Odds::after_this_turn(&position), Encoded::default());
            position.play(&candidates[chosen].step).expect("only legal moves are ranked");
            encoder.encode(&position, position.turn().index(), &mut odds, &mut encoded);
            encoded.rows.shrink_to_fit();
            moves.push((encoded, candidates[0].evaluation.points, explores));
        }
    }
    let mut target = ending(&position);
    let lesson = |(encoded, best, explored): (Encoded, Points, bool)| {
        let own = target;
        // What follows a move by chance says nothing of the positions before it.
        let kept = if explored { 0.0 } else { lambda };
        target = std::array::from_fn(|seat| best[seat] + kept * (own[seat] - best[seat]));
        (encoded, own)
    };
    moves.into_iter().rev().map(lesson).collect()
}
