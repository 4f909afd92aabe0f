//! Reads CSV files as spreadsheets save them.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is looked for in this many lines from the top.
pub(crate) const TITLE_LINES: usize = 100;

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    reader.from_reader(text.as_bytes())
}

/// A cell without the spaces and invisible characters at its ends. After `, ` a cell's quotes are
/// still on it.
fn trimmed(cell: &str) -> &str {
    let text =
        cell.trim_matches(|it: char| it.is_whitespace() || "\0\u{feff}\u{200b}".contains(it));
    let inside = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    inside.filter(|it| !it.contains('"')).map_or(text, str::trim)
}

/// A table whose header has been found.
pub(crate) struct CsvTable<'a> {
    /// Up to the last that is not empty.
    pub headings: Vec<String>,
    /// The line of the header, counted from 1.
    pub header_line: u64,
    text: Cow<'a, str>,
    body_start: usize,
    separator: u8,
}

/// A row under the header.
pub(crate) struct Row<'a> {
    /// The line on which it begins.
    pub line: u64,
    record: &'a StringRecord,
}

impl<'a> Row<'a> {
    /// Empty if the row ends before this column.
    pub fn cell(&self, column: usize) -> &'a str {
        self.record.get(column).map_or("", trimmed)
    }

    fn cells(&self) -> impl Iterator<Item = &'a str> {
        self.record.iter().map(trimmed)
    }
}

impl<'a> CsvTable<'a> {
    /// Finds the first line that `is_header` under one of the separators.
    pub fn open(text: &'a str, is_header: impl Fn(&[String]) -> bool) -> Option<Self> {
        let text = match text.contains('\r') {
            true => Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")),
            false => Cow::Borrowed(text),
        };
        let header_in = |line: &str, separator| {
            let record = reader(line, separator).records().next()?.ok()?;
            let heading = |cell| trimmed(cell).trim_matches('"').to_string();
            let mut headings: Vec<_> = record.iter().map(heading).collect();
            headings.truncate(headings.iter().rposition(|it| !it.is_empty())? + 1);
            is_header(&headings).then_some((headings, separator))
        };
        let mut body_start = 0;
        let ((headings, separator), header_line) =
            text.split_inclusive('\n').zip(1..).take(TITLE_LINES).find_map(|(line, number)| {
                body_start += line.len();
                Some((SEPARATORS.into_iter().find_map(|it| header_in(line, it))?, number))
            })?;
        Some(Self { headings, header_line, text, body_start, separator })
    }

    /// The column with this heading, in any letter case. Two of them are an error.
    pub fn column(&self, name: &str) -> Result<Option<usize>> {
        let is_named = |&at: &usize| self.headings[at].eq_ignore_ascii_case(name);
        let found: Vec<_> = (0..self.headings.len()).filter(is_named).collect();
        let (line, count) = (self.header_line, found.len());
        ensure!(count <= 1, "line {line}: {count} columns are named {name}");
        Ok(found.first().copied())
    }

    /// Gives `each` the rows, which must reach the `required` columns. Empty rows and repeats of the
    /// header are passed over. An error names its line.
    pub fn rows(&self, required: &[usize], mut each: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let (body, mut record) = (&self.text[self.body_start..], StringRecord::new());
        let mut records = reader(body, self.separator);
        let is_heading = |cell: &str, at: usize| cell.eq_ignore_ascii_case(&self.headings[at]);
        while records.read_record(&mut record)? {
            let [from, to] = [record.position(), Some(records.position())]
                .map(|it| it.map_or(0, csv::Position::byte) as usize);
            let raw = body[from..to].trim_start_matches('\n');
            let line = self.header_line
                + record.position().map_or(0, csv::Position::line)
                + (to - from - raw.len()) as u64;
            let row = Row { line, record: &record };
            if row.cells().all(str::is_empty) {
                continue;
            } else if required.iter().all(|&at| row.cells().any(|cell| is_heading(cell, at))) {
                ensure!(
                    required.iter().all(|&at| is_heading(row.cell(at), at)),
                    "line {line} is a header with its columns in another order"
                );
                continue;
            } else if raw.trim_end().contains('\n') && raw.matches('"').count() % 2 == 1 {
                bail!("line {line}: a quote is never closed");
            } else if record.iter().skip(self.headings.len()).any(|it| !trimmed(it).is_empty()) {
                bail!("line {line} has more cells than the header has columns");
            } else if let Some(&at) = required.iter().find(|&&at| at >= record.len()) {
                bail!("line {line} has no cell for {}", self.headings[at]);
            }
            each(&row).with_context(|| format!("line {line}"))?;
        }
        Ok(())
    }
}

/// Gives `each` the line of each row under the header, and its cells in the order of `names`. The
/// header may have more columns, or lack the `optional` ones.
pub fn read<const N: usize>(
    text: &str,
    names: [&str; N],
    optional: &[&str],
    mut each: impl FnMut(u64, [&str; N]) -> Result<()>,
) -> Result<()> {
    let needed: Vec<_> = names.into_iter().filter(|name| !optional.contains(name)).collect();
    let is_header = |headings: &[String]| {
        needed.iter().all(|name| headings.iter().any(|it| it.eq_ignore_ascii_case(name)))
    };
    let table = CsvTable::open(text, is_header).with_context(|| {
        let names = needed.join(", ");
        format!("none of its first {TITLE_LINES} lines is a header with the columns {names}")
    })?;
    let (mut columns, mut required) = ([None; N], Vec::new());
    for (column, name) in columns.iter_mut().zip(names) {
        *column = table.column(name)?;
        required.extend(column.filter(|_| needed.contains(&name)));
    }
    table.rows(&required, |row| each(row.line, columns.map(|it| it.map_or("", |at| row.cell(at)))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Result<Vec<String>, String> {
        let mut rows = Vec::new();
        let read = read(text, ["a", "b", "c"], &["b"], |_, cells| {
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
            ("a,c\n1,2\nc,a\n3,4", "line 3 is a header with its columns in another order"),
            ("a,c,C\n1,2,3", "line 1: 2 columns are named c"),
        ] {
            let error = rows(text).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
