//! Implements [`Game`] for urban agents.

mod real_time;
mod visitors;

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc, time::Duration};

use bastide_netcode::reckoning::{Policy, crowd::Figure};
use bastide_protocol::{
    Action, Audience, Encoding, Footprint, Game, RuleError, Seat, Seating, Seed, Tick, Usage,
};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::visitors::Visitor;
use crate::{
    Event, Headcount, Item, Layout, Map, Options, Progress, Squad, TICK, View,
    estimate::Estimator,
    replication,
    scenario::{Items, Open},
    world::{self, Agent, Citizen, LagCompensation, Setting, State, World, steps},
};

const COUNTDOWN_S: f32 = 3.0;
/// An open city's events are logged together once in so many ticks, for each commit saves it whole.
const GATHERED: u64 = 5;
const RANKED_EVERY_S: f32 = 3.0;
const LEADERS: usize = 10;
/// What a citizen or an item takes with its route and its contracts, in all copies of the state.
const ENTITY_BYTES: usize = 1500;
const SERVICE_BYTES: usize = 200;

/// What a seat answers when the match waits for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// It is ready for its mission, or back in an open city.
    Ready,
    /// It stays away from an open city.
    Wait,
}

/// Where an agent on its feet truly is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Whereabouts {
    /// Its id.
    pub id: u32,
    /// Whose it is.
    pub seat: Seat,
    /// Where it is.
    pub at: Vec2,
    /// Where it is making for, if anywhere.
    pub goal: Option<Vec2>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Saved {
    world: World,
    progress: Progress,
    visitors: BTreeMap<Seat, Visitor>,
    /// Events that are not logged yet.
    gathered: Vec<Event>,
    /// The last step at which an open city had anyone in it.
    visited: u64,
}

/// One match of urban agents.
#[derive(Clone)]
pub struct Urban {
    setting: Arc<Setting>,
    state: Saved,
    lag: LagCompensation,
    /// What was done in the last tick.
    actions: Vec<Action>,
}

impl Urban {
    fn of(setting: Arc<Setting>, state: Saved) -> Self {
        Self { setting, state, lag: LagCompensation::default(), actions: Vec::new() }
    }

    fn setting(options: &Options, seed: &Seed) -> Result<Setting, RuleError> {
        Setting::new(options.furnished()?.clone(), options.resolved()?, seed)
    }

    /// The reckoning that the city is meant for: to half a metre.
    pub fn policy() -> Policy {
        Policy::default().with_distance_m(0.5)
    }

    /// The agents that are on their feet.
    pub fn agents(&self) -> impl Iterator<Item = Whereabouts> {
        self.state.world.agents().filter(|it| it.state == State::Active).map(|agent| Whereabouts {
            id: agent.id,
            seat: agent.seat(),
            at: agent.at,
            goal: agent.movement.goal,
        })
    }

    /// The citizens.
    pub fn citizens(&self) -> impl Iterator<Item = Figure<'_>> {
        self.state.world.citizens().map(Citizen::figure)
    }

    /// Its items, lying or waiting to return, and their places.
    pub fn items(&self) -> impl Iterator<Item = (Item, Vec2)> {
        self.state.world.items().map(|it| (it.item, it.at))
    }

    /// How many items it has, lying or waiting to return.
    pub fn item_count(&self) -> usize {
        self.state.world.items().count()
    }

    fn seats(&self) -> Vec<Seat> {
        let Saved { progress, visitors, .. } = &self.state;
        (0..progress.squads.len() as u32).map(Seat).chain(visitors.keys().copied()).collect()
    }

    /// Notes who is away and who leads, and says whether the city has been empty for too long.
    fn keep_open(&mut self, open: &Open, is_ending: bool) -> bool {
        let Saved { world, progress, visitors, gathered, visited } = &mut self.state;
        if world.step.is_multiple_of(GATHERED) {
            gathered
                .extend(visitors.iter_mut().filter_map(|(&seat, it)| it.poll_absence(seat, open)));
        }
        if is_ending || world.step.is_multiple_of(steps(RANKED_EVERY_S)) {
            let mut leaders: Vec<_> =
                visitors.iter().map(|(seat, it)| (*seat, it.sheet.score)).collect();
            leaders.sort_by_key(|&(_, score)| Reverse(score));
            leaders.truncate(LEADERS);
            gathered.extend((leaders != progress.leaders).then_some(Event::Ranked { leaders }));
        }
        if !visitors.is_empty() {
            *visited = world.step;
        }
        world.step - *visited >= steps(open.empty_s)
    }
}

impl Game for Urban {
    const NAME: &'static str = "urban";
    const VERSION: u32 = 3;
    const OLDEST_VERSION: u32 = 1;
    const HAS_SCENERY: bool = true;
    const ACTIONS: &'static [&'static str] = world::ALPHABET;

    type Options = Options;
    type Command = Command;
    type Event = Event;
    type View = View;

    fn seating(options: &Options) -> Result<Seating, RuleError> {
        Ok(options.resolved()?.seating())
    }

    fn check_new(options: &Options) -> Result<(), RuleError> {
        options.check_new()
    }

    fn new(options: &Options, seats: u32, seed: &Seed) -> Result<Self, RuleError> {
        let mut setting = Self::setting(options, seed)?;
        let estimator = Estimator::for_any_seats(&setting.map, &setting.scenario, seats);
        let (seats, mut progress) = ((0..seats).map(Seat), Progress::default());
        let mut visitors = BTreeMap::new();
        if setting.scenario.open().is_none() {
            progress.layout = Some(match estimator {
                Some(estimator) => estimator.layout(seed, options.fair),
                None => Layout { start: setting.centre, havens: Vec::new() },
            });
            progress.squads = seats.clone().map(|_| Squad::default()).collect();
            progress.points = Some(Vec::new());
            progress.rescore(&setting.scenario);
        } else {
            progress.away = Some(Default::default());
            visitors.extend(seats.clone().map(|seat| (seat, Visitor::default())));
        }
        setting.layout = progress.layout.clone();
        let mut world = World::new(&setting);
        world.check_room()?;
        seats.for_each(|seat| world.admit(&setting, seat));
        let state = Saved { world, progress, visitors, gathered: Vec::new(), visited: 0 };
        Ok(Self::of(setting.into(), state))
    }

    fn due(&self) -> Vec<Seat> {
        let Saved { progress, visitors, .. } = &self.state;
        let unready = (0..).map(Seat).zip(&progress.squads).filter(|(_, squad)| !squad.ready);
        let away = self.setting.scenario.open().map(|open| visitors::summoned(visitors, open));
        unready.map(|(seat, _)| seat).chain(away.into_iter().flatten()).collect()
    }

    fn decide(&self, seat: Seat, command: &Command) -> Result<Event, RuleError> {
        let is_away = self.state.visitors.get(&seat).is_some_and(|visitor| visitor.sheet.away);
        match command {
            _ if !is_away && !self.due().contains(&seat) => {
                Err(RuleError::new("nothing is asked of you"))
            }
            Command::Wait if self.setting.layout.is_none() => Ok(Event::Waited { seat }),
            Command::Wait => Err(RuleError::new("a mission does not wait")),
            Command::Ready => Ok(Event::Ready { seat }),
        }
    }

    fn fallback(&self, _seat: Seat) -> Option<Command> {
        Some(if self.setting.layout.is_some() { Command::Ready } else { Command::Wait })
    }

    fn chance(&self) -> Option<Event> {
        None
    }

    fn apply(&mut self, event: &Event) -> Result<(), RuleError> {
        let (setting, Saved { world, progress, visitors, .. }) = (&*self.setting, &mut self.state);
        let step = world.step;
        match *event {
            Event::Came { seat } => {
                visitors.insert(seat, Visitor::default());
                world.admit(setting, seat);
            }
            Event::Left { seat, .. } => {
                visitors.remove(&seat);
                world.dismiss(seat);
                self.lag.set_lag(seat, Duration::ZERO);
            }
            Event::Arbitrated(ref script) => self.lag.adopt(script),
            Event::Missed { seat } => world.each_of(seat, Agent::suspend),
            Event::Ready { seat } if setting.layout.is_none() => {
                visitors.entry(seat).and_modify(|visitor| visitor.silent = 0);
                world.each_of(seat, |agent| agent.resume(step));
            }
            Event::Greeted { seat, scores: true, .. } => {
                world.each_of(seat, |agent| agent.inventory.scored(step));
            }
            _ => {}
        }
        progress.absorb(event, &setting.scenario);
        for seat in event.concerns() {
            if let Some((visitor, open)) = visitors.get_mut(&seat).zip(setting.scenario.open()) {
                visitor.sheet.absorb(seat, event, &open.points);
            }
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.state.progress.over
    }

    fn score(&self, seat: Seat) -> i64 {
        let squad = self.state.progress.squads.get(seat.index()).map(|squad| squad.score);
        squad.or(self.state.visitors.get(&seat).map(|visitor| visitor.sheet.score)).unwrap_or(0)
    }

    fn side(options: &Options, seat: Seat) -> Option<u32> {
        let scenario = options.resolved().ok().filter(|scenario| scenario.open().is_none())?;
        Some(scenario.opposes(seat).into())
    }

    fn role(options: &Options, seat: Seat) -> Option<String> {
        Some(options.resolved().ok()?.role(seat).name.clone())
    }

    fn view(&self, seat: Option<Seat>) -> View {
        let sheet = seat.and_then(|seat| Some(self.state.visitors.get(&seat)?.sheet.clone()));
        View {
            scenario: self.setting.scenario.clone(),
            seat,
            progress: self.state.progress.clone(),
            sheet,
        }
    }

    fn observe(view: &mut View, event: &Event) -> Result<(), RuleError> {
        view.absorb(event);
        Ok(())
    }

    fn legal(view: &View, seat: Seat) -> Vec<Command> {
        let is_unready = view.progress.squads.get(seat.index()).is_some_and(|squad| !squad.ready);
        match view.sheet.as_ref().is_some_and(|sheet| sheet.away) {
            true => vec![Command::Ready, Command::Wait],
            false => is_unready.then_some(Command::Ready).into_iter().collect(),
        }
    }

    fn kind(event: &Event) -> &'static str {
        event.kind()
    }

    fn audience(event: &Event) -> Audience {
        event.audience()
    }

    fn admit(&self, seat: Seat) -> Option<Event> {
        Some(Event::Came { seat })
    }

    fn retire(&self, seat: Seat) -> Option<Event> {
        Some(Event::Left { seat, score: self.score(seat) })
    }

    fn speak(&self, seat: Seat) -> Option<Event> {
        let (world, open) = (&self.state.world, self.setting.scenario.open()?);
        Some(world.squad(seat).next()?.greeting(false, open, &world.presences(), world.step))
    }

    fn tick_period(_options: &Options) -> Option<Duration> {
        Some(TICK)
    }

    fn tick(&mut self, tick: Tick) -> Vec<Event> {
        self.actions.clear();
        let (setting, progress) = (self.setting.clone(), &self.state.progress);
        let Some(time_s) = progress.time_s(tick) else {
            let starts = Tick(tick.0 + setting.layout.as_ref().map_or(0, |_| steps(COUNTDOWN_S)));
            return self.due().is_empty().then_some(Event::Began { starts }).into_iter().collect();
        };
        let limit_s = setting.scenario.time_limit_s;
        let mut is_ending = (limit_s > 0 && time_s >= limit_s as f32)
            || (setting.scenario.mission().is_some()
                && progress.travelling(&setting.scenario) == 0);
        let since = progress.starts.map_or(0, |starts| tick.0.saturating_sub(starts.0));
        if setting
            .scenario
            .protest()
            .is_some_and(|it| since > 0 && since.is_multiple_of(steps(it.count_s)))
        {
            let crowd = Headcount::of(self.state.world.citizens().map(|it| it.mood.behaviour));
            self.state.gathered.push(Event::Counted { crowd });
        }
        if !is_ending {
            let (time_s, musters) =
                ((time_s > 0.0).then_some(time_s), replication::tells_crowd(tick));
            let output = self.lag.advance(&mut self.state.world, &setting, (tick, time_s), musters);
            self.actions = output.actions;
            self.state.gathered.extend(output.events);
        }
        if let Some(open) = setting.scenario.open() {
            is_ending |= self.keep_open(open, is_ending);
            let has_script =
                self.state.gathered.iter().any(|it| matches!(it, Event::Arbitrated(_)));
            if !(is_ending || has_script || self.state.world.step.is_multiple_of(GATHERED)) {
                return Vec::new();
            }
        }
        self.state.gathered.drain(..).chain(is_ending.then_some(Event::Over)).collect()
    }

    fn actions(&self, event: &Event) -> Vec<Action> {
        self.state.world.actions(event)
    }

    fn tick_actions(&self) -> &[Action] {
        &self.actions
    }

    fn usage(&self) -> Vec<Usage> {
        self.state.world.usage(&self.setting.map)
    }

    fn is_secret(options: &Options) -> bool {
        options.resolved().is_ok_and(|scenario| scenario.has_fog())
    }

    fn scenery(options: &Options) -> Result<Option<Vec<u8>>, RuleError> {
        Ok(Some(Map::named(&options.map).map_err(RuleError::new)?.to_bytes()))
    }

    fn furnish(options: &mut Options, scenery: &[u8]) -> Result<(), RuleError> {
        options.furnished = Some(Map::from_bytes(scenery).map_err(RuleError::new)?);
        Ok(())
    }

    fn share_scenery(options: &mut Options, from: &Options) -> bool {
        options.furnished.clone_from(&from.furnished);
        options.furnished.is_some()
    }

    fn footprint(options: &Options) -> Footprint {
        let (Ok(map), Ok(scenario)) = (options.furnished(), options.resolved()) else {
            return Footprint::default();
        };
        let Items { food, potions, keys, coins, .. } = scenario.items;
        let entities = (scenario.citizens + food + potions + keys + coins) as usize;
        let state =
            ENTITY_BYTES * entities + SERVICE_BYTES * map.details().services.len() + (1 << 20);
        Footprint { scenery: map.footprint(), state }
    }

    fn idle_limit(options: &Options) -> Option<Duration> {
        let scenario = options.resolved().ok()?;
        let limit_s =
            if scenario.time_limit_s > 0 { scenario.time_limit_s as f32 } else { f32::MAX };
        Some(Duration::from_secs_f32(scenario.open()?.empty_s.min(limit_s)))
    }

    fn close(&self) -> Option<Event> {
        Some(Event::Over)
    }

    fn save(&self) -> Option<Vec<u8>> {
        // The binary encoding leaves the points out of the progress.
        Encoding::Binary.encode(&(&self.state, &self.state.progress.points, &self.lag.scripts)).ok()
    }

    fn needs_save(event: &Event) -> bool {
        use Event::*;
        !matches!(event, Came { .. } | Left { .. } | Waited { .. } | Greeted { .. })
    }

    fn clone_for_views(&self) -> Self {
        let Saved { progress, visitors, .. } = &self.state;
        let (world, progress, visitors) = (World::empty(), progress.clone(), visitors.clone());
        let state = Saved { world, progress, visitors, gathered: Vec::new(), visited: 0 };
        Self::of(self.setting.clone(), state)
    }

    fn restore(
        options: &Options,
        seed: &Seed,
        version: u32,
        saved: &[u8],
    ) -> Result<Self, RuleError> {
        let decoded = match version {
            1 => Encoding::Binary.decode::<Saved>(saved).map(|state| (state, None, Vec::new())),
            2 => Encoding::Binary.decode(saved).map(|(state, points)| (state, points, Vec::new())),
            _ => Encoding::Binary.decode(saved),
        };
        let (mut state, points, scripts) = decoded.map_err(RuleError::new)?;
        let mut setting = Self::setting(options, seed)?;
        let Saved { progress, visitors, .. } = &mut state;
        let away = visitors.iter().filter(|(_, it)| it.sheet.away).map(|(seat, _)| *seat);
        progress.away = setting.scenario.open().map(|_| away.collect());
        // A mission's points follow from its squads. Those of a protest of version 1 stay unknown.
        progress.points = points.or(setting.scenario.mission().map(|_| Vec::new()));
        progress.rescore(&setting.scenario);
        setting.layout.clone_from(&state.progress.layout);
        let mut city = Self::of(setting.into(), state);
        city.lag.scripts = scripts;
        Ok(city)
    }
}
