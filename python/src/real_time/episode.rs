//! A real-time match of learners and built-in bots, with no server.

use std::sync::{Arc, OnceLock};

use bastide_bots::{Driver, OfflineMatch};
use bastide_protocol::{Digest, Options, Seat, Seed};
use pyo3::PyResult;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Arrays, furnished};
use crate::{
    convert::{Scenery, from_json, invalid},
    episode::{Episode, Standing, no_bot},
};

/// The name of the scenery that is made anew from each match's seed.
const EACH_SEED: &str = "{seed}";
/// Of a longer list, those that are made from a number are made anew each time.
const KEPT_SCENERIES: usize = 256;
const MOST_REPEATS: u32 = 1000;

#[derive(Deserialize)]
struct Settings {
    options: Options,
    /// The beats in a step.
    repeat: u32,
}

/// What all matches of a batch share.
struct Setup<G: Arrays> {
    settings: Settings,
    /// By seat.
    bots: Vec<Option<String>>,
    /// The seed chooses one. Beside each are the options with it in them, once they have been needed.
    sceneries: Vec<(Scenery, OnceLock<G::Options>)>,
}

struct Learner<G: Arrays> {
    seat: Seat,
    sensed: G::Sensed,
    /// In place of its next action.
    input: Option<G::Input>,
}

struct Running<G: Arrays> {
    options: G::Options,
    /// Which of the sceneries that is.
    scenery: usize,
    seed: u64,
    game: OfflineMatch<G>,
    bots: Vec<(Seat, Box<dyn Driver<G>>)>,
    learners: Vec<Learner<G>>,
}

struct RealTimeEpisode<G: Arrays> {
    setup: Arc<Setup<G>>,
    running: Option<Running<G>>,
}

pub fn episodes<G: Arrays>(
    count: usize,
    bots: Vec<Option<String>>,
    settings: &str,
    sceneries: Vec<Scenery>,
) -> PyResult<Vec<Box<dyn Episode>>> {
    let settings: Settings = from_json(settings)?;
    if !(1..=MOST_REPEATS).contains(&settings.repeat) {
        return Err(invalid(format_args!("repeat is 1 to {MOST_REPEATS}")));
    } else if sceneries.is_empty() {
        return Err(invalid(format_args!("the list for {} is empty", G::SCENERY)));
    }
    let sceneries = sceneries.into_iter().map(|it| (it, OnceLock::new())).collect();
    let setup = Arc::new(Setup::<G> { settings, bots, sceneries });
    for (index, (scenery, _)) in setup.sceneries.iter().enumerate() {
        if !is_made(scenery) {
            setup.options(index, 0)?;
        }
    }
    // So that wrong seats and bots are told now, and not at the first reset.
    setup.start(0)?;
    Ok((0..count)
        .map(|_| Box::new(RealTimeEpisode { setup: setup.clone(), running: None }) as _)
        .collect())
}

/// Whether it is made from a number, and so cannot be wrong.
fn is_made(scenery: &Scenery) -> bool {
    matches!(scenery, Scenery::Named(name) if name == EACH_SEED || name.parse::<u64>().is_ok())
}

impl<G: Arrays> Setup<G> {
    fn options(&self, index: usize, seed: u64) -> PyResult<G::Options> {
        let furnish = |scenery| furnished::<G>(self.settings.options.clone(), Some(scenery));
        match &self.sceneries[index] {
            (Scenery::Named(name), _) if name == EACH_SEED => furnished::<G>(
                self.settings.options.clone(),
                Some(&Scenery::Named(seed.to_string())),
            ),
            (scenery, _) if is_made(scenery) && self.sceneries.len() > KEPT_SCENERIES => {
                furnish(scenery)
            }
            (scenery, kept) => {
                let options = kept.get().cloned().map_or_else(|| furnish(scenery), Ok)?;
                Ok(kept.get_or_init(|| options).clone())
            }
        }
    }

    fn start(&self, seed: u64) -> PyResult<Running<G>> {
        let scenery = (seed % self.sceneries.len() as u64) as usize;
        let options = self.options(scenery, seed)?;
        let (size, policy) = (self.bots.len() as u32, G::reckoning(self.bots.len()));
        let mut game =
            OfflineMatch::new(&options, policy, size, &Seed::from_number(seed)).map_err(invalid)?;
        let (mut bots, mut learners) = (Vec::new(), Vec::new());
        for (seat, name) in (0..).map(Seat).zip(&self.bots) {
            if let Some(name) = name {
                let seed = Seed::from_bytes(Digest::of(format!("{seed} {seat}")).0);
                let mut bot = G::bot(name, &seed).ok_or_else(|| no_bot(G::NAME, name, G::BOTS))?;
                bot.start(game.info(), seat, &options);
                bots.push((seat, bot));
            } else {
                let sensed = G::sensed(&options, game.observe(seat).map_err(invalid)?);
                learners.push(Learner { seat, sensed, input: None });
            }
        }
        Ok(Running { options, scenery, seed, game, bots, learners })
    }
}

impl<G: Arrays> Running<G> {
    /// Runs so many beats, and then has the learners look.
    fn advance(&mut self, beats: u32) -> PyResult<()> {
        for _ in 0..beats {
            for (seat, bot) in &mut self.bots {
                let input = bot.drive(&self.game.observe(*seat).map_err(invalid)?);
                self.game.steer(*seat, input.map_err(invalid)?);
            }
            self.game.advance(|_, _| ()).map_err(invalid)?;
        }
        for Learner { seat, sensed, .. } in &mut self.learners {
            *sensed = G::sensed(&self.options, self.game.observe(*seat).map_err(invalid)?);
        }
        Ok(())
    }
}

impl<G: Arrays> RealTimeEpisode<G> {
    fn running(&self) -> &Running<G> {
        self.running.as_ref().expect("it is reset first")
    }
}

impl<G: Arrays> Episode for RealTimeEpisode<G> {
    fn reset(&mut self, seed: u64) -> PyResult<()> {
        let running = self.running.insert(self.setup.start(seed)?);
        while !G::has_started(&running.learners[0].sensed) && !running.game.game().is_over() {
            running.advance(1)?;
        }
        Ok(())
    }

    fn step(&mut self, actions: &[f32]) -> PyResult<Option<String>> {
        let running = self.running.as_mut().expect("it is reset first");
        for (learner, action) in running.learners.iter_mut().zip(actions.chunks(G::SHAPE.action)) {
            let input =
                learner.input.take().map_or_else(|| G::input_of(&learner.sensed, action), Ok);
            running.game.steer(learner.seat, input.map_err(invalid)?);
        }
        running.advance(self.setup.settings.repeat).map(|()| None)
    }

    fn observe(&self, learner: usize, values: &mut [f32], mask: &mut [i8]) -> Standing {
        let Running { options, game, learners, .. } = self.running();
        G::write(options, &learners[learner].sensed, values, mask);
        game.game().standing(learners[learner].seat)
    }

    fn view(&self, learner: usize) -> Value {
        json!(G::observation(&self.running().learners[learner].sensed))
    }

    fn summary(&self) -> Value {
        let Running { game, scenery, seed, .. } = self.running();
        let mut summary = game.game().summary();
        (summary["scenery"], summary["seed"]) = (json!(scenery), json!(seed));
        let seats = (0..game.info().size).map(Seat);
        let score = |seat| game.game().has_score(seat).then(|| game.game().score(seat));
        summary["scores"] = seats.map(score).collect();
        summary
    }

    fn order(&mut self, learner: usize, input: &str) -> PyResult<()> {
        self.running.as_mut().expect("it is reset first").learners[learner].input =
            Some(from_json(input)?);
        Ok(())
    }
}
