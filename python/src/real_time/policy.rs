//! Lets a Python function steer a seat of a real-time match on a server.

use bastide_bots::{BotError, Driver};
use bastide_protocol::{MatchInfo, Seat};
use numpy::{IntoPyArray, PyReadonlyArrayDyn};
use pyo3::prelude::*;

use super::Arrays;
use crate::convert::{failure, from_json, invalid};

/// The function takes an observation, its mask and the game's model. It gives an action, or an input as JSON.
pub struct OnlinePolicy<G: Arrays> {
    function: Py<PyAny>,
    options: Option<G::Options>,
}

impl<G: Arrays> OnlinePolicy<G> {
    pub fn new(function: Py<PyAny>) -> Self {
        Self { function, options: None }
    }
}

impl<G: Arrays> Driver<G> for OnlinePolicy<G> {
    fn start(&mut self, _info: &MatchInfo, _seat: Seat, options: &G::Options) {
        self.options = Some(options.clone());
    }

    fn drive(&mut self, seen: &G::Observation) -> Result<G::Input, BotError> {
        let options = self.options.as_ref().ok_or_else(|| BotError::new("it has not started"))?;
        let sensed = G::sensed(options, seen.clone());
        let (mut values, mut mask) = (vec![0.0; G::SHAPE.values()], vec![0; G::SHAPE.mask]);
        G::write(options, &sensed, &mut values, &mut mask);
        let ask = |py: Python<'_>| {
            let arguments =
                (values.into_pyarray(py), mask.into_pyarray(py), G::model(py, options)?);
            let answer = self.function.bind(py).call1(arguments)?;
            if let Ok(text) = answer.extract::<String>() {
                return from_json(&text);
            }
            let action = answer.extract::<PyReadonlyArrayDyn<f32>>()?.as_slice()?.to_vec();
            if action.len() != G::SHAPE.action {
                let (wanted, given) = (G::SHAPE.action, action.len());
                return Err(invalid(format_args!("an action has {wanted} numbers, not {given}")));
            }
            G::input_of(&sensed, &action).map_err(invalid)
        };
        Python::attach(|py| ask(py).map_err(|error| failure(py, &error)))
    }
}
