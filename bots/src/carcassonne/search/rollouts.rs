//! Plays the likeliest moves on with the same draws, round after round, and drops those that fall behind.
//!
//! Each further turn of a rollout corrects the value a little, and adds chance. So a turn's mean correction is
//! believed only as far as there are rollouts for it, and rollouts go further as there are more of them. What
//! the value has wrong it goes on having wrong, so the corrections also stand for some turns beyond the last.
//! The constants come from a regression of long rollouts on short ones.

use bastide_carcassonne::{Hand, MAX_PLAYERS, Position, Tile};
use bastide_protocol::{Dice, Seat, Seed};

use super::{
    evaluation::{Candidate, Evaluation, after, ending},
    expectimax::Expectimax,
};

/// The most moves that are played on, and the most rounds.
const RACERS: usize = 8;
const ROUNDS: u32 = 4096;
/// The fewest rollouts in a round.
const ROLLOUTS: usize = 24;
/// A turn is played once its correction would be believed so far.
const WORTH_PLAYING: f32 = 0.6;
/// The fewest turns of a rollout, and the most beyond its end that it stands for.
const TURNS: usize = 4;
/// The corrections of so many turns after the move do not last.
const PASSING: usize = 2;
/// A move is dropped if it is so many points behind, over the root of its rollouts.
const BEHIND: f32 = 6.0;

/// How far the mean correction by the turn of this number is believed.
fn belief(turn: usize, rollouts: f32) -> f32 {
    rollouts / (rollouts + 4.0 * (turn * turn) as f32)
}

struct Racer {
    /// The move with its value before the race, and with its value by now.
    start: Candidate,
    now: Candidate,
    /// For each turn after the move: the sum of its corrections, and their number.
    corrections: Vec<(Evaluation, f32)>,
}

/// Orders of the unseen tiles. They are rotations of one order, so that at each turn every tile comes up as
/// often as its odds say.
fn deals(position: &Position, dice: &mut Dice) -> Vec<Vec<Tile>> {
    let mut deals = Vec::new();
    while deals.len() < ROLLOUTS {
        let deck = position.deal(dice);
        let rotations = if position.is_laying_river() { 1 } else { deck.len().max(1) };
        deals.extend((0..rotations).map(|first| [&deck[first..], &deck[..first]].concat()));
    }
    deals
}

impl Expectimax<'_> {
    /// The `candidates` that are left in the end, the best first, and how many turns ahead that looks. Their
    /// values have `searched` turns in them already.
    pub fn race(
        &mut self,
        position: &Position,
        candidates: Vec<Candidate>,
        searched: u32,
    ) -> (Vec<Candidate>, u32) {
        let (seat, dice) = (position.turn().index(), &mut Seed::from_number(0).dice(0));
        let racer = |start| Racer { start, now: start, corrections: Vec::new() };
        let mut racers: Vec<_> = candidates.into_iter().take(RACERS).map(racer).collect();
        let (mut rollouts, mut reached) = (0.0, searched);
        for _ in 0..ROUNDS {
            let deals = deals(position, dice);
            rollouts += deals.len() as f32;
            let turns = (1..).take_while(|&turn| belief(turn, rollouts) > WORTH_PLAYING).count();
            // The searcher's own turns tell the most, so a rollout ends with one.
            let players = position.players() as usize;
            let turns = (turns / players * players).max(TURNS.next_multiple_of(players));
            let turns = turns.min(position.tiles_left() as usize);
            let mut run =
                |racer: &mut Racer| self.run(position, racer, &deals, turns, searched as usize);
            let finished = racers.iter_mut().map_while(&mut run).count();
            let is_spent = finished < racers.len();
            if finished > 1 {
                racers.truncate(finished);
                racers.sort_by(|a, b| {
                    b.now.evaluation.worth(seat).total_cmp(&a.now.evaluation.worth(seat))
                });
                reached = 1 + turns as u32;
            }
            let least = racers[0].now.evaluation.lead(seat) - BEHIND / rollouts.sqrt();
            racers.truncate(
                1 + racers[1..]
                    .iter()
                    .take_while(|it| it.now.evaluation.lead(seat) > least)
                    .count(),
            );
            if is_spent || racers.len() < 2 {
                break;
            }
        }
        (racers.into_iter().map(|it| it.now).collect(), reached)
    }

    /// One round of one move. `None` once the budget is spent.
    fn run(
        &mut self,
        position: &Position,
        racer: &mut Racer,
        deals: &[Vec<Tile>],
        turns: usize,
        searched: usize,
    ) -> Option<()> {
        let start = after(position, &racer.start.step);
        racer.corrections.resize(turns, Default::default());
        for deck in deals {
            let (mut table, mut last) = (Table::new(&start, deck), racer.start.evaluation);
            for (sum, count) in &mut racer.corrections {
                let evaluation = table.play(self)?;
                sum.add(&evaluation, 1.0);
                sum.add(&last, -1.0);
                (last, *count) = (evaluation, *count + 1.0);
            }
        }
        racer.now = racer.start;
        let beyond = TURNS.min(position.tiles_left() as usize - turns) as f32 / turns as f32;
        for (turn, (sum, count)) in (1..).zip(&racer.corrections).skip(searched - 1) {
            let weight = belief(turn, *count) * if turn > PASSING { 1.0 + beyond } else { 1.0 };
            racer.now.evaluation.add(sum, weight / count);
        }
        Some(())
    }
}

/// One rollout, in which the tiles that the searcher does not know come from `deck`.
struct Table<'a> {
    position: Position,
    /// The same once a tile is drawn.
    drawn: Position,
    deck: std::slice::Iter<'a, Tile>,
    hand: Hand,
    hands: [Vec<Tile>; MAX_PLAYERS],
}

impl<'a> Table<'a> {
    fn new(start: &Position, deck: &'a [Tile]) -> Self {
        let hands = std::array::from_fn(|seat| start.secret_tiles(Seat(seat as u32)).collect());
        Self {
            position: start.without_hands(),
            drawn: start.clone(),
            deck: deck.iter(),
            hand: start.options().hand,
            hands,
        }
    }

    /// Makes the move that seems best, and gives what comes of it. `None` once the budget is spent.
    fn play(&mut self, search: &mut Expectimax) -> Option<Evaluation> {
        let Self { position, drawn, deck, hand: size, hands } = self;
        let seat = position.turn().index();
        loop {
            let size = if position.is_laying_river() { 1 } else { usize::from(u8::from(*size)) };
            let missing = size.saturating_sub(hands[seat].len());
            hands[seat].extend(deck.take(missing));
            // Without hands no seat is skipped, so one that has no tile left borrows another's.
            let Some(holder) = (seat..MAX_PLAYERS).chain(0..seat).find(|&it| !hands[it].is_empty())
            else {
                return Some(Evaluation::new(ending(position), position));
            };
            let (hand, mut best) = (&mut hands[holder], None::<(usize, Candidate)>);
            for (place, &tile) in hand.iter().enumerate().filter(|it| position.fits(*it.1)) {
                drawn.clone_from(position);
                drawn.draw(tile).ok()?;
                let candidate = *search.replies(drawn)?.first()?;
                if best
                    .is_none_or(|it| candidate.evaluation.worth(seat) > it.1.evaluation.worth(seat))
                {
                    best = Some((place, candidate));
                }
            }
            position.draw(hand.remove(best.map_or(0, |it| it.0))).ok()?;
            if let Some((_, Candidate { step, evaluation })) = best {
                position.play(&step).ok()?;
                return Some(evaluation);
            }
        }
    }
}
