//! A fourth game, hosted with no change to the server: the dice game Pig. See `docs/games.md`.
//!
//! `cargo run --example pig -- "python3 examples/pig.py 20" "python3 examples/pig.py 12"`

use std::path::Path;

use anyhow::Result;
use bastide_bots::{Contestant, Exec, Terms, attend};
use bastide_client::{Client, Trust};
use bastide_protocol::{Action, BotModel, Game, RuleError, Seat, Seating, Seed};
use bastide_server::{Config, Server};
use serde::{Deserialize, Serialize};

const GOAL: u32 = 100;

/// What a match's creator may choose: nothing yet.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Options {}

/// Each roll adds to the pot, but a one empties it and ends the turn. Holding banks it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Command {
    Roll,
    Hold,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Rolled(u32),
    Held,
}

/// What everyone may know.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Table {
    banked: Vec<u32>,
    turn: Seat,
    pub(crate) pot: u32,
    rolls: u64,
}

/// The whole truth. It cannot be serialised, so the seed cannot leak.
#[derive(Clone)]
pub(crate) struct Pig {
    table: Table,
    seed: Seed,
}

impl Game for Pig {
    const NAME: &str = "pig";
    const VERSION: u32 = 1;
    const ACTIONS: &[&str] = &["roll", "hold"];

    type Options = Options;
    type Command = Command;
    type Event = Event;
    type View = Table;

    fn seating(_: &Options) -> Result<Seating, RuleError> {
        Ok(Seating::fixed(2, 6))
    }

    fn new(_: &Options, seats: u32, seed: &Seed) -> Result<Self, RuleError> {
        let table = Table { banked: vec![0; seats as usize], turn: Seat(0), pot: 0, rolls: 0 };
        Ok(Self { table, seed: seed.clone() })
    }

    fn due(&self) -> Vec<Seat> {
        if self.is_over() { Vec::new() } else { vec![self.table.turn] }
    }

    fn legal(table: &Table, seat: Seat) -> Vec<Command> {
        match table.pot {
            _ if seat != table.turn => Vec::new(),
            0 => vec![Command::Roll],
            _ => vec![Command::Roll, Command::Hold],
        }
    }

    fn decide(&self, seat: Seat, command: &Command) -> Result<Event, RuleError> {
        match command {
            _ if seat != self.table.turn => Err(RuleError::new("it is not your turn")),
            Command::Roll => Ok(Event::Rolled(1 + self.seed.dice(self.table.rolls).below(6))),
            Command::Hold if self.table.pot == 0 => Err(RuleError::new("the pot is empty")),
            Command::Hold => Ok(Event::Held),
        }
    }

    fn fallback(&self, seat: Seat) -> Option<Command> {
        Self::legal(&self.table, seat).pop()
    }

    fn chance(&self) -> Option<Event> {
        None
    }

    fn apply(&mut self, event: &Event) -> Result<(), RuleError> {
        Self::observe(&mut self.table, event)
    }

    fn observe(table: &mut Table, event: &Event) -> Result<(), RuleError> {
        table.rolls += u64::from(matches!(event, Event::Rolled(_)));
        match event {
            Event::Rolled(1) => table.pot = 0,
            Event::Rolled(face) => table.pot += face,
            Event::Held => table.banked[table.turn.index()] += std::mem::take(&mut table.pot),
        }
        if table.pot == 0 {
            table.turn = Seat((table.turn.0 + 1) % table.banked.len() as u32);
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.table.banked.iter().any(|&points| points >= GOAL)
    }

    fn score(&self, seat: Seat) -> i64 {
        self.table.banked[seat.index()].into()
    }

    fn view(&self, _: Option<Seat>) -> Table {
        self.table.clone()
    }

    fn kind(event: &Event) -> &'static str {
        if matches!(event, Event::Held) { "hold" } else { "roll" }
    }

    fn actions(&self, event: &Event) -> Vec<Action> {
        vec![Action::new(self.table.turn, Self::kind(event))]
    }
}

/// Starts a server, with each of `programs` as a bot that takes challenges and queues.
pub async fn host(config: Config, data: &Path, programs: Vec<String>) -> Result<Server> {
    let server = Server::builder(config, data).game::<Pig>().start().await?;
    for (program, number) in programs.into_iter().zip(1..) {
        let trust = Trust::Fingerprint(server.fingerprint());
        let client = Client::connect(&server.address().to_string(), trust).await?;
        let token = server.house_token(&format!("Pig bot {number}")).await?;
        let model = BotModel { name: "exec".into(), version: "1".into() };
        let me = client.sign_in(&token, Some(model)).await?.player.id;
        let mut terms = Terms::default();
        terms.queue = true;
        let make = move || Exec::new(&program).map(Contestant::<Pig>::bot);
        tokio::spawn(async move { attend(&client, me, terms, make).await });
    }
    Ok(server)
}

#[tokio::main]
async fn main() -> Result<()> {
    tracing_subscriber::fmt().with_env_filter("warn,bastide=info").init();
    let programs = std::env::args().skip(1).collect();
    let server = host(Config::default(), Path::new("pig-data"), programs).await?;
    println!("{}/api/matches", server.url());
    tokio::signal::ctrl_c().await?;
    server.shut_down(None).await;
    Ok(())
}
