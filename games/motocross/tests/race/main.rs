//! Tracks, and races on them through the command post.

mod import;
mod meeting;
mod mishaps;
mod options;
mod racing;
mod recovery;
mod start;
mod tracks;
mod wired;
