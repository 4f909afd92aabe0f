//! Players who never stop, and who note when play went on and all that they were told.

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

use crate::load::choice;

/// The time that a player of Carcassonne takes over a move.
pub const THINKING: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Notes {
    /// For each player: its game, and each time that it saw play go on.
    pub pulses: Vec<(&'static str, Vec<Instant>)>,
    /// The public entries that were announced to anyone.
    pub told: HashMap<MatchId, Vec<Value>>,
}

#[derive(Clone, Default)]
pub struct Diary(Arc<Mutex<Notes>>);

impl Diary {
    pub fn read(&self) -> MutexGuard<'_, Notes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lane(&self, game: &'static str) -> usize {
        let mut notes = self.read();
        notes.pulses.push((game, Vec::new()));
        notes.pulses.len() - 1
    }

    fn pulse(&self, lane: usize) {
        self.read().pulses[lane].1.push(Instant::now());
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

async fn take_turns(mut table: Table<Carcassonne>, lane: usize, diary: &Diary) -> Result<()> {
    let mut answered = None;
    while let Some(entries) = table.next().await? {
        diary.note::<Carcassonne>(table.info().id, &entries)?;
        let Some((turn, _)) = table.turn().filter(|it| answered != Some(it.0)) else { continue };
        answered = Some(turn);
        diary.pulse(lane);
        sleep(THINKING).await;
        let step = table.replica().view().and_then(|position| choice(position, turn));
        let seq = table.propose(step, None).await?;
        ensure!(seq == turn.next(), "a move was accepted as entry {seq}, after turn {turn}");
    }
    diary.pulse(lane);
    Ok(())
}

/// One match after another.
pub async fn duel(clients: [Client; 2], diary: Diary) -> Result<()> {
    let lane = diary.lane(Carcassonne::NAME);
    loop {
        let id = create(&clients[0], MatchSpec::new(Carcassonne::NAME, 2)).await?;
        let play = async |seat: u32| {
            let (client, seat) = (&clients[seat as usize], Some(Seat(seat)));
            client.join(id, seat, None).await?;
            take_turns(client.follow(id, seat, None).await?, lane, &diary).await
        };
        tokio::try_join!(play(0), play(1))?;
    }
}

/// Stands still in a real-time match, and is told every tick.
pub async fn stand<G: RealTime<Input: Default>>(
    client: Client,
    id: MatchId,
    diary: Diary,
) -> Result<()> {
    let (lane, seat) = (diary.lane(G::NAME), client.join(id, None, None).await?);
    let table = client.follow::<G>(id, Some(seat), None).await?;
    let (mut pilot, mut tick) = (Pilot::new(table, Detail::Exact).await?, None);
    loop {
        let asked = pilot.table().turn().and(pilot.table().replica().view());
        if let Some(ready) = asked.and_then(|view| G::legal(view, seat).pop()) {
            pilot.propose(ready).await?;
        }
        match pilot.next().await?.context("a match ended too soon")? {
            Cue::Beat(_) => pilot.steer(&G::Input::default()),
            Cue::Changed(entries) => diary.note::<G>(id, &entries)?,
            _ => {}
        }
        if pilot
            .prediction()
            .tick()
            .is_some_and(|now| tick.replace(now).is_none_or(|was| now > was))
        {
            diary.pulse(lane);
        }
    }
}
