//! Runs a [`Driver`] in a real-time match.

use std::{sync::Arc, time::Duration};

use bastide_client::{Client, ClientError, Cue, Pilot};
use bastide_netcode::RealTime;
use bastide_protocol::{Detail, MatchId, MatchInfo, Seat, Status};
use tokio::{sync::Mutex, task::JoinSet, time::Instant};

use super::{call, end, ignore_if_late};
use crate::{BotError, Conduct, Driver};

/// The time that a driver has to start, and for one input.
const THINKING: Duration = Duration::from_secs(10);
/// After a failure the driver is left alone for this many beats, in which its seat does nothing.
const RESTING_BEATS: u32 = 30;
/// After this many failures in a row the seat resigns.
const FAILURES: u32 = 5;

struct Runner<G: RealTime, D> {
    pilot: Pilot<G>,
    seat: Seat,
    driver: Arc<Mutex<D>>,
    started: bool,
    /// The input that is being thought of. The pilot goes on meanwhile.
    thinking: JoinSet<Result<G::Input, BotError>>,
    /// Its last input, with all that stands from earlier ones.
    standing: G::Input,
    resting_beats: u32,
    failures: u32,
    conduct: Arc<Conduct>,
}

pub(crate) async fn play<G: RealTime>(
    client: Client,
    match_id: MatchId,
    seat: Seat,
    driver: impl Driver<G> + 'static,
    conduct: Arc<Conduct>,
) -> Result<MatchInfo, ClientError> {
    let mut table = client.follow::<G>(match_id, Some(seat), None).await?;
    // A map may be large, and the server bounds only those of matches that have started.
    while table.info().status == Status::Waiting {
        table.next().await?;
    }
    if table.info().status.is_over() {
        return Ok(table.info().clone());
    }
    let mut runner = Runner {
        pilot: Pilot::new(table, Detail::Predicted).await?,
        seat,
        driver: Arc::new(Mutex::new(driver)),
        started: false,
        thinking: JoinSet::new(),
        standing: G::Input::default(),
        resting_beats: 0,
        failures: 0,
        conduct,
    };
    runner.get_ready().await?;
    loop {
        tokio::select! {
            biased;
            Some(Ok(input)) = runner.thinking.join_next() => runner.answer(input).await?,
            cue = runner.pilot.next() => match cue? {
                Some(Cue::Beat(_)) => runner.think(),
                Some(_) if runner.has_been_dismissed() => break,
                Some(_) => runner.get_ready().await?,
                None => break,
            },
        }
    }
    let info = runner.pilot.table().info().clone();
    if runner.started {
        let told = info.clone();
        end(&runner.driver, &runner.conduct, move |it| it.end(&told)).await;
    }
    Ok(info)
}

impl<G: RealTime, D: Driver<G> + 'static> Runner<G, D> {
    /// Starts the driver once the match runs, and answers a turn with its first legal command:
    /// that is how a game asks whether a seat is ready. It is not until its driver has given an input,
    /// so one that cannot start has not begun to play.
    async fn get_ready(&mut self) -> Result<(), ClientError> {
        let (info, seat) = (self.pilot.table().info(), self.seat);
        if !self.started && info.status == Status::Running {
            self.started = true;
            let (info, options) = (info.clone(), self.pilot.options().clone());
            let start = move |driver: &mut D| driver.start(&info, seat, &options);
            if let Err(failure) = call(&self.driver, Instant::now() + THINKING, start).await {
                self.fail(&failure).await?;
            }
        }
        let table = self.pilot.table();
        let is_ready = self.conduct.has_played() || table.info().open;
        let view = table.turn().and(table.replica().view()).filter(|_| is_ready);
        match view.and_then(|view| G::legal(view, seat).into_iter().next()) {
            Some(command) => ignore_if_late(self.pilot.propose(command).await),
            None => Ok(()),
        }
    }

    /// Whether an open match goes on without it, though it has not resigned.
    fn has_been_dismissed(&self) -> bool {
        self.failures < FAILURES && self.pilot.table().info().occupant(self.seat).is_none()
    }

    fn think(&mut self) {
        let is_fit = self.started && self.resting_beats == 0 && self.thinking.is_empty();
        self.resting_beats = self.resting_beats.saturating_sub(1);
        let Some(observation) = is_fit.then(|| self.pilot.observation()).flatten() else {
            return self.pilot.steer(&G::Input::default());
        };
        let (driver, deadline) = (self.driver.clone(), Instant::now() + THINKING);
        let conduct = self.conduct.clone();
        let drive = move |it: &mut D| conduct.timed(|| it.drive(&observation));
        self.thinking.spawn(async move { call(&driver, deadline, drive).await? });
    }

    async fn answer(&mut self, input: Result<G::Input, BotError>) -> Result<(), ClientError> {
        let is_first = input.is_ok() && !self.conduct.has_played();
        self.standing = match input {
            Ok(input) => {
                self.failures = 0;
                self.conduct.note_play();
                G::completed(input, &self.standing)
            }
            Err(failure) => self.fail(&failure).await.map(|()| G::Input::default())?,
        };
        self.pilot.steer(&self.standing);
        if is_first { self.get_ready().await } else { Ok(()) }
    }

    async fn fail(&mut self, failure: &BotError) -> Result<(), ClientError> {
        self.failures += 1;
        self.conduct.note_failure(failure);
        self.conduct.note_lost_turn();
        let (table, seat, resigns) = (self.pilot.table(), self.seat, self.failures >= FAILURES);
        let name = self.conduct.name(table.info(), seat);
        let fate = if resigns { "resigns" } else { "lets go of the controls" };
        tracing::warn!("{name} {fate} at seat {seat} of match {}: {failure}", table.info().id);
        self.resting_beats = if resigns { u32::MAX } else { RESTING_BEATS };
        if resigns { ignore_if_late(table.leave().await) } else { Ok(()) }
    }
}
