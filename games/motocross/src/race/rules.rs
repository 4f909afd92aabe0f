//! The timeouts and thresholds of a race.

/// The length of a tick.
pub(super) const TICK_MS: u32 = 10;

pub(super) struct Rules {
    /// The longest wait for riders to be ready.
    pub waiting_ticks: u64,
    pub countdown_ticks: u16,
    /// From a crash to being put back.
    pub down_ticks: u32,
    /// How long a rider who was put back passes through others...
    pub ghost_ticks: u8,
    /// ...and longer while another is this near.
    pub ghost_clear_m: f32,
    /// Less throttle than this is no attempt to get going.
    pub throttle: f32,
    /// After the winner the others have half the winner's time, and at least this.
    pub grace_ms: u32,
    /// The time limit, unless one is chosen, is what the laps take at this speed...
    pub slowest_mps: f32,
    /// ...and this on top.
    pub spare_s: u32,
    /// A rider's mishaps are logged at most this often in the long run...
    pub mishap_ticks: u64,
    /// ...after so many in a row.
    pub mishap_burst: u64,
}

pub(super) const RULES: Rules = Rules {
    waiting_ticks: 1500,
    countdown_ticks: 300,
    down_ticks: 150,
    ghost_ticks: 200,
    ghost_clear_m: 2.5,
    throttle: 0.3,
    grace_ms: 45_000,
    slowest_mps: 5.0,
    spare_s: 60,
    mishap_ticks: 1000,
    mishap_burst: 3,
};
