//! The forward model: a position, and an order for the tiles that are left.

use bastide_bots::{Bot, BotError, Decision, Turn};
use bastide_carcassonne::{Carcassonne, Illegal, Move, Options, Position, Tile};
use bastide_protocol::{Dice, Seat, Seed};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::{prelude::*, types::PyDict};
use serde_json::json;

use super::{Layout, arrays};
use crate::{
    arrays::Flat,
    convert::{failure, from_json, from_python, invalid, random_number, to_python},
};

/// The purposes of a seed's dice. A server deals with the first.
const DEAL: u64 = 0;
const GUESS: u64 = 3;

/// A game of Carcassonne that you can copy and play on.
///
/// With the same `seed`, a server deals the same tiles. `deck` gives the names of the first tiles to draw.
#[pyclass(module = "bastide.carcassonne")]
#[derive(Clone)]
pub struct Game {
    game: Carcassonne,
    pub(super) layout: Layout,
    /// For copies and play-outs.
    dice: Dice,
}

/// Tiles, by their letters or as a list.
#[derive(FromPyObject)]
enum Names {
    Letters(String),
    List(Vec<String>),
}

impl Game {
    /// `position` with its tiles dealt from `seed`, but for the `first`.
    pub(super) fn dealt(position: Position, seed: u64, first: &[Tile]) -> Result<Self, Illegal> {
        let (seed, layout) = (Seed::from_number(seed), Layout::of(position.options()));
        let game = Carcassonne::dealt(position, &mut seed.dice(DEAL), first)?;
        Ok(Self { game, layout, dice: seed.dice(GUESS) })
    }

    /// With the secret tiles of all seats.
    pub(super) fn position(&self) -> &Position {
        self.game.position()
    }

    /// What the seat to move knows.
    pub(super) fn seen(&self) -> Position {
        self.position().seen_by(Some(self.position().turn()))
    }

    pub(super) fn make(&mut self, step: &Move) -> Result<(), Illegal> {
        self.game.play(step)
    }

    fn seat(&self, seat: Option<u32>) -> PyResult<Seat> {
        let seat = seat.map_or(self.position().turn(), Seat);
        if seat.0 >= self.position().players() {
            return Err(invalid(format_args!("there is no seat {seat}")));
        }
        Ok(seat)
    }

    fn read(&self, action: &Bound<'_, PyAny>) -> PyResult<Move> {
        if action.is_instance_of::<PyDict>() {
            return from_python(action);
        }
        self.layout.step(self.position(), action.extract::<i64>()? as f32).map_err(invalid)
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (players = 2, *, seed = None, farms = "modern", expansions = None, hand = 1, next_tile = false, deck = None))]
    fn new(
        players: u32,
        seed: Option<u64>,
        farms: &str,
        expansions: Option<&Bound<'_, PyAny>>,
        hand: i64,
        next_tile: bool,
        deck: Option<Names>,
    ) -> PyResult<Self> {
        let options = json!({"farms": farms, "hand": hand, "next_tile": next_tile});
        let options = from_json::<Options>(&options.to_string())?
            .with_expansions(expansions.map(from_python).transpose()?.unwrap_or_default());
        let names = match deck {
            Some(Names::Letters(letters)) => letters.chars().map(String::from).collect(),
            Some(Names::List(names)) => names,
            None => Vec::new(),
        };
        let first = names.iter().map(|it| from_json(&json!(it).to_string()));
        let first = first.collect::<PyResult<Vec<Tile>>>()?;
        let position = Position::new(players, options).map_err(invalid)?;
        Self::dealt(position, seed.unwrap_or_else(random_number), &first).map_err(invalid)
    }

    /// The position in a `view`, such as an `exec:` bot is sent, with the unseen tiles in a random order.
    #[staticmethod]
    #[pyo3(signature = (view, seed = None))]
    fn from_view(view: &Bound<'_, PyAny>, seed: Option<u64>) -> PyResult<Self> {
        Self::dealt(from_python(view)?, seed.unwrap_or_else(random_number), &[]).map_err(invalid)
    }

    /// The same position, with the tiles that the seat to move has not seen in a new order.
    #[pyo3(signature = (seed = None))]
    fn copy(&mut self, seed: Option<u64>) -> PyResult<Self> {
        let seed = seed.unwrap_or_else(|| self.dice.unit().to_bits());
        Ok(Self { layout: self.layout, ..Self::dealt(self.seen(), seed, &[]).map_err(invalid)? })
    }

    /// Pickles the position, and not the order of the unseen tiles.
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyAny>,))> {
        Ok((py.get_type::<Self>().getattr("from_view")?, (self.view(py, None)?,)))
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    /// The actions of all distinct legal moves.
    fn legal(&self) -> Vec<usize> {
        let mut actions = Vec::new();
        self.layout.each_legal(self.position(), |action| actions.push(action));
        actions
    }

    /// Plays an action or a move, and draws the next tile. `ValueError` names the rule that it breaks.
    fn play(&mut self, action: &Bound<'_, PyAny>) -> PyResult<()> {
        let step = self.read(action)?;
        self.make(&step).map_err(|rule| {
            let number = self.position().tiles().count();
            invalid(format_args!("move {number}, {}, is illegal: {rule}", json!(step)))
        })
    }

    /// The mean final scores of so many random games from here, each with the unseen tiles in a new order.
    #[pyo3(signature = (times = 1))]
    fn play_out(&mut self, py: Python<'_>, times: u32) -> PyResult<Vec<f64>> {
        if times == 0 {
            return Err(invalid("times is 1 or more"));
        }
        let mut totals = vec![0.0; self.position().scores().len()];
        for round in 0..times {
            let mut end = self.seen();
            if !end.is_over() {
                end.play_out(&mut self.dice).map_err(invalid)?;
            }
            totals.iter_mut().zip(end.scores()).for_each(|(sum, &it)| *sum += f64::from(it));
            if round % 4096 == 4095 {
                py.check_signals()?;
            }
        }
        Ok(totals.into_iter().map(|sum| sum / f64::from(times)).collect())
    }

    /// The move that an action stands for, as a dict.
    fn move_of<'py>(&self, action: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        to_python(action.py(), &self.read(action)?)
    }

    /// The action of a legal move in any spelling.
    fn action_of(&self, r#move: &Bound<'_, PyAny>) -> PyResult<usize> {
        self.layout.action(self.position(), &self.read(r#move)?).map_err(invalid)
    }

    /// The observation and the action mask of a seat: by default, of the one to move.
    #[pyo3(signature = (seat = None))]
    fn observe<'py>(&self, py: Python<'py>, seat: Option<u32>) -> PyResult<Bound<'py, PyDict>> {
        let (seat, shape) = (self.seat(seat)?, self.layout.shape());
        let values: Flat<f32> = PyArray1::zeros(py, shape.values(), false);
        let mask: Flat<i8> = PyArray1::zeros(py, shape.mask, false);
        let (mut to_values, mut to_mask) = (values.readwrite(), mask.readwrite());
        arrays::write(
            self.layout,
            self.position(),
            seat,
            to_values.as_slice_mut()?,
            to_mask.as_slice_mut()?,
        );
        let observation = PyDict::new(py);
        observation.set_item(pyo3::intern!(py, "observation"), &values)?;
        observation.set_item(pyo3::intern!(py, "action_mask"), &mask)?;
        Ok(observation)
    }

    /// The position as a dict, as an `exec:` bot is sent it at a seat: by default, at the one to move.
    #[pyo3(signature = (seat = None))]
    fn view<'py>(&self, py: Python<'py>, seat: Option<u32>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.position().seen_by(Some(self.seat(seat)?)))
    }

    /// The seat to move.
    #[getter]
    fn turn(&self) -> u32 {
        self.position().turn().0
    }

    /// The name of the tile that has been drawn. A hand of three has none.
    #[getter]
    fn tile(&self) -> Option<String> {
        self.position().hand().map(|tile| tile.to_string())
    }

    /// Whether the final scoring has been done.
    #[getter]
    fn is_over(&self) -> bool {
        self.position().is_over()
    }

    /// The score of each seat.
    #[getter]
    fn scores(&self) -> Vec<u32> {
        self.position().scores().into()
    }

    /// The score of each seat if the game ended now.
    #[getter]
    fn projected_scores(&self) -> Vec<u32> {
        self.position().projected()[..self.position().scores().len()].into()
    }
}

/// A Python function from a [`Game`] to an action or a move.
pub struct OnlinePolicy(pub Py<PyAny>, pub Layout);

impl Bot<Carcassonne> for OnlinePolicy {
    fn decide(&mut self, turn: &Turn<'_, Carcassonne>) -> Result<Decision<Move>, BotError> {
        let game = Game::dealt(turn.view.clone(), random_number(), &[]).map_err(BotError::new)?;
        let game = if self.1 == Layout::Base { game } else { Game { layout: self.1, ..game } };
        Python::attach(|py| {
            let step = self.0.bind(py).call1((game.clone(),)).and_then(|it| game.read(&it));
            step.map(Decision::new).map_err(|error| failure(py, &error))
        })
    }
}
