//! Reckoning, from samples at the sender to poses at the receiver.

mod contracts;
mod ring;
mod traces;
mod vectors;
