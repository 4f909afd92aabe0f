//! Replication: the traits of its sending and its receiving end, and what passes between them.

use bastide_protocol::{Area, Point, RegionId, RuleError, Seat, Tick};
use serde::{Deserialize, Serialize};

use crate::{EntityId, Pose};

/// For whom movement is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Listener {
    /// A seat.
    Seat(Seat),
    /// Whoever watches from no seat.
    Spectator,
    /// The replay, which nobody reads before the match is over.
    Reel,
}

impl Listener {
    pub(crate) fn of(seat: Option<Seat>) -> Self {
        seat.map_or(Self::Spectator, Self::Seat)
    }
}

/// The sender: a [`VehicleReplicator`](super::reckoning::VehicleReplicator) for vehicles on a course, or a
/// [`CrowdReplicator`](super::reckoning::crowd::CrowdReplicator) for a crowd on foot.
pub trait ReplicationSender: Send + 'static {
    /// What one listener has been told.
    type Feed: Send;
    /// The receiver.
    type Scene: ReplicationReceiver;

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

    /// At most [`TRUE_POSES`](bastide_protocol::limits::TRUE_POSES) exact poses that are no secret.
    fn truth(&self) -> Vec<(EntityId, Pose)>;

    /// What a seat sees, if that may reach it by [relay](super::relay) and its peers may know.
    fn interest_circle(&self, _seat: Seat) -> Option<InterestCircle> {
        None
    }

    /// The sections of a region update's next issue, which hold nothing that is not public.
    fn tell(&self, _bulletin: &mut RegionUpdate, _tick: Tick) -> Vec<Vec<u8>> {
        Vec::new()
    }

    /// Has a feed tell of what is public in these areas alone, or with `None` everywhere.
    fn confine(_feed: &mut Self::Feed, _areas: Option<Vec<Area>>) {}

    /// Whether a [`Mirror`](crate::Mirror) can build its seats' and spectators' frames, from what
    /// [`export`](Self::export) gives.
    fn can_be_mirrored(&self) -> bool {
        false
    }

    /// What a mirror needs, beyond what it has, to tell these listeners. Each comes with whether it wants its
    /// [own](Self::own) pose.
    fn export(&self, _has: &mut Mirrored, _listeners: &[(Listener, bool)]) -> Vec<u8> {
        Vec::new()
    }

    /// Takes what another sender of the same match has exported at `tick`, in place of being shown the truth.
    fn import(&mut self, _tick: Tick, _bytes: &[u8]) -> Result<(), RuleError> {
        Err(RuleError::new("its movement cannot be mirrored"))
    }
}

/// The receiver: sections in, poses out, in the order of their ids.
pub trait ReplicationReceiver: Clone + Send + 'static {
    /// Takes a section that was written at `tick`. Sections may be empty, and may come in any order
    /// and more than once.
    fn handle_section(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), SectionError>;

    /// Each entity as it is to be drawn at a time in ticks. Corrections are blended in from where
    /// the last call had them.
    fn poses(&mut self, time_ticks: f64) -> Vec<(EntityId, Pose)>;

    /// Each entity exactly where its contract has it, with no blending.
    fn reckoned(&self, time_ticks: f64) -> Vec<(EntityId, Pose)>;

    /// Takes a section of a region's region update. Those of one region come in order.
    fn handle_region_update(&mut self, _: RegionId, _: Tick, _: &[u8]) -> Result<(), SectionError> {
        Ok(())
    }

    /// Forgets what a region's region update has told.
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

/// The longest section.
pub(crate) const SECTION_BYTES: usize = 65_535;
/// The most entities in a replicator or a scene.
pub(crate) const ENTITIES: usize = 65_536;

/// Why a section was refused. A refused section changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SectionError {
    /// It ends in the middle of a contract.
    #[error("the movement ends in the middle of a contract")]
    Truncated,
    /// A number is larger than any sender writes.
    #[error("the movement holds a number that is out of range")]
    OutOfRange,
    /// Its version, or a kind of contract, is unknown.
    #[error("the movement was written by a newer release")]
    Newer,
    /// Something rides the track, and the scene has none.
    #[error("the movement refers to a course, and there is none")]
    NoCourse,
    /// It is too long, or would put too many entities in the scene.
    #[error("movement is limited to {SECTION_BYTES} bytes at once and {ENTITIES} entities")]
    TooLarge,
}

/// Any so many issues in a row tell of every entity, so a newcomer needs no more than those, and can
/// have them from a peer.
pub(crate) const CYCLE: u64 = 300;

/// What a seat sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InterestCircle {
    /// From where.
    pub at: Point,
    /// How far.
    pub range_m: f32,
}

/// What a mirror has been sent so far.
#[derive(Default)]
pub struct Mirrored {
    pub(crate) layers: Vec<MirroredLayer>,
}

#[derive(Default)]
pub(crate) struct MirroredLayer {
    pub renewals: u64,
    pub version: u64,
    /// In order.
    pub ids: Vec<EntityId>,
}

/// The public news of one area: what has changed since the issue before, and a share of the rest.
pub struct RegionUpdate {
    pub(crate) area: Area,
    /// The version of each entity's contract that the issues so far add up to, by id.
    pub(crate) told: Vec<(EntityId, u64)>,
    /// The number of the latest issue, from 1.
    pub(crate) issue: u64,
}

impl RegionUpdate {
    /// Whether it is an entity's turn to be told of, changed or not.
    pub(crate) fn repeats(&self, id: EntityId) -> bool {
        (self.issue + u64::from(id.0)).is_multiple_of(CYCLE)
    }
}
