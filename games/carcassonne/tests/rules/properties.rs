//! What holds in every position of random games, with each combination of expansions.

use std::collections::{BTreeSet, HashSet};

use bastide_carcassonne::{
    Cell, Expansion, Farms, Follower, Goods, Kind, Move, Piece, Point, Position, Tile, View,
};
use bastide_protocol::{Encoding, Seed};
use proptest::prelude::*;

use crate::{
    oracle::Oracle,
    table::{bare, random_games, seeds},
};

/// Every way to name a segment, sensible or not.
fn spots() -> impl Iterator<Item = Follower> {
    let places = || Point::ALL.map(Some).into_iter().chain([None]);
    let kinds = [Kind::City, Kind::Road, Kind::Field, Kind::Cloister, Kind::Garden, Kind::River];
    kinds.into_iter().flat_map(move |kind| places().map(move |at| Follower::new(kind, at)))
}

/// All that could be asked for after `placement`.
fn endings(placement: Move) -> impl Iterator<Item = Move> {
    let pieces = spots().flat_map(|spot| Piece::ALL.map(|piece| Some(Follower { piece, ..spot })));
    pieces.chain([None]).flat_map(move |follower| {
        [false, true].map(|recall| Move { follower, recall, ..placement })
    })
}

/// What a turned tile shows: the points of each segment, with its marks.
fn face(tile: Tile, rot: u8) -> BTreeSet<(BTreeSet<usize>, String)> {
    let turned = |points: &[Point]| {
        points.iter().map(|&it| (it as usize + 3 * usize::from(rot)) % 12).collect()
    };
    let spec = tile.spec();
    let cities = spec
        .cities
        .iter()
        .map(|it| (turned(&it.edges), format!("city {} {:?}", it.pennant, it.goods)));
    let roads = spec.roads.iter().map(|it| (turned(&it.edges), format!("road {}", it.inn)));
    let fields = spec.fields.iter().map(|it| (turned(&it.half_edges), "field".into()));
    cities.chain(roads).chain(fields).collect()
}

/// What a move does, however it is spelt.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Effect {
    cell: Cell,
    face: BTreeSet<(BTreeSet<usize>, String)>,
    /// The points of the tile that belong to its piece's feature.
    claimed: Vec<Follower>,
    piece: Option<Piece>,
    recall: bool,
}

fn effect(position: &Position, step: &Move) -> Effect {
    let (mut after, cell) = (position.clone(), step.cell());
    after.play(step).unwrap();
    let id = |spot| after.feature(cell, spot).map(|feature| feature.id());
    let own = step.follower.and_then(id);
    Effect {
        cell,
        face: face(position.hand().unwrap(), step.rot),
        claimed: spots().filter(|&spot| own.is_some() && id(spot) == own).collect(),
        piece: step.follower.map(|it| it.piece),
        recall: step.recall,
    }
}

/// The tiles in the boxes of the sets in play.
fn boxed(view: &View, tile: Tile) -> u32 {
    let in_play = || view.options.tiles().map(Tile::spec);
    let own: u8 = in_play().filter(|it| it.id == tile).map(|it| it.count).sum();
    (own - in_play().filter(|it| it.replaces == Some(tile)).map(|it| it.count).sum::<u8>()).into()
}

proptest! {
    #![proptest_config(seeds(2))]

    #[test]
    fn the_moves_that_are_accepted_are_the_moves_that_are_listed(seed: u64) {
        let holding = random_games(seed).flatten().filter(|it| it.hand().is_some());
        for position in &Vec::from_iter(holding.step_by(11)) {
            let (view, legal) = (View::from(position), position.legal());
            let (oracle, tile) = (Oracle::new(&view), position.hand().unwrap());
            let listed: HashSet<_> = legal.iter().map(|step| effect(position, step)).collect();
            let mut accepted = HashSet::new();
            for (cell, rot) in oracle.frontier().into_iter().flat_map(|c| (0..4).map(move |r| (c, r))) {
                let (placement, fits) = (bare(cell.x, cell.y, rot), oracle.fits(tile, cell, rot));
                prop_assert_eq!(position.preview(&placement).is_ok(), fits);
                let steps = endings(placement).take_while(|_| fits);
                let steps = steps.filter(|step| position.usual_spelling(step).is_ok());
                accepted.extend(steps.map(|step| effect(position, &step)));
            }
            prop_assert_eq!(&accepted, &listed);

            let placements = legal.iter().filter(|step| step.follower.is_none()).count();
            prop_assert_eq!(placements, listed.iter().filter(|it| it.piece.is_none()).count());
        }
    }

    #[test]
    fn an_illegal_move_leaves_the_position_untouched(seed: u64) {
        let (mut dice, endings) = (Seed::from_number(seed).dice(1), Vec::from_iter(endings(bare(0, 0, 0))));
        let mut refused = 0;
        for position in random_games(seed).flatten() {
            let near: Vec<_> = position.gaps().map(|gap| gap.cell()).collect();
            for _ in 0..20 {
                let Cell { x, y } = *dice.pick(&near).unwrap();
                let x = *dice.pick(&[x, x, x, x + 1, x + 256, i32::MIN, i32::MAX]).unwrap();
                let tile = dice.pick(Tile::ALL).copied().filter(|_| dice.below(4) == 0);
                let step = Move { x, y, rot: dice.below(5) as u8, tile, ..*dice.pick(&endings).unwrap() };
                let mut tried = position.clone();
                if let Err(illegal) = tried.play(&step) {
                    refused += 1;
                    prop_assert!(tried == position, "{step:?} was refused ({illegal}) too late");
                } else {
                    prop_assert!(near.contains(&step.cell()) && step.rot < 4, "{step:?}");
                }
            }
        }
        prop_assert!(refused > 0);
    }

    #[test]
    fn a_gap_counts_the_unplayed_tiles_that_fit_it(seed: u64) {
        let aided = random_games(seed).flatten().filter(|it| it.options().aids);
        for position in aided.step_by(13) {
            let view = View::from(&position);
            let oracle = Oracle::new(&view);
            prop_assert_eq!(&view.dead_cells, &oracle.dead_cells());
            for gap in position.gaps() {
                let tiles = view.remaining.clone().into_iter().chain(view.tile.map(|it| (it, 1)));
                let fitting = tiles.filter(|it| it.1 > 0 && (0..4).any(|rot| oracle.fits(it.0, gap.cell(), rot)));
                prop_assert_eq!(gap.fillers(), fitting.map(|it| it.1).sum::<u32>());
            }
        }
    }

    #[test]
    fn a_position_survives_both_encodings(seed: u64) {
        for game in random_games(seed) {
            for position in game.iter().rev().step_by(11) {
                for encoding in [Encoding::Binary, Encoding::Json] {
                    let bytes = encoding.encode(position).unwrap();
                    prop_assert_eq!(&encoding.decode::<Position>(&bytes).unwrap(), position);
                    let mut view = View::from(position);
                    view.projected.take_if(|_| encoding == Encoding::Binary);
                    prop_assert_eq!(&encoding.encode(&view).unwrap(), &bytes);
                    prop_assert_eq!(encoding.decode::<View>(&bytes).unwrap(), view);
                }
            }
        }
    }

    #[test]
    fn no_tile_piece_or_token_is_ever_lost(seed: u64) {
        for game in random_games(seed) {
            let first = View::from(&game[0]);
            let boxed = Vec::from_iter(Tile::ALL.iter().map(|&tile| boxed(&first, tile)));
            for position in game {
                let view = View::from(&position);
                let laid = view.board.iter().map(|laid| laid.tile);
                let seen: Vec<_> = laid.chain(view.discarded).chain(view.tile).collect();
                for (&tile, &boxed) in Tile::ALL.iter().zip(&boxed) {
                    let copies = seen.iter().filter(|&&other| other == tile).count() as u32;
                    prop_assert_eq!(copies + position.left(tile), boxed);
                }
                for piece in Piece::ALL {
                    let own = if view.options.expansions.brings(piece.set()) { piece.count() } else { 0 };
                    for (seat, &stock) in position.stock(piece).iter().enumerate() {
                        let out = view.followers.iter().filter(|it| (it.seat.index(), it.piece) == (seat, piece));
                        prop_assert_eq!(out.count() as u8 + stock, own);
                    }
                }
                if position.is_over() && view.options.expansions.has(Expansion::Traders) {
                    let cells = view.board.iter().map(|it| Cell { x: it.x, y: it.y });
                    let cities = cells.flat_map(|cell| Point::EDGES.map(|at| position.feature(cell, Follower::new(Kind::City, Some(at)))));
                    let closed = BTreeSet::from_iter(cities.flatten().filter(|it| it.is_complete()).map(|it| (it.id(), it.goods())));
                    for goods in Goods::ALL {
                        let marks: u8 = closed.iter().map(|it| it.1[goods as usize]).sum();
                        prop_assert_eq!(position.tokens(goods).iter().sum::<u8>(), marks);
                    }
                }
            }
        }
    }

    #[test]
    fn a_playout_from_any_position_ends_in_a_game_that_the_rules_accept(seed: u64) {
        let mut dice = Seed::from_number(seed).dice(1);
        for mut position in random_games(seed).flatten().filter(|it| !it.is_over()).step_by(15) {
            position.play_out(&mut dice).unwrap();
            prop_assert!(position.is_over());
            prop_assert_eq!(Position::try_from(View::from(&position)), Ok(position));
        }
    }
}

proptest! {
    #![proptest_config(seeds(8))]

    #[test]
    fn the_final_scoring_adds_up_under_every_rule_for_farms(seed: u64) {
        for game in random_games(seed) {
            let [.., last, end] = &game[..] else { unreachable!() };
            let (mut totals, mut farms) = (last.scores().to_vec(), vec![0; last.scores().len()]);
            for scoring in end.final_scoring() {
                prop_assert_eq!(BTreeSet::from_iter(&scoring.cells).len() as u32, scoring.tiles);
                for seat in &scoring.seats {
                    totals[seat.index()] += scoring.points;
                    farms[seat.index()] += if scoring.kind == Kind::Field { scoring.points } else { 0 };
                }
            }
            prop_assert_eq!(end.scores(), totals);
            let view = View::from(end);
            let projected = view.options.aids.then(|| end.scores().to_vec());
            prop_assert_eq!((&View::from(last).projected, &view.projected), (&projected, &projected));
            if view.options.farms == Farms::FirstEdition {
                prop_assert_eq!(farms, Oracle::new(&view).first_edition_farm_scores());
            } else if view.options.farms == Farms::Off {
                prop_assert!(view.followers.iter().all(|follower| follower.kind != Kind::Field));
            }
        }
    }
}
