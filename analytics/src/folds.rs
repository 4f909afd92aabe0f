//! Cuts examples into folds for cross-validation.

use std::collections::{BTreeMap, BTreeSet};

use bastide_protocol::Dice;

use crate::corpus::Example;

/// What to learn from, and what to be tested on.
pub(crate) struct Fold<'a> {
    pub known: Vec<Example<'a>>,
    pub held_out: Vec<Example<'a>>,
}

/// Each type's players are dealt out in turn, so no player is on both sides of a fold and every
/// type is known in each. A type's only player is never held out.
pub(crate) fn folds<'a>(examples: &[Example<'a>], count: usize, dice: &mut Dice) -> Vec<Fold<'a>> {
    let mut types = BTreeMap::<_, BTreeSet<_>>::new();
    for example in examples {
        types.entry(example.label).or_default().insert((example.label, example.player));
    }
    let mut dealt = BTreeMap::new();
    for players in types.into_values().filter(|players| players.len() > 1) {
        let mut players = Vec::from_iter(players);
        dice.shuffle(&mut players);
        for player in players {
            dealt.insert(player, dealt.len() % count);
        }
    }
    let fold = |index| {
        let is_held = |it: &Example| dealt.get(&(it.label, it.player)) == Some(&index);
        let (held_out, known) = examples.iter().copied().partition(is_held);
        Fold { known, held_out }
    };
    (0..count.min(dealt.len())).map(fold).collect()
}
