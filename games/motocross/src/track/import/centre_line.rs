//! Reads the points of a centre line from a table.

use super::{quoted, text};

const BYTES: usize = 4 * 1024 * 1024;
const POINTS: usize = 20_000;
/// The rarest in numbers and titles first, since the first wins a tie.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b',', b' '];
const NAMES: [&[&str]; 2] = [
    &["x", "e", "east", "easting", "lon", "lng", "longitude"],
    &["y", "n", "north", "northing", "lat", "latitude"],
];

/// A row that is not empty.
struct Row {
    line: u64,
    fields: Vec<String>,
}

fn number(field: &str) -> Option<f64> {
    field.replace(',', ".").replace('−', "-").parse().ok().filter(|it: &f64| it.is_finite())
}

impl Row {
    /// The columns that hold numbers.
    fn numeric(&self) -> Vec<usize> {
        (0..self.fields.len()).filter(|&it| number(&self.fields[it]).is_some()).collect()
    }

    /// The columns of x and y, if this row names them, as in "X (m)" or "point_y".
    fn named(&self) -> Option<[usize; 2]> {
        let column = |names: &[&str]| {
            let whole = |field: &String| field.eq_ignore_ascii_case(names[0]);
            let in_part = |field: &String| {
                let mut words = field.split(|it: char| !it.is_alphabetic());
                words.any(|word| names.iter().any(|it| it.eq_ignore_ascii_case(word)))
            };
            self.fields.iter().position(whole).or_else(|| self.fields.iter().position(in_part))
        };
        Some([column(NAMES[0])?, column(NAMES[1])?]).filter(|[x, y]| x != y)
    }

    fn value(&self, column: usize) -> Result<f64, String> {
        let field = self.fields.get(column).map_or("", String::as_str);
        number(field)
            .ok_or_else(|| format!("line {}: {} is not a number", self.line, quoted(field)))
    }
}

fn rows(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let row = |record: csv::StringRecord| {
        let fields = record.iter().filter(|it| separator != b' ' || !it.is_empty());
        let fields = fields.map(|it| it.trim_matches('"').to_owned()).collect();
        Row { line: record.position().map_or(0, csv::Position::line), fields }
    };
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let is_remark = |row: &Row| row.fields[0].starts_with('#') && row.named().is_none();
    let rows = records.map(row).filter(|row| row.fields.iter().any(|it| !it.is_empty()));
    rows.filter(|row| !is_remark(row)).collect()
}

/// The points, as x and y. What stands above the header or the first row of numbers is a title.
pub(super) fn read(bytes: &[u8]) -> Result<Vec<[f64; 2]>, String> {
    if bytes.len() > BYTES {
        return Err(format!("it is larger than {BYTES} bytes"));
    }
    let text = text(bytes);
    let is_point = |row: &&Row| row.numeric().len() >= 2;
    let tables = SEPARATORS.into_iter().rev().map(|separator| rows(&text, separator));
    let table = tables.max_by_key(|rows| rows.iter().filter(is_point).count()).unwrap_or_default();
    let first = table.iter().position(|row| is_point(&row));
    let first = first.ok_or("it has no row with two numbers, x and y")?;
    let header = (0..first).rev().find_map(|index| Some((index, table[index].named()?)));
    let (body, [x, y]) = match header {
        Some((index, columns)) => (&table[index + 1..], columns),
        None => {
            // A row with one number just above the rest is a mistyped point, and no title.
            let mistyped = |row: &Row| row.fields.len() > 1 && row.numeric().len() == 1;
            let start =
                table[..first].iter().rposition(|row| !mistyped(row)).map_or(0, |it| it + 1);
            (&table[start..], unnamed(&table[first..]))
        }
    };
    if body.len() > POINTS {
        return Err(format!("it has more than {POINTS} points"));
    }
    body.iter().map(|row| Ok([row.value(x)?, row.value(y)?])).collect()
}

/// The first two columns of numbers, passing over one that only counts the rows.
fn unnamed(body: &[Row]) -> [usize; 2] {
    let columns = body[0].numeric();
    let counts =
        |pair: &[Row]| pair[0].value(columns[0]).map(|it| it + 1.0) == pair[1].value(columns[0]);
    let first = usize::from(columns.len() > 2 && body.windows(2).all(counts));
    [columns[first], columns[first + 1]]
}
