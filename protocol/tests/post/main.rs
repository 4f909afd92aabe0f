//! The command post and its replica, with a made-up clock and store.

mod actions;
mod announcing;
mod clocks;
mod crashes;
mod host;
mod proposals;
mod recovery;
mod replica;
mod seats;
mod tally;
