//! Matches with no server, for measuring players. Each seat is told what it would be on a perfect link.

use std::collections::{BTreeMap, BTreeSet};

use bastide_protocol::{Action, Game, RuleError, Seat, Seed};
use bastide_urban::{Event, Options, TICK, Urban, Vec2, scenario::Part};

use super::{CityBot, Style};
use crate::{BotError, Driver, OfflineMatch};

/// An agent is stuck if for this long it has somewhere to go, and stays this near to one spot.
const STUCK_S: f32 = 10.0;
const STUCK_M: f32 = 2.0;

/// How a [`trial`] went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// By seat.
    pub scores: Vec<i64>,
    /// All that was logged once the seats were ready.
    pub events: Vec<Event>,
    /// What the seats did.
    pub actions: Vec<Action>,
    /// How many agents took part.
    pub agents: usize,
    /// How many of them were ever stuck for 10 s. A traveller always has somewhere to go, and any
    /// other when it is under orders to be over 4 m from where it is.
    pub stuck: usize,
    /// How far a traveller was from the middle of those still on their way, on average.
    pub spread_m: f32,
    /// How long it took.
    pub time_s: f32,
}

impl Outcome {
    /// How many travellers got home.
    pub fn home(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, Event::Arrived { .. })).count()
    }
}

/// Plays a match to its end, with a player of each style at the seats in order.
pub fn trial(options: &Options, styles: &[Style], seed: &Seed) -> Result<Outcome, BotError> {
    let mut dice = seed.dice(1 << 63);
    let player = |&style| CityBot::new(style, &Seed::from_number(dice.below(u32::MAX).into()));
    field_trial(options, styles.iter().map(player).collect(), seed)
}

/// A [`trial`] of these players.
pub fn field_trial(
    options: &Options,
    players: Vec<CityBot>,
    seed: &Seed,
) -> Result<Outcome, BotError> {
    play(options, players, seed).map_err(BotError::new)
}

fn play(options: &Options, mut players: Vec<CityBot>, seed: &Seed) -> Result<Outcome, RuleError> {
    let (scenario, size) = (options.resolved()?, players.len() as u32);
    if scenario.time_limit_s == 0 {
        return Err(RuleError::new("a trial needs a time limit"));
    }
    let mut city = OfflineMatch::<Urban>::new(options, Some(Urban::policy()), size, seed)?;
    let seats = (0..size).map(Seat);
    for (seat, player) in seats.clone().zip(&mut players) {
        player.start(city.info(), seat, options);
    }
    let mut outcome = Outcome { agents: city.game().agents().count(), ..Outcome::default() };
    let (mut spots, mut stuck) = (BTreeMap::<u32, (f32, Vec2)>::new(), BTreeSet::new());
    let mut spreads_m = Vec::new();
    while !city.game().is_over() {
        for (seat, player) in seats.clone().zip(&mut players) {
            let seen = city.observe(seat)?;
            outcome.time_s = seen.time_s.unwrap_or_default();
            city.steer(seat, player.drive(&seen).map_err(RuleError::new)?);
        }
        let mut logged = Vec::new();
        city.advance(|city, event| {
            logged.extend(city.actions(event));
            outcome.events.push(event.clone());
        })?;
        outcome.actions.extend(city.game().tick_actions().iter().chain(&logged));
        let agents = city.game().agents();
        let travellers = agents.filter(|it| scenario.role(it.seat).part == Part::Traveller);
        spreads_m.extend(spread_m(&Vec::from_iter(travellers.map(|it| it.at))));
        for agent in city.game().agents() {
            let is_bound = scenario.role(agent.seat).part == Part::Traveller
                || agent.goal.is_some_and(|goal| goal.distance(agent.at) > 2.0 * STUCK_M);
            let here = (outcome.time_s.max(0.0) + TICK.as_secs_f32(), agent.at);
            let spot = spots.entry(agent.id).or_insert(here);
            if !is_bound || spot.1.distance(agent.at) > STUCK_M {
                *spot = here;
            }
            stuck.extend((here.0 - spot.0 >= STUCK_S).then_some(agent.id));
        }
    }
    let scores = seats.map(|seat| city.game().score(seat)).collect();
    let spread_m = spreads_m.iter().sum::<f32>() / spreads_m.len().max(1) as f32;
    Ok(Outcome { scores, stuck: stuck.len(), spread_m, ..outcome })
}

/// The mean distance of two or more places from their middle.
fn spread_m(places: &[Vec2]) -> Option<f32> {
    let count = places.len() as f32;
    let middle = places.iter().sum::<Vec2>() / count;
    (places.len() > 1).then(|| places.iter().map(|it| it.distance(middle)).sum::<f32>() / count)
}
