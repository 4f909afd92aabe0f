//! Which node holds which region.

use super::{Holder, region_tree::Leaf};

/// Telling and saving the whole world costs its host about one part in so many of ticking it.
const HOSTING: u32 = 5;

/// Takes back the leaves of those who are not `ready`, and moves at most one from the busiest node
/// to the idlest. It must narrow their gap by a wide margin, so that none goes to and fro. Unlike
/// workers, nodes get neighbours where they can: a border between two is traffic.
pub(super) fn review(leaves: &mut [Leaf], ready: &[Holder]) {
    for leaf in leaves.iter_mut().filter(|leaf| !ready.contains(&leaf.holder)) {
        leaf.holder = Holder::HOST;
    }
    let burden = |&holder: &Holder| {
        let own = leaves.iter().filter(|leaf| leaf.holder == holder).map(|leaf| leaf.load);
        let hosting = leaves.iter().filter(|_| holder == Holder::HOST).map(|leaf| leaf.load);
        (own.sum::<u32>() + hosting.sum::<u32>() / HOSTING, holder)
    };
    let burdens = ready.iter().chain([&Holder::HOST]).map(burden);
    let Some(((most, busiest), (least, idlest))) = burdens.clone().max().zip(burdens.min()) else {
        return;
    };
    let beside = |leaf: &Leaf, holder| {
        leaves.iter().filter(|it| it.holder == holder && it.area.borders(&leaf.area)).count() as i32
    };
    let fits = |leaf: &Leaf| leaf.load > 0 && 3 * leaf.load <= 2 * (most - least);
    let chosen = (leaves.iter().enumerate())
        .filter(|(_, leaf)| leaf.holder == busiest && fits(leaf))
        .max_by_key(|(_, leaf)| (beside(leaf, idlest) - beside(leaf, busiest), leaf.load));
    if let Some((index, _)) = chosen {
        leaves[index].holder = idlest;
    }
}
