//! Whatever one guest does ends in service or in a quick refusal that names the limit.

use bastide_client::{Client, ClientError};
use bastide_protocol::{
    Digest, Game, MatchId, MatchSpec, Reason, Rejection, Request, Seat, Status,
};
use bastide_testkit::rink::Rink;
use bastide_urban::{Map, Scenario, Urban, scenario::Mode};
use futures_util::future::join_all;
use serde_json::json;

use crate::support::{
    Db, Duel, Rig, User, assert_refused,
    city::{open_yard, yard},
    on_each_database,
    process::{Served, json_lines, succeed},
    soon, take_turn, until, until_over,
    web::get,
};

on_each_database!(
    uploads_have_a_share_and_expire_unless_a_match_uses_them,
    erasing_a_player_removes_their_uploads_but_for_others_replays,
    listings_are_in_order_across_games_statuses_and_private_matches,
);

#[track_caller]
fn refusal<T>(outcome: Result<T, ClientError>, names: &str) -> Rejection {
    match outcome.err() {
        Some(ClientError::Rejected(why)) if why.message.contains(names) => why,
        other => panic!("{other:?} does not name {names}"),
    }
}

async fn metric(rig: &Rig, name: &str) -> f64 {
    let text = rig.get("/metrics", None).await.1;
    let value = text.as_str().unwrap().lines().find_map(|line| line.strip_prefix(name));
    value.unwrap().trim().parse().unwrap()
}

async fn await_metric(rig: &Rig, name: &str, holds: impl Fn(f64) -> bool) {
    soon(async {
        while !holds(metric(rig, name).await) {
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
    })
    .await;
}

async fn hasty(rig: &Rig, name: &str) -> User {
    let user = rig.guest(name).await;
    user.set_patience(std::time::Duration::ZERO);
    user
}

/// An open yard, whose file has so many bytes of padding.
fn map(side_m: usize, padding: usize) -> Vec<u8> {
    let mut bytes = Map::import(yard(side_m, side_m).as_bytes(), "yard", None).unwrap().to_bytes();
    bytes.resize(bytes.len() + padding, 0);
    bytes
}

fn city(scenery: Option<Digest>, citizens: u32) -> MatchSpec {
    let (mut spec, mut rules) = (MatchSpec::new("urban", 1), Scenario::named("roam").unwrap());
    let Mode::Open(open) = &mut rules.mode else { panic!() };
    open.empty_s = 365.0 * 86_400.0;
    spec.options.set("rules", json!(rules));
    spec.options.set("citizens", citizens);
    spec.scenery = scenery;
    spec
}

async fn start(client: &Client, spec: MatchSpec) -> Result<MatchId, ClientError> {
    let (id, _) = client.create(spec).await?;
    client.join(id, None, None).await.map(|_| id)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_map_is_held_once_while_it_is_played_and_within_a_share() {
    const MEMORY: &str = "bastide_memory_claimed_bytes";
    let rig = Rig::with(Db::sqlite(), |config| {
        config.limits.memory_mib_per_player = 16.try_into().unwrap();
        config.limits.memory_mib_per_address = 41.try_into().unwrap();
    })
    .await;
    let guests = [hasty(&rig, "A").await, hasty(&rig, "B").await, hasty(&rig, "C").await];
    let mut maps = Vec::new();
    for padding in 0..3 {
        maps.push(Some(guests[0].upload("urban", &map(1400, padding)).await.unwrap()));
    }
    for citizens in 0..25 {
        guests[0].create(city(maps[0], citizens)).await.unwrap();
    }
    assert_eq!(metric(&rig, MEMORY).await, 0.0, "a waiting match holds nothing");

    let mut tables = Vec::new();
    for citizens in [1, 2] {
        let id = start(&guests[0], city(maps[0], citizens)).await.unwrap();
        tables.push(guests[0].follow::<Urban>(id, Some(Seat(0)), None).await.unwrap());
    }
    refusal(start(&guests[0], city(maps[1], 0)).await, "limits.memory_mib_per_player");
    let id = start(&guests[1], city(maps[1], 0)).await.unwrap();
    tables.push(guests[1].follow::<Urban>(id, Some(Seat(0)), None).await.unwrap());
    refusal(start(&guests[2], city(maps[2], 0)).await, "limits.memory_mib_per_address");
    refusal(guests[2].upload("urban", &map(2500, 0)).await, "limits.memory_mib_per_player");
    let too_large =
        refusal(start(&guests[2], city(maps[0], 6000)).await, "limits.memory_mib_per_player");
    assert_eq!(too_large.retry_after_ms, None, "its map counts too, so it will never fit");
    open_yard(&guests[2], 30, 0).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_restart_loads_no_more_than_fits_and_loses_nothing() {
    let mut rig = Rig::start(Db::sqlite()).await;
    let (user, mut ids) = (rig.guest("A").await, Vec::new());
    let mut bytes_of_two = 0.0;
    for _ in 0..3 {
        bytes_of_two = metric(&rig, "bastide_memory_claimed_bytes").await;
        let mut spec = MatchSpec::new("urban", 2);
        spec.options.set("citizens", 100);
        let (id, _) = user.create(spec).await.unwrap();
        user.join(id, None, None).await.unwrap();
        rig.guest("B").await.join(id, None, None).await.unwrap();
        ids.push(id);
    }
    rig.config.limits.memory_mib_per_player =
        (bytes_of_two as u32).div_ceil(1 << 20).try_into().unwrap();
    let rig = rig.restart(async |_| {}).await;

    let stranger = rig.stranger().await;
    let mut left_out = Vec::new();
    for &id in &ids {
        left_out.extend(stranger.follow::<Urban>(id, None, None).await.err().map(|why| (id, why)));
    }
    let [(waiting, why)] = &left_out[..] else { panic!("{left_out:?}") };
    refusal::<()>(Err(why.clone()), "limits.memory_mib_per_player");
    user.request(Request::Resign {
        match_id: *ids.iter().find(|&id| id != waiting).unwrap(),
        seat: Seat(0),
    })
    .await
    .unwrap();
    assert_eq!(
        user.follow::<Urban>(*waiting, None, None).await.unwrap().info().status,
        Status::Running
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn what_cannot_be_run_is_refused_when_it_would_start() {
    let rig = Rig::with(Db::sqlite(), |config| {
        config.limits.cpu_percent_per_player = 1.try_into().unwrap()
    })
    .await;
    let bot = rig.bot("A").await;
    bot.set_patience(std::time::Duration::ZERO);
    let tiny = bot.upload("urban", &map(16, 0)).await.unwrap();
    refusal(start(&bot, city(Some(tiny), 50_000)).await, "too little room");
    for fast in [false, true] {
        let mut spec = city(None, 50_000);
        spec.fast = fast;
        refusal(start(&bot, spec).await, "limits.cpu_percent_per_player");
    }
    let mut endless = city(None, 0);
    endless.options.set("time_limit_s", 7201);
    refusal(bot.create(endless).await, "7200");
    start(&*rig.guest("B").await, MatchSpec::new("motocross", 1)).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn an_empty_city_holds_nothing_also_after_a_restart_and_goes_on_for_a_visitor() {
    let rig = Rig::start(Db::sqlite()).await;
    let user = rig.guest("A").await;
    let id = start(&user, city(None, 500)).await.unwrap();
    let table = user.follow::<Urban>(id, Some(Seat(0)), None).await.unwrap();
    assert!(metric(&rig, "bastide_memory_claimed_bytes").await > 0.0);
    table.leave().await.unwrap();
    await_metric(&rig, "bastide_memory_claimed_bytes", |bytes| bytes == 0.0).await;
    let (ticks, chunks) = (metric(&rig, "bastide_ticks_total").await, rig.db.count("reels").await);
    tokio::time::sleep(std::time::Duration::from_millis(500)).await;
    assert_eq!(metric(&rig, "bastide_ticks_total").await, ticks);

    let visit = user.sit::<Urban>(id).await;
    rig.db
        .await_count(&format!("(SELECT 1 FROM reels LIMIT {}) so_far", chunks + 1), chunks + 1)
        .await;
    visit.leave().await.unwrap();
    drop((table, visit));
    let rig = rig.restart(async |_| {}).await;
    await_metric(&rig, "bastide_matches ", |count| count == 1.0).await;
    assert_eq!(metric(&rig, "bastide_memory_claimed_bytes").await, 0.0);
    assert_eq!(rig.guest("B").await.join(id, None, None).await.unwrap(), Seat(2));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_city_that_sleeps_closes_when_its_time_is_up() {
    let rig = Rig::start(Db::sqlite()).await;
    let mut spec = city(None, 0);
    spec.options.set("time_limit_s", 3);
    start(&*rig.guest("A").await, spec).await.unwrap();
    rig.db.await_count("matches WHERE status = 'finished'", 1).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_match_that_cannot_keep_up_says_so_answers_and_is_ended() {
    let db = Db::sqlite();
    let mut config = bastide_server::Config::default();
    config.listen.set_port(0);
    let server = bastide_server::Server::builder(config.clone(), db.data())
        .real_time::<Rink>(Default::default());
    let rig = Rig { server: server.start().await.unwrap(), config, db: db.into() };
    let user = rig.guest("Admin").await;
    user.register("Admin").await;
    succeed(&rig.db, &["admin", "grant", "Admin"]).await;
    let mut spec = MatchSpec::new(Rink::NAME, 1);
    spec.options.set("bogs_down_at", 30);
    spec.options.set("ticks", 100_000);
    let ids = [start(&user, spec.clone()).await.unwrap(), start(&user, spec).await.unwrap()];
    for &id in &ids {
        let mut table = user.follow::<Rink>(id, Some(Seat(0)), None).await.unwrap();
        until(&mut table, |table| table.replica().view().is_some()).await;
    }

    await_metric(&rig, "bastide_slowed_matches", |count| count == 2.0).await;
    let info = rig.get(&format!("/api/matches/{}", ids[0]), None).await.1;
    assert!(info["slowed"].as_str().unwrap().contains("cannot keep up"), "{info}");
    let mut table = user.follow::<Rink>(ids[0], None, None).await.unwrap();
    let flood = join_all((0..600).map(|_| user.regions(ids[0])));
    let (flood, ping) = soon(async { tokio::join!(flood, user.request(Request::Ping)) }).await;
    assert!(ping.is_ok() && flood.iter().all(Result::is_ok));
    user.request(Request::Abort { match_id: ids[1] }).await.unwrap();

    until_over(&mut table).await;
    assert!(table.info().abort_reason.as_ref().unwrap().contains("could not keep up"));
}

async fn uploads_have_a_share_and_expire_unless_a_match_uses_them(db: Db) {
    let rig = Rig::with(db, |config| {
        config.limits.uploads_mib_per_player = 2.try_into().unwrap();
        config.limits.uploads_mib_per_address = 4.try_into().unwrap();
    })
    .await;
    let (first, second) = (rig.guest("A").await, rig.guest("B").await);
    let mut hashes = Vec::new();
    for padding in 0..3 {
        hashes.push(first.upload("urban", &map(30, 600_000 + padding)).await.unwrap());
    }
    refusal(first.upload("urban", &map(30, 700_000)).await, "limits.uploads_mib_per_player");
    refusal(second.upload("urban", &map(30, 1_900_000)).await, "limits.uploads_mib_per_address");
    start(&first, city(Some(hashes[0]), 0)).await.unwrap();
    let (match_id, _) = first.create(city(Some(hashes[1]), 0)).await.unwrap();
    first.request(Request::Abort { match_id }).await.unwrap();

    let rig = rig
        .restart(async |db| db.execute("UPDATE uploads SET at = '2001-01-01T00:00:00+00:00'").await)
        .await;

    rig.db.await_count("uploads", 0).await;
    assert_eq!(rig.db.rows("SELECT hash FROM sceneries").await, json!([[hashes[0]]]));
    assert_refused(second.create(city(Some(hashes[2]), 0)).await, Reason::NotFound);
    second.upload("urban", &map(30, 1_900_000)).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn stalled_uploads_keep_nobody_else_out() {
    let (rig, mut stalled) = (Rig::start(Db::sqlite()).await, Vec::new());
    for _ in 0..3 {
        let token = rig.guest("Staller").await.token;
        for _ in 0..25 {
            let client = rig.stranger().await;
            client.sign_in(&token, None).await.unwrap();
            let piece = Request::Upload {
                game: "urban".into(),
                total: 8 << 20,
                offset: 0,
                bytes: vec![0; 1000],
            };
            client.request(piece).await.unwrap();
            stalled.push(client);
        }
    }
    hasty(&rig, "A").await.upload("urban", &map(30, 0)).await.unwrap();
}

async fn erasing_a_player_removes_their_uploads_but_for_others_replays(db: Db) {
    let rig = Rig::start(db).await;
    let (leaver, other) = (rig.guest("Leaver").await, rig.guest("Other").await);
    let unused = leaver.upload("urban", &map(30, 0)).await.unwrap();
    let played = leaver.upload("urban", &map(31, 0)).await.unwrap();
    start(&other, city(Some(played), 0)).await.unwrap();
    other.download(unused).await.unwrap();
    let awaited = leaver.upload("urban", &map(32, 0)).await.unwrap();
    other.create(city(Some(awaited), 0)).await.unwrap();
    leaver.upload("urban", &map(33, 0)).await.unwrap();
    let of_both = other.upload("urban", &map(33, 0)).await.unwrap();

    succeed(&rig.db, &["admin", "erase", "Leaver"]).await;

    let kept = rig.db.rows("SELECT hash FROM sceneries ORDER BY created_at").await;
    assert_eq!(kept, json!([[played], [awaited], [of_both]]));
    assert_eq!(rig.get(&format!("/api/scenery/{unused}"), None).await.0, 404);
}

#[tokio::test]
async fn the_review_of_a_game_with_many_unplaceable_tiles_ends() {
    let db = Db::sqlite();
    let play = ["match", "carcassonne", "--bots", "random,random", "--seed", "1474", "--json"];
    let id = json_lines(&succeed(&db, &play).await.0)[0]["match"].clone();
    let served = Served::with(&db, "").await;
    let path = format!("/api/matches/{}/review", id.as_str().unwrap());
    let (status, remarks) = soon(get(&served.address, &path, &[])).await;
    assert!(status == 200 && remarks.as_array().unwrap().len() > 60, "{remarks}");
}

async fn listings_are_in_order_across_games_statuses_and_private_matches(db: Db) {
    let rig = Rig::start(db).await;
    let (maker, player, stranger) =
        (rig.guest("Maker").await, rig.guest("Player").await, rig.guest("Other").await);
    // Newest first: its id, game and status, and whether it is private and has the player.
    let mut made = Vec::new();
    for number in 0..16 {
        let [is_race, private, is_over, sits] = [1, 2, 4, 8].map(|bit| number & bit > 0);
        let mut spec = MatchSpec::new(if is_race { "motocross" } else { "carcassonne" }, 2);
        spec.private = private;
        let (match_id, code) = maker.create(spec.clone()).await.unwrap();
        if sits {
            player.join(match_id, None, code).await.unwrap();
        }
        if is_over {
            maker.request(Request::Abort { match_id }).await.unwrap();
        }
        made.insert(
            0,
            (match_id, spec.game, if is_over { "aborted" } else { "waiting" }, private, sits),
        );
        tokio::time::sleep(std::time::Duration::from_millis(2)).await;
    }
    let listed = async |query: &str, viewer: &User| {
        let (status, all) = rig.get(&format!("/api/matches?{query}"), Some(&viewer.token)).await;
        assert_eq!(status, 200, "{all}");
        all.as_array()
            .unwrap()
            .iter()
            .map(|it| it["id"].as_str().unwrap().parse().unwrap())
            .collect::<Vec<MatchId>>()
    };
    // A long private past changes the way in which matches are sought, and not which are found.
    let past = "INSERT INTO player_matches WITH RECURSIVE up (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM up WHERE i < 300)
                SELECT id, 'made_privately', 'gone', 'aborted', created_at, CAST(i AS TEXT) FROM players, up";
    for (round, viewer) in [&maker, &player, &stranger].repeat(2).into_iter().enumerate() {
        if round == 3 {
            rig.db.execute(past).await;
        }
        for filters in 0..8 {
            let parts =
                ["game=motocross".into(), "status=aborted".into(), format!("player={}", player.id)];
            let query: Vec<_> =
                (0..3).filter(|bit| filters >> bit & 1 > 0).map(|bit| parts[bit].clone()).collect();
            let expected = made.iter().filter(|(_, game, status, private, sits)| {
                let fits = [game == "motocross", *status == "aborted", *sits];
                let is_visible =
                    !private || viewer.id == maker.id || (*sits && viewer.id == player.id);
                is_visible && (0..3).all(|bit| filters >> bit & 1 == 0 || fits[bit])
            });
            let (query, expected) = (query.join("&"), expected.map(|it| it.0).collect::<Vec<_>>());
            assert_eq!(listed(&query, viewer).await, expected, "{query}");
            let page = listed(&format!("{query}&limit=2&before={}", expected[0]), viewer).await;
            assert_eq!(page, expected[1..expected.len().min(3)], "{query}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn browsing_that_hangs_takes_no_connection_from_sign_ins_or_play() {
    use sqlx::{Connection, Executor, PgConnection};
    let rig = Rig::start(Db::postgres().await).await;
    let mut duel = rig.duel().await;
    let mut other = PgConnection::connect(rig.db.url.as_ref().unwrap()).await.unwrap();
    other.execute("BEGIN; LOCK TABLE player_matches").await.unwrap();
    let browsing = join_all((0..30).map(|_| rig.get("/api/matches?player=1", None)));
    let playing = async {
        let is_stuck = async || rig.db.count("pg_locks WHERE NOT granted").await > 0;
        soon(async { while !is_stuck().await {} }).await;
        for _ in 0..10 {
            rig.stranger().await.sign_in(&duel.users[0].token, None).await.unwrap();
        }
        take_turn(&mut duel.tables[0]).await;
        other.execute("ROLLBACK").await.unwrap();
    };
    assert!(tokio::join!(browsing, playing).0.iter().all(|(status, _)| *status == 200));
}

#[tokio::test]
async fn a_muted_guest_reaches_nobody_by_a_rematch_or_a_name() {
    let rig = Rig::start(Db::sqlite()).await;
    let Duel { id: match_id, users: [muted, admin], mut tables } = rig.duel().await;
    take_turn(&mut tables[0]).await;
    tables[0].leave().await.unwrap();
    until_over(&mut tables[0]).await;
    admin.register("Admin").await;
    succeed(&rig.db, &["admin", "grant", "Admin"]).await;
    admin.request(Request::Mute { player: muted.id, muted: true }).await.unwrap();

    for request in [
        Request::Rematch { match_id },
        Request::Rename { name: "A rude word".into() },
        Request::Register { name: "A rude word".into(), password: User::PASSWORD.into() },
    ] {
        refusal(muted.request(request).await, "muted");
    }
    assert_eq!(rig.db.count("letters").await, 0);
    admin.request(Request::Rematch { match_id }).await.unwrap();
    muted.request(Request::Rematch { match_id }).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_class_at_one_address_all_race_at_once() {
    let rig = Rig::start(Db::sqlite()).await;
    let pupil = async |number| {
        let user = rig.guest(&format!("Pupil {number}")).await;
        user.upload("urban", &map(30, number)).await.unwrap();
        start(&user, MatchSpec::new("motocross", 1)).await.unwrap();
    };
    join_all((0..30).map(pupil)).await;
    assert_eq!(rig.db.count("matches WHERE status = 'running'").await, 30);
}
