//! Small boards whose numbers can be checked by eye.

use bastide_carcassonne::{
    Cell, Draw, Farms, Follower, Illegal,
    Kind::{City, Cloister, Field, Road},
    Move, Options, Point, Position, Tile, View,
};
use bastide_protocol::Seat;

use crate::table::{after, bare, manned};

/// One finished city between three fields: two of seat 0 and one of seat 1.
fn three_farmers(farms: Farms) -> Position {
    after(
        farms,
        &[
            (Tile::G, manned(0, 1, 1, Field, Point::ENE)),
            (Tile::U, manned(1, 0, 0, Field, Point::NNE)),
            (Tile::E, manned(0, 2, 2, Field, Point::NNE)),
        ],
    )
}

/// Each seat has a follower in a city of its own, and both cities face (1, 1).
fn two_cities() -> Vec<(Tile, Move)> {
    vec![(Tile::N, manned(0, 1, 2, City, Point::S)), (Tile::D, manned(1, 0, 0, City, Point::N))]
}

#[test]
fn modern_farms_pay_three_to_each_field_around_a_city() {
    assert_eq!(three_farmers(Farms::Modern).projected()[..2], [6, 3]);
}

#[test]
fn first_edition_farms_pay_four_once_to_the_most_farmers_around_a_city() {
    let position = three_farmers(Farms::FirstEdition);
    assert_eq!(position.projected()[..2], [4, 0]);
    let [scoring] = &position.final_scoring()[..] else { panic!("one city, one scoring") };
    assert_eq!((scoring.kind, scoring.tiles, scoring.cities), (Field, 3, 1));
    assert_eq!((&scoring.seats[..], scoring.followers.len()), (&[Seat(0)][..], 3));
}

#[test]
fn first_edition_farmers_who_tie_are_each_paid_in_full() {
    let moves = [
        (Tile::E, manned(0, 1, 2, Field, Point::NNE)),
        (Tile::U, manned(1, 0, 0, Field, Point::NNE)),
    ];
    assert_eq!(after(Farms::FirstEdition, &moves).projected()[..2], [4, 4]);
}

#[test]
fn an_unfinished_city_pays_no_farmer() {
    for farms in [Farms::Modern, Farms::FirstEdition] {
        let position = after(farms, &[(Tile::G, manned(0, 1, 1, Field, Point::ENE))]);
        assert_eq!(position.projected()[..2], [0, 0]);
    }
}

#[test]
fn without_farms_no_farmer_is_offered_or_accepted() {
    let mut position = after(Farms::Off, &[]);
    position.draw(Tile::U).unwrap();
    assert!(position.legal().iter().filter_map(|step| step.follower).all(|it| it.kind == Road));
    assert_eq!(position.play(&manned(1, 0, 0, Field, Point::NNE)), Err(Illegal::FarmsOff));
}

#[test]
fn seats_that_tie_for_a_city_each_take_all_its_points() {
    let moves = [two_cities(), vec![(Tile::M, bare(1, 1, 3))]].concat();
    let position = after(Farms::Modern, &moves);
    assert_eq!((position.scores(), position.supply()), (&[10, 10][..], &[7, 7][..]));
}

#[test]
fn an_outvoted_follower_goes_home_with_nothing() {
    let third = vec![(Tile::D, manned(2, 0, 0, City, Point::N)), (Tile::N, bare(2, 1, 3))];
    let mut position = after(Farms::Modern, &[two_cities(), third].concat());
    position.draw(Tile::R).unwrap();
    let [scoring] = &position.preview(&bare(1, 1, 2)).unwrap()[..] else { panic!("one city") };
    assert_eq!((&scoring.seats[..], scoring.followers.len()), (&[Seat(0)][..], 3));
    position.play(&bare(1, 1, 2)).unwrap();
    assert_eq!((position.scores(), position.supply()), (&[12, 0][..], &[7, 7][..]));
}

#[test]
fn a_tile_that_fits_nowhere_leaves_the_game_and_the_same_seat_draws_again() {
    let mut position = after(Farms::Modern, &[(Tile::E, bare(0, 1, 2))]);
    assert_eq!(position.draw(Tile::C), Ok(Draw::Discarded));
    assert_eq!((position.turn(), position.hand()), (Seat(1), None));
    assert_eq!((position.discarded(), position.tiles_left()), (&[Tile::C][..], 69));
    assert_eq!(position.draw(Tile::C), Err(Illegal::NoneLeft(Tile::C)));
    assert_eq!(position.draw(Tile::U), Ok(Draw::Held));
}

#[test]
fn a_refusal_names_the_rule_that_was_broken() {
    let mut position = after(Farms::Modern, &[(Tile::U, manned(1, 0, 0, Road, Point::E))]);
    assert_eq!(position.play(&bare(2, 0, 0)), Err(Illegal::HandEmpty));
    assert_eq!(position.finish(), Err(Illegal::NotOver));
    position.draw(Tile::U).unwrap();
    assert_eq!(position.draw(Tile::U), Err(Illegal::HandFull));
    let cloister = Some(Follower::new(Cloister, None));
    for (step, why) in [
        (bare(2, 0, 4), "the rotation is 0 to 3 quarter turns, not 4"),
        (bare(1, 0, 0), "(1, 0) already holds a tile"),
        (bare(2, 1, 0), "(2, 1) shares no edge with a tile"),
        (bare(2, 0, 1), "the field on the tile's W edge does not match its neighbour"),
        (manned(2, 0, 0, Road, Point::E), "that road already holds a follower"),
        (manned(2, 0, 0, Road, Point::N), "the tile, once turned, has no road at N"),
        (Move { follower: cloister, ..bare(2, 0, 0) }, "the tile has no cloister"),
    ] {
        assert_eq!(position.play(&step).unwrap_err().to_string(), why);
    }
}

#[test]
fn a_game_takes_two_to_six_players() {
    let allowed = (0..9).filter(|&players| Position::new(players, Options::default()).is_ok());
    assert_eq!(Vec::from_iter(allowed), [2, 3, 4, 5, 6]);
}

#[test]
fn a_view_that_its_own_tiles_contradict_is_refused() {
    let honest = View::from(three_farmers(Farms::Modern));
    let lies: [fn(&mut View); 6] = [
        |view| view.scores[0] += 1,
        |view| view.board[1].rot = 0,
        |view| view.followers.clear(),
        |view| view.projected = Some(view.scores.clone()),
        |view| view.discarded.push(Tile::U),
        |view| view.dead_cells.push(Cell { x: 2, y: 0 }),
    ];
    for lie in lies {
        let mut view = honest.clone();
        lie(&mut view);
        assert!(Position::try_from(view.clone()).is_err(), "{view:?}");
    }
}

#[test]
fn the_aids_can_be_left_out_of_the_view() {
    let view = |aids| View::from(Position::new(2, Options::default().with_aids(aids)).unwrap());
    assert_eq!(view(true).remaining.values().sum::<u32>(), 71);
    assert!(view(false).remaining.is_empty());
    assert_eq!([true, false].map(|aids| view(aids).projected), [Some(vec![0, 0]), None]);
}

#[test]
fn the_view_counts_an_unfinished_road_as_if_the_game_ended_now() {
    let position = after(Farms::Modern, &[(Tile::U, manned(1, 0, 0, Road, Point::E))]);
    let json = serde_json::to_value(&position).unwrap();
    assert_eq!([&json["scores"], &json["projected"]].map(|it| it.to_string()), ["[0,0]", "[2,0]"]);
}
