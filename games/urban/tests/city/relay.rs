//! The hierarchy of relays: the paper's cases, and peers that fail or cheat.

use bastide_netcode::{
    region::Sharding,
    relay::{Refusal, RelaySettings},
};
use bastide_protocol::{RegionInfo, Seat, Seed};
use bastide_urban::{Map, Scenario, Vec2};

use crate::{
    play::{drawn, go, scenario},
    swarm::{Conduct, Swarm},
};

const VIEW_M: f32 = 40.0;
/// The judge hears a little sooner, of a contract that has just left its tolerance.
const NEAR_M: f32 = 2.0;

fn rules(citizens: u32) -> Scenario {
    let mut rules = scenario("roam", citizens);
    let items = &mut rules.items;
    (items.food, items.keys, items.coins, items.potions) = (0, 0, 0, 0);
    (rules.sight_m, rules.view_m) = (VIEW_M, VIEW_M);
    rules
}

/// One region, with so many volunteers of whom the lowest seats have the best links.
fn yard(peers: u32, fan_out: u32) -> Swarm {
    let mut swarm = Swarm::new(&drawn(60, 60, |_, _| false), rules(60), 16, 1000, fan_out, 1);
    (0..peers).for_each(|seat| swarm.enter(seat, Some(seat as f32 / 20.0)));
    swarm.run(5000);
    swarm
}

fn only(swarm: &mut Swarm) -> RegionInfo {
    swarm.regions().remove(0)
}

#[test]
fn the_first_into_a_region_is_its_super_node_and_the_rest_form_cliques_below_it() {
    let mut swarm = yard(1, 3);
    assert_eq!((only(&mut swarm).super_node, only(&mut swarm).relayed), (Some(Seat(0)), 1));
    // Later than a cycle, so that they catch up without the first chunk.
    swarm.run(36_000);
    (1..10).for_each(|seat| swarm.enter(seat, Some(0.0)));
    swarm.enter(10, None);
    swarm.run(3000);
    let region = only(&mut swarm);
    assert_eq!((region.super_node, region.subscribers, region.relayed), (Some(Seat(0)), 10, 10));
    assert_eq!(region.cliques.iter().map(|it| 1 + it.members.len()).sum::<usize>(), 9);
    assert!((0..10).all(|seat| swarm.relay(seat).stats().feeds <= 3) && region.standby.is_some());

    swarm.peers.values_mut().for_each(|peer| peer.bytes = 0);
    for _ in 0..50 {
        swarm.run(100);
        assert!(swarm.worst_m(VIEW_M) < NEAR_M);
    }
    let [relayed, direct] = [5, 10].map(|seat| swarm.peers[&seat].bytes);
    assert!(2 * relayed < direct, "{relayed} bytes beside {direct}");
    assert_eq!((swarm.counts.fallbacks, swarm.counts.demotions), (0, 0));
}

/// The server's bytes a second for each of a thousand players who run across a town, with QUIC's share of each frame.
fn bytes_for_each_of_a_thousand(loss: Option<f32>) -> usize {
    let (map, dice) = (Map::named(Map::NAMES[0]).unwrap(), &mut Seed::from_number(1).dice(0));
    let (rules, fan_out) = (scenario("roam", 5000), RelaySettings::FAN_OUT);
    let mut swarm = Swarm::new(&map, rules, 1000, Sharding::HOT_LOAD, fan_out, 1);
    for seat in 0..1000 {
        swarm.enter(seat, loss);
        swarm.blind(Seat(seat));
        swarm.peer(Seat(seat)).input = go(dice.pick(&map.details().services).unwrap().at);
    }
    swarm.run(4000);
    swarm.peers.values_mut().for_each(|peer| (peer.bytes, peer.frames) = (0, 0));
    swarm.run(1500);
    swarm.peers.values().map(|peer| peer.bytes + 33 * peer.frames).sum::<usize>() / 1500
}

#[test]
fn the_default_fan_out_keeps_the_saving_with_a_thousand_peers() {
    let [direct, relayed] = [None, Some(0.0)].map(bytes_for_each_of_a_thousand);
    println!("bytes a second for each peer: {direct} directly, and {relayed} with relaying");
    assert!(5 * relayed < direct);
}

#[test]
fn those_beyond_the_fan_out_are_served_directly() {
    let mut swarm = yard(10, 2);
    assert_eq!((only(&mut swarm).relayed, swarm.counts.demotions), (1 + 2 + 4, 0));
    assert!(swarm.worst_m(VIEW_M) < NEAR_M);
}

#[test]
fn the_best_links_hold_office_and_the_standby_takes_over_the_cliques() {
    let mut swarm = yard(10, 3);
    let before = only(&mut swarm);
    assert_eq!((before.super_node, before.standby), (Some(Seat(0)), Some(Seat(1))));
    let head = before.cliques.iter().map(|it| it.head).find(|&it| it != Seat(1)).unwrap();
    for leaver in [9, head.0, 0] {
        swarm.leave(leaver);
        for _ in 0..30 {
            swarm.run(100);
            assert!(swarm.worst_m(VIEW_M) < NEAR_M);
        }
    }
    let after = only(&mut swarm);
    assert_eq!((after.super_node, after.relayed, swarm.counts.demotions), (Some(Seat(1)), 7, 0));
}

#[test]
fn a_peer_that_crosses_the_city_changes_regions_and_never_misses_anyone() {
    let mut swarm = Swarm::new(&drawn(700, 40, |_, _| false), rules(300), 12, 60, 4, 1);
    (0..12).for_each(|seat| swarm.enter(seat, Some(0.0)));
    swarm.run(4000);
    let count = |swarm: &mut Swarm| swarm.regions().iter().map(|it| it.relayed).collect::<Vec<_>>();
    let before = count(&mut swarm);
    for seat in 0..8 {
        swarm.peer(Seat(seat)).input = go(Vec2::new(if seat < 4 { 5.0 } else { 695.0 }, 20.0));
    }
    for step in 0..1000 {
        swarm.run(100);
        assert!(swarm.worst_m(VIEW_M) < NEAR_M, "step {step}");
    }
    assert_ne!(count(&mut swarm), before);
    assert!((0..12).all(|seat| swarm.relay(seat).stats().regions > 0));
    assert_eq!(swarm.counts.demotions, 0);
}

/// How far behind the server the worst peer's news is, in ticks.
fn lag(swarm: &Swarm) -> u64 {
    let heard = swarm.peers.keys().map(|&seat| swarm.relay(seat).heard().unwrap());
    swarm.post.tick().0 - heard.min().unwrap().0
}

#[test]
fn a_relay_that_withholds_alters_or_replays_is_found_out_and_demoted() {
    let cheats: [(Conduct, _); 4] = [
        (|_, _| vec![], None),
        (
            |chunk, _| if chunk[0] % 2 == 0 { vec![] } else { vec![chunk.into()] },
            Some(Refusal::Gap),
        ),
        (
            |chunk, _| vec![[&chunk[..66], &[chunk[66] ^ 1], &chunk[67..]].concat()],
            Some(Refusal::Forged),
        ),
        (|_, last| vec![last.into()], Some(Refusal::Replayed)),
    ];
    for (conduct, refusal) in cheats {
        for is_top in [true, false] {
            let mut swarm = yard(10, 3);
            let region = only(&mut swarm);
            let head = region.cliques.iter().find(|it| it.members.len() > 1).unwrap().head;
            let cheat = if is_top { region.super_node.unwrap() } else { head };
            swarm.peer(cheat).conduct = conduct;
            for _ in 0..500 {
                swarm.run(10);
                let (lag, worst_m) = (lag(&swarm), swarm.worst_m(VIEW_M));
                assert!(
                    lag <= 10 && worst_m < NEAR_M,
                    "{lag} ticks, {worst_m} m, {refusal:?} at {:?}",
                    swarm.now
                );
            }
            let first = swarm.peers.values().find_map(|peer| peer.refusals.first().copied());
            assert!(
                first == refusal || (first, refusal) == (None, Some(Refusal::Gap)),
                "{first:?}"
            );
            assert_eq!((swarm.counts.demotions, swarm.relay(cheat.0).stats().feeds), (1, 0));
            assert_eq!(only(&mut swarm).relayed, 10);
        }
    }
}

#[test]
fn a_chunk_of_an_earlier_run_of_the_server_is_refused() {
    let [old, mut new] = [1, 2].map(|epoch| {
        let mut swarm = Swarm::new(&drawn(60, 60, |_, _| false), rules(9), 2, 1000, 3, epoch);
        (0..2).for_each(|seat| swarm.enter(seat, Some(seat as f32)));
        swarm.run(1000 * (4 - epoch as u32));
        swarm
    });
    let line = new.relay(1).lines().values().next().unwrap().clone();
    let chunk =
        old.relay(0).poll_chunk(line.region, &mut new.relay(1).wanted(line.region)).unwrap();
    let now = new.now;
    let relay = new.peer(Seat(1)).relay.as_mut().unwrap();
    assert_eq!(relay.handle_chunk(line.ticket, &chunk, now), Err(Refusal::Forged));
}

#[test]
fn a_peer_that_nobody_reaches_is_served_directly_and_gets_no_one_demoted() {
    let mut swarm = yard(6, 8);
    swarm.enter(6, Some(9.0));
    swarm.peer(Seat(6)).reachable = false;
    let links = swarm.counts.links;
    swarm.run(60_000);
    assert_eq!((only(&mut swarm).relayed, swarm.counts.demotions), (6, 0));
    assert!(swarm.worst_m(VIEW_M) < NEAR_M && swarm.counts.links - links < 8);
}

#[test]
fn views_hold_while_a_tenth_of_the_peers_leave_each_second() {
    let (mut swarm, mut dice) = (yard(10, 3), Seed::from_number(3).dice(0));
    for second in 0..60 {
        let (present, absent): (Vec<_>, Vec<_>) =
            (0..16).partition(|it| swarm.peers.contains_key(it));
        match *dice.pick(&present).unwrap() {
            seat if dice.chance(0.5) => swarm.leave(seat),
            seat => drop(swarm.peers.remove(&seat)),
        }
        swarm.enter(*dice.pick(&absent).unwrap(), Some(0.0));
        swarm.run(1000);
        assert!(swarm.worst_m(VIEW_M) < NEAR_M, "second {second}");
    }
    swarm.run(8000);
    assert_eq!(only(&mut swarm).relayed, 10);
}

#[test]
fn nothing_of_a_mission_is_relayed_and_junk_notes_do_no_harm() {
    let mut swarm =
        Swarm::new(&drawn(260, 120, |_, _| false), scenario("escort", 20), 2, 1000, 3, 1);
    (0..2).for_each(|seat| swarm.enter(seat, Some(0.0)));
    swarm.run(3000);
    assert_eq!((only(&mut swarm).subscribers, swarm.counts.links), (0, 0));

    let (mut swarm, mut dice) = (yard(10, 3), Seed::from_number(4).dice(0));
    for _ in 0..3000 {
        let junk = [dice.below(4), 1].into_iter().chain((0..dice.below(9)).map(|_| dice.below(4)));
        let junk: Vec<_> = junk.map(|it| it as u8).collect();
        swarm.tick_server.handle_note(0, &junk, swarm.now);
        swarm.run(10);
        assert!((0..10).all(|seat| swarm.relay(seat).stats().feeds <= 3));
    }
    swarm.leave(0);
    swarm.run(8000);
    assert!(swarm.worst_m(VIEW_M) < NEAR_M && only(&mut swarm).relayed == 9);
}
