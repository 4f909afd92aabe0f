//! Where each side's points come from, in a mission or a protest.

use bastide_protocol::Seat;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Headcount, Progress, Scenario,
    scenario::{MissionPoints, Part, ProtestPoints},
};

/// A rule by which a side scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PointSource {
    /// Travellers who are home.
    Arrival,
    /// The time that those had left.
    Haste,
    /// Travellers who are downed or withdrawn.
    Interception,
    /// Travellers who were still in the streets at the end.
    Lateness,
    /// Agents that are not downed.
    Survivor,
    /// Citizens who watched, added up over all counts.
    Watching,
    /// Citizens who chanted, likewise.
    Chanting,
    /// Counts of the crowd.
    Peace,
    /// Citizens who rioted or fled, added up over all counts.
    Unrest,
}

/// What one rule has given one side so far. A side's tallies add up to its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Tally {
    /// 0 for travellers, guards and leaders, and 1 for interceptors and stewards.
    pub side: u32,
    /// The rule.
    pub source: PointSource,
    /// How many there were of what the rule counts.
    pub count: i64,
    /// What they came to.
    pub points: i64,
}

impl Tally {
    fn each(side: u32, source: PointSource, count: i64, worth: i32) -> Self {
        Self { side, source, count, points: count * i64::from(worth) }
    }
}

pub(crate) fn score(tallies: &[Tally], scenario: &Scenario, seat: Seat) -> i64 {
    let side = u32::from(scenario.opposes(seat));
    tallies.iter().filter(|it| it.side == side).map(|it| it.points).sum()
}

pub(crate) fn of_mission(
    progress: &Progress,
    scenario: &Scenario,
    worth: &MissionPoints,
) -> [Tally; 6] {
    let limit_s = i64::from(scenario.time_limit_s);
    let (mut home, mut haste, mut stopped, mut survivors) = (0, 0, 0, [0; 2]);
    for (seat, squad) in (0..).map(Seat).zip(&progress.squads) {
        let (role, lost) = (scenario.role(seat), squad.lost.len() as i64);
        survivors[usize::from(scenario.opposes(seat))] += i64::from(role.squad) - lost;
        for &(_, time_s) in &squad.home {
            home += 1;
            haste += i64::from(worth.haste) * (limit_s - i64::from(time_s)) / limit_s;
        }
        stopped += if role.part == Part::Traveller { lost } else { 0 };
    }
    let late = if progress.over { progress.travelling(scenario) as i64 } else { 0 };
    [
        Tally::each(0, PointSource::Arrival, home, worth.arrival),
        Tally { side: 0, source: PointSource::Haste, count: home, points: haste },
        Tally::each(0, PointSource::Survivor, survivors[0], worth.survivor),
        Tally::each(1, PointSource::Interception, stopped, worth.interception),
        Tally::each(1, PointSource::Lateness, late, worth.interception),
        Tally::each(1, PointSource::Survivor, survivors[1], worth.survivor),
    ]
}

/// What one count of a protest's crowd gives. Unrest takes no more than the peace gave.
pub(crate) fn of_count(crowd: Headcount, worth: &ProtestPoints) -> [Tally; 4] {
    let (count, peace) = (i64::from(crowd.rioting) + i64::from(crowd.fleeing), worth.peace);
    let points = -(count * i64::from(worth.unrest)).min(peace.into());
    [
        Tally::each(0, PointSource::Watching, crowd.watching.into(), worth.watching),
        Tally::each(0, PointSource::Chanting, crowd.chanting.into(), worth.chanting),
        Tally::each(1, PointSource::Peace, 1, peace),
        Tally { side: 1, source: PointSource::Unrest, count, points },
    ]
}

/// Adds each of `more` to the tally of the same side and source, or else to the end.
pub(crate) fn add(tallies: &mut Vec<Tally>, more: &[Tally]) {
    for new in more {
        match tallies.iter_mut().find(|it| (it.side, it.source) == (new.side, new.source)) {
            Some(old) => (old.count, old.points) = (old.count + new.count, old.points + new.points),
            None => tallies.push(*new),
        }
    }
}
