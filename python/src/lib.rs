//! The compiled part of the Python package: the games as arrays, and a client for a policy.
//! `bastide/_core.pyi` gives its types, and the modules beside that are what users call.

mod arrays;
mod carcassonne;
mod convert;
mod episode;
mod matches;
mod motocross;
mod online;
mod real_time;
mod urban;

/// The system's allocator hands a batch's arrays back to the kernel at every step.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _core {
    use bastide_carcassonne::Tile;
    use bastide_motocross::Motocross;
    use bastide_urban::Urban;
    use pyo3::prelude::*;

    use crate::{
        arrays::{Recorded, Table},
        carcassonne,
        convert::{Scenery, invalid, to_python},
        real_time::{self, Arrays},
    };
    #[pymodule_export]
    use crate::{
        carcassonne::Game,
        matches::Matches,
        motocross::centre_line,
        online::{Connection, data_folder},
        urban::{Map, read_scenario},
    };

    type Layout = Vec<(&'static str, usize, &'static [&'static str])>;

    /// The tables of a game's observation, and the length of its mask.
    #[pyfunction]
    fn layout(game: &str) -> PyResult<(Layout, usize)> {
        let shape = match game {
            _ if let Some(layout) = carcassonne::Layout::named(game) => layout.shape(),
            "motocross" => Motocross::SHAPE,
            "urban" => Urban::SHAPE,
            _ => return Err(invalid(format_args!("there is no game {game:?}"))),
        };
        let describe = |it: &Table| (it.name, it.rows, it.columns);
        Ok((shape.tables.iter().map(describe).collect(), shape.mask))
    }

    /// A file's bytes as text.
    #[pyfunction]
    fn decode(bytes: &[u8]) -> String {
        encoding_rs::UTF_8.decode(bytes).0.into()
    }

    /// What is printed on each of Carcassonne's tiles.
    #[pyfunction]
    fn tile_set(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        to_python(py, &Vec::from_iter(Tile::ALL.iter().map(|tile| tile.spec())))
    }

    /// The observations, masks and actions in the `turn` or `tick` lines of one seat's export.
    #[pyfunction]
    fn recorded<'py>(
        py: Python<'py>,
        game: &str,
        options: &str,
        scenery: Option<Scenery>,
        lines: Vec<String>,
    ) -> PyResult<Recorded<'py>> {
        match game {
            _ if let Some(layout) = carcassonne::Layout::named(game) => {
                carcassonne::recorded(py, layout, &lines)
            }
            "motocross" => real_time::recorded::<Motocross>(py, options, scenery, &lines),
            "urban" => real_time::recorded::<Urban>(py, options, scenery, &lines),
            _ => Err(invalid(format_args!("there is no game {game:?}"))),
        }
    }
}
