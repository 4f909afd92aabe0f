//! The commands of `docker-compose.yml`, as plain processes.

use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, BufReader};

use crate::support::{Db, process::bastide, soon};

const FILE: &str = include_str!("../../docker-compose.yml");

#[tokio::test]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn its_two_nodes_form_a_cluster_log_json_and_pass_their_check_and_its_bot_comes_online() {
    let db = Db::postgres().await;
    let free = [(); 2].map(|()| std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let addresses = free.map(|listener| listener.local_addr().unwrap().to_string());
    let commands: Vec<_> =
        FILE.lines().filter_map(|it| it.trim().strip_prefix("command: ")).collect();
    assert_eq!(commands.len(), 3);
    let mut processes = Vec::new();
    for (command, address) in commands.into_iter().zip(addresses.iter().cycle()) {
        let words: Vec<&str> = serde_json::from_str(command).unwrap();
        let words: Vec<_> =
            words.into_iter().map(|it| if it.contains(":742") { address } else { it }).collect();
        let mut command = bastide(&db, &words);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines();
        if words[0] == "serve" {
            let message = |line: String| {
                serde_json::from_str::<serde_json::Value>(&line).unwrap()["message"].to_string()
            };
            while !message(soon(log.next_line()).await.unwrap().unwrap()).contains("ready") {}
            let check = ureq::get(format!("http://{address}/healthz")).config().proxy(None).build();
            assert!(FILE.contains("/healthz") && check.call().is_ok());
        }
        processes.push((process, log));
    }
    db.await_count("nodes", 2).await;
    db.await_count("nodes WHERE report LIKE '%Guest bot%'", 1).await;
}
