//! A world cut into regions, which tick side by side and talk only by messages.
//!
//! A game says what a [`Region`] holds and sends. [`Regions`] keeps the tree that divides the plane,
//! splits and merges its leaves, carries the messages, and spreads the work over [`Workers`]. A region
//! learns of a new border only in that its entities are no longer [kept](Mail::keeps), so splitting,
//! merging and walking across a border are one and the same hand-over. If the regions are
//! [`Portable`], some may be leased to [`Tenants`] on other nodes.
//!
//! ```
//! use bastide_netcode::{region::{Mail, Region, Regions, Sharding}};
//! use bastide_protocol::Point;
//!
//! #[derive(Clone, Default)]
//! struct Flock(Vec<Point>);
//!
//! impl Region for Flock {
//!     type Context<'a> = ();
//!     type Message = Point;
//!     type Output = usize;
//!
//!     fn send(&mut self, (): &(), mail: &mut Mail<Point>) {
//!         let leaving: Vec<_> = self.0.extract_if(.., |at| !mail.keeps(*at)).collect();
//!         leaving.into_iter().for_each(|at| mail.hand_over(at, at));
//!     }
//!
//!     fn advance(&mut self, (): &(), arrivals: impl Iterator<Item = Point>) -> usize {
//!         self.0.extend(arrivals);
//!         self.0.iter_mut().for_each(|at| at[0] += 1.0);
//!         self.0.len()
//!     }
//!
//!     fn places(&self, (): &Self::Context<'_>) -> impl Iterator<Item = Point> {
//!         self.0.iter().copied()
//!     }
//! }
//!
//! let mut world = Regions::new(Flock((0..100).map(|it| [9.0 * it as f32, 0.0]).collect()));
//! world.region_tree_mut().set_sharding(Sharding::default().with_hot_load(30));
//! let counts = (0..100).map(|_| world.tick(&())).last().unwrap();
//! assert!(counts.len() > 1 && counts.iter().sum::<usize>() == 100);
//! ```

mod colouring;
mod leasing;
mod mail;
mod portable;
mod region_tree;
mod span;
mod tenant;
mod workers;

use std::sync::Arc;

use bastide_protocol::{Area, Point};
pub use mail::Mail;
pub use portable::{Holder, Portable};
pub use region_tree::{RegionCounts, RegionTree, Sharding};
use serde::{Deserialize, Serialize};
pub use span::Tenants;
pub use tenant::{Tenant, tenant};
pub use workers::Workers;

/// The part of a world that lies in one area. A new region starts as the default.
///
/// The world comes out the same however it is cut, as long as an entity reads only what it is sent
/// from within a fixed distance, and in an order that does not depend on who sent it.
pub trait Region: Clone + Default + Send {
    /// What all regions may read during a tick.
    type Context<'a>: Sync;
    /// What one region tells another.
    type Message: Send;
    /// What a tick gives out.
    type Output: Send;

    /// The first half of a tick. It hands over whatever it does not keep, and shows its neighbours
    /// what they need to see.
    fn send(&mut self, context: &Self::Context<'_>, mail: &mut Mail<Self::Message>);

    /// The second half, with all that was sent to it in the first.
    fn advance(
        &mut self,
        context: &Self::Context<'_>,
        messages: impl Iterator<Item = Self::Message>,
    ) -> Self::Output;

    /// Where the entities are that make up its load. Borders follow them, so they must be public.
    fn places(&self, context: &Self::Context<'_>) -> impl Iterator<Item = Point>;

    /// How much work its last tick was, in any unit, if its load is a poor guide to that.
    fn effort(&self) -> u32 {
        0
    }
}

/// A whole world.
#[derive(Clone)]
pub struct Regions<R> {
    region_tree: RegionTree,
    /// In the order of the region tree's leaves.
    regions: Vec<R>,
    /// While any is leased out: all of them, whole, as they were at the last full copy.
    full_copy: Option<Arc<[R]>>,
    /// Whether `regions` have their bulk, as they do unless a tenant has moved it since.
    is_whole: bool,
}

/// The batches of messages for each region.
type Inboxes<R> = Vec<Vec<Vec<<R as Region>::Message>>>;

/// What comes of one region's tick.
#[derive(Serialize, Deserialize)]
struct Outcome<O> {
    output: O,
    load: u32,
    effort: u32,
}

impl<R: Region> Regions<R> {
    /// A world in one region, which its first ticks cut up as far as it needs.
    pub fn new(whole: R) -> Self {
        Self {
            region_tree: RegionTree::new(),
            regions: vec![whole],
            full_copy: None,
            is_whole: true,
        }
    }

    /// The regions, of which there is always one. Their order holds until the next tick. One that
    /// is leased out may lack its [bulk](Portable).
    pub fn all(&self) -> &[R] {
        &self.regions
    }

    /// The same, to change. An entity may be put into any, and is handed over in the next tick.
    pub fn all_mut(&mut self) -> &mut [R] {
        &mut self.regions
    }

    /// How the world is cut.
    pub fn region_tree_mut(&mut self) -> &mut RegionTree {
        &mut self.region_tree
    }

    /// Runs a tick, and gives each region's output.
    pub fn tick(&mut self, context: &R::Context<'_>) -> Vec<R::Output> {
        self.reshape(context);
        self.run(context)
    }

    fn reshape(&mut self, context: &R::Context<'_>) {
        self.region_tree.reshape(|index| self.regions[index].places(context).collect());
        self.regions.resize_with(self.region_tree.leaves.len(), R::default);
    }

    fn run(&mut self, context: &R::Context<'_>) -> Vec<R::Output> {
        let inboxes = self.send(context);
        let outcomes = self.advance(context, inboxes);
        self.settle(outcomes)
    }

    fn send(&mut self, context: &R::Context<'_>) -> Inboxes<R> {
        let Self { region_tree, regions, .. } = self;
        let areas: Vec<_> = region_tree.leaves.iter().map(|leaf| leaf.area).collect();
        let sent = workers::share(region_tree, regions.iter_mut(), |index, region| {
            let mut mail = Mail::new(&areas, index);
            region.send(context, &mut mail);
            mail
        });
        let mut inboxes: Inboxes<R> = areas.iter().map(|_| Vec::new()).collect();
        for mail in sent {
            region_tree.counts.hand_overs += mail.hand_overs;
            let batches = inboxes.iter_mut().zip(mail.batches);
            batches.filter(|it| !it.1.is_empty()).for_each(|(inbox, batch)| inbox.push(batch));
        }
        inboxes
    }

    fn advance(
        &mut self,
        context: &R::Context<'_>,
        inboxes: Inboxes<R>,
    ) -> Vec<Outcome<R::Output>> {
        workers::share(
            &self.region_tree,
            self.regions.iter_mut().zip(inboxes),
            |_, (region, inbox)| {
                let output = region.advance(context, inbox.into_iter().flatten());
                Outcome {
                    output,
                    load: region.places(context).count() as u32,
                    effort: region.effort(),
                }
            },
        )
    }

    /// Forgets the regions that have been merged away.
    fn sweep(&mut self) {
        let mut leaves = self.region_tree.leaves.iter();
        self.regions.retain(|_| leaves.next().is_some_and(|leaf| leaf.area != Area::NOWHERE));
        self.region_tree.leaves.retain(|leaf| leaf.area != Area::NOWHERE);
    }

    fn settle(&mut self, outcomes: Vec<Outcome<R::Output>>) -> Vec<R::Output> {
        for (leaf, outcome) in self.region_tree.leaves.iter_mut().zip(&outcomes) {
            (leaf.load, leaf.effort) = (outcome.load, outcome.effort);
        }
        self.sweep();
        self.region_tree.weigh();
        outcomes.into_iter().map(|outcome| outcome.output).collect()
    }
}
