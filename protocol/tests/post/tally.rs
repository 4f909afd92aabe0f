//! Tally, the smallest game of turns: each seat in turn adds 1, 2 or 3 to its own score.

use bastide_protocol::{Action, Encoding, Game, RuleError, Seat, Seating, Seed};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rules {
    pub moves: u32,
    /// Whether seats may leave without ending the match.
    pub open: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { moves: 100, open: false }
    }
}

/// Nothing is secret, so the game is its own view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub scores: Vec<u32>,
    /// The order of play, from the seat that is due.
    queue: Vec<Seat>,
    left: u32,
    open: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Added(u32),
    Left(Seat),
}

impl Game for Tally {
    const NAME: &'static str = "tally";
    const VERSION: u32 = 1;
    type Options = Rules;
    type Command = u32;
    type Event = Event;
    type View = Self;

    fn seating(rules: &Rules) -> Result<Seating, RuleError> {
        Ok(if rules.open { Seating::open(2, 4) } else { Seating::fixed(2, 4) })
    }

    fn new(rules: &Rules, seats: u32, _: &Seed) -> Result<Self, RuleError> {
        let (scores, queue) = (0..seats).map(|seat| (0, Seat(seat))).unzip();
        Ok(Self { scores, queue, left: rules.moves, open: rules.open })
    }

    fn due(&self) -> Vec<Seat> {
        Vec::from_iter(self.queue.first().copied().filter(|_| !self.is_over()))
    }

    fn actions(&self, event: &Event) -> Vec<Action> {
        Vec::from_iter(matches!(event, Event::Added(_)).then(|| Action::new(self.queue[0], "add")))
    }

    fn decide(&self, _: Seat, &points: &u32) -> Result<Event, RuleError> {
        match points {
            1..=3 => Ok(Event::Added(points)),
            _ => Err(RuleError::new("add 1, 2 or 3")),
        }
    }

    fn fallback(&self, _: Seat) -> Option<u32> {
        Some(1)
    }

    fn chance(&self) -> Option<Event> {
        None
    }

    fn apply(&mut self, event: &Event) -> Result<(), RuleError> {
        match *event {
            Event::Added(points) => {
                self.decide(self.queue[0], &points)?;
                self.scores[self.queue[0].index()] += points;
                self.queue.rotate_left(1);
                self.left -= 1;
            }
            Event::Left(seat) => self.queue.retain(|&other| other != seat),
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.left == 0
    }

    fn score(&self, seat: Seat) -> i64 {
        self.scores[seat.index()].into()
    }

    fn view(&self, _: Option<Seat>) -> Self {
        self.clone()
    }

    fn observe(view: &mut Self, event: &Event) -> Result<(), RuleError> {
        view.apply(event)
    }

    fn legal(view: &Self, seat: Seat) -> Vec<u32> {
        if view.due() == [seat] { vec![1, 2, 3] } else { Vec::new() }
    }

    fn kind(_: &Event) -> &'static str {
        "tally"
    }

    fn retire(&self, seat: Seat) -> Option<Event> {
        self.open.then_some(Event::Left(seat))
    }

    fn save(&self) -> Option<Vec<u8>> {
        Encoding::Binary.encode(self).ok()
    }

    fn restore(_: &Rules, _: &Seed, _: u32, saved: &[u8]) -> Result<Self, RuleError> {
        Encoding::Binary.decode(saved).map_err(RuleError::new)
    }
}
