//! A match's events, and the view that is built from them. None of it says where an agent is.

use std::collections::BTreeSet;

use bastide_protocol::{Audience, Seat, Tick, json_only};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Headcount, Item, Scenario, Script, TICK, Tally, ids, points,
    scenario::{OpenPoints, Part},
};

/// Something that must not be lost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Event {
    /// A seat is ready for its mission, or back in an open city.
    Ready { seat: Seat },
    /// A seat that is away has not come back.
    Waited { seat: Seat },
    /// The agents may move after the tick `starts`.
    Began { starts: Tick },
    /// A seat has come into an open city.
    Came { seat: Seat },
    /// A seat has fallen silent, and its agent has left the streets with all that it has.
    Missed { seat: Seat },
    /// A seat has left, with this score.
    Left { seat: Seat, score: i64 },
    /// A traveller has reached a haven, so long after the start.
    Arrived { seat: Seat, member: u32, time_s: u32 },
    /// In a mission, a seat's agent was downed by one of the seat `by`.
    Downed { seat: Seat, member: u32, by: Seat },
    /// The same in an open city, where those two alone are told.
    Beaten { seat: Seat, by: Seat },
    /// A seat has picked something up.
    Found { seat: Seat, item: Item },
    /// A seat has drunk a potion.
    Drank { seat: Seat },
    /// A seat has spent a key on the map's door with this index.
    Unlocked { seat: Seat, door: u32 },
    /// A seat has reached the map's district with this index.
    Discovered { seat: Seat, district: u32 },
    /// A seat has waved, or else said a line, which these others heard.
    Greeted { seat: Seat, waved: bool, heard_by: Vec<Seat>, scores: bool },
    /// The best scores of an open city, the highest first.
    Ranked { leaders: Vec<(Seat, i64)> },
    /// A protest's crowd has been counted.
    Counted { crowd: Headcount },
    /// The end.
    Over,
    /// A fight over a slow link is settled ahead. Its two seats alone are told.
    Arbitrated(Script),
}

impl Event {
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Ready { .. } => "ready",
            Self::Waited { .. } => "waited",
            Self::Began { .. } => "began",
            Self::Came { .. } => "came",
            Self::Missed { .. } => "missed",
            Self::Left { .. } => "left",
            Self::Arrived { .. } => "arrived",
            Self::Downed { .. } => "downed",
            Self::Beaten { .. } => "beaten",
            Self::Found { .. } => "found",
            Self::Drank { .. } => "drank",
            Self::Unlocked { .. } => "unlocked",
            Self::Discovered { .. } => "discovered",
            Self::Greeted { .. } => "greeted",
            Self::Ranked { .. } => "ranked",
            Self::Counted { .. } => "counted",
            Self::Over => "over",
            Self::Arbitrated(_) => "arbitrated",
        }
    }

    /// The seats whose [`Sheet`]s it changes.
    pub(crate) fn concerns(&self) -> Vec<Seat> {
        match *self {
            Self::Beaten { seat, by } => vec![seat, by],
            Self::Ready { seat }
            | Self::Waited { seat }
            | Self::Came { seat }
            | Self::Missed { seat }
            | Self::Found { seat, .. }
            | Self::Drank { seat }
            | Self::Unlocked { seat, .. }
            | Self::Discovered { seat, .. }
            | Self::Greeted { seat, .. } => vec![seat],
            _ => Vec::new(),
        }
    }

    /// The events of a mission are for everyone, so that not even a gap in the log gives away what
    /// happens under fog. The gap that a script leaves tells only that two opponents see each other,
    /// which both sides know.
    pub(crate) fn audience(&self) -> Audience {
        match (self, self.concerns()) {
            (Self::Greeted { heard_by, .. }, own) => Audience::Seats([&own[..], heard_by].concat()),
            (Self::Arbitrated(script), _) => {
                Audience::Seats(script.agents.map(|id| ids::member(id).0).into())
            }
            (Self::Ready { .. } | Self::Missed { .. }, _) => Audience::Everyone,
            (_, seats) if seats.is_empty() => Audience::Everyone,
            (_, seats) => Audience::Seats(seats),
        }
    }
}

/// Where a mission goes, which both sides know. A protest has a start alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Layout {
    /// Where the travellers and their guards set out.
    #[ts(type = "[number, number]")]
    pub start: Vec2,
    /// Any of these is home.
    #[ts(type = "[number, number][]")]
    pub havens: Vec<Vec2>,
}

impl Layout {
    /// A layout of one's own, to [estimate](crate::estimate).
    pub fn new(start: Vec2, havens: Vec<Vec2>) -> Self {
        Self { start, havens }
    }
}

/// How one seat's squad has fared in a mission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Squad {
    /// Whether its seat has said that it is ready.
    pub ready: bool,
    /// The members that are home, each with its time.
    pub home: Vec<(u32, u32)>,
    /// The members that are downed, or were withdrawn.
    pub lost: Vec<u32>,
    /// Its side's score, if the mission ended now.
    pub score: i64,
}

/// What everyone knows of a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Progress {
    /// The tick after which agents may move, once that is settled.
    pub starts: Option<Tick>,
    /// Whether it has ended.
    pub over: bool,
    /// Unless the city is open, where it starts and goes.
    pub layout: Option<Layout>,
    /// Unless the city is open, the squads by seat.
    pub squads: Vec<Squad>,
    /// In an open city, the ten best scores, a few seconds ago.
    pub leaders: Vec<(Seat, i64)>,
    /// In a protest, the last count.
    pub crowd: Headcount,
    /// Unless the city is open, where the sides' points have come from. Only JSON carries it.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "json_only")]
    #[ts(as = "Option<Vec<Tally>>", optional)]
    pub points: Option<Vec<Tally>>,
    /// In an open city, the seats that are away. Only JSON carries it.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "json_only")]
    #[ts(as = "Option<Vec<Seat>>", optional)]
    pub away: Option<BTreeSet<Seat>>,
}

impl Progress {
    pub(crate) fn absorb(&mut self, event: &Event, scenario: &Scenario) {
        fn of<'a>(squads: &'a mut [Squad], seat: &Seat) -> impl Iterator<Item = &'a mut Squad> {
            squads.get_mut(seat.index()).into_iter()
        }
        if let Some(away) = &mut self.away {
            match *event {
                Event::Missed { seat } => drop(away.insert(seat)),
                Event::Ready { seat } | Event::Left { seat, .. } => drop(away.remove(&seat)),
                _ => {}
            }
        }
        let squads = &mut self.squads;
        match event {
            Event::Ready { seat } => of(squads, seat).for_each(|squad| squad.ready = true),
            Event::Arrived { seat, member, time_s } => {
                of(squads, seat).for_each(|squad| squad.home.push((*member, *time_s)));
            }
            Event::Downed { seat, member, .. } => {
                of(squads, seat).for_each(|it| it.lost.push(*member))
            }
            Event::Left { seat, .. } => {
                self.leaders.retain(|(other, _)| other != seat);
                for squad in of(squads, seat) {
                    let is_out = |member: &u32| squad.home.iter().all(|(it, _)| it != member);
                    squad.lost = (0..scenario.role(*seat).squad).filter(is_out).collect();
                    squad.ready = true;
                }
            }
            Event::Began { starts } => self.starts = Some(*starts),
            Event::Ranked { leaders } => self.leaders.clone_from(leaders),
            Event::Counted { crowd } => {
                let Some(protest) = scenario.protest() else { return };
                let counted = points::of_count(*crowd, &protest.points);
                for (seat, squad) in (0..).map(Seat).zip(squads) {
                    squad.score += points::score(&counted, scenario, seat);
                }
                self.points.iter_mut().for_each(|tallies| points::add(tallies, &counted));
                self.crowd = *crowd;
            }
            Event::Over => self.over = true,
            _ => {}
        }
        self.rescore(scenario);
    }

    /// The travellers who are neither home nor lost.
    pub(crate) fn travelling(&self, scenario: &Scenario) -> usize {
        let roles = (0..).map(|seat| scenario.role(Seat(seat)));
        let travellers = roles.zip(&self.squads).filter(|(role, _)| role.part == Part::Traveller);
        travellers
            .map(|(role, it)| (role.squad as usize).saturating_sub(it.home.len() + it.lost.len()))
            .sum()
    }

    pub(crate) fn rescore(&mut self, scenario: &Scenario) {
        let Some(mission) = scenario.mission() else { return };
        let tallies = points::of_mission(self, scenario, &mission.points);
        for (seat, squad) in (0..).map(Seat).zip(&mut self.squads) {
            squad.score = points::score(&tallies, scenario, seat);
        }
        self.points.iter_mut().for_each(|known| *known = tallies.into());
    }

    /// The time since the start, which is negative before it.
    pub fn time_s(&self, tick: Tick) -> Option<f32> {
        Some((tick.0 as f64 - self.starts?.0 as f64) as f32 * TICK.as_secs_f32())
    }
}

/// What one seat of an open city has, and has done.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Sheet {
    /// Its score.
    pub score: i64,
    /// The potions that it carries.
    pub potions: u32,
    /// The keys that it carries.
    pub keys: u32,
    /// The coins that it has found.
    pub coins: u32,
    /// The treasures that it has found.
    pub treasures: u32,
    /// The districts that it has discovered, by their indices on the map.
    pub districts: Vec<u32>,
    /// How many others it has downed.
    pub downs: u32,
    /// The greetings that it has scored for.
    pub greetings: u32,
    /// Whether it has fallen silent. It comes back by steering, or by saying that it is ready.
    pub away: bool,
}

impl Sheet {
    /// `event` [concerns](Event::concerns) `own`, whose sheet this is.
    pub(crate) fn absorb(&mut self, own: Seat, event: &Event, points: &OpenPoints) {
        match *event {
            Event::Ready { .. } => self.away = false,
            Event::Missed { .. } => self.away = true,
            Event::Found { item: Item::Potion, .. } => self.potions += 1,
            Event::Found { item: Item::Key, .. } => self.keys += 1,
            Event::Found { item: Item::Coin, .. } => self.coins += 1,
            Event::Found { item: Item::Treasure, .. } => self.treasures += 1,
            Event::Drank { .. } => self.potions = self.potions.saturating_sub(1),
            Event::Unlocked { .. } => self.keys = self.keys.saturating_sub(1),
            Event::Discovered { district, .. } => self.districts.push(district),
            Event::Beaten { by, .. } => self.downs += u32::from(by == own),
            Event::Greeted { scores, .. } => self.greetings += u32::from(scores),
            _ => {}
        }
        let counts =
            [self.coins, self.treasures, self.districts.len() as u32, self.downs, self.greetings];
        let worths = [points.coin, points.treasure, points.district, points.down, points.greeting];
        self.score =
            counts.into_iter().zip(worths).map(|(n, each)| i64::from(n) * i64::from(each)).sum();
    }
}

/// What a seat or a spectator knows, apart from the movement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct View {
    /// The rules.
    pub scenario: Scenario,
    /// Whose view it is.
    pub seat: Option<Seat>,
    /// What everyone knows.
    pub progress: Progress,
    /// In an open city, the seat's own.
    pub sheet: Option<Sheet>,
}

impl View {
    pub(crate) fn absorb(&mut self, event: &Event) {
        self.progress.absorb(event, &self.scenario);
        let Some((own, open)) = self.seat.zip(self.scenario.open()) else { return };
        if event.concerns().contains(&own) {
            self.sheet.iter_mut().for_each(|sheet| sheet.absorb(own, event, &open.points));
        }
        match *event {
            Event::Came { seat } if seat == own => self.sheet = Some(Sheet::default()),
            Event::Left { seat, .. } if seat == own => self.sheet = None,
            _ => {}
        }
    }
}
