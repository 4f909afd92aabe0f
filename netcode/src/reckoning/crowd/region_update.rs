//! Encodes one region's public movement once, for all who get it by relay.

use bastide_protocol::Tick;

use super::{CrowdReplicator, record};
use crate::{
    RegionUpdate,
    reckoning::{bits::Writer, section},
};

/// A figure that has left an area is still told of this far beyond it, for its next area's news
/// may take another way and come later.
pub(super) const OVERLAP_M: f32 = 4.0;
/// A section is closed at this length, which leaves room for any record.
const FULL_BYTES: usize = crate::replication::SECTION_BYTES - 1000;

pub(super) fn write(
    replicator: &CrowdReplicator,
    region_update: &mut RegionUpdate,
    tick: Tick,
) -> Vec<Vec<u8>> {
    let (before, kept) =
        (std::mem::take(&mut region_update.told), region_update.area.grown(OVERLAP_M));
    let mut news = Vec::new();
    for layer in replicator.public.iter().filter_map(|&layer| replicator.layers.get(layer)) {
        for (entity, &place) in layer.entities.iter().zip(&layer.places) {
            if kept.contains(place) {
                let known =
                    before.binary_search_by_key(&entity.id, |it| it.0).map(|it| before[it].1);
                if known.is_ok() || region_update.area.contains(place) {
                    region_update.told.push((entity.id, entity.version));
                    let is_due = known != Ok(entity.version) || region_update.repeats(entity.id);
                    news.extend(is_due.then_some((entity.id, Some(entity))));
                }
            }
        }
    }
    region_update.told.sort();
    let has_gone = |id: &_| region_update.told.binary_search_by_key(id, |it| it.0).is_err();
    news.extend(before.iter().map(|it| it.0).filter(has_gone).map(|id| (id, None)));

    let (mut news, mut sections) = (news.into_iter().peekable(), Vec::new());
    while news.peek().is_some() {
        let mut writer = Writer::new(sections.push_mut(Vec::new()));
        section::write_head(&mut writer);
        while let Some((id, entity)) = news.next_if(|_| writer.length() < 8 * FULL_BYTES) {
            match entity {
                Some(entity) => {
                    let rest = replicator.restated(entity, tick);
                    record::write_entity(
                        &mut writer,
                        entity,
                        rest.as_ref().map(|it| (it, tick)),
                        tick,
                        false,
                    );
                }
                None => record::write_removal(&mut writer, id),
            }
        }
    }
    sections
}
