//! Steps many matches in one call, without the GIL.

use bastide_motocross::Motocross;
use bastide_protocol::{Dice, Seed};
use bastide_urban::Urban;
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArrayDyn};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::{
    arrays::{Flat, Shape, row},
    carcassonne,
    convert::{Scenery, invalid, to_python},
    episode::{Episode, Standing},
    real_time::{self, Arrays},
};

const MOST_MATCHES: usize = 65_536;
/// The purpose of the dice that give the seeds of later matches.
const NEXT_SEEDS: u64 = 1 << 62;

struct Slot {
    episode: Box<dyn Episode>,
    /// By learner. Empty before the first reset.
    standings: Vec<Standing>,
    seeds: Dice,
}

impl Slot {
    fn is_over(&self) -> bool {
        self.standings.iter().all(|it| it.terminated || it.truncated)
    }
}

/// Each array has a row for each learner of each match. Last come the matches that an illegal action
/// has ended, with its rule.
type Step<'py> = (
    Bound<'py, PyArray2<f32>>,
    Bound<'py, PyArray2<i8>>,
    Flat<'py, f64>,
    Flat<'py, bool>,
    Flat<'py, bool>,
    Vec<(usize, String)>,
);

/// What a call does to one match.
enum Turn<'a> {
    Reset(u64),
    Step(&'a [f32]),
    Look,
}

#[pyclass(frozen, module = "bastide._core")]
pub struct Matches {
    slots: Mutex<Vec<Slot>>,
    count: usize,
    learners: usize,
    shape: Shape,
}

#[pymethods]
impl Matches {
    /// `bots` has `None` for each learner's seat. `settings` are the game's options and the
    /// environment's, as JSON.
    #[new]
    fn new(
        game: &str,
        count: usize,
        bots: Vec<Option<String>>,
        settings: &str,
        sceneries: Vec<Scenery>,
    ) -> PyResult<Self> {
        let learners = bots.iter().filter(|it| it.is_none()).count();
        if !(1..=MOST_MATCHES).contains(&count) {
            return Err(invalid(format_args!("a vector has 1 to {MOST_MATCHES} matches")));
        } else if learners == 0 {
            return Err(invalid("bots hold every seat, so there is no agent"));
        }
        let (shape, episodes) = match game {
            _ if let Some(layout) = carcassonne::Layout::named(game) => {
                (layout.shape(), carcassonne::episodes(count, bots, settings)?)
            }
            "motocross" => (
                Motocross::SHAPE,
                real_time::episodes::<Motocross>(count, bots, settings, sceneries)?,
            ),
            "urban" => {
                (Urban::SHAPE, real_time::episodes::<Urban>(count, bots, settings, sceneries)?)
            }
            _ => return Err(invalid(format_args!("there is no game {game:?}"))),
        };
        let seeds = Seed::from_number(0).dice(NEXT_SEEDS);
        let slot = |episode| Slot { episode, standings: Vec::new(), seeds: seeds.clone() };
        Ok(Self {
            slots: Mutex::new(episodes.into_iter().map(slot).collect()),
            count,
            learners,
            shape,
        })
    }

    /// Begins anew each match that is given a seed.
    fn reset<'py>(&self, py: Python<'py>, seeds: Vec<Option<u64>>) -> PyResult<Step<'py>> {
        if seeds.len() != self.count {
            return Err(invalid(format_args!(
                "expected {} seeds, not {}",
                self.count,
                seeds.len()
            )));
        }
        self.run(py, |index, slot| {
            Ok(seeds[index].map_or(Turn::Look, |seed| {
                slot.seeds = Seed::from_number(seed).dice(NEXT_SEEDS);
                Turn::Reset(seed)
            }))
        })
    }

    /// With `restarts`, a match that was over begins anew instead.
    fn step<'py>(
        &self,
        py: Python<'py>,
        actions: PyReadonlyArrayDyn<'py, f32>,
        restarts: bool,
    ) -> PyResult<Step<'py>> {
        let (actions, width) = (actions.to_vec()?, self.learners * self.shape.action);
        if actions.len() != self.count * width {
            let (wanted, given) = (self.count * width, actions.len());
            return Err(invalid(format_args!(
                "expected actions of {wanted} numbers in all, not {given}"
            )));
        }
        self.run(py, |index, slot| match slot.is_over() {
            false => Ok(Turn::Step(&actions[index * width..][..width])),
            true if restarts && !slot.standings.is_empty() => {
                Ok(Turn::Reset(slot.seeds.below(u32::MAX).into()))
            }
            true => Err(invalid("no match is running; call reset() first")),
        })
    }

    fn __reduce__(&self) -> PyResult<()> {
        let why =
            "this environment cannot be copied or pickled; hand over a function that makes one";
        Err(pyo3::exceptions::PyTypeError::new_err(why))
    }

    fn order(&self, py: Python<'_>, learner: usize, input: &str) -> PyResult<()> {
        self.with(py, 0, learner, |episode| episode.order(learner, input))?
    }

    fn view<'py>(
        &self,
        py: Python<'py>,
        index: usize,
        learner: usize,
    ) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.with(py, index, learner, |episode| episode.view(learner))?)
    }

    fn summary<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.with(py, index, 0, |episode| episode.summary())?)
    }
}

impl Matches {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        index: usize,
        learner: usize,
        work: impl FnOnce(&mut dyn Episode) -> T + Send,
    ) -> PyResult<T> {
        py.detach(|| {
            let mut slots = self.slots.lock();
            let slot = slots.get_mut(index).filter(|slot| learner < slot.standings.len());
            Ok(work(
                &mut *slot
                    .ok_or_else(|| invalid("no match is running; call reset() first"))?
                    .episode,
            ))
        })
    }

    fn run<'py, 'a>(
        &self,
        py: Python<'py>,
        turn: impl Fn(usize, &mut Slot) -> PyResult<Turn<'a>> + Sync,
    ) -> PyResult<Step<'py>> {
        let (rows, size, mask) = (self.count * self.learners, self.shape.values(), self.shape.mask);
        let (mut values, mut masks) = (vec![0.0; rows * size], vec![0; rows * mask]);
        let (mut rewards, mut terminated, mut truncated, mut illegal) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        py.detach(|| {
            for (index, slot) in self.slots.lock().iter_mut().enumerate() {
                match turn(index, slot)? {
                    Turn::Reset(seed) => {
                        slot.standings.clear();
                        slot.episode.reset(seed)?;
                    }
                    Turn::Step(actions) => {
                        illegal.extend(slot.episode.step(actions)?.map(|rule| (index, rule)));
                    }
                    Turn::Look if slot.standings.is_empty() => {
                        return Err(invalid("the first reset() must reset every match"));
                    }
                    Turn::Look => {}
                }
                for learner in 0..self.learners {
                    let at = index * self.learners + learner;
                    let now = slot.episode.observe(
                        learner,
                        row(&mut values, at, size),
                        row(&mut masks, at, mask),
                    );
                    if slot.standings.len() == learner {
                        slot.standings.push(now);
                    }
                    rewards.push(
                        now.earned - std::mem::replace(&mut slot.standings[learner], now).earned,
                    );
                    terminated.push(now.terminated);
                    truncated.push(now.truncated);
                }
            }
            Ok(())
        })?;
        let [terminated, truncated] =
            [terminated, truncated].map(|it| PyArray1::from_slice(py, &it));
        let rewards = PyArray1::from_slice(py, &rewards);
        let values = PyArray1::from_vec(py, values).reshape([rows, size])?;
        let masks = PyArray1::from_vec(py, masks).reshape([rows, mask])?;
        Ok((values, masks, rewards, terminated, truncated, illegal))
    }
}
