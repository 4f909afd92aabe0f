//! Players who never stop, and who record when play went on and all that they were told.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use bastide_carcassonne::Carcassonne;
use bastide_client::{Client, ClientError, Cue, Pilot, Table};
use bastide_netcode::RealTime;
use bastide_protocol::{Detail, Entry, Game, MatchId, MatchSpec, Seat};
use serde_json::Value;
use tokio::time::{Instant, sleep};

use crate::harness::{clients::say_ready, duels::choice};

/// The time that a player of Carcassonne takes over a move.
pub const THINKING: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Records {
    /// For each player: its game, and each time that it saw play go on.
    pub progress: Vec<(&'static str, Vec<Instant>)>,
    /// The public entries that were announced to anyone.
    pub told: HashMap<MatchId, Vec<Value>>,
}

#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Records>>);

impl Recorder {
    pub fn read(&self) -> MutexGuard<'_, Records> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add_player(&self, game: &'static str) -> usize {
        let mut records = self.read();
        records.progress.push((game, Vec::new()));
        records.progress.len() - 1
    }

    fn progressed(&self, player: usize) {
        self.read().progress[player].1.push(Instant::now());
    }

    fn note<G: Game>(&self, id: MatchId, entries: &[Entry<G::Event>]) -> Result<()> {
        let is_public =
            |it: &&Entry<_>| it.body.event().is_none_or(|it| G::audience(it).includes(None));
        for entry in entries.iter().filter(is_public) {
            self.read().told.entry(id).or_default().push(serde_json::to_value(entry)?);
        }
        Ok(())
    }
}

pub async fn create(client: &Client, spec: MatchSpec) -> Result<MatchId> {
    loop {
        match client.create(spec.clone()).await {
            Err(ClientError::Interrupted) => {}
            created => return Ok(created?.0),
        }
    }
}

async fn take_turns(
    mut table: Table<Carcassonne>,
    player: usize,
    recorder: &Recorder,
) -> Result<()> {
    let mut answered = None;
    while let Some(entries) = table.next().await? {
        recorder.note::<Carcassonne>(table.info().id, &entries)?;
        let Some((turn, _)) = table.turn().filter(|it| answered != Some(it.0)) else { continue };
        answered = Some(turn);
        recorder.progressed(player);
        sleep(THINKING).await;
        let step = table.replica().view().and_then(|position| choice(position, turn));
        let seq = table.propose(step, None).await?;
        ensure!(seq == turn.next(), "a move was accepted as entry {seq}, after turn {turn}");
    }
    recorder.progressed(player);
    Ok(())
}

/// One match after another.
pub async fn duel(clients: [Client; 2], recorder: Recorder) -> Result<()> {
    let player = recorder.add_player(Carcassonne::NAME);
    loop {
        let id = create(&clients[0], MatchSpec::new(Carcassonne::NAME, 2)).await?;
        let play = async |seat: u32| {
            let (client, seat) = (&clients[seat as usize], Some(Seat(seat)));
            client.join(id, seat, None).await?;
            take_turns(client.follow(id, seat, None).await?, player, &recorder).await
        };
        tokio::try_join!(play(0), play(1))?;
    }
}

/// Stands still in a real-time match, and is told every tick.
pub async fn stand<G: RealTime<Input: Default>>(
    client: Client,
    id: MatchId,
    recorder: Recorder,
) -> Result<()> {
    let (player, seat) = (recorder.add_player(G::NAME), client.join(id, None, None).await?);
    let table = client.follow::<G>(id, Some(seat), None).await?;
    let (mut pilot, mut tick) = (Pilot::new(table, Detail::Exact).await?, None);
    loop {
        say_ready(&mut pilot).await?;
        match pilot.next().await?.context("a match ended too soon")? {
            Cue::Beat(_) => pilot.steer(&G::Input::default()),
            Cue::Changed(entries) => recorder.note::<G>(id, &entries)?,
            _ => {}
        }
        let now = pilot.prediction().tick();
        if now.is_some_and(|now| tick.replace(now).is_none_or(|was| now > was)) {
            recorder.progressed(player);
        }
    }
}
