//! Well: a tiny ticking game with hidden state, which proves the traits on all that a board game
//! does not use.
//!
//! Water rises in a well by one each tick, outside the log. Each seat has a bucket of a size that
//! only it is told, and dips it to score that much, if there is enough. Seats come and go. When
//! the well overflows a round ends, and the last round ends the match.

use std::{collections::BTreeMap, time::Duration};

use bastide_protocol::{Action, Audience, Encoding, Game, RuleError, Seat, Seating, Seed, Tick};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub tick_ms: u64,
    pub depth: u32,
    pub rounds: u32,
    pub max_seats: u32,
    /// Makes `restore` panic, as a bug in a game's recovery would.
    pub brittle: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { tick_ms: 5, depth: 20, rounds: 1000, max_seats: 4, brittle: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Dip,
    /// Logs this many bytes for everyone.
    Shout(u32),
    /// Makes the rules panic, as a bug would.
    Panic,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Arrived(Seat),
    Bucket { seat: Seat, size: u32 },
    Dipped(Seat),
    Shouted(String),
    Overflowed,
    Left(Seat),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub round: u32,
    pub dips: BTreeMap<Seat, u32>,
    pub bucket: Option<u32>,
}

#[derive(Clone)]
pub struct Well {
    options: Options,
    seed: Seed,
    state: State,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    public: View,
    level: u32,
    buckets: BTreeMap<Seat, u32>,
}

impl Game for Well {
    const NAME: &'static str = "well";
    const VERSION: u32 = 1;
    const ACTIONS: &'static [&'static str] = &["dip"];
    type Options = Options;
    type Command = Command;
    type Event = Event;
    type View = View;

    fn seating(options: &Options) -> Result<Seating, RuleError> {
        Ok(Seating::open(1, options.max_seats))
    }

    fn new(options: &Options, seats: u32, seed: &Seed) -> Result<Self, RuleError> {
        let mut state = State::default();
        state.public.dips = (0..seats).map(|seat| (Seat(seat), 0)).collect();
        Ok(Self { options: options.clone(), seed: seed.clone(), state })
    }

    fn due(&self) -> Vec<Seat> {
        Vec::new()
    }

    fn decide(&self, seat: Seat, command: &Command) -> Result<Event, RuleError> {
        match command {
            Command::Dip if self.state.level >= self.state.buckets[&seat] => {
                Ok(Event::Dipped(seat))
            }
            Command::Dip => Err(RuleError::new("the well is too low")),
            Command::Shout(bytes) => Ok(Event::Shouted("o".repeat(*bytes as usize))),
            Command::Panic => panic!("the well caved in"),
        }
    }

    fn fallback(&self, _seat: Seat) -> Option<Command> {
        None
    }

    fn chance(&self) -> Option<Event> {
        let State { public, buckets, .. } = &self.state;
        let &seat = public.dips.keys().find(|seat| !buckets.contains_key(seat))?;
        Some(Event::Bucket { seat, size: 1 + self.seed.dice(seat.0.into()).below(5) })
    }

    fn apply(&mut self, event: &Event) -> Result<(), RuleError> {
        let state = &mut self.state;
        match *event {
            Event::Bucket { seat, size } => {
                state.buckets.insert(seat, size);
                return Ok(());
            }
            Event::Dipped(seat) => state.level -= state.buckets[&seat],
            Event::Overflowed => state.level = 0,
            _ => {}
        }
        Self::observe(&mut state.public, event)
    }

    fn is_over(&self) -> bool {
        self.state.public.round >= self.options.rounds
    }

    fn score(&self, seat: Seat) -> i64 {
        let dips = self.state.public.dips.get(&seat).copied().unwrap_or(0);
        (dips * self.state.buckets[&seat]).into()
    }

    fn view(&self, seat: Option<Seat>) -> View {
        let bucket = seat.and_then(|seat| self.state.buckets.get(&seat)).copied();
        View { bucket, ..self.state.public.clone() }
    }

    fn observe(view: &mut View, event: &Event) -> Result<(), RuleError> {
        match *event {
            Event::Arrived(seat) => drop(view.dips.insert(seat, 0)),
            Event::Bucket { size, .. } => view.bucket = Some(size),
            Event::Dipped(seat) => *view.dips.entry(seat).or_default() += 1,
            Event::Shouted(_) => {}
            Event::Overflowed => view.round += 1,
            Event::Left(seat) => drop(view.dips.remove(&seat)),
        }
        Ok(())
    }

    fn legal(_view: &View, _seat: Seat) -> Vec<Command> {
        vec![Command::Dip]
    }

    fn kind(event: &Event) -> &'static str {
        if matches!(event, Event::Dipped(_)) { "dipped" } else { "other" }
    }

    fn actions(&self, event: &Event) -> Vec<Action> {
        let &Event::Dipped(seat) = event else { return Vec::new() };
        vec![Action::new(seat, "dip")]
    }

    fn audience(event: &Event) -> Audience {
        match event {
            Event::Bucket { seat, .. } => Audience::Seats(vec![*seat]),
            _ => Audience::Everyone,
        }
    }

    fn admit(&self, seat: Seat) -> Option<Event> {
        Some(Event::Arrived(seat))
    }

    fn retire(&self, seat: Seat) -> Option<Event> {
        Some(Event::Left(seat))
    }

    fn tick_period(options: &Options) -> Option<Duration> {
        Some(Duration::from_millis(options.tick_ms))
    }

    fn tick(&mut self, _tick: Tick) -> Vec<Event> {
        self.state.level += 1;
        Vec::from_iter((self.state.level > self.options.depth).then_some(Event::Overflowed))
    }

    fn save(&self) -> Option<Vec<u8>> {
        Encoding::Binary.encode(&self.state).ok()
    }

    fn restore(options: &Options, seed: &Seed, _: u32, saved: &[u8]) -> Result<Self, RuleError> {
        assert!(!options.brittle, "the well did not survive being restored");
        let state = Encoding::Binary.decode(saved).map_err(RuleError::new)?;
        Ok(Self { options: options.clone(), seed: seed.clone(), state })
    }
}
