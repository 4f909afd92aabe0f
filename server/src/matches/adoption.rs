//! Takes over the matches that have fallen to this node.

use std::{collections::HashSet, sync::Arc, time::Duration};

use tokio::time::timeout;

use super::{Matches, Origin};

/// How often matches without a node are looked for, besides when the nodes change.
const ADOPTING: Duration = Duration::from_secs(5);

/// Runs for as long as the server does.
pub(crate) async fn adopt(matches: Arc<Matches>) {
    let (mut members, mut tried) = (matches.cluster.members.subscribe(), HashSet::new());
    loop {
        let known = members.borrow_and_update().clone();
        if known.serving().any(|member| member.id == known.own)
            && let Ok(found) = matches.store.unattended(known.own).await
        {
            let due = found.into_iter().filter(|&(id, is_own)| {
                (is_own || known.successor(id) == Some(known.own))
                    && !matches.inboxes.contains_key(&id)
            });
            // One that could not be hosted last time is not tried until the nodes change.
            let due: HashSet<_> = due.map(|(id, _)| id).collect();
            due.difference(&tried).for_each(|&id| drop(matches.start(id, Origin::Resumed)));
            tried = due;
        }
        if timeout(ADOPTING, members.changed()).await.is_ok() {
            tried.clear();
        }
    }
}
