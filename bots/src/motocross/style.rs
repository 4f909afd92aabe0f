//! The line rider's parameters: its model of the bike, and its style.

pub const GRAVITY_MPS2: f32 = 9.81;

/// The numbers of [`LineRider`](super::LineRider).
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The bike's roll at full steer on level ground.
    pub roll: f32,
    /// The share of a berm's banking that the bike adds to it.
    pub berm: f32,
    /// The radius of the bike's tightest turn.
    pub tightest_m: f32,
    /// More than the bike can do.
    pub top_mps: f32,
    /// No plan is slower.
    pub least_mps: f32,

    /// How far the line keeps from the edges.
    pub margin_m: f32,
    /// How much a short line counts beside a straight one.
    pub shortness: f32,
    /// The planned sideways acceleration, over that of a steady turn at full steer.
    pub cornering: f32,
    /// The planned braking on level ground.
    pub braking_mps2: f32,
    /// The share of that which a turn at the limit takes away.
    pub trail_braking: f32,
    /// The hardest landing, as the speed into the ground.
    pub landing_mps: f32,
    /// How far the line may bend away beneath a flight.
    pub stray_m: f32,

    /// How long the bike takes to answer the steering.
    pub response_s: f32,
    /// The time over which it returns to its line.
    pub return_s: f32,
    /// The least distance for that.
    pub return_m: f32,
    /// How strongly it turns parallel to its line.
    pub damping: f32,
    /// How far ahead it reads the planned speed.
    pub foresight_s: f32,
    /// The throttle or brake for each m/s of error.
    pub urgency: f32,

    /// The sideways gap that it wants beside another rider.
    pub elbow_m: f32,
    /// The gap that it wants behind one.
    pub gap_m: f32,
    /// How early it moves over for one that it is catching.
    pub notice_s: f32,
    /// Whether it leans on the riders near it instead.
    pub rams: bool,
}

pub const STYLE: Style = Style {
    roll: 0.87,
    berm: 0.6,
    tightest_m: 2.8,
    top_mps: 30.0,
    least_mps: 5.0,
    margin_m: 0.9,
    shortness: 0.002,
    cornering: 0.93,
    braking_mps2: 11.0,
    trail_braking: 0.08,
    landing_mps: 9.5,
    stray_m: 1.3,
    response_s: 0.25,
    return_s: 0.65,
    return_m: 4.0,
    damping: 1.8,
    foresight_s: 0.1,
    urgency: 1.0,
    elbow_m: 1.3,
    gap_m: 2.6,
    notice_s: 1.2,
    rams: false,
};

impl Style {
    /// The roll at full steer, on ground that is banked into the turn by this angle.
    pub fn full_roll(&self, bank: f32) -> f32 {
        (self.roll + if bank > 0.0 { self.berm * bank } else { bank }).max(0.1)
    }
}
