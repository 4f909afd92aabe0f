//! A tick server and its cockpits, over simulated links and in made-up time.

mod clocks;
mod fast;
mod guards;
mod inputs;
mod lag;
mod links;
mod meet;
mod reels;
mod traffic;
