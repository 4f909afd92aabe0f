//! Races with no server, for measuring riders.

use bastide_motocross::{Event, Motocross, Options, Track};
use bastide_netcode::RealTime;
use bastide_protocol::{Game, RuleError, Seat, Seed, Status, Tick};

use crate::{BotError, Driver, offline::describe};

/// How one rider's trial went.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ride {
    /// The time of each completed lap. The first is from a standing start.
    pub laps_ms: Vec<u32>,
    /// Whether all laps were completed within the race's time limit.
    pub finished: bool,
    /// The crashes that the race logged.
    pub crashes: u32,
    /// The times that the race logged putting the rider back without a crash.
    pub put_back: u32,
}

/// Rides `laps` alone, under the rules of a race and as fast as the machine allows. The rider
/// senses what it would through a perfect link. It fails if the rider does, or `laps` is invalid.
pub fn trial(
    rider: &mut dyn Driver<Motocross>,
    track: &Track,
    laps: u32,
) -> Result<Ride, BotError> {
    Ok(field_trial(&mut [rider], track, laps)?.remove(0))
}

/// A [`trial`] of 1 to 16 riders who start together. The results are in their order.
pub fn field_trial(
    riders: &mut [&mut dyn Driver<Motocross>],
    track: &Track,
    laps: u32,
) -> Result<Vec<Ride>, BotError> {
    let options = Options::on(track.clone()).with_laps(laps);
    let mut info = describe::<Motocross>(&options, riders.len() as u32).map_err(BotError::new)?;
    let mut race =
        Motocross::new(&options, info.size, &Seed::from_number(0)).map_err(BotError::new)?;
    let predictors = (0..info.size).map(|seat| Motocross::predictor(&options, Seat(seat)));
    let mut predictors = predictors.collect::<Result<Vec<_>, _>>().map_err(BotError::new)?;
    let mut put_back = vec![0; riders.len()];
    for (rider, seat) in riders.iter_mut().zip((0..).map(Seat)) {
        rider.start(&info, seat, &options);
        settle(&mut race, vec![Event::Ready { seat, tick: Tick(0) }], &mut put_back)
            .map_err(BotError::new)?;
    }
    let mut tick = 0;
    while !race.is_over() {
        if tick % u64::from(Motocross::TICKS_PER_BEAT) == 0 {
            let (samples, view) = (race.samples(), race.view(None));
            for (rider, seat) in riders.iter_mut().zip((0..).map(Seat)) {
                let Some(correction) = race.correction(seat) else { continue };
                let predictor = &mut predictors[seat.index()];
                Motocross::correct(predictor, Tick(tick), &correction).map_err(BotError::new)?;
                let others = samples.iter().filter(|it| it.id != seat.into());
                let others: Vec<_> = others.map(|it| (it.id, it.pose)).collect();
                let input = rider.drive(&Motocross::sense(predictor, &view, &others))?;
                race.steer(seat, input.into());
            }
        }
        tick += 1;
        let events = race.tick(Tick(tick));
        settle(&mut race, events, &mut put_back).map_err(BotError::new)?;
    }
    info.status = Status::Finished;
    riders.iter_mut().for_each(|rider| rider.end(&info));
    let results = race.view(None).riders.into_iter().zip(put_back);
    let rides = results.map(|(it, put_back)| Ride {
        finished: it.race_ms.is_some(),
        laps_ms: it.laps_ms,
        crashes: it.crashes,
        put_back,
    });
    Ok(rides.collect())
}

/// Applies events, and all that follows from them.
fn settle(race: &mut Motocross, events: Vec<Event>, put_back: &mut [u32]) -> Result<(), RuleError> {
    for event in &events {
        if let Event::PutBack { seat, .. } = event {
            put_back[seat.index()] += 1;
        }
        race.apply(event)?;
    }
    while let Some(event) = race.chance() {
        race.apply(&event)?;
    }
    Ok(())
}
