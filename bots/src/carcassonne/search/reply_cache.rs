//! Caches the values of replies within one search. Most of the board is the same in all its lines, so
//! a reply that was poor in one is poor in the next, unless something near it has changed.

use std::collections::HashMap;

use bastide_carcassonne::{Cell, Feature, Gap, Kind, MAX_FEATURES, Move, Piece, Position};

use super::evaluation::{Candidate, Judge, ranked};
use crate::carcassonne::odds::Odds;

/// So many of the best that are remembered are valued again.
const RETRIED: usize = 3;
/// So many moves are remembered for each gap.
const KEPT: usize = 2;

/// By a digest of a gap, its surroundings, the tile and the mover's pieces: the best moves there, each with what
/// it was worth beside the others.
#[derive(Default)]
pub(super) struct ReplyCache(HashMap<u64, [Option<(Move, f32)>; KEPT]>);

fn mix(digest: u64, word: u64) -> u64 {
    (digest.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Never 0.
fn digest(feature: Feature) -> u16 {
    let size = match feature.kind() {
        Kind::Field => 0,
        _ => mix(feature.tiles().into(), feature.open().into()),
    };
    (feature.strength().into_iter().fold(size, |word, it| mix(word, it.into())) >> 48) as u16 | 1
}

/// Each gap that takes the drawn tile, with its key: what a tile there would join, and what it could block or invade.
fn keys(position: &Position) -> Vec<(Gap<'_>, u64)> {
    let (Some(tile), seat) = (position.hand(), position.turn().index()) else { return Vec::new() };
    let stock = Piece::ALL.map(|piece| position.stock(piece)[seat].min(2).into());
    let turn = stock.into_iter().fold(mix(tile as u64 + 1, seat as u64), mix);
    let (mut digests, mut keys, mut contested) = ([0; MAX_FEATURES], Vec::new(), Vec::new());
    for gap in position.gaps() {
        let (mut all, mut is_contested) = (u64::from(gap.pattern()), false);
        gap.each_facing(|_, feature| {
            let known = &mut digests[feature.id()];
            if *known == 0 {
                *known = digest(feature);
            }
            all = mix(all, (*known).into());
            is_contested |= feature.is_claimed() && feature.kind() != Kind::Field;
        });
        if is_contested {
            contested.push((gap.cell(), all));
        }
        if gap.takes(tile) {
            keys.push((gap, all));
        }
    }
    for (gap, key) in &mut keys {
        let Cell { x, y } = gap.cell();
        let beside = contested.iter().filter(|(it, _)| it.x.abs_diff(x) + it.y.abs_diff(y) == 1);
        let around = beside.fold(*key, |sum, (_, near)| sum.wrapping_add(mix(*near, 1)));
        *key = [x as u64, y as u64, around].into_iter().fold(turn, mix);
    }
    keys
}

impl ReplyCache {
    /// The moves with the drawn tile that are new or were good, valued and the best first.
    pub fn rank_moves(&mut self, judge: &mut Judge, position: &Position) -> Vec<Candidate> {
        let (seat, odds) = (position.turn().index(), &mut Odds::after_this_turn(position));
        let (mut known, mut new, mut steps) = (Vec::new(), Vec::new(), Vec::new());
        for (gap, key) in keys(position) {
            match self.0.get(&key) {
                Some(best) => {
                    known.extend(best.iter().flatten().map(|&(step, worth)| (key, step, worth)))
                }
                None => {
                    new.push((gap.cell(), key));
                    gap.each_legal(|step| steps.push(step));
                }
            }
        }
        if known.len() > RETRIED {
            known.select_nth_unstable_by(RETRIED, |a, b| b.2.total_cmp(&a.2));
            known.truncate(RETRIED);
        }
        let retried = judge.values(position, odds, known.iter().map(|it| it.1));
        if retried.len() < known.len() {
            // The digests miss that two features which face a gap are one, which can forbid a follower.
            return judge.rank_moves(position);
        }
        // The moves that were valued before tell how much of this line's worth is common to all.
        let mut shifts: Vec<_> = retried
            .iter()
            .zip(&known)
            .map(|(now, then)| now.evaluation.lead(seat) - then.2)
            .collect();
        shifts.sort_by(f32::total_cmp);
        let shift = shifts.get(shifts.len() / 2).copied().unwrap_or_default();
        let entry = |it: &Candidate| (it.step, it.evaluation.lead(seat) - shift);
        for (candidate, (key, ..)) in retried.iter().zip(&known) {
            let kept = self.0.get_mut(key).into_iter().flatten().flatten();
            kept.filter(|it| it.0 == candidate.step).for_each(|it| *it = entry(candidate));
        }
        let mut candidates = judge.rank(position, odds, steps);
        for (cell, key) in new {
            let mut here = candidates.iter().filter(|it| it.step.cell() == cell).map(entry);
            self.0.insert(key, std::array::from_fn(|_| here.next()));
        }
        candidates.extend(retried);
        ranked(candidates, position)
    }
}

#[cfg(test)]
mod tests {
    use bastide_carcassonne::{Draw, Options};
    use bastide_protocol::Seed;

    use super::*;
    use crate::carcassonne::search::{Value, evaluation::after};

    #[test]
    fn the_cache_spares_most_of_the_work_and_loses_little() {
        let (value, mut position) =
            (Value::default(), Position::new(2, Options::default()).unwrap());
        let [mut plain, mut cached] = [(); 2].map(|()| Judge::new(&value.0, &position));
        let mut losses = Vec::new();
        for pair in position.deal(&mut Seed::from_number(1).dice(0)).windows(2) {
            if position.draw(pair[0]) != Ok(Draw::Held) {
                continue;
            }
            let (candidates, mut reply_cache) =
                (plain.rank_moves(&position), ReplyCache::default());
            for candidate in candidates.iter().take(8) {
                let mut next = after(&position, &candidate.step);
                if next.draw(pair[1]) == Ok(Draw::Held) {
                    let (all, few) =
                        (plain.rank_moves(&next), reply_cache.rank_moves(&mut cached, &next));
                    let lead = |candidates: &[Candidate]| {
                        candidates[0].evaluation.lead(next.turn().index())
                    };
                    losses.push(lead(&all) - lead(&few));
                }
            }
            position.play(&candidates[0].step).unwrap();
        }
        let (loss, nodes) =
            (losses.iter().sum::<f32>() / losses.len() as f32, [plain.nodes, cached.nodes]);
        assert!(2 * nodes[1] < nodes[0] && loss < 0.05, "{nodes:?} {loss}");
    }
}
