//! A position as arrays.

use bastide_carcassonne::{Expansion, Farms, Goods, Kind, Move, Piece, Position, Tile};
use bastide_protocol::Seat;
use pyo3::prelude::*;
use serde::Deserialize;

use super::{Layout, actions::spot};
use crate::{
    arrays::{Recorded, Writer, record},
    convert::{from_json, invalid},
};

fn code(kind: Kind) -> f32 {
    f32::from(kind as u8 + 1)
}

/// Writes what `seat` sees into arrays of zeros. Seats are counted from it.
pub fn write(layout: Layout, position: &Position, seat: Seat, values: &mut [f32], mask: &mut [i8]) {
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
    let mut out = Writer::new(layout.shape(), values);
    out.table([[players as f32, turn, farms, left, tile, north, east, south, west]]);
    let seats = (0..players).map(|later| ((seat.0 + later) % players) as usize);
    out.table(
        seats.clone().map(|it| [1.0, position.scores()[it] as f32, position.supply()[it].into()]),
    );
    out.table(Tile::ALL.iter().map(|&tile| [position.left(tile) as f32]));
    out.table(position.tiles().map(|(it, stands)| {
        let [north, east, south, west] = it.tile.edges(it.rot).map(code);
        let standing = it.seat.zip(it.follower).filter(|_| stands);
        let [owner, kind, at] = standing.map_or([0.0; 3], |(owner, follower)| {
            [1.0 + relative(owner), code(follower.kind), spot(follower) as f32]
        });
        let [x, y] = [it.x as f32, it.y as f32];
        [letter(it.tile), x, y, it.rot.into(), north, east, south, west, owner, kind, at]
    }));
    out.table(position.gaps().map(|gap| {
        let [north, east, south, west] =
            gap.edges().map(|edge| edge.map_or(0, |it| it as u8 + 1).into());
        [1.0, gap.cell().x as f32, gap.cell().y as f32, north, east, south, west]
    }));
    if layout == Layout::Extended {
        let [river, inns, traders, abbot] =
            Expansion::ALL.map(|set| position.options().expansions.has(set));
        out.table([[river, inns, traders, abbot, position.is_extra_turn()].map(f32::from)]);
        out.table(seats.map(|it| {
            let [_, big, abbot, builder, pig] = Piece::ALL.map(|piece| position.stock(piece)[it]);
            let [wine, grain, cloth] = Goods::ALL.map(|goods| position.tokens(goods)[it]);
            let held = position.held(Seat(it as u32)) as u8;
            [big, abbot, builder, pig, wine, grain, cloth, held].map(f32::from)
        }));
        out.table(position.secret_tiles(seat).map(|tile| {
            let [north, east, south, west] = tile.edges(0).map(code);
            [letter(tile), north, east, south, west]
        }));
    }
    if position.turn() == seat {
        layout.each_legal(position, |action| mask[action] = 1);
    }
}

pub fn recorded<'py>(py: Python<'py>, layout: Layout, lines: &[String]) -> PyResult<Recorded<'py>> {
    #[derive(Deserialize)]
    struct Turn {
        view: Position,
        command: Move,
    }
    record(py, layout.shape(), lines, |line, values, mask, chosen| {
        let Turn { view, command } = from_json(line)?;
        if layout == Layout::Base && !view.options().is_base_game() {
            return Err(invalid("a turn has other options than its `start`"));
        }
        write(layout, &view, view.turn(), values, mask);
        chosen[0] = layout.action(&view, &command).map_err(invalid)? as f32;
        Ok(())
    })
}
