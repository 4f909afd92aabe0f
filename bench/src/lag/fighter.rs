//! A duellist that goes only by what it sees, and is about as quick as a person.

use bastide_protocol::Dice;
use bastide_urban::{
    Input, Map, Observation, Order, Sighting, Task, Vec2,
    scenario::{Part, Weapon},
};

/// From seeing the opponent within reach to giving the order.
const REACTION_S: [f32; 2] = [0.15, 0.35];
/// How long it keeps on its way to one place.
const LEG_S: [f32; 2] = [0.5, 3.0];
/// How often such a place is beside the opponent, if that is known.
const SEEKING: f32 = 0.6;
/// It gives up an opponent who has been out of reach for this long.
const PATIENCE_S: f32 = 1.0;

pub(super) struct Fighter {
    map: Map,
    reach_m: f32,
    dice: Dice,
    health: u8,
    /// Its order while it patrols, and until when.
    leg: (Order, f32),
    /// Whom it attacks, from when and until when.
    fight: Option<(u32, [f32; 2])>,
}

impl Fighter {
    pub fn new(map: &Map, weapon: &Weapon, dice: Dice) -> Self {
        let (reach_m, leg) = (weapon.reach_m, Default::default());
        Self { map: map.clone(), reach_m, dice, health: 100, leg, fight: None }
    }

    fn patrol(&mut self, foe: Option<&Sighting>, time_s: f32) -> Order {
        if time_s >= self.leg.1 {
            let share = Vec2::new(self.dice.unit() as f32, self.dice.unit() as f32);
            let sought = foe.filter(|_| self.dice.chance(SEEKING)).map(|it| it.at + it.velocity);
            let order = Order::new(Task::Go(sought.unwrap_or(share * self.map.grid().extent_m())));
            self.leg = (order.running(self.dice.chance(0.5)), time_s + self.dice.between(LEG_S));
        }
        self.leg.0
    }

    pub fn decide(&mut self, seen: &Observation) -> Input {
        let (Some(me), Some(time_s)) = (seen.own.first(), seen.time_s) else {
            // Like a person, it still gives the order that it was about to give when it fell.
            let due = self.fight.filter(|(_, [from_s, _])| seen.time_s >= Some(*from_s));
            return Input::of(due.map(|(id, _)| Order::new(Task::Attack(id))));
        };
        let foe = seen.others.iter().find(|it| it.hostile && it.part != Part::Traveller);
        let is_hurt = me.health < std::mem::replace(&mut self.health, me.health);
        let is_open = |foe: &&Sighting| {
            !foe.shielded
                && foe.at.distance(me.at) <= self.reach_m
                && self.map.grid().sees(me.at, foe.at)
        };
        if let Some(foe) = foe.filter(|foe| is_hurt || is_open(foe)) {
            let from_s =
                self.fight.map_or_else(|| time_s + self.dice.between(REACTION_S), |it| it.1[0]);
            self.fight = Some((foe.id, [from_s, time_s.max(from_s) + PATIENCE_S]));
        }
        self.fight.take_if(|(_, [_, until_s])| time_s > *until_s);
        Input::of([match self.fight {
            Some((id, [from_s, _])) if time_s >= from_s => {
                Order::new(Task::Attack(id)).running(true)
            }
            _ => self.patrol(foe, time_s),
        }])
    }
}
