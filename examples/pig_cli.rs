//! Pig with Bastide's whole command line, and a bot of its own. See `docs/games.md`.
//!
//! `cargo run --example pig_cli -- tournament pig --bots random,careful`

#[path = "pig.rs"]
#[expect(dead_code, reason = "only its rules are used")]
mod pig;

use std::process::ExitCode;

use bastide_bots::{Bot, BotError, Contestant, Decision, Turn};
use bastide_cli::{Cli, Plugin};
use pig::{Command, Pig};

/// Holds once the pot has 20 points.
struct Careful;

impl Bot<Pig> for Careful {
    fn decide(&mut self, turn: &Turn<'_, Pig>) -> Result<Decision<Command>, BotError> {
        Ok(Decision::new(if turn.view.pot < 20 { Command::Roll } else { Command::Hold }))
    }
}

fn main() -> ExitCode {
    let pig = Plugin::<Pig>::turn_based().bot("careful", |_| Ok(Contestant::bot(Careful)));
    Cli::new("pig", env!("CARGO_PKG_VERSION")).game(pig).run()
}
