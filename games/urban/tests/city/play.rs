//! A match with no post, on maps that the tests draw.

use std::{collections::BTreeMap, sync::LazyLock, time::Duration};

use bastide_netcode::RealTime;
use bastide_protocol::{Action, Game, Seat, Seed, Tick};
use bastide_urban::{Event, Input, Map, Options, Order, Scenario, Task, Urban, Vec2};

pub static TOWN: LazyLock<Map> = LazyLock::new(|| Map::named("millbrook").unwrap());

/// A map of metre cells, with a wall wherever `is_wall` says.
pub fn drawn(width: i32, height: i32, is_wall: impl Fn(i32, i32) -> bool) -> Map {
    let cell = |x, y| if is_wall(x, y) { '@' } else { '.' };
    let row = |y| (0..width).map(|x| cell(x, y)).chain(['\n']).collect::<String>();
    let rows: String = (0..height).rev().map(row).collect();
    let text = format!("type octile\nheight {height}\nwidth {width}\nmap\n{rows}");
    Map::import(text.as_bytes(), "drawn", None).unwrap()
}

pub fn scenario(name: &str, citizens: u32) -> Scenario {
    let mut scenario = Scenario::named(name).unwrap();
    scenario.citizens = citizens;
    scenario
}

pub fn go(to: Vec2) -> Input {
    Input::of([Order::new(Task::Go(to)).running(true); 8])
}

pub struct Play {
    pub options: Options,
    pub city: Urban,
    pub tick: Tick,
    pub events: Vec<Event>,
    pub actions: Vec<Action>,
    /// A seat with no entry is silent.
    pub inputs: BTreeMap<u32, Input>,
    seats: u32,
}

impl Play {
    /// Every seat is ready, and holds.
    pub fn new(map: &Map, scenario: Scenario, seats: u32) -> Self {
        Self::seeded(map, scenario, seats, 1)
    }

    pub fn seeded(map: &Map, scenario: Scenario, seats: u32, seed: u64) -> Self {
        let options = Options::on(map.clone(), scenario);
        let city = Urban::new(&options, seats, &Seed::from_number(seed)).unwrap();
        let inputs = (0..seats).map(|seat| (seat, Input::default())).collect();
        let mut play = Self {
            options,
            city,
            tick: Tick(0),
            events: Vec::new(),
            actions: Vec::new(),
            inputs,
            seats,
        };
        play.city.due().into_iter().for_each(|seat| play.log(Event::Ready { seat }));
        play
    }

    pub fn set_lag(&mut self, seat: u32, lag_ms: u64) {
        self.city.set_lag(Seat(seat), Duration::from_millis(lag_ms));
    }

    pub fn log(&mut self, event: Event) {
        self.actions.extend(self.city.actions(&event));
        self.city.apply(&event).unwrap();
        self.events.push(event);
    }

    pub fn step(&mut self) {
        for seat in 0..self.seats {
            self.city
                .steer(Seat(seat), self.inputs.get(&seat).map(Urban::controls).unwrap_or_default());
        }
        self.tick.0 += 1;
        let events = self.city.tick(self.tick);
        self.actions.extend(self.city.tick_actions());
        events.into_iter().for_each(|event| self.log(event));
    }

    pub fn run(&mut self, seconds: u32) {
        (0..20 * seconds).for_each(|_| self.step());
    }

    /// Runs until something is so, which must be within so many seconds.
    #[track_caller]
    pub fn until(&mut self, seconds: u32, is_so: impl Fn(&Self) -> bool) {
        for _ in 0..20 * seconds {
            if is_so(self) {
                return;
            }
            self.step();
        }
        panic!("not so in {seconds} s; {:?}", self.city.agents().collect::<Vec<_>>());
    }

    /// Where a seat's first agent on its feet is.
    pub fn at(&self, seat: u32) -> Vec2 {
        self.city.agents().find(|agent| agent.seat == Seat(seat)).unwrap().at
    }

    #[track_caller]
    pub fn walk(&mut self, seat: u32, to: Vec2) {
        self.inputs.insert(seat, go(to));
        self.until(600, |play| play.at(seat).distance(to) < 0.6);
    }
}
