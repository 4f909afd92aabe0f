//! The pipes to and from a bot's program.
//!
//! A program never says that it has loaded, or that it has printed all that it had to. Both show
//! in its coming back for another line. So the `{` with which every message begins is sent ahead
//! of the rest: once that has left the pipe, the program is waiting, and all that it printed
//! before is stale.

use std::{
    io::{self, PipeReader, Read, Write},
    process::{Command, ExitStatus},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
        mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use serde::Serialize;

use super::children::Children;
use crate::BotError;

/// The limit of an answer, and of what is printed between two turns.
pub(super) const LINE_BYTES: usize = 64 * 1024;
const FIRST_PAUSE: Duration = Duration::from_micros(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

/// Why a program has not answered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Silence {
    Timeout,
    /// Its output is closed.
    Closed,
    /// It prints without end, and does not read.
    Flood,
}

/// Each pipe has a thread, so that neither a deaf nor a silent program can hold the runner.
pub(super) struct Process {
    children: Children,
    pipes: Arc<Pipes>,
    /// The program's end of its input, kept to ask how much is in it.
    stdin: PipeReader,
    input: Option<Sender<String>>,
    output: Receiver<Vec<u8>>,
    /// What it has printed since its last answer.
    printed: Vec<u8>,
    has_sent_brace: bool,
    pub began: Instant,
    pub has_answered: bool,
}

/// What the two threads share with the runner.
struct Pipes {
    stdout: PipeReader,
    /// The texts that are not yet in the input pipe.
    unwritten: AtomicUsize,
    /// Whether some output has left its pipe, and is not yet in the channel.
    is_forwarding: AtomicBool,
}

impl Process {
    pub fn spawn(words: &[String]) -> Result<Self, BotError> {
        let (program, arguments) =
            words.split_first().ok_or_else(|| BotError::new("the command is empty"))?;
        let mut command = Command::new(program);
        command.args(arguments);
        Self::run(command).map_err(|why| {
            BotError::new(format_args!("cannot run {program:?}: {why}"))
                .in_public("it cannot be run")
        })
    }

    fn run(mut command: Command) -> io::Result<Self> {
        let ((stdin, mut to_stdin), (stdout, to_stdout)) = (io::pipe()?, io::pipe()?);
        command.stdin(stdin.try_clone()?).stdout(to_stdout);
        let children = Children::spawn(command)?;
        let pipes = Arc::new(Pipes { stdout, unwritten: 0.into(), is_forwarding: false.into() });
        let ((input, texts), (chunks, output)) = (mpsc::channel::<String>(), mpsc::sync_channel(4));
        let (writer, reader) = (pipes.clone(), pipes.clone());
        thread::Builder::new().spawn(move || {
            for text in texts {
                to_stdin.write_all(text.as_bytes())?;
                writer.unwritten.fetch_sub(1, SeqCst);
            }
            io::Result::Ok(())
        })?;
        thread::Builder::new().spawn(move || reader.forward(&chunks))?;
        Ok(Self {
            children,
            pipes,
            stdin,
            input: Some(input),
            output,
            printed: Vec::new(),
            has_sent_brace: false,
            began: Instant::now(),
            has_answered: false,
        })
    }

    fn write(&self, text: String) {
        self.pipes.unwritten.fetch_add(1, SeqCst);
        self.input.iter().for_each(|input| drop(input.send(text.clone())));
    }

    /// Sends an object. If the program has stopped reading, its silence or its exit is what gets
    /// reported.
    pub fn send(&mut self, message: &impl Serialize) {
        if let Ok(mut line) = serde_json::to_string(message) {
            line.drain(..usize::from(std::mem::take(&mut self.has_sent_brace)));
            self.write(line + "\n");
        }
    }

    fn has_read_all(&self) -> bool {
        self.pipes.unwritten.load(SeqCst) == 0 && unread_bytes(&self.stdin) == 0
    }

    /// Waits until the program has dealt with all that it was sent and asks for more.
    pub fn await_reading(&mut self, deadline: Instant) -> Result<(), Silence> {
        let mut pause = FIRST_PAUSE;
        loop {
            if !self.has_sent_brace && self.has_read_all() {
                self.send_brace();
            }
            // In the order in which the bytes travel, so that none is missed on its way.
            let is_reading = self.has_read_all()
                && self.has_sent_brace
                && unread_bytes(&self.pipes.stdout) == 0
                && !self.pipes.is_forwarding.load(SeqCst);
            match self.receive(if is_reading { Duration::ZERO } else { pause }) {
                _ if self.printed.len() > LINE_BYTES => return Err(Silence::Flood),
                Err(Silence::Timeout) if is_reading => return Ok(()),
                Err(Silence::Closed) => return Err(Silence::Closed),
                _ if Instant::now() >= deadline => return Err(Silence::Timeout),
                _ => pause = LONGEST_PAUSE.min(pause * 2),
            }
        }
    }

    /// The lines that it has printed since its last answer, but for blank ones.
    pub fn take_lines(&mut self) -> Vec<Vec<u8>> {
        let printed = std::mem::take(&mut self.printed);
        let lines = printed.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        lines.filter(|line| !line.is_empty()).map(Vec::from).collect()
    }

    /// Takes the first of those lines that `read` can read, and leaves the others.
    pub fn take_line_if<T>(&mut self, read: fn(&[u8]) -> Option<T>) -> Option<T> {
        let mut start = 0;
        for line in self.printed.split_inclusive(|&byte| byte == b'\n') {
            if let Some(found) = read(line) {
                self.printed.drain(start..start + line.len());
                return Some(found);
            }
            start += line.len();
        }
        None
    }

    fn send_brace(&mut self) {
        self.write("{".into());
        self.has_sent_brace = true;
    }

    fn receive(&mut self, time: Duration) -> Result<(), Silence> {
        let chunk = self.output.recv_timeout(time).map_err(|why| match why {
            RecvTimeoutError::Timeout => Silence::Timeout,
            RecvTimeoutError::Disconnected => Silence::Closed,
        })?;
        self.printed.extend(chunk);
        Ok(())
    }

    /// The next line that is not blank, or the beginning of one that is too long.
    pub fn answer(&mut self, deadline: Instant) -> Result<Vec<u8>, Silence> {
        let length = loop {
            self.printed.drain(..self.printed.len() - self.printed.trim_ascii_start().len());
            match self.printed.iter().position(|&byte| byte == b'\n') {
                Some(end) => break end,
                None if self.printed.len() >= LINE_BYTES => break LINE_BYTES,
                None if Instant::now() > deadline => return Err(Silence::Timeout),
                None => {}
            }
            match self.receive(deadline.saturating_duration_since(Instant::now())) {
                Err(Silence::Closed) if !self.printed.is_empty() => break self.printed.len(),
                received => received?,
            }
        };
        self.has_answered = true;
        // Now, so that it has usually been read by the next turn.
        if self.has_read_all() {
            self.send_brace();
        }
        Ok(self.printed.drain(..length).collect())
    }

    /// Closes the program's input, and waits up to `time` for it to exit.
    pub fn exit(&mut self, time: Duration) -> Option<ExitStatus> {
        self.input = None;
        let (deadline, mut pause) = (Instant::now() + time, FIRST_PAUSE);
        loop {
            match self.children.program.try_wait() {
                Ok(None) if Instant::now() < deadline => pause = LONGEST_PAUSE.min(pause * 2),
                status => return status.ok().flatten(),
            }
            // A full pipe must not hold up what it prints while it saves.
            if self.output.recv_timeout(pause) == Err(RecvTimeoutError::Disconnected) {
                thread::sleep(pause);
            }
        }
    }
}

impl Pipes {
    fn forward(&self, chunks: &SyncSender<Vec<u8>>) {
        let mut buffer = [0; 8192];
        loop {
            #[cfg(unix)]
            {
                use rustix::event::{PollFd, PollFlags, poll};
                let mut pipe = [PollFd::new(&self.stdout, PollFlags::IN)];
                let _ = rustix::io::retry_on_intr(|| poll(&mut pipe, None));
                self.is_forwarding.store(true, SeqCst);
            }
            match (&self.stdout).read(&mut buffer) {
                Ok(count @ 1..) if chunks.send(buffer[..count].to_vec()).is_ok() => {}
                _ => return,
            }
            self.is_forwarding.store(false, SeqCst);
        }
    }
}

#[cfg(unix)]
fn unread_bytes(pipe: &PipeReader) -> u64 {
    rustix::io::ioctl_fionread(pipe).unwrap_or_default()
}

#[cfg(not(unix))]
fn unread_bytes(_: &PipeReader) -> u64 {
    0
}
