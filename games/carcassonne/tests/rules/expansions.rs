//! Each rule of the expansions on a small board, and the words with which a breach of it is refused.

use bastide_carcassonne::{
    Draw, Expansions, Follower, Goods, Illegal,
    Kind::{self, City, Cloister, Field, Garden, Road},
    Move, Options,
    Piece::{self, Abbot, Big, Builder, Pig},
    Point::{self, E, N, NNE, S, W},
    Position, Tile,
};
use bastide_protocol::{Seat, Seed};

use crate::table::{bare, manned, played};

fn with(sets: &str, moves: &[(Tile, Move)]) -> Position {
    played(Options::default().with_expansions(sets.parse().unwrap()), moves)
}

fn put(placement: Move, piece: Piece, kind: Kind, at: Option<Point>) -> Move {
    Move { follower: Some(Follower { kind, at, piece }), ..placement }
}

fn recall(placement: Move) -> Move {
    Move { recall: true, ..placement }
}

#[track_caller]
fn refuses(position: &Position, tile: Tile, step: Move, why: &str) {
    let mut position = position.clone();
    assert_eq!(position.draw(tile), Ok(Draw::Held));
    assert_eq!(position.play(&step).unwrap_err().to_string(), why);
}

#[test]
fn the_sets_add_their_tiles() {
    let size = |sets: &str| Options::default().with_expansions(sets.parse().unwrap()).deck_size();
    assert_eq!(
        ["none", "river", "inns", "traders", "abbot", "all"].map(size),
        [71, 83, 89, 95, 71, 125]
    );
    assert!("river,dragon".parse::<Expansions>().unwrap_err().to_string().contains("\"dragon\""));
}

#[test]
fn what_a_set_brings_is_refused_without_it() {
    let mut base = with("none", &[]);
    assert_eq!(
        base.draw(Tile::IC01).unwrap_err().to_string(),
        "tile IC01 needs the expansion `inns`, which is not in play"
    );
    let big = put(bare(1, 0, 0), Big, Road, Some(E));
    refuses(
        &base,
        Tile::U,
        big,
        "the big follower needs the expansion `inns`, which is not in play",
    );
    refuses(
        &base,
        Tile::U,
        recall(bare(1, 0, 0)),
        "the abbot needs the expansion `abbot`, which is not in play",
    );
}

#[test]
fn the_river_comes_first_goes_on_from_its_end_and_never_turns_back() {
    let mut river = with("river", &[(Tile::RV09, bare(1, 0, 0))]);
    assert_eq!(river.draw(Tile::U), Err(Illegal::RiverFirst(Tile::U)));
    assert_eq!(river.draw(Tile::RV11), Err(Illegal::LakeLast));
    refuses(&river, Tile::RV06, bare(0, 1, 0), "a river tile must continue the river");
    refuses(&river, Tile::RV06, bare(1, -1, 0), "a river tile must continue the river");
    refuses(
        &river,
        Tile::RV10,
        bare(1, -1, 1),
        "the river may not bend the same way twice in a row",
    );
    refuses(&river, Tile::RV06, manned(1, -1, 1, Kind::River, N), "no piece may go on the river");
}

#[test]
fn a_river_tile_that_has_no_place_is_discarded() {
    let found = (0..2000).find_map(|seed| {
        let mut position = with("river", &[]);
        position.play_out(&mut Seed::from_number(seed).dice(0)).unwrap();
        position.discarded().iter().any(|tile| tile.is_river()).then_some(position)
    });
    let end = found.expect("the river meets itself now and then");
    assert_eq!(end.tiles().count() + end.discarded().len(), 84);
}

#[test]
fn an_inn_pays_double_or_nothing() {
    let road = [(Tile::IC14, manned(-1, 0, 0, Road, E)), (Tile::W, bare(1, 0, 0))];
    assert_eq!(with("inns", &road[..1]).projected()[..2], [0, 0]);
    assert_eq!(with("inns", &road).scores(), [6, 0]);
}

#[test]
fn the_big_follower_outvotes_an_ordinary_one() {
    let moves = [
        (Tile::N, manned(0, 1, 2, City, S)),
        (Tile::D, put(bare(1, 0, 0), Big, City, Some(N))),
        (Tile::M, bare(1, 1, 3)),
    ];
    assert_eq!(with("inns", &moves).scores(), [0, 10]);
    let position = with("inns", &[moves[0], moves[1], (Tile::U, bare(-1, 0, 0))]);
    refuses(
        &position,
        Tile::U,
        put(bare(2, 0, 0), Big, Road, Some(E)),
        "the big follower is already on the board",
    );
}

#[test]
fn the_builder_and_the_pig_need_a_follower_of_their_own() {
    let position =
        with("traders", &[(Tile::W, manned(-1, 0, 0, Road, E)), (Tile::B, bare(0, -1, 0))]);
    let refuses = |tile, piece, kind, at, why| {
        refuses(&position, tile, put(bare(1, 0, 0), piece, kind, Some(at)), why)
    };
    refuses(
        Tile::D,
        Builder,
        City,
        N,
        "the builder may only go on a city that holds one of the player's own followers",
    );
    refuses(
        Tile::U,
        Pig,
        Field,
        NNE,
        "the pig may only go on a field that holds one of the player's own followers",
    );
    refuses(Tile::U, Builder, Field, NNE, "the builder may only go on a city or a road");
    refuses(Tile::U, Pig, Road, E, "the pig may only go on a field");
    refuses(Tile::W, Builder, Road, W, "the builder may not go on a road that this tile completes");
}

#[test]
fn the_builder_earns_one_extra_turn_and_no_second() {
    let moves = [
        (Tile::U, manned(1, 0, 0, Road, E)),
        (Tile::B, bare(0, -1, 0)),
        (Tile::U, put(bare(2, 0, 0), Builder, Road, Some(E))),
        (Tile::B, bare(1, -1, 0)),
        (Tile::U, bare(3, 0, 0)),
        (Tile::U, bare(4, 0, 0)),
    ];
    let next = |count| with("traders", &moves[..count]).turn();
    assert_eq!([3, 5, 6].map(next), [Seat(1), Seat(0), Seat(1)]);
}

#[test]
fn goods_go_to_whoever_closes_the_city() {
    let position =
        with("traders", &[(Tile::TB15, manned(0, 1, 1, City, N)), (Tile::E, bare(0, 2, 2))]);
    assert_eq!((position.tokens(Goods::Wine), position.scores()), (&[0, 1][..], &[6, 0][..]));
    assert_eq!(position.projected()[..2], [6, 10]);
}

#[test]
fn the_abbot_alone_takes_a_garden_and_is_recalled_for_what_lies_around() {
    let (start, south) = (with("abbot", &[]), bare(0, -1, 0));
    refuses(
        &start,
        Tile::UG,
        put(south, Piece::Follower, Garden, None),
        "only the abbot may go on a garden",
    );
    refuses(
        &start,
        Tile::UG,
        put(south, Abbot, Road, Some(E)),
        "the abbot may only go on a cloister or a garden",
    );
    refuses(&start, Tile::UG, recall(south), "the player has no abbot on the board to recall");

    let mut moves = vec![(Tile::UG, put(south, Abbot, Garden, None)), (Tile::U, bare(1, 0, 0))];
    let both = recall(manned(-1, 0, 0, Road, E));
    refuses(
        &with("abbot", &moves),
        Tile::U,
        both,
        "a move may place a piece or recall the abbot, but not both",
    );
    moves.push((Tile::U, recall(bare(-1, 0, 0))));
    let position = with("abbot", &moves);
    assert_eq!((position.scores(), position.stock(Abbot)), (&[4, 0][..], &[1, 1][..]));
}

#[test]
fn an_abbot_is_not_recalled_by_the_tile_that_surrounds_it() {
    let around = [(1, 0), (-1, 0), (-1, -2), (0, -2)].map(|(x, y)| (Tile::U, bare(x, y, 0)));
    let mut moves = vec![(Tile::B, put(bare(0, -1, 0), Abbot, Cloister, None))];
    moves.extend([1, -1].map(|x| (Tile::B, bare(x, -1, 0))));
    moves.extend(around.into_iter().chain([(Tile::U, bare(2, 0, 0))]));
    let why = "this tile surrounds the abbot, which then scores by itself and cannot be recalled";
    refuses(&with("abbot", &moves), Tile::U, recall(bare(1, -2, 0)), why);
}

/// Stored matches and outside checkers depend on this order, which docs/carcassonne-expansions.md derives.
#[test]
fn a_seed_always_deals_the_same_deck() {
    let deck = with("all", &[]).deal(&mut Seed::from_number(1).dice(0));
    let top = Vec::from_iter(deck[..24].iter().map(Tile::to_string)).join(" ");
    assert_eq!(
        top,
        "RV10 RV05 RV08 RV07 RV06 RV03 RV06 RV04 RV09 RV02 RV11 U J TB08 TB21 B TB02 U IC12 TB15 P TB23 UG NG"
    );
}
