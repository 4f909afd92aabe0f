//! Signs in to a release's accounts, and plays on in the matches that it left running.

use bastide_bots::{Contestant, motocross::LineRider};
use bastide_client::{Client, Cue, Pilot, Table, Trust};
use bastide_motocross::Motocross;
use bastide_protocol::{Detail, Game, Seat, Status};
use bastide_urban::{Command, Input, Order, Task, Urban};

use crate::{
    fixtures::{Contents, Running},
    support::{Db, process::Served, soon, take_turn, until},
};

pub async fn connect(served: &Served, db: &Db) -> Client {
    Client::connect(&served.address, Trust::FirstUse(db.data().join("known"))).await.unwrap()
}

async fn sit<G: Game>(client: &Client, running: &Running, seat: u32) -> Table<G> {
    client.sign_in(&running.tokens[seat as usize], None).await.unwrap();
    let table = client.follow(running.id, Some(Seat(seat)), None).await.unwrap();
    assert_eq!(table.info().status, Status::Running, "{:?}", table.info().abort_reason);
    table
}

/// Returns once the server has acted on a player's input in each running match.
pub async fn play_on(served: &Served, db: &Db, Contents { running, .. }: &Contents) {
    let client = async || connect(served, db).await;
    for seat in [0, 1] {
        take_turn(&mut sit(&client().await, &running["carcassonne"], seat).await).await;
    }
    let playing = async {
        tokio::join!(
            ride(client().await, &running["race"]),
            walk(client().await, &running["mission"]),
            walk(client().await, &running["open_city"]),
        )
    };
    soon(playing).await;
    let ids: Vec<_> = running.values().map(|it| format!("'{}'", it.id)).collect();
    let going = format!("matches WHERE status = 'running' AND id IN ({})", ids.join(", "));
    assert_eq!(db.count(&going).await, ids.len() as u64);
}

/// Seat 0 has ridden a lap. Seat 1 is still at the gate, and now rides to the first checkpoint.
async fn ride(client: Client, race: &Running) {
    client.sign_in(&race.tokens[1], None).await.unwrap();
    let mut spectator = client.follow::<Motocross>(race.id, None, None).await.unwrap();
    let riders = |table: &Table<Motocross>| table.replica().view().map(|it| it.riders.clone());
    until(&mut spectator, |table| riders(table).is_some()).await;
    let before = riders(&spectator).unwrap();
    assert!(!before[0].laps_ms.is_empty() && before[1].splits_ms.is_empty(), "{before:?}");
    let rider = Contestant::<Motocross>::driver(LineRider::default());
    tokio::select! {
        end = rider.play(&client, race.id, Seat(1)) => panic!("the race ended: {end:?}"),
        _ = until(&mut spectator, |table| !riders(table).unwrap()[1].splits_ms.is_empty()) => {}
    }
}

/// Seat 0 has stood still so far. It now tries one direction after another until it has moved.
async fn walk(client: Client, city: &Running) {
    let table = sit::<Urban>(&client, city, 0).await;
    let mut pilot = Pilot::new(table, Detail::Predicted).await.unwrap();
    let mut start = None;
    loop {
        match pilot.next().await.unwrap().expect("the match goes on") {
            Cue::Beat(tick) => {
                let agent = pilot.observation().and_then(|it| it.own.first().copied());
                if agent.is_some_and(|it| start.get_or_insert(it.at).distance(it.at) > 2.0) {
                    return;
                }
                let mut input = Input::default();
                input.orders.push(Order::new(Task::Head((tick.0 / 40 % 6) as f32)));
                pilot.steer(&input);
            }
            _ if pilot.table().turn().is_some() => pilot.propose(Command::Ready).await.unwrap(),
            _ => {}
        }
    }
}
