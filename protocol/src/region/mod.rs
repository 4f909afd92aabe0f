//! A world cut into regions, which tick side by side and talk only by messages.
//!
//! A game says what a [`Region`] holds and sends. [`Regions`] keeps the tree that divides the plane,
//! splits and merges its leaves, carries the messages, and spreads the work over [`Workers`]. A region
//! learns of a new border only in that its entities are no longer [kept](Mail::keeps), so splitting,
//! merging and walking across a border are one and the same hand-over.
//!
//! ```
//! use bastide_protocol::region::{Mail, Point, Region, Regions, Sharding};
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
//! world.atlas_mut().set_sharding(Sharding::default().with_hot_load(30));
//! let counts = (0..100).map(|_| world.tick(&())).last().unwrap();
//! assert!(counts.len() > 1 && counts.iter().sum::<usize>() == 100);
//! ```

mod area;
mod atlas;
mod colouring;
mod info;
mod mail;
mod workers;

pub use area::{Area, Point};
pub use atlas::{Atlas, RegionCounts, Sharding};
pub use info::{Clique, RegionInfo};
pub use mail::Mail;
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
    atlas: Atlas,
    /// In the order of the atlas's leaves.
    regions: Vec<R>,
}

impl<R: Region> Regions<R> {
    /// A world in one region, which its first ticks cut up as far as it needs.
    pub fn new(whole: R) -> Self {
        Self { atlas: Atlas::new(), regions: vec![whole] }
    }

    /// The regions, of which there is always one. Their order holds until the next tick.
    pub fn all(&self) -> &[R] {
        &self.regions
    }

    /// The same, to change. An entity may be put into any, and is handed over in the next tick.
    pub fn all_mut(&mut self) -> &mut [R] {
        &mut self.regions
    }

    /// How the world is cut.
    pub fn atlas_mut(&mut self) -> &mut Atlas {
        &mut self.atlas
    }

    /// Runs a tick, and gives each region's output.
    pub fn tick(&mut self, context: &R::Context<'_>) -> Vec<R::Output> {
        let Self { atlas, regions } = self;
        atlas.reshape(|index| regions[index].places(context).collect());
        regions.resize_with(atlas.leaves.len(), R::default);
        let areas: Vec<_> = atlas.leaves.iter().map(|leaf| leaf.area).collect();
        let sent = workers::share(atlas, regions.iter_mut(), |index, region| {
            let mut mail = Mail::new(&areas, index);
            region.send(context, &mut mail);
            mail
        });
        let mut inboxes: Vec<Vec<_>> = areas.iter().map(|_| Vec::new()).collect();
        for mail in sent {
            atlas.counts.hand_overs += mail.hand_overs;
            let sacks = inboxes.iter_mut().zip(mail.sacks);
            sacks.filter(|it| !it.1.is_empty()).for_each(|(inbox, sack)| inbox.push(sack));
        }
        let advance = |_, (region, inbox): (&mut R, Vec<Vec<_>>)| {
            let output = region.advance(context, inbox.into_iter().flatten());
            (output, region.places(context).count() as u32)
        };
        let (outputs, loads): (Vec<_>, Vec<_>) =
            workers::share(atlas, regions.iter_mut().zip(inboxes), advance).into_iter().unzip();
        let mut areas = areas.into_iter();
        regions.retain(|_| areas.next() != Some(Area::NOWHERE));
        atlas.handle_loads(loads);
        atlas.leaves.iter_mut().zip(regions).for_each(|(leaf, it)| leaf.effort = it.effort());
        outputs
    }
}
