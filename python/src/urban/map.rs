//! A city's map for Python: its walls, lines of sight and routes.

use bastide_urban::{Vec2, map::Ground};
use numpy::{IntoPyArray, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;

use crate::convert::{Scenery, invalid, to_python};

/// A city's map. Points are metres east and north of its south-west corner.
#[pyclass(frozen, module = "bastide.urban")]
pub struct Map(pub bastide_urban::Map);

impl Map {
    fn point(&self, point: [f32; 2]) -> PyResult<Vec2> {
        let (at, extent) = (Vec2::from(point), self.0.grid().extent_m());
        let outside = || invalid(format_args!("{at} is not on the map, which measures {extent} m"));
        (at.cmpge(Vec2::ZERO).all() && at.cmple(extent).all()).then_some(at).ok_or_else(outside)
    }

    fn cells<'py>(
        &self,
        py: Python<'py>,
        is: fn(Ground) -> bool,
    ) -> PyResult<Bound<'py, PyArray2<bool>>> {
        let (grid, size) = (self.0.grid(), self.0.grid().size());
        let cells = Vec::from_iter(grid.grounds().iter().copied().map(is));
        cells.into_pyarray(py).reshape([size.y as usize, size.x as usize])
    }
}

#[pymethods]
impl Map {
    #[new]
    fn new(py: Python<'_>, town: Scenery) -> PyResult<Self> {
        let map = py.detach(|| match &town {
            Scenery::File(file) => bastide_urban::Map::import(file, "own", None),
            Scenery::Named(name) => bastide_urban::Map::named(name),
        });
        map.map(Self).map_err(invalid)
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (self.0.to_bytes(),)
    }

    /// The side of a cell.
    #[getter]
    fn cell_m(&self) -> f32 {
        self.0.grid().cell_m()
    }

    /// For each cell, by row from the south and column from the west, whether it stops a walker.
    fn solid<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        self.cells(py, Ground::is_solid)
    }

    /// For each cell, whether it stops sight.
    fn opaque<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        self.cells(py, Ground::is_opaque)
    }

    /// For each cell, its red, green and blue.
    fn colours<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let (grid, size) = (self.0.grid(), self.0.grid().size());
        let cells = Vec::from_iter(grid.grounds().iter().flat_map(|it| it.colour()));
        cells.into_pyarray(py).reshape([size.y as usize, size.x as usize, 3])
    }

    /// Its name, districts, doors and services, as a dict.
    fn details<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.0.details())
    }

    /// Whether nothing opaque is between two points, however far apart they are.
    fn sees(&self, a: [f32; 2], b: [f32; 2]) -> PyResult<bool> {
        Ok(self.0.grid().sees(self.point(a)?, self.point(b)?))
    }

    /// The corners of the shortest way, the last of which is `goal`, or `None` if there is no way.
    fn route(
        &self,
        py: Python<'_>,
        start: [f32; 2],
        goal: [f32; 2],
    ) -> PyResult<Option<Vec<(f32, f32)>>> {
        let (start, goal) = (self.point(start)?, self.point(goal)?);
        let route = py.detach(|| self.0.network().route(start, goal));
        Ok(route.map(|(corners, _)| corners.into_iter().map(Into::into).collect()))
    }
}
