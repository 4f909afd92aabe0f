//! What the benchmarks share: servers and databases to measure, clients to load them, and figures.

pub mod city;
pub mod clients;
mod colyseus;
mod database;
pub mod duels;
pub mod history;
pub mod link;
mod metrics;
pub mod peer;
mod pinning;
pub mod population;
mod report;
mod server_process;
mod simulation;
mod usage;

use anyhow::Result;
use bastide_bots::motocross::Weights;
use bastide_urban::{Map, Scenario};
pub use colyseus::Colyseus;
pub use database::{Environment, ask};
pub use metrics::Metrics;
pub use pinning::on_one_core;
pub use report::{Report, estimate, quantile, quantile_ms, rounded};
pub use server_process::ServerProcess;
pub use simulation::Simulation;
pub use usage::Usage;

/// How the program reads what its user names, so that a benchmark takes the same names and files.
#[derive(Clone, Copy)]
pub struct Loaders {
    /// A town, a seed or a file.
    pub map: fn(&str) -> Result<Map>,
    /// A built-in scenario or a file.
    pub scenario: fn(&str) -> Result<Scenario>,
    /// A file from `train rider`.
    pub weights: fn(&std::path::Path) -> Result<Weights>,
}
