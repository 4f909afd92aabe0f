//! A monster of an open city. It prowls, and when it meets someone its pack's network chooses whether
//! to attack, flee or wander on.

mod network;
mod pack;
mod saved;

use bastide_protocol::{Dice, MatchId, Seat};
use bastide_urban::{Input, Item, Map, Observation, Order, Sighting, Task, Vec2};
use network::{Situation, Tactic};
use pack::End;
pub use pack::{Fights, MonsterPack};

use super::city_bot::Strategy;

/// A fight begins at the first distance, and ends at the second.
const FIGHT_M: [f32; 2] = [20.0, 35.0];
const LONGEST_FIGHT_S: f32 = 20.0;
/// It chooses anew so often, and whenever it is struck.
const CHOICE_S: f32 = 4.0;
/// The log tells of a win a moment after the foe is seen to fall.
const VERDICT_S: f32 = 1.0;
/// Another monster that is this near to the foe is at it.
const AT_FOE_M: f32 = 15.0;
const PROWL_M: f32 = 80.0;
/// It goes for food below this health.
const HUNGRY: u8 = 70;

struct Fight {
    foe: u32,
    since_s: f32,
    /// When the foe was last within the range of a fight.
    near_s: f32,
    /// How many it had downed before.
    downs: u32,
    exploration: Option<Tactic>,
    choices: Vec<(Situation, Tactic)>,
    /// When it last chose, and its health then.
    chosen: (f32, u8),
}

pub(super) struct Monster {
    pack: MonsterPack,
    seat: (MatchId, Seat),
    map: Map,
    dice: Dice,
    fight: Option<Fight>,
    /// Where it prowls to, and until when.
    destination: Option<(Vec2, f32)>,
}

impl Monster {
    pub fn new(pack: &MonsterPack, seat: (MatchId, Seat), map: &Map, dice: Dice) -> Self {
        pack.state().allies.insert(seat);
        Self { pack: pack.clone(), seat, map: map.clone(), dice, fight: None, destination: None }
    }

    /// To food if it is hurt, and otherwise about the streets near `lure`.
    fn prowl(&mut self, me: &Sighting, seen: &Observation, lure: Vec2, time_s: f32) -> Task {
        let network = self.map.network();
        let food = seen.items.iter().filter(|it| it.item == Item::Food && me.health < HUNGRY);
        let food = food.map(|it| it.at).filter(|&at| network.are_joined(me.at, at));
        if let Some(food) = food.min_by_key(|at| at.distance(me.at).to_bits()) {
            return Task::Go(food);
        }
        self.destination.take_if(|(to, until_s)| to.distance(me.at) < 5.0 || time_s > *until_s);
        if self.destination.is_none() {
            let range_m = if lure == me.at { PROWL_M } else { FIGHT_M[0] };
            let places = network.near(lure, range_m).map(|node| network.place(node));
            let places: Vec<_> = places.filter(|&it| network.is_in_streets(it)).collect();
            self.destination = self.dice.pick(&places).map(|&to| (to, time_s + 15.0));
        }
        self.destination.map_or(Task::Hold, |(to, _)| Task::Go(to))
    }

    /// The foe of the fight that is on, and the tactic against it.
    fn engage(&mut self, seen: &Observation, time_s: f32) -> (Option<Sighting>, Option<Tactic>) {
        let (me, downs) = (&seen.own[0], seen.sheet.as_ref().map_or(0, |sheet| sheet.downs));
        let mut state = self.pack.state();
        let (allies, foes): (Vec<&Sighting>, Vec<_>) =
            seen.others.iter().partition(|it| state.allies.contains(&(self.seat.0, it.seat)));
        let away_m = |foe: &Sighting| foe.at.distance(me.at);
        if let Some(fight) = &mut self.fight {
            let is_near = foes.iter().any(|it| it.id == fight.foe && away_m(it) < FIGHT_M[1]);
            fight.near_s = if is_near { time_s } else { fight.near_s };
            let is_over =
                time_s - fight.near_s > VERDICT_S || time_s - fight.since_s > LONGEST_FIGHT_S;
            // Only one that has just come back is shielded.
            let ends =
                [(downs > fight.downs, End::Won), (me.shielded, End::Lost), (is_over, End::Parted)];
            if let Some(&(_, end)) = ends.iter().find(|(is_so, _)| *is_so) {
                state.conclude(&fight.choices, end);
                self.fight = None;
            }
        }
        let nearest = foes.iter().filter(|it| !it.shielded).min_by_key(|it| away_m(it).to_bits());
        if self.fight.is_none() && !me.shielded {
            self.fight = nearest.filter(|foe| away_m(foe) < FIGHT_M[0]).map(|foe| Fight {
                foe: foe.id,
                since_s: time_s,
                near_s: time_s,
                downs,
                exploration: state.exploration(),
                choices: Vec::new(),
                chosen: (f32::MIN, 0),
            });
        }
        let Some(fight) = &mut self.fight else { return (nearest.map(|it| **it), None) };
        let Some(&&foe) = foes.iter().find(|it| it.id == fight.foe) else { return (None, None) };
        if time_s - fight.chosen.0 >= CHOICE_S || me.health < fight.chosen.1 {
            let at_foe = allies.iter().filter(|it| it.at.distance(foe.at) < AT_FOE_M).count();
            let situation = Situation {
                distance: (away_m(&foe) / FIGHT_M[0]).min(1.0),
                health: f32::from(me.health) / 100.0,
                foes_health: f32::from(foe.health) / 100.0,
                allies: at_foe.min(2) as f32 / 2.0,
            };
            fight.choices.push((
                situation,
                fight.exploration.unwrap_or_else(|| state.net.choose(situation)),
            ));
            fight.chosen = (time_s, me.health);
        }
        (Some(foe), fight.choices.last().map(|&(_, tactic)| tactic))
    }
}

impl Strategy for Monster {
    fn decide(&mut self, seen: &Observation, time_s: f32) -> Input {
        let me = &seen.own[0];
        let order = match self.engage(seen, time_s) {
            (Some(foe), Some(Tactic::Attack)) => Order::new(Task::Attack(foe.id)).running(true),
            (Some(foe), Some(Tactic::Flee)) => {
                let refuge = me.at + (me.at - foe.at).normalize_or(Vec2::X) * FIGHT_M[1];
                Order::new(Task::Go(refuge)).running(true)
            }
            (Some(foe), None) => Order::new(self.prowl(me, seen, foe.at, time_s)),
            _ => Order::new(self.prowl(me, seen, me.at, time_s)),
        };
        Input::of([order])
    }
}

impl Drop for Monster {
    fn drop(&mut self) {
        self.pack.state().allies.remove(&self.seat);
    }
}
