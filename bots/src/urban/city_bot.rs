//! The [`Driver`] for the city, which picks a strategy by style and scenario.

use bastide_protocol::{MatchInfo, Seat, Seed, Tick};
use bastide_urban::{Input, Observation, Options, Urban};

use super::{
    Implosion, MonsterPack, beeline::Beeline, monster::Monster, persona::Persona,
    protest::Protester, squad::Squad, temperament::Temperament,
};
use crate::{BotError, Driver};

/// Orders stand, so four decisions a second are enough.
const DECISION_TICKS: u64 = 5;

/// How an [`CityBot`] plays. Each plays any scenario: in a mission or a protest the personas
/// play as `Squad`, and in an open city those made for missions as `Townsfolk`.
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
    /// As `Squad`, but what is behind an obstacle pulls along the straight line of the [`Implosion`].
    Imploding,
}

impl Style {
    /// All of them, with their names on the command line.
    pub const NAMED: &[(&str, Self)] = &[
        ("squad", Self::Squad),
        ("imploding", Self::Imploding),
        ("beeline", Self::Beeline),
        ("killer", Self::Killer),
        ("achiever", Self::Achiever),
        ("explorer", Self::Explorer),
        ("socialiser", Self::Socialiser),
        ("townsfolk", Self::Townsfolk),
    ];
}

pub(super) trait Strategy: Send {
    fn decide(&mut self, seen: &Observation, time_s: f32) -> Input;
}

pub(super) enum BotKind {
    Styled(Style),
    Imitation(Temperament),
    Monster(MonsterPack),
}

/// A player of urban agents.
pub struct CityBot {
    kind: BotKind,
    seed: Seed,
    strategy: Option<Box<dyn Strategy>>,
    last: Option<(Tick, Input)>,
}

impl CityBot {
    /// A player whose quirks and choices come from `seed`.
    pub fn new(style: Style, seed: &Seed) -> Self {
        Self::of(BotKind::Styled(style), seed)
    }

    pub(super) fn of(kind: BotKind, seed: &Seed) -> Self {
        Self { kind, seed: seed.clone(), strategy: None, last: None }
    }
}

impl Driver<Urban> for CityBot {
    fn start(&mut self, info: &MatchInfo, seat: Seat, options: &Options) {
        let (Ok(map), Ok(scenario)) = (options.furnished(), options.resolved()) else { return };
        let (mut dice, role) = (self.seed.dice(0), scenario.role(seat).clone());
        let is_adaptive = !matches!(self.kind, BotKind::Styled(Style::Beeline));
        self.strategy = Some(match (&self.kind, scenario.open()) {
            (&BotKind::Styled(style), Some(_)) => {
                Box::new(Persona::new(Temperament::new(style, &mut dice), map, &scenario, dice))
            }
            (BotKind::Imitation(own), Some(_)) => {
                Box::new(Persona::new(own.clone(), map, &scenario, dice))
            }
            (BotKind::Monster(pack), Some(_)) => {
                Box::new(Monster::new(pack, (info.id, seat), map, dice))
            }
            _ if scenario.protest().is_some() => {
                Box::new(Protester::new(map, role.part, is_adaptive, dice))
            }
            (BotKind::Styled(Style::Imploding), _) => {
                let plain = |why: &_| tracing::warn!("playing as `squad` on this map: {why}");
                let implosion = Implosion::of(map).inspect_err(plain).ok();
                Box::new(Squad::new(map, &scenario, role, dice).imploding(implosion))
            }
            _ if is_adaptive => Box::new(Squad::new(map, &scenario, role, dice)),
            _ => Box::new(Beeline::new(map, role)),
        });
    }

    fn drive(&mut self, seen: &Observation) -> Result<Input, BotError> {
        let strategy = self.strategy.as_mut().ok_or_else(|| BotError::new("it has no map"))?;
        let is_fresh = |(tick, _): &&(Tick, Input)| tick.0.abs_diff(seen.tick.0) < DECISION_TICKS;
        if let Some((_, input)) = self.last.as_ref().filter(is_fresh) {
            return Ok(input.clone());
        }
        let Some(time_s) = seen.time_s.filter(|&it| it >= 0.0 && !seen.own.is_empty()) else {
            return Ok(Input::default());
        };
        let mut input = strategy.decide(seen, time_s);
        let line = input.say.take();
        self.last = Some((seen.tick, input.clone()));
        input.say = line;
        Ok(input)
    }
}
