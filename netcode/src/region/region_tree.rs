//! The tree that divides the plane, and when its leaves split and merge.

use std::{ops::AddAssign, sync::Arc};

use bastide_protocol::{Area, Point, RegionId, RegionInfo};
use serde::{Deserialize, Serialize};

use super::{Holder, Tenants, Workers, colouring};

/// A leaf splits after so many hot ticks in a row, or at once with twice the hot load.
const HOT_TICKS: u32 = 20;
/// Two siblings merge after so many ticks in a row with under half the hot load between them.
const QUIET_TICKS: u32 = 200;
/// The regions are dealt out to the workers anew this often, as their loads drift.
const DEAL_TICKS: u32 = 100;
const MOST_REGIONS: usize = 128;
/// In anything narrower, too many of the entities would be at a border.
const NARROWEST_M: f32 = 12.0;

/// How finely a world is cut, and who ticks it.
#[derive(Clone)]
pub struct Sharding {
    hot_load: u32,
    pub(super) workers: Option<Arc<dyn Workers>>,
    pub(super) tenants: Option<Arc<dyn Tenants>>,
}

impl Default for Sharding {
    fn default() -> Self {
        Self { hot_load: Self::HOT_LOAD, workers: None, tenants: None }
    }
}

impl Sharding {
    /// The load above which a region splits, unless another is set.
    pub const HOT_LOAD: u32 = 2000;

    /// With regions that split above this load.
    pub fn with_hot_load(self, hot_load: u32) -> Self {
        Self { hot_load, ..self }
    }

    /// With these workers, in place of the caller's thread alone.
    pub fn with_workers(self, workers: Arc<dyn Workers>) -> Self {
        Self { workers: Some(workers), ..self }
    }

    /// With other nodes to lease regions to.
    pub fn with_tenants(self, tenants: Arc<dyn Tenants>) -> Self {
        Self { tenants: Some(tenants), ..self }
    }
}

/// What an [`RegionTree`] has counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RegionCounts {
    /// The regions that were split.
    pub splits: u64,
    /// The pairs that were merged.
    pub merges: u64,
    /// The entities that went from one region to another.
    pub hand_overs: u64,
    /// The regions that were leased to another node.
    pub leases: u64,
    /// The times that a tenant failed, and all regions were taken back.
    pub recalls: u64,
}

impl AddAssign for RegionCounts {
    fn add_assign(&mut self, other: Self) {
        self.splits += other.splits;
        self.merges += other.merges;
        self.hand_overs += other.hand_overs;
        self.leases += other.leases;
        self.recalls += other.recalls;
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Leaf {
    pub id: RegionId,
    pub area: Area,
    pub load: u32,
    pub effort: u32,
    pub worker: usize,
    pub holder: Holder,
    /// Its place in the tree: the root is 1, and the children of `n` are `2n` and `2n + 1`.
    node: u128,
    hot_ticks: u32,
    quiet_ticks: u32,
}

/// The leaves of a binary space partition, with the load and the worker of each.
#[derive(Clone)]
pub struct RegionTree {
    pub(super) sharding: Sharding,
    pub(crate) leaves: Vec<Leaf>,
    pub(super) counts: RegionCounts,
    /// An area keeps its id for as long as it keeps its borders.
    next_id: u32,
    deals_in: u32,
    /// The last tick that tenants took part in. Whatever bears an earlier number is refused.
    pub(super) round: u64,
}

/// The axis and the place of the cut that halves a crowd across its longer side, if it can be cut.
fn cut(area: Area, mut places: Vec<Point>) -> Option<(usize, f32)> {
    let spread = places.iter().fold(Area::NOWHERE, |all, &at| all.with(Area { min: at, max: at }));
    let [wide_m, tall_m] = [0, 1].map(|axis| spread.max[axis] - spread.min[axis]);
    let (axis, middle) = (usize::from(tall_m > wide_m), places.len() / 2);
    if wide_m.max(tall_m) < 2.0 * NARROWEST_M {
        return None;
    }
    let median_m =
        places.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis])).1[axis];
    let (low_m, high_m) = (area.min[axis] + NARROWEST_M, area.max[axis] - NARROWEST_M);
    (low_m <= high_m).then(|| (axis, median_m.round().clamp(low_m, high_m)))
}

impl RegionTree {
    pub(super) fn new() -> Self {
        let (sharding, leaves, counts) = Default::default();
        let mut region_tree = Self { sharding, leaves, counts, next_id: 0, deals_in: 0, round: 0 };
        region_tree.leaves = vec![region_tree.leaf(1, Area::EVERYWHERE, 0, Holder::HOST)];
        region_tree
    }

    /// Takes effect from the next tick.
    pub fn set_sharding(&mut self, sharding: Sharding) {
        (self.sharding, self.deals_in) = (sharding, 0);
    }

    /// Each region's area, its load, and the worker to which it is dealt.
    pub fn regions(&self) -> impl ExactSizeIterator<Item = (Area, u32, usize)> {
        self.leaves.iter().map(|leaf| (leaf.area, leaf.load, leaf.worker))
    }

    /// Who holds each of them.
    pub fn holders(&self) -> impl Iterator<Item = Holder> {
        self.leaves.iter().map(|leaf| leaf.holder)
    }

    /// What was counted since the last call.
    pub fn take_counts(&mut self) -> RegionCounts {
        std::mem::take(&mut self.counts)
    }

    fn leaf(&mut self, node: u128, area: Area, load: u32, holder: Holder) -> Leaf {
        (self.next_id, self.deals_in) = (self.next_id.wrapping_add(1), 0);
        Leaf {
            id: RegionId(self.next_id),
            area,
            load,
            effort: 0,
            worker: 0,
            holder,
            node,
            hot_ticks: 0,
            quiet_ticks: 0,
        }
    }

    /// Moves the borders before a tick. New leaves come last, and one that is merged away stays for
    /// this tick with no area, so that it hands all over.
    pub(super) fn reshape(&mut self, places: impl Fn(usize) -> Vec<Point>) {
        let hot_load = self.sharding.hot_load;
        for index in 0..self.leaves.len() {
            let Leaf { node, area, load, holder, hot_ticks, quiet_ticks, .. } = self.leaves[index];
            let is_hot = hot_ticks >= HOT_TICKS || (hot_ticks == 1 && load / 2 > hot_load);
            if is_hot && self.leaves.len() < MOST_REGIONS {
                self.leaves[index].hot_ticks = 1 + u32::from(load / 2 > hot_load);
                let Some((axis, at_m)) = cut(area, places(index)) else { continue };
                let [low, high] = area.halves(axis, at_m);
                self.leaves[index] = self.leaf(2 * node, low, load / 2, holder);
                let high = self.leaf(2 * node + 1, high, load / 2, holder);
                self.leaves.push(high);
                self.counts.splits += 1;
            } else if let Some(other) = self.sibling(index).filter(|_| quiet_ticks >= QUIET_TICKS) {
                let gone = &mut self.leaves[other];
                let (whole, load) = (area.with(gone.area), load + gone.load);
                (gone.area, gone.node, gone.load, gone.quiet_ticks) = (Area::NOWHERE, 0, 0, 0);
                self.leaves[index] = self.leaf(node / 2, whole, load, holder);
                self.counts.merges += 1;
            }
        }
        if self.deals_in == 0 {
            let workers = self.sharding.workers.as_ref().map_or(1, |it| it.count().max(1));
            colouring::deal(&mut self.leaves, workers);
            self.deals_in = DEAL_TICKS;
        }
        self.deals_in -= 1;
    }

    /// The upper half beside a lower one, if that is a leaf too.
    fn sibling(&self, index: usize) -> Option<usize> {
        let node = Some(self.leaves[index].node).filter(|&node| node > 0 && node % 2 == 0)?;
        self.leaves.iter().position(|leaf| leaf.node == node + 1)
    }

    /// Notes which leaves are hot and which are quiet, after a tick.
    pub(super) fn weigh(&mut self) {
        let hot_load = self.sharding.hot_load;
        for index in 0..self.leaves.len() {
            let beside = self.sibling(index).map(|other| self.leaves[other].load);
            let leaf = &mut self.leaves[index];
            let is_quiet = beside.is_some_and(|load| load + leaf.load < hot_load / 2);
            leaf.quiet_ticks = if is_quiet { leaf.quiet_ticks + 1 } else { 0 };
            leaf.hot_ticks =
                if leaf.load > hot_load { leaf.hot_ticks.saturating_add(1) } else { 0 };
        }
    }
}

impl Leaf {
    /// With no relaying.
    pub fn info(&self) -> RegionInfo {
        let (subscribers, relayed, super_node, standby, cliques) = Default::default();
        let (&Self { id, area, load, holder, .. }, worker) = (self, self.worker as u32);
        let node = (holder != Holder::HOST).then_some(holder.0);
        RegionInfo {
            id,
            area,
            load,
            worker,
            node,
            subscribers,
            relayed,
            super_node,
            standby,
            cliques,
        }
    }
}
