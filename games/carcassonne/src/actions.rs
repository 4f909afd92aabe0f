//! Names what a move does, for analytics.

use bastide_protocol::Seat;

use crate::{
    Cell, Feature, Gap, Goods, Kind, MAX_PLAYERS, Move, Piece, Point, Position, shape::Shape,
};

pub(crate) const ALPHABET: &[&str] = &[
    "close",
    "invade",
    "block",
    "build",
    "help",
    "claim_city",
    "claim_road",
    "claim_cloister",
    "farm",
    "lay",
    "trade",
    "claim_garden",
    "place_builder",
    "place_pig",
    "recall",
];

/// The followers of one seat on something, and those of its strongest rival.
fn contest(strength: [u8; MAX_PLAYERS], seat: Seat) -> (u8, u8) {
    let rivals = (0..).map(Seat).zip(strength).filter(|&(other, _)| other != seat);
    (strength[seat.index()], rivals.map(|(_, count)| count).max().unwrap_or(0))
}

fn is_rivals(feature: Feature, seat: Seat) -> bool {
    let (own, rival) = contest(feature.strength(), seat);
    own < rival
}

fn faced(gap: Gap<'_>) -> impl Iterator<Item = Feature<'_>> {
    Point::ALL.into_iter().filter_map(move |point| gap.facing(point))
}

struct Turn<'a> {
    seat: Seat,
    step: &'a Move,
    before: &'a Position,
    after: &'a Position,
    /// For each segment of the tile, the claimed features that it joins.
    joined: Vec<Vec<Feature<'a>>>,
}

impl Turn<'_> {
    /// The empty cells that share an edge with the new tile.
    fn beside<'a>(&self, position: &'a Position) -> impl Iterator<Item = Gap<'a>> {
        let Cell { x, y } = self.step.cell();
        position.gaps().filter(move |gap| gap.cell().x.abs_diff(x) + gap.cell().y.abs_diff(y) == 1)
    }

    /// It wins a share of a rival's feature, or puts a follower one tile from joining it.
    fn invades(&self) -> bool {
        let merges = |parts: &Vec<Feature>| {
            let sum = std::array::from_fn(|seat| parts.iter().map(|it| it.strength()[seat]).sum());
            let (own, rival) = contest(sum, self.seat);
            own >= rival && parts.iter().any(|&part| is_rivals(part, self.seat))
        };
        let voter = self.step.follower.filter(|it| it.piece.votes() > 0);
        let claimed = voter.and_then(|spot| self.after.feature(self.step.cell(), spot));
        let nears = |own: Feature| {
            let is_prey = |it: Feature| it.kind() == own.kind() && is_rivals(it, self.seat);
            self.beside(self.after)
                .any(|gap| faced(gap).any(|it| it.id() == own.id()) && faced(gap).any(is_prey))
        };
        self.joined.iter().any(merges) || claimed.is_some_and(nears)
    }

    /// It leaves a cell that a rival's city or road needs with under a third of its tiles.
    fn blocks(&self) -> bool {
        let is_needed =
            |gap: &Gap| faced(*gap).any(|it| it.kind() != Kind::Field && is_rivals(it, self.seat));
        self.beside(self.before).filter(is_needed).any(|was| {
            let now = self.beside(self.after).find(|gap| gap.cell() == was.cell());
            now.is_some_and(|now| 3 * now.fillers() < was.fillers())
        })
    }

    /// The claimed cities, roads, cloisters and gardens that it adds to.
    fn extended(&self) -> impl Iterator<Item = Feature<'_>> {
        let is_near = |it: &Feature| {
            let mut monks = it.followers().filter(|it| it.kind.is_surrounded());
            monks.any(|monk| monk.cell().is_near(self.step.cell()))
        };
        let cloisters =
            self.before.claimed().filter(|it| it.kind().is_surrounded()).filter(is_near);
        self.joined.iter().flatten().copied().filter(|it| it.kind() != Kind::Field).chain(cloisters)
    }
}

/// What the tile does, whether it takes goods, and then what a piece does. An illegal move does nothing.
pub(crate) fn of(before: &Position, step: &Move) -> Vec<&'static str> {
    let (seat, gap) = (before.turn(), before.gaps().find(|gap| gap.cell() == step.cell()));
    let (Some(gap), Ok(tile), Ok((after, scored))) =
        (gap, before.tile_for(step), before.after(step))
    else {
        return Vec::new();
    };
    let shape = Shape::of(tile, step.rot);
    let mut joined = vec![Vec::<Feature>::new(); shape.segments.len()];
    for point in Point::ALL {
        let parts = &mut joined[usize::from(shape.segment_at(point))];
        let is_new =
            |it: &Feature| it.is_claimed() && parts.iter().all(|part| part.id() != it.id());
        let met = gap.facing(point).filter(is_new);
        parts.extend(met);
    }
    let turn = Turn { seat, step, before, after: &after, joined };
    let does = if turn.invades() {
        Some("invade")
    } else if scored.iter().skip(step.recall.into()).any(|it| it.seats.contains(&seat)) {
        Some("close")
    } else if turn.blocks() {
        Some("block")
    } else {
        let helps = turn.extended().map(|feature| is_rivals(feature, seat)).min();
        helps.map(|helps| if helps { "help" } else { "build" })
    };
    let claim = step.follower.map(|follower| match (follower.piece, follower.kind) {
        (Piece::Builder, _) => "place_builder",
        (Piece::Pig, _) => "place_pig",
        (_, Kind::City) => "claim_city",
        (_, Kind::Road) => "claim_road",
        (_, Kind::Cloister) => "claim_cloister",
        (_, Kind::Garden) => "claim_garden",
        _ => "farm",
    });
    let trades = Goods::ALL.into_iter().any(|goods| after.tokens(goods) != before.tokens(goods));
    let names = [does, trades.then_some("trade"), claim, step.recall.then_some("recall")];
    let names: Vec<_> = names.into_iter().flatten().collect();
    if names.is_empty() { vec!["lay"] } else { names }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Follower, Kind::*, Options, Point::*, Tile};

    type Step = (Tile, [i32; 2], u8, Option<(Kind, Point)>);

    /// What each move of a game for two does.
    fn named(steps: &[Step]) -> Vec<String> {
        let mut position = Position::new(2, Options::default()).unwrap();
        let name = |&(tile, [x, y], rot, spot): &Step| {
            let step = Move::new(x, y, rot, spot.map(|(kind, at)| Follower::new(kind, Some(at))));
            position.draw(tile).unwrap();
            let names = of(&position, &step).join(" ");
            position.play(&step).unwrap();
            names
        };
        steps.iter().map(name).collect()
    }

    #[test]
    fn a_road_is_built_by_its_holder_and_helped_by_a_rival() {
        let road = |x, spot| (Tile::U, [x, 0], 0, spot);
        let steps = [
            road(1, Some((Road, E))),
            road(2, Some((Field, NNE))),
            road(3, None),
            (Tile::E, [0, 1], 2, Some((City, S))),
        ];
        assert_eq!(named(&steps), ["claim_road", "help farm", "build", "close claim_city"]);
    }

    #[test]
    fn an_invasion_is_both_the_follower_beside_a_city_and_the_tile_that_joins_them() {
        let steps = [
            (Tile::N, [0, 1], 2, Some((City, S))),
            (Tile::D, [1, 0], 0, Some((City, N))),
            (Tile::U, [-1, 0], 0, None),
            (Tile::N, [1, 1], 3, None),
        ];
        assert_eq!(named(&steps), ["claim_city", "invade claim_city", "lay", "invade"]);
    }

    #[test]
    fn a_tile_that_leaves_a_rivals_gap_three_fillers_of_seventeen_blocks_it() {
        let steps = [
            (Tile::N, [0, 1], 2, Some((City, S))),
            (Tile::V, [1, 0], 1, None),
            (Tile::B, [2, 0], 0, None),
            (Tile::E, [2, 1], 3, None),
        ];
        assert_eq!(named(&steps), ["claim_city", "lay", "lay", "block"]);
    }
}
