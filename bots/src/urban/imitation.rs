//! Learning a temperament from what a player was logged doing, after Rao and Meltzoff: first try each
//! pastime and see what that leaves in a log, and then infer which the player was at.

use std::collections::BTreeMap;

use bastide_protocol::Seed;
use bastide_urban::{Map, Options, Scenario};
use serde::{Deserialize, Serialize};

use super::{
    CityBot,
    city_bot::BotKind,
    field_trial,
    temperament::{PASTIMES, Pastime, Temperament},
};
use crate::{
    BotError,
    learning::model_file::{Format, ModelError},
};

const FORMAT: Format =
    Format { version: 1, refusal: "that is not an imitation of a city agent", subject: "it is" };
/// About two minutes of play.
const FEWEST_ACTIONS: f64 = 30.0;
/// Each pastime is tried at a walk and at a run, by so many agents for so long.
const WAYS: usize = 2 * PASTIMES.len();
const TRIERS: usize = 2;
const TRY_S: u32 = 240;
/// The log tells how an agent moves once in this time.
const LOGGED_S: f64 = 4.0;
const ROUNDS: usize = 200;

/// A player of an open city, as learned from their actions.
#[derive(Clone, Debug, PartialEq)]
pub struct Imitation(Temperament);

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    city_agent: Temperament,
}

/// How often each way of passing the time logs each word.
fn action_rates() -> Result<BTreeMap<&'static str, [f64; WAYS]>, BotError> {
    let map = Map::named(Map::NAMES[0]).map_err(BotError::new)?;
    let mut options = Options::on(map, Scenario::named("roam").map_err(BotError::new)?);
    (options.citizens, options.time_limit_s) = (Some(0), Some(TRY_S));
    let trier = |seat: usize| {
        let odds = PASTIMES.map(|it| f32::from(it as usize == seat % WAYS / 2));
        let kind = BotKind::Imitation(Temperament::plain(odds, (seat % 2) as f32));
        CityBot::of(kind, &Seed::from_number(seat as u64))
    };
    let mut words = BTreeMap::new();
    for action in
        field_trial(&options, (0..WAYS * TRIERS).map(trier).collect(), &Seed::from_number(0))?
            .actions
    {
        // The rule of succession: what has not been seen is still possible.
        words.entry(action.name).or_insert([0.25; WAYS])[action.seat.index() % WAYS] += 1.0;
    }
    // A long wait is logged only at its start, but the short ones of real play are logged in full.
    let waits = &mut words.entry("idle").or_insert([0.25; WAYS])[2 * Pastime::Idle as usize..];
    waits.fill(TRIERS as f64 * f64::from(TRY_S) / LOGGED_S);
    Ok(words)
}

impl Imitation {
    /// From how often the player did each of the game's actions. Those of missions do not count.
    pub fn learn(counts: &BTreeMap<String, u64>) -> Result<Self, BotError> {
        let tried = action_rates()?;
        let count = |word: &str| counts.get(word).copied().unwrap_or_default() as f64;
        let all: f64 = tried.keys().map(|word| count(word)).sum();
        if all < FEWEST_ACTIONS {
            return Err(BotError::new(format_args!(
                "it takes {FEWEST_ACTIONS} actions in an open city to learn from, and there are {all}"
            )));
        }
        // Expectation maximisation, for the time spent in each way as a mixture of Poisson processes.
        let rate = |way: usize| tried.values().map(|rates| rates[way]).sum::<f64>();
        let expected = |times: &[f64; WAYS], word: &str| {
            tried.get(word).map_or(0.0, |rates| rates.iter().zip(times).map(|(a, b)| a * b).sum())
        };
        let mut times = [1.0; WAYS];
        for _ in 0..ROUNDS {
            times = std::array::from_fn(|way| {
                let share = |(word, rates): (&&str, &[f64; WAYS])| {
                    count(word) * times[way] * rates[way] / expected(&times, word)
                };
                (tried.iter().map(share).sum::<f64>() + 0.1) / rate(way)
            });
        }
        let spells = PASTIMES.map(|it| {
            let [shortest, longest] = it.span();
            (times[2 * it as usize] + times[2 * it as usize + 1]) as f32 / (shortest + longest)
        });
        let paced = [Pastime::Gather, Pastime::Explore, Pastime::Mingle];
        let [walking, running] =
            [0, 1].map(|gait| paced.iter().map(|&it| times[2 * it as usize + gait]).sum::<f64>());
        let odds = spells.map(|it| it / spells.iter().sum::<f32>());
        let mut temperament = Temperament::plain(odds, (running / (walking + running)) as f32);
        let reticence = (expected(&times, "chat") + expected(&times, "wave") + 5.0)
            / (count("chat") + count("wave") + 5.0);
        temperament.reserve_s *= reticence.clamp(0.5, 10.0) as f32;
        Ok(Self(temperament))
    }

    /// A player like the one that was learned. Outside an open city it plays as a squad does.
    pub fn player(&self, seed: &Seed) -> CityBot {
        CityBot::of(BotKind::Imitation(self.0.clone()), seed)
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self, ModelError> {
        let File { city_agent, .. } = FORMAT.read(text)?;
        city_agent.check().map(|()| Self(city_agent))
    }

    /// The imitation as JSON.
    pub fn to_json(&self) -> String {
        let file = File { version: FORMAT.version, city_agent: self.0.clone() };
        serde_json::to_string_pretty(&file).expect("numbers") + "\n"
    }
}
