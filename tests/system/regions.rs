//! Volunteers relay a city to each other over real sockets.

use std::time::Duration;

use bastide_client::{Client, Cue, Pilot, Trust};
use bastide_protocol::{
    Game, MatchId, MatchSpec, Reason, Request, Seat, motion::Detail, region::RegionInfo,
};
use bastide_urban::{Input, Map, Urban};
use tokio::sync::watch;

use crate::support::{Db, assert_refused, process::Served, soon};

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
                let citizens =
                    pilot.poses().iter().filter(|it| it.0.0 < bastide_urban::FIRST_ITEM).count();
                told.send_replace((citizens, pilot.relay_stats().refusals));
            }
        }
    });
    Volunteer { client, seat, state }
}

async fn region(client: &Client, id: MatchId, is_so: impl Fn(&RegionInfo) -> bool) -> RegionInfo {
    let waiting = async {
        loop {
            match client.regions(id).await.ok().and_then(|mut all| all.pop()).filter(&is_so) {
                Some(region) => return region,
                None => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    };
    soon(waiting).await
}

#[tokio::test]
async fn volunteers_feed_each_other_replace_a_forger_and_do_so_again_after_a_crash() {
    let db = Db::sqlite();
    let (mut served, trust) = (Served::start(&db).await, Trust::FirstUse(db.data().join("known")));
    let host = Client::connect(&served.address, trust.clone()).await.unwrap();
    host.sign_up("Host", None).await.unwrap();
    let yard = format!(
        "type octile\nheight 30\nwidth 30\nmap\n{}",
        format!("{}\n", ".".repeat(30)).repeat(30)
    );
    let mut spec = MatchSpec::new(Urban::NAME, 1);
    spec.options.set("scenario", "roam");
    spec.options.set("citizens", 20);
    let map = Map::import(yard.as_bytes(), "yard", None).unwrap().to_bytes();
    spec.scenery = Some(host.upload(Urban::NAME, &map).await.unwrap());
    let (id, _) = host.create(spec).await.unwrap();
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
