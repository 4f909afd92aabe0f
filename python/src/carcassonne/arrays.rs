//! A position as arrays, and moves as numbers.
//!
//! An action is `(gap * 4 + rot) * 14 + spot`, where `gap` is a row of the observation's `gaps`.

use bastide_carcassonne::{Cell, Farms, Follower, Kind, MAX_PLAYERS, Move, Point, Position, Tile};
use bastide_protocol::Seat;
use pyo3::prelude::*;
use serde::Deserialize;

use crate::{
    arrays::{Recorded, Shape, Table, Writer, index, record},
    convert::{from_json, invalid},
};

const TILES: usize = 72;
/// Four around the start tile, and at most two more for each tile after it.
const GAPS: usize = 2 * TILES + 2;
/// No follower, the twelve points of the rim, and the cloister.
const SPOTS: usize = 14;
const CLOISTER: usize = SPOTS - 1;

pub const SHAPE: Shape = Shape {
    tables: &[
        Table {
            name: "",
            rows: 1,
            columns: &[
                "players",
                "turn",
                "farms",
                "tiles_left",
                "tile",
                "north",
                "east",
                "south",
                "west",
            ],
        },
        Table { name: "seats", rows: MAX_PLAYERS, columns: &["present", "score", "supply"] },
        Table { name: "deck", rows: Tile::ALL.len(), columns: &["left"] },
        Table {
            name: "tiles",
            rows: TILES,
            columns: &[
                "tile", "x", "y", "rot", "north", "east", "south", "west", "owner", "kind", "spot",
            ],
        },
        Table {
            name: "gaps",
            rows: GAPS,
            columns: &["present", "x", "y", "north", "east", "south", "west"],
        },
    ],
    mask: GAPS * 4 * SPOTS,
    action: 1,
};

fn spot(follower: Option<Follower>) -> usize {
    follower.map_or(0, |it| it.at.map_or(CLOISTER, |point| 1 + point as usize))
}

fn code(kind: Kind) -> f32 {
    f32::from(kind as u8 + 1)
}

fn number(gap: usize, step: &Move) -> usize {
    (gap * 4 + usize::from(step.rot)) * SPOTS + spot(step.follower)
}

/// Visits the actions of the legal moves, in the rules' order.
pub fn each_legal(position: &Position, mut visit: impl FnMut(usize)) {
    position.each_legal(|gap, step| visit(number(gap, &step)));
}

/// The action of a legal move in any spelling.
pub fn action(position: &Position, step: &Move) -> Result<usize, String> {
    let step = position.usual_spelling(step).map_err(|why| why.to_string())?;
    let gap = position.gaps().position(|gap| gap.cell() == step.cell());
    Ok(number(gap.expect("a legal move fills a gap"), &step))
}

/// The move that an action names. It may break the rules.
pub fn step(position: &Position, action: f32) -> Result<Move, String> {
    let action = index(action, SHAPE.mask)?;
    let (gap, rot, spot) = (action / SPOTS / 4, (action / SPOTS % 4) as u8, action % SPOTS);
    let tile = position.hand().ok_or("the game is over")?;
    let no_gap = || format!("action {action} is for gap {gap}, and the board has fewer");
    let Cell { x, y } = position.gaps().nth(gap).ok_or_else(no_gap)?.cell();
    let follower = match spot {
        0 => None,
        CLOISTER => Some(Follower { kind: Kind::Cloister, at: None }),
        _ => {
            let point = Point::ALL[spot - 1];
            let kind = if point.is_edge() { tile.edges(rot)[(spot - 1) / 3] } else { Kind::Field };
            Some(Follower { kind, at: Some(point) })
        }
    };
    Ok(Move { x, y, rot, follower })
}

/// Writes what `seat` sees into arrays of zeros. Seats are counted from it.
pub fn write(position: &Position, seat: Seat, values: &mut [f32], mask: &mut [i8]) {
    let (players, hand) = (position.players(), position.hand());
    let relative = |other: Seat| ((other.0 + players - seat.0) % players) as f32;
    let letter = |tile: Tile| f32::from(tile as u8 + 1);
    let farms = match position.options().farms {
        Farms::Off => 0.0,
        Farms::FirstEdition => 2.0,
        _ => 1.0,
    };
    let [north, east, south, west] = hand.map_or([0.0; 4], |tile| tile.edges(0).map(code));
    let (turn, left, tile) =
        (relative(position.turn()), position.tiles_left() as f32, hand.map_or(0.0, letter));
    let mut out = Writer::new(SHAPE, values);
    out.table([[players as f32, turn, farms, left, tile, north, east, south, west]]);
    let seats = (0..players).map(|later| ((seat.0 + later) % players) as usize);
    out.table(seats.map(|it| [1.0, position.scores()[it] as f32, position.supply()[it].into()]));
    out.table(Tile::ALL.iter().map(|&tile| [position.left(tile) as f32]));
    out.table(position.tiles().map(|(it, stands)| {
        let [north, east, south, west] = it.tile.edges(it.rot).map(code);
        let standing = it.seat.zip(it.follower).filter(|_| stands);
        let [owner, kind, at] = standing.map_or([0.0; 3], |(owner, follower)| {
            [1.0 + relative(owner), code(follower.kind), spot(Some(follower)) as f32]
        });
        let [x, y] = [it.x as f32, it.y as f32];
        [letter(it.tile), x, y, it.rot.into(), north, east, south, west, owner, kind, at]
    }));
    out.table(position.gaps().map(|gap| {
        let [north, east, south, west] =
            gap.edges().map(|edge| edge.map_or(0, |it| it as u8 + 1).into());
        [1.0, gap.cell().x as f32, gap.cell().y as f32, north, east, south, west]
    }));
    if position.turn() == seat {
        each_legal(position, |action| mask[action] = 1);
    }
}

pub fn recorded<'py>(py: Python<'py>, lines: &[String]) -> PyResult<Recorded<'py>> {
    #[derive(Deserialize)]
    struct Turn {
        view: Position,
        command: Move,
    }
    record(py, SHAPE, lines, |line, values, mask, chosen| {
        let Turn { view, command } = from_json(line)?;
        write(&view, view.turn(), values, mask);
        chosen[0] = action(&view, &command).map_err(invalid)? as f32;
        Ok(())
    })
}
