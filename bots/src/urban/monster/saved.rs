//! A pack's saved form: all that it has learned, as JSON with a version.

use bastide_protocol::Seed;
use serde::{Deserialize, Serialize};

use super::{
    Fights, MonsterPack,
    network::{Situation, Tactic, TacticNet},
    pack::{MOST_FIGHTS, REMEMBERED},
};
use crate::learning::model_file::{Format, ModelError, within};

const FORMAT: Format =
    Format { version: 1, refusal: "that is not a pack of monsters", subject: "it is" };

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u32,
    fights: Fights,
    network: TacticNet,
    /// What a monster went by, what it chose, and what that was worth.
    memory: Vec<([f32; 4], Tactic, f32)>,
}

impl File {
    fn check(&self) -> Result<(), ModelError> {
        let Fights { won, parted, lost } = self.fights;
        if won.max(parted).max(lost) > MOST_FIGHTS {
            return Err(FORMAT.malformed(format_args!("it counts over {MOST_FIGHTS} fights")));
        }
        if self.memory.len() > REMEMBERED {
            return Err(FORMAT.malformed(format_args!("it remembers over {REMEMBERED} choices")));
        }
        let mut numbers =
            self.memory.iter().flat_map(|(seen, _, worth)| seen.iter().chain([worth]));
        numbers.try_for_each(|&it| within("a remembered number", it, [0.0, 1.0]))?;
        self.network.check()
    }
}

impl MonsterPack {
    /// The pack that [`to_json`](Self::to_json) gave this of. It goes on learning without end.
    pub fn from_json(text: &str) -> Result<Self, ModelError> {
        let file: File = FORMAT.read(text)?;
        file.check()?;
        // Its chance depends on its age, so that it does not try the same tactics after each restart.
        let dice = Seed::from_number(file.fights.count().into()).dice(1);
        let pack = Self::with(file.network, dice, u32::MAX);
        let choice =
            |([distance, health, foes_health, allies], tactic, worth): ([f32; 4], _, _)| {
                (Situation { distance, health, foes_health, allies }, tactic, worth)
            };
        pack.state().memory = file.memory.into_iter().map(choice).collect();
        pack.state().fights = file.fights;
        Ok(pack)
    }

    /// Its network, the choices that it remembers, and how its fights have ended.
    pub fn to_json(&self) -> String {
        let choice = |&(seen, tactic, worth): &(Situation, _, _)| {
            let seen = [seen.distance, seen.health, seen.foes_health, seen.allies];
            (seen.map(|it| it.clamp(0.0, 1.0)), tactic, worth)
        };
        let state = self.state();
        let (fights, network) = (state.fights, state.net.clone());
        let memory = state.memory.iter().map(choice).collect();
        drop(state);
        let file = File { version: FORMAT.version, fights, network, memory };
        serde_json::to_string(&file).expect("numbers") + "\n"
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::{super::pack::End, *};

    const SEEN: Situation = Situation { distance: 0.5, health: 0.9, foes_health: 1.0, allies: 0.0 };

    /// A pack that has lost every attack, and got away whenever it fled.
    fn chastened() -> MonsterPack {
        let pack = MonsterPack::new(&Seed::from_number(1), u32::MAX);
        for _ in 0..600 {
            pack.state().conclude(&[(SEEN, Tactic::Attack)], End::Lost);
            pack.state().conclude(&[(SEEN, Tactic::Flee)], End::Parted);
        }
        pack
    }

    #[test]
    fn a_pack_that_is_read_back_is_as_wise_and_no_more_curious() {
        let (pack, newborn) = (chastened(), MonsterPack::new(&Seed::from_number(1), u32::MAX));
        let again = MonsterPack::from_json(&pack.to_json()).unwrap();
        assert_eq!(again.to_json(), pack.to_json());
        assert_eq!((again.fights().lost, again.state().memory.len()), (600, REMEMBERED));
        assert_eq!(newborn.state().net.choose(SEEN), Tactic::Attack);
        assert_ne!(again.state().net.choose(SEEN), Tactic::Attack);
        let tries =
            |pack: &MonsterPack| (0..1000).filter_map(|_| pack.state().exploration()).count();
        assert!(3 * tries(&again) < tries(&newborn));
    }

    #[test]
    fn a_file_that_no_pack_wrote_is_refused_with_the_cause() {
        let sound: Value = serde_json::from_str(&chastened().to_json()).unwrap();
        for (pointer, value, cause) in [
            ("/version", json!(2), "version 2"),
            ("/fights/won", json!(u32::MAX), "fights"),
            ("/network/weights", json!([1]), "length"),
            ("/network/weights/3", json!(1e30), "a weight"),
            ("/memory/0/0/1", json!(-1), "a remembered number"),
            ("/memory/0/1", json!("dance"), "dance"),
            ("/memory", json!(vec![&sound["memory"][0]; REMEMBERED + 1]), "choices"),
        ] {
            let mut file = sound.clone();
            *file.pointer_mut(pointer).unwrap() = value;
            let refusal = MonsterPack::from_json(&file.to_string()).err().unwrap().to_string();
            assert!(refusal.contains(cause), "{pointer}: {refusal}");
        }
    }
}
