//! The riders of a benchmark's race, each with a connection of its own.

use anyhow::Result;
use bastide_bots::{
    Driver,
    motocross::{Line, Neural},
};
use bastide_client::{Client, Cue, Pilot, Table, Trust};
use bastide_motocross::{Input, Motocross};
use bastide_protocol::{BotModel, Game, MatchSpec, Seat, Tick};

pub const RIDERS: u32 = 8;

/// `line` and `neural` by turns.
pub fn driver(seat: Seat) -> Box<dyn Driver<Motocross>> {
    if seat.0.is_multiple_of(2) { Box::new(Line::default()) } else { Box::new(Neural::default()) }
}

pub async fn connect(address: &str, trust: &Trust) -> Result<Client> {
    let client = Client::connect(address, trust.clone()).await?;
    client
        .sign_up("Bench", Some(BotModel { name: "rider".into(), version: "bench".into() }))
        .await?;
    Ok(client)
}

/// Makes a race and fills it. It starts when all its riders [`ride`].
pub async fn line_up(
    address: &str,
    trust: &Trust,
    track: &str,
    laps: u32,
) -> Result<Vec<Table<Motocross>>> {
    let mut spec = MatchSpec::new(Motocross::NAME, RIDERS);
    spec.options.set("track", track);
    spec.options.set("laps", laps);
    (spec.turn_ms, spec.seed) = (Some(300_000), Some(0));
    let (mut race, mut tables) = (None, Vec::new());
    for seat in (0..RIDERS).map(Seat) {
        let client = connect(address, trust).await?;
        let id = match race {
            Some(id) => id,
            None => *race.insert(client.create(spec.clone()).await?.0),
        };
        client.join(id, Some(seat), None).await?;
        tables.push(client.follow(id, Some(seat), None).await?);
    }
    Ok(tables)
}

/// Says that the seat is ready, and then asks `rider` for each input until the race ends.
pub async fn ride(
    mut pilot: Pilot<Motocross>,
    mut rider: impl FnMut(&mut Pilot<Motocross>, Tick) -> Result<Input>,
) -> Result<()> {
    loop {
        let table = pilot.table();
        let asked = table.turn().and(table.replica().view()).zip(table.seat());
        if let Some(ready) = asked.and_then(|(view, seat)| Motocross::legal(view, seat).pop()) {
            pilot.propose(ready).await?;
        }
        match pilot.next().await? {
            Some(Cue::Beat(tick)) => {
                let input = rider(&mut pilot, tick)?;
                pilot.steer(&input);
            }
            Some(_) => {}
            None => return Ok(()),
        }
    }
}

/// The ticks since the gate dropped, if it has.
pub fn raced(pilot: &Pilot<Motocross>, tick: Tick) -> Option<u64> {
    tick.0.checked_sub(pilot.table().replica().view()?.starts?.0)
}
