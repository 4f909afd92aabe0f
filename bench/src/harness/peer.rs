//! One player of a benchmark's city: a shipped persona with a connection of its own, which notes
//! what it sees.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use bastide_bots::{
    Driver,
    urban::{CityBot, Style},
};
use bastide_client::{Client, Cue, Pilot, Trust};
use bastide_netcode::EntityId;
use bastide_protocol::{Detail, MatchId, Seat, Seed, Tick};
use bastide_urban::{Input, Order, Task, Urban, Vec2};
use tokio::{sync::oneshot, time::Instant};

use super::clients::model;

/// A persona decides once in so many ticks, so it need not look more often.
const THINKING_TICKS: u64 = 5;
/// It notes all that it sees at every so many looks, unless it is killable.
const NOTED_LOOKS: u64 = 16;
/// That is, as far as this, which is beyond its view.
const NOTED_M: f32 = 140.0;

/// One that is blind sets out for another service this often, and runs at these odds.
const WANDERING_TICKS: u64 = 1200;
const RUNS: f32 = 0.25;

/// At one beat: the server's time, and the tick up to which it had news.
pub struct Freshness {
    pub at: Instant,
    pub ticks: f64,
    pub heard: Tick,
}

/// Where it had everyone at a tick, in the order of their ids.
pub struct Sight {
    pub at: Instant,
    pub tick: Tick,
    pub eye: Vec2,
    pub seen: Vec<(EntityId, Vec2)>,
}

#[derive(Default)]
pub struct Samples {
    pub freshness: Vec<Freshness>,
    pub sights: Vec<Sight>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PeerMode {
    Plain,
    /// On a thread of its own, so that no other player holds it up.
    Apart,
    /// The same, so that it can be killed, and it notes every look.
    Killable,
    /// It relays and walks from service to service, but reckons nothing and notes nothing.
    Blind,
}

/// It stops when it is dropped: without a word to anyone, if it has a thread of its own.
pub struct Peer {
    pub client: Client,
    pub seat: Seat,
    samples: Arc<Mutex<Samples>>,
    _alive: oneshot::Sender<()>,
}

impl Peer {
    pub async fn start(
        address: String,
        trust: Trust,
        id: MatchId,
        relays: bool,
        mode: PeerMode,
    ) -> Result<Self> {
        let (samples, (alive, dropped), (ready, seated)) =
            (Arc::<Mutex<Samples>>::default(), oneshot::channel(), oneshot::channel());
        let noted = samples.clone();
        let playing = async move {
            let client = match relays {
                true => Client::connect_as_relay(&address, trust).await?,
                false => Client::connect(&address, trust).await?,
            };
            client.sign_up("Bench", model("townsfolk")).await?;
            let seat = client.join(id, None, None).await?;
            let table = client.follow(id, Some(seat), None).await?;
            let pilot = match mode {
                PeerMode::Blind => Pilot::blind(table).await?,
                _ => Pilot::new(table, Detail::Predicted).await?,
            };
            let _ = ready.send((client, seat));
            match mode {
                PeerMode::Plain | PeerMode::Apart => roam(pilot, seat, NOTED_LOOKS, &noted).await,
                PeerMode::Killable => roam(pilot, seat, 1, &noted).await,
                PeerMode::Blind => wander(pilot, seat).await,
            }
        };
        let living = async {
            tokio::select! {
                biased;
                _ = dropped => {}
                Err(failure) = playing => tracing::debug!("a player has stopped: {failure:#}"),
            }
        };
        if matches!(mode, PeerMode::Apart | PeerMode::Killable) {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            std::thread::spawn(move || runtime.block_on(living));
        } else {
            tokio::spawn(living);
        }
        let (client, seat) = seated.await.context("a player could not join")?;
        Ok(Self { client, seat, samples, _alive: alive })
    }

    pub fn read<T>(&self, read: impl FnOnce(&Samples) -> T) -> T {
        read(&self.samples.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

async fn roam(
    mut pilot: Pilot<Urban>,
    seat: Seat,
    every: u64,
    samples: &Mutex<Samples>,
) -> Result<()> {
    let mut persona = CityBot::new(Style::Townsfolk, &Seed::from_number(seat.0.into()));
    persona.start(pilot.table().info(), seat, pilot.options());
    let (mut input, mut looks, mut looks_at) = (Input::default(), u64::from(seat.0), Tick(0));
    while let Some(cue) = pilot.next().await? {
        let Cue::Beat(tick) = cue else { continue };
        let (at, mut samples) =
            (Instant::now(), samples.lock().unwrap_or_else(PoisonError::into_inner));
        let times = pilot.server_ticks().zip(pilot.heard());
        samples.freshness.extend(times.map(|(ticks, heard)| Freshness { at, ticks, heard }));
        if let Some(seen) = (tick >= looks_at).then(|| pilot.observation()).flatten() {
            (input, looks, looks_at) =
                (persona.drive(&seen)?, looks + 1, Tick(tick.0 + THINKING_TICKS));
            if let Some(eye) = seen.own.first().filter(|_| looks % every == 0).map(|it| it.at) {
                let all = pilot.prediction().reckoned(tick.0 as f64).into_iter();
                let all = all.map(|(id, pose)| (id, Vec2::from_slice(&pose.position)));
                let seen = all.filter(|it| it.1.distance(eye) < NOTED_M).collect();
                samples.sights.push(Sight { at, tick, eye, seen });
            }
        }
        pilot.steer(&input);
        input.say = None;
    }
    Ok(())
}

async fn wander(mut pilot: Pilot<Urban>, seat: Seat) -> Result<()> {
    let (services, seed) =
        (pilot.options().furnished()?.details().services.clone(), Seed::from_number(seat.0.into()));
    let phase = (seed.dice(0).unit() * WANDERING_TICKS as f64) as u64;
    let (mut trip, mut input) = (0, Input::default());
    while let Some(cue) = pilot.next().await? {
        let Cue::Beat(tick) = cue else { continue };
        let next = 1 + (tick.0 + phase) / WANDERING_TICKS;
        if std::mem::replace(&mut trip, next) != next {
            let dice = &mut seed.dice(trip);
            let mut order =
                Order::new(dice.pick(&services).map_or(Task::Hold, |it| Task::Go(it.at)));
            order.run = dice.chance(RUNS);
            input = Input::of([order]);
        }
        pilot.steer(&input);
    }
    Ok(())
}
