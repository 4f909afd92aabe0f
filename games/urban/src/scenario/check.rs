//! Validates a scenario.

use bastide_protocol::{RuleError, limits};

use super::{Items, Mode, Part, ROLES, Role, Scenario, ScenarioError, Services};
use crate::{
    FIRST_ITEM, SQUAD,
    limits::{REACH_M, require, within},
    moods::Rulebook,
};

const VERSION: u32 = 1;
const DAY_S: f32 = 86_400.0;

impl Scenario {
    pub(crate) fn check(&self) -> Result<(), ScenarioError> {
        if self.version != VERSION {
            return Err(ScenarioError::Version(self.version));
        }
        within("citizens", self.citizens, 0.0..=FIRST_ITEM as f32)?;
        within("time_limit_s", self.time_limit_s, 0.0..=366.0 * DAY_S)?;
        within("sight_m", self.sight_m, 5.0..=REACH_M)?;
        within("view_m", self.view_m, self.sight_m..=400.0)?;
        require((1..=ROLES).contains(&self.roles.len()), "there must be 1 to 6 roles")?;
        self.roles.iter().try_for_each(|role| role.check(self.sight_m))?;
        let &Items { food, potions, keys, coins, return_s, .. } = &self.items;
        for (key, count) in [("food", food), ("potions", potions), ("keys", keys), ("coins", coins)]
        {
            within(key, count, 0.0..=2000.0)?;
        }
        within("return_s", return_s, 0.0..=DAY_S)?;
        self.services.check()?;
        self.moods.as_ref().map(Rulebook::new).transpose()?;
        Ok(self.check_mode()?)
    }

    fn check_mode(&self) -> Result<(), RuleError> {
        let has = |part| self.roles.iter().any(|role| role.part == part);
        let has_only = |parts: &[Part]| self.roles.iter().all(|role| parts.contains(&role.part));
        let Items { potions, keys, coins, .. } = self.items;
        match &self.mode {
            Mode::Protest(protest) => {
                let sides = [Part::Leader, Part::Steward];
                let has_sides = sides.into_iter().all(has) && has_only(&sides);
                require(has_sides, "a protest has a leader and a steward, and no other part")?;
                require(potions + keys + coins == 0, "a protest has no items but food")?;
                within("a protest's time_limit_s", self.time_limit_s, 1.0..=7200.0)?;
                within("count_s", protest.count_s, 1.0..=600.0)
            }
            Mode::Mission(mission) => {
                let parts = [Part::Traveller, Part::Interceptor, Part::Guard];
                require(
                    has(parts[0]) && has(parts[1]) && has_only(&parts),
                    "a mission has a traveller and an interceptor, and may have guards",
                )?;
                require(potions + keys + coins == 0, "a mission has no items but food")?;
                within("a mission's time_limit_s", self.time_limit_s, 1.0..=7200.0)?;
                within("distance_m", mission.distance_m, 20.0..=5000.0)?;
                within("havens", mission.havens, 1.0..=4.0)?;
                within("haven_m", mission.haven_m, 3.0..=100.0)
            }
            Mode::Open(open) => {
                let wanders = |role: &Role| role.part == Part::Wanderer && role.squad == 1;
                require(
                    self.roles.iter().all(wanders),
                    "in an open city each role is one wanderer",
                )?;
                within("seats", open.seats, 1.0..=5000.0)?;
                within("chat_m", open.chat_m, 1.0..=REACH_M)?;
                within("discovery_m", open.discovery_m, 3.0..=REACH_M)?;
                within("respawn_s", open.respawn_s, 1.0..=600.0)?;
                within("absent_s", open.absent_s, 1.0..=DAY_S)?;
                within("empty_s", open.empty_s, 1.0..=366.0 * DAY_S)
            }
        }
    }
}

impl Services {
    fn check(&self) -> Result<(), RuleError> {
        within("the first room", self.room[0], 1.0..=10_000.0)?;
        within("the greatest room", self.room[1], self.room[0].into()..=10_000.0)?;
        within("the number of boosts", self.boosts.len() as u32, 0.0..=100.0)?;
        self.boosts.iter().try_for_each(|boost| within("strength", boost.strength, 0.0..=100.0))
    }
}

impl Role {
    fn check(&self, sight_m: f32) -> Result<(), RuleError> {
        within(
            "the length of a role's name",
            self.name.chars().count() as u32,
            1.0..=limits::NAME_CHARS as f32,
        )?;
        within("squad", self.squad, 1.0..=SQUAD as f32)?;
        within("walk_mps", self.walk_mps, 0.5..=10.0)?;
        within("run_mps", self.run_mps, self.walk_mps..=10.0)?;
        within("stamina_s", self.stamina_s, 1.0..=3600.0)?;
        within("reach_m", self.weapon.reach_m, 1.0..=sight_m)
            .map_err(|why| RuleError::new(format_args!("{why}, which is sight_m")))?;
        within("every_s", self.weapon.every_s, 0.2..=60.0)?;
        within("accuracy", self.weapon.accuracy, 0.0..=1.0)
    }
}
