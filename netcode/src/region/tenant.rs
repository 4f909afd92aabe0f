//! A node's side of the regions that are leased to it. It writes nothing and announces nothing: all
//! that it does counts only once the host has taken its report.

use std::sync::Arc;

use bastide_protocol::RuleError;

use super::{
    Holder, Inboxes, Portable, Regions, Sharding,
    portable::{Exchange, Order, RegionState, RoundMessage, held, outline},
};

/// A state machine that ticks the regions of one match for its host.
pub trait Tenant: Send {
    /// Takes what the host or another tenant has sent, and gives what to send to whom. After an
    /// error it must not be used again.
    fn handle(&mut self, from: Holder, bytes: &[u8]) -> Result<Vec<(Holder, Vec<u8>)>, RuleError>;
}

/// A tenant that holds nothing yet, and ticks on the workers of `sharding`.
pub fn tenant<R: Portable>(setting: Arc<R::Setting>, sharding: Sharding) -> Box<dyn Tenant> {
    let mut world = Regions::new(R::default());
    world.region_tree.set_sharding(sharding);
    Box::new(Holding { setting, world, round: None, early: Vec::new() })
}

struct Holding<R: Portable> {
    setting: Arc<R::Setting>,
    /// With an empty region wherever another party holds one.
    world: Regions<R>,
    /// The one that is between its two halves.
    round: Option<Round<R>>,
    /// Messages that have overtaken their round's order: the latest from each sender.
    early: Vec<(u64, Holder, Inboxes<R>)>,
}

struct Round<R: Portable> {
    own: Holder,
    cue: R::Cue,
    sends_full_copy: bool,
    exchange: Exchange<R>,
}

type Outgoing<R> = Vec<(Holder, RoundMessage<R>)>;

impl<R: Portable> Holding<R> {
    fn begin(&mut self, number: u64, order: Order<R>) -> Result<Outgoing<R>, RuleError> {
        let Order { to: own, cue, sends_full_copy, leaves, states } = order;
        let Regions { region_tree, regions, .. } = &mut self.world;
        let goes_on = self.round.is_none() && number == region_tree.round + 1;
        let mut earlier = std::mem::take(regions);
        regions.resize_with(leaves.len(), R::default);
        for ((index, region), parcel) in
            held(&leaves, own, regions.iter_mut().enumerate()).zip(states)
        {
            let had =
                region_tree.leaves.get(index).is_some_and(|leaf| goes_on && leaf.holder == own);
            match (parcel, earlier.get_mut(index).filter(|_| had)) {
                (RegionState::Whole(whole), _) => *region = whole,
                (RegionState::Outline(outline), Some(earlier)) => {
                    *region = outline;
                    region.add_bulk(earlier.take_bulk());
                }
                _ => return Err(RuleError::new("the lease on a region has lapsed")),
            }
        }
        (region_tree.leaves, region_tree.round) = (leaves, number);
        let inboxes = self.world.send(&R::context(&self.setting, &cue));
        let (exchange, outgoing) = Exchange::begin(&self.world.region_tree.leaves, own, inboxes);
        self.round = Some(Round { own, cue, sends_full_copy, exchange });
        Ok(outgoing.into_iter().collect())
    }

    /// The report, once all the mail is there.
    fn finish(&mut self) -> Option<RoundMessage<R>> {
        let (region_tree, round) = (&self.world.region_tree, self.round.as_mut()?);
        for (number, from, batches) in self.early.extract_if(.., |it| it.0 <= region_tree.round) {
            if number == region_tree.round {
                round.exchange.handle_messages(&region_tree.leaves, from, batches);
            }
        }
        let Round { own, cue, sends_full_copy, exchange } =
            self.round.take_if(|it| it.exchange.awaited.is_empty())?;
        let outcomes = self.world.advance(&R::context(&self.setting, &cue), exchange.inboxes);
        let Regions { region_tree, regions, .. } = &mut self.world;
        let copy = if sends_full_copy { R::report } else { outline };
        let report = held(&region_tree.leaves, own, regions.iter_mut().zip(outcomes));
        let report = report.map(|(region, outcome)| (copy(region), outcome)).collect();
        let hand_overs = region_tree.take_counts().hand_overs;
        self.world.sweep();
        Some(RoundMessage::Report(report, hand_overs))
    }
}

impl<R: Portable> Tenant for Holding<R> {
    fn handle(&mut self, from: Holder, bytes: &[u8]) -> Result<Vec<(Holder, Vec<u8>)>, RuleError> {
        let (number, dispatch) = RoundMessage::<R>::read(bytes).map_err(RuleError::new)?;
        let mut outgoing = Vec::new();
        match dispatch {
            RoundMessage::Order(order)
                if from == Holder::HOST && number > self.world.region_tree.round =>
            {
                outgoing = self.begin(number, order)?;
            }
            RoundMessage::Messages(batches)
                if self.early.iter().all(|it| it.1 != from || it.0 < number) =>
            {
                self.early.retain(|it| it.1 != from);
                self.early.push((number, from, batches));
            }
            _ => {}
        }
        outgoing.extend(self.finish().map(|report| (Holder::HOST, report)));
        let write = |(to, it): (_, RoundMessage<R>)| {
            it.write(self.world.region_tree.round).map(|it| (to, it))
        };
        outgoing.into_iter().map(write).collect::<Result<_, _>>().map_err(RuleError::new)
    }
}
