//! Clients for the real-time games, each with a connection of its own.

use anyhow::Result;
use bastide_bots::{
    Driver,
    motocross::{LineRider, Neural},
};
use bastide_client::{Client, Cue, Pilot, Table, Trust};
use bastide_motocross::{Input, Motocross};
use bastide_netcode::{EntityId, Pose, RealTime};
use bastide_protocol::{BotModel, Detail, Game, MatchId, MatchSpec, Seat, Tick};
use bastide_urban::{Map, Urban};

pub const RIDERS: u32 = 8;

pub type Poses = Vec<(EntityId, Pose)>;

/// `line` and `neural` by turns.
pub fn driver(seat: Seat) -> Box<dyn Driver<Motocross>> {
    if seat.0.is_multiple_of(2) {
        Box::new(LineRider::default())
    } else {
        Box::new(Neural::default())
    }
}

pub fn model(name: &str) -> Option<BotModel> {
    Some(BotModel { name: name.into(), version: "bench".into() })
}

pub async fn connect(address: &str, trust: &Trust) -> Result<Client> {
    let client = Client::connect(address, trust.clone()).await?;
    client.sign_up("Bench", model("rider")).await?;
    Ok(client)
}

/// An open city.
pub fn roam(citizens: Option<u32>) -> MatchSpec {
    let mut spec = MatchSpec::new(Urban::NAME, 1);
    spec.options.set("scenario", "roam");
    citizens.into_iter().for_each(|count| spec.options.set("citizens", count));
    spec
}

/// Makes an open city, and follows it as a spectator who is sent everyone's true position.
pub async fn observe_city(
    client: &Client,
    map: &Map,
    citizens: u32,
) -> Result<(MatchId, Pilot<Urban>)> {
    let mut spec = roam(Some(citizens));
    (spec.seed, spec.scenery) = (Some(0), Some(client.upload(Urban::NAME, &map.to_bytes()).await?));
    let (id, _) = client.create(spec).await?;
    Ok((id, Pilot::new(client.follow(id, None, None).await?, Detail::Truth).await?))
}

/// Says that the seat is ready, if it is asked.
pub async fn say_ready<G: RealTime>(pilot: &mut Pilot<G>) -> Result<()> {
    let table = pilot.table();
    let asked = table.turn().and(table.replica().view()).zip(table.seat());
    if let Some(ready) = asked.and_then(|(view, seat)| G::legal(view, seat).pop()) {
        pilot.propose(ready).await?;
    }
    Ok(())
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
        say_ready(&mut pilot).await?;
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
