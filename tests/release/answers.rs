//! Compares what a release answered with what is answered today.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use bastide_protocol::Digest;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    fixtures::{Contents, Release},
    support::{
        Db,
        process::{Served, json_lines, succeed},
    },
};

/// Fields that had a value in a release, and may be null since.
const NULLABLE: [&str; 3] = ["score", "confidence", "new_rating"];
/// Fields whose stored values an upgrade may correct. `rows` checks in which matches.
const CORRECTED: [&str; 6] = ["rating", "new_rating", "unrated", "score", "rank", "retired"];
const SETTLING: Duration = Duration::from_secs(30);

/// What a release's binary said of one of its databases.
#[derive(Deserialize)]
pub struct Answers {
    /// By path, the API's answers about matches that are over.
    fixed: BTreeMap<String, Value>,
    /// By path, those that depend on the time or on further play.
    changing: BTreeMap<String, Value>,
    /// By path, the hashes of those that are no JSON.
    sha256: BTreeMap<String, Digest>,
    /// By arguments, the first lines of `export` and its last.
    exports: BTreeMap<String, Vec<Value>>,
    /// By running match, the messages that a spectator got on following it.
    pub follows: BTreeMap<String, Value>,
}

/// Checks that `new` has every field of `old`, with a value of the same type. Each element of a list
/// needs one like it, in any place.
pub fn has_fields(old: &Value, new: &Value) -> Result<(), String> {
    match (old, new) {
        (Value::Object(old), _) => old.iter().try_for_each(|(key, old)| match new.get(key) {
            None => Err(format!(".{key} is missing")),
            Some(Value::Null) if NULLABLE.contains(&key.as_str()) => Ok(()),
            Some(new) => has_fields(old, new).map_err(|fault| format!(".{key}{fault}")),
        }),
        (Value::Array(old), Value::Array(new)) => old.iter().try_for_each(|old| {
            let like = new.iter().find(|new| has_fields(old, new).is_ok()).or(new.first());
            has_fields(old, like.ok_or(" is empty")?).map_err(|fault| format!("[]{fault}"))
        }),
        _ if old.is_null() || std::mem::discriminant(old) == std::mem::discriminant(new) => Ok(()),
        _ => Err(format!(" was {old} and is {new}")),
    }
}

/// Checks that `new` has every value of `old`, but for the fields named in `loose`.
pub fn has_values(old: &Value, new: &Value, loose: &[&str]) -> Result<(), String> {
    match (old, new) {
        (Value::Object(old), _) => old.iter().try_for_each(|(key, old)| match new.get(key) {
            None => Err(format!(".{key} is missing")),
            Some(_) if loose.contains(&key.as_str()) => Ok(()),
            Some(new) => has_values(old, new, loose).map_err(|fault| format!(".{key}{fault}")),
        }),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).enumerate().try_for_each(|(index, (old, new))| {
                has_values(old, new, loose).map_err(|fault| format!("[{index}]{fault}"))
            })
        }
        _ if old == new => Ok(()),
        _ => Err(format!(" was {:.200} and is {:.200}", old.to_string(), new.to_string())),
    }
}

#[track_caller]
pub fn assert_ok(subject: &str, comparison: Result<(), String>) {
    if let Err(fault) = comparison {
        panic!("{subject}: {fault}");
    }
}

/// The body of an answer that must be a success.
pub async fn get(served: &Served, path: &str, token: &str) -> Vec<u8> {
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let request = agent.get(format!("http://{}{path}", served.address));
    let request = request.header("Authorization", format!("Bearer {token}"));
    let fetch = move || request.call()?.body_mut().read_to_vec();
    tokio::task::spawn_blocking(fetch).await.unwrap().expect(path)
}

impl Answers {
    pub fn of(release: &Release, kind: &str) -> Self {
        release.json(&format!("{kind}/answers.json.gz"))
    }

    pub async fn assert_api_agrees(&self, served: &Served, contents: &Contents) {
        let get = async |path: &str| get(served, path, &contents.accounts["admin"].token).await;
        let json = async |path: &str| serde_json::from_slice::<Value>(&get(path).await).unwrap();
        for (path, old) in &self.fixed {
            let new = json(path).await;
            assert_ok(path, has_values(old, &new, &CORRECTED).and(has_fields(old, &new)));
        }
        for (path, old) in &self.sha256 {
            assert_eq!(Digest::of(get(path).await), *old, "{path}");
        }
        self.assert_listings_agree(served, contents).await;
    }

    /// Some lists, such as a node's ticking matches, fill in only a moment after the start.
    pub async fn assert_listings_agree(&self, served: &Served, contents: &Contents) {
        let deadline = Instant::now() + SETTLING;
        for (path, old) in &self.changing {
            loop {
                let new = get(served, path, &contents.accounts["admin"].token).await;
                let comparison = has_fields(old, &serde_json::from_slice(&new).unwrap());
                if comparison.is_ok() || Instant::now() > deadline {
                    break assert_ok(path, comparison);
                }
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
        }
    }

    pub async fn assert_exports_agree(&self, db: &Db) {
        for (words, old) in &self.exports {
            let command: Vec<_> = ["export"].into_iter().chain(words.split(' ')).collect();
            let mut new = json_lines(&succeed(db, &command).await.0);
            new.drain(old.len() - 1..new.len() - 1);
            // What a rider sensed is simulated again, and its last digits depend on the platform.
            let loose = [&CORRECTED[..], &["view"]].concat();
            for (old, new) in old.iter().zip(&new) {
                assert_ok(words, has_values(old, new, &loose).and(has_fields(old, new)));
            }
        }
    }
}

#[test]
fn an_answer_may_gain_fields_but_not_lose_or_retype_them() {
    use serde_json::json;

    let old = json!({"seats": [{"name": "Ada", "bot": null}]});
    let gained = json!({"seats": [{"name": "Ada", "bot": "line", "side": 1}]});
    assert_eq!(has_fields(&old, &gained), Ok(()));
    assert_eq!(has_values(&old, &gained, &["bot"]), Ok(()));
    assert!(has_values(&old, &gained, &[]).is_err());
    for seats in [json!([]), json!([{"name": "Ada"}]), json!([{"name": 1, "bot": null}])] {
        let new = json!({"seats": seats});
        assert!(has_fields(&old, &new).is_err() && has_values(&old, &new, &[]).is_err(), "{new}");
    }
}
