//! Secret tiles: who may know them, and how they are played.

use bastide_carcassonne::{
    Carcassonne, Event, Expansions, Hand, Illegal, Move, Options, Position, Tile, View,
};
use bastide_protocol::{Encoding, Game, Seat, Seed};
use proptest::prelude::*;

use crate::table::{bare, seeds};

/// All that reaches `viewer` of a game and of `step` in it: the view with its aids, the event and the actions.
fn told(
    game: &Carcassonne,
    viewer: Option<Seat>,
    step: &Move,
) -> impl PartialEq + std::fmt::Debug + use<> {
    let (view, event) = (game.view(viewer), game.decide(game.position().turn(), step).unwrap());
    let bytes = [Encoding::Json, Encoding::Binary].map(|it| it.encode(&view).unwrap());
    (bytes, game.actions(&event), event)
}

proptest! {
    #![proptest_config(seeds(2))]

    /// A game is set beside one in which all tiles that the mover cannot see were dealt otherwise.
    #[test]
    fn nothing_that_a_seat_is_told_depends_on_the_other_hands(seed: u64) {
        let mut dice = Seed::from_number(seed).dice(1);
        let secrets = [Options::default().with_hand(Hand::Three), Options::default().with_next_tile(true)];
        for options in Expansions::combinations().flat_map(|sets| secrets.map(|it| it.with_expansions(sets))) {
            let mut game = Carcassonne::new(&options, 2 + dice.below(5), &Seed::from_number(seed)).unwrap();
            let mut differed = false;
            while !game.is_over() {
                let (seat, chance) = (game.position().turn(), game.chance());
                let event = chance.unwrap_or_else(|| {
                    let view = game.view(Some(seat));
                    let step = *dice.pick(&view.legal()).unwrap();
                    let twin = Carcassonne::dealt(view, &mut dice, &[]).unwrap();
                    differed |= twin.position() != game.position();
                    for viewer in [Some(seat), None] {
                        assert_eq!(told(&game, viewer, &step), told(&twin, viewer, &step));
                    }
                    game.decide(seat, &step).unwrap()
                });
                if let Event::Dealt { seat, .. } = event {
                    let viewers = (0..6).map(|it| Some(Seat(it))).chain([None]);
                    let hearers = viewers.filter(|&it| Carcassonne::audience(&event).includes(it));
                    prop_assert_eq!(Vec::from_iter(hearers), [Some(seat)]);
                }
                game.apply(&event).unwrap();
            }
            prop_assert!(differed);
        }
    }
}

fn dealt(options: Options, first: &[Tile]) -> Carcassonne {
    let position = Position::new(2, options).unwrap();
    Carcassonne::dealt(position, &mut Seed::from_number(1).dice(0), first).unwrap()
}

#[test]
fn a_move_names_one_of_its_three_tiles_and_the_hand_is_filled_again() {
    use Tile::{A, B, C, E, U, V, W};
    let mut game = dealt(Options::default().with_hand(Hand::Three), &[E, U, V, A, B, C, W]);
    let step = |tile| Move { tile, ..bare(1, 0, 0) };
    assert_eq!(game.play(&step(None)), Err(Illegal::TileUnnamed));
    assert_eq!(game.play(&step(Some(A))), Err(Illegal::NotInHand(A)));
    game.play(&step(Some(U))).unwrap();
    let hands = View::from(game.view(Some(Seat(0)))).hands;
    assert_eq!(hands, [[E, V, W].map(Some), [None; 3]]);
}

#[test]
fn the_next_tile_is_seen_while_the_other_moves_and_then_drawn() {
    use Tile::{A, B, E, U};
    let mut game = dealt(Options::default().with_next_tile(true), &[U, E, A, B]);
    assert_eq!(View::from(game.view(Some(Seat(1)))).hands[1], [Some(E)]);
    game.play(&bare(1, 0, 0)).unwrap();
    assert_eq!(game.position().hand(), Some(E));
    assert_eq!(View::from(game.view(Some(Seat(0)))).hands[0], [Some(A)]);
}
