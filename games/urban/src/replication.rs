//! Interest management: which entities each listener is sent. Under fog each side has a layer of its
//! own, which is never shown what that side cannot see, so nothing made from it can give that away. A
//! spectator may be a player of either side, so it is told of the citizens alone.

use bastide_netcode::{
    Listener, Pose,
    reckoning::{
        Policy,
        crowd::{CrowdReplicator, Figure, Interest, InterestArea, Pace, Point, Purpose},
    },
};
use bastide_protocol::{Seat, Tick};

use crate::{
    Map, Scenario, TICK, ids,
    observation::Looks,
    world::{Agent, Citizen, PlacedItem, Setting, World},
};

/// Citizens, and items unless there is fog.
const CROWD: usize = 0;
/// All agents, and under fog the items. Under fog only the replay is told of it.
const AGENTS: usize = 1;
/// Under fog, for the travellers' side and for the interceptors'.
const SIDES: [usize; 2] = [2, 3];

/// The crowd's news is gathered for so many ticks, since a packet costs as much as three contracts.
const GATHERED: u64 = 5;
/// A mission's replay has the citizens this near to an agent. An open city's has none: it may never end.
const REPLAYED_M: f32 = 50.0;
/// So many of the exact poses that measure the reckoning are agents'.
const SAMPLED_AGENTS: usize = 4;

/// Whether the citizens are looked at after this tick.
pub(crate) fn tells_crowd(tick: Tick) -> bool {
    tick.0.is_multiple_of(GATHERED)
}

pub(crate) fn replicator(map: &Map, scenario: &Scenario, policy: Policy) -> CrowdReplicator {
    let paces = [Pace::Every(GATHERED), Pace::Prompt, Pace::Prompt, Pace::Prompt];
    // Under fog, even which regions a seat listens to would tell a peer where it is.
    let public = if scenario.open().is_some() { &[CROWD, AGENTS][..] } else { &[] };
    CrowdReplicator::new(policy, map.grid().clone(), TICK, &paces).with_public(public)
}

/// An opponent, with no more than meets the eye.
fn veiled(figure: Figure<'_>) -> Figure<'_> {
    let looks = Looks { winded: false, ..figure.looks.into() };
    figure.looking(looks.into()).with_purpose(Purpose::Unknown)
}

fn eyes<'a>(agents: impl IntoIterator<Item = &'a Agent>, step: u64) -> Vec<Point> {
    agents.into_iter().filter_map(|agent| Some(agent.figure(step)?.position)).collect()
}

/// A seat's first agent on its feet. Its last three looks are its stamina in percent, its place in
/// the squad, and nothing.
fn own_pose<'a>(mut squad: impl Iterator<Item = &'a Agent>, step: u64) -> Option<Pose> {
    let leader = squad.find(|agent| agent.presence().is_some())?;
    let mut pose = leader.figure(step)?.pose();
    let stamina = ((1.0 - leader.movement.spent) * 100.0) as i8;
    pose.looks[2..].copy_from_slice(&[stamina, ids::member(leader.id).1 as i8, 0]);
    Some(pose)
}

/// A few agents, and then citizens, in view of one agent. Each step takes others.
fn sample(world: &World, view_m: f32) -> Option<impl Iterator<Item = Figure<'_>>> {
    let (step, agents) = (world.step, world.agents());
    let rank = (step as usize).checked_rem(agents.len())?;
    let (eye, citizens) = (agents.clone().nth(rank)?.at, world.citizens_beside(rank));
    let is_seen = move |it: &Figure| eye.distance(it.position.into()) < view_m;
    let agents = agents.skip(rank).filter_map(move |it| it.figure(step)).filter(is_seen);
    let (early, late) =
        citizens.split_at((step as usize * 97).checked_rem(citizens.len()).unwrap_or(0));
    let citizens = late.iter().chain(early).map(Citizen::figure).filter(is_seen);
    Some(agents.take(SAMPLED_AGENTS).chain(citizens))
}

pub(crate) fn replicate(
    world: &World,
    setting: &Setting,
    seats: &[Seat],
    tick: Tick,
    replicator: &mut CrowdReplicator,
) {
    let (scenario, step, has_fog) = (&setting.scenario, world.step, setting.scenario.has_fog());
    let citizens = world.citizens().map(Citizen::figure);
    let items = || world.items().filter_map(PlacedItem::figure);
    let agents = || world.agents().filter_map(|agent| agent.figure(step));
    replicator.handle_figures(CROWD, tick, citizens.chain(items().take_while(|_| !has_fog)));
    replicator.handle_figures(
        AGENTS,
        tick,
        has_fog.then(items).into_iter().flatten().chain(agents()),
    );
    if has_fog {
        let presences = world.presences();
        for (intercepts, layer) in [false, true].into_iter().zip(SIDES) {
            let is_own = |seat| scenario.opposes(seat) == intercepts;
            let is_seen = |figure: &Figure| {
                presences
                    .iter()
                    .any(|eye| is_own(eye.seat) && setting.sees(eye.at, figure.position.into()))
            };
            let agents = agents().filter_map(|figure| match is_own(ids::member(figure.id.0).0) {
                true => Some(figure),
                false => is_seen(&figure).then(|| veiled(figure)),
            });
            replicator.handle_figures(layer, tick, items().filter(is_seen).chain(agents));
        }
    } else {
        replicator.set_truth(sample(world, scenario.view_m).into_iter().flatten());
    }

    let interest = |front, crowd_m, eyes| {
        let mut interest = Interest::of(front);
        (interest.back, interest.eyes) =
            (Some(InterestArea { layer: CROWD, range_m: crowd_m }), eyes);
        interest
    };
    let seated = seats.iter().map(|&seat| {
        let mut seen_from = eyes(world.squad(seat), step);
        let front = match scenario.mission() {
            Some(mission) if mission.fog => {
                InterestArea::whole(SIDES[usize::from(scenario.opposes(seat))])
            }
            _ if scenario.open().is_none() => InterestArea::whole(AGENTS),
            _ => InterestArea { layer: AGENTS, range_m: scenario.view_m },
        };
        if seen_from.is_empty() && scenario.open().is_none() {
            seen_from =
                eyes(world.agents().filter(|it| scenario.are_allies(seat, it.seat())), step);
        }
        let mut interest = interest(front, scenario.view_m, seen_from);
        interest.own = own_pose(world.squad(seat), step);
        (Listener::Seat(seat), interest)
    });
    let mut spectator = Interest::of(InterestArea::whole(if has_fog { CROWD } else { AGENTS }));
    spectator.back = (!has_fog).then(|| InterestArea::whole(CROWD));
    spectator.eyes = vec![setting.centre.into()];
    let reel = match scenario.open() {
        None => interest(InterestArea::whole(AGENTS), REPLAYED_M, eyes(world.agents(), step)),
        Some(_) => Interest::of(InterestArea::whole(AGENTS)),
    };
    replicator
        .set_interests(seated.chain([(Listener::Spectator, spectator), (Listener::Reel, reel)]));
}
