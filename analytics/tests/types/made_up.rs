//! Players who go round and round a routine, and stray from it at times.

use bastide_analytics::Corpus;
use bastide_protocol::{Dice, Seed};

const ACTIONS: [&str; 4] = ["a", "b", "c", "d"];

pub fn play(routine: &str, length: usize, dice: &mut Dice) -> Vec<&'static str> {
    let steps = routine.bytes().cycle().skip(dice.below(12) as usize).take(length);
    steps
        .map(|step| {
            ACTIONS
                [if dice.chance(0.15) { dice.below(4) as usize } else { usize::from(step - b'a') }]
        })
        .collect()
}

/// Twelve players of each routine, labelled with it.
pub fn players(routines: &[&str], seed: u64) -> Corpus {
    let (mut corpus, mut dice) = (Corpus::default(), Seed::from_number(seed).dice(0));
    for (number, routine) in routines.iter().cycle().take(12 * routines.len()).enumerate() {
        corpus.add(&number.to_string(), Some(routine), play(routine, 200, &mut dice)).unwrap();
    }
    corpus
}
