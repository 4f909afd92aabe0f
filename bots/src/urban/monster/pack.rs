//! The state that a pack of monsters shares: its network, past fights and members.

use std::{
    collections::{HashSet, VecDeque},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use bastide_protocol::{Dice, MatchId, Seat, Seed};
use serde::{Deserialize, Serialize};

use super::network::{Situation, TACTICS, Tactic, TacticNet, WORTHS};
use crate::urban::{CityBot, city_bot::BotKind};

/// The choices that are remembered, and how many of them are gone over again after each fight.
pub(super) const REMEMBERED: usize = 1000;
const RECALLED: usize = 120;
/// The odds of trying a tactic by chance for a whole fight: at first, and in the long run.
const CURIOSITY: [f64; 2] = [0.6, 0.05];
/// The fights after which curiosity is half gone.
const YOUTH: f64 = 150.0;
/// Each count of fights stops here, so that their sum fits.
pub(super) const MOST_FIGHTS: u32 = 1_000_000_000;

/// How fights have ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fights {
    /// The monster downed its foe.
    pub won: u32,
    /// Both lived.
    pub parted: u32,
    /// The monster was downed.
    pub lost: u32,
}

impl Fights {
    /// All of them.
    pub fn count(&self) -> u32 {
        self.won + self.parted + self.lost
    }
}

#[derive(Clone, Copy)]
pub(super) enum End {
    Won,
    Parted,
    Lost,
}

pub(super) struct PackState {
    pub net: TacticNet,
    pub allies: HashSet<(MatchId, Seat)>,
    dice: Dice,
    /// The latest choices first, each with what it turned out to be worth.
    pub memory: VecDeque<(Situation, Tactic, f32)>,
    pub fights: Fights,
    /// It learns from so many fights.
    training_fights: u32,
}

/// A pack of monsters, who all learn from each one's fights. Cheap to clone.
#[derive(Clone)]
pub struct MonsterPack(Arc<Mutex<PackState>>);

impl MonsterPack {
    /// A pack that knows only its instinct, and learns from its first so many `fights`.
    pub fn new(seed: &Seed, fights: u32) -> Self {
        let mut dice = seed.dice(0);
        Self::with(TacticNet::pretrained(&mut dice), dice, fights)
    }

    pub(super) fn with(net: TacticNet, dice: Dice, training_fights: u32) -> Self {
        let (allies, memory, fights) = Default::default();
        Self(Arc::new(Mutex::new(PackState { net, allies, dice, memory, fights, training_fights })))
    }

    /// Another pack, which knows what this one does now, and learns no more.
    pub fn frozen(&self) -> Self {
        Self::with(self.state().net.clone(), Seed::from_number(0).dice(0), 0)
    }

    /// A member of the pack. Outside an open city it plays as a squad does.
    pub fn monster(&self, seed: &Seed) -> CityBot {
        CityBot::of(BotKind::Monster(self.clone()), seed)
    }

    /// How its fights have ended so far.
    pub fn fights(&self) -> Fights {
        self.state().fights
    }

    pub(super) fn state(&self) -> MutexGuard<'_, PackState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PackState {
    /// A tactic to try for the whole of the next fight, if it is curious.
    pub fn exploration(&mut self) -> Option<Tactic> {
        let count = self.fights.count();
        let odds = CURIOSITY[1] + (CURIOSITY[0] - CURIOSITY[1]) / (1.0 + f64::from(count) / YOUTH);
        let is_curious = count < self.training_fights && self.dice.chance(odds);
        is_curious.then(|| self.dice.pick(&TACTICS).copied()).flatten()
    }

    /// Credits every choice of a fight with how it ended.
    pub fn conclude(&mut self, choices: &[(Situation, Tactic)], end: End) {
        let learns = self.fights.count() < self.training_fights;
        let Fights { won, parted, lost } = &mut self.fights;
        let count = [won, parted, lost].into_iter().nth(end as usize);
        count.into_iter().for_each(|count| *count = MOST_FIGHTS.min(*count + 1));
        if !learns {
            return;
        }
        for &(seen, tactic) in choices {
            self.net.learn(seen, tactic, WORTHS[end as usize]);
            self.memory.push_front((seen, tactic, WORTHS[end as usize]));
        }
        self.memory.truncate(REMEMBERED);
        for _ in 0..RECALLED.min(self.memory.len()) {
            let (seen, tactic, worth) =
                self.memory[self.dice.below(self.memory.len() as u32) as usize];
            self.net.learn(seen, tactic, worth);
        }
    }
}
