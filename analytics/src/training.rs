//! Trains a model of player types from labelled rows.

use bastide_protocol::{Dice, Seed};
use rayon::prelude::*;

use crate::{
    Corpus, Error, Hmm, Model, PlayerType, Symbol, Thresholds,
    calibration::{Calibration, likeliest},
    corpus::{Example, by_label},
    evidence::Trial,
    fit::Norms,
    folds::{Fold, folds},
    frequencies::Frequencies,
    hmm::Schedule,
    limits,
    mapping::Vocabulary,
    ngrams, pruning,
};

const SCHEDULE: Schedule = Schedule { smoothing: 1.0, tolerance: 2e-4, most_iterations: 100 };
/// Cross-validation stops sooner where it only ranks.
const BRIEF: Schedule = Schedule { most_iterations: 15, ..SCHEDULE };
const FOLDS: usize = 3;
/// The share of each mapped state's emissions that is drawn at random. Without it the extra words'
/// states, which start out equal, would stay equal for ever.
const JITTER: f64 = 0.1;
/// The share of each trained state's emissions that is given to the actions of all players, so that
/// a habit which a type never showed in training does not rule it out.
const LENIENCE: f64 = 0.01;
/// Other thresholds must beat the paper's by this much of Brier's score. The paper's map only what
/// is a type's own, which can leave it no states for what all types do.
const PAPERS_LEAD: f64 = 0.01;
/// What each state adds to that score, since a small model is easier to read.
const STATE_COST: f64 = 0.002;
const RANDOM_STARTS: u64 = 3;
/// With fewer actions than this a player's type is unknown, unless the rows were shorter still.
const LEAST_ACTIONS: usize = 20;

/// Where the training of each type's model starts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// Feature mapping with the paper's thresholds. Cross-validation chooses others if those leave
    /// a type without a feature, or do clearly worse.
    Mapping,
    /// Feature mapping with these thresholds.
    MappingWith(Thresholds),
    /// The best of three random starts with this many states.
    Random(usize),
    /// Ten states with random emissions, pruned by the Bayesian information criterion.
    PruningRandom,
    /// The same from equal emissions, which the paper compares. Such states never come to differ.
    PruningEqual,
}

/// How a model is trained. The same settings and rows give the same model on any number of cores.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Training {
    /// By default, feature mapping.
    pub start: Start,
    /// The source of the folds, and of all that starts at random.
    pub seed: u64,
}

impl Default for Training {
    fn default() -> Self {
        Self { start: Start::Mapping, seed: 1 }
    }
}

/// Examples by type, and what all ways of starting need of them.
struct TrainingSet<'a> {
    types: Vec<Vec<&'a [Symbol]>>,
    /// How often each symbol occurs, and once more.
    background: Vec<f64>,
    seed: &'a Seed,
}

impl<'a> TrainingSet<'a> {
    fn new(corpus: &Corpus, examples: &[Example<'a>], seed: &'a Seed) -> Self {
        let mut background = vec![1.0; corpus.symbols()];
        let symbols = examples.iter().flat_map(|example| example.actions);
        symbols.for_each(|&symbol| background[usize::from(symbol)] += 1.0);
        Self { types: by_label(examples, corpus.labels.all.len()), background, seed }
    }

    /// Each type's model and its iterations, by `learn(label, sequences, dice)`.
    fn each(
        &self,
        learn: impl Fn(usize, &[&[Symbol]], &mut Dice) -> (Hmm, u32) + Sync,
    ) -> (Vec<Hmm>, Vec<u32>) {
        let learn = |(label, own): (usize, &Vec<&[Symbol]>)| {
            let (mut hmm, iterations) = learn(label, own, &mut self.seed.dice(1 + label as u64));
            hmm.blend(LENIENCE, |symbol| self.background[symbol]);
            (hmm, iterations)
        };
        self.types.par_iter().enumerate().map(learn).unzip()
    }

    fn mapped(&self, starts: &[Hmm], schedule: Schedule) -> (Vec<Hmm>, Vec<u32>) {
        self.each(|label, own, dice| {
            let mut hmm = starts[label].clone();
            hmm.blend(JITTER, |_| dice.unit());
            let (iterations, _) = hmm.fit(own, schedule);
            (hmm, iterations)
        })
    }

    fn learn(&self, start: Start, schedule: Schedule) -> (Vec<Hmm>, Vec<u32>) {
        let symbols = self.background.len();
        let mapped = |thresholds: Thresholds| {
            let features = Vocabulary::new(&self.types, thresholds.tf).features(thresholds);
            self.mapped(&features.models(symbols), schedule)
        };
        match start {
            Start::Mapping => mapped(Thresholds::PAPER),
            Start::MappingWith(thresholds) => mapped(thresholds),
            Start::Random(states) => self.each(|_, own, dice| {
                let mut tried = || {
                    let mut hmm = Hmm::random(states.clamp(1, limits::STATES), symbols, dice);
                    let (iterations, log_likelihood) = hmm.fit(own, schedule);
                    (hmm, iterations, log_likelihood)
                };
                let mut best = tried();
                for _ in 1..RANDOM_STARTS {
                    let next = tried();
                    let iterations = best.1 + next.1;
                    best = if next.2 > best.2 { next } else { best };
                    best.1 = iterations;
                }
                (best.0, best.1)
            }),
            Start::PruningRandom => self.each(|_, own, dice| {
                pruning::prune(Hmm::random(pruning::FIRST_STATES, symbols, dice), own, schedule)
            }),
            Start::PruningEqual => self.each(|_, own, _| {
                let equal = Hmm::emitting(vec![vec![1.0; symbols]; pruning::FIRST_STATES]);
                pruning::prune(equal, own, schedule)
            }),
        }
    }

    /// The starts that are worth trying in place of `start`. No two give the same states, and the
    /// first is for when no player can be held out.
    fn candidates(&self, start: Start) -> Vec<Start> {
        if start != Start::Mapping {
            return vec![start];
        }
        let others = Thresholds::candidates(self.types.len());
        let least_tf = others.iter().map(|it| it.tf).fold(Thresholds::PAPER.tf, f64::min);
        let vocabulary = Vocabulary::new(&self.types, least_tf);
        let paper = vocabulary.features(Thresholds::PAPER);
        let mut distinct =
            Vec::from_iter(paper.cover_every_type().then_some((Thresholds::PAPER, paper)));
        for thresholds in others {
            let features = vocabulary.features(thresholds);
            if distinct.iter().all(|(_, known)| *known != features) {
                distinct.push((thresholds, features));
            }
        }
        distinct.into_iter().map(|(thresholds, _)| Start::MappingWith(thresholds)).collect()
    }
}

/// The trials of all held-out rows, and the most states that a fold's first type had.
fn cross_validate(
    corpus: &Corpus,
    folds: &[Fold],
    seed: &Seed,
    start: Start,
    schedule: Schedule,
) -> (Vec<Trial>, usize) {
    let (mut trials, mut states) = (Vec::new(), 0);
    for fold in folds {
        let set = TrainingSet::new(corpus, &fold.known, seed);
        let (hmms, _) = set.learn(start, schedule);
        let (hmms, frequencies) =
            (Vec::from_iter(&hmms), Frequencies::learn(&set.types, corpus.symbols()));
        let held_out = fold.held_out.par_iter();
        trials.par_extend(held_out.flat_map_iter(|it| Trial::all(&hmms, &frequencies, it)));
        states = states.max(hmms[0].states());
    }
    (trials, states)
}

/// Trains a model with a type for each label. Rows without a label are passed over.
pub fn train(corpus: &Corpus, training: &Training) -> Result<Model, Error> {
    train_on(corpus, &corpus.examples(), training)
}

/// `examples` are some of the corpus's, with one of each label at least.
pub(crate) fn train_on(
    corpus: &Corpus,
    examples: &[Example],
    training: &Training,
) -> Result<Model, Error> {
    if corpus.labels.all.len() < 2 {
        return Err(Error::TooFewTypes(corpus.labels.all.len()));
    }
    let seed = Seed::from_number(training.seed);
    let (set, folds) =
        (TrainingSet::new(corpus, examples, &seed), folds(examples, FOLDS, &mut seed.dice(0)));
    let loss = |start| {
        let (trials, states) = cross_validate(corpus, &folds, &seed, start, BRIEF);
        let lead = if start == Start::MappingWith(Thresholds::PAPER) { PAPERS_LEAD } else { 0.0 };
        (start, Calibration::fit(&trials).1 + STATE_COST * states as f64 - lead)
    };
    let start = match set.candidates(training.start)[..] {
        [only] => only,
        ref several => {
            let best = several.iter().copied().map(loss).min_by(|a, b| a.1.total_cmp(&b.1));
            best.expect("there is always a candidate").0
        }
    };
    let mut lengths: Vec<_> = examples.iter().map(|example| example.actions.len()).collect();
    lengths.sort_unstable();
    let least_actions = (lengths[lengths.len() / 2] / 2).clamp(1, LEAST_ACTIONS);

    // Norms hold only for models that are trained as far as the final ones.
    let (trials, _) = cross_validate(corpus, &folds, &seed, start, SCHEDULE);
    let (calibration, _) = Calibration::fit(&trials);
    // A row that looks like another type may be mislabelled, and would widen the norm of its own.
    let is_typed = |it: &&Trial| {
        it.evidence.actions >= least_actions
            && likeliest(&calibration.odds(&it.evidence)) == it.label
    };
    let norms = Norms::learn(&Vec::from_iter(trials.iter().filter(is_typed)), set.types.len());

    let (hmms, iterations) = set.learn(start, SCHEDULE);
    let mut telling = ngrams::describe(&set.types, &corpus.alphabet.all);
    let types = hmms.iter().zip(iterations).enumerate().map(|(label, (hmm, iterations))| {
        let mut hmm = hmm.keeping(&hmm.by_occupancy());
        hmm.round();
        let (name, rows) = (corpus.labels.all[label].clone(), set.types[label].len());
        PlayerType { name, rows, iterations, telling: std::mem::take(&mut telling[label]), hmm }
    });
    let thresholds =
        if let Start::MappingWith(thresholds) = start { Some(thresholds) } else { None };
    let (alphabet, types) = (&corpus.alphabet.all, types.collect());
    let frequencies = Frequencies::learn(&set.types, corpus.symbols());
    Model::new(alphabet, types, thresholds, calibration, frequencies, norms, least_actions)
}
