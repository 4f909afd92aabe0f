//! Builds the browser client for `src/commands/pages.rs` to embed. It builds a copy, because a
//! build script may write nowhere but in its own folder.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use walkdir::WalkDir;

const SOURCE: &str = "../client/web";
const LEFT_OUT: [&str; 3] = ["node_modules", "dist", "tests"];
const LOCK: &str = "package-lock.json";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=build.rs");
    let Some(out) = env::var_os("CARGO_FEATURE_WEB").and(env::var_os("OUT_DIR")) else {
        return ExitCode::SUCCESS;
    };
    match build(&PathBuf::from(out)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("The browser client could not be built: {cause}");
            eprintln!("It needs Node 20.19 or later with npm, from https://nodejs.org.");
            eprintln!("For a server without it, add --no-default-features to this cargo command,");
            eprintln!("or in a crate of your own give bastide-cli `default-features = false`.");
            ExitCode::FAILURE
        }
    }
}

fn build(out: &Path) -> io::Result<()> {
    let copy = out.join("web");
    fs::create_dir_all(&copy)?;
    for old in fs::read_dir(&copy)? {
        match old?.path() {
            path if path.ends_with("node_modules") => {}
            path if path.is_dir() => fs::remove_dir_all(path)?,
            path => fs::remove_file(path)?,
        }
    }
    let is_source =
        |entry: &walkdir::DirEntry| !LEFT_OUT.iter().any(|name| entry.file_name() == *name);
    for entry in WalkDir::new(SOURCE).min_depth(1).into_iter().filter_entry(is_source) {
        let entry = entry?;
        println!("cargo::rerun-if-changed={}", entry.path().display());
        let to = copy.join(entry.path().strip_prefix(SOURCE).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir(to)?
        } else {
            fs::copy(entry.path(), to).map(drop)?
        }
    }
    let (lock, installed) = (fs::read(copy.join(LOCK))?, copy.join("node_modules").join(LOCK));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(&copy, &["ci", "--omit=dev", "--no-audit", "--no-fund"])?;
        fs::write(installed, lock)?;
    }
    npm(&copy, &["run", "build", "--", "--outDir", "dist", "--emptyOutDir"])
}

fn npm(folder: &Path, arguments: &[&str]) -> io::Result<()> {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    // Cargo reads this script's standard output as instructions.
    match npm.args(arguments).current_dir(folder).stdout(io::stderr()).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => {
            Err(io::Error::other(format!("`npm {}` failed ({status})", arguments.join(" "))))
        }
        Err(cause) => Err(io::Error::other(format!("cannot run npm: {cause}"))),
    }
}
