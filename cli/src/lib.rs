//! Bastide's command line, for any game: `serve`, `match`, `bot`, `tournament`, `export`, `sql`,
//! `types`, `admin`, `nodes`, `backup` and `restore`. A [`Cli`] is handed a [`Plugin`] for each game.
//! The modules are for the subcommands that a program adds.
//!
//! ```no_run
//! use bastide_cli::{Cli, Plugin};
//! # use bastide_testkit::well::Well;
//!
//! fn main() -> std::process::ExitCode {
//!     Cli::new("well", "1.0.0").game(Plugin::<Well>::turn_based()).run()
//! }
//! ```

mod commands;
pub mod csv_table;
pub mod decimal;
pub mod files;
mod game;
pub mod model_files;
pub mod output;
mod play;
mod process;
mod program;
pub mod storage;

pub use bastide_server::imports;
pub use commands::types::{parse_states, read_corpus};
pub use game::{BotFactory, Outcome, Plugin, StoredMatch};
pub use play::{Flow, SimulatedNetwork, Traffic, parse_address, parse_option};
pub use process::{raise_file_limit, stop_signal};
pub use program::Cli;
