//! The layout of an observation as a flat array, and writing one.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

/// No number in an observation is further from 0.
pub const BOUND: f32 = 1e6;

/// A part of an observation. The one without a name has the numbers that come only once.
pub struct Table {
    pub name: &'static str,
    pub rows: usize,
    pub columns: &'static [&'static str],
}

/// The sizes of one seat's arrays.
#[derive(Clone, Copy)]
pub struct Shape {
    pub tables: &'static [Table],
    pub mask: usize,
    pub action: usize,
}

impl Shape {
    pub fn values(&self) -> usize {
        self.tables.iter().map(|table| table.rows * table.columns.len()).sum()
    }
}

/// Fills an array of zeros, table by table.
pub struct Writer<'a> {
    tables: &'static [Table],
    rest: &'a mut [f32],
}

impl<'a> Writer<'a> {
    pub fn new(shape: Shape, values: &'a mut [f32]) -> Self {
        Self { tables: shape.tables, rest: values }
    }

    /// Writes the next table. Rows that it has no room for are left out.
    #[inline]
    pub fn table<const N: usize>(&mut self, rows: impl IntoIterator<Item = [f32; N]>) {
        let table = self.tables.split_off_first().expect("the layout has this table");
        assert_eq!(table.columns.len(), N, "the columns of {:?}", table.name);
        let cells = self.rest.split_off_mut(..table.rows * N).expect("the array fits the layout");
        for (cells, row) in cells.as_chunks_mut::<N>().0.iter_mut().zip(rows) {
            *cells = row;
        }
    }
}

pub type Flat<'py, T> = Bound<'py, PyArray1<T>>;
pub type Recorded<'py> = (Flat<'py, f32>, Flat<'py, i8>, Flat<'py, f32>);

/// The observation, mask and action that `write` gives for each line, one after another.
pub fn record<'py>(
    py: Python<'py>,
    shape: Shape,
    lines: &[String],
    write: impl Fn(&str, &mut [f32], &mut [i8], &mut [f32]) -> PyResult<()>,
) -> PyResult<Recorded<'py>> {
    let (count, size) = (lines.len(), shape.values());
    let (mut values, mut masks) = (vec![0.0; count * size], vec![0; count * shape.mask]);
    let mut actions = vec![0.0; count * shape.action];
    for (index, line) in lines.iter().enumerate() {
        let (values, mask) = (row(&mut values, index, size), row(&mut masks, index, shape.mask));
        write(line, values, mask, row(&mut actions, index, shape.action))?;
    }
    Ok((values.into_pyarray(py), masks.into_pyarray(py), actions.into_pyarray(py)))
}

/// Row `index` of a flat table. Unlike `chunks`, it allows a `width` of 0.
pub fn row<T>(cells: &mut [T], index: usize, width: usize) -> &mut [T] {
    &mut cells[index * width..][..width]
}

/// The number in an action, if it is one of `0..count`.
pub fn index(number: f32, count: usize) -> Result<usize, String> {
    let fits = number.fract() == 0.0 && (0.0..count as f32).contains(&number);
    let refusal = || format!("an action is a whole number from 0 to {}, not {number}", count - 1);
    fits.then_some(number as usize).ok_or_else(refusal)
}
