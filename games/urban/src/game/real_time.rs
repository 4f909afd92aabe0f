//! Implements [`RealTime`] for urban agents.

use std::time::Duration;

use bastide_netcode::{
    EntityId, Orders, Pose, RealTime,
    reckoning::{
        Policy,
        crowd::{CrowdReplicator, Scene},
    },
    region::{RegionTree, Sharding, Tenant},
};
use bastide_protocol::{RuleError, Seat, Seed, Tick};

use super::Urban;
use crate::{Input, Map, Observation, Options, Senses, TICK, View, ids, replication, world::World};

impl RealTime for Urban {
    const TICKS_PER_BEAT: u32 = 1;

    type Input = Input;
    type Controls = Orders;
    type ReplicationSender = CrowdReplicator;
    type Observation = Observation;
    type Predictor = Senses;

    fn controls(input: &Input) -> Orders {
        input.write()
    }

    fn input(orders: Orders) -> Input {
        Input::read(&orders)
    }

    fn completed(input: Input, earlier: &Input) -> Input {
        input.after(earlier)
    }

    fn map(options: &Options) -> Option<serde_json::Value> {
        options.furnished().ok().map(Map::to_json)
    }

    fn speech(input: &Input) -> Option<&str> {
        input.say.as_deref()
    }

    fn replication(options: &Options, policy: Policy) -> Result<CrowdReplicator, RuleError> {
        Ok(replication::replicator(options.furnished()?, &options.resolved()?, policy))
    }

    fn scene(options: &Options) -> Result<Scene, RuleError> {
        Ok(Scene::new(options.furnished()?.grid().clone(), TICK))
    }

    fn entity(_options: &Options, seat: Seat) -> EntityId {
        EntityId(ids::agent(seat, 0))
    }

    fn region_tree(&mut self) -> Option<&mut RegionTree> {
        Some(self.state.world.region_tree())
    }

    fn tenant(
        options: &Options,
        seed: &Seed,
        sharding: Sharding,
    ) -> Result<Box<dyn Tenant>, RuleError> {
        Ok(World::tenant(Self::setting(options, seed)?, sharding))
    }

    fn steer(&mut self, seat: Seat, orders: Orders) {
        if let Some(visitor) = self.state.visitors.get_mut(&seat) {
            visitor.note_beat(!orders.0.is_empty());
        }
        let (input, reads_scripts) = (Input::read(&orders), Input::reads_scripts(&orders));
        self.lag.steer(&mut self.state.world, seat, &input, reads_scripts);
    }

    fn set_lag(&mut self, seat: Seat, lag: Duration) {
        self.lag.set_lag(seat, lag);
    }

    fn replicate(&self, tick: Tick, replicator: &mut CrowdReplicator) {
        replication::replicate(&self.state.world, &self.setting, &self.seats(), tick, replicator);
    }

    fn correction(&self, _seat: Seat) -> Option<Vec<u8>> {
        Some(Vec::new())
    }

    fn predictor(options: &Options, seat: Seat) -> Result<Senses, RuleError> {
        Ok(Senses::new(seat, &options.resolved()?))
    }

    fn correct(senses: &mut Senses, tick: Tick, _bytes: &[u8]) -> Result<(), RuleError> {
        senses.tick = tick;
        Ok(())
    }

    fn predict(senses: &mut Senses, _orders: Orders) {
        senses.tick.0 += 1;
    }

    fn pose(_senses: &Senses) -> Option<Pose> {
        None
    }

    fn noticed(senses: &Senses, scene: &Scene, tick: Tick) -> Vec<(EntityId, Pose)> {
        senses.noticed(scene, tick)
    }

    fn sense(senses: &Senses, view: &View, poses: &[(EntityId, Pose)]) -> Observation {
        senses.observe(view, poses)
    }
}
