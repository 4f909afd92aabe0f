//! Saves and restores the world, as one list of each kind in the order of the ids, and so the same
//! however the world was cut. It is restored as one region. Of a citizen it has the place and the mood,
//! from which that sets out anew.

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Agent, Centre, Citizen, CityRegion, Interaction, PlacedItem, World};

#[derive(Serialize, Deserialize)]
struct Snapshot<I, A> {
    step: u64,
    citizens: Vec<(Vec2, [i16; 4])>,
    centres: Vec<(Centre, u64)>,
    items: Vec<I>,
    agents: Vec<A>,
    interactions: Vec<Interaction>,
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut interactions: Vec<_> =
            self.regions.all().iter().flat_map(|it| &it.interactions).copied().collect();
        interactions.sort_by_key(|interaction| (interaction.to, interaction.from));
        let citizens = self.citizens().map(|it| (it.body().at, it.mood.swing)).collect();
        let centres = self.centres.iter().copied().zip(self.visits.iter().copied()).collect();
        let (items, agents) = (self.items().collect(), self.agents().collect());
        Snapshot { step: self.step, citizens, centres, items, agents, interactions }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Snapshot::<PlacedItem, Agent> { step, citizens, centres, items, agents, interactions } =
            Snapshot::deserialize(deserializer)?;
        let citizens =
            (0..).zip(citizens).map(|(id, it)| Citizen::waking(id, it.0, it.1)).collect();
        Ok(Self::of(step, CityRegion { citizens, items, agents, interactions, effort: 0 }, centres))
    }
}
