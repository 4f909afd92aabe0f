//! Validates [`Moods`], and applies their fuzzy rules to a citizen.

use std::collections::BTreeMap;

use bastide_protocol::{Dice, RuleError};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Conduct, Moods, Sense};
use crate::limits::{require, within};

const EMOTIONS: [Sense; 4] =
    [Sense::Confidence, Sense::Suggestibility, Sense::Aggressiveness, Sense::Energy];
/// The most sets, rules and behaviours, each.
const MOST: f32 = 64.0;
/// A behaviour begins at the first truth and lasts down to the second, so that it does not flicker.
const TRUE_ENOUGH: [f32; 2] = [0.6, 0.3];
/// The steps of a swing in one point of an emotion.
const FINE: f32 = 100.0;

/// A number for each [`Sense`].
pub(crate) type Sensed = [f32; Sense::Jam as usize + 1];

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Mood {
    pub nature: [u8; 4],
    /// How far each emotion is from that.
    pub swing: [i16; 4],
    pub behaviour: Behaviour,
}

/// Senses with their sets, and the change that follows in a second.
struct Clause {
    when: Vec<(usize, [f32; 4])>,
    then: [f32; 4],
}

pub(crate) struct Rulebook {
    pub patience_s: f32,
    nature: [[u8; 2]; 4],
    drift: [f32; 4],
    rules: Vec<Clause>,
    behaviours: Vec<(Clause, Conduct)>,
}

fn by_emotion<T: Copy + Default>(key: &str, all: &BTreeMap<Sense, T>) -> Result<[T; 4], RuleError> {
    let are_emotions = all.keys().all(|it| EMOTIONS.contains(it));
    require(are_emotions, &format!("`{key}` takes only the four emotions"))?;
    Ok(EMOTIONS.map(|it| all.get(&it).copied().unwrap_or_default()))
}

impl Clause {
    fn new(
        moods: &Moods,
        when: &BTreeMap<Sense, String>,
        then: &BTreeMap<Sense, f32>,
        salience: f32,
    ) -> Result<Self, RuleError> {
        within("salience", salience, 0.0..=1.0)?;
        then.values().try_for_each(|&change| within("a change", change, -200.0..=200.0))?;
        let part = |(&sense, name): (&Sense, &String)| {
            let unknown = || RuleError::new(format_args!("there is no set {name:.48?}"));
            Ok((sense as usize, *moods.sets.get(name).ok_or_else(unknown)?))
        };
        // The surroundings come first, for they rule most clauses out.
        let when = when.iter().rev().map(part).collect::<Result<_, RuleError>>()?;
        Ok(Self { when, then: by_emotion("then", then)?.map(|it| it * salience) })
    }

    fn truth(&self, sensed: &Sensed) -> f32 {
        let mut truth = 1f32;
        for &(sense, [rises, full, wanes, gone]) in &self.when {
            truth = truth.min(match sensed[sense] {
                it if (full..=wanes).contains(&it) => 1.0,
                it if it <= rises || it >= gone => return 0.0,
                it if it < full => (it - rises) / (full - rises),
                it => (gone - it) / (gone - wanes),
            });
        }
        truth
    }
}

impl Rulebook {
    pub fn new(moods: &Moods) -> Result<Self, RuleError> {
        let Moods { patience_s, nature, drift, sets, rules, behaviours } = moods;
        within("patience_s", *patience_s, 1.0..=3600.0)?;
        let counts =
            [("sets", sets.len()), ("rules", rules.len()), ("behaviours", behaviours.len())];
        for (key, count) in counts {
            within(&format!("the number of {key}"), count as u32, 0.0..=MOST)?;
        }
        for (name, set) in sets {
            within("the length of a set's name", name.len() as u32, 1.0..=MOST)?;
            let is_sound = [&[0.0], &set[..], &[100.0]].concat().is_sorted();
            require(
                is_sound,
                &format!("the numbers of the set {name:?} must rise, from 0 to 100"),
            )?;
        }
        require(nature.len() == 4, "`nature` needs the four emotions")?;
        let is_sound = nature.values().all(|&[low, high]| low <= high && high <= 100);
        require(is_sound, "a range of `nature` must rise, from 0 to 100")?;
        drift.values().try_for_each(|&share| within("a drift", share, 0.0..=1.0))?;
        let behaviour = |it: &Conduct| {
            require(it.behaviour != Behaviour::Calm, "calm is what is left, and has no entry")?;
            within("pace", it.pace, 0.25..=3.0)?;
            within("flock", it.flock, 0.0..=10.0)?;
            Ok((Clause::new(moods, &it.when, &it.then, 1.0)?, it.clone()))
        };
        let rules = rules.iter().map(|it| Clause::new(moods, &it.when, &it.then, it.salience));
        Ok(Self {
            patience_s: *patience_s,
            nature: by_emotion("nature", nature)?,
            drift: by_emotion("drift", drift)?,
            rules: rules.collect::<Result<_, _>>()?,
            behaviours: behaviours.iter().map(behaviour).collect::<Result<_, RuleError>>()?,
        })
    }

    pub fn nature(&self, dice: &mut Dice) -> [u8; 4] {
        self.nature.map(|[low, high]| low + dice.below(u32::from(high - low) + 1) as u8)
    }

    fn entry(&self, behaviour: Behaviour) -> Option<&(Clause, Conduct)> {
        self.behaviours.iter().find(|(_, it)| it.behaviour == behaviour)
    }

    /// `None` for one who is calm.
    pub fn conduct(&self, mood: &Mood) -> Option<&Conduct> {
        self.entry(mood.behaviour).map(|(_, conduct)| conduct)
    }

    /// The paper's evaluation and reaction: what so long in these surroundings does to a mood.
    pub fn feel(&self, mood: &mut Mood, mut sensed: Sensed, time_s: f32) {
        let (nature, swing) =
            (mood.nature.map(f32::from), mood.swing.map(|it| f32::from(it) / FINE));
        (0..4).for_each(|at| sensed[at] = nature[at] + swing[at]);
        let mut change = self.entry(mood.behaviour).map_or([0.0; 4], |(it, _)| it.then);
        for rule in &self.rules {
            let truth = rule.truth(&sensed);
            (0..4).for_each(|at| change[at] += truth * rule.then[at]);
        }
        for at in 0..4 {
            let moved = (change[at] - self.drift[at] * swing[at]) * time_s;
            let swing = (swing[at] + moved).clamp(-nature[at], 100.0 - nature[at]);
            (sensed[at], mood.swing[at]) = (nature[at] + swing, (swing * FINE) as i16);
        }
        let holds = |(clause, it): &&(Clause, Conduct)| {
            clause.truth(&sensed) >= TRUE_ENOUGH[usize::from(it.behaviour == mood.behaviour)]
        };
        mood.behaviour =
            self.behaviours.iter().find(holds).map_or(Behaviour::Calm, |it| it.1.behaviour);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_acts_by_its_truth_and_salience_and_the_mood_drifts_back() {
        let book = Rulebook::new(&Moods::default()).unwrap();
        let mut mood = Mood { nature: [70, 40, 10, 90], ..Mood::default() };
        let mut sensed = Sensed::default();
        sensed[Sense::Fleeing as usize] = 2.0;
        book.feel(&mut mood, sensed, 1.0);
        // Two are half of `several`, which is less true than that 40 is `fair`: 0.5 × 0.8 × 20.
        assert_eq!(mood.swing, [-800, 0, 0, 0]);
        book.feel(&mut mood, Sensed::default(), 1.0);
        assert!((-760..=-759).contains(&mood.swing[0]));
        (0..200).for_each(|_| book.feel(&mut mood, Sensed::default(), 1.0));
        assert_eq!((mood.swing, mood.behaviour), ([0; 4], Behaviour::Calm));
    }
}
