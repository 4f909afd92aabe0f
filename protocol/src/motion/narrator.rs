//! The two ends of a way of telling movement.

use super::{
    EntityId, Pose,
    reckoning::SectionError,
    relay::{Aura, Bulletin},
};
use crate::{
    RegionId, Seat, Tick,
    region::{Area, Point},
};

/// For whom movement is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Listener {
    /// A seat.
    Seat(Seat),
    /// Whoever watches from no seat.
    Spectator,
    /// The replay, which nobody reads before the match is over.
    Reel,
}

/// The sender: a [`Reckoner`](super::reckoning::Reckoner) for vehicles on a course, or a
/// [`Herald`](super::reckoning::crowd::Herald) for a crowd on foot.
pub trait Narrator: Send + 'static {
    /// What one listener has been told.
    type Feed: Send;
    /// The receiver.
    type Scene: Spectacle;

    /// A feed that has told nothing yet.
    fn feed(&self, listener: Listener) -> Self::Feed;

    /// Appends a section of at most `budget_bytes` to `out`, or nothing if nothing is due. What is
    /// not acknowledged is due again after `resend_after` ticks. Call it once a tick at most.
    fn write(
        &self,
        feed: &mut Self::Feed,
        tick: Tick,
        resend_after: u64,
        budget_bytes: usize,
        out: &mut Vec<u8>,
    );

    /// Notes that the section written at `tick` has arrived.
    fn handle_ack(feed: &mut Self::Feed, tick: Tick);

    /// How many contracts it has published.
    fn contracts(&self) -> u64;

    /// The exact pose of the seat's own entity.
    fn own(&self, seat: Seat) -> Option<Pose>;

    /// At most [`TRUE_POSES`](crate::limits::TRUE_POSES) exact poses that are no secret.
    fn truth(&self) -> Vec<(EntityId, Pose)>;

    /// What a seat sees, if that may reach it by [relay](super::relay) and its peers may know.
    fn aura(&self, _seat: Seat) -> Option<Aura> {
        None
    }

    /// The sections of a bulletin's next issue, which hold nothing that is not public.
    fn tell(&self, _bulletin: &mut Bulletin, _tick: Tick) -> Vec<Vec<u8>> {
        Vec::new()
    }

    /// Has a feed tell of what is public in these areas alone, or with `None` everywhere.
    fn confine(_feed: &mut Self::Feed, _areas: Option<Vec<Area>>) {}
}

/// The receiver: sections in, poses out, in the order of their ids.
pub trait Spectacle: Clone + Send + 'static {
    /// Takes a section that was written at `tick`. Sections may be empty, and may come in any order
    /// and more than once.
    fn handle_section(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), SectionError>;

    /// Each entity as it is to be drawn at a time in ticks. Corrections are blended in from where
    /// the last call had them.
    fn poses(&mut self, time_ticks: f64) -> Vec<(EntityId, Pose)>;

    /// Each entity exactly where its contract has it, with no blending.
    fn reckoned(&self, time_ticks: f64) -> Vec<(EntityId, Pose)>;

    /// Takes a section of a region's bulletin. Those of one region come in order.
    fn handle_bulletin(&mut self, _: RegionId, _: Tick, _: &[u8]) -> Result<(), SectionError> {
        Ok(())
    }

    /// Forgets what a region's bulletin has told.
    fn forget(&mut self, _region: RegionId) {}

    /// Whether no wall stands between two points.
    fn is_clear(&self, _from: Point, _to: Point) -> bool {
        true
    }

    /// Where something that is foreseen at `position` is drawn: not under the ground.
    fn settle(&self, position: [f32; 3]) -> [f32; 3] {
        position
    }
}
