//! CSV files as spreadsheets save them.

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The header is looked for in this many lines from the top.
const TITLE_LINES: usize = 100;

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    reader.from_reader(text.as_bytes())
}

fn column(header: &StringRecord, name: &str) -> Option<usize> {
    header.iter().position(|it| it.trim_matches(['"', '\u{feff}']).eq_ignore_ascii_case(name))
}

/// Gives `row` the cells of each row under the header, in the order of `names`. The header tells the
/// separator, and may have more columns, or lack the `optional` ones. What is above it, empty rows
/// and repeats of it are passed over. An error names its line.
pub fn read<const N: usize>(
    text: &str,
    names: [&str; N],
    optional: &[&str],
    mut row: impl FnMut([&str; N]) -> Result<()>,
) -> Result<()> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let required: Vec<_> = names.into_iter().filter(|name| !optional.contains(name)).collect();
    let is_header = |row: &StringRecord| required.iter().all(|name| column(row, name).is_some());
    let header_in = |line: &str| {
        let read = |separator| Some((reader(line, separator).records().next()?.ok()?, separator));
        SEPARATORS.into_iter().filter_map(read).find(|(row, _)| is_header(row))
    };
    let (mut lines, mut skipped) = (text.split_inclusive('\n').zip(1u64..).take(TITLE_LINES), 0);
    let found = lines.find_map(|(line, number)| {
        skipped += line.len();
        Some((header_in(line)?, number))
    });
    let ((header, separator), above) = found.with_context(|| {
        let names = required.join(", ");
        format!("none of its first {TITLE_LINES} lines is a header with the columns {names}")
    })?;
    let columns = names.map(|name| column(&header, name));
    for name in names {
        let count = header.iter().filter(|it| it.eq_ignore_ascii_case(name)).count();
        ensure!(count <= 1, "line {above}: {count} columns are named {name}");
    }
    let width = header
        .iter()
        .collect::<Vec<_>>()
        .iter()
        .rposition(|it| !it.is_empty())
        .map_or(0, |it| it + 1);
    let (body, mut record) = (&text[skipped..], StringRecord::new());
    let mut records = reader(body, separator);
    while records.read_record(&mut record)? {
        let [from, to] = [record.position(), Some(records.position())]
            .map(|it| it.map_or(0, csv::Position::byte) as usize);
        let raw = body[from..to].trim_start_matches('\n');
        let line = above
            + record.position().map_or(0, csv::Position::line)
            + (to - from - raw.len()) as u64;
        if record.iter().all(str::is_empty) || is_header(&record) {
            continue;
        } else if raw.matches('"').count() % 2 == 1 && raw.trim_end().contains('\n') {
            bail!("line {line}: a quote is never closed");
        } else if record.iter().skip(width).any(|cell| !cell.is_empty()) {
            bail!("line {line} has more cells than the header has columns");
        } else if let Some(name) =
            required.iter().find(|name| column(&header, name) >= Some(record.len()))
        {
            bail!("line {line} has no cell for {name}");
        }
        let cells = columns.map(|column| column.and_then(|at| record.get(at)).unwrap_or_default());
        row(cells).with_context(|| format!("line {line}"))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Result<Vec<String>, String> {
        let mut rows = Vec::new();
        let read = read(text, ["a", "b", "c"], &["b"], |cells| {
            ensure!(cells[0] != "bad", "it is bad");
            rows.push(cells.join("/"));
            Ok(())
        });
        read.map(|()| rows).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn a_spreadsheets_file_reads_as_a_clean_one() {
        for saved in [
            "a,b,c\n1,2,3 4\n",
            "sep=;\r\nA title, with a \"\r\n;;\r\nC;B;A;\r\n\r\n3 4;2;1;\r\n;;;\r\n",
            "\"a\"\t\"b\"\t\"c\"\tnote\r 1 \t2\t\"3 4\"\t\"two\rlines\"",
            "a|b|c\na|b|c\n1|2|3 4",
        ] {
            assert_eq!(rows(saved).unwrap(), ["1/2/3 4"], "{saved:?}");
        }
        assert_eq!(rows("a,c\n1,3").unwrap(), ["1//3"]);
    }

    #[test]
    fn what_would_be_misread_is_refused_by_its_line() {
        for (text, cause) in [
            ("a,b\n1,2", "a header with the columns a, c"),
            ("title\na,c\n1,2\n\n\nbad,3", "line 6: it is bad"),
            ("a,c\n1,\"2\n3,4\n", "line 2: a quote is never closed"),
            ("a,c,,\n1,2,3,4\n", "line 2 has more cells"),
            ("a,c\n1,2\nA footnote", "line 3 has no cell for c"),
            ("a,c,C\n1,2,3", "line 1: 2 columns are named c"),
        ] {
            let error = rows(text).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
