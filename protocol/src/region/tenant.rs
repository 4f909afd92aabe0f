//! A node's side of the regions that are leased to it. It writes nothing and announces nothing: all
//! that it does counts only once the host has taken its report.

use std::sync::Arc;

use super::{
    Holder, Inboxes, Portable, Regions, Sharding,
    portable::{Dispatch, Exchange, Order, Parcel, held, outline},
};
use crate::RuleError;

/// A state machine that ticks the regions of one match for its host.
pub trait Tenant: Send {
    /// Takes what the host or another tenant has sent, and gives what to send to whom. After an
    /// error it must not be used again.
    fn handle(&mut self, from: Holder, bytes: &[u8]) -> Result<Vec<(Holder, Vec<u8>)>, RuleError>;
}

/// A tenant that holds nothing yet, and ticks on the workers of `sharding`.
pub fn tenant<R: Portable>(setting: Arc<R::Setting>, sharding: Sharding) -> Box<dyn Tenant> {
    let mut world = Regions::new(R::default());
    world.atlas.set_sharding(sharding);
    Box::new(Holding { setting, world, round: None, early: Vec::new() })
}

struct Holding<R: Portable> {
    setting: Arc<R::Setting>,
    /// With an empty region wherever another party holds one.
    world: Regions<R>,
    /// The one that is between its two halves.
    round: Option<Round<R>>,
    /// Sacks that have overtaken their round's order: the latest from each sender.
    early: Vec<(u64, Holder, Inboxes<R>)>,
}

struct Round<R: Portable> {
    own: Holder,
    cue: R::Cue,
    musters: bool,
    exchange: Exchange<R>,
}

type Outgoing<R> = Vec<(Holder, Dispatch<R>)>;

impl<R: Portable> Holding<R> {
    fn begin(&mut self, number: u64, order: Order<R>) -> Result<Outgoing<R>, RuleError> {
        let Order { to: own, cue, musters, leaves, parcels } = order;
        let Regions { atlas, regions, .. } = &mut self.world;
        let goes_on = self.round.is_none() && number == atlas.round + 1;
        let mut earlier = std::mem::take(regions);
        regions.resize_with(leaves.len(), R::default);
        for ((index, region), parcel) in
            held(&leaves, own, regions.iter_mut().enumerate()).zip(parcels)
        {
            let had = atlas.leaves.get(index).is_some_and(|leaf| goes_on && leaf.holder == own);
            match (parcel, earlier.get_mut(index).filter(|_| had)) {
                (Parcel::Whole(whole), _) => *region = whole,
                (Parcel::Outline(outline), Some(earlier)) => {
                    *region = outline;
                    region.add_bulk(earlier.take_bulk());
                }
                _ => return Err(RuleError::new("the lease on a region has lapsed")),
            }
        }
        (atlas.leaves, atlas.round) = (leaves, number);
        let inboxes = self.world.send(&R::context(&self.setting, &cue));
        let (exchange, outgoing) = Exchange::begin(&self.world.atlas.leaves, own, inboxes);
        self.round = Some(Round { own, cue, musters, exchange });
        Ok(outgoing.into_iter().collect())
    }

    /// The report, once all the mail is there.
    fn finish(&mut self) -> Option<Dispatch<R>> {
        let (atlas, round) = (&self.world.atlas, self.round.as_mut()?);
        for (number, from, sacks) in self.early.extract_if(.., |it| it.0 <= atlas.round) {
            if number == atlas.round {
                round.exchange.handle_sacks(&atlas.leaves, from, sacks);
            }
        }
        let Round { own, cue, musters, exchange } =
            self.round.take_if(|it| it.exchange.awaited.is_empty())?;
        let outcomes = self.world.advance(&R::context(&self.setting, &cue), exchange.inboxes);
        let Regions { atlas, regions, .. } = &mut self.world;
        let copy = if musters { R::report } else { outline };
        let report = held(&atlas.leaves, own, regions.iter_mut().zip(outcomes));
        let report = report.map(|(region, outcome)| (copy(region), outcome)).collect();
        let hand_overs = atlas.take_counts().hand_overs;
        self.world.sweep();
        Some(Dispatch::Report(report, hand_overs))
    }
}

impl<R: Portable> Tenant for Holding<R> {
    fn handle(&mut self, from: Holder, bytes: &[u8]) -> Result<Vec<(Holder, Vec<u8>)>, RuleError> {
        let (number, dispatch) = Dispatch::<R>::read(bytes).map_err(RuleError::new)?;
        let mut outgoing = Vec::new();
        match dispatch {
            Dispatch::Order(order) if from == Holder::HOST && number > self.world.atlas.round => {
                outgoing = self.begin(number, order)?;
            }
            Dispatch::Sacks(sacks) if self.early.iter().all(|it| it.1 != from || it.0 < number) => {
                self.early.retain(|it| it.1 != from);
                self.early.push((number, from, sacks));
            }
            _ => {}
        }
        outgoing.extend(self.finish().map(|report| (Holder::HOST, report)));
        let write =
            |(to, it): (_, Dispatch<R>)| it.write(self.world.atlas.round).map(|it| (to, it));
        outgoing.into_iter().map(write).collect::<Result<_, _>>().map_err(RuleError::new)
    }
}
