//! Caches the values of replies within one search. Most of the board is the same in all its lines, so
//! a reply that was poor in one is poor in the next, unless something near it has changed.

use std::collections::HashMap;

use bastide_carcassonne::{Cell, Gap, Kind, Move, Position, Tile};
use bastide_protocol::Seat;

use super::evaluation::{Candidate, ranked, valued};

/// So many of the best that are remembered are valued again.
const RETRIED: usize = 3;

/// A move, and a digest of its surroundings.
type Key = (Move, Option<Tile>, Seat, u64);

/// What each reply was worth beside the others.
#[derive(Default)]
pub(super) struct ReplyCache(HashMap<Key, f32>);

fn mix(digest: u64, word: u64) -> u64 {
    (digest.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Digests of the features that face a gap: of all, and of the claimed cities and roads.
fn facing(gap: Gap) -> [u64; 2] {
    let [mut all, mut claimed] = [gap.pattern().into(), 0];
    gap.each_facing(|_, feature| {
        let is_field = feature.kind() == Kind::Field;
        let mut word =
            if is_field { 0 } else { mix(feature.tiles().into(), feature.open().into()) };
        if feature.is_claimed() {
            word = feature.strength().into_iter().fold(word, |word, it| mix(word, it.into()));
            claimed = if is_field { claimed } else { mix(claimed, word) };
        }
        all = mix(all, word);
    });
    [all, claimed]
}

/// For each gap, a digest of what a tile there would join, and of what it could block or invade.
fn surroundings(position: &Position) -> Vec<(Cell, u64)> {
    let gaps: Vec<_> = position.gaps().map(|gap| (gap.cell(), facing(gap))).collect();
    let contested: Vec<_> = gaps.iter().filter(|(_, [_, claimed])| *claimed != 0).collect();
    let digest = |&(cell, [all, _]): &(Cell, [u64; 2])| {
        let beside =
            contested.iter().filter(|(it, _)| it.x.abs_diff(cell.x) + it.y.abs_diff(cell.y) == 1);
        (cell, beside.fold(all, |sum, (_, [near, _])| sum.wrapping_add(mix(*near, 1))))
    };
    gaps.iter().map(digest).collect()
}

impl ReplyCache {
    /// The moves that are new or were good, valued and the best first.
    pub fn rank_moves(&mut self, weights: &[f32], position: &Position) -> Vec<Candidate> {
        let (around, seat) = (surroundings(position), position.turn());
        let key = |step: Move| {
            let here = around.iter().find(|(cell, _)| (cell.x, cell.y) == (step.x, step.y));
            (step, position.hand(), seat, here.map_or(0, |it| it.1))
        };
        let (mut known, mut new) = (Vec::new(), Vec::new());
        for key in position.legal().into_iter().map(key) {
            match self.0.get(&key) {
                Some(&worth) => known.push((key, worth)),
                None => new.push(key),
            }
        }
        known.sort_by(|a, b| b.1.total_cmp(&a.1));
        known.truncate(RETRIED);
        let keys = || known.iter().map(|it| it.0).chain(new.iter().copied());
        let candidates = valued(weights, position, keys().map(|it| it.0));
        // The moves that were valued before tell how much of this line's worth is common to all.
        let leads = || candidates.iter().map(|it| it.evaluation.lead(seat.index()));
        let mut shifts: Vec<_> = leads().zip(&known).map(|(now, (_, then))| now - then).collect();
        shifts.sort_by(f32::total_cmp);
        let shift = shifts.get(shifts.len() / 2).copied().unwrap_or_default();
        self.0.extend(keys().zip(leads().map(|lead| lead - shift)));
        ranked(candidates, position)
    }
}

#[cfg(test)]
mod tests {
    use bastide_carcassonne::{Draw, Options};
    use bastide_protocol::Seed;

    use super::*;
    use crate::carcassonne::search::{
        Value,
        evaluation::{after, deck, rank_moves},
    };

    #[test]
    fn the_cache_spares_most_of_the_work_and_loses_little() {
        let (value, mut position) =
            (Value::default(), Position::new(2, Options::default()).unwrap());
        let mut tiles = deck(&position);
        Seed::from_number(1).dice(0).shuffle(&mut tiles);
        let (mut counts, mut losses) = ([0; 2], Vec::new());
        for pair in tiles.windows(2) {
            if position.draw(pair[0]) != Ok(Draw::Held) {
                continue;
            }
            let (candidates, mut reply_cache) =
                (rank_moves(&value.0, &position), ReplyCache::default());
            for candidate in candidates.iter().take(8) {
                let mut next = after(&position, &candidate.step);
                if next.draw(pair[1]) == Ok(Draw::Held) {
                    let (all, few) =
                        (rank_moves(&value.0, &next), reply_cache.rank_moves(&value.0, &next));
                    let lead = |candidates: &[Candidate]| {
                        candidates[0].evaluation.lead(next.turn().index())
                    };
                    counts = [counts[0] + all.len(), counts[1] + few.len()];
                    losses.push(lead(&all) - lead(&few));
                }
            }
            position.play(&candidates[0].step).unwrap();
        }
        let loss = losses.iter().sum::<f32>() / losses.len() as f32;
        assert!(2 * counts[1] < counts[0] && loss < 0.05, "{counts:?} {loss}");
    }
}
