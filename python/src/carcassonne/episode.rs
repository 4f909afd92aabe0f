//! A game of one learner against built-in bots.

use std::time::Duration;

use bastide_bots::{Bot, Turn, carcassonne::named};
use bastide_carcassonne::{Carcassonne, Options, Position};
use bastide_protocol::{Digest, Seat, Seed};
use pyo3::PyResult;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Game, arrays};
use crate::{
    convert::{from_json, invalid},
    episode::{Episode, Standing, no_bot},
};

const BOTS: &str = "random, greedy, utility, utility:easy, utility:medium, utility:hard, search, \
                    search:50ms, search:5000nodes, builder, farmer, invader and blocker";
/// No clock runs, so a bot takes what its own budget says.
const THINKING: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Deserialize)]
struct Settings {
    options: Options,
    reward: Reward,
    /// Whether the seed turns the seats, so that the learner has each as often.
    rotates: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reward {
    Win,
    Margin,
}

struct Duel {
    settings: Settings,
    names: Vec<Option<String>>,
    game: Game,
    /// By seat.
    bots: Vec<Option<Box<dyn Bot<Carcassonne>>>>,
    seat: Seat,
    has_broken_a_rule: bool,
}

pub fn episodes(
    count: usize,
    names: Vec<Option<String>>,
    settings: &str,
) -> PyResult<Vec<Box<dyn Episode>>> {
    let settings: Settings = from_json(settings)?;
    let position = Position::new(names.len() as u32, settings.options).map_err(invalid)?;
    if let Some(name) = names.iter().flatten().find(|it| named(it, &Seed::from_number(0)).is_none())
    {
        return Err(no_bot("carcassonne", name, BOTS));
    }
    let game = Game::dealt(position, 0, &[]).map_err(invalid)?;
    let duel = |_| {
        let (names, game, bots, seat) = (names.clone(), game.clone(), Vec::new(), Seat(0));
        Box::new(Duel { settings, names, game, bots, seat, has_broken_a_rule: false }) as _
    };
    Ok((0..count).map(duel).collect())
}

impl Duel {
    fn let_bots_move(&mut self) -> PyResult<()> {
        while !self.game.position().is_over() {
            let seat = self.game.position().turn();
            let Some(bot) = &mut self.bots[seat.index()] else { break };
            let position = self.game.seen();
            let decision = bot.decide(&Turn::new(seat, &position, &position.legal(), THINKING));
            self.game.make(&decision.map_err(invalid)?.command).map_err(invalid)?;
        }
        Ok(())
    }
}

impl Episode for Duel {
    fn reset(&mut self, seed: u64) -> PyResult<()> {
        let (mut names, players) = (self.names.clone(), self.names.len());
        names.rotate_right(if self.settings.rotates {
            (seed % players as u64) as usize
        } else {
            0
        });
        let bot = |(seat, name): (usize, &Option<String>)| {
            named(name.as_ref()?, &Seed::from_bytes(Digest::of(format!("{seed} {seat}")).0))
        };
        self.bots = names.iter().enumerate().map(bot).collect();
        self.seat = Seat(names.iter().position(Option::is_none).unwrap_or_default() as u32);
        let position = Position::new(players as u32, self.settings.options).map_err(invalid)?;
        (self.game, self.has_broken_a_rule) =
            (Game::dealt(position, seed, &[]).map_err(invalid)?, false);
        self.let_bots_move()
    }

    fn step(&mut self, actions: &[f32]) -> PyResult<Option<String>> {
        let step = self.game.layout.step(self.game.position(), actions[0]);
        let broken = step.and_then(|it| self.game.make(&it).map_err(|rule| rule.to_string())).err();
        self.has_broken_a_rule = broken.is_some();
        self.let_bots_move().map(|()| broken)
    }

    fn observe(&self, _learner: usize, values: &mut [f32], mask: &mut [i8]) -> Standing {
        let position = self.game.position();
        arrays::write(self.game.layout, position, self.seat, values, mask);
        let scores = position.scores().iter().enumerate();
        let best = scores.filter(|it| it.0 != self.seat.index()).map(|it| *it.1).max();
        let margin = f64::from(position.scores()[self.seat.index()]) - f64::from(best.unwrap_or(0));
        let earned = match (self.settings.reward, self.has_broken_a_rule) {
            (Reward::Win, true) => -1.0,
            (Reward::Win, false) => margin.clamp(-1.0, 1.0) * f64::from(position.is_over()),
            // Worse than playing on can be, so that it is no way out of a lost game.
            (Reward::Margin, true) => -1000.0,
            (Reward::Margin, false) => margin,
        };
        Standing {
            earned,
            terminated: position.is_over() || self.has_broken_a_rule,
            truncated: false,
        }
    }

    fn view(&self, _learner: usize) -> Value {
        json!(self.game.position().seen_by(Some(self.seat)))
    }

    fn summary(&self) -> Value {
        json!({"scores": self.game.position().scores(), "seat": self.seat})
    }
}
