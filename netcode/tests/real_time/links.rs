//! The link simulator.

use std::time::Duration;

use bastide_netcode::{Conditions, Link};
use bastide_protocol::Seed;

use crate::meet::{bad, ms, slow};

const PACKETS: u64 = 50_000;

/// The numbers and trips of the packets that arrive, of one sent every 10 ms.
fn arrivals(conditions: Conditions, seed: u64) -> Vec<(u64, Duration)> {
    let mut link = Link::new(conditions, Seed::from_number(seed).dice(0));
    let mut arrivals = Vec::new();
    for number in 0..PACKETS {
        link.send(ms(10 * number), number);
        while let Some(at) = link.poll_timeout().filter(|&at| at < ms(10 * number + 10)) {
            let number = link.poll(at).unwrap();
            arrivals.push((number, at - ms(10 * number)));
        }
    }
    arrivals
}

#[test]
fn loss_has_its_share_and_comes_in_bursts() {
    for (burst_ms, packets_per_burst) in [(0, 1.0..1.1), (60, 5.5..7.5)] {
        let mut conditions = slow(0);
        (conditions.loss, conditions.burst) = (0.05, ms(burst_ms));
        let arrivals = arrivals(conditions, 1);
        let lost = (PACKETS - arrivals.len() as u64) as f64;
        let bursts = arrivals.windows(2).filter(|pair| pair[1].0 > pair[0].0 + 1).count();
        assert!((0.04..0.06).contains(&(lost / PACKETS as f64)), "{lost}");
        assert!(packets_per_burst.contains(&(lost / bursts as f64)), "{lost} in {bursts}");
    }
}

#[test]
fn jitter_keeps_the_order_and_reordering_does_not() {
    let mut conditions = slow(100);
    conditions.jitter = ms(20);
    let jittered = arrivals(conditions, 1);
    let trips = || jittered.iter().map(|arrival| arrival.1);
    assert!(jittered.is_sorted());
    assert!((ms(30)..ms(31)).contains(&trips().min().unwrap()));
    assert!((ms(69)..ms(70)).contains(&trips().max().unwrap()));
    conditions.reordering = 0.1;
    assert!(!arrivals(conditions, 1).is_sorted());
}

#[test]
fn a_seed_decides_everything() {
    assert!(arrivals(bad(), 1) == arrivals(bad(), 1));
    assert!(arrivals(bad(), 1) != arrivals(bad(), 2));
}
