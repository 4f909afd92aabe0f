//! The rider that is driven by a neural network.

use bastide_motocross::{Input, Motocross, Observation};

use super::{Weights, features::features, network};
use crate::{BotError, Driver};

/// Rides by a small network, from the observation alone: it has no map and no memory. The default
/// has the shipped weights.
#[derive(Clone, Debug, Default)]
pub struct Neural {
    weights: Weights,
}

impl Neural {
    /// A rider with these weights.
    pub fn new(weights: Weights) -> Self {
        Self { weights }
    }
}

impl Driver<Motocross> for Neural {
    fn drive(&mut self, observation: &Observation) -> Result<Input, BotError> {
        Ok(network::to_input(network::answer(&self.weights.0, &features(observation))))
    }
}
