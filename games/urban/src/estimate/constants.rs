//! The constants of the estimate that are fitted to played missions.

/// What the rules alone do not tell. All are above 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constants {
    /// The share of its full fire that a team gives while it has the travellers before it.
    pub(super) lethality: f32,
    /// The share of that which is left at a place that it did not see when the sides met.
    pub(super) cover: f32,
    /// The share that is left against travellers who are short of time, and so run past.
    pub(super) rush: f32,
    /// How far it keeps on their trail, on average.
    pub(super) trail_m: f32,
    /// By how much its arrival at a place varies.
    pub(super) spread_s: f32,
    /// How long guards and a team fight when they meet.
    pub(super) clash_s: f32,
    /// The odds that travellers who have met a team take a new way.
    pub(super) swerve_odds: f32,
    /// For how long they are under fire in meetings that the model does not foresee.
    pub(super) stray_s: f32,
    /// The time that they take over their march, over that of a steady walk.
    pub(super) march_time: f32,
    /// The same for the way after a meeting.
    pub(super) flight_time: f32,
    /// The odds of a win when just enough of them are expected home.
    pub(super) even_odds: f32,
    /// The power by which those odds follow the odds of one traveller.
    pub(super) sureness: f32,
}

impl Constants {
    /// How many there are.
    pub const COUNT: usize = 12;

    /// Those of `bastide bench estimate --fit`.
    pub const FITTED: Self = Self {
        lethality: 3.94,
        cover: 0.11,
        rush: 0.738,
        trail_m: 111.0,
        spread_s: 10.4,
        clash_s: 23.6,
        swerve_odds: 11.5,
        stray_s: 0.224,
        march_time: 1.01,
        flight_time: 0.991,
        even_odds: 0.982,
        sureness: 1.14,
    };

    /// Each with its name.
    pub fn named(&mut self) -> [(&'static str, &mut f32); Self::COUNT] {
        [
            ("lethality", &mut self.lethality),
            ("cover", &mut self.cover),
            ("rush", &mut self.rush),
            ("trail_m", &mut self.trail_m),
            ("spread_s", &mut self.spread_s),
            ("clash_s", &mut self.clash_s),
            ("swerve_odds", &mut self.swerve_odds),
            ("stray_s", &mut self.stray_s),
            ("march_time", &mut self.march_time),
            ("flight_time", &mut self.flight_time),
            ("even_odds", &mut self.even_odds),
            ("sureness", &mut self.sureness),
        ]
    }
}
