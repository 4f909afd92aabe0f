//! Packs of monsters that are kept in files.

use std::path::Path;

use bastide_bots::urban::MonsterPack;
use bastide_protocol::{Game, MatchSpec, Reply, Request, Seed};
use bastide_urban::{Map, Urban};
use serde_json::{Value, json};

use crate::support::{
    Db,
    city::yard,
    process::{Served, bastide, fail, succeed},
    soon,
};

/// No new pack could fight so often during a test.
const AGE: u32 = 1_000_000;

/// The fights of the pack in a file. If the file is there at all, it must be whole.
fn fights(file: &Path) -> u32 {
    let text = std::fs::read_to_string(file);
    text.map_or(0, |text| MonsterPack::from_json(&text).unwrap().fights().count())
}

/// Marks the pack in a file, so that it can be told from a new one.
fn age(file: &Path) {
    let mut pack: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    pack["fights"] = json!({"won": 0, "parted": AGE, "lost": 0});
    std::fs::write(file, pack.to_string()).unwrap();
}

async fn await_fights(file: &Path, over: u32) {
    let learning = async {
        while fights(file) <= over {
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
    };
    soon(learning).await;
}

/// The words of a match in a small yard, where fights come soon.
fn brawl(db: &Db, bots: &str, seconds: u32) -> Vec<String> {
    let map = db.file("yard.map", yard(12, 12));
    let options = format!("--set scenario=roam --set citizens=0 --set time_limit_s={seconds}");
    let words = format!("match urban --fast --bots {bots} --set map={map} {options}");
    words.split(' ').map(String::from).collect()
}

fn words(owned: &[String]) -> Vec<&str> {
    owned.iter().map(String::as_str).collect()
}

#[tokio::test]
async fn a_pack_goes_on_from_its_file_after_a_kill_and_stays_the_same_player() {
    let db = Db::sqlite();
    let file = db.data().join("pack.json");
    let bots = format!("monster:{0}/pack.json,monster:{0}/./pack.json,killer", db.data().display());
    let mut endless = bastide(&db, &words(&brawl(&db, &bots, 0))).spawn().unwrap();
    await_fights(&file, 0).await;
    assert!(fail(&db, &words(&brawl(&db, &bots, 1))).await.contains("another process"));
    endless.kill().await.unwrap();

    age(&file);
    succeed(&db, &words(&brawl(&db, &bots, 30))).await;
    assert!(fights(&file) > AGE);
    let players = "(SELECT DISTINCT player_id, bot_version FROM seats WHERE bot_name = 'monster')";
    assert_eq!(db.count(players).await, 2);
}

#[tokio::test]
async fn a_file_that_holds_no_pack_is_refused_and_left_as_it_is() {
    let db = Db::sqlite();
    let sound = MonsterPack::new(&Seed::from_number(1), 1).to_json();
    for (text, cause) in [
        (&sound[..sound.len() / 2], "EOF"),
        (r#"{"version":1,"position_value":[1]}"#, "not a pack of monsters"),
        (&sound.replace(r#""version":1"#, r#""version":2"#), "of version 2"),
    ] {
        let file = db.file("pack.json", text);
        let refusal = fail(&db, &["bot", "urban", "--model", &format!("monster:{file}")]).await;
        assert!(refusal.contains(cause) && refusal.contains(&file), "{refusal}");
        assert_eq!(std::fs::read_to_string(file).unwrap(), text);
    }
}

#[tokio::test]
async fn a_save_that_fails_is_told_and_leaves_the_last_one() {
    let db = Db::sqlite();
    let sound = MonsterPack::new(&Seed::from_number(1), 1).to_json();
    let file = db.file("pack.json", &sound);
    std::fs::create_dir(format!("{file}.saving")).unwrap();
    let (_, log) = succeed(&db, &words(&brawl(&db, &format!("monster:{file},killer"), 30))).await;
    assert!(log.contains("cannot save"), "{log}");
    assert_eq!(std::fs::read_to_string(file).unwrap(), sound);
}

/// Has the house's monsters meet its killer, until their file tells of one more fight.
async fn stir_the_house(served: &Served, file: &Path) {
    let (ada, before) = (served.guest("Ada").await, fights(file));
    let map = Map::import(yard(12, 12).as_bytes(), "yard", None).unwrap();
    let mut spec = MatchSpec::new(Urban::NAME, 1);
    spec.options.set("scenario", "roam");
    spec.options.set("citizens", 0);
    (spec.fast, spec.scenery) =
        (true, Some(ada.upload(Urban::NAME, &map.to_bytes()).await.unwrap()));
    let (match_id, _) = ada.create(spec).await.unwrap();
    let _watching = ada.follow::<Urban>(match_id, None, None).await.unwrap();
    let Reply::Bots(bots) = ada.request(Request::ListBots).await.unwrap() else { panic!() };
    for name in ["Monster", "Gargoyle", "Brand the smith"] {
        let player = bots.iter().find(|bot| bot.player.name == name).unwrap().player.id;
        ada.request(Request::Invite { match_id, player, seat: None }).await.unwrap();
    }
    await_fights(file, before).await;
}

#[tokio::test]
async fn the_house_keeps_its_pack_across_a_crash_and_starts_beside_a_damaged_one() {
    let db = Db::sqlite();
    let (mut served, file) = (Served::start(&db).await, db.data().join("monsters.json"));
    stir_the_house(&served, &file).await;
    served.child.kill().await.unwrap();

    age(&file);
    served = Served::start(&db).await;
    stir_the_house(&served, &file).await;
    served.child.kill().await.unwrap();
    assert!(fights(&file) > AGE);

    db.file("monsters.json", "damaged");
    let served = Served::start(&db).await;
    let listed = served.guest("Bo").await.request(Request::ListBots).await.unwrap();
    assert!(
        matches!(listed, Reply::Bots(bots) if bots.iter().any(|it| it.player.name == "Gargoyle"))
    );
    assert_eq!(std::fs::read_to_string(file).unwrap(), "damaged");
}
