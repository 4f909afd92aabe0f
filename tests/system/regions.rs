//! A city's regions over real sockets: volunteers relay them, and nodes share them.

use std::{collections::BTreeSet, time::Duration};

use bastide_client::{Client, Cue, Pilot, Trust};
use bastide_protocol::{Detail, MatchId, Reason, RegionInfo, Request, Seat};
use bastide_server::Config;
use bastide_urban::{FIRST_AGENT, FIRST_ITEM, Input, Urban};
use tokio::sync::watch;

use crate::support::{
    Db, Rig, assert_refused,
    city::open_yard,
    process::{Served, succeed},
    soon,
};

struct Volunteer {
    client: Client,
    seat: Seat,
    /// The citizens that it knows of, and the chunks that it has refused.
    state: watch::Receiver<(usize, u64)>,
}

async fn volunteer(address: &str, trust: &Trust, id: MatchId) -> Volunteer {
    let client = Client::connect_as_relay(address, trust.clone()).await.unwrap();
    client.sign_up("Volunteer", None).await.unwrap();
    let seat = client.join(id, None, None).await.unwrap();
    let table = client.follow::<Urban>(id, Some(seat), None).await.unwrap();
    let (mut pilot, (told, state)) =
        (Pilot::new(table, Detail::Predicted).await.unwrap(), watch::channel((0, 0)));
    tokio::spawn(async move {
        while let Ok(Some(cue)) = pilot.next().await {
            if let Cue::Beat(_) = cue {
                pilot.steer(&Input::of([Default::default()]));
                let citizens = pilot.poses().iter().filter(|it| it.0.0 < FIRST_ITEM).count();
                told.send_replace((citizens, pilot.relay_stats().refusals));
            }
        }
    });
    Volunteer { client, seat, state }
}

async fn regions(
    client: &Client,
    id: MatchId,
    is_so: impl Fn(&[RegionInfo]) -> bool,
) -> Vec<RegionInfo> {
    let waiting = async {
        loop {
            match client.regions(id).await.ok().filter(|all| !all.is_empty() && is_so(all)) {
                Some(all) => return all,
                None => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    };
    soon(waiting).await
}

async fn region(client: &Client, id: MatchId, is_so: impl Fn(&RegionInfo) -> bool) -> RegionInfo {
    regions(client, id, |all| is_so(&all[0])).await.remove(0)
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_city_spans_three_nodes_and_outlives_each_of_them() {
    let small = |config: &mut Config| {
        (config.regions.hot_load, config.regions.node_load) = (10, 15.try_into().unwrap());
    };
    let first = Rig::with(Db::postgres().await, small).await;
    let host = first.guest("Host").await;
    let id = open_yard(&host, 80, 60).await;
    let mut walker = volunteer(&first.address(), &first.trust(), id).await;
    let (second, third) = (first.beside(small).await, first.beside(small).await);
    let tenants = async |wanted: &[u64]| {
        let is_so = |all: &[RegionInfo]| {
            all.iter().filter_map(|it| it.node).collect::<BTreeSet<_>>().iter().eq(wanted)
                && all.iter().map(|it| it.load).sum::<u32>() == 61
        };
        regions(&walker.client, id, is_so).await;
    };
    tenants(&[2, 3]).await;
    succeed(&first.db, &["nodes", "--drain", "2"]).await;
    tenants(&[3]).await;
    succeed(&first.db, &["nodes", "--resume", "2"]).await;
    tenants(&[2, 3]).await;
    third.server.shut_down(None).await;
    tenants(&[2]).await;
    first.server.shut_down(None).await;
    tenants(&[]).await;
    walker.state.mark_unchanged();
    soon(walker.state.changed()).await.unwrap();
    soon(walker.state.wait_for(|it| it.0 == 60)).await.unwrap();
    assert_eq!(second.db.count("matches WHERE status = 'running'").await, 1);
}

#[tokio::test]
async fn volunteers_feed_each_other_replace_a_forger_and_do_so_again_after_a_crash() {
    let db = Db::sqlite();
    let (mut served, trust) = (Served::start(&db).await, Trust::FirstUse(db.data().join("known")));
    let host = Client::connect(&served.address, trust.clone()).await.unwrap();
    host.sign_up("Host", None).await.unwrap();
    let id = open_yard(&host, 30, 20).await;
    assert_refused(host.regions(id).await, Reason::Forbidden);
    assert_refused(
        host.request(Request::Relay { channel: 9, note: vec![0] }).await,
        Reason::NotFound,
    );
    let mut table = host.follow::<Urban>(id, None, None).await.unwrap();
    tokio::spawn(async move { while let Ok(Some(_)) = table.next().await {} });

    let mut all = Vec::new();
    for _ in 0..5 {
        all.push(volunteer(&served.address, &trust, id).await);
    }
    let is_whole =
        |it: &RegionInfo| it.relayed == 5 && it.cliques.iter().any(|it| !it.members.is_empty());
    let first = region(&host, id, is_whole).await;
    let of = |seat| all.iter().position(|it| it.seat == seat).unwrap();
    let (top, head) = (of(first.super_node.unwrap()), of(first.cliques[0].head));
    assert!(all[top].client.traffic().to_peers > 0 && all[head].client.traffic().from_peers > 0);
    assert_eq!((host.traffic().to_peers, first.load), (0, 25));
    let metrics = ureq::get(format!("http://{}/metrics", served.address)).call().unwrap();
    let gauge = format!("bastide_region_load{{match=\"{id}\",region=\"{}\"}} 25", first.id);
    assert!(metrics.into_body().read_to_string().unwrap().contains(&gauge));

    all[top].client.tamper(Box::new(|mut chunk| {
        chunk[70] ^= 1;
        vec![chunk]
    }));
    soon(all[head].state.wait_for(|it| it.1 > 0)).await.unwrap();
    region(&host, id, |it| it.relayed == 5 && it.super_node != first.super_node).await;
    for volunteer in &mut all {
        soon(volunteer.state.wait_for(|it| it.0 == 20)).await.unwrap();
    }

    served.crash(&db).await;
    region(&host, id, |it| it.relayed == 5).await;
}

/// A player who stands still, with the seats and the figures that it knows of.
async fn bystander(rig: &Rig, id: MatchId) -> (Client, Seat, watch::Receiver<[usize; 2]>) {
    let user = rig.guest("Bystander").await;
    let table = user.sit::<Urban>(id).await;
    let (seat, (told, state)) = (table.seat().unwrap(), watch::channel([0; 2]));
    let mut pilot = Pilot::new(table, Detail::Predicted).await.unwrap();
    tokio::spawn(async move {
        while let Ok(Some(cue)) = pilot.next().await {
            let Cue::Beat(tick) = cue else { continue };
            pilot.steer(&Input::of([Default::default()]));
            if tick.0 % 10 < 3 {
                let is_person = |id: u32| !(FIRST_ITEM..FIRST_AGENT).contains(&id);
                let people = pilot.poses().iter().filter(|it| is_person(it.0.0)).count();
                told.send_replace([pilot.table().info().seats.len(), people]);
            }
        }
    });
    (user.client, seat, state)
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_crowd_is_served_by_its_own_node_learns_of_all_who_come_and_go_and_outlives_the_host() {
    const PLAYERS: usize = 70;
    let roomy = |config: &mut Config| {
        config.limits.sign_ups_per_minute = 1000.try_into().unwrap();
        config.load.most_percent = 100;
    };
    let first = Rig::with(Db::postgres().await, roomy).await;
    let id = open_yard(&first.guest("Host").await.client, 60, 20).await;
    let mut crowd = vec![bystander(&first, id).await];
    let second = first.beside(roomy).await;
    while crowd.len() < PLAYERS + 1 {
        crowd.push(bystander(&second, id).await);
    }
    let (leaver, seat, _) = crowd.remove(30);
    leaver.request(Request::Leave { match_id: id, seat }).await.unwrap();
    let mut all_know_all = async || {
        for (.., state) in &mut crowd {
            state.mark_unchanged();
            soon(state.changed()).await.unwrap();
            soon(state.wait_for(|&known| known == [PLAYERS, PLAYERS + 20])).await.unwrap();
        }
    };
    all_know_all().await;
    let metrics = second.get("/metrics", None).await.1;
    let frames =
        metrics.as_str().unwrap().lines().find_map(|it| it.strip_prefix("bastide_frames_total "));
    assert!(frames.unwrap().parse::<usize>().unwrap() > PLAYERS, "the second node builds frames");

    first.server.shut_down(None).await;
    all_know_all().await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_crowded_citys_own_node_sends_newcomers_to_another() {
    let roomy = |config: &mut Config| {
        config.limits.sign_ups_per_minute = 1000.try_into().unwrap();
        config.load.most_percent = 100;
    };
    let first = Rig::with(Db::postgres().await, roomy).await;
    let id = open_yard(&first.guest("Host").await.client, 60, 20).await;
    let mut crowd = vec![bystander(&first, id).await];
    let second = first.beside(roomy).await;
    let has_clients = async || {
        let metrics = second.get("/metrics", None).await.1;
        !metrics.as_str().unwrap().lines().any(|it| it == "bastide_connections 0")
    };
    while !has_clients().await {
        assert!(crowd.len() < 120, "all were kept");
        crowd.push(bystander(&first, id).await);
        soon(crowd.last_mut().unwrap().2.changed()).await.unwrap();
    }
    assert!(crowd.len() > 64, "the first were sent away too");
    let (count, (.., state)) = (crowd.len(), crowd.last_mut().unwrap());
    soon(state.wait_for(|&known| known == [count, count + 20])).await.unwrap();
}
