//! Tracks whether a peer gets a region's updates by relay well enough to do without the server's.

use bastide_protocol::{RegionId, Tick};

use super::{
    Refusal, Ticket,
    chunk::{Chunk, History},
};
use crate::ReplicationReceiver;

/// After a silence this long, a peer asks to be served directly. Chunks come every 100 ms.
const PATIENCE_US: i64 = 250_000;
/// So it does when they are this far behind what it hears from the server itself.
pub(super) const LAG_US: i64 = 400_000;
/// What it had is still shown for this long, while the server's own frames take over.
const LINGER_US: i64 = 2_300_000;
/// With no source, its chunks are kept this long for the next one to go on from.
const MEMORY_US: i64 = 10_000_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Server,
    Peer(Ticket),
}

#[derive(Default)]
pub(super) struct Subscription {
    source: Option<Source>,
    /// Whether the source has sent anything. Its first chunk may be later than the one wanted.
    has_begun: bool,
    pub history: History,
    /// The tick of the latest chunk, and when that came.
    tick: Tick,
    came_us: i64,
    /// Whether its source has cheated since.
    is_cheated: bool,
    pub hears: bool,
    /// When it last ceased to, the tick that it had reached, and how long ago that had come.
    lost: Option<(i64, Tick, i64)>,
    /// The first issue that the scene lacks, if the scene has any.
    shown: Option<u64>,
}

impl Subscription {
    pub fn source(&self) -> Option<Source> {
        self.source
    }

    pub fn set_source(&mut self, source: Option<Source>) {
        (self.source, self.has_begun) = (source, false);
    }

    pub fn handle_chunk(
        &mut self,
        chunk: &Chunk,
        bytes: &[u8],
        now_us: i64,
    ) -> Result<(), Refusal> {
        if chunk.issue < self.history.next {
            return Err(Refusal::Replayed);
        } else if chunk.issue > self.history.next && self.has_begun {
            return Err(Refusal::Gap);
        }
        self.history.push(chunk, bytes);
        (self.has_begun, self.tick, self.came_us) = (true, chunk.tick, now_us);
        self.is_cheated = false;
        Ok(())
    }

    /// Gives up on a source that has cheated.
    pub fn distrust(&mut self) {
        self.set_source(None);
        self.is_cheated = true;
    }

    pub fn deadline_us(&self) -> Option<i64> {
        self.hears.then_some(self.came_us + PATIENCE_US)
    }

    /// Decides whether it hears, given the oldest tick that is fresh. Says whether that has changed.
    pub fn judge(&mut self, fresh: Tick, now_us: i64) -> bool {
        let is_fresh = self.tick >= fresh && now_us < self.came_us + PATIENCE_US;
        let hears = is_fresh && self.history.is_complete && !self.is_cheated;
        if self.hears && !hears {
            self.lost = Some((now_us, self.tick, now_us - self.came_us));
        }
        std::mem::replace(&mut self.hears, hears) != hears
    }

    /// How far the news goes that the scene has of it, if it has any. Once it is lost, the `direct`
    /// frames that are later than its complaint stand in for it.
    pub fn heard(&self, direct: Tick, tick_us: i64) -> Option<Tick> {
        self.shown.map(|_| match self.lost.filter(|_| !self.hears) {
            Some((_, tick, quiet_us)) if direct.0 > tick.0 + (quiet_us / tick_us) as u64 => direct,
            Some((_, tick, _)) => tick,
            None => self.tick,
        })
    }

    pub fn is_spent(&self, now_us: i64) -> bool {
        self.source.is_none() && self.shown.is_none() && now_us > self.came_us + MEMORY_US
    }

    /// Brings a scene level. Chunks reach it only when they are complete and fresh, so that it never
    /// shows the past.
    pub fn show(&mut self, region: RegionId, scene: &mut impl ReplicationReceiver, now_us: i64) {
        let is_stale = |&mut next: &mut u64| match self.hears {
            true => !self.history.reaches(next),
            false => self.lost.is_some_and(|(lost_us, ..)| now_us > lost_us + LINGER_US),
        };
        if self.shown.take_if(is_stale).is_some() {
            scene.forget(region);
        }
        if self.hears {
            let next = self.shown.get_or_insert(0);
            while let Some(chunk) = self.history.read(next).and_then(|bytes| Chunk::read(bytes)) {
                if chunk.whole {
                    scene.forget(region);
                }
                for section in &chunk.sections {
                    // The server has signed it, so no other way would bring a better one.
                    let _ = scene.handle_region_update(region, chunk.tick, section);
                }
            }
        }
    }
}
