//! A bot for an open city, which draws one pastime after another by its temperament.

use bastide_protocol::Dice;
use bastide_urban::{Find, Input, Item, Map, Observation, Order, Scenario, Sighting, Task, Vec2};

use super::{
    city_bot::Strategy,
    dangers::Dangers,
    navigator::{Caution, Knowledge, Navigator},
    tactics::best_target,
    temperament::{Pastime, Temperament},
};

const EASY: Caution =
    Caution { exposure: 0.0, door: 0.0, window: 0.0, ground: 0.5, danger: 0.0, suspicion: 0.0 };
/// Within this distance it goes straight for something, with no plan of its own.
const AT_HAND_M: f32 = 30.0;
/// It gives up on something that it has not reached in this time.
const PATIENCE_S: f32 = 40.0;
const REACTION_S: f32 = 7.0;
const COMPANY_M: f32 = 12.0;
const LINES: [&str; 10] = [
    "Hello there!",
    "Fine day for a walk.",
    "Has anyone seen a key?",
    "Where are you off to?",
    "There is food by the cafés.",
    "Mind how you go, someone is picking fights.",
    "Shall we stick together?",
    "I hear there is treasure behind the locked doors.",
    "Have you been to the far side of town?",
    "See you around.",
];

pub(super) struct Persona {
    temperament: Temperament,
    dice: Dice,
    known: Knowledge,
    navigator: Navigator,
    planned_s: f32,
    /// What it is at, until when, and whether at a run.
    pastime: (Pastime, f32, bool),
    /// What it does about having been struck, and until when.
    reaction: Option<(Task, f32)>,
    health: u8,
    /// A place that it has set out for.
    destination: Option<Vec2>,
    /// Where it has met others.
    meeting_place: Option<Vec2>,
    /// The item that it is after, and since when; and those that it has given up on.
    target_item: Option<(Vec2, f32)>,
    abandoned: Vec<Vec2>,
    greets_at_s: f32,
}

impl Persona {
    pub fn new(temperament: Temperament, map: &Map, scenario: &Scenario, dice: Dice) -> Self {
        Self {
            temperament,
            dice,
            known: Knowledge::new(map, scenario.sight_m),
            navigator: Navigator::default(),
            planned_s: f32::MIN,
            pastime: (Pastime::Idle, 0.0, false),
            reaction: None,
            health: 0,
            destination: None,
            meeting_place: None,
            target_item: None,
            abandoned: Vec::new(),
            greets_at_s: 0.0,
        }
    }

    fn make_for(&mut self, from: Vec2, to: Vec2, time_s: f32) -> Task {
        if from.distance(to) < AT_HAND_M || !self.known.map.network().is_in_streets(from) {
            return Task::Go(to);
        }
        if (time_s - self.planned_s).abs() >= 1.0 {
            self.known.look(from);
            self.navigator.plan(&self.known, [from, to], &Dangers::default(), &EASY);
            self.planned_s = time_s;
        }
        Task::Go(self.navigator.ahead(&self.known.map, from, AT_HAND_M).unwrap_or(to))
    }

    /// Makes for its destination, or a new one from `choose` once it is there.
    fn stroll(
        &mut self,
        from: Vec2,
        time_s: f32,
        choose: impl FnOnce(&mut Self) -> Option<Vec2>,
    ) -> Task {
        self.destination =
            self.destination.filter(|to| to.distance(from) > 8.0).or_else(|| choose(self));
        self.destination.map_or(Task::Hold, |to| self.make_for(from, to, time_s))
    }

    fn somewhere(&mut self, near: Vec2, radius_m: f32) -> Option<Vec2> {
        let network = self.known.map.network();
        let places = network.near(near, radius_m).map(|node| network.place(node));
        self.dice.pick(&places.filter(|&it| network.is_in_streets(it)).collect::<Vec<_>>()).copied()
    }

    /// Goes for the item within `range_m` that is worth most for its distance, as a person would
    /// by clicking on it.
    fn fetch(
        &mut self,
        me: &Sighting,
        seen: &Observation,
        range_m: f32,
        time_s: f32,
    ) -> Option<Task> {
        let has_key = seen.sheet.as_ref().is_some_and(|sheet| sheet.keys > 0);
        let network = self.known.map.network();
        let worth = |find: &Find| match find.item {
            Item::Treasure | Item::Coin if !has_key && !network.are_joined(me.at, find.at) => 0.0,
            Item::Treasure => 8.0,
            Item::Key => 3.0,
            Item::Food if me.health < 70 => 3.0,
            Item::Food => 0.3,
            _ => 1.0,
        };
        let wanted =
            seen.items.iter().filter(|it| it.at.distance(me.at) < range_m && worth(it) > 0.0);
        let wanted = wanted.filter(|find| !self.abandoned.contains(&find.at));
        let current =
            wanted.clone().find(|find| self.target_item.is_some_and(|(at, _)| at == find.at));
        let to =
            current.or(wanted.min_by_key(|it| (it.at.distance(me.at) / worth(it)).to_bits()))?.at;
        let (_, since_s) = *self
            .target_item
            .insert(self.target_item.filter(|it| it.0 == to).unwrap_or((to, time_s)));
        if time_s - since_s > PATIENCE_S + to.distance(me.at) {
            self.abandoned.truncate(15);
            self.abandoned.insert(0, to);
        }
        Some(Task::Go(to))
    }

    fn react(&mut self, me: &Sighting, seen: &Observation, time_s: f32) -> Option<Task> {
        self.reaction.take_if(|(_, until_s)| time_s > *until_s);
        let is_struck = me.health < std::mem::replace(&mut self.health, me.health);
        if let Some(foe) = best_target(me, &seen.others, COMPANY_M)
            .filter(|_| is_struck && self.reaction.is_none())
        {
            let fights =
                self.pastime.0 == Pastime::Hunt || self.dice.chance(self.temperament.temper);
            let refuge = me.at + (me.at - foe.at).normalize_or(Vec2::X) * 45.0;
            self.reaction = Some((
                if fights { Task::Attack(foe.id) } else { Task::Go(refuge) },
                time_s + REACTION_S,
            ));
        }
        self.reaction.map(|(task, _)| task)
    }

    fn pursue(&mut self, me: &Sighting, seen: &Observation, time_s: f32) -> Task {
        let nearest = seen.others.iter().min_by_key(|other| other.at.distance(me.at).to_bits());
        let meeting_place = *self.meeting_place.get_or_insert(me.at);
        let company = match self.pastime.0 {
            Pastime::Hunt => {
                best_target(me, &seen.others, f32::MAX).map(|foe| (foe.at, Task::Attack(foe.id)))
            }
            Pastime::Mingle => nearest.map(|other| (other.at, Task::Follow(other.id))),
            _ => None,
        };
        match (self.pastime.0, company) {
            (_, Some((at, task))) if at.distance(me.at) < AT_HAND_M => task,
            (_, Some((at, _))) => self.make_for(me.at, at, time_s),
            (Pastime::Hunt | Pastime::Mingle, _) => {
                self.stroll(me.at, time_s, |it| it.somewhere(meeting_place, 60.0))
            }
            (Pastime::Gather, _) => (self.fetch(me, seen, f32::MAX, time_s))
                .unwrap_or_else(|| self.stroll(me.at, time_s, |it| it.somewhere(me.at, 150.0))),
            (Pastime::Explore, _) => self.stroll(me.at, time_s, |it| {
                let found = seen.sheet.as_ref().map_or(&[][..], |sheet| &sheet.districts);
                let districts = (0..).zip(&it.known.map.details().districts);
                let new = districts
                    .filter(|(index, _)| !found.contains(index))
                    .map(|(_, district)| district.at);
                let new = new.filter(|at| at.distance(me.at) > 8.0);
                new.min_by_key(|at| at.distance(me.at).to_bits())
                    .or_else(|| it.somewhere(me.at, 400.0))
            }),
            (Pastime::Idle, _) => Task::Hold,
        }
    }
}

impl Strategy for Persona {
    fn decide(&mut self, seen: &Observation, time_s: f32) -> Input {
        let me = &seen.own[0];
        if time_s >= self.pastime.1 {
            let pastime = self.temperament.pastime(&mut self.dice);
            let share = self.dice.between(pastime.span());
            let runs = pastime == Pastime::Hunt || self.dice.chance(self.temperament.haste);
            self.destination = self.destination.filter(|_| pastime == self.pastime.0);
            self.pastime = (pastime, time_s + share * self.temperament.persistence_s, runs);
        }
        let reaction = self.react(me, seen, time_s);
        let greed_m =
            if me.health < self.temperament.thirst { AT_HAND_M } else { self.temperament.greed_m };
        let detour = reaction.or_else(|| {
            (self.pastime.0 != Pastime::Gather).then(|| self.fetch(me, seen, greed_m, time_s))?
        });
        let task = detour.unwrap_or_else(|| self.pursue(me, seen, time_s));
        let mut input = Input::of([Order::new(task).running(self.pastime.2 || reaction.is_some())]);
        input.drink = me.health < self.temperament.thirst;

        let mut company =
            seen.others.iter().filter(|other| other.at.distance(me.at) < COMPANY_M).peekable();
        if company.peek().is_some() && time_s >= self.greets_at_s {
            self.greets_at_s = time_s + self.temperament.reserve_s * self.dice.between([0.5, 1.5]);
            let answers = company.any(|other| other.waving)
                && self.dice.chance(self.temperament.sociability() + 0.1);
            if answers || self.pastime.0 == Pastime::Mingle {
                input.wave = self.dice.chance(0.6);
                input.say = self.dice.pick(&LINES).filter(|_| !input.wave).map(|&line| line.into());
            }
        }
        input
    }
}
