//! Implements [`Game`] and [`RealTime`] for motocross.

use std::time::Duration;

use bastide_netcode::{
    Controls, EntityId, Pose, RealTime, Sample,
    reckoning::{Policy, Scene, VehicleReplicator},
};
use bastide_protocol::{Action, Encoding, Footprint, Game, RuleError, Seat, Seating, Seed, Tick};
use serde::{Deserialize, Serialize};

use super::{
    Command, Event, Options, Predictor, Rider, Unfinished, View,
    actions::{self, ActionDetector},
    entrant::Entrant,
    rules::{RULES, TICK_MS},
    timing::Passing,
};
use crate::{
    Input, MAX_RIDERS, Observation, Track,
    physics::{Spot, World},
};

const TICK: Duration = Duration::from_millis(TICK_MS as u64);

/// A race. A seat's score is minus its race time in milliseconds. A rider who has not finished has
/// none, and is ranked by the distance still to go.
#[derive(Clone)]
pub struct Motocross {
    track: Track,
    limit_ticks: u64,
    world: World,
    state: State,
    detector: ActionDetector,
}

/// All that changes, but for the bikes.
#[derive(Clone, Serialize, Deserialize)]
struct State {
    tick: Tick,
    view: View,
    entrants: Vec<Entrant>,
}

impl Motocross {
    /// Each bike that is in the race, in the order of the seats.
    pub fn samples(&self) -> Vec<Sample> {
        self.seats(|it| !it.retired).map(|seat| self.world.sample(seat.index())).collect()
    }

    /// How far `seat` has come by fair means, from the finish line at the start. It never shrinks.
    pub fn reached_m(&self, seat: Seat) -> f64 {
        self.state.entrants.get(seat.index()).map_or(0.0, |it| it.tracker.reached_m())
    }

    fn race_ms(&self) -> u32 {
        let State { tick, ref view, .. } = self.state;
        view.starts.map_or(0, |starts| tick.0.saturating_sub(starts.0) as u32 * TICK_MS)
    }

    fn to_go_cm(&self, seat: Seat) -> u32 {
        let race_m = f64::from(self.state.view.laps) * f64::from(self.track.course().length_m());
        let to_go_m = race_m - self.state.entrants[seat.index()].tracker.reached_m();
        ((to_go_m * 100.0).round() as u32).max(1)
    }

    /// The seats whose riders are as `wanted`.
    fn seats(&self, wanted: fn(&Rider) -> bool) -> impl Iterator<Item = Seat> {
        let riders = self.state.view.riders.iter().zip(0..);
        riders.filter(move |(rider, _)| wanted(rider)).map(|(_, seat)| Seat(seat))
    }

    /// Keeps a ghost from turning solid inside another bike.
    fn prolong_ghosts(&mut self) {
        let is_near = |a: Seat, b: Seat| {
            let [[ax, ay], [bx, by]] = [a, b].map(|seat| self.world.place(seat.index()));
            a != b && (ax - bx).hypot(ay - by) < RULES.ghost_clear_m
        };
        let fading = self.state.entrants.iter().filter(|it| it.handling.ghost_ticks == 1);
        let seats = fading.map(|it| it.seat);
        let crowded =
            seats.filter(|&seat| self.seats(Rider::is_racing).any(|it| is_near(seat, it)));
        for seat in crowded.collect::<Vec<_>>() {
            self.state.entrants[seat.index()].handling.ghost_ticks += 1;
        }
    }

    /// What follows from the step that the world has just made.
    fn referee(&mut self) -> Vec<Event> {
        let now_ms = self.race_ms();
        let (track, State { tick, view, entrants }) = (&self.track, &mut self.state);
        let (mut events, mut passings) = (Vec::new(), Vec::new());
        for (entrant, rider) in entrants.iter_mut().zip(&view.riders).filter(|it| it.1.is_racing())
        {
            let (from_m, lap) = (entrant.tracker.reached_m(), rider.laps_ms.len() as u32 + 1);
            events.extend(entrant.follow(&mut self.world, track, *tick, lap));
            let ridden_m = [from_m, entrant.tracker.reached_m()];
            passings.extend(Passing::of(entrant.seat, rider, track, ridden_m, now_ms));
        }
        passings.sort_unstable();
        // Each position depends on the passings before it, which the post has not applied yet.
        let mut board = None;
        for passing in passings {
            let board = board.get_or_insert_with(|| view.clone());
            for event in passing.events(board, track, *tick) {
                events.extend(board.observe(&event).ok().map(|()| event));
            }
        }
        events
    }
}

impl Game for Motocross {
    const NAME: &'static str = "motocross";
    const VERSION: u32 = 1;
    const HAS_SCENERY: bool = true;
    const ACTIONS: &'static [&'static str] = actions::ALPHABET;

    type Options = Options;
    type Command = Command;
    type Event = Event;
    type View = View;

    fn seating(options: &Options) -> Result<Seating, RuleError> {
        options.check().map(|()| Seating::fixed(1, MAX_RIDERS))
    }

    fn new(options: &Options, seats: u32, seed: &Seed) -> Result<Self, RuleError> {
        options.check()?;
        if !(1..=MAX_RIDERS).contains(&seats) {
            return Err(RuleError::new(format!("a race has 1 to {MAX_RIDERS} riders")));
        }
        let track = options.furnished()?.clone();
        let mut slots = track.details().grid(seats);
        seed.dice(0).shuffle(&mut slots);
        let spots: Vec<_> = slots.iter().map(|&slot| Spot::on(track.course(), slot)).collect();
        let entrants = (0..).zip(slots).map(|(seat, slot)| Entrant::new(Seat(seat), &track, slot));
        let view = View::new(options.laps, seats);
        let state = State { tick: Tick(0), view, entrants: entrants.collect() };
        let slowest_s = options.laps as f32 * track.course().length_m() / RULES.slowest_mps;
        let limit_s = options.time_limit_s.unwrap_or(slowest_s as u32 + RULES.spare_s);
        let limit_ticks = u64::from(limit_s * 1000 / TICK_MS);
        Ok(Self {
            world: World::new(track.course(), &spots),
            track,
            limit_ticks,
            state,
            detector: ActionDetector::default(),
        })
    }

    fn due(&self) -> Vec<Seat> {
        self.seats(|_| true).filter(|&seat| self.state.view.awaits(seat)).collect()
    }

    fn decide(&self, seat: Seat, Command::Ready: &Command) -> Result<Event, RuleError> {
        let State { tick, ref view, .. } = self.state;
        match view.starts {
            _ if view.awaits(seat) => Ok(Event::Ready { seat, tick }),
            Some(_) => Err(RuleError::new("the countdown has already begun")),
            None => Err(RuleError::new("you are ready already")),
        }
    }

    fn fallback(&self, seat: Seat) -> Option<Command> {
        Self::legal(&self.state.view, seat).pop()
    }

    fn chance(&self) -> Option<Event> {
        let State { tick, ref view, .. } = self.state;
        if view.over {
            return None;
        }
        if view.closes.is_some_and(|it| tick >= it) || !view.riders.iter().any(Rider::is_racing) {
            let out = |seat| Unfinished { seat, to_go_cm: self.to_go_cm(seat) };
            let mut unfinished: Vec<_> = self.seats(Rider::is_racing).map(out).collect();
            unfinished.sort_by_key(|it| it.to_go_cm);
            return Some(Event::Closed { tick, unfinished });
        }
        (view.starts.is_none() && (tick.0 >= RULES.waiting_ticks || self.due().is_empty())).then(
            || {
                let starts = tick.0 + u64::from(RULES.countdown_ticks);
                Event::Countdown {
                    tick,
                    starts: Tick(starts),
                    closes: Tick(starts + self.limit_ticks),
                }
            },
        )
    }

    fn apply(&mut self, event: &Event) -> Result<(), RuleError> {
        let State { tick: now, view, entrants } = &mut self.state;
        view.observe(event)?;
        match *event {
            Event::Countdown { .. } => {
                entrants
                    .iter_mut()
                    .for_each(|it| it.handling.held_ticks = Some(RULES.countdown_ticks));
            }
            Event::Finished { seat, .. } => entrants[seat.index()].handling.parked = true,
            Event::Withdrew { seat, .. } => self.world.remove(seat.index()),
            Event::Closed { tick, .. } => *now = tick,
            _ => {}
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.state.view.over
    }

    fn score(&self, seat: Seat) -> i64 {
        self.state.view.riders.get(seat.index()).map_or(0, |rider| {
            // A millisecond for each centimetre.
            let to_go_ms = || i64::from(rider.to_go_cm.unwrap_or_else(|| self.to_go_cm(seat)));
            -rider.race_ms.map_or_else(|| i64::from(self.race_ms()) + to_go_ms(), i64::from)
        })
    }

    /// The seed only draws the gates, which all see before the start.
    fn hides_chance(_: &Options) -> bool {
        false
    }

    fn has_finished(&self, seat: Seat) -> bool {
        self.state.view.riders.get(seat.index()).is_some_and(|rider| rider.race_ms.is_some())
    }

    fn has_score(&self, seat: Seat) -> bool {
        self.has_finished(seat)
    }

    fn view(&self, _seat: Option<Seat>) -> View {
        self.state.view.clone()
    }

    fn observe(view: &mut View, event: &Event) -> Result<(), RuleError> {
        view.observe(event)
    }

    fn legal(view: &View, seat: Seat) -> Vec<Command> {
        view.awaits(seat).then_some(Command::Ready).into_iter().collect()
    }

    fn kind(event: &Event) -> &'static str {
        match event {
            Event::Ready { .. } => "ready",
            Event::Countdown { .. } => "countdown",
            Event::Split { .. } => "split",
            Event::Lap { .. } => "lap",
            Event::Finished { .. } => "finished",
            Event::Crashed { .. } => "crashed",
            Event::PutBack { .. } => "put_back",
            Event::Withdrew { .. } => "withdrew",
            Event::Closed { .. } => "closed",
        }
    }

    fn retire(&self, seat: Seat) -> Option<Event> {
        let position = self.seats(|it| !it.retired).count() as u32;
        Some(Event::Withdrew { seat, tick: self.state.tick, position })
    }

    fn tick_period(_options: &Options) -> Option<Duration> {
        Some(TICK)
    }

    fn tick(&mut self, tick: Tick) -> Vec<Event> {
        self.state.tick = tick;
        self.prolong_ghosts();
        let State { view, entrants, .. } = &mut self.state;
        for (entrant, _) in entrants.iter_mut().zip(&view.riders).filter(|it| !it.1.retired) {
            entrant.handling.steer(&mut self.world, entrant.seat.index(), entrant.controls);
        }
        self.world.step();
        self.detector.actions.clear();
        if self.race_ms() == 0 {
            return Vec::new();
        }
        let entrants = &self.state.entrants;
        let racing: Vec<_> = self.seats(Rider::is_racing).map(|it| &entrants[it.index()]).collect();
        self.detector.watch(&self.world, &racing, entrants.len());
        self.referee()
    }

    fn actions(&self, event: &Event) -> Vec<Action> {
        let (seat, name) = match *event {
            Event::Crashed { seat, .. } => (seat, "crash"),
            Event::PutBack { seat, .. } => (seat, "put_back"),
            Event::Lap { seat, .. } => (seat, "lap"),
            _ => return Vec::new(),
        };
        let entrant = self.state.entrants.get(seat.index());
        Vec::from_iter(entrant.map(|_| Action::new(seat, name).at(self.world.place(seat.index()))))
    }

    fn tick_actions(&self) -> &[Action] {
        &self.detector.actions
    }

    fn scenery(options: &Options) -> Result<Option<Vec<u8>>, RuleError> {
        let track: Result<Track, _> = options.track.parse();
        Ok(Some(track.map_err(RuleError::new)?.course().to_bytes()))
    }

    fn furnish(options: &mut Options, scenery: &[u8]) -> Result<(), RuleError> {
        Track::from_bytes(scenery).map(|track| options.furnish(track)).map_err(RuleError::new)
    }

    fn share_scenery(options: &mut Options, from: &Options) -> bool {
        from.furnished().map(|track| options.furnish(track.clone())).is_ok()
    }

    fn footprint(options: &Options) -> Footprint {
        let Ok(course) = options.furnished().map(Track::course) else {
            return Footprint::default();
        };
        let heights = course.terrain().columns() * course.terrain().rows();
        // A JSON value takes up to 36 times its text. Each race has its own heightfield for rapier.
        let details = 36 * course.details().to_string().len();
        Footprint {
            scenery: 2 * heights + size_of_val(course.path()) + details,
            state: 5 * heights + (1 << 20),
        }
    }

    fn timing(event: &Event) -> Option<(Seat, Duration)> {
        let Event::Lap { seat, lap_ms, .. } = *event else { return None };
        Some((seat, Duration::from_millis(lap_ms.into())))
    }

    fn save(&self) -> Option<Vec<u8>> {
        let bikes: Vec<_> =
            self.seats(|_| true).map(|seat| self.world.save(seat.index())).collect();
        Encoding::Binary.encode(&(&self.state, bikes)).ok()
    }

    fn restore(
        options: &Options,
        seed: &Seed,
        version: u32,
        saved: &[u8],
    ) -> Result<Self, RuleError> {
        if version != Self::VERSION {
            return Err(RuleError::new(format!(
                "the race was saved in the unknown version {version}"
            )));
        }
        let (state, bikes): (State, Vec<Vec<u8>>) = (Encoding::Binary.decode(saved))
            .map_err(|error| RuleError::new(format!("the saved race is damaged: {error}")))?;
        let seats = bikes.len() as u32;
        let in_order = state.entrants.iter().map(|it| it.seat.0).eq(0..seats);
        if !in_order || state.view.riders.len() != bikes.len() {
            return Err(RuleError::new("the saved race is damaged: its riders do not add up"));
        }
        let mut race = Self { state, ..Self::new(options, seats, seed)? };
        for (bike, (bytes, rider)) in bikes.iter().zip(&race.state.view.riders).enumerate() {
            race.world.load(bike, bytes)?;
            if rider.retired {
                race.world.remove(bike);
            }
        }
        Ok(race)
    }
}

impl RealTime for Motocross {
    const TICKS_PER_BEAT: u32 = 3;

    type Input = Input;
    type Controls = Controls;
    type ReplicationSender = VehicleReplicator;
    type Observation = Observation;
    type Predictor = Predictor;

    fn controls(input: &Input) -> Controls {
        (*input).into()
    }

    fn input(controls: Controls) -> Input {
        controls.into()
    }

    fn replication(options: &Options, policy: Policy) -> Result<VehicleReplicator, RuleError> {
        Ok(VehicleReplicator::new(policy, Some(options.furnished()?.course().clone()), TICK))
    }

    fn scene(options: &Options) -> Result<Scene, RuleError> {
        Ok(Scene::new(Some(options.furnished()?.course().clone()), TICK))
    }

    fn steer(&mut self, seat: Seat, controls: Controls) {
        if let Some(entrant) = self.state.entrants.get_mut(seat.index()) {
            entrant.controls = controls;
        }
    }

    fn replicate(&self, tick: Tick, replicator: &mut VehicleReplicator) {
        replicator.handle_samples(tick, &self.samples());
    }

    fn correction(&self, seat: Seat) -> Option<Vec<u8>> {
        self.state.view.riders.get(seat.index()).filter(|it| !it.retired)?;
        self.state.entrants[seat.index()].handling.correction(&self.world, seat.index())
    }

    fn predictor(options: &Options, seat: Seat) -> Result<Predictor, RuleError> {
        options.furnished().map(|track| Predictor::new(track, seat))
    }

    fn correct(predictor: &mut Predictor, tick: Tick, bytes: &[u8]) -> Result<(), RuleError> {
        predictor.correct(tick, bytes)
    }

    fn predict(predictor: &mut Predictor, controls: Controls) {
        predictor.step(controls);
    }

    fn pose(predictor: &Predictor) -> Option<Pose> {
        Some(predictor.world.sample(0).pose)
    }

    fn sense(predictor: &Predictor, view: &View, others: &[(EntityId, Pose)]) -> Observation {
        predictor.sense(view, others)
    }
}
