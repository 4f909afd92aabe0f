//! Runs any program that reads and writes JSON lines as a bot.

mod children;
mod process;
mod program;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bastide_netcode::RealTime;
use bastide_protocol::{Game, MatchId, MatchInfo, Seat};
use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::{
    process::Process,
    program::{Launch, Program},
};
use crate::{Bot, BotError, Decision, Driver, Turn};

/// The longest wait for an input.
const TICK: Duration = Duration::from_secs(8);

/// Runs a program for one seat of one match. If the program says that it plays many matches, one copy of
/// it serves this seat and all [others](Self::for_another_seat), a message at a time.
pub struct Exec {
    /// The first copy of the program, until that turns out to play only one match.
    program: Arc<Mutex<Program>>,
    is_own: bool,
    launch: Launch,
    start: Option<Start>,
}

/// What each new process is told of the seat.
struct Start {
    address: Address,
    greeting: Value,
    map: Option<Box<dyn Fn() -> Option<Value> + Send + Sync>>,
    /// The [`Program::restarts`] at which the greeting, and the map, were last sent.
    sent: [Option<u32>; 2],
}

/// Which seat a message is about.
#[derive(Clone, Copy, Serialize)]
struct Address {
    r#match: MatchId,
    seat: Seat,
}

#[derive(Serialize)]
struct Message<B> {
    r#type: &'static str,
    /// Only a program that plays many matches needs it.
    #[serde(flatten)]
    address: Option<Address>,
    #[serde(flatten)]
    body: B,
}

impl Start {
    fn message<B>(&self, program: &Program, r#type: &'static str, body: B) -> Message<B> {
        Message { r#type, address: program.plays_many().then_some(self.address), body }
    }

    /// Tells the program's process what it has not been told yet.
    fn send(&mut self, program: &mut Program) -> Result<(), BotError> {
        let now = Some(program.restarts);
        if self.sent[0] != now {
            program.running()?.send(&self.greeting);
            self.sent[0] = now;
        }
        let is_wanted = self.sent[1] != now && program.hello.is_some_and(|it| it.map);
        if let Some(map) = self.map.as_ref().filter(|_| is_wanted).and_then(|make| make()) {
            let message = self.message(program, "map", map);
            program.running()?.send(&message);
            self.sent[1] = now;
        }
        Ok(())
    }
}

impl Exec {
    /// The default time for a program to begin reading its input.
    pub const LOAD_TIME: Duration = Duration::from_secs(120);
    /// The default time for a program to save and exit after `end`.
    pub const EXIT_TIME: Duration = Duration::from_secs(30);

    /// Starts `command`. It is split into words as a shell would, but no shell runs it.
    pub fn new(command: &str) -> Result<Self, BotError> {
        let words = shlex::split(command).ok_or_else(|| {
            BotError::new(format_args!("{command:?} has an open quote, or ends in a backslash"))
        })?;
        let (process, load_time, exit_time) =
            (Process::spawn(&words)?, Self::LOAD_TIME, Self::EXIT_TIME);
        let launch = Launch { command: command.into(), words, load_time, exit_time };
        let program = Arc::new(Mutex::new(Program::new(launch.clone(), Some(process), None)));
        Ok(Self { program, is_own: false, launch, start: None })
    }

    /// The same, with other times to load and to exit.
    pub fn with_times(mut self, load_time: Duration, exit_time: Duration) -> Self {
        (self.launch.load_time, self.launch.exit_time) = (load_time, exit_time);
        self.program.lock().launch = self.launch.clone();
        self
    }

    /// The same program for one more seat. Ask it of one that plays no seat itself.
    pub fn for_another_seat(&self) -> Self {
        Self {
            program: self.program.clone(),
            is_own: false,
            launch: self.launch.clone(),
            start: None,
        }
    }

    /// The `start` message, which is the first that a program at `seat` is sent.
    pub fn greeting(info: &MatchInfo, seat: Seat) -> Value {
        let players = if info.open { info.seats.len() } else { info.size as usize };
        json!({
            "type": "start", "version": 1, "game": info.game, "match": info.id,
            "seat": seat, "players": players, "options": info.options,
        })
    }

    fn seat(&mut self, info: &MatchInfo, seat: Seat) -> &mut Start {
        self.start.get_or_insert_with(|| Start {
            address: Address { r#match: info.id, seat },
            greeting: Self::greeting(info, seat),
            map: None,
            sent: [None; 2],
        })
    }

    /// Learns from the program's first copy whether it is shared. If not, this seat gets one of its own.
    fn find_program(&mut self, deadline: Option<Instant>) -> Result<(), BotError> {
        if self.is_own {
            return Ok(());
        }
        let mut first = lock(&self.program, deadline)?;
        if first.hello.is_none() {
            first.await_hello(deadline)?;
        }
        if !first.plays_many() {
            let own = Program::new(self.launch.clone(), first.process.take(), first.hello);
            drop(first);
            (self.program, self.is_own) = (Arc::new(Mutex::new(own)), true);
        }
        Ok(())
    }

    fn await_loading(&mut self, upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError> {
        self.find_program(None)?;
        upcoming.map(|(info, seat)| self.seat(info, seat));
        let mut program = self.program.lock();
        self.start.iter_mut().try_for_each(|start| start.send(&mut program))?;
        program.await_loading(upcoming.is_none())
    }

    fn part(&mut self, info: &MatchInfo) {
        let mut program = self.program.lock();
        let restarts = program.restarts;
        let is_known = |start: &&Start| start.sent[0] == Some(restarts);
        let Some(start) = self.start.as_ref().filter(is_known).filter(|_| program.has_loaded())
        else {
            return;
        };
        let (scores, ranks): (Vec<_>, Vec<_>) =
            info.seats.iter().map(|it| (it.score, it.rank)).unzip();
        let result = json!({"status": info.status, "scores": scores, "ranks": ranks});
        let message = start.message(&program, "end", result);
        program.process.iter_mut().for_each(|process| process.send(&message));
        if self.is_own {
            program.close();
        }
    }

    /// The program's answer to a message, whose `body` is given the time that is left.
    fn ask<B: Serialize, T>(
        &mut self,
        (kind, time): (&'static str, Duration),
        body: impl FnOnce(Duration) -> B,
        read: impl FnOnce(Value) -> Result<T, String>,
    ) -> Result<T, BotError> {
        let deadline = Instant::now() + time;
        let left = || deadline.saturating_duration_since(Instant::now());
        self.find_program(Some(deadline))?;
        let mut program = lock(&self.program, Some(deadline))?;
        self.start.iter_mut().try_for_each(|start| start.send(&mut program))?;
        let address = self.start.as_ref().filter(|_| !self.is_own).map(|start| start.address);
        let message = || Message { r#type: kind, address, body: body(left()) };
        // A shared program is not restarted for the time that it spent on other seats.
        let answer = program.ask(if self.is_own { left() } else { time }, message, read);
        // After a failure it starts at once, so that it loads while the others think.
        let _ = self.start.iter_mut().try_for_each(|start| start.send(&mut program));
        answer
    }
}

fn lock(
    program: &Mutex<Program>,
    deadline: Option<Instant>,
) -> Result<MutexGuard<'_, Program>, BotError> {
    let guard = deadline.map_or_else(|| Some(program.lock()), |it| program.try_lock_until(it));
    guard.ok_or_else(|| BotError::new("it is still loading, or busy with its other matches"))
}

/// An answer that comes with reasons.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Explained<C> {
    command: C,
    reasons: Option<String>,
}

/// The rules say later whether it is legal, and if not why.
fn choice<G: Game>(answer: Value) -> Result<Decision<G::Command>, String> {
    let decision = match answer.get("command") {
        Some(_) => Explained::deserialize(answer)
            .map(|it| Decision { command: it.command, reasons: it.reasons }),
        None => Deserialize::deserialize(answer).map(Decision::new),
    };
    decision.map_err(|why| format!("is not one of `legal` ({why})"))
}

impl<G: Game> Bot<G> for Exec {
    fn load(&mut self, upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError> {
        self.await_loading(upcoming)
    }
    fn start(&mut self, info: &MatchInfo, seat: Seat) {
        self.seat(info, seat);
    }

    fn decide(&mut self, turn: &Turn<'_, G>) -> Result<Decision<G::Command>, BotError> {
        let body = |left: Duration| json!({"view": turn.view, "legal": turn.legal, "deadline_ms": left.as_millis() as u64});
        self.ask(("turn", turn.time), body, choice::<G>)
    }

    fn end(&mut self, info: &MatchInfo) {
        self.part(info);
    }
}

impl<G: RealTime> Driver<G> for Exec {
    fn load(&mut self, upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError> {
        self.await_loading(upcoming)
    }
    fn start(&mut self, info: &MatchInfo, seat: Seat, options: &G::Options) {
        let options = options.clone();
        self.seat(info, seat).map = Some(Box::new(move || G::map(&options)));
    }

    fn drive(&mut self, observation: &G::Observation) -> Result<G::Input, BotError> {
        #[derive(Serialize)]
        struct Body<'a, V> {
            view: &'a V,
        }
        let read =
            |answer| Deserialize::deserialize(answer).map_err(|why| format!("is no input ({why})"));
        self.ask(("tick", TICK), |_| Body { view: observation }, read)
    }

    fn end(&mut self, info: &MatchInfo) {
        self.part(info);
    }
}
