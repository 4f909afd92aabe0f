//! The `bastide` program: the command line with our three games and the benchmarks.

mod games;
mod train;

use bastide_bench::Loaders;
use games::{carcassonne, motocross, urban};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const LOADERS: Loaders = Loaders {
    map: urban::read_map,
    scenario: urban::read_scenario,
    weights: motocross::read_weights,
};

fn main() -> std::process::ExitCode {
    bastide_cli::Cli::new("bastide", env!("CARGO_PKG_VERSION"))
        .game(carcassonne::plugin())
        .commands(carcassonne::run)
        .game(motocross::plugin())
        .commands(motocross::run)
        .game(urban::plugin())
        .commands(urban::run)
        .commands(train::run)
        .commands(|command, storage| bastide_bench::run(command, storage, LOADERS))
        .run()
}
