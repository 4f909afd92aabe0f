//! Finds the n-grams that set each type apart, for people to read.

use std::collections::HashMap;

use crate::Symbol;

const LISTED: usize = 4;
const LONGEST: usize = 3;
/// An n-gram tells nothing unless the type uses it this much more than the others do.
const LEAST_LIFT: f64 = 1.2;
/// Added to both shares in a lift, so that what is rare everywhere does not stand out.
const RARE: f64 = 0.002;

/// Each run of up to `longest` actions, with its share of the runs of its length.
pub(crate) fn shares<'a>(sequences: &[&'a [Symbol]], longest: usize) -> HashMap<&'a [Symbol], f64> {
    let mut shares = HashMap::new();
    for length in 1..=longest {
        let grams = || sequences.iter().flat_map(|sequence| sequence.windows(length));
        let one = (grams().count() as f64).recip();
        grams().for_each(|gram| *shares.entry(gram).or_insert(0.0) += one);
    }
    shares
}

/// For each type, the n-grams that add most to its divergence from the others. One that merely
/// repeats what a better one said, in being a part of it or having it as a part, is left out. Spaces
/// part the actions, so those within one become underscores.
pub(crate) fn describe(types: &[Vec<&[Symbol]>], alphabet: &[String]) -> Vec<Vec<String>> {
    let all: Vec<_> = types.iter().map(|own| shares(own, LONGEST)).collect();
    let mut sums = HashMap::new();
    all.iter().flatten().for_each(|(gram, share)| *sums.entry(gram).or_insert(0.0) += share);
    let describe = |own: &HashMap<&[Symbol], f64>| {
        let lift = |gram, share: f64| {
            (share + RARE) / ((sums[&gram] - share) / (all.len() - 1) as f64 + RARE)
        };
        let grams = own.iter().map(|(gram, &share)| (*gram, share, lift(gram, share)));
        let grams = grams.filter(|&(.., lift)| lift >= LEAST_LIFT);
        let mut grams: Vec<_> =
            grams.map(|(gram, share, lift)| (gram, share * lift.ln())).collect();
        grams.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        let within =
            |part: &[Symbol], whole: &[Symbol]| whole.windows(part.len()).any(|it| it == part);
        let mut listed: Vec<&[Symbol]> = Vec::new();
        for (gram, _) in grams {
            if listed.len() < LISTED
                && !listed.iter().any(|it| within(it, gram) || within(gram, it))
            {
                listed.push(gram);
            }
        }
        let spelled = |gram: &[Symbol]| {
            gram.iter()
                .map(|&symbol| alphabet[usize::from(symbol)].to_lowercase().replace(' ', "_"))
                .collect::<Vec<_>>()
                .join(" ")
        };
        listed.into_iter().map(spelled).collect()
    };
    all.iter().map(describe).collect()
}
