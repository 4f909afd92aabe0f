//! A squad's orders as numbers: one choice for each member.

use std::f32::consts::TAU;

use bastide_urban::{Input, Map, Observation, Order, SQUAD, Sighting, Task, Vec2};

use crate::arrays::index;

pub const OTHERS: usize = 16;
pub const GOALS: usize = 8;
pub const ITEMS: usize = 4;
const HEADINGS: usize = 8;

const KEEP: usize = 0;
const HOLD: usize = 1;
const DRINK: usize = 2;
const WAVE: usize = 3;
// The first choice of each kind that moves at a walk. `RUN` later is the same at a run.
const FOLLOW: usize = 4;
const HEAD: usize = FOLLOW + 1;
const GOAL: usize = HEAD + HEADINGS;
const ITEM: usize = GOAL + GOALS;
const OTHER: usize = ITEM + ITEMS;
const RUN: usize = OTHER + OTHERS - FOLLOW;
pub const CHOICES: usize = FOLLOW + 2 * RUN;

/// A recorded order to go this near to a goal or an item counts as one to go there.
const SAME_PLACE_M: f32 = 12.0;

/// An observation whose lists are in the order that choices refer to.
pub struct Sensed {
    pub seen: Observation,
    /// The havens and then the start, or in an open city the districts that are still to be found.
    pub goals: Vec<Vec2>,
}

/// A key that sorts points by their distance from the nearest of `own`.
pub fn remoteness(own: &[Sighting], at: Vec2) -> u32 {
    own.iter().map(|it| it.at.distance_squared(at).to_bits()).min().unwrap_or_default()
}

impl Sensed {
    pub fn new(map: &Map, mut seen: Observation) -> Self {
        let own = &seen.own;
        seen.others.sort_by_cached_key(|it| remoteness(own, it.at));
        seen.items.sort_by_cached_key(|it| remoteness(own, it.at));
        let goals = if let Some(layout) = &seen.layout {
            layout.havens.iter().copied().chain([layout.start]).collect()
        } else {
            let found = seen.sheet.as_ref().map_or(&[][..], |sheet| &sheet.districts);
            let unknown = (0..).zip(&map.details().districts).filter(|it| !found.contains(&it.0));
            let mut goals = Vec::from_iter(unknown.map(|it| it.1.at));
            goals.sort_by_cached_key(|&at| remoteness(own, at));
            goals
        };
        Self { seen, goals }
    }

    pub fn member(&self, member: u32) -> Option<&Sighting> {
        self.seen.own.iter().find(|it| it.member == member)
    }

    /// What a choice that walks tells `agent` to do, if there is anything for it to refer to.
    fn task(&self, agent: &Sighting, choice: usize) -> Option<Task> {
        let Observation { own, others, items, .. } = &self.seen;
        Some(match choice {
            ..HEAD => Task::Follow(own.first().filter(|it| it.id != agent.id)?.id),
            HEAD..GOAL => Task::Head((choice - HEAD) as f32 * TAU / HEADINGS as f32),
            GOAL..ITEM => Task::Go(*self.goals.get(choice - GOAL)?),
            ITEM..OTHER => Task::Go(items.get(choice - ITEM)?.at),
            _ => match others.get(choice - OTHER)? {
                other if other.hostile => Task::Attack(other.id),
                ally => Task::Follow(ally.id),
            },
        })
    }

    pub fn write_mask(&self, mask: &mut [i8]) {
        let sheet = self.seen.sheet.as_ref();
        for (member, mask) in (0..).zip(mask.chunks_mut(CHOICES)) {
            mask[KEEP] = 1;
            let Some(agent) = self.member(member) else { continue };
            (mask[HOLD], mask[WAVE]) = (1, sheet.is_some().into());
            mask[DRINK] = sheet.is_some_and(|it| it.potions > 0).into();
            for choice in FOLLOW..FOLLOW + RUN {
                mask[choice] = self.task(agent, choice).is_some().into();
                mask[choice + RUN] = mask[choice];
            }
        }
    }

    /// A choice that the mask rules out leaves the standing order.
    pub fn input(&self, action: &[f32]) -> Result<Input, String> {
        let mut input = Input::default();
        for (member, &number) in (0..SQUAD).zip(action) {
            let choice = index(number, CHOICES)?;
            (input.drink, input.wave) =
                (input.drink || choice == DRINK, input.wave || choice == WAVE);
            let task = match choice {
                HOLD => Some(Task::Hold),
                KEEP | DRINK | WAVE => None,
                _ => self
                    .member(member)
                    .and_then(|it| self.task(it, FOLLOW + (choice - FOLLOW) % RUN)),
            };
            input
                .orders
                .push(Order::new(task.unwrap_or(Task::Keep)).running(choice >= FOLLOW + RUN));
        }
        Ok(input)
    }

    /// The choice that walks, and comes nearest to `task`.
    fn choice(&self, agent: &Sighting, task: Task) -> Option<usize> {
        let is_alike = |&choice: &usize| match (self.task(agent, choice), task) {
            (Some(Task::Go(a)), Task::Go(b)) => a.distance(b) <= SAME_PLACE_M,
            (offered, _) => offered == Some(task),
        };
        let towards = |at: Vec2| (at - agent.at).to_angle();
        let mut agents = self.seen.own.iter().chain(&self.seen.others);
        (FOLLOW..FOLLOW + RUN).find(is_alike).or_else(|| {
            let angle = match task {
                Task::Head(angle) => angle,
                Task::Go(at) => towards(at),
                Task::Follow(id) | Task::Attack(id) => towards(agents.find(|it| it.id == id)?.at),
                _ => return None,
            };
            Some(
                HEAD + (angle / TAU * HEADINGS as f32).round().rem_euclid(HEADINGS as f32) as usize,
            )
        })
    }

    pub fn write_action(&self, input: &Input, action: &mut [f32]) {
        for ((member, order), number) in (0..).zip(&input.orders).zip(action) {
            let Some(agent) = self.member(member) else { continue };
            let moving = self.choice(agent, order.task).map(|it| it + RUN * usize::from(order.run));
            *number = match order.task {
                _ if input.drink => DRINK,
                _ if input.wave => WAVE,
                Task::Hold => HOLD,
                _ => moving.unwrap_or(KEEP),
            } as f32;
        }
    }
}
