//! `exec:` bots that load slowly, save at the end, print too much or start other programs.

use std::{fs, process::Stdio, time::Duration};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{
    Db,
    process::{Served, bastide, case, fail, json_lines, scripted, succeed},
    soon,
};

fn duel<'a>(bot: &'a str, flags: &[&'a str]) -> Vec<&'a str> {
    [&["match", "carcassonne", "--json", "--bots", bot, "--bots", "random"], flags].concat()
}

/// The turns that the bot has lost in a whole game, and the log.
async fn lost_turns(db: &Db, bot: &str, flags: &[&str]) -> (Value, String) {
    let (printed, log) = succeed(db, &duel(bot, flags)).await;
    (json_lines(&printed)[0]["seats"][0]["lost_turns"].clone(), log)
}

#[tokio::test]
async fn a_program_that_plays_many_matches_is_started_once_and_saves_at_the_end() {
    let db = Db::sqlite();
    let log = db.file("log", "");
    let first = format!(r#"echo loaded >> {log}; echo '{{"type":"hello","many_matches":true}}';"#);
    let note = format!(r#"printf '%s\n' "$line" >> {log};"#);
    let bot = scripted(&db, [&first, &note, &format!("echo saved >> {log}")]);
    let (printed, warnings) = succeed(
        &db,
        &["match", "carcassonne", "--json", "--games", "3", "--copies", "2", "--bots", &bot],
    )
    .await;
    assert!(!warnings.contains("WARN"), "{warnings}");
    let log = fs::read_to_string(log).unwrap();
    let turns = json_lines(log.strip_prefix("loaded\n").unwrap().strip_suffix("saved\n").unwrap());
    for played in json_lines(&printed) {
        for (seat, result) in played["seats"].as_array().unwrap().iter().enumerate() {
            let own =
                turns.iter().filter(|it| it["match"] == played["match"] && it["seat"] == seat);
            assert!(own.clone().all(|it| it["view"]["turn"] == seat));
            assert!(
                played["thinking"][seat]["moves"] == own.count() && result["lost_turns"] == 0,
                "{result}"
            );
        }
    }
}

#[tokio::test]
async fn an_illegal_move_is_told_its_rule_and_another_spelling_is_played() {
    let db = Db::sqlite();
    // Seed 1 begins with a straight road, which `legal` has unturned.
    let answers = r#"[ $n = 1 ] && echo '{"x":1,"y":0,"rot":2,"follower":{"kind":"road","at":"W"}}' && continue
        [ $n = 2 ] && echo '{"x":0,"y":0,"rot":0}' && continue;"#;
    let bot = scripted(&db, ["", answers, ""]);
    let (printed, log) = succeed(&db, &duel(&bot, &["--seed", "1"])).await;
    let warning = log.lines().find(|line| line.contains("loses a turn")).unwrap();
    assert!(
        warning.contains(&format!("{bot} loses")) && warning.contains("move 3, {"),
        "{warning}"
    );
    assert!(warning.ends_with("is illegal: (0, 0) already holds a tile"), "{warning}");
    let id = json_lines(&printed)[0]["match"].as_str().unwrap().to_string();
    let export = json_lines(&succeed(&db, &["export", &id, "--seat", "0"]).await.0);
    let usual =
        serde_json::json!({"x": 1, "y": 0, "rot": 0, "follower": {"kind": "road", "at": "E"}});
    assert_eq!(export[1]["command"], usual);
    assert!(
        export[2]["type"] == "lost_turn" && export[2]["move"] == 3 && export[3]["type"] == "turn"
    );
}

#[tokio::test]
async fn a_city_bot_gets_the_walls_of_each_seeds_own_town() {
    let db = Db::sqlite();
    let log = db.file("log", "");
    let script = format!(
        r#"echo '{{"type":"hello","map":true}}'; while read -r line; do case "$line" in
        '{{"type":"tick"'*) echo '{{}}';; '{{"type":"map"'*) printf '%s\n' "$line" >> {log};; esac; done"#
    );
    let bots = format!("exec:sh {},beeline", db.file("bot.sh", script));
    let options = "--fast --games 2 --parallel 1 --seed 7 --set map={seed} --set citizens=0 --set time_limit_s=1";
    let flags =
        Vec::from_iter(["match", "urban", "--bots", &bots].into_iter().chain(options.split(' ')));
    let (table, _) = succeed(&db, &flags).await;
    assert!(table.contains("margin (95% CI)") && table.contains("ms a move"), "{table}");
    let maps = json_lines(&fs::read_to_string(log).unwrap());
    let town = |seed| bastide_urban::Map::named(seed).unwrap().to_json()["rows"].clone();
    assert!(maps.iter().map(|it| it["rows"].clone()).eq(["7", "8"].map(town)));
    assert!(maps[0]["rows"].to_string().contains(".#"));
}

/// Waits until none is alive of the processes that have added their ids to a file. Gives their number.
async fn all_end(file: &str) -> usize {
    let ids = fs::read_to_string(file).unwrap();
    let is_alive = |id: &str| {
        let state = std::process::Command::new("sh").args(["-c", "kill -0 $0", id]).output();
        let is_zombie =
            fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|it| it.contains(") Z"));
        state.unwrap().status.success() && !is_zombie
    };
    let ending = async {
        while ids.lines().any(is_alive) {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(15), ending).await.expect("none is left running");
    ids.lines().count()
}

#[tokio::test]
async fn loading_is_off_the_clock_before_and_after_start() {
    for first in ["sleep 3;", "read -r start; sleep 3;"] {
        let db = Db::sqlite();
        let bot = scripted(&db, [first, "", ""]);
        assert_eq!(lost_turns(&db, &bot, &["--turn-ms", "2000"]).await.0, 0);
    }
    let error = fail(&Db::sqlite(), &duel("exec:sleep 60", &["--load-ms", "300"])).await;
    assert!(error.contains("did not read its input within 300 ms; --load-ms"), "{error}");
}

#[tokio::test]
async fn an_online_bot_loads_before_it_queues() {
    let db = Db::sqlite();
    let served = Served::with(&db, "[matches]\nturn_ms = 2000").await;
    let bot = scripted(&db, ["sleep 3;", "", ""]);
    let _online = [("Slow", &*bot), ("Quick", "random")].map(|(name, model)| {
        let flags = ["--name", name, "--model", model, "--server", &served.address];
        bastide(&db, &[&["bot", "carcassonne"], &flags[..]].concat()).spawn().unwrap()
    });
    db.await_count("matches WHERE status = 'finished'", 1).await;
    assert_eq!(db.count("commands WHERE timeout").await, 0);
}

#[tokio::test]
async fn a_program_has_time_to_save_and_is_not_killed_in_silence() {
    let db = Db::sqlite();
    let saved = db.file("saved", "");
    let bot = scripted(&db, ["", "", &format!("sleep 3; echo weights > {saved}")]);
    let (_, log) = lost_turns(&db, &bot, &["--exit-ms", "200"]).await;
    assert!(log.contains("is killed") && log.contains("--exit-ms"), "{log}");
    assert_eq!(fs::read_to_string(&saved).unwrap(), "");
    let (_, log) = lost_turns(&db, &bot, &[]).await;
    assert!(!log.contains("WARN"), "{log}");
    assert_eq!(fs::read_to_string(&saved).unwrap(), "weights\n");
}

#[tokio::test]
async fn a_banner_and_a_line_printed_long_after_the_answer_are_no_moves() {
    let db = Db::sqlite();
    let answer = r#"printf '%s\n' "$line" | sed 's/.*"legal":\[\({[^}]*}\).*/\1/'; sleep 0.05;"#;
    let (lost, log) = lost_turns(&db, &scripted(&db, ["echo hello;", answer, ""]), &[]).await;
    assert_eq!((lost, log.matches("extra line").count()), (0.into(), 1), "{log}");
    assert!(log.contains("\"hello\""), "{log}");
}

#[tokio::test]
async fn a_debugging_line_before_an_answer_costs_nothing() {
    let db = Db::sqlite();
    let (lost, log) = lost_turns(&db, &scripted(&db, ["", "echo thinking;", ""]), &[]).await;
    assert!(lost == 0 && log.contains("\"thinking\""), "{log}");
}

#[tokio::test]
async fn an_online_bot_finishes_saving_at_ctrl_c_and_one_that_cannot_start_plays_nothing() {
    let db = Db::sqlite();
    let (served, saved) = (Served::with(&db, "").await, db.file("saved", ""));
    let saver = scripted(&db, ["", "", &format!("echo a > {saved}; sleep 3; echo b > {saved}")]);
    let bots = [("Broken", "exec:sh no-such-script"), ("Saver", &*saver), ("Quick", "random")];
    let mut online = bots.map(|(name, model)| {
        let flags = ["--name", name, "--model", model, "--server", &served.address];
        bastide(&db, &[&["bot", "carcassonne"], &flags[..]].concat()).spawn().unwrap()
    });
    let saving = async {
        while fs::read(&saved).unwrap().is_empty() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    soon(saving).await;
    kill_process(Pid::from_raw(online[1].id().unwrap() as i32).unwrap(), Signal::INT).unwrap();
    assert!(soon(online[1].wait()).await.unwrap().success());
    assert_eq!(fs::read_to_string(saved).unwrap(), "b\n");
    assert_eq!(db.count("seats JOIN players p ON p.id = player_id WHERE name = 'Broken'").await, 0);
}

#[tokio::test]
async fn nothing_that_a_program_started_outlives_the_command_however_that_ends() {
    for signal in [None, Some(Signal::INT), Some(Signal::KILL)] {
        let db = Db::sqlite();
        let (ids, saved) = (db.file("ids", ""), db.file("saved", ""));
        let escape = if cfg!(target_os = "linux") { "setsid" } else { "" };
        let start = format!(
            "[ $n = 1 ] && {{ sleep 100 & echo $! >> {ids}; {escape} sleep 100 & echo $! >> {ids}; }};"
        );
        let pace = signal.map_or("", |_| "sleep 0.3;");
        let bot = scripted(&db, ["", &(start + pace), &format!("sleep 2; echo $n > {saved}")]);
        let mut child = bastide(&db, &duel(&bot, &[])).stdout(Stdio::null()).spawn().unwrap();
        while fs::read_to_string(&ids).unwrap().lines().count() < 2 {
            assert!(child.try_wait().unwrap().is_none());
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        let id = Pid::from_raw(child.id().unwrap() as i32).unwrap();
        signal.inspect(|&signal| kill_process(id, signal).unwrap());
        soon(child.wait()).await.unwrap();
        assert_eq!(all_end(&ids).await, 2);
        assert_eq!(fs::read(saved).unwrap().is_empty(), signal == Some(Signal::KILL));
    }
}

#[tokio::test]
#[ignore = "needs Python"]
async fn python_bots_that_are_slow_to_start_print_twice_or_hang_in_a_wrapper() {
    let (db, clock) = (Db::sqlite(), ["--turn-ms", "1000"]);
    let bot = |program: &str, file: &str| format!("exec:{program} '{}'", case(file));
    assert_eq!(lost_turns(&db, &bot("python3", "bot-slow-start/a.py"), &clock).await.0, 0);

    let (lost, log) = lost_turns(&db, &bot("python3", "bot-extra-line/a.py"), &clock).await;
    assert!(lost == 0 && log.contains("extra line"), "{log}");

    let (ids, wrapper) = (db.file("ids", ""), bot("sh", "exec-bot-leaks/a.sh"));
    soon(bastide(&db, &duel(&wrapper, &clock)).env("PIDS", &ids).status()).await.unwrap();
    assert!(all_end(&ids).await > 0);
}

#[tokio::test]
async fn empty_variables_are_unset_and_a_server_listens_on_a_name() {
    let db = Db::sqlite();
    let served = Served::at(&db, "localhost:0").await;
    let online = ["bot", "carcassonne", "--model", "random", "--server", &served.address];
    let mut bot = bastide(&db, &online);
    bot.envs(["BASTIDE_TOKEN", "BASTIDE_DATA", "RUST_LOG"].map(|name| (name, "")));
    let mut bot = bot.stderr(Stdio::piped()).spawn().unwrap();
    let log = tokio::io::BufReader::new(bot.stderr.take().unwrap());
    let mut lines = tokio::io::AsyncBufReadExt::lines(log);
    while !soon(lines.next_line()).await.unwrap().expect("it signs in").contains("is online") {}
}
