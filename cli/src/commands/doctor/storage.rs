//! The checks of the database, the disk and the backups.

use std::path::Path;

use anyhow::Result;
use bastide_server::Config;
use bastide_store::{
    CONNECTIONS_PER_NODE, Database, GRANT_ADVICE, PostgresSetup, ServiceState, now_ms,
};

use super::{Finding, fault, ok, warning};

const MIB: u64 = 1 << 20;
const OLDEST_POSTGRES: u32 = 14;
/// With less free than the first, matches will soon pause. The second is worth a warning.
const LITTLE_MIB: [u64; 2] = [100, 1024];

/// What other checks need from the database.
#[derive(Default)]
pub(super) struct Facts {
    pub state: ServiceState,
    pub size_bytes: u64,
    /// How far this machine's clock is ahead of Postgres's.
    pub clock_ahead_ms: Option<i64>,
}

fn postgres(setup: &PostgresSetup) -> Vec<Finding> {
    let lost = |name| {
        fault(format!(
            "`{name}` is off, so a power cut can ruin the database. Turn it on in postgresql.conf"
        ))
    };
    let crowded = format!(
        "Postgres takes {} more connections, and a node needs {CONNECTIONS_PER_NODE}. Raise `max_connections`",
        setup.free_connections
    );
    let checks = [
        (
            setup.version < OLDEST_POSTGRES,
            fault(format!("Postgres {} is too old; use {OLDEST_POSTGRES} or later", setup.version)),
        ),
        (
            !setup.may_create,
            fault(format!("this role cannot make or upgrade the tables. {GRANT_ADVICE}")),
        ),
        (!setup.fsync, lost("fsync")),
        (!setup.full_page_writes, lost("full_page_writes")),
        (
            !setup.autovacuum,
            warning("`autovacuum` is off, so the tables will grow and slow down. Turn it on"),
        ),
        (setup.free_connections < CONNECTIONS_PER_NODE.into(), warning(crowded)),
    ];
    checks.into_iter().filter_map(|(applies, finding)| applies.then_some(finding)).collect()
}

async fn examine(database: &Database, facts: &mut Facts) -> Result<Vec<Finding>> {
    let is_made = database.schema().await?.is_some();
    let mut findings = vec![ok(format!(
        "{database} {}",
        if is_made { "opens" } else { "is made at the first start" }
    ))];
    if is_made || database.path().is_none() {
        let store = database.open_to_read().await?;
        let setup = store.postgres_setup().await?;
        facts.clock_ahead_ms =
            setup.as_ref().map(|it| now_ms().cast_signed() - it.now_ms.cast_signed());
        findings.extend(setup.iter().flat_map(postgres));
        // The tables may be an earlier release's.
        facts.state = store.service_state().await.unwrap_or_default();
        facts.size_bytes = store.size_bytes().await?;
        store.close().await;
    }
    Ok(findings)
}

pub(super) async fn database(database: &Database) -> (Facts, Vec<Finding>) {
    let mut facts = Facts::default();
    let findings = examine(database, &mut facts).await;
    (facts, findings.unwrap_or_else(|why| vec![fault(format!("{why:#}"))]))
}

/// The room in a folder that may be yet to be made, if this user can write there.
fn free_mib(folder: &Path) -> Result<u64, Finding> {
    let folder = std::path::absolute(folder).unwrap_or(folder.into());
    let made = folder.ancestors().find(|it| it.exists()).unwrap_or(&folder);
    let free = tempfile::tempfile_in(made).and_then(|_| fs4::available_space(made));
    let advice = "Run this as the server's user, and give that user the folder";
    free.map(|it| it / MIB)
        .map_err(|why| fault(format!("cannot write in {}: {why}. {advice}", made.display())))
}

fn backups(config: &Config, data: &Path, facts: &Facts) -> Result<Finding, Finding> {
    let (hours, folder) = (config.backups.every_hours, config.backup_folder(data));
    if hours == 0.0 {
        return Ok(warning(
            "the server makes no backups. Set `backups.every_hours`, unless something else does",
        ));
    }
    let (free, needed) = (free_mib(&folder)?, 3 * facts.size_bytes / MIB);
    let (folder, age) = (
        folder.display(),
        facts.state.last_backup_ms().map(|it| now_ms().saturating_sub(it) as f64 / 3.6e6),
    );
    Ok(match age {
        _ if free < needed => fault(format!(
            "a backup needs {needed} MiB, and {folder} has {free}. Make room, or set `backups.folder`"
        )),
        None => ok(format!("the first backup goes into {folder} within ten minutes of the start")),
        Some(age) if age > 2.0 * hours => warning(format!(
            "the last backup is {age:.0} hours old. Start the server, or see its log"
        )),
        Some(age) => ok(format!("the last backup, in {folder}, is {age:.1} hours old")),
    })
}

pub(super) fn disk(
    config: &Config,
    (database, data): (&Database, &Path),
    facts: &Facts,
) -> Vec<Finding> {
    let size = facts.size_bytes.div_ceil(MIB);
    let own = match database.path().map(|file| free_mib(crate::files::folder_of(file))) {
        None => ok(format!(
            "the tables take {size} MiB. The room on Postgres's disk cannot be seen from here"
        )),
        Some(Err(unwritable)) => unwritable,
        Some(Ok(free)) => {
            let text = format!("the database takes {size} MiB, and {free} MiB are free");
            let advice = format!(
                "{text}. Matches pause on a full disk, so make room or set `analytics.retention_days`"
            );
            match LITTLE_MIB.map(|little| free < little) {
                [true, _] => fault(advice),
                [_, true] => warning(advice),
                _ => ok(text),
            }
        }
    };
    let mut findings =
        vec![own, backups(config, data, facts).unwrap_or_else(|unwritable| unwritable)];
    findings.dedup();
    findings
}
