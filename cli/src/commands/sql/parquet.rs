//! Writes an answer as Parquet, one group of rows at a time.

use std::{io::Write, sync::Arc};

use anyhow::{Context, Result, bail, ensure};
use bastide_store::{Cell, Database, Kind, Rows};
use parquet::{
    basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical},
    column::writer::ColumnWriter,
    data_type::ByteArray,
    file::{properties::WriterProperties, writer::SerializedFileWriter},
    schema::types::Type,
};

use super::values::{self, Stored};

/// The columns' types are chosen from the rows that make about so many bytes, since the file begins with them.
const SAMPLE_BYTES: usize = 16 << 20;
/// About the memory that a group of rows takes before it is written.
const GROUP_BYTES: usize = 48 << 20;

/// About the memory that a row takes.
fn weight(row: &[Cell]) -> usize {
    row.iter().map(|cell| size_of::<Cell>() + cell.text().map_or(0, str::len)).sum()
}

/// A column's values in the group that is being filled. Only the list of its own type has any.
#[derive(Default)]
struct Column {
    name: String,
    /// `None` if it is NULL throughout.
    kind: Option<Kind>,
    /// 1 for each value, and 0 for each NULL.
    levels: Vec<i16>,
    truths: Vec<bool>,
    days: Vec<i32>,
    wholes: Vec<i64>,
    reals: Vec<f64>,
    bytes: Vec<ByteArray>,
}

impl Column {
    fn field(&self) -> Result<Arc<Type>> {
        let (physical, logical) = match self.kind {
            None => (Physical::INT32, Some(LogicalType::Unknown)),
            Some(Kind::Truth) => (Physical::BOOLEAN, None),
            Some(Kind::Day) => (Physical::INT32, Some(LogicalType::Date)),
            Some(Kind::Whole) => (Physical::INT64, None),
            Some(Kind::Time) => {
                (Physical::INT64, Some(LogicalType::timestamp(true, TimeUnit::MICROS)))
            }
            Some(Kind::Real) => (Physical::DOUBLE, None),
            Some(Kind::Text) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            Some(Kind::Json) => (Physical::BYTE_ARRAY, Some(LogicalType::Json)),
            Some(Kind::Bytes) => (Physical::BYTE_ARRAY, None),
        };
        let field = Type::primitive_type_builder(&self.name, physical).with_logical_type(logical);
        Ok(field.with_repetition(Repetition::OPTIONAL).build()?.into())
    }

    fn push(&mut self, cell: &Cell) -> Result<()> {
        self.levels.push((*cell != Cell::Null).into());
        match (cell.text(), self.kind.and_then(|kind| values::read(cell, kind))) {
            (None, _) => {}
            (_, Some(Stored::Truth(it))) => self.truths.push(it),
            (_, Some(Stored::Day(it))) => self.days.push(it),
            (_, Some(Stored::Whole(it))) => self.wholes.push(it),
            (_, Some(Stored::Real(it))) => self.reals.push(it),
            (_, Some(Stored::Bytes(it))) => self.bytes.push(it.into()),
            (Some(text), None) => bail!(
                "the file is incomplete: the column {:?} holds {:?}, which is not of the type of its first rows. \
                 Give it one type, as with CAST(… AS DOUBLE PRECISION) or CAST(… AS TEXT)",
                self.name,
                String::from_iter(text.chars().take(40))
            ),
        }
        Ok(())
    }

    fn write(&mut self, writer: &mut ColumnWriter) -> Result<()> {
        let empty = Self { name: self.name.clone(), kind: self.kind, ..Self::default() };
        let Self { levels, truths, days, wholes, reals, bytes, .. } =
            std::mem::replace(self, empty);
        let levels = Some(&levels[..]);
        match writer {
            ColumnWriter::BoolColumnWriter(it) => it.write_batch(&truths, levels, None),
            ColumnWriter::Int32ColumnWriter(it) => it.write_batch(&days, levels, None),
            ColumnWriter::Int64ColumnWriter(it) => it.write_batch(&wholes, levels, None),
            ColumnWriter::DoubleColumnWriter(it) => it.write_batch(&reals, levels, None),
            ColumnWriter::ByteArrayColumnWriter(it) => it.write_batch(&bytes, levels, None),
            _ => bail!("no column has that type"),
        }?;
        Ok(())
    }
}

/// The first value in a column of the query, however far down.
async fn first_value((database, query): (&Database, &str), name: &str) -> Option<Cell> {
    let (name, query) = (name.replace('"', "\"\""), query.trim_end().trim_end_matches(';'));
    let sql =
        format!("SELECT a.\"{name}\" FROM (\n{query}\n) a WHERE a.\"{name}\" IS NOT NULL LIMIT 1");
    database.query(&sql, async |mut rows| rows.next_cells().await.ok()??.pop()).await.ok()?
}

fn write_group(
    file: &mut SerializedFileWriter<impl Write + Send>,
    columns: &mut [Column],
) -> Result<()> {
    let mut group = file.next_row_group()?;
    for column in columns {
        let mut writer = group.next_column()?.context("the file has too few columns")?;
        column.write(writer.untyped())?;
        writer.close()?;
    }
    Ok(group.close().map(drop)?)
}

/// `source` is where the rows come from.
pub async fn write(
    mut rows: Rows<'_>,
    source: (&Database, &str),
    out: impl Write + Send,
) -> Result<()> {
    ensure!(!rows.columns().is_empty(), "the query gives no columns");
    let (mut sample, mut bytes) = (Vec::new(), 0);
    while bytes < SAMPLE_BYTES
        && let Some(row) = rows.next_cells().await?
    {
        bytes += weight(&row);
        sample.push(row);
    }
    let (has_more, mut columns) = (bytes >= SAMPLE_BYTES, Vec::new());
    for (index, (name, declared)) in
        rows.columns().to_vec().into_iter().zip(rows.kinds().to_vec()).enumerate()
    {
        let mut kind = values::kind(&name, declared, sample.iter().map(|row| &row[index]));
        if kind.is_none() && has_more {
            kind = values::kind(&name, None, first_value(source, &name).await.iter());
        }
        columns.push(Column { name, kind, ..Column::default() });
    }
    let fields = columns.iter().map(Column::field).collect::<Result<_>>()?;
    let schema = Type::group_type_builder("answer").with_fields(fields).build()?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut file = SerializedFileWriter::new(out, schema.into(), properties.into())?;

    let (mut sample, mut bytes) = (sample.into_iter(), 0);
    loop {
        let row = match sample.next() {
            None if has_more => rows.next_cells().await?,
            row => row,
        };
        if let Some(row) = &row {
            columns.iter_mut().zip(row).try_for_each(|(column, cell)| column.push(cell))?;
            bytes += weight(row);
        }
        if bytes >= GROUP_BYTES || (row.is_none() && bytes > 0) {
            write_group(&mut file, &mut columns)?;
            bytes = 0;
        }
        if row.is_none() {
            return Ok(file.close().map(drop)?);
        }
    }
}
