//! The generalised sequential probability ratio test, on the mean scores of meetings.
//!
//! Each hypothesis fixes the expected score by the logistic curve, and is given the likeliest distribution
//! of scores that has this mean. It may use scores that have not occurred, so a run of equal results is
//! not mistaken for a lack of variance.

/// A sequential probability ratio test of whether one entrant is stronger than its opponents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    /// The lead in Elo points under the null hypothesis.
    pub elo0: f64,
    /// The lead under the alternative.
    pub elo1: f64,
    /// The most that an entrant with a lead of `elo0` may pass.
    pub alpha: f64,
    /// The most that one with a lead of `elo1` may fail.
    pub beta: f64,
}

/// Where the test stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evidence {
    /// The log-likelihood ratio.
    pub llr: f64,
    /// The ratios at which the entrant fails, and passes.
    pub bounds: [f64; 2],
    /// The meetings that have been counted.
    pub meetings: u32,
    /// Whether it has passed, once that is clear. It never changes afterwards.
    pub has_passed: Option<bool>,
}

/// The ratio is a true likelihood ratio only in the limit of many games, and Wald's bounds leave no slack
/// for that. The bounds are therefore set for error rates that are so many times lower than those asked for.
const MARGIN: f64 = 1.5;

/// The number of meetings with a mean score of 0, ¼, ½, ¾ and 1.
pub(crate) type Scores = [u32; 5];

impl Sprt {
    pub(crate) fn bounds(&self) -> [f64; 2] {
        [(self.beta / MARGIN).ln(), (MARGIN / self.alpha).ln()]
    }

    pub(crate) fn llr(&self, scores: &Scores) -> f64 {
        misfit(scores, self.elo0) - misfit(scores, self.elo1)
    }

    pub(crate) fn verdict(&self, scores: &Scores) -> Option<bool> {
        let (llr, [fails, passes]) = (self.llr(scores), self.bounds());
        (llr <= fails || llr >= passes).then_some(llr >= passes)
    }
}

/// How much lower the log-likelihood is at this lead than at the observed one.
///
/// The likeliest distribution divides the observed share of a score `x` by `1 + tilt * (x - mean)`, with
/// the tilt that maximises the sum below. That sum is concave, so Newton's method finds its top, with
/// bisection where a step would leave the bounds.
fn misfit(scores: &Scores, elo: f64) -> f64 {
    let mean = (1.0 / (1.0 + 10_f64.powf(-elo / 400.0))).clamp(1e-9, 1.0 - 1e-9);
    let gaps = [0.0, 0.25, 0.5, 0.75, 1.0].map(|score| score - mean);
    let terms = || scores.iter().map(|&count| f64::from(count)).zip(gaps).filter(|it| it.0 > 0.0);
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    let mut tilt = 0.0;
    for _ in 0..40 {
        let (slope, curvature) = terms().fold((0.0, 0.0), |(slope, curvature), (count, gap)| {
            let term = gap / (1.0 + tilt * gap);
            (slope + count * term, curvature + count * term * term)
        });
        if slope * slope <= 1e-12 * curvature {
            break;
        }
        *(if slope > 0.0 { &mut low } else { &mut high }) = tilt;
        let next = tilt + slope / curvature;
        tilt = if low < next && next < high { next } else { f64::midpoint(low, high) };
    }
    terms().map(|(count, gap)| count * (tilt * gap).ln_1p()).sum()
}
