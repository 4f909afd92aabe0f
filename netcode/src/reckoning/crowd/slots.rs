//! Small dense numbers for the figures of a layer, so that a feed needs only bits for each.

use std::sync::Arc;

use crate::EntityId;

/// Gives each figure a slot for as long as it is in its layer.
#[derive(Default)]
pub(super) struct Slots {
    /// Who has each slot, or had it last. A feed keeps the table that it last saw, to name those who have gone.
    pub ids: Arc<Vec<EntityId>>,
    free: Vec<u32>,
}

impl Slots {
    pub fn take(&mut self, id: EntityId) -> u32 {
        let ids = Arc::make_mut(&mut self.ids);
        let slot = self.free.pop().unwrap_or(ids.len() as u32);
        ids.resize(ids.len().max(slot as usize + 1), id);
        ids[slot as usize] = id;
        slot
    }

    pub fn release(&mut self, slot: u32) {
        self.free.push(slot);
    }
}

/// A set of slots.
#[derive(Default)]
pub(super) struct SlotSet(Vec<u64>);

impl SlotSet {
    /// Empties it, and makes room for `slots`.
    pub fn reset(&mut self, slots: usize) {
        self.0.clear();
        self.0.resize(slots.div_ceil(64), 0);
    }

    #[inline]
    pub fn has(&self, slot: u32) -> bool {
        self.0.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    /// Gives whether it is new.
    #[inline]
    pub fn insert(&mut self, slot: u32) -> bool {
        let (index, bit) = (slot as usize / 64, 1 << (slot % 64));
        if index >= self.0.len() {
            self.0.resize(index + 1, 0);
        }
        let word = self.0[index];
        self.0[index] = word | bit;
        word & bit == 0
    }

    pub fn remove(&mut self, slot: u32) {
        self.0
            .get_mut(slot as usize / 64)
            .into_iter()
            .for_each(|word| *word &= !(1 << (slot % 64)));
    }

    /// Those that `other` lacks.
    pub fn without<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.0).flat_map(|(index, word): (u32, _)| {
            let rest = word & !other.0.get(index as usize).unwrap_or(&0);
            let rests = std::iter::successors(Some(rest), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * index + rest.trailing_zeros())
        })
    }
}
