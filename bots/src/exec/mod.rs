//! Runs any program that reads and writes JSON lines as a bot.

mod children;
mod process;

use std::time::{Duration, Instant};

use bastide_netcode::RealTime;
use bastide_protocol::{Game, MatchInfo, Seat};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Value, json};

use self::process::{LINE_BYTES, Process, Silence};
use crate::{Bot, BotError, Decision, Driver, Turn};

/// How much of a bad answer is quoted.
const QUOTED_CHARS: usize = 120;
/// The longest wait for an input.
const TICK: Duration = Duration::from_secs(8);
/// How long a program that has closed its output is waited for, to learn its exit status.
const STATUS_WAIT: Duration = Duration::from_secs(1);

/// Runs a program for one seat of one match. After a failure it runs the program anew, because
/// there is no telling which turn its next line would answer.
pub struct Exec {
    words: Vec<String>,
    process: Option<Process>,
    /// The `start` message, for every new process.
    start: Option<Value>,
    load_time: Duration,
    exit_time: Duration,
    has_warned_of_stale_lines: bool,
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
        Ok(Self {
            process: Some(Process::spawn(&words)?),
            words,
            start: None,
            load_time: Self::LOAD_TIME,
            exit_time: Self::EXIT_TIME,
            has_warned_of_stale_lines: false,
        })
    }

    /// The same, with other times to load and to exit.
    pub fn with_times(self, load_time: Duration, exit_time: Duration) -> Self {
        Self { load_time, exit_time, ..self }
    }

    /// The `start` message, which is the first that a program at `seat` is sent.
    pub fn greeting(info: &MatchInfo, seat: Seat) -> Value {
        let players = if info.open { info.seats.len() } else { info.size as usize };
        json!({
            "type": "start", "version": 1, "game": info.game, "match": info.id,
            "seat": seat, "players": players, "options": info.options,
        })
    }

    fn greet(&mut self, info: &MatchInfo, seat: Seat) {
        if self.start.is_none() {
            let start = self.start.insert(Self::greeting(info, seat));
            self.process.iter_mut().for_each(|process| process.send(start));
        }
    }

    fn await_loading(&mut self, upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError> {
        upcoming.into_iter().for_each(|(info, seat)| self.greet(info, seat));
        let Some(process) = &mut self.process else { return Ok(()) };
        match process.await_reading(process.began + self.load_time) {
            Err(Silence::Timeout) => Err(BotError::new(format_args!(
                "{:?} did not read its input within {} ms; --load-ms gives it longer",
                self.words.join(" "),
                self.load_time.as_millis()
            ))),
            Err(why) if upcoming.is_none() => Err(explain(why, process, STATUS_WAIT)),
            // Its first turn will tell what has become of it, and the match will not count.
            _ => Ok(()),
        }
    }

    fn part(&mut self, info: &MatchInfo) {
        let Some(mut process) = self.process.take() else { return };
        // One that was started anew and is still loading has nothing to save.
        if !process.has_answered && process.await_reading(Instant::now()).is_err() {
            return;
        }
        let (scores, ranks): (Vec<_>, Vec<_>) =
            info.seats.iter().map(|it| (it.score, it.rank)).unzip();
        process
            .send(&json!({"type": "end", "status": info.status, "scores": scores, "ranks": ranks}));
        if process.exit(self.exit_time).is_none() {
            tracing::warn!(
                "{:?} is killed: it has not exited {} ms after `end`; --exit-ms gives it longer",
                self.words.join(" "),
                self.exit_time.as_millis()
            );
        }
    }

    fn restart(&self) -> Result<Process, BotError> {
        let mut process = Process::spawn(&self.words)?;
        self.start.iter().for_each(|start| process.send(start));
        Ok(process)
    }

    /// The program's answer to `message`, which is given the time that is left. `read` gives what
    /// is wrong with an answer, as the end of a sentence.
    fn ask<M: Serialize, T>(
        &mut self,
        time: Duration,
        message: impl FnOnce(Duration) -> M,
        read: impl FnOnce(Value) -> Result<T, String>,
    ) -> Result<T, BotError> {
        let deadline = Instant::now() + time;
        let mut process = self.process.take().map_or_else(|| self.restart(), Ok)?;
        let reading = process.await_reading(deadline);
        self.warn_of_extra_line(process.take_lines().first());
        let is_loading = !process.has_answered && process.began.elapsed() < self.load_time;
        if is_loading && reading == Err(Silence::Timeout) {
            self.process = Some(process);
            let time = time.as_millis();
            return Err(BotError::new(format!(
                "it gave no line in {time} ms: it is still loading"
            )));
        }
        let line = reading.and_then(|()| {
            process.send(&message(deadline.saturating_duration_since(Instant::now())));
            let first = process.answer(deadline)?;
            Ok(self.skip_debugging(first, &mut process, deadline))
        });
        let answer = line.map_err(|why| explain(why, &mut process, time)).and_then(|line| {
            parse(&line).and_then(read).map_err(|why| {
                let cause = why.split(" (").next().unwrap_or_default();
                BotError::new(format_args!("its answer {:?} {why}", quote(&line)))
                    .in_public(format!("its answer {cause}"))
            })
        });
        self.process = match answer {
            Ok(_) => Some(process),
            Err(_) => {
                drop(process);
                // At once, so that it loads while the others think.
                self.restart().ok()
            }
        };
        answer
    }

    /// A line that is not JSON is no answer, if one that is follows before the program reads again.
    fn skip_debugging(
        &mut self,
        first: Vec<u8>,
        process: &mut Process,
        deadline: Instant,
    ) -> Vec<u8> {
        let is_json = |line: &Vec<u8>| serde_json::from_slice::<IgnoredAny>(line).is_ok();
        if first.len() >= LINE_BYTES || is_json(&first) {
            return first;
        }
        let _ = process.await_reading(deadline);
        let Some(answer) = process.take_lines().into_iter().find(is_json) else { return first };
        self.warn_of_extra_line(Some(&first));
        answer
    }

    fn warn_of_extra_line(&mut self, line: Option<&Vec<u8>>) {
        if let Some(line) = line.filter(|_| !self.has_warned_of_stale_lines) {
            self.has_warned_of_stale_lines = true;
            tracing::warn!(
                "{:?} printed an extra line, which answers no turn and is ignored: {:?}. Print one \
                 line for each turn, and anything else to standard error",
                self.words.join(" "),
                quote(line)
            );
        }
    }
}

fn quote(line: &[u8]) -> String {
    String::from_utf8_lossy(line).trim().chars().take(QUOTED_CHARS).collect()
}

fn explain(silence: Silence, process: &mut Process, time: Duration) -> BotError {
    BotError::new(match silence {
        Silence::Timeout => {
            format!("it gave no line in {} ms (does it flush its output?)", time.as_millis())
        }
        Silence::Closed => match process.exit(STATUS_WAIT.min(time)) {
            Some(status) => format!("it ended before it answered ({status})"),
            None => "it closed its output".into(),
        },
        Silence::Flood => format!(
            "what it printed before reading its turn is longer than {LINE_BYTES} bytes; print \
             anything but answers to standard error"
        ),
    })
}

/// An answer that comes with reasons.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Explained<C> {
    command: C,
    reasons: Option<String>,
}

fn parse(line: &[u8]) -> Result<Value, String> {
    if line.len() >= LINE_BYTES {
        return Err(format!("is longer than {LINE_BYTES} bytes"));
    }
    let not_json = |why| format!("is not JSON ({why}); print anything else to standard error");
    serde_json::from_slice(line).map_err(not_json)
}

fn choice<G: Game>(answer: Value, legal: &[G::Command]) -> Result<Decision<G::Command>, String> {
    let decision = match answer.get("command") {
        Some(_) => Explained::deserialize(answer)
            .map(|it| Decision { command: it.command, reasons: it.reasons }),
        None => Deserialize::deserialize(answer).map(Decision::new),
    };
    match decision {
        Ok(decision) if legal.contains(&decision.command) => Ok(decision),
        Ok(_) => Err("is not one of `legal`".into()),
        Err(why) => Err(format!("is not one of `legal` ({why})")),
    }
}

impl<G: Game> Bot<G> for Exec {
    fn load(&mut self, upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError> {
        self.await_loading(upcoming)
    }
    fn start(&mut self, info: &MatchInfo, seat: Seat) {
        self.greet(info, seat);
    }

    fn decide(&mut self, turn: &Turn<'_, G>) -> Result<Decision<G::Command>, BotError> {
        let message = |left: Duration| {
            let deadline_ms = left.as_millis() as u64;
            json!({"type": "turn", "view": turn.view, "legal": turn.legal, "deadline_ms": deadline_ms})
        };
        self.ask(turn.time, message, |answer| choice::<G>(answer, turn.legal))
    }

    fn end(&mut self, info: &MatchInfo) {
        self.part(info);
    }
}

impl<G: RealTime> Driver<G> for Exec {
    fn load(&mut self, upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError> {
        self.await_loading(upcoming)
    }
    fn start(&mut self, info: &MatchInfo, seat: Seat, _options: &G::Options) {
        self.greet(info, seat);
    }

    fn drive(&mut self, observation: &G::Observation) -> Result<G::Input, BotError> {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "tick")]
        struct Message<'a, V> {
            view: &'a V,
        }
        let read =
            |answer| Deserialize::deserialize(answer).map_err(|why| format!("is no input ({why})"));
        self.ask(TICK, |_| Message { view: observation }, read)
    }

    fn end(&mut self, info: &MatchInfo) {
        self.part(info);
    }
}
