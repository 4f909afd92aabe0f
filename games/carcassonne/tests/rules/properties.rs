//! What holds in every position of random games.

use std::collections::{BTreeSet, HashSet};

use bastide_carcassonne::{Cell, Farms, Follower, Kind, Move, Point, Position, Tile, View};
use bastide_protocol::{Encoding, Seed};
use proptest::prelude::*;

use crate::{
    oracle::Oracle,
    table::{bare, random_game, seeds},
};

/// No follower, and every way to name one, sensible or not.
fn followers() -> impl Iterator<Item = Option<Follower>> {
    let places = || Point::ALL.map(Some).into_iter().chain([None]);
    let kinds = [Kind::City, Kind::Road, Kind::Field, Kind::Cloister].into_iter();
    kinds.flat_map(move |kind| places().map(move |at| Some(Follower { kind, at }))).chain([None])
}

/// What `step` does, however it is spelt: its cell, the tile's edges, and the follower's feature
/// as the points of the tile that belong to it.
fn effect(position: &Position, step: &Move) -> (Cell, Vec<Follower>, Vec<Follower>) {
    let (mut after, cell) = (position.clone(), step.cell());
    after.play(step).unwrap();
    let id = |spot| after.feature(cell, spot).map(|feature| feature.id());
    let spots: Vec<_> = followers().flatten().filter(|&spot| id(spot).is_some()).collect();
    let claimed = spots.iter().copied().filter(|&spot| id(spot) == step.follower.and_then(id));
    (cell, claimed.collect(), spots)
}

proptest! {
    #![proptest_config(seeds(12))]

    #[test]
    fn the_moves_that_are_accepted_are_the_moves_that_are_listed(seed: u64) {
        let game = random_game(seed);
        for position in game.iter().filter(|it| it.hand().is_some()).step_by(9) {
            let (view, legal) = (View::from(position), position.legal());
            let (oracle, tile) = (Oracle::new(&view), position.hand().unwrap());
            let listed: HashSet<_> = legal.iter().map(|step| effect(position, step)).collect();
            let mut accepted = HashSet::new();
            for (cell, rot) in oracle.frontier().into_iter().flat_map(|c| (0..4).map(move |r| (c, r))) {
                let placement = bare(cell.x, cell.y, rot);
                prop_assert_eq!(position.preview(&placement).is_ok(), oracle.fits(tile, cell, rot));
                let steps = followers().map(|follower| Move { follower, ..placement });
                let steps = steps.filter(|step| position.preview(step).is_ok());
                accepted.extend(steps.map(|step| effect(position, &step)));
            }
            prop_assert_eq!(&accepted, &listed);

            let placements = legal.iter().filter(|step| step.follower.is_none()).count();
            prop_assert_eq!(placements, listed.iter().filter(|it| it.1.is_empty()).count());
        }
    }

    #[test]
    fn an_illegal_move_leaves_the_position_untouched(seed: u64) {
        let (mut dice, followers) = (Seed::from_number(seed).dice(1), Vec::from_iter(followers()));
        let mut refused = 0;
        for position in random_game(seed) {
            let near: Vec<_> = position.gaps().map(|gap| gap.cell()).collect();
            for _ in 0..20 {
                let Cell { x, y } = *dice.pick(&near).unwrap();
                let x = *dice.pick(&[x, x, x, x + 1, x + 256, i32::MIN, i32::MAX]).unwrap();
                let follower = *dice.pick(&followers).unwrap();
                let step = Move { x, y, rot: dice.below(5) as u8, follower };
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
    fn the_dead_cells_are_those_that_no_unplayed_tile_fits(seed: u64) {
        for position in random_game(seed).iter().step_by(3) {
            prop_assert_eq!(position.dead_cells(), Oracle::new(&position.into()).dead_cells());
        }
    }

    #[test]
    fn a_position_survives_both_encodings(seed: u64) {
        let game = random_game(seed);
        for position in game.iter().rev().step_by(5) {
            for encoding in [Encoding::Binary, Encoding::Json] {
                let bytes = encoding.encode(position).unwrap();
                prop_assert_eq!(&encoding.decode::<Position>(&bytes).unwrap(), position);
                let mut view = View::from(position);
                prop_assert_eq!(&encoding.encode(&view).unwrap(), &bytes);
                view.projected.take_if(|_| encoding == Encoding::Binary);
                prop_assert_eq!(encoding.decode::<View>(&bytes).unwrap(), view);
            }
        }
    }

    #[test]
    fn no_tile_and_no_follower_is_ever_lost(seed: u64) {
        for position in random_game(seed) {
            let view = View::from(&position);
            let laid = view.board.iter().map(|laid| laid.tile);
            let seen: Vec<_> = laid.chain(view.discarded).chain(view.tile).collect();
            for &tile in Tile::ALL {
                let copies = seen.iter().filter(|&&other| other == tile).count() as u32;
                prop_assert_eq!(copies + position.left(tile), u32::from(tile.count()));
            }
            for (seat, &supply) in view.supply.iter().enumerate() {
                let out = view.followers.iter().filter(|it| it.seat.index() == seat).count();
                prop_assert_eq!(out + usize::from(supply), 7);
            }
        }
    }

    #[test]
    fn a_playout_from_any_position_ends_in_a_game_that_the_rules_accept(seed: u64) {
        let mut dice = Seed::from_number(seed).dice(1);
        for mut position in random_game(seed).into_iter().filter(|it| !it.is_over()).step_by(15) {
            position.play_out(&mut dice).unwrap();
            prop_assert!(position.is_over());
            prop_assert_eq!(Position::try_from(View::from(&position)), Ok(position));
        }
    }
}

proptest! {
    #![proptest_config(seeds(60))]

    #[test]
    fn the_final_scoring_adds_up_under_every_rule_for_farms(seed: u64) {
        let game = random_game(seed);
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
