//! Importing, saving and deleting one's own tracks and maps by the HTTP API.

use std::io::Write;

use bastide_motocross::Track;
use bastide_protocol::MatchSpec;
use bastide_urban::Map;
use flate2::{Compression, write::GzEncoder};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{
    Db, User, on_each_database,
    process::{Served, succeed},
    web,
};

on_each_database!(saved_sceneries_are_limited_outlast_their_day_and_go_with_their_owner);

const HILL: &[u8] = include_bytes!("../../games/motocross/tests/fixtures/cases/line-gps/hill.asc");
const RIDE: &[u8] = include_bytes!("../../games/motocross/tests/fixtures/cases/line-gps/a.gpx");
const TOWN: &[u8] = include_bytes!("../../games/urban/tests/city/cases/osm-underground/a.osm");

/// The status and the body.
type Answer = (u16, Value);

struct Caller {
    address: String,
    user: User,
}

impl Caller {
    async fn new(server: &Served, name: &str) -> Self {
        Self { address: server.address.clone(), user: server.guest(name).await }
    }

    async fn send(&self, method: &str, path: &str, kind: &str, body: Vec<u8>) -> Answer {
        let bearer = format!("Bearer {}", self.user.token);
        let headers = [("Authorization", &*bearer), ("Content-Type", kind)];
        web::send(&self.address, (method, path), &headers, body).await
    }

    async fn import(&self, game: &str, files: &[(&str, &[u8])], fields: &[(&str, &str)]) -> Answer {
        let files =
            files.iter().map(|(name, bytes)| (format!("file\"; filename=\"{name}"), *bytes));
        let mut body = Vec::new();
        for (name, bytes) in files.chain(fields.iter().map(|it| (it.0.into(), it.1.as_bytes()))) {
            let head = format!("--PART\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n");
            body.extend([head.as_bytes(), bytes, b"\r\n"].concat());
        }
        body.extend(b"--PART--\r\n");
        let path = format!("/api/imports/{game}");
        self.send("POST", &path, "multipart/form-data; boundary=PART", body).await
    }

    /// The hash of a small town of this name.
    async fn town(&self, name: &str) -> String {
        let report = ok(self.import("urban", &[("a.osm", TOWN)], &[("name", name)]).await);
        report["scenery"].as_str().unwrap().into()
    }

    async fn save(&self, game: &str, hash: &str, body: Value) -> Answer {
        let path = format!("/api/sceneries/{game}/{hash}");
        self.send("PUT", &path, "application/json", body.to_string().into()).await
    }

    async fn keep(&self, hash: &str, name: &str) -> Answer {
        self.save("urban", hash, json!({"name": name})).await
    }

    async fn delete(&self, hash: &str) -> Answer {
        self.send("DELETE", &format!("/api/sceneries/urban/{hash}"), "text/plain", Vec::new()).await
    }

    /// The names of its own towns, and of the shared ones.
    async fn listed(&self) -> Value {
        let token = Some(&*self.user.token);
        let list = ok(web::get_as(&self.address, "/api/sceneries/urban", token).await);
        let names = |key| list[key].as_array().unwrap().iter().map(|it| it["name"].clone());
        json!(["own", "shared"].map(|key| Vec::from_iter(names(key))))
    }
}

#[track_caller]
fn ok((status, body): Answer) -> Value {
    assert!(status < 300, "{status}: {body}");
    body
}

#[track_caller]
fn refused((status, body): Answer, expected: u16, words: &str) -> Value {
    let message = body["message"].as_str().unwrap_or_default();
    assert!(status == expected && message.contains(words), "{status}: {body:.400}");
    body
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut zip = GzEncoder::new(Vec::new(), Compression::best());
    zip.write_all(bytes).and_then(|()| zip.finish()).unwrap()
}

async fn hashes(db: &Db) -> Vec<String> {
    let rows = db.rows("SELECT hash FROM sceneries ORDER BY created_at").await;
    rows.as_array().unwrap().iter().map(|row| row[0].as_str().unwrap().into()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_import_asks_for_what_it_lacks_by_field_and_tells_what_it_left_out() {
    let db = Db::sqlite();
    let server = Served::with(&db, "").await;
    let ada = Caller::new(&server, "Ada").await;
    let stored = async |report: &Value| {
        let hash = report["scenery"].as_str().unwrap().parse().unwrap();
        db.database().open().await.unwrap().scenery(hash).await.unwrap().unwrap()
    };

    let files = [("ride.gpx", RIDE), ("hill.asc", HILL)];
    let refusal = refused(ada.import("motocross", &files, &[]).await, 400, "“South-west corner”");
    assert!(refusal["settings"].as_array().unwrap().contains(&json!("south-west")), "{refusal}");
    let fields = [("south-west", "8.5, 47.3"), ("width-m", "12"), ("columns", "")];
    let report = ok(ada.import("motocross", &[files[1], files[0]], &fields).await);
    assert!(report["preview"].as_str().unwrap().starts_with("data:image/png;base64,iVBOR"));
    let bytes = stored(&report).await;
    let track = Track::from_bytes(&bytes).unwrap();
    assert_eq!((&*track.details().name, track.details().width_m), ("ride", 12.0));
    let same = ok(ada.import("motocross", &[("x.track", &bytes)], &[]).await);
    assert_eq!(same["scenery"], report["scenery"]);
    let renamed = ok(ada.import("motocross", &[("x.track", &bytes)], &[("name", "Hill")]).await);
    assert_eq!(Track::from_bytes(&stored(&renamed).await).unwrap().details().name, "Hill");

    let town = [("a.osm", TOWN)];
    let report = ok(ada.import("urban", &town, &[]).await);
    assert!(report["notes"].to_string().contains("under ground"), "{}", report["notes"]);
    assert!(report["notes"][0].as_str().unwrap().contains("intelligibility is"));
    let finished = stored(&report).await;
    let analysis = async |game: &str, hash: &str| {
        ada.send("GET", &format!("/api/insights/{game}/analysis/{hash}"), "", Vec::new()).await
    };
    let (hash, map) = (report["scenery"].as_str().unwrap(), Map::from_bytes(&finished).unwrap());
    let served = ok(analysis("urban", hash).await);
    assert_eq!(served["lines"].as_array().unwrap().len(), map.syntax().lines.len());
    assert_eq!(served["lines"][0]["from"], json!(map.syntax().lines[0].from));
    refused(analysis("urban", &"ab".repeat(32)).await, 404, "no such scenery");
    refused(analysis("urban", same["scenery"].as_str().unwrap()).await, 400, "map import");
    refused(analysis("motocross", hash).await, 404, "has no analysis");
    let renamed = ok(ada.import("urban", &[("a.map", &finished)], &[("name", "Zürich")]).await);
    assert_eq!(Map::from_bytes(&stored(&renamed).await).unwrap().details().name, "Zürich");
    let mut spec = MatchSpec::new("urban", 3);
    spec.scenery = renamed["scenery"].as_str().unwrap().parse().ok();
    ada.user.create(spec).await.unwrap();

    let refusal = refused(ada.import("urban", &town, &[("bbox", "here")]).await, 400, "“Box”: ");
    assert_eq!(refusal["settings"], json!(["bbox"]));
    refused(ada.import("urban", &town, &[("colour", "red")]).await, 400, "no setting \"colour\"");
    refused(ada.import("urban", &town, &[("name", "a\nb")]).await, 400, "control character");
    refused(ada.import("urban", &files, &[]).await, 400, "too many files");
    refused(ada.import("urban", &[], &[]).await, 400, "no file");
    refused(ada.import("motocross", &files[1..], &[]).await, 400, "needs a centre line");
    refused(ada.import("carcassonne", &town, &[]).await, 400, "no importer");
    refused(
        ada.send("POST", "/api/imports/urban", "text/xml", TOWN.into()).await,
        400,
        "multipart",
    );
    let stranger = web::send(&server.address, ("POST", "/api/imports/urban"), &[], "").await;
    refused(stranger, 401, "bearer token");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_import_is_stopped_at_each_limit_and_the_server_goes_on() {
    let db = Db::sqlite();
    let limits = "[limits]\nimport_mib = 1\nimport_memory_mib = 64\nmemory_mib_per_player = 66
                  sceneries_per_minute = 5";
    let server = Served::with(&db, limits).await;
    let ada = Caller::new(&server, "Ada").await;

    let large = vec![b' '; 3 << 19];
    refused(ada.import("urban", &[("a.osm", &large)], &[]).await, 400, "limits.import_mib");
    if cfg!(target_os = "linux") {
        let half_a_gib = gzip(&vec![0; 1 << 20]).repeat(512);
        let files = [("hill.tif.gz", &*half_a_gib), ("ride.gpx", RIDE)];
        refused(ada.import("motocross", &files, &[]).await, 400, "limits.import_memory_mib");
    }
    // There is room for this only if the others have given their memory back.
    ada.town("After").await;
    let mut answers = Vec::new();
    for _ in 0..12 {
        answers.push(ada.import("urban", &[], &[]).await);
    }
    refused(answers.into_iter().max_by_key(|it| it.0).unwrap(), 429, "limits.sceneries_per_minute");

    let (slow, small) = (Db::sqlite(), Db::sqlite());
    let server = Served::with(&slow, "[limits]\nimport_seconds = 1").await;
    let node = format!("<node id='1' lat='0' lon='0'{}/>", " ".repeat(1 << 20));
    let four_gib = [gzip(b"<osm>"), gzip(node.as_bytes()).repeat(4000)].concat();
    let ada = Caller::new(&server, "Ada").await;
    refused(ada.import("urban", &[("a.gz", &four_gib)], &[]).await, 400, "limits.import_seconds");

    let server = Served::with(&small, "[limits]\nmemory_mib_per_player = 100").await;
    let ada = Caller::new(&server, "Ada").await;
    refused(ada.import("urban", &[("a.osm", TOWN)], &[]).await, 429, "memory_mib_per_player");
}

async fn saved_sceneries_are_limited_outlast_their_day_and_go_with_their_owner(db: Db) {
    let settings = "[limits]\nsaved_sceneries = 2\nuploads_mib_per_player = 1";
    let mut server = Served::with(&db, settings).await;
    let (mut ada, mut bob) = (Caller::new(&server, "Ada").await, Caller::new(&server, "Bob").await);
    let mut towns = Vec::new();
    for name in ["own", "deleted", "copied", "unsaved"] {
        towns.push(ada.town(name).await);
    }
    let [own, deleted, copied, _] = [0, 1, 2, 3].map(|index| towns[index].as_str());

    ok(ada.keep(own, "Misspelt").await);
    refused(ada.keep(deleted, "Misspelt").await, 400, "under that name");
    ok(ada.keep(deleted, "Brief").await);
    refused(ada.keep(copied, "Third").await, 429, "limits.saved_sceneries");
    ok(ada.keep(own, " Zelda's ").await);
    refused(ada.keep(own, " ").await, 400, "1 to 48");
    refused(bob.keep(&"0".repeat(64), "Nothing").await, 404, "no such scenery");
    refused(bob.save("motocross", own, json!({"name": "No track"})).await, 400, "course");
    refused(bob.delete(own).await, 404, "saved no such");
    let sharing = json!({"name": "The host's", "shared": true});
    refused(bob.save("urban", copied, sharing.clone()).await, 403, "only an admin");
    db.execute(&format!("UPDATE players SET admin = TRUE WHERE id = {}", bob.user.id)).await;
    ok(bob.save("urban", copied, sharing).await);
    assert_eq!(ada.listed().await, json!([["Brief", "Zelda's"], ["The host's"]]));
    assert_eq!(db.count(&format!("uploads WHERE player_id = {}", ada.user.id)).await, 4);
    db.execute("UPDATE uploads SET size = 1000000").await;
    refused(ada.import("urban", &[("a.osm", TOWN)], &[]).await, 429, "uploads_mib_per_player");

    let mut pass_a_day = async || {
        // A node that was killed would still lead, and only the leader deletes.
        let pid = Pid::from_raw(server.child.id().unwrap().cast_signed()).unwrap();
        kill_process(pid, Signal::TERM).unwrap();
        server.child.wait().await.unwrap();
        db.execute("UPDATE uploads SET at = '2001-01-01T00:00:00+00:00'").await;
        server = Served::with(&db, settings).await;
        db.await_count("uploads", 0).await;
        server.address.clone()
    };
    ada.address = pass_a_day().await;
    assert_eq!(hashes(&db).await, [own, deleted, copied]);
    ok(ada.delete(deleted).await);
    ada.address = pass_a_day().await;
    assert_eq!(hashes(&db).await, [own, copied]);

    let (copy, backup) = (Db::sqlite(), db.data().join("backup").display().to_string());
    succeed(&db, &["backup", &backup]).await;
    succeed(&copy, &["restore", &backup]).await;
    let names = "SELECT name FROM saved_sceneries ORDER BY name";
    assert_eq!(copy.rows(names).await, json!([["The host's"], ["Zelda's"]]));

    succeed(&db, &["admin", "erase", &format!("#{}", ada.user.id)]).await;
    assert_eq!(hashes(&db).await, [copied]);
    assert_eq!(db.rows(names).await, json!([["The host's"]]));
    db.execute("UPDATE players SET admin = FALSE").await;
    bob.address = ada.address;
    assert_eq!(bob.listed().await, json!([["The host's"], []]));
}
