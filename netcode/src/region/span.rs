//! Ticks a world some of whose regions are leased to other nodes.
//!
//! A tick is then a *round*: the host sends each tenant an order, all parties send each other the mail
//! of their borders, and the tenants report. Nothing of a round counts until every report is in. If
//! one is not, the host takes all regions back as they were before it, and ticks them itself. So a
//! hand-over is either done at both ends or at neither.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Holder, Outcome, Portable, Regions, leasing,
    portable::{Exchange, Order, RegionState, RoundMessage, held, outline, parties},
};

/// The other nodes that a host may lease regions to, each with a [`Tenant`](super::Tenant).
pub trait Tenants: Send + Sync {
    /// Those that are to share a world of this load. One that is left out is no longer needed.
    fn ready(&self, load: u32) -> Vec<Holder>;

    /// Sends to a tenant, and does not wait.
    fn send(&self, to: Holder, bytes: Vec<u8>);

    /// Waits for what any tenant sends next, or gives `None` when that is no longer worth it.
    fn receive(&self) -> Option<(Holder, Vec<u8>)>;

    /// A round has failed, and every lease has ended. These were the ones that it waited for.
    fn evict(&self, silent: &BTreeSet<Holder>);
}

type Report<R> = Vec<(R, Outcome<<R as super::Region>::Output>)>;

/// What the host has heard in a round.
struct Round<R: Portable> {
    exchange: Exchange<R>,
    reports: BTreeMap<Holder, Report<R>>,
}

impl<R: Portable> Regions<R> {
    /// The regions with their bulk, which is that of the last full copy while any is leased out.
    pub fn mustered(&self) -> &[R] {
        self.full_copy.as_deref().unwrap_or(&self.regions)
    }

    /// As [`tick`](Self::tick), on as many nodes as the [`Sharding`](super::Sharding) has. If it
    /// `sends_full_copy`, the host has all the bulk afterwards; borders and leases change only then. A
    /// tenant's failure puts the bulk back to the last full copy, and costs nothing else.
    pub fn tick_across(
        &mut self,
        setting: &R::Setting,
        cue: &R::Cue,
        sends_full_copy: bool,
    ) -> Vec<R::Output> {
        let (context, tenants) =
            (R::context(setting, cue), self.region_tree.sharding.tenants.clone());
        let earlier: Vec<_> = self.region_tree.holders().collect();
        if self.is_whole {
            self.reshape(&context);
            let load = self.region_tree.leaves.iter().map(|leaf| leaf.load).sum();
            let ready = tenants.as_ref().map(|it| it.ready(load)).unwrap_or_default();
            leasing::review(&mut self.region_tree.leaves, &ready);
        }
        let is_lent = self.region_tree.holders().any(|holder| holder != Holder::HOST);
        if let Some(tenants) = tenants.filter(|_| is_lent) {
            self.full_copy.get_or_insert_with(|| self.regions.as_slice().into());
            let outlines = self.regions.iter_mut().map(outline).collect();
            let mut silent = BTreeSet::new();
            let outcomes = (self.order(&*tenants, cue, sends_full_copy, &earlier))
                .and_then(|()| self.confer(&*tenants, &context, &mut silent))
                .filter(|_| !sends_full_copy || self.complete().is_some());
            if let Some(outcomes) = outcomes {
                let outputs = self.settle(outcomes);
                self.is_whole = sends_full_copy;
                if sends_full_copy {
                    self.full_copy = Some(self.regions.as_slice().into());
                }
                return outputs;
            }
            tenants.evict(&silent);
            self.recall(outlines);
        }
        (self.full_copy, self.is_whole) = (None, true);
        self.run(&context)
    }

    fn complete(&mut self) -> Option<()> {
        R::complete(&mut self.regions, self.full_copy.as_ref()?)
    }

    /// Sends the leased regions off, and leaves empty ones in their places.
    fn order(
        &mut self,
        tenants: &dyn Tenants,
        cue: &R::Cue,
        sends_full_copy: bool,
        earlier: &[Holder],
    ) -> Option<()> {
        let Self { region_tree, regions, .. } = self;
        region_tree.round += 1;
        for to in parties(&region_tree.leaves, Holder::HOST) {
            let parcel = |(index, region): (usize, &mut R)| {
                let mut region = std::mem::take(region);
                if earlier.get(index) == Some(&to) {
                    region.take_bulk();
                    return RegionState::Outline(region);
                }
                region_tree.counts.leases += 1;
                RegionState::Whole(region)
            };
            let states = held(&region_tree.leaves, to, regions.iter_mut().enumerate()).map(parcel);
            let (states, leaves) = (states.collect(), region_tree.leaves.clone());
            let order = Order { to, cue: cue.clone(), sends_full_copy, leaves, states };
            tenants.send(to, RoundMessage::Order(order).write(region_tree.round).ok()?);
        }
        Some(())
    }

    /// The host's own part of a round. If it fails, `silent` has those that it was waiting for.
    fn confer(
        &mut self,
        tenants: &dyn Tenants,
        context: &R::Context<'_>,
        silent: &mut BTreeSet<Holder>,
    ) -> Option<Vec<Outcome<R::Output>>> {
        let inboxes = self.send(context);
        let (exchange, outgoing) =
            Exchange::<R>::begin(&self.region_tree.leaves, Holder::HOST, inboxes);
        for (to, batches) in outgoing {
            tenants.send(to, batches.write(self.region_tree.round).ok()?);
        }
        let mut round = Round { exchange, reports: BTreeMap::new() };
        while !round.exchange.awaited.is_empty() {
            silent.clone_from(&round.exchange.awaited);
            self.hear(tenants, &mut round)?;
        }
        let mut outcomes = self.advance(context, std::mem::take(&mut round.exchange.inboxes));
        for holder in parties(&self.region_tree.leaves, Holder::HOST) {
            *silent = [holder].into();
            while !round.reports.contains_key(&holder) {
                self.hear(tenants, &mut round)?;
            }
            let mut report = round.reports.remove(&holder)?.into_iter();
            let places = self.regions.iter_mut().zip(&mut outcomes);
            for (region, outcome) in held(&self.region_tree.leaves, holder, places) {
                (*region, *outcome) = report.next()?;
            }
        }
        Some(outcomes)
    }

    fn hear(&mut self, tenants: &dyn Tenants, round: &mut Round<R>) -> Option<()> {
        let (from, bytes) = tenants.receive()?;
        match RoundMessage::<R>::read(&bytes).ok()? {
            (number, _) if number != self.region_tree.round => {}
            (_, RoundMessage::Messages(it)) => {
                round.exchange.handle_messages(&self.region_tree.leaves, from, it)
            }
            (_, RoundMessage::Report(report, hand_overs)) => {
                self.region_tree.counts.hand_overs += hand_overs;
                round.reports.insert(from, report);
            }
            (_, RoundMessage::Order(_)) => return None,
        }
        Some(())
    }

    /// Whatever lands in the wrong region is handed over in the tick that follows.
    fn recall(&mut self, outlines: Vec<R>) {
        self.regions = outlines;
        let last = self.regions.len() - 1;
        for (index, region) in self.full_copy.iter().flat_map(|all| all.iter()).enumerate() {
            self.regions[index.min(last)].add_bulk(region.clone());
        }
        leasing::review(&mut self.region_tree.leaves, &[]);
        self.region_tree.counts.recalls += 1;
    }
}
