//! The range of interaction, and the checks that keep a scenario within its limits.

use std::ops::RangeInclusive;

use bastide_protocol::RuleError;

/// No entity knows of another that is further away.
pub(crate) const REACH_M: f32 = 100.0;

pub(crate) fn within(
    key: &str,
    given: impl Into<f64> + Copy + std::fmt::Display,
    range: RangeInclusive<f32>,
) -> Result<(), RuleError> {
    let (value, (low, high)) = (given.into() as f32, (*range.start(), *range.end()));
    let broken = || RuleError::new(format_args!("{key} is {given}, and must be {low} to {high}"));
    range.contains(&value).then_some(()).ok_or_else(broken)
}

pub(crate) fn require(holds: bool, rule: &str) -> Result<(), RuleError> {
    holds.then_some(()).ok_or_else(|| RuleError::new(rule))
}
