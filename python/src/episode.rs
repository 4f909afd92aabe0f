//! The trait of one match whose seats are held by learners and built-in bots.

use pyo3::PyResult;

/// How a learner stands after a step.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    /// The sum of its rewards, and some constant.
    pub earned: f64,
    pub terminated: bool,
    pub truncated: bool,
}

/// Learners are numbered from 0, in the order of their seats.
pub trait Episode: Send {
    /// Begins a match, and plays on until the learners must act.
    fn reset(&mut self, seed: u64) -> PyResult<()>;

    /// Plays the learners' actions, and on until they must act again. Gives the rule that an action broke,
    /// if that has ended the match.
    fn step(&mut self, actions: &[f32]) -> PyResult<Option<String>>;

    /// Writes what a learner knows into arrays of zeros.
    fn observe(&self, learner: usize, values: &mut [f32], mask: &mut [i8]) -> Standing;

    /// What a learner knows, as an `exec:` bot would be sent it.
    fn view(&self, learner: usize) -> serde_json::Value;

    /// The scores, and whatever else is told at the end or drawn.
    fn summary(&self) -> serde_json::Value;

    /// Has the next step take this JSON in place of a learner's action.
    fn order(&mut self, _learner: usize, _input: &str) -> PyResult<()> {
        Err(crate::convert::invalid("this game takes no orders"))
    }
}

/// The error for a name that is no built-in bot's.
pub fn no_bot(game: &str, name: &str, known: &str) -> pyo3::PyErr {
    crate::convert::invalid(format_args!("{game} has no bot {name:?}; there are {known}"))
}
