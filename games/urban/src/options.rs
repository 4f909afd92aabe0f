//! The options of a match.

use bastide_protocol::{RuleError, limits};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Map, Scenario, limits::within};

const LONGEST_S: f32 = 7200.0;

/// The options of a match. Any that are left out take their defaults.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// `escort`, `roam`, `protest`, or the label of one's own `rules`.
    pub scenario: String,
    /// A built-in town, a whole number to grow one from, or the label of an uploaded map.
    #[serde(deserialize_with = "bastide_protocol::name_or_number")]
    #[ts(type = "string")]
    pub map: String,
    /// In place of the scenario's.
    pub citizens: Option<u32>,
    /// In place of the scenario's. In an open city 0 means none.
    pub time_limit_s: Option<u32>,
    /// Whether a mission's start and havens are chosen to give both sides even odds. It is written
    /// only when false, for released clients refuse keys that they do not know.
    #[serde(skip_serializing_if = "is_true")]
    #[ts(as = "Option<bool>", optional)]
    pub fair: bool,
    /// A scenario of one's own.
    pub rules: Option<Scenario>,
    #[serde(skip)]
    #[ts(skip)]
    pub(crate) furnished: Option<Map>,
}

fn is_true(flag: &bool) -> bool {
    *flag
}

impl Default for Options {
    fn default() -> Self {
        let (scenario, map) = (Scenario::BUILT_IN[0].0.into(), Map::NAMES[0].into());
        Self {
            scenario,
            map,
            citizens: None,
            time_limit_s: None,
            fair: true,
            rules: None,
            furnished: None,
        }
    }
}

impl Options {
    /// The options for `scenario`, already furnished with `map`.
    pub fn on(map: Map, scenario: Scenario) -> Self {
        let (name, rules) = (map.details().name.clone(), Some(scenario));
        Self { scenario: "own".into(), map: name, rules, furnished: Some(map), ..Self::default() }
    }

    /// The map itself, once the options have been furnished with the match's scenery.
    pub fn furnished(&self) -> Result<&Map, RuleError> {
        self.furnished.as_ref().ok_or_else(|| RuleError::new("the match's map is not loaded"))
    }

    /// Refuses a new match what one that is stored may still have.
    pub(crate) fn check_new(&self) -> Result<(), RuleError> {
        within("time_limit_s", self.time_limit_s.unwrap_or_default(), 0.0..=LONGEST_S)
    }

    /// The scenario that they come to, checked.
    pub fn resolved(&self) -> Result<Scenario, RuleError> {
        let fits = |label: &String| (1..=limits::NAME_CHARS).contains(&label.chars().count());
        if !(fits(&self.scenario) && fits(&self.map)) {
            let most = limits::NAME_CHARS;
            return Err(RuleError::new(format_args!(
                "scenario and map are 1 to {most} characters"
            )));
        }
        let named = || Scenario::named(&self.scenario).map_err(RuleError::new);
        let mut scenario = self.rules.clone().map_or_else(named, Ok)?;
        scenario.citizens = self.citizens.unwrap_or(scenario.citizens);
        scenario.time_limit_s = self.time_limit_s.unwrap_or(scenario.time_limit_s);
        scenario.check().map(|()| scenario).map_err(RuleError::new)
    }
}
