//! Rink: a tiny real-time game. Karts drive round a ring, and whoever gets furthest wins.
//!
//! Its scenery is a [`Course`]. The first axis steers to the left and the second is the throttle.

use std::{
    collections::BTreeMap,
    f32::consts::TAU,
    sync::Arc,
    time::{Duration, Instant},
};

use bastide_netcode::{
    Controls, Course, EntityId, Pose, RealTime, Sample, Station, Terrain,
    reckoning::{Policy, Scene, VehicleReplicator},
};
use bastide_protocol::{Encoding, Game, RuleError, Seat, Seating, Seed, Tick};
use serde::{Deserialize, Serialize};

const THRUST_MPS2: f32 = 15.0;
/// The share of its speed that a kart loses each second.
const DRAG: f32 = 1.0;
/// One over the radius of the tightest turn.
const LOCK_PER_M: f32 = 0.2;
/// How far ahead a kart senses the path.
const SIGHT_M: f32 = 5.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The match ends after this many ticks.
    pub ticks: u64,
    pub tick_ms: u64,
    /// The radius of the ring that is made when nobody uploads a course.
    pub radius_m: f32,
    /// A kart is timed each time it has come this much further along the path.
    pub lap_m: f32,
    /// Every 100 ticks the karts are pushed this far east, which no client can foresee.
    pub gust_m: f32,
    /// From this tick on, each takes five times as long as it may.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bogs_down_at: Option<u64>,
    #[serde(skip)]
    pub course: Option<Arc<Course>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            ticks: 300,
            tick_ms: 10,
            radius_m: 20.0,
            lap_m: 10.0,
            gust_m: 0.0,
            bogs_down_at: None,
            course: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Lap { seat: Seat, time_ms: u64 },
    Over,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub laps: BTreeMap<Seat, u32>,
    pub over: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    pub left: f32,
    pub throttle: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub pose: Pose,
    /// How far to the left the path ahead lies, in radians.
    pub bearing: f32,
    pub others: Vec<(EntityId, Pose)>,
    pub view: View,
}

/// A bot that follows the path at full throttle.
pub fn drive(observation: &Observation) -> Input {
    Input { left: 2.0 * observation.bearing, throttle: 1.0 }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Kart {
    place: [f32; 2],
    yaw: f32,
    speed_mps: f32,
    along_m: f32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Racer {
    kart: Kart,
    controls: Controls,
    covered_m: f32,
    lap_began: Tick,
}

/// What moves a kart.
#[derive(Clone)]
pub struct Track {
    course: Arc<Course>,
    tick_s: f32,
}

pub struct Predictor {
    track: Track,
    kart: Kart,
}

#[derive(Clone)]
pub struct Rink {
    options: Options,
    track: Track,
    racers: Vec<Racer>,
    view: View,
    /// What the tick server has last said of each seat.
    pub lags: BTreeMap<Seat, Duration>,
}

impl Track {
    fn new(options: &Options) -> Result<Self, RuleError> {
        let course = options.course.clone().ok_or_else(|| RuleError::new("there is no course"))?;
        Ok(Self { course, tick_s: options.tick_ms as f32 / 1000.0 })
    }

    fn step(&self, kart: &mut Kart, controls: Controls) {
        let Input { left, throttle } = Rink::input(controls);
        kart.speed_mps += (throttle * THRUST_MPS2 - kart.speed_mps * DRAG) * self.tick_s;
        let step_m = kart.speed_mps * self.tick_s;
        kart.yaw += left * LOCK_PER_M * step_m;
        kart.place =
            [kart.place[0] + kart.yaw.cos() * step_m, kart.place[1] + kart.yaw.sin() * step_m];
        kart.along_m = self.course.station(kart.place, Some(kart.along_m)).along_m;
    }

    fn pose(&self, &Kart { place: [x, y], yaw, speed_mps, .. }: &Kart) -> Pose {
        let position = [x, y, self.course.terrain().height([x, y])];
        let velocity = [yaw.cos() * speed_mps, yaw.sin() * speed_mps, 0.0];
        Pose { position, velocity, yaw: wrapped(yaw, TAU), ..Pose::default() }
    }
}

/// `value`, give or take whole `turn`s, as near to zero as can be.
fn wrapped(value: f32, turn: f32) -> f32 {
    value - (value / turn).round() * turn
}

impl Game for Rink {
    const NAME: &'static str = "rink";
    const VERSION: u32 = 1;
    const HAS_SCENERY: bool = true;
    type Options = Options;
    type Command = ();
    type Event = Event;
    type View = View;

    fn seating(_options: &Options) -> Result<Seating, RuleError> {
        Ok(Seating::fixed(1, 16))
    }

    fn new(options: &Options, seats: u32, _seed: &Seed) -> Result<Self, RuleError> {
        let track = Track::new(options)?;
        let racer = |seat| {
            let along_m = seat as f32 * 3.0;
            let place = track.course.place(Station { along_m, left_m: 0.0 });
            let [east, north] = track.course.direction(along_m);
            let kart = Kart { place, yaw: north.atan2(east), speed_mps: 0.0, along_m };
            Racer { kart, controls: Controls::default(), covered_m: 0.0, lap_began: Tick(0) }
        };
        let racers = (0..seats).map(racer).collect();
        Ok(Self {
            options: options.clone(),
            track,
            racers,
            view: View::default(),
            lags: BTreeMap::new(),
        })
    }

    fn due(&self) -> Vec<Seat> {
        Vec::new()
    }

    fn decide(&self, _seat: Seat, (): &()) -> Result<Event, RuleError> {
        Err(RuleError::new("a kart is only steered"))
    }

    fn fallback(&self, _seat: Seat) -> Option<()> {
        None
    }

    fn chance(&self) -> Option<Event> {
        None
    }

    fn apply(&mut self, event: &Event) -> Result<(), RuleError> {
        Self::observe(&mut self.view, event)
    }

    fn is_over(&self) -> bool {
        self.view.over
    }

    /// The centimetres that the seat has come along the path.
    fn score(&self, seat: Seat) -> i64 {
        (self.racers[seat.index()].covered_m * 100.0) as i64
    }

    fn view(&self, _seat: Option<Seat>) -> View {
        self.view.clone()
    }

    fn observe(view: &mut View, event: &Event) -> Result<(), RuleError> {
        match *event {
            Event::Lap { seat, .. } => *view.laps.entry(seat).or_default() += 1,
            Event::Over => view.over = true,
        }
        Ok(())
    }

    fn legal(_view: &View, _seat: Seat) -> Vec<()> {
        Vec::new()
    }

    fn kind(event: &Event) -> &'static str {
        if *event == Event::Over { "over" } else { "lap" }
    }

    fn tick_period(options: &Options) -> Option<Duration> {
        Some(Duration::from_millis(options.tick_ms))
    }

    fn tick(&mut self, tick: Tick) -> Vec<Event> {
        if self.options.bogs_down_at.is_some_and(|first| tick.0 >= first) {
            let end = Instant::now() + Duration::from_millis(5 * self.options.tick_ms);
            while Instant::now() < end {}
        }
        let mut events = Vec::new();
        for (seat, racer) in (0..).map(Seat).zip(&mut self.racers) {
            let before_m = racer.kart.along_m;
            if tick.0.is_multiple_of(100) {
                racer.kart.place[0] += self.options.gust_m;
            }
            self.track.step(&mut racer.kart, racer.controls);
            racer.covered_m += wrapped(racer.kart.along_m - before_m, self.track.course.length_m());
            let laps = self.view.laps.get(&seat).copied().unwrap_or(0);
            if racer.covered_m >= (laps + 1) as f32 * self.options.lap_m {
                let began = std::mem::replace(&mut racer.lap_began, tick);
                events
                    .push(Event::Lap { seat, time_ms: (tick.0 - began.0) * self.options.tick_ms });
            }
        }
        events.extend((tick.0 >= self.options.ticks).then_some(Event::Over));
        events
    }

    fn scenery(options: &Options) -> Result<Option<Vec<u8>>, RuleError> {
        let radius_m = options.radius_m;
        let points = (radius_m.clamp(0.0, 1000.0) * TAU / 2.0) as usize;
        let angles = (0..points).map(|index| index as f32 / points as f32 * TAU);
        let path = angles.map(|angle| [angle.cos(), angle.sin()].map(|it| (2.0 + it) * radius_m));
        let terrain = Terrain::new(9, radius_m / 2.0, &[0.0; 81])?;
        Ok(Some(Course::new(terrain, path.collect(), serde_json::Value::Null)?.to_bytes()))
    }

    fn furnish(options: &mut Options, scenery: &[u8]) -> Result<(), RuleError> {
        options.course = Some(Arc::new(Course::from_bytes(scenery)?));
        Ok(())
    }

    fn timing(event: &Event) -> Option<(Seat, Duration)> {
        let &Event::Lap { seat, time_ms } = event else { return None };
        Some((seat, Duration::from_millis(time_ms)))
    }

    fn save(&self) -> Option<Vec<u8>> {
        Encoding::Binary.encode(&(&self.racers, &self.view)).ok()
    }

    fn restore(options: &Options, _: &Seed, _: u32, saved: &[u8]) -> Result<Self, RuleError> {
        let (racers, view) = Encoding::Binary.decode(saved).map_err(RuleError::new)?;
        Ok(Self {
            options: options.clone(),
            track: Track::new(options)?,
            racers,
            view,
            lags: BTreeMap::new(),
        })
    }
}

impl RealTime for Rink {
    const TICKS_PER_BEAT: u32 = 3;
    type Input = Input;
    type Controls = Controls;
    type ReplicationSender = VehicleReplicator;
    type Observation = Observation;
    type Predictor = Predictor;

    fn controls(input: &Input) -> Controls {
        let axis = |value: f32| (value.clamp(-1.0, 1.0) * 127.0).round() as i8;
        Controls([input.left, input.throttle, 0.0, 0.0].map(axis))
    }

    fn input(controls: Controls) -> Input {
        let [left, throttle, ..] = controls.0.map(|axis| f32::from(axis) / 127.0);
        Input { left, throttle }
    }

    fn replication(options: &Options, policy: Policy) -> Result<VehicleReplicator, RuleError> {
        Ok(VehicleReplicator::new(
            policy,
            options.course.clone(),
            Duration::from_millis(options.tick_ms),
        ))
    }

    fn scene(options: &Options) -> Result<Scene, RuleError> {
        Ok(Scene::new(options.course.clone(), Duration::from_millis(options.tick_ms)))
    }

    fn steer(&mut self, seat: Seat, controls: Controls) {
        self.racers[seat.index()].controls = controls;
    }

    fn set_lag(&mut self, seat: Seat, lag: Duration) {
        self.lags.insert(seat, lag);
    }

    fn replicate(&self, tick: Tick, replicator: &mut VehicleReplicator) {
        let poses = self.racers.iter().map(|racer| self.track.pose(&racer.kart));
        let samples = (0..).zip(poses).map(|(id, pose)| Sample::new(EntityId(id), pose));
        replicator.handle_samples(tick, &samples.collect::<Vec<_>>());
    }

    /// Padded to the size of a bike's, so that the traffic is like a race's.
    fn correction(&self, seat: Seat) -> Option<Vec<u8>> {
        let kart = self.racers.get(seat.index())?.kart;
        Encoding::Binary.encode(&(1u8, kart, [[0u8; 27]; 2])).ok()
    }

    fn predictor(options: &Options, _seat: Seat) -> Result<Predictor, RuleError> {
        Ok(Predictor { track: Track::new(options)?, kart: Kart::default() })
    }

    fn correct(predictor: &mut Predictor, _tick: Tick, bytes: &[u8]) -> Result<(), RuleError> {
        let read = Encoding::Binary.decode::<(u8, Kart, [[u8; 27]; 2])>(bytes);
        predictor.kart = read.map_err(RuleError::new)?.1;
        Ok(())
    }

    fn predict(predictor: &mut Predictor, controls: Controls) {
        predictor.track.step(&mut predictor.kart, controls);
    }

    fn pose(predictor: &Predictor) -> Option<Pose> {
        Some(predictor.track.pose(&predictor.kart))
    }

    fn sense(predictor: &Predictor, view: &View, others: &[(EntityId, Pose)]) -> Observation {
        let Predictor { track, kart } = predictor;
        let [x, y] = track.course.place(Station { along_m: kart.along_m + SIGHT_M, left_m: 0.0 });
        let bearing = wrapped((y - kart.place[1]).atan2(x - kart.place[0]) - kart.yaw, TAU);
        Observation { pose: track.pose(kart), bearing, others: others.to_vec(), view: view.clone() }
    }
}
