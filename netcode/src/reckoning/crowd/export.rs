//! Copies the changes of a replicator's layers to a mirror on another node.

use bastide_protocol::{Encoding, RuleError, Tick};
use serde::{Deserialize, Serialize};

use super::{CrowdReplicator, Interest, layer::Entity};
use crate::{EntityId, Listener, replication::Mirrored};

#[derive(Serialize, Deserialize)]
struct LayerChanges<E> {
    index: usize,
    version: u64,
    /// Both in the order of the ids.
    renewed: Vec<E>,
    gone: Vec<EntityId>,
}

#[derive(Serialize, Deserialize)]
struct Changes<E, I> {
    layers: Vec<LayerChanges<E>>,
    interests: Vec<(Listener, I)>,
    /// Of all nodes together.
    listeners: usize,
}

pub(super) fn export(
    replicator: &CrowdReplicator,
    known: &mut Mirrored,
    listeners: &[(Listener, bool)],
) -> Vec<u8> {
    known.layers.resize_with(replicator.layers.len(), Default::default);
    let changes = |index: usize| {
        let (layer, known) = (replicator.layers.get(index)?, known.layers.get_mut(index)?);
        if std::mem::replace(&mut known.renewals, layer.renewals) == layer.renewals {
            return None;
        }
        let version = std::mem::replace(&mut known.version, layer.version);
        let renewed = layer.entities.iter().filter(|it| it.version > version).collect();
        let mut gone =
            std::mem::replace(&mut known.ids, layer.entities.iter().map(|it| it.id).collect());
        let mut present = known.ids.iter().peekable();
        gone.retain(|id| {
            while present.next_if(|it| *it < id).is_some() {}
            present.peek() != Some(&id)
        });
        Some(LayerChanges { index, version: layer.version, renewed, gone })
    };
    let interest = |&(listener, is_exact): &(Listener, bool)| {
        let Interest { front, back, eyes, own } = replicator.interest(listener)?;
        Some((listener, (front, back, eyes, own.filter(|_| is_exact))))
    };
    let changes = Changes::<&Entity, _> {
        layers: (0..replicator.layers.len()).filter_map(changes).collect(),
        interests: listeners.iter().filter_map(interest).collect(),
        listeners: replicator.listeners,
    };
    Encoding::Binary.encode(&changes).expect("numbers and lists of them")
}

pub(super) fn import(
    replicator: &mut CrowdReplicator,
    tick: Tick,
    bytes: &[u8],
) -> Result<(), RuleError> {
    let Changes::<Entity, _> { layers, mut interests, listeners } =
        Encoding::Binary.decode(bytes).map_err(RuleError::new)?;
    for LayerChanges { index, version, renewed, gone } in layers {
        let layer =
            replicator.layers.get_mut(index).ok_or_else(|| RuleError::new("no such layer"))?;
        layer.handle_changes(
            (renewed, &gone),
            version,
            (tick, replicator.tick_s),
            &*replicator.walls,
        );
    }
    // Of a listener's watches, one may want the exact pose and another not.
    interests.sort_by_key(|(listener, (.., own)): &(_, (_, _, _, Option<_>))| {
        (*listener, own.is_none())
    });
    interests.dedup_by_key(|it| it.0);
    let interest =
        |(listener, (front, back, eyes, own))| (listener, Interest { front, back, eyes, own });
    replicator.set_interests(interests.into_iter().map(interest));
    replicator.listeners = listeners;
    Ok(())
}
