//! Today's `restore` on a release's backup.

use std::{
    ffi::OsString,
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    time::SystemTime,
};

use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
use tempfile::TempDir;
use tokio::process::Command;

use crate::{
    answers::Answers,
    fixtures::{BACKED_UP, Release, sqlite_file, stop},
    playing::play_on,
    rows::{Noted, columns, tables},
    support::{
        Db, on_each_database,
        process::{Served, bastide, succeed},
        soon,
    },
};

on_each_database!(
    a_backup_is_restored_and_answers_as_its_server_did,
    a_backup_of_two_years_ago_is_restored_from_a_read_only_folder_and_served_whole,
);

const AGE_DAYS: i64 = 730;

async fn a_backup_is_restored_and_answers_as_its_server_did(db: Db) {
    for (release, db) in Release::each(db).await {
        let (backup, contents) = (release.backup(), release.contents(BACKED_UP));
        let keys = Noted::keys(&backup, &contents).await;
        succeed(&db, &["restore", sqlite_file(&backup).to_str().unwrap()]).await;
        keys.assert_all_are_in(&db).await;
        let served = Served::start(&db).await;
        Answers::of(&release, BACKED_UP).assert_api_agrees(&served, &contents).await;
    }
}

async fn a_backup_of_two_years_ago_is_restored_from_a_read_only_folder_and_served_whole(db: Db) {
    for (release, db) in Release::each(db).await {
        let (backup, contents) = (release.backup(), release.contents(BACKED_UP));
        age(&backup).await;
        let keys = Noted::keys(&backup, &contents).await;

        let folder = ReadOnlyFolder::with(&sqlite_file(&backup));
        let before = folder.listing();
        let mut touch = bound_by_modes(Command::new("touch").arg(folder.0.path().join("other")));
        assert!(!touch.output().await.unwrap().status.success(), "the folder can be written");
        let restore = bastide(&db, &["restore", folder.file().to_str().unwrap()]);
        let restored = soon(bound_by_modes(&restore).output()).await.unwrap();
        assert!(restored.status.success(), "{}", String::from_utf8_lossy(&restored.stderr));
        assert!(folder.listing() == before, "the backup's folder has changed");
        keys.assert_all_are_in(&db).await;

        let cells = Noted::cells(&db, &contents).await;
        let duel = contents.running["carcassonne"].id;
        let acted = format!("actions WHERE match_id = '{duel}'");
        let acted_before = db.count(&acted).await;
        let served = Served::start(&db).await;
        play_on(&served, &db, &contents).await;
        // The background work has run once it has filed the new moves, and typed a player by them.
        let member = contents.accounts["member"].id;
        let typed = format!(
            "player_types WHERE player_id = {member} AND game = 'carcassonne' AND until IS NULL
             AND checked_at >= (SELECT max(at) FROM commands WHERE match_id = '{duel}' AND seat = 0)"
        );
        db.await_count(&typed, 1).await;
        cells.assert_all_are_in(&db).await;
        Answers::of(&release, BACKED_UP).assert_listings_agree(&served, &contents).await;
        stop(served).await;
        assert!(db.count(&acted).await >= acted_before + 2);
    }
}

/// Moves every time in an SQLite file by whole days, so that the latest is `AGE_DAYS` ago.
async fn age(db: &Db) {
    let age = "SELECT CAST(julianday('now') - julianday(max(at)) AS INTEGER) FROM commands";
    let days = db.rows(age).await[0][0].as_i64().unwrap() - AGE_DAYS;
    let mut sql = format!(
        "UPDATE action_batches SET batch = json_set(batch, '$.writes', (
             SELECT json_group_array(json_set(value, '$.at_ms', (value ->> 'at_ms') + {days} * 86400000))
             FROM json_each(batch, '$.writes')));"
    );
    for table in tables(db).await {
        for name in columns(db, &format!("SELECT * FROM {table}")).await {
            let is_time = ["at", "since", "until", "day", "installed_on"].contains(&name.as_str());
            if is_time || name.ends_with("_at") {
                sql += &format!(
                    "UPDATE {table} SET {name} = date(substr({name}, 1, 10), '{days} days') || substr({name}, 11);"
                );
            }
        }
    }
    sql += "PRAGMA wal_checkpoint(TRUNCATE)";
    let url = format!("sqlite:{}", sqlite_file(db).display());
    let mut connection = SqliteConnection::connect(&url).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
    connection.close().await.unwrap();
    assert_eq!(db.rows(age).await[0][0].as_i64().map(|it| (it - AGE_DAYS).abs() <= 1), Some(true));
}

/// A copy of a file, alone in a folder. Their modes forbid writing to either.
struct ReadOnlyFolder(TempDir);

impl ReadOnlyFolder {
    fn with(file: &Path) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::copy(file, folder.file()).unwrap();
        fs::set_permissions(folder.file(), Permissions::from_mode(0o444)).unwrap();
        fs::set_permissions(&folder.0, Permissions::from_mode(0o555)).unwrap();
        folder
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("backup")
    }

    /// The folder's own time also tells of a file that was made and removed again.
    fn listing(&self) -> (SystemTime, Vec<(OsString, Vec<u8>)>) {
        let entries = fs::read_dir(&self.0).unwrap().map(Result::unwrap);
        let files = entries.map(|it| (it.file_name(), fs::read(it.path()).unwrap())).collect();
        (fs::metadata(&self.0).unwrap().modified().unwrap(), files)
    }
}

impl Drop for ReadOnlyFolder {
    fn drop(&mut self) {
        let _ = fs::set_permissions(&self.0, Permissions::from_mode(0o700));
    }
}

/// The same command, without root's right to write where a file's mode forbids it.
fn bound_by_modes(command: &Command) -> Command {
    let command = command.as_std();
    let mut bound = Command::new("env");
    if rustix::process::geteuid().is_root() {
        bound.args(["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]);
    }
    bound.arg(command.get_program()).args(command.get_args()).kill_on_drop(true);
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => bound.env(name, value),
            None => bound.env_remove(name),
        };
    }
    bound
}
