//! A simulated network, for tests and benchmarks.

use std::{collections::BTreeMap, time::Duration};

use bastide_protocol::Dice;

/// A link drops what is sent while it carries this many packets.
const PACKETS: usize = 8192;
/// A packet that is overtaken comes up to this much later than its turn.
const DETOUR: Duration = Duration::from_millis(50);

/// What one direction of a [`Link`] does to packets. The default is a perfect link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    /// The mean time that a packet takes, one way.
    pub delay: Duration,
    /// How far that time strays, evenly, to each side. Jitter alone keeps packets in order.
    pub jitter: Duration,
    /// The share of packets that is lost, from 0 to 1.
    pub loss: f64,
    /// The mean length of the outages in which they are lost. With zero, each is lost by itself.
    pub burst: Duration,
    /// The share of packets that are up to 50 ms late, and let others pass.
    pub reordering: f64,
}

impl Conditions {
    /// One direction of an everyday bad link: jitter of a tenth of the delay, outages of 60 ms,
    /// and one packet out of order for every five that are lost.
    pub fn new(round_trip: Duration, loss: f64) -> Self {
        let (delay, burst) = (round_trip / 2, Duration::from_millis(60));
        Self { delay, jitter: delay / 10, loss, burst, reordering: loss / 5.0 }
    }
}

/// One direction of a network, with seeded delay, loss and reordering.
///
/// ```
/// use std::time::Duration;
/// use bastide_netcode::{Conditions, Link};
/// use bastide_protocol::Seed;
///
/// let conditions = Conditions::new(Duration::from_millis(150), 0.0);
/// let mut link = Link::new(conditions, Seed::from_number(1).dice(0));
/// link.send(Duration::ZERO, "hello");
/// assert_eq!(link.poll(Duration::from_millis(60)), None);
/// assert_eq!(link.poll(link.poll_timeout().unwrap()), Some("hello"));
/// ```
#[derive(Debug)]
pub struct Link<P> {
    conditions: Conditions,
    dice: Dice,
    /// When the last packet was sent, and whether it met an outage.
    last: Option<(Duration, bool)>,
    /// When the last packet that keeps its turn arrives.
    queue_end: Duration,
    /// By time of arrival, then in the order of sending.
    packets: BTreeMap<(Duration, u64), P>,
    sent: u64,
}

impl<P> Link<P> {
    /// An empty link.
    pub fn new(conditions: Conditions, dice: Dice) -> Self {
        let (queue_end, packets) = (Duration::ZERO, BTreeMap::new());
        Self { conditions, dice, last: None, queue_end, packets, sent: 0 }
    }

    /// Changes what happens to the packets that are sent from now on.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        (self.conditions, self.last) = (conditions, None);
    }

    /// Puts a packet on its way, or loses it.
    pub fn send(&mut self, now: Duration, packet: P) {
        if self.is_out(now) || self.packets.len() >= PACKETS {
            return;
        }
        let Conditions { delay, jitter, reordering, .. } = self.conditions;
        let trip = (delay + jitter.mul_f64(2.0 * self.dice.unit())).saturating_sub(jitter);
        let mut arrival = self.queue_end.max(now + trip);
        if self.dice.unit() < reordering {
            arrival += DETOUR.mul_f64(self.dice.unit());
        } else {
            self.queue_end = arrival;
        }
        self.sent += 1;
        self.packets.insert((arrival, self.sent), packet);
    }

    /// The next packet that has arrived.
    pub fn poll(&mut self, now: Duration) -> Option<P> {
        self.packets.first_entry().filter(|first| first.key().0 <= now).map(|first| first.remove())
    }

    /// When the next packet arrives.
    pub fn poll_timeout(&self) -> Option<Duration> {
        self.packets.first_key_value().map(|(&(arrival, _), _)| arrival)
    }

    /// Gilbert's two states, in continuous time, so that an outage's length does not depend on
    /// how often packets are sent. The chain forgets its last state exponentially.
    fn is_out(&mut self, now: Duration) -> bool {
        let Conditions { loss, burst, .. } = self.conditions;
        let memory_s = burst.as_secs_f64() * (1.0 - loss);
        let chance = self.last.filter(|_| memory_s > 0.0).map_or(loss, |(then, was_out)| {
            let remembered = (-now.saturating_sub(then).as_secs_f64() / memory_s).exp();
            loss + (f64::from(was_out) - loss) * remembered
        });
        let out = self.dice.unit() < chance;
        self.last = Some((now, out));
        out
    }
}
