//! A race's commands and events.

use bastide_protocol::{Seat, Tick};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What a seat proposes. Riding is not a command: it travels as input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// The rider has the track and can start.
    Ready,
}

/// Something that happened in a race. A tick is 10 ms. Laps, checkpoints and positions count from
/// 1. An event with a `position` moves its seat to that place in the view's `order`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A rider can start.
    Ready {
        /// Who.
        seat: Seat,
        /// When.
        tick: Tick,
    },
    /// The countdown began. No event marks its end.
    Countdown {
        /// When.
        tick: Tick,
        /// The last tick at which the gate holds the bikes. Race time counts from it.
        starts: Tick,
        /// The tick at which the time limit ends the race.
        closes: Tick,
    },
    /// A rider passed a checkpoint.
    Split {
        /// Who.
        seat: Seat,
        /// When.
        tick: Tick,
        /// The lap that they are on.
        lap: u32,
        /// Which of the track's checkpoints.
        checkpoint: u32,
        /// The time since the lap began.
        split_ms: u32,
        /// Their place among those who have come this far.
        position: u32,
    },
    /// A rider completed a lap. The first is timed from the gate's drop.
    Lap {
        /// Who.
        seat: Seat,
        /// When.
        tick: Tick,
        /// Which lap.
        lap: u32,
        /// How long it took.
        lap_ms: u32,
        /// Their place among those who have come this far.
        position: u32,
    },
    /// A rider's race is complete. It follows their last `Lap`.
    Finished {
        /// Who.
        seat: Seat,
        /// When.
        tick: Tick,
        /// The sum of their laps.
        race_ms: u32,
        /// Their place.
        position: u32,
        /// The tick at which the race now ends at the latest.
        closes: Tick,
    },
    /// A rider fell, and will be put back on the track. Of mishaps in quick succession, only some
    /// are logged.
    Crashed {
        /// Who.
        seat: Seat,
        /// When.
        tick: Tick,
        /// The lap that they are on.
        lap: u32,
        /// Where, from the finish line.
        along_m: u32,
        /// Their crashes so far, logged or not.
        crashes: u32,
    },
    /// A rider who had not fallen was put back on the track. This is a mishap too.
    PutBack {
        /// Who.
        seat: Seat,
        /// When.
        tick: Tick,
        /// The lap that they are on.
        lap: u32,
        /// Where to, from the finish line.
        along_m: u32,
        /// Why.
        cause: Cause,
    },
    /// A rider left the race, and their bike is gone.
    Withdrew {
        /// Who.
        seat: Seat,
        /// When.
        tick: Tick,
        /// Their place: behind all who stay.
        position: u32,
    },
    /// The race is over.
    Closed {
        /// When.
        tick: Tick,
        /// Those who were still riding, the best first. They follow the finishers in the order.
        unfinished: Vec<Unfinished>,
    },
}

impl Event {
    /// When it happened.
    pub fn tick(&self) -> Tick {
        let (Self::Ready { tick, .. }
        | Self::Countdown { tick, .. }
        | Self::Split { tick, .. }
        | Self::Lap { tick, .. }
        | Self::Finished { tick, .. }
        | Self::Crashed { tick, .. }
        | Self::PutBack { tick, .. }
        | Self::Withdrew { tick, .. }
        | Self::Closed { tick, .. }) = *self;
        tick
    }
}

/// Why a rider was put back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// They gained ground by leaving the track.
    ShortCut,
    /// They were off the track for too long, or too far from it.
    OffTrack,
    /// They rode far the wrong way.
    WrongWay,
    /// They got nowhere with the throttle open.
    Stuck,
}

/// A rider whom the end of the race found on the track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Unfinished {
    /// Who.
    pub seat: Seat,
    /// How far they had still to ride.
    pub to_go_cm: u32,
}
