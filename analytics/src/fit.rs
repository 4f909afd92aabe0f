//! Tells how usual a player's actions are for a type, which decides whether they fit any.
//!
//! Three measures are compared with those of the type's held-out players:
//!
//! - The *shortfall* is how much worse the type's hidden Markov model explains an action than the
//!   player's own frequencies do. It is high for play in the wrong order, and unlike a bare
//!   likelihood it does not favour monotonous play.
//! - The *distance* is that of the player's frequencies from the type's.
//! - The *shortfall against chance* is the first with equal frequencies in place of the player's.
//!   It is the most powerful test for a few actions that were drawn at random.

use serde::{Deserialize, Serialize};

use crate::{
    PlayerType,
    evidence::{Evidence, Trial},
    hmm::rounded,
};

/// With a lower [fit](crate::Verdict::fit) than this, a player fits no type.
pub const LEAST_FIT: f64 = 0.02;

/// The share of held-out rows that the limit may refuse. Rows longer than [`SHORT_ROW`] show a
/// stranger more clearly, so the share falls in proportion to their length.
const REFUSED: f64 = 0.025;
const SHORT_ROW: f64 = 50.0;
/// With so many actions the distance counts half. In fewer it is mostly noise, with a heavy tail.
const HALF_DISTANCE_ACTIONS: f64 = 50.0;
/// Play that chance explains better fits no type, if that is also so many standard deviations from
/// the norm. The second condition spares a type whose own players act at random.
const CHANCE_LIMIT: f64 = 2.0;
/// A few rows understate the spread of the others: with this many, its variance is doubled.
const FEW_ROWS: f64 = 32.0;
/// A type with fewer held-out rows gets no norm.
const LEAST_ROWS: usize = 3;
/// A type's own spread is averaged with that of all types, which counts as so many trials.
const POOLED_TRIALS: f64 = 20.0;
/// Rows that are all alike would otherwise make any other play infinitely unusual.
const LEAST_SPREAD: f64 = 0.02;
/// The standard deviation of a normal distribution, over its mean absolute deviation.
const SD_PER_DEVIATION: f64 = 1.2533;

/// For a type without a norm, the shortfall that is allowed against uniform chance and against the
/// player's own frequencies, as `a + b / rows`: a type that was learned from few rows explains even
/// its own players badly.
const ALLOWED_AGAINST_CHANCE: [f64; 2] = [0.05, 1.0];
const ALLOWED_AGAINST_OWN: [f64; 2] = [0.05, 5.0];
/// A usual player is about this far below what is allowed.
const USUAL_MARGIN: f64 = 0.4;

/// The fit of an `oddness` that is 0 for a usual player and 1 at the limit.
fn from_oddness(oddness: f64) -> f64 {
    (1.0 + (LEAST_FIT.recip() - 1.0).powf(oddness)).recip()
}

/// The highest fit of a player with so many actions in and outside the alphabet. It is too low once
/// most are outside.
pub(crate) fn ceiling(known: usize, foreign: usize) -> f64 {
    match foreign {
        0 => 1.0,
        _ => from_oddness(3.0 * (foreign as f64 - known as f64) / (foreign + known) as f64 + 1.0),
    }
}

/// The fit to a type that has no norm, from its hidden Markov model alone.
pub(crate) fn without_norm(evidence: &Evidence, label: usize, own: &PlayerType) -> f64 {
    let allowed = |[a, b]: [f64; 2]| a + b / own.rows.max(1) as f64;
    let Measures { shortfall, against_chance, .. } = Measures::new(evidence, label);
    // Each frequency that is taken from the actions themselves gains a half by luck.
    let luck = (evidence.symbols - 1) as f64 / 2.0 / evidence.actions as f64;
    let excess = (against_chance - allowed(ALLOWED_AGAINST_CHANCE))
        .max(shortfall - luck - allowed(ALLOWED_AGAINST_OWN));
    from_oddness(1.0 + excess / USUAL_MARGIN)
}

/// A number, or a norm, for each of the measures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Measures<T> {
    shortfall: T,
    distance: T,
    against_chance: T,
}

impl Measures<f64> {
    fn new(evidence: &Evidence, label: usize) -> Self {
        let per_action = |log_likelihood: f64| log_likelihood / evidence.actions as f64;
        let as_type = per_action(evidence.log_likelihoods[label]);
        Self {
            shortfall: per_action(evidence.own_log_likelihood) - as_type,
            distance: evidence.comparisons[label].distance,
            against_chance: -(evidence.symbols as f64).ln() - as_type,
        }
    }
}

/// What the held-out players of the types measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Norms {
    /// The lengths for which they hold. A longer history is held to the norm of the second, so that
    /// it does not become unusual by its length.
    actions: [usize; 2],
    /// For each type that had enough rows held out.
    types: Vec<Option<Measures<Norm>>>,
    /// The score of the median row, and the highest score that fits.
    usual: f64,
    limit: f64,
}

/// The mean and the standard deviation of a measure, at the shortest and at the longest length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Norm {
    mean: [f64; 2],
    spread: [f64; 2],
}

/// A measure of one trial.
struct Sample {
    label: usize,
    /// See [`Norms::position`].
    position: f64,
    value: f64,
}

fn between([first, last]: [f64; 2], position: f64) -> f64 {
    first + (last - first) * position
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    sum / f64::from(count.max(1))
}

/// The least of the values that at most this share of further ones would exceed, or the greatest.
fn exceeded_by(share: f64, values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    let rank = ((values.len() + 1) as f64 * (1.0 - share)).ceil() as usize;
    values[rank.clamp(1, values.len()) - 1]
}

/// About the score that this small share would exceed if the measures were normal. No limit is
/// lower, because a few rows may happen to have no odd one among them.
fn normal_limit(share: f64) -> f64 {
    (-2.0 * share.ln()).sqrt() - 0.6
}

/// Parallel lines by least squares, one for each label, as their values at the positions 0 and 1.
fn lines(samples: &[Sample], labels: usize) -> Vec<[f64; 2]> {
    let centre = |label| {
        let own = samples.iter().filter(|it| it.label == label);
        (mean(own.clone().map(|it| it.position)), mean(own.map(|it| it.value)))
    };
    let centres: Vec<_> = (0..labels).map(centre).collect();
    let offset = |it: &Sample| it.position - centres[it.label].0;
    let covariance = mean(samples.iter().map(|it| offset(it) * (it.value - centres[it.label].1)));
    let slope = covariance / mean(samples.iter().map(|it| offset(it).powi(2))).max(1e-3);
    let line = |(position, value)| [0.0, 1.0].map(|end: f64| value + slope * (end - position));
    centres.into_iter().map(line).collect()
}

impl Norm {
    /// One for each label. Types have too few rows to each tell how a measure changes with length.
    fn learn(samples: &[Sample], labels: usize) -> Vec<Self> {
        let means = lines(samples, labels);
        let deviation = |it: &Sample| {
            SD_PER_DEVIATION * (it.value - between(means[it.label], it.position)).abs()
        };
        let pooled = samples.iter().map(|it| Sample { label: 0, value: deviation(it), ..*it });
        let spread = lines(&Vec::from_iter(pooled), 1)[0].map(|end| end.max(LEAST_SPREAD));
        let norm = |label: usize| {
            let own = samples.iter().filter(|it| it.label == label);
            let ratios = own.clone().map(|it| deviation(it) / between(spread, it.position));
            let ratio =
                (ratios.sum::<f64>() + POOLED_TRIALS) / (own.count() as f64 + POOLED_TRIALS);
            Self { mean: means[label].map(rounded), spread: spread.map(|it| rounded(it * ratio)) }
        };
        (0..labels).map(norm).collect()
    }

    /// By how many standard deviations `value` is above the mean.
    fn excess(self, value: f64, position: f64) -> f64 {
        (value - between(self.mean, position)) / between(self.spread, position)
    }

    fn is_sound(self) -> bool {
        self.mean.iter().all(|mean| mean.abs() <= 1e6)
            && self.spread.iter().all(|spread| (1e-9..=1e6).contains(spread))
    }
}

impl Norms {
    /// From trials that got their own label, unless no type has enough of them.
    pub fn learn(trials: &[&Trial], labels: usize) -> Option<Self> {
        let rows = |label| trials.iter().filter(|it| it.label == label && it.is_whole).count();
        let has_norm: Vec<_> = (0..labels).map(|label| rows(label) >= LEAST_ROWS).collect();
        let trials: Vec<_> = trials.iter().copied().filter(|it| has_norm[it.label]).collect();
        let whole: Vec<_> = trials.iter().copied().filter(|it| it.is_whole).collect();
        let shortest = trials.iter().map(|it| it.evidence.actions).min()?;
        let longest = exceeded_by(0.25, whole.iter().map(|it| it.evidence.actions as f64));
        let actions = [shortest, longest as usize];
        let mut norms = Self { actions, types: Vec::new(), usual: 0.0, limit: 0.0 };

        let learn = |pick: fn(Measures<f64>) -> f64| {
            let sample = |it: &&Trial| Sample {
                label: it.label,
                position: norms.position(it.evidence.actions),
                value: pick(Measures::new(&it.evidence, it.label)),
            };
            Norm::learn(&Vec::from_iter(trials.iter().map(sample)), labels)
        };
        let (shortfall, distance) = (learn(|it| it.shortfall), learn(|it| it.distance));
        let against_chance = learn(|it| it.against_chance);
        let of_type = |label: usize| Measures {
            shortfall: shortfall[label],
            distance: distance[label],
            against_chance: against_chance[label],
        };
        norms.types = (0..labels).map(|label| has_norm[label].then(|| of_type(label))).collect();

        let score_above = |share, trials: &[&Trial]| {
            exceeded_by(share, trials.iter().filter_map(|it| norms.score(&it.evidence, it.label)))
        };
        let refused = REFUSED * (SHORT_ROW / longest).min(1.0);
        let usual = score_above(0.5, &trials);
        let caution = (1.0 + FEW_ROWS / whole.len() as f64).sqrt();
        let least = (normal_limit(refused) * caution).max(usual + 1.0);
        let limit = score_above(refused, &whole).max(score_above(refused, &trials)).max(least);
        Some(Self { usual: rounded(usual), limit: rounded(limit), ..norms })
    }

    /// Where a length is between the shortest, at 0, and the longest, at 1. Noise falls with the
    /// square root of the length, so that is the scale.
    fn position(&self, actions: usize) -> f64 {
        let [shortest, longest] = self.actions;
        let noise = |actions: usize| (actions as f64).sqrt().recip();
        let range = (noise(shortest) - noise(longest)).max(f64::MIN_POSITIVE);
        (noise(shortest) - noise(actions.clamp(shortest, longest))) / range
    }

    /// By how many standard deviations the shortfall and the distance are too high. One that is low
    /// does not make up for the other.
    fn score(&self, evidence: &Evidence, label: usize) -> Option<f64> {
        let (norms, position) = (self.types[label]?, self.position(evidence.actions));
        let (measures, actions) = (Measures::new(evidence, label), evidence.actions as f64);
        let shortfall = norms.shortfall.excess(measures.shortfall, position);
        let distance = norms.distance.excess(measures.distance, position) * actions
            / (actions + HALF_DISTANCE_ACTIONS);
        let are_both_high = shortfall > 0.0 && distance > 0.0;
        Some(if are_both_high { shortfall.hypot(distance) } else { shortfall.max(distance) })
    }

    /// The fit to a type, if it has a norm.
    pub fn fit(&self, evidence: &Evidence, label: usize) -> Option<f64> {
        let oddness = (self.score(evidence, label)? - self.usual) / (self.limit - self.usual);
        let against_chance = Measures::new(evidence, label).against_chance;
        let norm = self.types[label]?.against_chance;
        let excess = norm.excess(against_chance, self.position(evidence.actions));
        let as_chance = (1.0 + against_chance / USUAL_MARGIN).min(excess / CHANCE_LIMIT);
        Some(from_oddness(oddness.max(as_chance)))
    }

    /// Whether these are the norms of so many types, and give numbers.
    pub fn is_sound(&self, types: usize) -> bool {
        let norms = self.types.iter().flatten();
        (1..=self.actions[1]).contains(&self.actions[0])
            && self.types.len() == types
            && norms
                .flat_map(|it| [it.shortfall, it.distance, it.against_chance])
                .all(Norm::is_sound)
            && (1e-6..=1e9).contains(&(self.limit - self.usual))
    }
}
