//! `sql`: runs a read-only query, and prints a table, CSV, JSON or Parquet.

mod parquet;
mod values;

use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::{Result, ensure};
use bastide_store::{Cell, Rows, csv};
use serde_json::Value;

use crate::{output, storage::Storage};

/// A table is held in memory to be aligned. The other formats stream, and have no limit.
const TABLE_ROWS: usize = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// One SQL statement
    #[arg(allow_hyphen_values = true)]
    query: String,
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Csv,
    /// An object on a line for each row
    Json,
    /// Columns with their types, for DuckDB or pandas
    Parquet,
}

pub async fn run(args: Args, storage: &Storage) -> Result<()> {
    ensure!(
        !matches!(args.format, Format::Parquet) || !io::stdout().is_terminal(),
        "Parquet is no text; send it to a file, as with `> answer.parquet`"
    );
    let database = storage.database()?;
    let print = async |rows: Rows<'_>| match args.format {
        _ if args.json => json(rows).await,
        Format::Json => json(rows).await,
        Format::Csv => csv(rows).await,
        Format::Parquet => {
            check_names(rows.columns())?;
            parquet::write(rows, (&database, &args.query), io::stdout()).await
        }
        Format::Table => table(rows).await,
    };
    database.query(&args.query, print).await?
}

async fn table(mut rows: Rows<'_>) -> Result<()> {
    let mut all = Vec::new();
    while let Some(row) = rows.next_cells().await? {
        ensure!(
            all.len() < TABLE_ROWS,
            "a table holds {TABLE_ROWS} rows at most; use --format csv, json or parquet"
        );
        all.push(row.into_iter().map(|cell| cell.text().unwrap_or_default().to_owned()));
    }
    output::line(output::table(rows.columns(), all))
}

async fn csv(mut rows: Rows<'_>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout());
    let mut row = Some(rows.columns().iter().cloned().map(Cell::Text).collect::<Vec<_>>());
    while let Some(cells) = row {
        writeln!(out, "{}", csv::line(&cells))?;
        row = rows.next_cells().await?;
    }
    Ok(out.flush()?)
}

fn check_names(columns: &[String]) -> Result<()> {
    for (index, name) in columns.iter().enumerate() {
        ensure!(
            !columns[..index].contains(name),
            "two columns are named {name:?}; rename one with AS"
        );
    }
    Ok(())
}

async fn json(mut rows: Rows<'_>) -> Result<()> {
    let columns = rows.columns().to_vec();
    check_names(&columns)?;
    let mut out = BufWriter::new(io::stdout());
    while let Some(row) = rows.next_cells().await? {
        let pair =
            |(name, cell): (&String, Cell)| format!("{}:{}", Value::from(&**name), cell.to_json());
        let pairs = Vec::from_iter(columns.iter().zip(row).map(pair));
        output::write_json(&mut out, &format_args!("{{{}}}", pairs.join(",")))?;
    }
    Ok(out.flush()?)
}
