//! The driver that every style shares.

use bastide_protocol::{MatchInfo, Seat, Seed, Tick};
use bastide_urban::{Input, Observation, Options, Urban};

use super::{beeline::Beeline, persona::Persona, squad::Squad};
use crate::{BotError, Driver};

/// Orders stand, so four decisions a second are enough.
const DECISION_TICKS: u64 = 5;

/// How an [`Urbanite`] plays. Each plays any scenario: in a mission the personas play as `Squad`,
/// and in an open city the first two as `Townsfolk`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Weighs danger, keeps together, and imitates its most successful member.
    Squad,
    /// Takes the shortest way by plain A*, whatever it sees.
    Beeline,
    /// Mostly hunts others.
    Killer,
    /// Mostly gathers coins, keys and treasure.
    Achiever,
    /// Mostly looks for new places.
    Explorer,
    /// Mostly keeps others company.
    Socialiser,
    /// One of those four, by its seed.
    Townsfolk,
}

impl Style {
    /// All of them, with their names on the command line.
    pub const NAMED: &[(&str, Self)] = &[
        ("squad", Self::Squad),
        ("beeline", Self::Beeline),
        ("killer", Self::Killer),
        ("achiever", Self::Achiever),
        ("explorer", Self::Explorer),
        ("socialiser", Self::Socialiser),
        ("townsfolk", Self::Townsfolk),
    ];
}

pub(super) trait Mind: Send {
    fn decide(&mut self, seen: &Observation, time_s: f32) -> Input;
}

/// A player of urban agents.
pub struct Urbanite {
    style: Style,
    seed: Seed,
    mind: Option<Box<dyn Mind>>,
    last: Option<(Tick, Input)>,
}

impl Urbanite {
    /// A player whose quirks and choices come from `seed`.
    pub fn new(style: Style, seed: &Seed) -> Self {
        Self { style, seed: seed.clone(), mind: None, last: None }
    }
}

impl Driver<Urban> for Urbanite {
    fn start(&mut self, _info: &MatchInfo, seat: Seat, options: &Options) {
        let (Ok(map), Ok(scenario)) = (options.furnished(), options.resolved()) else { return };
        let (dice, role) = (self.seed.dice(0), scenario.role(seat).clone());
        self.mind = Some(match self.style {
            style if scenario.open().is_some() => {
                Box::new(Persona::new(style, map, &scenario, dice))
            }
            Style::Beeline => Box::new(Beeline::new(map, role)),
            _ => Box::new(Squad::new(map, &scenario, role, dice)),
        });
    }

    fn drive(&mut self, seen: &Observation) -> Result<Input, BotError> {
        let mind = self.mind.as_mut().ok_or_else(|| BotError::new("it has no map"))?;
        let is_fresh = |(tick, _): &&(Tick, Input)| tick.0.abs_diff(seen.tick.0) < DECISION_TICKS;
        if let Some((_, input)) = self.last.as_ref().filter(is_fresh) {
            return Ok(input.clone());
        }
        let Some(time_s) = seen.time_s.filter(|&it| it >= 0.0 && !seen.own.is_empty()) else {
            return Ok(Input::default());
        };
        let mut input = mind.decide(seen, time_s);
        let line = input.say.take();
        self.last = Some((seen.tick, input.clone()));
        input.say = line;
        Ok(input)
    }
}
