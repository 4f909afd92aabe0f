//! One set of figures, and the contract in force for each.

use bastide_protocol::{Point, Tick};

use super::{
    Figure,
    contract::{Contract, Motion, apart_m},
    draft::{Draft, Drafter},
};
use crate::{EntityId, reckoning::Contracts, replication::ENTITIES};

/// When a layer's news is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// At once.
    Prompt,
    /// Once in so many ticks, so that it shares a packet. Snapshots are still taken at every tick.
    Every(u64),
}

pub(super) struct Entity {
    pub id: EntityId,
    pub contract: Contract,
    pub start: Tick,
    /// Unique among the contracts of one crowd replicator, and rising.
    pub version: u64,
    /// The first version that had the contract's corners.
    pub corners_since: u64,
    life_s: f32,
}

pub(super) struct Layer {
    pace: Pace,
    /// In the order of the ids.
    pub entities: Vec<Entity>,
    /// Where each of them is, or its leader: interest must not part the two.
    pub places: Vec<Point>,
    /// When it was last brought up to date.
    pub tick: Option<Tick>,
}

/// What all of a crowd replicator's layers share.
pub(super) struct LayerContext<'a> {
    pub drafter: Drafter<'a>,
    pub contracts: Contracts,
    pub tick_s: f32,
    /// The contracts published so far.
    pub versions: &'a mut u64,
}

fn find(entities: &[Entity], id: EntityId) -> Option<usize> {
    entities.binary_search_by_key(&id, |entity| entity.id).ok()
}

impl Layer {
    pub fn new(pace: Pace) -> Self {
        Self { pace, entities: Vec::new(), places: Vec::new(), tick: None }
    }

    pub fn find(&self, id: EntityId) -> Option<usize> {
        find(&self.entities, id)
    }

    pub fn handle_figures<'a>(
        &mut self,
        tick: Tick,
        figures: impl Iterator<Item = Figure<'a>>,
        terms: LayerContext,
    ) {
        match self.pace {
            Pace::Every(ticks) if terms.contracts != Contracts::Snapshots => {
                if self.tick.is_none() || tick.0.is_multiple_of(ticks) {
                    self.renew(tick, figures, terms);
                }
            }
            _ => self.renew(tick, figures, terms),
        }
    }

    fn renew<'a>(
        &mut self,
        tick: Tick,
        figures: impl Iterator<Item = Figure<'a>>,
        terms: LayerContext,
    ) {
        let LayerContext { drafter, contracts, tick_s, versions } = terms;
        let count = self.entities.len();
        let mut before =
            std::mem::replace(&mut self.entities, Vec::with_capacity(count)).into_iter().peekable();
        let age_s = |entity: &Entity| tick.0.saturating_sub(entity.start.0) as f32 * tick_s;
        self.places.clear();
        self.tick = Some(tick);
        for figure in figures.take(ENTITIES) {
            let is_sound = figure.position.iter().chain(&figure.velocity).all(|it| it.is_finite());
            if !is_sound || self.entities.last().is_some_and(|last| last.id >= figure.id) {
                continue;
            }
            while before.next_if(|gone| gone.id < figure.id).is_some() {}
            let leader = |id| {
                let leader = &self.entities[find(&self.entities, id)?];
                leader.contract.leading(age_s(leader), drafter.walls)
            };
            let holds = |entity: &Entity| {
                let [place, _] = entity.contract.at(age_s(entity), drafter.walls, leader);
                let is_due = contracts == Contracts::Snapshots
                    && (entity.contract.motion != Motion::Hold
                        || drafter.geometric(&figure).contract != entity.contract);
                apart_m(place, figure.position) <= drafter.tolerance_m
                    && entity.contract.looks == figure.looks
                    && age_s(entity) < entity.life_s
                    && !is_due
            };
            let entity = match before.next_if(|entity| entity.id == figure.id) {
                Some(entity) if holds(&entity) => entity,
                old => {
                    let purposeful = (contracts == Contracts::All).then(|| {
                        // Receivers may lack the corners that the old contract has passed.
                        let rest = old
                            .as_ref()
                            .and_then(|it| it.contract.remainder(age_s(it), drafter.walls));
                        drafter.purposeful(&figure, rest.as_ref(), leader)
                    });
                    let Draft { contract, life_s, walks_on } =
                        purposeful.flatten().unwrap_or_else(|| drafter.geometric(&figure));
                    *versions += 1;
                    let (id, version) = (figure.id, *versions);
                    let corners_since =
                        old.filter(|_| walks_on).map_or(version, |old| old.corners_since);
                    Entity { id, contract, start: tick, version, corners_since, life_s }
                }
            };
            let led = match entity.contract.motion {
                Motion::Follows { leader, .. } => self.find(leader),
                _ => None,
            };
            self.places.push(led.map_or(figure.position, |index| self.places[index]));
            self.entities.push(entity);
        }
    }
}
