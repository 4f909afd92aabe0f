//! Tenants in the caller's own thread, behind a network that reorders and repeats, and may fail.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard},
};

use bastide_netcode::region::{Holder, Tenant, Tenants};
use bastide_protocol::Dice;

/// From whom, to whom, what, and whether it is a repeat or late. Only a first try meets a fault.
type Packet = (Holder, Holder, Vec<u8>, bool);

struct Network {
    tenants: BTreeMap<Holder, Box<dyn Tenant>>,
    count: u64,
    fault_odds: f64,
    dice: Dice,
    flying: Vec<Packet>,
    /// What a pause has held up. It arrives once the host has given up waiting.
    held_up: Vec<Packet>,
}

/// Stands in for the other nodes of a cluster.
pub struct SimulatedTenants {
    make: Box<dyn Fn() -> Box<dyn Tenant> + Send + Sync>,
    network: Mutex<Network>,
}

impl SimulatedTenants {
    /// With no tenants yet.
    pub fn new(dice: Dice, make: impl Fn() -> Box<dyn Tenant> + Send + Sync + 'static) -> Self {
        let (tenants, flying, held_up) = Default::default();
        let network = Network { tenants, count: 0, fault_odds: 0.0, dice, flying, held_up };
        Self { make: Box::new(make), network: network.into() }
    }

    /// Sets how many tenants there are, and the odds that a packet is lost, is held up, or finds that
    /// its tenant has crashed and started again.
    pub fn set(&self, count: u64, fault_odds: f64) {
        let mut network = self.network();
        (network.count, network.fault_odds) = (count, fault_odds);
    }

    fn network(&self) -> MutexGuard<'_, Network> {
        self.network.lock().expect("no tenant has panicked")
    }
}

impl Tenants for SimulatedTenants {
    fn ready(&self, _load: u32) -> Vec<Holder> {
        (1..=self.network().count).map(Holder).collect()
    }

    fn send(&self, to: Holder, bytes: Vec<u8>) {
        self.network().flying.push((Holder::HOST, to, bytes, false));
    }

    fn receive(&self) -> Option<(Holder, Vec<u8>)> {
        let Network { tenants, fault_odds, dice, flying, held_up, .. } = &mut *self.network();
        while !flying.is_empty() {
            let (from, to, bytes, is_late) =
                flying.swap_remove(dice.below(flying.len() as u32) as usize);
            flying.extend(dice.chance(0.1).then(|| (from, to, bytes.clone(), true)));
            match (!is_late && dice.chance(*fault_odds)).then(|| dice.below(3)) {
                Some(0) => continue,
                Some(1) => {
                    held_up.push((from, to, bytes, true));
                    continue;
                }
                Some(_) => drop(tenants.remove(&to)),
                None => {}
            }
            if to == Holder::HOST {
                return Some((from, bytes));
            }
            match tenants.entry(to).or_insert_with(&self.make).handle(from, &bytes) {
                Ok(sent) => {
                    flying.extend(sent.into_iter().map(|(next, it)| (to, next, it, is_late)))
                }
                Err(_) => drop(tenants.remove(&to)),
            }
        }
        None
    }

    fn evict(&self, _silent: &BTreeSet<Holder>) {
        let Network { flying, held_up, .. } = &mut *self.network();
        flying.append(held_up);
    }
}
