//! A node's lease, as a state machine with no store or clock. `now` is the time since any fixed
//! moment on this machine, and no two machines' clocks are ever compared.

use std::time::Duration;

use bastide_protocol::{Digest, MatchId};
use bastide_store::NodeId;

/// What a node knows of its own lease, and when it may end another's.
pub struct Lease {
    term: Duration,
    until: Duration,
    /// The first and the last of the store's answers that have come without a gap.
    sound: Option<[Duration; 2]>,
}

impl Lease {
    /// One that has not been granted yet.
    pub fn new(term: Duration) -> Self {
        Self { term, until: Duration::ZERO, sound: None }
    }

    /// Takes the store's yes. The term counts from when that was `asked`, so it ends here no later
    /// than the others may take it to.
    pub fn handle_renewal(&mut self, asked: Duration, now: Duration) {
        let unbroken = self.sound.filter(|[_, last]| now - *last < self.term / 2);
        self.sound = Some([unbroken.map_or(now, |[first, _]| first), now]);
        self.until = asked + self.term;
    }

    /// The store has failed, or has not known the node.
    pub fn handle_failure(&mut self) {
        self.sound = None;
    }

    /// How long a renewal lasts.
    pub fn term(&self) -> Duration {
        self.term
    }

    /// Up to this time no other node has taken its matches.
    pub fn until(&self) -> Duration {
        self.until
    }

    /// Whether a node that has been silent for so long is to be expelled. The store must have been
    /// there for a whole term, or its own outage would cost every node its lease.
    pub fn should_expel(&self, silence: Duration) -> bool {
        silence >= self.term && self.sound.is_some_and(|[first, last]| last - first >= self.term)
    }
}

/// The one of `nodes` that a match falls to. All who know the same nodes agree, and the loss of one
/// node moves no other's share.
pub fn successor(match_id: MatchId, nodes: impl IntoIterator<Item = NodeId>) -> Option<NodeId> {
    nodes.into_iter().max_by_key(|node| Digest::of(format!("{match_id} {}", node.0)).0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nobody_is_expelled_for_the_silence_of_the_store() {
        let ms = Duration::from_millis;
        let mut lease = Lease::new(ms(2500));
        let mut renew = |times: std::ops::Range<u64>| {
            times.step_by(400).for_each(|at| lease.handle_renewal(ms(at), ms(at + 5)));
            [ms(2400), ms(9000)].map(|silence| lease.should_expel(silence))
        };
        assert_eq!(renew(0..4000), [false, true]);
        assert_eq!(renew(9000..11_000), [false, false]);
        assert_eq!(renew(11_000..12_000), [false, true]);
    }
}
