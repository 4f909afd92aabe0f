//! A cluster in made-up time. The posts, replicas, leases, queue and regions are the real ones; the
//! store and the network are models that fail. Everything follows from a seed.
//!
//! `SEEDS=10000 cargo test -p bastide-server simulation` runs more seeds, and `FIRST_SEED` says from where.

mod node;
mod player;
mod store;
mod subject;
mod world;

use std::panic::catch_unwind;

use bastide_testkit::well::Well;
use bastide_urban::Urban;
use rayon::prelude::*;
use world::{Tally, World};

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

/// One seed in eight is a city.
fn run(seed: u64, is_fenced: bool) -> Tally {
    match seed % 8 {
        0 => World::<Urban>::new(seed, is_fenced).run(),
        _ => World::<Well>::new(seed, is_fenced).run(),
    }
}

#[test]
fn nothing_announced_is_lost_or_doubled_and_each_match_has_one_owner() {
    let (first, count) = (setting("FIRST_SEED", 0), setting("SEEDS", 300));
    let one = |seed| {
        let failed = |_| panic!("FIRST_SEED={seed} SEEDS=1 repeats this failure");
        catch_unwind(|| run(seed, true)).unwrap_or_else(failed)
    };
    let tally = (first..first + count).into_par_iter().map(one).reduce(Tally::default, Tally::and);
    println!("{count} seeds: {tally:?}");
    let Tally { commands, take_overs, hand_overs, fenced_writes, border_crossings, broken_rounds } =
        tally;
    let least = commands.min(take_overs).min(hand_overs).min(fenced_writes).min(border_crossings);
    assert!(
        count < 100 || least.min(broken_rounds) > count / 10,
        "the faults are too rare to prove anything"
    );
}

#[test]
fn a_store_that_does_not_check_epochs_is_caught() {
    assert!((0..300).any(|seed| catch_unwind(|| run(seed, false)).is_err()));
}
