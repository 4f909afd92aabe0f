//! One set of figures, and the contract in force for each.

use std::{collections::VecDeque, iter::Peekable, vec};

use bastide_protocol::{Point, Tick};
use serde::{Deserialize, Serialize};

use super::{
    Figure, Walls,
    contract::{Contract, Motion, apart_m},
    draft::{Draft, Drafter},
    grid::{Grid, Listing},
    slots::Slots,
};
use crate::{EntityId, reckoning::Contracts, replication::ENTITIES};

/// The changes of so many renewals are remembered.
const REMEMBERED: u64 = 16;

/// When a layer's news is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// At once.
    Prompt,
    /// Once in so many ticks, so that it shares a packet. Snapshots are still taken at every tick.
    Every(u64),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entity {
    pub id: EntityId,
    #[serde(skip)]
    slot: u32,
    pub contract: Contract,
    pub start: Tick,
    /// Unique among the contracts of one crowd replicator, and rising.
    pub version: u64,
    /// The first version that had the contract's corners.
    pub corners_since: u64,
    #[serde(skip)]
    life_s: f32,
}

impl Entity {
    pub fn age_s(&self, tick: Tick, tick_s: f32) -> f32 {
        tick.0.saturating_sub(self.start.0) as f32 * tick_s
    }
}

/// A slot whose figure has come, has gone or has a new contract.
#[derive(Clone, Copy)]
pub(super) struct Change {
    renewal: u64,
    pub slot: u32,
    /// Nowhere, if it has gone.
    pub place: Point,
}

/// The versions of a slot's contract and of its corners. They are 0 while it is free.
#[derive(Clone, Copy, Default)]
pub(super) struct Versions {
    pub contract: u64,
    pub corners: u64,
}

pub(super) struct Layer {
    pub pace: Pace,
    /// In the order of the ids.
    pub entities: Vec<Entity>,
    /// Where each of them is, or its leader: interest must not part the two.
    pub places: Vec<Point>,
    /// How often it has been brought up to date.
    pub renewals: u64,
    /// No contract of its own is later.
    pub version: u64,
    pub slots: Slots,
    /// By slot, the index of the entity that has it, or had it last.
    indices: Vec<u32>,
    /// By slot. Feeds read these all the time, and they fit a cache that the entities do not.
    pub versions: Vec<Versions>,
    changes: VecDeque<Change>,
    pub grid: Grid,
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
        let (entities, places, slots, indices, versions, changes, grid) = Default::default();
        Self {
            pace,
            entities,
            places,
            renewals: 0,
            version: 0,
            slots,
            indices,
            versions,
            changes,
            grid,
        }
    }

    pub fn in_slot(&self, slot: u32) -> Option<&Entity> {
        self.entities.get(*self.indices.get(slot as usize)? as usize)
    }

    pub fn place_of(&self, slot: u32) -> Option<Point> {
        self.places.get(*self.indices.get(slot as usize)? as usize).copied()
    }

    /// What has changed after a renewal, unless that is too long ago.
    pub fn changes_after(&self, renewal: u64) -> Option<impl Iterator<Item = &Change>> {
        let first = self.changes.partition_point(|change| change.renewal <= renewal);
        (renewal + REMEMBERED >= self.renewals).then(|| self.changes.range(first..))
    }

    /// Begins a renewal, and gives the entities as they were.
    fn begin(&mut self) -> Peekable<vec::IntoIter<Entity>> {
        self.renewals += 1;
        let old = self.changes.partition_point(|it| it.renewal + REMEMBERED <= self.renewals);
        self.changes.drain(..old);
        self.places.clear();
        let room = Vec::with_capacity(self.entities.len());
        std::mem::replace(&mut self.entities, room).into_iter().peekable()
    }

    /// Adds the next in the order of the ids, which is at `position`.
    fn keep(&mut self, entity: Entity, position: Point) {
        let leader = match entity.contract.motion {
            Motion::Follows { leader, .. } => find(&self.entities, leader),
            _ => None,
        };
        let (slot, place) = (entity.slot, leader.map_or(position, |index| self.places[index]));
        if entity.version > self.version {
            self.versions.resize(self.slots.ids.len(), Versions::default());
            self.versions[slot as usize] =
                Versions { contract: entity.version, corners: entity.corners_since };
            self.changes.push_back(Change { renewal: self.renewals, slot, place });
        }
        self.places.push(place);
        self.entities.push(entity);
    }

    fn release(&mut self, Entity { slot, .. }: Entity) {
        self.slots.release(slot);
        self.versions[slot as usize] = Versions::default();
        self.changes.push_back(Change { renewal: self.renewals, slot, place: [f32::NAN; 2] });
    }

    /// Ends a renewal, after which no contract is later than `version`.
    fn finish(&mut self, version: u64) {
        self.version = version;
        self.indices.resize(self.slots.ids.len(), 0);
        (0..).zip(&self.entities).for_each(|(index, it)| self.indices[it.slot as usize] = index);
        let listing = |(&Entity { slot, version, .. }, &place)| Listing { place, slot, version };
        self.grid.fill(self.entities.iter().zip(&self.places).map(listing));
    }

    /// Renews a mirror's layer from the changes to the original, each in the order of the ids. Everyone is
    /// taken to be where their contract has them.
    pub fn handle_changes(
        &mut self,
        (renewed, gone): (Vec<Entity>, &[EntityId]),
        version: u64,
        (tick, tick_s): (Tick, f32),
        walls: &dyn Walls,
    ) {
        let (mut before, mut renewed) = (self.begin(), renewed.into_iter().peekable());
        while let Some(id) = before.peek().into_iter().chain(renewed.peek()).map(|it| it.id).min() {
            let entity = match (before.next_if(|it| it.id == id), renewed.next_if(|it| it.id == id))
            {
                (old, Some(new)) => {
                    Entity { slot: old.map_or_else(|| self.slots.take(id), |it| it.slot), ..new }
                }
                (Some(old), None) if gone.binary_search(&id).is_err() => old,
                (old, None) => {
                    old.into_iter().for_each(|old| self.release(old));
                    continue;
                }
            };
            let [position, _] = entity.contract.at(entity.age_s(tick, tick_s), walls, |_| None);
            self.keep(entity, position);
        }
        self.finish(version);
    }

    pub fn handle_figures<'a>(
        &mut self,
        tick: Tick,
        figures: impl Iterator<Item = Figure<'a>>,
        terms: LayerContext,
    ) {
        match self.pace {
            Pace::Every(ticks) if terms.contracts != Contracts::Snapshots => {
                if self.renewals == 0 || tick.0.is_multiple_of(ticks) {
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
        let (mut before, age_s) = (self.begin(), |entity: &Entity| entity.age_s(tick, tick_s));
        for figure in figures.take(ENTITIES) {
            let is_sound = figure.position.iter().chain(&figure.velocity).all(|it| it.is_finite());
            if !is_sound || self.entities.last().is_some_and(|last| last.id >= figure.id) {
                continue;
            }
            while let Some(gone) = before.next_if(|gone| gone.id < figure.id) {
                self.release(gone);
            }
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
                    let slot = old.as_ref().map_or_else(|| self.slots.take(id), |old| old.slot);
                    let corners_since =
                        old.filter(|_| walks_on).map_or(version, |old| old.corners_since);
                    Entity { id, slot, contract, start: tick, version, corners_since, life_s }
                }
            };
            self.keep(entity, figure.position);
        }
        before.for_each(|gone| self.release(gone));
        self.finish(*versions);
    }
}
