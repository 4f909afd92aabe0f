//! The inner loops: forward and backward passes, scaled at each step.
//!
//! The states are padded to a width that is known when compiling, so each loop over them becomes
//! straight vector code with its sums in registers. Every product of a matrix and a vector is a sum
//! of scaled rows, which needs no horizontal addition and no reordering of floats. The loops are
//! compiled for each level of SIMD and chosen when running, and give the same bits on all.

use fearless_simd::{Level, dispatch, f64x4, prelude::*};
use rayon::prelude::*;

use super::{Hmm, Symbol};
use crate::limits::STATES;

/// A state that cannot be reached may explain the future ever so much better than those that can.
/// Its backward weight is held at this, short of the infinity that would turn into NaN.
const CEILING: f64 = 1e290;
/// The scales are multiplied up, and a logarithm is taken only when the product gets this small.
const SMALL: f64 = 1e-140;
/// The sequences are cut into at most this many groups, whatever the number of threads, so that
/// the sums are the same on every machine.
const GROUPS: usize = 64;

/// How often each start, transition and emission is expected to have happened.
pub(super) struct Expected {
    pub log_likelihood: f64,
    pub start: Vec<f64>,
    pub transition: Vec<Vec<f64>>,
    pub emission: Vec<Vec<f64>>,
}

macro_rules! with_kernel {
    ($hmm:expr, $kernel:ident => $body:expr) => {
        with_kernel!($hmm, $kernel => $body; 4 8 12 16)
    };
    ($hmm:expr, $kernel:ident => $body:expr; $($width:literal)*) => {
        match $hmm.states() {
            $(states if states <= $width => {
                let $kernel = Kernel::<$width, { $width / 4 }>::new($hmm);
                $body
            })*
            _ => {
                let $kernel = Kernel::<STATES, { STATES / 4 }>::new($hmm);
                $body
            }
        }
    };
}

pub(super) fn log_likelihood(hmm: &Hmm, sequence: &[Symbol]) -> f64 {
    with_kernel!(hmm, kernel => dispatch!(Level::new(), simd => kernel.forward(simd, sequence, |_, _| {})))
}

/// A sequence that the model cannot emit makes the likelihood 0, and is not counted.
pub(super) fn expect(hmm: &Hmm, sequences: &[&[Symbol]]) -> Expected {
    with_kernel!(hmm, kernel => kernel.expect(sequences, hmm.states()))
}

/// For up to `N` states, which is four times `L`.
struct Kernel<const N: usize, const L: usize> {
    start: [f64; N],
    /// `onward[from][to]`, and its transpose.
    onward: [[f64; N]; N],
    back: [[f64; N]; N],
    /// By symbol, with a last row of ones for all others.
    emits: Vec<[f64; N]>,
}

struct Sums<const N: usize> {
    log_likelihood: f64,
    start: [f64; N],
    /// Still to be multiplied by the transitions' own odds.
    pairs: [[f64; N]; N],
    emits: Vec<[f64; N]>,
}

/// A number for each of `N` states, in `L` vectors.
type Lanes<S, const L: usize> = [f64x4<S>; L];

#[inline(always)]
fn load<S: Simd, const L: usize>(simd: S, row: &[f64]) -> Lanes<S, L> {
    let mut lanes = [f64x4::splat(simd, 0.0); L];
    for (lane, four) in lanes.iter_mut().zip(row.chunks_exact(4)) {
        *lane = f64x4::from_slice(simd, four);
    }
    lanes
}

#[inline(always)]
fn store<S: Simd, const L: usize>(lanes: &Lanes<S, L>, row: &mut [f64]) {
    for (lane, four) in lanes.iter().zip(row.chunks_exact_mut(4)) {
        lane.store_slice(four);
    }
}

#[inline(always)]
fn times<S: Simd, const L: usize>(mut a: Lanes<S, L>, b: Lanes<S, L>) -> Lanes<S, L> {
    for lane in 0..L {
        a[lane] *= b[lane];
    }
    a
}

#[inline(always)]
fn add_scaled<S: Simd, const L: usize>(simd: S, sum: &mut [f64], row: &Lanes<S, L>, scale: f64) {
    let mut lanes: Lanes<S, L> = load(simd, sum);
    for lane in 0..L {
        lanes[lane] += row[lane] * scale;
    }
    store(&lanes, sum);
}

/// The sum of `rows`, each times its weight.
#[inline(always)]
fn mix<S: Simd, const N: usize, const L: usize>(
    simd: S,
    weights: &Lanes<S, L>,
    rows: &[[f64; N]; N],
) -> Lanes<S, L> {
    let (mut scales, mut sum) = ([0.0; N], [0.0; N]);
    store(weights, &mut scales);
    for (row, scale) in rows.iter().zip(scales) {
        add_scaled::<S, L>(simd, &mut sum, &load(simd, row), scale);
    }
    load(simd, &sum)
}

impl<const N: usize, const L: usize> Kernel<N, L> {
    fn new(hmm: &Hmm) -> Self {
        let padded = |cell: &dyn Fn(usize) -> f64| -> [f64; N] {
            std::array::from_fn(|state| if state < hmm.states() { cell(state) } else { 0.0 })
        };
        let odds = |from: usize, to: usize| {
            hmm.transition.get(from).and_then(|row| row.get(to)).copied().unwrap_or(0.0)
        };
        let emits = (0..hmm.symbols()).map(|symbol| padded(&|state| hmm.emission[state][symbol]));
        Self {
            start: padded(&|state| hmm.start[state]),
            onward: std::array::from_fn(|from| padded(&|to| odds(from, to))),
            back: std::array::from_fn(|to| padded(&|from| odds(from, to))),
            emits: emits.chain([padded(&|_| 1.0)]).collect(),
        }
    }

    #[inline(always)]
    fn row(&self, symbol: Symbol) -> usize {
        usize::from(symbol).min(self.emits.len() - 1)
    }

    /// Gives `keep` each step's odds of the states so far, and the factor that scaled them to 1.
    #[inline(always)]
    fn forward<S: Simd>(
        &self,
        simd: S,
        sequence: &[Symbol],
        mut keep: impl FnMut([f64; N], f64),
    ) -> f64 {
        let (mut ahead, mut logarithm, mut product) =
            (load::<S, L>(simd, &self.start), 0.0, 1.0_f64);
        for &symbol in sequence {
            let joint = times(ahead, load(simd, &self.emits[self.row(symbol)]));
            let mut four = joint[0];
            for &lane in &joint[1..] {
                four += lane;
            }
            let total = (four[0] + four[1]) + (four[2] + four[3]);
            if total < f64::MIN_POSITIVE {
                return f64::NEG_INFINITY;
            }
            // Scaled after the product, which so need not wait for the sum and the division.
            let (scale, mut past) = (total.recip(), [0.0; N]);
            let scales = [f64x4::splat(simd, scale); L];
            ahead = times(mix(simd, &joint, &self.onward), scales);
            store(&times(joint, scales), &mut past);
            keep(past, scale);
            if product.min(total) < SMALL {
                logarithm += std::mem::replace(&mut product, 1.0).ln();
            }
            product *= total;
        }
        logarithm + product.ln()
    }

    #[inline(always)]
    fn backward<S: Simd>(
        &self,
        simd: S,
        sequence: &[Symbol],
        steps: &[([f64; N], f64)],
        sums: &mut Sums<N>,
    ) {
        let zero = [f64x4::splat(simd, 0.0); L];
        let (mut future, mut next, mut posterior) = ([f64x4::splat(simd, 1.0); L], zero, zero);
        for (&symbol, (past, scale)) in sequence.iter().zip(steps).rev() {
            for (pairs, &from) in sums.pairs.iter_mut().zip(past) {
                add_scaled(simd, pairs, &next, from);
            }
            let row = self.row(symbol);
            posterior = times(load(simd, past), future);
            add_scaled(simd, &mut sums.emits[row], &posterior, 1.0);
            next = times(load(simd, &self.emits[row]), future);
            for lane in &mut next {
                *lane = (*lane * *scale).min(CEILING);
            }
            future = mix(simd, &next, &self.back);
        }
        add_scaled(simd, &mut sums.start, &posterior, 1.0);
    }

    #[inline(always)]
    fn sums<S: Simd>(&self, simd: S, sequences: &[&[Symbol]]) -> Sums<N> {
        let emits = vec![[0.0; N]; self.emits.len()];
        let mut sums = Sums { log_likelihood: 0.0, start: [0.0; N], pairs: [[0.0; N]; N], emits };
        let mut steps = Vec::new();
        for sequence in sequences {
            steps.clear();
            steps.reserve(sequence.len());
            sums.log_likelihood +=
                self.forward(simd, sequence, |past, scale| steps.push((past, scale)));
            if steps.len() == sequence.len() {
                self.backward(simd, sequence, &steps, &mut sums);
            }
        }
        sums
    }

    fn expect(&self, sequences: &[&[Symbol]], states: usize) -> Expected {
        let groups = sequences.par_chunks(sequences.len().div_ceil(GROUPS).max(1));
        let groups: Vec<_> =
            groups.map(|group| dispatch!(Level::new(), simd => self.sums(simd, group))).collect();
        let total = |cell: &dyn Fn(&Sums<N>) -> f64| groups.iter().map(cell).sum::<f64>();
        let table = |width, cell: &dyn Fn(usize, usize) -> f64| {
            (0..states).map(|row| (0..width).map(|column| cell(row, column)).collect()).collect()
        };
        Expected {
            log_likelihood: total(&|it| it.log_likelihood),
            start: (0..states).map(|state| total(&|it| it.start[state])).collect(),
            transition: table(states, &|from, to| {
                total(&|it| it.pairs[from][to] * self.onward[from][to])
            }),
            emission: table(self.emits.len() - 1, &|state, symbol| {
                total(&|it| it.emits[symbol][state])
            }),
        }
    }
}
