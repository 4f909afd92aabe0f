//! What a host should know of the database: its size, its soundness, its settings and its clock.

use std::path::Path;

use sqlx::AssertSqlSafe;

use crate::{
    Database, Store, StoreError,
    column::{Time, millis},
};

/// The connections to Postgres that one node may open.
pub const CONNECTIONS_PER_NODE: u32 = 15;

/// How a Postgres is set up.
pub struct PostgresSetup {
    /// Its major version.
    pub version: u32,
    /// Whether `fsync` is on.
    pub fsync: bool,
    /// Whether `full_page_writes` is on.
    pub full_page_writes: bool,
    /// Whether `autovacuum` is on.
    pub autovacuum: bool,
    /// How many more connections it takes.
    pub free_connections: i64,
    /// Whether our role may make tables.
    pub may_create: bool,
    /// Its clock, in milliseconds since 1970.
    pub now_ms: u64,
}

impl Store {
    /// `None` on SQLite, whose settings are the server's own.
    pub async fn postgres_setup(&self) -> sqlx::Result<Option<PostgresSetup>> {
        if self.reader.is_sqlite() {
            return Ok(None);
        }
        let sql = "SELECT current_setting('server_version_num')::bigint / 10000, current_setting('fsync')::bool,
            current_setting('full_page_writes')::bool, current_setting('autovacuum')::bool,
            current_setting('max_connections')::bigint - current_setting('superuser_reserved_connections')::bigint
                - (SELECT sum(numbackends)::bigint FROM pg_stat_database),
            COALESCE(has_schema_privilege(current_schema(), 'CREATE'), FALSE), clock_timestamp()";
        let (version, fsync, full_page_writes, autovacuum, free_connections, may_create, now): (
            i64,
            _,
            _,
            _,
            _,
            _,
            Time,
        ) = self.read().await?.one(sql, &[]).await?;
        let (version, now_ms) = (version as u32, millis(now));
        Ok(Some(PostgresSetup {
            version,
            fsync,
            full_page_writes,
            autovacuum,
            free_connections,
            may_create,
            now_ms,
        }))
    }

    /// About what its tables take on the disk.
    pub async fn size_bytes(&self) -> sqlx::Result<u64> {
        let sql = match self.reader.is_sqlite() {
            true => "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
            false => {
                "SELECT COALESCE(sum(pg_total_relation_size(oid)), 0)::bigint FROM pg_class
                 WHERE relkind = 'r' AND pg_table_is_visible(oid) AND relnamespace <> 'pg_catalog'::regnamespace"
            }
        };
        Ok(self.read().await?.one::<(i64,)>(sql, &[]).await?.0 as u64)
    }

    /// The first flaw of an SQLite file that should have so many rows in `tables`.
    async fn flaw(&self, tables: &[&str], rows: u64) -> sqlx::Result<Option<String>> {
        let (present, mut db) = (self.base_tables().await?, self.read().await?);
        let (verdict,): (String,) = db.one("PRAGMA integrity_check(1)", &[]).await?;
        if verdict != "ok" {
            return Ok(Some(verdict));
        }
        let mut found = 0;
        for table in tables.iter().filter(|table| present.iter().any(|it| it == *table)) {
            let sql = AssertSqlSafe(format!("SELECT count(*) FROM {table}"));
            found += db.one::<(i64,)>(sql, &[]).await?.0 as u64;
        }
        Ok((found != rows).then(|| format!("it has {found} of the {rows} rows that were written")))
    }
}

/// Opens a backup anew and reads all of it.
pub(crate) async fn check_backup(
    file: &Path,
    tables: &[&str],
    rows: u64,
) -> Result<(), StoreError> {
    let copy = Database::file(file).open_to_read().await?;
    let flaw = copy.flaw(tables, rows).await.unwrap_or_else(|error| Some(error.to_string()));
    copy.close().await;
    flaw.map_or(Ok(()), |flaw| Err(StoreError::Database(format!("the backup is damaged: {flaw}"))))
}

#[cfg(test)]
mod tests {
    use bastide_protocol::{Digest, PlayerKind};

    use super::*;

    #[tokio::test]
    async fn a_backup_that_lacks_rows_or_has_a_torn_page_fails_its_check() {
        let folder = tempfile::tempdir().unwrap();
        let (database, file) =
            (Database::new(None, folder.path()).unwrap(), folder.path().join("copy"));
        let store = database.open().await.unwrap();
        store.migrate().await.unwrap();
        store.sign_up("Ada", PlayerKind::Guest, Digest::of("token")).await.unwrap();
        database.back_up(&file).await.unwrap();
        assert!(check_backup(&file, &["players"], 1).await.is_ok());
        let short = check_backup(&file, &["players"], 2).await.unwrap_err();
        assert!(short.to_string().contains("1 of the 2 rows"), "{short}");

        let mut bytes = std::fs::read(&file).unwrap();
        let name = bytes.windows(8).position(|it| it == b"Adaguest").unwrap();
        bytes[name] = b'E';
        std::fs::write(&file, bytes).unwrap();
        assert!(check_backup(&file, &["players"], 1).await.is_err());
    }
}
