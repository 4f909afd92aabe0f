//! This node's cached list of the cluster's members, and what follows from it.

use bastide_protocol::MatchId;
use bastide_store::{Member, NodeId};

use super::lease::successor;

/// A new match goes to another node if that is less loaded by this share of its cores. Within it,
/// the match goes there if that hosts fewer by an eighth and by a few.
const LOAD_MARGIN: f32 = 0.15;
const FEW_MATCHES: u32 = 4;

#[derive(Clone)]
pub(crate) struct Members {
    pub own: NodeId,
    /// The eldest first, and this node among them.
    pub members: Vec<Member>,
}

impl Members {
    pub fn member(&self, id: NodeId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == id)
    }

    pub fn others(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.id != self.own)
    }

    /// Those that take clients and matches: all that can, if all are draining.
    pub fn serving(&self) -> impl Iterator<Item = &Member> + Clone {
        let any = self.members.iter().any(Member::serves);
        self.members.iter().filter(move |it| it.serves() || (!any && it.address.is_some()))
    }

    pub fn addresses(&self) -> Vec<String> {
        self.serving().filter_map(|member| member.address.clone()).collect()
    }

    /// Whether this node is draining, and has another to drain to.
    pub fn is_draining(&self) -> bool {
        self.member(self.own).is_some_and(|it| it.draining) && self.others().any(Member::serves)
    }

    /// The node that does what only one may: it runs the queue, the house bots and the analysis.
    pub fn leader(&self) -> NodeId {
        self.serving().next().map_or(self.own, |member| member.id)
    }

    /// The node that a match falls to when its own goes.
    pub fn successor(&self, match_id: MatchId) -> Option<NodeId> {
        successor(match_id, self.serving().map(|member| member.id))
    }

    /// Whether this node keeps to its own clients and matches.
    pub fn is_private(&self) -> bool {
        self.member(self.own).is_none_or(|it| it.address.is_none())
    }

    /// Where a new match goes, given this node's figures as they are now. It is weighed against one
    /// other node, chosen by the `draw`, so that a burst does not all land on the same.
    pub fn place(&self, draw: u64, load: f32, matches: u32) -> NodeId {
        let others: Vec<_> = self.others().filter(|it| it.takes_work()).collect();
        let other = others.get(draw as usize % others.len().max(1)).filter(|_| !self.is_private());
        let is_better = |other: &&&Member| {
            let theirs = &other.report.figures;
            let has_fewer = theirs.matches + theirs.matches / 8 + FEW_MATCHES <= matches;
            let spare = load - theirs.load;
            self.is_draining() || spare > LOAD_MARGIN || (spare > -LOAD_MARGIN && has_fewer)
        };
        other.filter(is_better).map_or(self.own, |other| other.id)
    }

    /// The address of a node of this release that has less than `load`, chosen by the `draw`.
    pub fn less_loaded(&self, draw: u64, load: f32) -> Option<String> {
        let own = self.member(self.own)?.address.as_ref()?;
        let has_room = |it: &&Member| {
            let figures = &it.report.figures;
            it.takes_work() && figures.load < load && figures.version == env!("CARGO_PKG_VERSION")
        };
        let addresses = self.others().filter(has_room).filter_map(|it| it.address.as_ref());
        let addresses: Vec<_> = addresses.filter(|&it| it != own).collect();
        addresses.get(draw as usize % addresses.len().max(1)).map(|it| it.to_string())
    }

    /// Whether it has the same nodes in the same roles.
    pub fn is_like(&self, other: &Self) -> bool {
        let roles = |it: &Member| (it.id, it.draining);
        self.own == other.own && self.members.iter().map(roles).eq(other.members.iter().map(roles))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use bastide_protocol::api::NodeReport;
    use bastide_store::Report;

    use super::*;

    fn beside(load: f32, matches: u32) -> Members {
        let member = |id| {
            let figures = NodeReport { load, matches, ..NodeReport::default() };
            let report = Report { figures, ..Report::default() };
            let (trunk, address, silence) = (String::new(), Some(String::new()), Duration::ZERO);
            Member { id: NodeId(id), trunk, address, draining: false, silence, report }
        };
        Members { own: NodeId(1), members: vec![member(1), member(2)] }
    }

    #[test]
    fn a_match_stays_unless_another_node_is_clearly_less_busy() {
        assert_eq!(beside(0.3, 100).place(0, 0.4, 105), NodeId(1));
        assert_eq!(beside(0.1, 500).place(0, 0.4, 105), NodeId(2));
        assert_eq!(beside(0.3, 10).place(0, 0.4, 105), NodeId(2));
        assert_eq!(beside(0.9, 1).place(0, 0.4, 105), NodeId(1));
    }
}
