//! Chooses few long lines that pass through the discs of all streets: a greedy set cover.

use std::collections::BinaryHeap;

use super::{
    LINES, TooIntricate,
    discs::Disc,
    segment::{Buckets, Segment},
    space::Space,
};

/// The share of its worth that a disc keeps once it is covered, so that lines run on into others.
const COVERED_WORTH: f64 = 0.02;
/// The share that it loses for a line that passes at its rim.
const RIM_LOSS: f64 = 0.5;
/// A line crosses a street, and does not cover it, if the cosine between them is below this.
const ACROSS: f64 = 0.5;
/// It runs along the street, so that no other is proposed there, if that is above this.
const ALONG: f64 = 0.8;
/// The tangents of the turns from a street's direction that are tried first.
const TURNS: [f64; 7] = [0.0, 0.12, -0.12, 0.3, -0.3, 0.6, -0.6];
/// The most moves of one size by which a line is improved.
const MOVES: usize = 6;
/// How often lines are proposed for what is still uncovered.
const ROUNDS: usize = 4;

struct Cover<'a> {
    space: &'a Space<'a>,
    discs: &'a [Disc],
    index: Buckets,
    is_covered: Vec<bool>,
    lines: Vec<Segment>,
}

/// A line through the disc `seed`.
#[derive(Clone, Copy)]
struct Candidate {
    seed: usize,
    line: Segment,
    worth: f64,
}

impl Cover<'_> {
    /// Calls `visit` with each disc that a line covers: its number, itself, whether it is covered
    /// already, the cosine between them, and the squared share of its radius at which the line passes.
    fn each_entered(
        &mut self,
        line: &Segment,
        mut visit: impl FnMut(usize, &Disc, bool, [f64; 2]),
    ) {
        let (way, length) = line.way().normalize_and_length();
        let looked_at = self.index.along(line, |index| {
            let disc = &self.discs[index];
            let off = disc.middle - line.from;
            let off = (off - way * off.dot(way).clamp(0.0, length)).length_squared();
            let cosine = way.dot(disc.way).abs();
            if off <= disc.radius * disc.radius && cosine > ACROSS {
                let fit = [cosine, off / (disc.radius * disc.radius)];
                visit(index, disc, self.is_covered[index], fit);
            }
        });
        self.space.spend(looked_at);
    }

    /// Mostly the length of uncovered street that a line runs along.
    fn rated(&mut self, seed: usize, line: Segment) -> Candidate {
        let mut worth = 0.0;
        self.each_entered(&line, |_, disc, is_covered, [cosine, off]| {
            let along = (cosine * cosine) * (cosine * cosine);
            let share = if is_covered { COVERED_WORTH } else { 1.0 };
            worth += disc.length() * share * along * (1.0 - RIM_LOSS * off);
        });
        Candidate { seed, line, worth }
    }

    /// Moves a line's ends sideways, by ever less, as long as that adds to its worth.
    fn improved(&mut self, mut best: Candidate) -> Candidate {
        let Disc { middle, radius, .. } = self.discs[best.seed];
        for size in [0.8, 0.3, 0.1].map(|share| share * radius.max(1.0)) {
            for _ in 0..MOVES {
                let Candidate { line, worth, seed } = best;
                let side = line.way().normalize().perp() * size;
                for [a, b] in [[1., 0.], [-1., 0.], [0., 1.], [0., -1.], [1., 1.], [-1., -1.]] {
                    let moved = Segment { from: line.from + side * a, to: line.to + side * b };
                    let through = moved.nearest(middle);
                    if through.distance(middle) < 0.9 * radius
                        && let Some(line) = self.space.line(through, moved.way())
                    {
                        let other = self.rated(seed, line);
                        best = if other.worth > 1.002 * best.worth { other } else { best };
                    }
                }
                if best.worth == worth {
                    break;
                }
            }
        }
        best
    }

    fn through(&mut self, seed: usize) -> Option<Candidate> {
        let (Disc { middle, way, .. }, space) = (self.discs[seed], self.space);
        let lines = TURNS.iter().filter_map(|&turn| space.line(middle, way + way.perp() * turn));
        let rated = lines.map(|line| self.rated(seed, line));
        let best = rated.reduce(|a, b| if b.worth > 1.002 * a.worth { b } else { a })?;
        Some(self.improved(best))
    }

    /// A line along each street that is not covered.
    fn propose(&mut self) -> Result<Vec<Candidate>, TooIntricate> {
        let (mut has_line, mut candidates) = (self.is_covered.clone(), Vec::new());
        for seed in 0..self.discs.len() {
            if !has_line[seed]
                && let Some(candidate) = self.through(seed)
            {
                self.each_entered(&candidate.line, |disc, _, _, [cosine, _]| {
                    has_line[disc] |= cosine > ALONG;
                });
                candidates.push(candidate);
                self.space.check_work()?;
            }
        }
        Ok(candidates)
    }

    /// The discs that only this line would cover, unless they are too few.
    fn gain(&mut self, line: &Segment) -> Option<Vec<usize>> {
        let (mut gained, mut length) = (Vec::new(), 0.0);
        self.each_entered(line, |index, disc, is_covered, _| {
            if !is_covered {
                gained.push(index);
                length += disc.length();
            }
        });
        (length >= self.space.area.least_street()).then_some(gained)
    }

    /// Takes the worthiest again and again. A worth only falls, so it is renewed only at the top.
    fn choose(&mut self, candidates: &[Candidate]) -> Result<(), TooIntricate> {
        let key = |it: &Candidate, index| (it.worth.to_bits(), index);
        let mut queue: BinaryHeap<_> =
            candidates.iter().zip(0..).map(|(it, at)| key(it, at)).collect();
        while let Some((_, index)) = queue.pop() {
            self.space.check_work()?;
            let Candidate { seed, line, .. } = candidates[index];
            if self.gain(&line).is_none() {
                continue;
            }
            let now = self.rated(seed, line);
            if queue.peek().is_some_and(|next| *next > key(&now, index)) {
                queue.push(key(&now, index));
                continue;
            }
            let line = self.improved(now).line;
            if let Some(gained) = self.gain(&line) {
                gained.into_iter().for_each(|disc| self.is_covered[disc] = true);
                self.lines.push(line);
            }
        }
        TooIntricate::check(self.lines.len(), LINES)
    }

    /// The lines without those that later ones have made needless.
    fn pruned(mut self) -> Vec<Segment> {
        let (mut lines, mut counts) = (std::mem::take(&mut self.lines), vec![0; self.discs.len()]);
        lines.iter().for_each(|line| self.each_entered(line, |disc, _, _, _| counts[disc] += 1));
        lines.reverse();
        lines.retain(|line| {
            let mut own = 0.0;
            self.each_entered(line, |index, disc, _, _| {
                own += if counts[index] == 1 { disc.length() } else { 0.0 };
            });
            if own < self.space.area.least_street() {
                self.each_entered(line, |disc, _, _, _| counts[disc] -= 1);
            }
            own >= self.space.area.least_street()
        });
        lines
    }
}

pub(super) fn cover(space: &Space, discs: &[Disc]) -> Result<Vec<Segment>, TooIntricate> {
    let mut index = Buckets::new(space.area.size);
    discs.iter().for_each(|disc| index.push_disc(disc.middle, disc.radius));
    let is_covered = vec![false; discs.len()];
    let mut cover = Cover { space, discs, index, is_covered, lines: Vec::new() };
    for _ in 0..ROUNDS {
        let (before, candidates) = (cover.lines.len(), cover.propose()?);
        cover.choose(&candidates)?;
        if cover.lines.len() == before {
            break;
        }
    }
    Ok(cover.pruned())
}
