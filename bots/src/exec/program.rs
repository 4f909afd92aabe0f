//! One running copy of a bot's program: what it has said of itself, its answers, and its restarts.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::Value;

use super::process::{LINE_BYTES, Process, Silence};
use crate::BotError;

/// How much of a bad answer is quoted.
const QUOTED_CHARS: usize = 120;
/// How long a program that has closed its output is waited for, to learn its exit status.
const STATUS_WAIT: Duration = Duration::from_secs(1);

/// How a program is run.
#[derive(Clone)]
pub(super) struct Launch {
    /// As the user wrote it.
    pub command: String,
    pub words: Vec<String>,
    pub load_time: Duration,
    pub exit_time: Duration,
}

/// What a program may print before it first reads. One with a misspelt field is warned of as an extra line.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Hello {
    /// One copy plays all its seats.
    pub many_matches: bool,
    /// It wants the map after each `start`.
    pub map: bool,
}

impl Hello {
    fn read(line: &[u8]) -> Option<Self> {
        let mut value = parse(line).ok()?;
        value.as_object_mut()?.remove("type").filter(|it| it == "hello")?;
        Self::deserialize(value).ok()
    }
}

/// After a failure the program is run anew, because there is no telling which turn its next line would
/// answer.
pub(super) struct Program {
    pub launch: Launch,
    pub process: Option<Process>,
    /// How many processes it has had before this one.
    pub restarts: u32,
    /// `None` until it has first read its input.
    pub hello: Option<Hello>,
    /// Whether a seat has waited for it yet. Its time to load counts from then.
    is_used: bool,
    has_warned_of_stale_lines: bool,
}

impl Program {
    pub fn new(launch: Launch, process: Option<Process>, hello: Option<Hello>) -> Self {
        Self {
            launch,
            process,
            restarts: 0,
            hello,
            is_used: false,
            has_warned_of_stale_lines: false,
        }
    }

    pub fn plays_many(&self) -> bool {
        self.hello.is_some_and(|it| it.many_matches)
    }

    /// Its process, which is started if it has none.
    pub fn running(&mut self) -> Result<&mut Process, BotError> {
        let mut process =
            self.process.take().map_or_else(|| Process::spawn(&self.launch.words), Ok)?;
        if !std::mem::replace(&mut self.is_used, true) {
            process.began = Instant::now();
        }
        Ok(self.process.insert(process))
    }

    /// Waits until it first reads, or has failed to, and notes what it has said of itself. It is an error
    /// if it is still loading at `deadline`, or has used up its time to load.
    pub fn await_hello(&mut self, deadline: Option<Instant>) -> Result<(), BotError> {
        let (load_time, began) = (self.launch.load_time, Instant::now());
        let process = self.running()?;
        let loaded_by = process.began + load_time;
        if process.await_reading(deadline.unwrap_or(loaded_by).min(loaded_by))
            == Err(Silence::Timeout)
        {
            if Instant::now() < loaded_by {
                return Err(still_loading(began.elapsed()));
            }
            self.discard();
            return Err(self.too_slow_to_load());
        }
        self.hello = Some(process.take_line_if(Hello::read).unwrap_or_default());
        Ok(())
    }

    /// Waits until it has dealt with all that it was sent. With `is_strict`, one that has ended is an error.
    pub fn await_loading(&mut self, is_strict: bool) -> Result<(), BotError> {
        let deadline = Instant::now() + self.launch.load_time;
        let process = self.running()?;
        let error = match process.await_reading(deadline) {
            Err(Silence::Timeout) => self.too_slow_to_load(),
            Err(why) if is_strict => explain(why, process, STATUS_WAIT),
            // Its first turn will tell what has become of it, and the match will not count.
            _ => return Ok(()),
        };
        self.discard();
        Err(error)
    }

    fn too_slow_to_load(&self) -> BotError {
        BotError::new(format_args!(
            "{:?} did not read its input within {} ms; --load-ms gives it longer",
            self.launch.words.join(" "),
            self.launch.load_time.as_millis()
        ))
    }

    fn discard(&mut self) {
        (self.process, self.restarts) = (None, self.restarts + 1);
    }

    /// Whether it has anything to save. One that was started anew and is still loading has not.
    pub fn has_loaded(&mut self) -> bool {
        let is_up = |it: &mut Process| it.has_answered || it.await_reading(Instant::now()).is_ok();
        self.process.as_mut().is_some_and(is_up)
    }

    /// Closes its input, and gives it time to save and exit.
    pub fn close(&mut self) {
        let Launch { command, exit_time, .. } = &self.launch;
        if self.process.take().is_some_and(|mut process| process.exit(*exit_time).is_none()) {
            tracing::warn!(
                "exec:{command} is killed: it has not exited {} ms after `end`; --exit-ms gives it longer",
                exit_time.as_millis()
            );
        }
    }

    /// The answer to `message`, for which it has so much `time`. `read` gives what is wrong with an
    /// answer, as the end of a sentence.
    pub fn ask<M: Serialize, T>(
        &mut self,
        time: Duration,
        message: impl FnOnce() -> M,
        read: impl FnOnce(Value) -> Result<T, String>,
    ) -> Result<T, BotError> {
        let deadline = Instant::now() + time;
        let mut process =
            self.process.take().map_or_else(|| Process::spawn(&self.launch.words), Ok)?;
        let reading = process.await_reading(deadline);
        process.take_line_if(Hello::read);
        self.warn_of_extra_line(process.take_lines().first());
        let is_loading = !process.has_answered && process.began.elapsed() < self.launch.load_time;
        if is_loading && reading == Err(Silence::Timeout) {
            self.process = Some(process);
            return Err(still_loading(time));
        }
        let line = reading.and_then(|()| {
            process.send(&message());
            let mut first = process.answer(deadline)?;
            // Where there is no telling when a program reads, its hello may come this late.
            if cfg!(not(unix)) && Hello::read(&first).is_some() {
                first = process.answer(deadline)?;
            }
            Ok(self.skip_debugging(first, &mut process, deadline))
        });
        let answer = line.map_err(|why| explain(why, &mut process, time)).and_then(|line| {
            parse(&line).and_then(read).map_err(|why| {
                let cause = why.split(" (").next().unwrap_or_default();
                BotError::new(format_args!("its answer {:?} {why}", quote(&line)))
                    .in_public(format!("its answer {cause}"))
            })
        });
        self.process = Some(process);
        if answer.is_err() {
            self.discard();
        }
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
                "exec:{} printed an extra line, which answers no turn and is ignored: {:?}. Print one \
                 line for each turn, and anything else to standard error",
                self.launch.command,
                quote(line)
            );
        }
    }
}

impl Drop for Program {
    /// One that plays many matches saves when there are no more.
    fn drop(&mut self) {
        if self.plays_many() && self.has_loaded() {
            self.close();
        }
    }
}

fn still_loading(time: Duration) -> BotError {
    BotError::new(format!("it gave no line in {} ms: it is still loading", time.as_millis()))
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

fn parse(line: &[u8]) -> Result<Value, String> {
    if line.len() >= LINE_BYTES {
        return Err(format!("is longer than {LINE_BYTES} bytes"));
    }
    let not_json = |why| format!("is not JSON ({why}); print anything else to standard error");
    serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line))
        .map_err(not_json)
}
