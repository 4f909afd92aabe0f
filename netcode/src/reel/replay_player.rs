//! Plays a reel's frames into a scene.

use bastide_protocol::{RuleError, Tick};

use super::{ReelError, chunks};
use crate::{EntityId, Pose, ReplicationReceiver};

/// Something that happens to the scene.
enum Cue<'a> {
    /// It starts again from nothing.
    Clear,
    Section(&'a [u8]),
}

/// Shows the [frames](super::Reel::frames) of a reel at any time. Going forwards is cheapest.
pub struct ReplayPlayer<'a, S> {
    empty: S,
    cues: Vec<(Tick, Cue<'a>)>,
    end: Tick,
    scene: S,
    /// How many cues the scene has had.
    played: usize,
}

impl<'a, S: ReplicationReceiver> ReplayPlayer<'a, S> {
    /// A replay player for the frames of a match whose [scene](crate::RealTime::scene) is `empty`.
    pub fn new(frames: &'a [u8], empty: S) -> Result<Self, ReelError> {
        let (mut cues, mut end) = (Vec::new(), Tick(0));
        for (span, mut records) in chunks::chunks(frames)? {
            let tick = |beat| Tick(beat * span.ticks_per_beat);
            cues.extend(span.fresh.then_some((tick(span.first), Cue::Clear)));
            while !records.is_empty() {
                let beat = chunks::record_beat(&span, &mut records)?;
                cues.push((tick(beat), Cue::Section(records.block()?)));
            }
            end = tick(span.last);
        }
        Ok(Self { scene: empty.clone(), empty, cues, end, played: 0 })
    }

    /// The last tick that was recorded.
    pub fn end(&self) -> Tick {
        self.end
    }

    /// What a spectator on a perfect link saw at a time in ticks, up to the [end](Self::end).
    pub fn poses(&mut self, ticks: f64) -> Result<Vec<(EntityId, Pose)>, ReelError> {
        let ticks = ticks.min(self.end.0 as f64);
        Ok(self.seek(ticks)?.poses(ticks))
    }

    /// The scene with every section up to a time in ticks.
    pub fn seek(&mut self, ticks: f64) -> Result<&mut S, ReelError> {
        if self.cues[..self.played].last().is_some_and(|(tick, _)| tick.0 as f64 > ticks) {
            self.clear();
            self.played = 0;
        }
        while let Some((tick, cue)) = self.cues.get(self.played)
            && tick.0 as f64 <= ticks
        {
            match cue {
                Cue::Clear => self.clear(),
                Cue::Section(section) => {
                    self.scene.handle_section(*tick, section).map_err(RuleError::new)?;
                }
            }
            self.played += 1;
        }
        Ok(&mut self.scene)
    }

    fn clear(&mut self) {
        self.scene = self.empty.clone();
    }
}
