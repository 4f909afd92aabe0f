//! Recognises what an entity is doing, as a state machine with four phases.

/// How far the recognition of an event has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    /// It seems to have begun.
    Start,
    /// It seems to go on, but may yet prove to be something else.
    Proceed,
    /// It goes on, and is confirmed.
    Succeed,
    /// The first moment after a confirmed event.
    Stop,
}

/// What one sample says about an event. It takes more to start one than to carry it on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Evidence {
    Against,
    Weak,
    Strong,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Recogniser {
    /// How long an event must go on to be confirmed.
    proof_s: f32,
    lasted_s: f32,
    /// `None` between events.
    phase: Option<Phase>,
}

impl Recogniser {
    pub fn new(proof_s: f32) -> Self {
        Self { proof_s, lasted_s: 0.0, phase: None }
    }

    /// Whether the event is under way, confirmed or not.
    pub fn is_assumed(&self) -> bool {
        self.phase.is_some_and(|phase| phase != Phase::Stop)
    }

    pub fn is_confirmed(&self) -> bool {
        self.phase == Some(Phase::Succeed)
    }

    /// Takes the next sample, `step_s` after the last. An event that ends unconfirmed has failed,
    /// and has no stop.
    pub fn observe(&mut self, evidence: Evidence, step_s: f32) {
        self.lasted_s = if self.is_assumed() { self.lasted_s + step_s } else { 0.0 };
        self.phase = match (self.is_assumed(), evidence) {
            (false, Evidence::Strong) => Some(Phase::Start),
            (false, _) => None,
            (true, Evidence::Against) => self.is_confirmed().then_some(Phase::Stop),
            (true, _) if self.lasted_s < self.proof_s => Some(Phase::Proceed),
            (true, _) => Some(Phase::Succeed),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::{Evidence::*, Phase::*, *};

    fn phases<const N: usize>(evidence: [Evidence; N]) -> [Option<Phase>; N] {
        let mut recogniser = Recogniser::new(0.25);
        evidence.map(|evidence| {
            recogniser.observe(evidence, 0.1);
            recogniser.phase
        })
    }

    #[test]
    fn an_event_starts_proceeds_succeeds_and_stops() {
        assert_eq!(
            phases([Strong, Weak, Strong, Weak, Weak, Against, Strong, Weak]),
            [Start, Proceed, Proceed, Succeed, Succeed, Stop, Start, Proceed].map(Some)
        );
    }

    #[test]
    fn weak_evidence_starts_nothing_and_an_unconfirmed_event_has_no_stop() {
        assert_eq!(
            phases([Weak, Strong, Strong, Against, Weak]),
            [None, Some(Start), Some(Proceed), None, None]
        );
    }
}
