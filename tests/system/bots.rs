//! The runner, house bots, and programs as bots.

use std::time::Duration;

use bastide_bots::{Bot, BotError, Contestant, Decision, Exec, Random, Terms, Turn, attend};
use bastide_carcassonne::{Carcassonne, Move};
use bastide_client::{Client, Trust};
use bastide_protocol::{MatchInfo, MatchSpec, PlayerKind, Reply, Request, Retirement, Seat, Seed};

use crate::support::{
    Db, Duel, Rig, notice,
    process::{Served, bastide},
    soon, take_turn, until,
};

/// Plays `bot` against a random one, and gives the result and what is said of its lost turns.
async fn trial(bot: impl Bot<Carcassonne>) -> (MatchInfo, Vec<String>) {
    let rig = Rig::start(Db::sqlite()).await;
    let Duel { id, users, .. } = rig.duel_with(|spec| spec.turn_ms = Some(3000)).await;
    let rival = Contestant::<Carcassonne>::bot(Random::new(&Seed::from_number(1)));
    let own = Contestant::bot(bot).play(&users[0], id, Seat(0));
    let (info, _) =
        soon(async { tokio::try_join!(own, rival.play(&users[1], id, Seat(1))) }).await.unwrap();
    let reasons =
        rig.db.rows("SELECT reasons FROM commands WHERE timeout AND seat = 0 ORDER BY seq").await;
    (
        info,
        serde_json::from_value(
            reasons.as_array().unwrap().iter().map(|row| row[0].clone()).collect(),
        )
        .unwrap(),
    )
}

fn script(text: &str) -> Exec {
    Exec::new(&shlex::try_join(["sh", "-c", text]).unwrap()).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_program_that_hangs_dies_or_talks_nonsense_loses_its_turns_and_is_told_why() {
    let cases = [
        ("exec sleep 60", "gave no line"),
        ("read start; read turn; exit 7", "ended before it answered (exit status: 7)"),
        ("while read line; do echo thinking...; done", "its answer is not JSON"),
        (
            r#"while read line; do echo '{"x":9,"y":9,"rot":0}'; done"#,
            "is illegal: (9, 9) shares no edge with a tile",
        ),
        ("exec cat /dev/zero", "is longer than"),
    ];
    let trials = cases.into_iter().map(async |(text, told)| {
        let (info, reasons) = trial(script(text)).await;
        assert_eq!(info.seats[0].retired, Some(Retirement::Forfeited), "{text}");
        assert!(!reasons.concat().contains("thinking"), "the replay is public: {reasons:?}");
        assert!(reasons.len() == 3 && reasons.iter().all(|why| why.contains(told)), "{reasons:?}");
    });
    futures_util::future::join_all(trials).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bot_that_panics_is_late_or_cheats_loses_only_those_turns() {
    struct Erratic(u32);
    impl Bot<Carcassonne> for Erratic {
        fn decide(&mut self, turn: &Turn<'_, Carcassonne>) -> Result<Decision<Move>, BotError> {
            self.0 += 1;
            match self.0 {
                2 => panic!("a bug"),
                4 => std::thread::sleep(turn.time + Duration::from_millis(500)),
                6 => return Ok(Decision::new(Move { x: 50, ..turn.legal[0] })),
                _ => {}
            }
            Ok(Decision::new(turn.legal[0]).because("long\0".repeat(1000)))
        }
    }
    let (info, reasons) = trial(Erratic(0)).await;
    assert_eq!((info.seats[0].retired, reasons.len()), (None, 3));
    for (why, told) in reasons.iter().zip(["panicked", "did not answer in time", "illegal"]) {
        assert!(why.contains(told), "{why}");
    }
}

#[tokio::test]
async fn house_bots_and_online_bots_take_challenges_and_resume_after_a_crash() {
    let db = Db::sqlite();
    let mut served = Served::start(&db).await;
    let online = [
        "bot",
        "carcassonne",
        "--model",
        "greedy",
        "--name",
        "Visitor",
        "--server",
        &served.address,
    ];
    let _visitor = bastide(&db, &online).env("RUST_LOG", "error").spawn().unwrap();
    let person =
        Client::connect(&served.address, Trust::FirstUse(db.data().join("known"))).await.unwrap();
    person.sign_up("Person", None).await.unwrap();
    let listed = async {
        loop {
            match person.request(Request::ListBots).await.unwrap() {
                Reply::Bots(mut bots) if bots.len() == 19 => {
                    bots.retain(|bot| bot.game == "carcassonne");
                    return bots;
                }
                _ => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        }
    };
    let bots = soon(listed).await;
    let (house, visitor) = (&bots[0].player, &bots[4].player);
    assert_eq!(
        [(&*house.name, house.kind), (&*visitor.name, visitor.kind)],
        [("Easy bot", PlayerKind::HouseBot), ("Visitor", PlayerKind::Bot)]
    );

    let mut spec = MatchSpec::new("carcassonne", 4);
    spec.private = true;
    let (match_id, _) = person.create(spec).await.unwrap();
    person.join(match_id, None, None).await.unwrap();
    for (seat, bot) in (1..).zip([house, visitor, house]) {
        person
            .request(Request::Invite { match_id, player: bot.id, seat: Some(Seat(seat)) })
            .await
            .unwrap();
    }
    let mut table = person.follow(match_id, Some(Seat(0)), None).await.unwrap();
    take_turn(&mut table).await;
    served.crash(&db).await;
    for _ in 0..3 {
        take_turn(&mut table).await;
    }
    assert_eq!(db.count("commands WHERE timeout").await, 0);
    assert_eq!(db.count("matches WHERE unrated = 'shared_seats'").await, 1);
}

#[tokio::test]
async fn a_challenge_beyond_a_bots_terms_is_declined_with_the_reason() {
    let rig = Rig::start(Db::sqlite()).await;
    let (person, bot) = (rig.guest("Person").await, rig.bot("Choosy").await);
    let (player, mut terms) = (bot.id, Terms::default());
    terms.seats_per_challenger = 1;
    let make = || Ok(Contestant::<Carcassonne>::bot(Random::new(&Seed::from_number(1))));
    tokio::spawn(async move { attend(&bot, player, terms, make).await });

    for (turn_ms, objection) in [(100, Some("I need 2s")), (9000, None), (9000, Some("1 seats"))] {
        let mut spec = MatchSpec::new("carcassonne", 2);
        spec.turn_ms = Some(turn_ms);
        let (match_id, _) = person.create(spec).await.unwrap();
        let mut table = person.sit::<Carcassonne>(match_id).await;
        person.request(Request::Invite { match_id, player, seat: None }).await.unwrap();
        match objection {
            Some(why) => assert!(format!("{:?}", notice(&person).await).contains(why)),
            None => drop(until(&mut table, |table| table.info().seats.len() == 2).await),
        }
    }
}
