//! Routes to havens, choice of targets and squad orders, shared by the city's bots.

use bastide_urban::{Input, Layout, Map, Order, Sighting, Vec2, scenario::Part};

/// The shortest way from the start to a haven, which is the obvious one to both sides.
pub(super) struct Approach {
    corners: Vec<Vec2>,
    pub length_m: f32,
}

impl Approach {
    /// One for each haven.
    pub fn all(map: &Map, layout: &Layout) -> Vec<Self> {
        let to = |&haven: &Vec2| {
            let corners =
                map.network().route(layout.start, haven).map_or(vec![haven], |(it, _)| it);
            let corners = [&[layout.start], &corners[..]].concat();
            Self { length_m: corners.array_windows().map(|&[a, b]| a.distance(b)).sum(), corners }
        };
        layout.havens.iter().map(to).collect()
    }

    /// The point so far before the haven.
    pub fn short_of_haven(&self, mut back_m: f32) -> Vec2 {
        for &[from, to] in self.corners.array_windows().rev() {
            if back_m <= from.distance(to) {
                return to.move_towards(from, back_m);
            }
            back_m -= from.distance(to);
        }
        self.corners[0]
    }
}

/// The opponent within `range_m` that an agent should go for: a near one, a weak one, and of those
/// a traveller.
pub(super) fn best_target<'a>(
    agent: &Sighting,
    others: &'a [Sighting],
    range_m: f32,
) -> Option<&'a Sighting> {
    let foes =
        others.iter().filter(|it| it.hostile && !it.shielded && it.at.distance(agent.at) < range_m);
    foes.min_by_key(|foe| {
        let spared_m = if foe.part == Part::Traveller { 0.0 } else { 6.0 };
        (foe.at.distance(agent.at) + f32::from(foe.health) / 8.0 + spared_m).to_bits()
    })
}

/// The travellers among `agents` that are on the seat's own side.
pub(super) fn escorted(agents: &[Sighting]) -> Vec<Sighting> {
    agents.iter().filter(|it| !it.hostile && it.part == Part::Traveller).copied().collect()
}

/// Each member's order at its place in the squad.
pub(super) fn input(orders: impl IntoIterator<Item = (u32, Order)>) -> Input {
    let mut all = Vec::new();
    for (member, order) in orders {
        all.resize(all.len().max(member as usize + 1), Default::default());
        all[member as usize] = order;
    }
    Input::of(all)
}
