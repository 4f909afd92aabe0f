//! Reckoning, from samples at the sender to poses at the receiver.

mod traces;
