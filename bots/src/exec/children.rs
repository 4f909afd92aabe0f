//! Starts a bot's program, and kills it with all its descendants afterwards.

use std::{
    ffi::OsStr,
    io,
    process::{Child, Command},
};

/// Whether a variable of the environment may open the database or an account, and so is no bot's
/// business. The names are ours, libpq's, and those of Postgres's Docker image.
fn is_credential(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    let prefixes = ["BASTIDE_TOKEN", "DATABASE_URL", "POSTGRES_", "PGPASS", "PGSSL", "PGSERVICE"];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
        || ["PGUSER", "PGHOST", "PGHOSTADDR", "PGPORT", "PGDATABASE"].contains(&&*name)
}

/// A program and its descendants. Dropping it kills them all.
pub(super) struct Children {
    pub program: Child,
    _watchdog: Watchdog,
}

impl Children {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        for (name, _) in std::env::vars_os().filter(|(name, _)| is_credential(name)) {
            command.env_remove(name);
        }
        let watchdog = Watchdog::over(&mut command)?;
        Ok(Self { program: command.spawn()?, _watchdog: watchdog })
    }
}

impl Drop for Children {
    fn drop(&mut self) {
        let _ = self.program.kill().and_then(|()| self.program.wait());
    }
}

/// A shell that leads the program's process group, and kills it when its own input closes. That
/// also happens when this process is killed, and so can clean up nothing itself.
#[cfg(unix)]
struct Watchdog(Child);

#[cfg(unix)]
impl Watchdog {
    /// Where there is a `/proc`, those that left the group are found by a variable that they inherit.
    const SCRIPT: &str = r#"trap '' HUP INT TERM; read -r _
        for round in 1 2 3; do
            found=$(grep -lsF "BASTIDE_BOT_ID=$1." /proc/[0-9]*/environ)
            [ -n "$found" ] || break
            for file in $found; do file=${file#/proc/}; kill -KILL "${file%/*}"; done
        done
        kill -KILL 0"#;

    fn over(command: &mut Command) -> io::Result<Self> {
        use std::{
            hash::{BuildHasher, RandomState},
            os::unix::process::CommandExt,
            process::Stdio,
        };
        let id = format!("{:016x}", RandomState::new().hash_one(()));
        let shell = Command::new("/bin/sh")
            .args(["-c", Self::SCRIPT, "bastide-watchdog", &id])
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        command.env("BASTIDE_BOT_ID", id + ".").process_group(shell.id().cast_signed());
        Ok(Self(shell))
    }
}

#[cfg(unix)]
impl Drop for Watchdog {
    /// Waiting closes its input.
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

#[cfg(not(unix))]
struct Watchdog;

#[cfg(not(unix))]
impl Watchdog {
    fn over(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }
}
