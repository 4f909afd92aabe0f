//! Any program that reads and writes JSON lines, as a bot.

use std::{
    ffi::OsStr,
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

use bastide_protocol::{Game, MatchInfo, Seat, motion::RealTime};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Bot, BotError, Decision, Driver, Turn};

const LINE_BYTES: u64 = 64 * 1024;
/// How much of a bad answer is quoted.
const QUOTED_CHARS: usize = 120;
/// The longest wait for an input, which leaves a program time to start.
const TICK: Duration = Duration::from_secs(8);
/// The time that a program has to exit by itself.
const EXIT: Duration = Duration::from_secs(1);

/// Whether a variable of the environment may open the database or an account, and so is no bot's
/// business. The names are ours, libpq's, and those of Postgres's Docker image.
fn is_credential(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    let prefixes = ["BASTIDE_TOKEN", "DATABASE_URL", "POSTGRES_", "PGPASS", "PGSSL", "PGSERVICE"];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
        || ["PGUSER", "PGHOST", "PGHOSTADDR", "PGPORT", "PGDATABASE"].contains(&&*name)
}

/// Runs a program for one seat of one match. After a failure it runs the program anew, because
/// there is no telling which turn its next line would answer.
pub struct Exec {
    words: Vec<String>,
    process: Option<Process>,
    /// The `start` message, for every new process.
    start: Option<Value>,
}

/// Each pipe has a thread, so that neither a deaf nor a silent program can hold the runner.
struct Process {
    child: Child,
    input: Option<SyncSender<String>>,
    output: Receiver<Vec<u8>>,
}

impl Exec {
    /// Starts `command`. It is split into words as a shell would, but no shell runs it.
    pub fn new(command: &str) -> Result<Self, BotError> {
        let words = shlex::split(command)
            .ok_or_else(|| BotError::new(format_args!("{command:?} has an open quote")))?;
        Ok(Self { process: Some(Process::spawn(&words)?), words, start: None })
    }

    /// The `start` message, which is the first that a program at `seat` is sent.
    pub fn greeting(info: &MatchInfo, seat: Seat) -> Value {
        json!({
            "type": "start", "version": 1, "game": info.game, "match": info.id,
            "seat": seat, "players": info.seats.len(), "options": info.options,
        })
    }

    fn greet(&mut self, info: &MatchInfo, seat: Seat) {
        let start = Self::greeting(info, seat);
        self.process.iter().for_each(|process| process.tell(&start));
        self.start = Some(start);
    }

    fn part(&mut self, info: &MatchInfo) {
        let Some(mut process) = self.process.take() else { return };
        let (scores, ranks): (Vec<_>, Vec<_>) =
            info.seats.iter().map(|it| (it.score, it.rank)).unzip();
        process
            .tell(&json!({"type": "end", "status": info.status, "scores": scores, "ranks": ranks}));
        process.exit(EXIT);
    }

    /// The program's answer. `read` gives what is wrong with one, as the end of a sentence.
    fn ask<T>(
        &mut self,
        message: &impl Serialize,
        time: Duration,
        read: impl FnOnce(Value) -> Result<T, String>,
    ) -> Result<T, BotError> {
        let (process, line) = self.exchange(message, time)?;
        let answer = parse(&line).and_then(read).map_err(|why| {
            let quoted: String =
                String::from_utf8_lossy(&line).trim().chars().take(QUOTED_CHARS).collect();
            let cause = why.split(" (").next().unwrap_or_default();
            BotError::new(format_args!("its answer {quoted:?} {why}"))
                .in_public(format!("its answer {cause}"))
        })?;
        self.process = Some(process);
        Ok(answer)
    }

    fn exchange(
        &mut self,
        message: &impl Serialize,
        time: Duration,
    ) -> Result<(Process, Vec<u8>), BotError> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => Process::spawn(&self.words)
                .inspect(|new| self.start.iter().for_each(|it| new.tell(it)))?,
        };
        process.tell(message);
        match process.output.recv_timeout(time) {
            Ok(line) => Ok((process, line)),
            Err(RecvTimeoutError::Timeout) => Err(BotError::new(format_args!(
                "it gave no line in {} ms (does it flush its output?)",
                time.as_millis()
            ))),
            Err(RecvTimeoutError::Disconnected) => {
                Err(BotError::new(match process.exit(EXIT.min(time)) {
                    Some(status) => format!("it ended before it answered ({status})"),
                    None => "it closed its output".into(),
                }))
            }
        }
    }
}

/// An answer that comes with reasons.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Explained<C> {
    command: C,
    reasons: Option<String>,
}

fn parse(line: &[u8]) -> Result<Value, String> {
    if line.len() as u64 >= LINE_BYTES {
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
    fn start(&mut self, info: &MatchInfo, seat: Seat) {
        self.greet(info, seat);
    }

    fn decide(&mut self, turn: &Turn<'_, G>) -> Result<Decision<G::Command>, BotError> {
        let deadline_ms = turn.time.as_millis() as u64;
        let message = json!({"type": "turn", "view": turn.view, "legal": turn.legal, "deadline_ms": deadline_ms});
        self.ask(&message, turn.time, |answer| choice::<G>(answer, turn.legal))
    }

    fn end(&mut self, info: &MatchInfo) {
        self.part(info);
    }
}

impl<G: RealTime> Driver<G> for Exec {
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
        self.ask(&Message { view: observation }, TICK, read)
    }

    fn end(&mut self, info: &MatchInfo) {
        self.part(info);
    }
}

impl Process {
    fn spawn(words: &[String]) -> Result<Self, BotError> {
        let (program, arguments) =
            words.split_first().ok_or_else(|| BotError::new("the command is empty"))?;
        let failed = |why: std::io::Error| {
            BotError::new(format_args!("cannot run {program:?}: {why}"))
                .in_public("it cannot be run")
        };
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| is_credential(name)) {
            command.env_remove(name);
        }
        let child = command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(failed)?;
        let ((input, to_write), (to_read, output)) =
            (mpsc::sync_channel::<String>(4), mpsc::sync_channel(4));
        let mut process = Self { child, input: Some(input), output };
        if let (Some(mut stdin), Some(stdout)) =
            (process.child.stdin.take(), process.child.stdout.take())
        {
            let write =
                move || to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes()));
            let read = move || {
                let mut stdout = BufReader::new(stdout);
                loop {
                    let mut line = Vec::new();
                    let bytes = (&mut stdout).take(LINE_BYTES).read_until(b'\n', &mut line);
                    let is_blank = line.trim_ascii().is_empty();
                    if !bytes.is_ok_and(|bytes| bytes > 0)
                        || (!is_blank && to_read.send(line).is_err())
                    {
                        return;
                    }
                }
            };
            thread::Builder::new().spawn(write).map_err(failed)?;
            thread::Builder::new().spawn(read).map_err(failed)?;
        }
        Ok(process)
    }

    /// If the program has stopped reading, its silence or its exit is what gets reported.
    fn tell(&self, message: &impl Serialize) {
        if let (Some(input), Ok(line)) = (&self.input, serde_json::to_string(message)) {
            let _ = input.try_send(line + "\n");
        }
    }

    /// Closes the program's input, and waits up to `time` for it to exit.
    fn exit(&mut self, time: Duration) -> Option<std::process::ExitStatus> {
        self.input = None;
        let deadline = Instant::now() + time;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
