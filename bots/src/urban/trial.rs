//! Matches with no server, for measuring players. Each seat is told what it would be on a perfect link.

use std::collections::{BTreeMap, BTreeSet};

use bastide_netcode::{
    Listener, RealTime, ReplicationReceiver, ReplicationSender, reckoning::crowd::CrowdReplicator,
};
use bastide_protocol::{Action, Game, RuleError, Seat, Seed, Tick, limits};
use bastide_urban::{Event, Options, TICK, Urban, Vec2, scenario::Part};

use super::{CityBot, Style};
use crate::{BotError, Driver, driver::offline};

/// An agent is stuck if for this long it has somewhere to go, and stays this near to one spot.
const STUCK_S: f32 = 10.0;
const STUCK_M: f32 = 2.0;

/// How a [`trial`] went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// By seat.
    pub scores: Vec<i64>,
    /// All that was logged.
    pub events: Vec<Event>,
    /// What the seats did.
    pub actions: Vec<Action>,
    /// How many agents took part.
    pub agents: usize,
    /// How many of them were ever stuck for 10 s. A traveller always has somewhere to go, and any
    /// other when it is under orders to be over 4 m from where it is.
    pub stuck: usize,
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

fn play(options: &Options, players: Vec<CityBot>, seed: &Seed) -> Result<Outcome, RuleError> {
    let (scenario, size) = (options.resolved()?, players.len() as u32);
    if scenario.time_limit_s == 0 {
        return Err(RuleError::new("a trial needs a time limit"));
    }
    let info = offline::<Urban>(options, size).map_err(RuleError::new)?;
    let mut city = Urban::new(options, size, seed)?;
    let mut replicator = Urban::replication(options, Urban::policy())?;
    let mut seats = Vec::new();
    for (seat, mut player) in (0..).map(Seat).zip(players) {
        player.start(&info, seat, options);
        let (feed, senses) =
            (replicator.feed(Listener::Seat(seat)), Urban::predictor(options, seat)?);
        seats.push((seat, player, feed, Urban::scene(options)?, senses));
    }
    let mut outcome = Outcome { agents: city.agents().count(), ..Outcome::default() };
    let (mut spots, mut stuck) = (BTreeMap::<u32, (f32, Vec2)>::new(), BTreeSet::new());
    let mut events: Vec<_> = city.due().into_iter().map(|seat| Event::Ready { seat }).collect();
    for tick in (0..).map(Tick) {
        outcome.actions.extend(city.tick_actions());
        for event in &events {
            outcome.actions.extend(city.actions(event));
            city.apply(event)?;
        }
        outcome.events.append(&mut events);
        if city.is_over() {
            break;
        }
        city.replicate(tick, &mut replicator);
        for (seat, player, feed, scene, senses) in &mut seats {
            let mut section = Vec::new();
            replicator.write(feed, tick, 1, limits::DATAGRAM_BYTES, &mut section);
            CrowdReplicator::handle_ack(feed, tick);
            scene.handle_section(tick, &section).map_err(RuleError::new)?;
            Urban::correct(senses, tick, &[])?;
            let seen =
                Urban::sense(senses, &city.view(Some(*seat)), &Urban::noticed(senses, scene, tick));
            outcome.time_s = seen.time_s.unwrap_or_default();
            let input = player.drive(&seen).map_err(RuleError::new)?;
            city.steer(*seat, Urban::controls(&input));
            events.extend(input.say.and_then(|_| city.speak(*seat)));
        }
        events.extend(city.tick(Tick(tick.0 + 1)));
        for agent in city.agents() {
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
    let scores = seats.iter().map(|(seat, ..)| city.score(*seat)).collect();
    Ok(Outcome { scores, stuck: stuck.len(), ..outcome })
}
