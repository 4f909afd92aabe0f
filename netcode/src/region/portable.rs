//! Regions that can tick on another node, and what the nodes say to each other.

use std::collections::{BTreeMap, BTreeSet};

use bastide_protocol::{CodecError, Encoding};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Inboxes, Outcome, Region, region_tree::Leaf};

/// A node that ticks regions of one match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Holder(pub u64);

impl Holder {
    /// The node that has the match's log.
    pub const HOST: Self = Self(0);
}

/// A region that can travel. Its serde form holds all of it.
///
/// It has two parts. The *bulk* is the many entities that no event depends on: it stays with the
/// region's holder, and the host sees it only at a *full copy*. The rest is the *outline*, which the host
/// has after every tick, and may change and save.
pub trait Portable:
    Region<Message: Serialize + DeserializeOwned, Output: Serialize + DeserializeOwned>
    + Serialize
    + DeserializeOwned
    + Sync
    + 'static
{
    /// What is the same throughout a match, and which each node makes for itself.
    type Setting: Send + Sync;
    /// The rest of a tick's context.
    type Cue: Clone + Send + Serialize + DeserializeOwned;

    /// The two together.
    fn context<'a>(setting: &'a Self::Setting, cue: &Self::Cue) -> Self::Context<'a>;

    /// Takes the bulk out, as a region that has nothing else.
    fn take_bulk(&mut self) -> Self;

    /// Adds the bulk of `other`.
    fn add_bulk(&mut self, other: Self);

    /// A copy for a full copy, which may leave out what an earlier copy has told.
    fn report(&mut self) -> Self {
        self.clone()
    }

    /// Fills that in from the last full copy, or gives `None` if it cannot.
    fn complete(_reports: &mut [Self], _last_muster: &[Self]) -> Option<()> {
        Some(())
    }
}

/// A copy without the bulk.
pub(super) fn outline<R: Portable>(region: &mut R) -> R {
    let bulk = region.take_bulk();
    let outline = region.clone();
    region.add_bulk(bulk);
    outline
}

#[derive(Serialize, Deserialize)]
pub(super) enum RegionState<R> {
    /// It begins a lease.
    Whole(R),
    /// It goes with the bulk that the tenant has from the round before.
    Outline(R),
}

/// From the host to a tenant. The lease on a region ends with the first order that lacks it.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Order<R: Portable> {
    pub to: Holder,
    pub cue: R::Cue,
    pub sends_full_copy: bool,
    pub leaves: Vec<Leaf>,
    /// One for each leaf that the tenant holds, in their order.
    pub states: Vec<RegionState<R>>,
}

/// Only nodes of one release exchange these.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) enum RoundMessage<R: Portable> {
    Order(Order<R>),
    /// From each party to every other: the mail for each leaf that the receiver holds.
    Messages(Inboxes<R>),
    /// From a tenant to the host: each region after the tick, and the count of hand-overs.
    Report(Vec<(R, Outcome<R::Output>)>, u64),
}

impl<R: Portable> RoundMessage<R> {
    pub fn write(&self, round: u64) -> Result<Vec<u8>, CodecError> {
        Encoding::Binary.encode(&(round, self))
    }

    pub fn read(bytes: &[u8]) -> Result<(u64, Self), CodecError> {
        Encoding::Binary.decode(bytes)
    }
}

/// Those who take part in a round, apart from `own`.
pub(super) fn parties(leaves: &[Leaf], own: Holder) -> BTreeSet<Holder> {
    let holders = leaves.iter().map(|leaf| leaf.holder).chain([Holder::HOST]);
    holders.filter(|&holder| holder != own).collect()
}

/// Of one item for each leaf, those of the leaves that `holder` has.
pub(super) fn held<T>(
    leaves: &[Leaf],
    holder: Holder,
    items: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = T> {
    leaves.iter().zip(items).filter(move |(leaf, _)| leaf.holder == holder).map(|(_, item)| item)
}

/// One party's mail in one round.
pub(super) struct Exchange<R: Portable> {
    own: Holder,
    pub inboxes: Inboxes<R>,
    /// Those whose batches have not come.
    pub awaited: BTreeSet<Holder>,
}

impl<R: Portable> Exchange<R> {
    /// Keeps the party's own mail, and gives that of each of the others.
    pub fn begin(
        leaves: &[Leaf],
        own: Holder,
        mut inboxes: Inboxes<R>,
    ) -> (Self, BTreeMap<Holder, RoundMessage<R>>) {
        let awaited = parties(leaves, own);
        let batches = |&to| {
            (
                to,
                RoundMessage::Messages(
                    held(leaves, to, &mut inboxes).map(std::mem::take).collect(),
                ),
            )
        };
        let outgoing = awaited.iter().map(batches).collect();
        (Self { own, inboxes, awaited }, outgoing)
    }

    /// A repeat is dropped, or it would double whoever is handed over in it.
    pub fn handle_messages(&mut self, leaves: &[Leaf], from: Holder, batches: Inboxes<R>) {
        if self.awaited.remove(&from) {
            let inboxes = held(leaves, self.own, &mut self.inboxes);
            inboxes.zip(batches).for_each(|(inbox, batches)| inbox.extend(batches));
        }
    }
}
