//! Motocross with wires to its bikes, so that a test can ride while a bare post holds the race.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use bastide_motocross::{Command, Event, Motocross, Options, View};
use bastide_netcode::{Controls, RealTime, Sample};
use bastide_protocol::{Game, RuleError, Seat, Seating, Seed, Tick};
use serde::{Deserialize, Serialize};

/// What each seat does in the next tick, and what came of the last.
#[derive(Debug, Default)]
pub struct Wires {
    pub controls: Vec<Controls>,
    pub corrections: Vec<Option<Vec<u8>>>,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Wiring(pub Options, #[serde(skip)] pub Arc<Mutex<Wires>>);

#[derive(Clone)]
pub struct Wired(Motocross, Arc<Mutex<Wires>>);

impl Wired {
    fn report(&self) {
        let mut wires = self.1.lock().unwrap();
        let seats = 0..wires.controls.len() as u32;
        wires.corrections = seats.map(|seat| self.0.correction(Seat(seat))).collect();
        wires.samples = self.0.samples();
    }

    fn of(race: Motocross, wiring: &Wiring) -> Self {
        let wired = Self(race, wiring.1.clone());
        wired.report();
        wired
    }
}

impl Game for Wired {
    const NAME: &'static str = Motocross::NAME;
    const VERSION: u32 = Motocross::VERSION;

    type Options = Wiring;
    type Command = Command;
    type Event = Event;
    type View = View;

    fn seating(wiring: &Wiring) -> Result<Seating, RuleError> {
        Motocross::seating(&wiring.0)
    }

    fn new(wiring: &Wiring, seats: u32, seed: &Seed) -> Result<Self, RuleError> {
        Ok(Self::of(Motocross::new(&wiring.0, seats, seed)?, wiring))
    }

    fn due(&self) -> Vec<Seat> {
        self.0.due()
    }

    fn decide(&self, seat: Seat, command: &Command) -> Result<Event, RuleError> {
        self.0.decide(seat, command)
    }

    fn fallback(&self, seat: Seat) -> Option<Command> {
        self.0.fallback(seat)
    }

    fn chance(&self) -> Option<Event> {
        self.0.chance()
    }

    fn apply(&mut self, event: &Event) -> Result<(), RuleError> {
        self.0.apply(event).map(|()| self.report())
    }

    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    fn score(&self, seat: Seat) -> i64 {
        self.0.score(seat)
    }

    fn view(&self, seat: Option<Seat>) -> View {
        self.0.view(seat)
    }

    fn observe(view: &mut View, event: &Event) -> Result<(), RuleError> {
        Motocross::observe(view, event)
    }

    fn legal(view: &View, seat: Seat) -> Vec<Command> {
        Motocross::legal(view, seat)
    }

    fn kind(event: &Event) -> &'static str {
        Motocross::kind(event)
    }

    fn retire(&self, seat: Seat) -> Option<Event> {
        self.0.retire(seat)
    }

    fn tick_period(wiring: &Wiring) -> Option<Duration> {
        Motocross::tick_period(&wiring.0)
    }

    fn tick(&mut self, tick: Tick) -> Vec<Event> {
        for (seat, &controls) in (0..).zip(&self.1.lock().unwrap().controls) {
            self.0.steer(Seat(seat), controls);
        }
        let events = self.0.tick(tick);
        self.report();
        events
    }

    fn save(&self) -> Option<Vec<u8>> {
        self.0.save()
    }

    fn restore(
        wiring: &Wiring,
        seed: &Seed,
        version: u32,
        saved: &[u8],
    ) -> Result<Self, RuleError> {
        Ok(Self::of(Motocross::restore(&wiring.0, seed, version, saved)?, wiring))
    }
}
