//! Measures how often a model says `unknown`: of its own types, and of players who are of none.

use bastide_protocol::{Dice, Seed};

use crate::{Corpus, Doubt, Error, Model, Training, evaluation::halves, name_key, train};

/// A server types a player by so many of their latest actions.
const HISTORY_ACTIONS: usize = 1000;
/// The histories that are drawn from the rows of each label.
const HISTORIES: usize = 50;
const UNIFORM_LENGTHS: [usize; 5] = [20, 45, 100, 300, 1000];
const UNIFORM_ROWS: usize = 500;
/// Apart from the dice of the training and of the halves.
const DICE: u64 = u64::MAX - 1;

/// Who is tested.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Group {
    /// The rows of a label that the model was trained on.
    Trained(String),
    /// The same rows, under a model that was trained on all other labels.
    LeftOut(String),
    /// The rows of a label that only the test has.
    Untrained(String),
    /// Rows of this length, drawn uniformly from the model's alphabet.
    Uniform(usize),
}

/// What a model said of the players of a group, without those who have too few actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// How many there were.
    pub tested: usize,
    /// Those who got their own label.
    pub right: usize,
    /// Those whose type is unknown.
    pub unknown: usize,
    /// Those whose own label was the likeliest, but who were found to fit no type.
    pub lost: usize,
}

impl Tally {
    fn add(&mut self, model: &Model, label: Option<&str>, sequences: &[&[&str]]) {
        let verdict = model.classify(sequences.iter().map(|it| it.iter().copied()));
        if verdict.doubt == Some(Doubt::TooFewActions) {
            return;
        }
        let is_own = label.is_some_and(|it| name_key(it) == name_key(&verdict.likeliest.name));
        self.tested += 1;
        self.right += usize::from(is_own && verdict.is_known);
        self.unknown += usize::from(!verdict.is_known);
        self.lost += usize::from(is_own && verdict.doubt == Some(Doubt::FitsNoType));
    }
}

/// How a group fared.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rejection {
    /// Who they are.
    pub group: Group,
    /// Each row on its own.
    pub rows: Tally,
    /// Histories of up to 1,000 actions, as a server types them. Each is made of the group's rows
    /// in a random order, so they overlap.
    pub histories: Tally,
}

/// The rejections so far, and the source of what is drawn for them.
struct Trials<'a> {
    rejections: &'a mut Vec<Rejection>,
    dice: Dice,
}

impl Trials<'_> {
    fn of(rejections: &mut Vec<Rejection>, group: Group) -> &mut Rejection {
        let index = rejections.iter().position(|it| it.group == group).unwrap_or_else(|| {
            rejections.push(Rejection {
                group,
                rows: Tally::default(),
                histories: Tally::default(),
            });
            rejections.len() - 1
        });
        &mut rejections[index]
    }

    fn label(&mut self, model: &Model, group: Group, label: &str, rows: &[Vec<&str>]) {
        let rejection = Self::of(self.rejections, group);
        let mut rows: Vec<_> = rows.iter().map(Vec::as_slice).collect();
        rows.iter().for_each(|row| rejection.rows.add(model, Some(label), &[row]));
        for _ in 0..HISTORIES {
            self.dice.shuffle(&mut rows);
            let latest = rows.iter().scan(HISTORY_ACTIONS, |room, row| {
                let taken = row.len().min(*room);
                *room -= taken;
                (taken > 0).then(|| &row[row.len() - taken..])
            });
            rejection.histories.add(model, Some(label), &Vec::from_iter(latest));
        }
    }

    fn uniform(&mut self, model: &Model, length: usize) {
        let rejection = Self::of(self.rejections, Group::Uniform(length));
        for _ in 0..UNIFORM_ROWS {
            let row = (0..length).filter_map(|_| self.dice.pick(model.alphabet()));
            rejection.rows.add(model, None, &[&Vec::from_iter(row.map(String::as_str))]);
        }
    }

    fn round(&mut self, known: &Corpus, test: &Corpus, training: &Training) -> Result<(), Error> {
        let model = train(known, training)?;
        for (label, rows) in test.labels.all.iter().zip(test.by_label()) {
            let rows: Vec<_> = rows.into_iter().map(|row| test.spell(row).collect()).collect();
            let Some(index) = known.labels.find(label) else {
                self.label(&model, Group::Untrained(label.clone()), label, &rows);
                continue;
            };
            self.label(&model, Group::Trained(label.clone()), label, &rows);
            if known.labels.all.len() > 2 {
                let others = known.examples().into_iter().filter(|it| it.label != index);
                let model = train(&known.subset(others)?, training)?;
                self.label(&model, Group::LeftOut(label.clone()), label, &rows);
            }
        }
        UNIFORM_LENGTHS.into_iter().for_each(|length| self.uniform(&model, length));
        Ok(())
    }
}

/// Trains on `corpus` and tests on the labelled rows of `test`, or without those on each half of
/// the players in turn, as [`evaluate`](crate::evaluate) does. If there are 3 labels or more, it
/// trains once more without each. The tallies are sums over the `seeds`.
pub fn evaluate_rejection(
    corpus: &Corpus,
    test: Option<&Corpus>,
    seeds: impl IntoIterator<Item = u64>,
) -> Result<Vec<Rejection>, Error> {
    let mut rejections = Vec::new();
    for seed in seeds {
        let training = Training { seed, ..Training::default() };
        let dice = Seed::from_number(seed).dice(DICE);
        let mut trials = Trials { rejections: &mut rejections, dice };
        if let Some(test) = test {
            trials.round(corpus, test, &training)?;
            continue;
        }
        for half in halves(&corpus.examples(), seed) {
            trials.round(&corpus.subset(half.known)?, &corpus.subset(half.held_out)?, &training)?;
        }
    }
    rejections.sort_by_key(|it| match it.group {
        Group::Trained(_) => 0,
        Group::LeftOut(_) => 1,
        Group::Untrained(_) => 2,
        Group::Uniform(_) => 3,
    });
    let has_labels = rejections.iter().any(|it| !matches!(it.group, Group::Uniform(_)));
    if has_labels { Ok(rejections) } else { Err(Error::NothingToTest) }
}
