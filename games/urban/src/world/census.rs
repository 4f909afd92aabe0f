//! The world as it is saved: one list of each kind, in the order of the ids, and so the same however
//! the world was cut. It is restored as one ward. Of a citizen it has the place and the mood, from
//! which that sets out anew.

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Agent, Centre, Citizen, Letter, Lying, Ward, World};

#[derive(Serialize, Deserialize)]
struct Census<I, A> {
    step: u64,
    citizens: Vec<(Vec2, [i16; 4])>,
    centres: Vec<(Centre, u64)>,
    items: Vec<I>,
    agents: Vec<A>,
    letters: Vec<Letter>,
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut letters: Vec<_> =
            self.wards.all().iter().flat_map(|it| &it.letters).copied().collect();
        letters.sort_by_key(|letter| (letter.to, letter.from));
        let citizens = self.citizens().map(|it| (it.body().at, it.mood.swing)).collect();
        let centres = self.centres.iter().copied().zip(self.visits.iter().copied()).collect();
        let (items, agents) = (self.items().collect(), self.agents().collect());
        Census { step: self.step, citizens, centres, items, agents, letters }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Census::<Lying, Agent> { step, citizens, centres, items, agents, letters } =
            Census::deserialize(deserializer)?;
        let citizens =
            (0..).zip(citizens).map(|(id, it)| Citizen::waking(id, it.0, it.1)).collect();
        Ok(Self::of(step, Ward { citizens, items, agents, letters, effort: 0 }, centres))
    }
}
