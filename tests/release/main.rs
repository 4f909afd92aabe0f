//! What users stored with a release still opens, and programs that follow its manual still work.
//! See `README.md` in this folder.

mod answers;
mod backups;
mod corrections;
mod databases;
mod files;
mod fixtures;
mod playing;
mod programs;
mod rows;
#[path = "../system/support/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only the system tests use all of it")]
mod support;
mod tournaments;
mod views;
