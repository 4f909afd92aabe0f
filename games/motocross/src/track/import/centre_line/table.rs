//! Reads a table of points in each way that its headings and its numbers allow.

use super::{
    Reading, System, Vertex, are_degrees,
    rows::{self, Row},
};
use crate::track::import::{
    Settings,
    file::quoted,
    headings,
    number::{coordinate, hemisphere, unit_m},
};

/// The most pairs of columns that are tried.
const PAIRS: usize = 12;
/// The most columns of numbers among which a pair is sought without headings.
const COLUMNS_TRIED: usize = 30;
const TOO_MANY: &str = "many of its columns could be x and y; name them with --columns X,Y";
/// What a cell holds when its number is missing, besides a spreadsheet's errors.
const MISSING: [&str; 5] = ["nan", "na", "n/a", "null", "none"];

struct Table {
    /// Empty if it has no header.
    headings: Vec<String>,
    body: Vec<Row>,
    /// Rows that begin with `#`, and may yet be points.
    marked: Vec<Row>,
}

pub(super) fn read(text: &str, settings: &Settings) -> Result<Vec<Reading>, String> {
    if ["POINT", "LINESTRING", "POLYGON"].iter().any(|it| is_wkt(text, it))
        && !rows::read(text)?.iter().any(|it| !headings::pairs(&it.cells).is_empty())
    {
        return Err("its points are WKT; export them as columns of x and y, or as GeoJSON".into());
    }
    let mut table = Table::new(rows::read(text)?, settings.columns.as_ref())?;
    table.check_widths()?;
    let pairs = match &settings.columns {
        Some([x, y]) => vec![[table.column(x)?, table.column(y)?]],
        None => table.pairs()?,
    };
    if pairs.len() > PAIRS {
        return Err(TOO_MANY.into());
    }
    table.take_marked(&pairs);
    let mut readings: Vec<Reading> = Vec::new();
    for pair in pairs {
        // Only the map can tell whether 1,234 is a little more than one or over a thousand.
        for thousands in [None, Some(','), Some('.')] {
            let reading = table.reading(pair, thousands, settings);
            let reading = match reading {
                Err(_) if thousands.is_some() => continue,
                reading => reading?,
            };
            if readings.iter().all(|it| it.vertices != reading.vertices) {
                readings.push(reading);
            }
        }
    }
    Ok(readings)
}

fn is_wkt(text: &str, shape: &str) -> bool {
    let mut rests = text.split(shape).skip(1);
    rests.any(|it| it.trim_start_matches([' ', 'Z', 'M']).starts_with('('))
}

/// Why no row is a point.
fn no_points(rows: &[Row]) -> String {
    let has_both = |cell: &&String| {
        let words = cell.split([',', ';', ' ', '"', '(', ')', '[', ']']);
        words.filter(|it| it.contains('.') && coordinate(it, None).is_some()).count() >= 2
    };
    match rows.iter().find_map(|row| Some((row.line, row.cells.iter().find(has_both)?))) {
        Some((line, cell)) => format!(
            "line {line}: {} has both numbers in one cell; give x and y a column each",
            quoted(cell)
        ),
        None => "it has no row with two numbers, x and y".into(),
    }
}

/// Whether it looks like a comment, and has the numbers of a point.
fn is_marked_point(row: &Row) -> bool {
    row.is_comment() && row.cell(0).starts_with('#') && row.is_point()
}

/// Whether a row above the first whole point is a point that went wrong, and so no title.
fn is_bad_point(row: &Row, point: &Row) -> bool {
    let is_missing = |it: &String| {
        it.starts_with('#') || MISSING.iter().any(|word| word.eq_ignore_ascii_case(it))
    };
    let is_numbers = row.numeric().iter().any(|it| point.numeric().contains(it));
    (is_numbers || row.cells.iter().all(is_missing))
        && (row.cells.len() <= point.cells.len())
        && !row.is_comment()
}

/// A row's cells as headings. NumPy writes its header as a comment.
fn as_headings(row: &Row, point: &Row) -> Vec<String> {
    let is_marked = row.cell(0) == "#" && row.cells.len() > point.cells.len();
    let mut headings = row.cells[usize::from(is_marked)..].to_vec();
    if let Some(first) = headings.first_mut().filter(|it| it.len() > 1) {
        *first = first.trim_start_matches(['#', ' ']).into();
    }
    headings
}

fn is_units(row: &Row) -> bool {
    let is_unit = |it: &String| {
        let name = it.trim_matches(['(', ')', '[', ']']);
        unit_m(name).is_some() || ["°", "deg", "degrees"].contains(&name)
    };
    row.numeric().is_empty() && row.cells.iter().any(is_unit)
}

impl Table {
    /// What stands above the header, or above the first point if there is none, is a title.
    fn new(mut rows: Vec<Row>, chosen: Option<&[String; 2]>) -> Result<Self, String> {
        let is_point = |row: &Row| row.is_point() && !row.is_comment();
        let is_header = |row: &Row| {
            let has = |name: &String| row.cells.iter().any(|it| it.eq_ignore_ascii_case(name));
            !row.is_point()
                && (!headings::pairs(&row.cells).is_empty()
                    || chosen.is_some_and(|it| it.iter().all(has)))
        };
        // A title may have two numbers, so the points begin with two such rows if any do.
        let first = rows.windows(2).position(|it| it.iter().all(is_point));
        let first = first.or_else(|| rows.iter().position(is_point));
        let below_header = || rows.iter().position(is_header).map(|it| it + 1);
        let first = first.or_else(below_header).ok_or_else(|| no_points(&rows))?;
        if first == rows.len() {
            return Err("it has a header and no points".into());
        }
        let named = rows[..first].iter().rposition(|it| is_header(it) && !it.is_comment());
        let named = named.or_else(|| {
            let is_as_wide = |row: &Row| {
                let headings = as_headings(row, &rows[first]);
                let is_short = |it: &String| it.split_whitespace().count() <= 2;
                headings.len() == rows[first].cells.len() && headings.iter().all(is_short)
            };
            rows[..first].iter().rposition(|it| is_header(it) && is_as_wide(it))
        });
        let (header, start) = match named {
            Some(header) => (Some(header), header + 1),
            None => Self::unnamed_start(&rows, rows.iter().position(is_point).unwrap_or(first)),
        };
        let headings = header.map(|it| as_headings(&rows[it], &rows[first])).unwrap_or_default();
        rows.drain(..start);
        let marked = rows.extract_if(.., |it| is_marked_point(it)).collect();
        // Files that were put end to end repeat their header.
        rows.retain(|it| !it.is_comment() && it.cells != headings);
        let mut table = Self { headings, body: rows, marked };
        table.fit_headings();
        Ok(table)
    }

    /// The row of headings that name no coordinates, if there is one, and the first row of points.
    fn unnamed_start(rows: &[Row], first: usize) -> (Option<usize>, usize) {
        let point = &rows[first];
        // pandas calls nameless columns 0, 1, 2…
        let numbered = point.cells.iter().skip_while(|it| it.is_empty());
        if numbered.zip(0..).all(|(cell, number)| *cell == number.to_string()) {
            return (Some(first), first + 1);
        }
        let above =
            rows[..first].iter().rposition(|it| !is_bad_point(it, point) && !is_marked_point(it));
        let is_header = |it: &usize| {
            let row = &rows[*it];
            row.cells.len() == point.cells.len() && !row.is_comment()
        };
        (above.filter(is_header), above.map_or(0, |it| it + 1))
    }

    /// Takes in a row of units, and R's column of row numbers, which has no heading.
    fn fit_headings(&mut self) {
        if self.headings.is_empty() {
            return;
        }
        if self.body.first().is_some_and(is_units) {
            for (heading, unit) in self.headings.iter_mut().zip(self.body.remove(0).cells) {
                *heading = format!("{heading} {unit}").trim().into();
            }
        }
        let is_numbered = |(row, number): (&Row, usize)| {
            row.cells.len() == self.headings.len() + 1 && row.cell(0) == number.to_string()
        };
        if !self.body.is_empty() && self.body.iter().zip(1..).all(is_numbered) {
            self.headings.insert(0, String::new());
        }
    }

    /// Makes points of the marked rows that fit the table, with numbers in one of the `pairs`.
    fn take_marked(&mut self, pairs: &[[usize; 2]]) {
        let width = self.body.iter().map(|it| it.cells.len()).fold(self.headings.len(), usize::max);
        let is_point = |row: &Row| {
            let numeric = row.numeric();
            row.cells.len() <= width
                && pairs.iter().any(|it| it.iter().all(|at| numeric.contains(at)))
        };
        self.body.extend(self.marked.drain(..).filter(is_point));
        self.body.sort_by_key(|it| it.line);
    }

    /// A row with a number beyond the last heading has had a cell cut in two, or shifted.
    fn check_widths(&self) -> Result<(), String> {
        let width = self.headings.len();
        let is_wide = |row: &&Row| width > 0 && row.numeric().last().is_some_and(|it| *it >= width);
        self.body.iter().find(is_wide).map_or(Ok(()), |row| {
            Err(format!(
                "line {}: {} has {} cells under {width} headings; give each column a heading, and \
                 put decimal commas in quotes or between semicolons",
                row.line,
                quoted(&row.cells.join(",")),
                row.cells.len()
            ))
        })
    }

    fn heading(&self, column: usize) -> &str {
        self.headings.get(column).map_or("", String::as_str)
    }

    /// The column that the user means by a heading or a number.
    fn column(&self, name: &str) -> Result<usize, String> {
        let (name, width) = (name.trim(), self.body.iter().map(|it| it.cells.len()).max());
        let numbered =
            name.parse::<usize>().ok().filter(|it| (1..=width.unwrap_or(0)).contains(it));
        let headed = || self.headings.iter().position(|it| it.eq_ignore_ascii_case(name));
        numbered.map(|it| it - 1).or_else(headed).ok_or_else(|| {
            let headings: Vec<_> = self.headings.iter().take(20).map(|it| quoted(it)).collect();
            let all = format!("1 to {} {}", width.unwrap_or(0), headings.join(", "));
            format!("it has no column {}; its columns are {}", quoted(name), all.trim_end())
        })
    }

    /// What `--columns` takes for a column.
    fn label(&self, column: usize) -> String {
        let heading = self.heading(column);
        let is_word = heading.starts_with(|it: char| it.is_ascii_alphabetic())
            && heading.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        if is_word && self.column(heading) == Ok(column) {
            heading.into()
        } else {
            (column + 1).to_string()
        }
    }

    fn values(&self, column: usize) -> Vec<f64> {
        self.body.iter().filter_map(|row| coordinate(row.cell(column), None)).collect()
    }

    /// The pairs of columns that could be x and y.
    fn pairs(&self) -> Result<Vec<[usize; 2]>, String> {
        let mut named = headings::pairs(&self.headings);
        if named.len() > 1 && named.len() <= PAIRS {
            let has_numbers =
                |pair: &[usize; 2]| pair.iter().all(|&it| !self.values(it).is_empty());
            if named.iter().any(has_numbers) {
                named.retain(has_numbers);
            }
        }
        if !named.is_empty() {
            return Ok(named);
        }
        // The row with the most numbers, since another may have a bad cell.
        let points = self.body.iter().rev().filter(|it| it.is_point());
        let point = points.max_by_key(|it| it.numeric().len());
        let point = point.ok_or_else(|| no_points(&self.body))?;
        let mut columns = point.numeric();
        // Among many headed columns, a lone x has lost its y, and no two others are meant.
        let mut lone = self.headings.iter().filter(|it| !it.eq_ignore_ascii_case("n"));
        if let Some(heading) = lone.find(|it| headings::axis(it).is_some())
            && columns.len() > 2
        {
            return Err(format!(
                "it has the column {} and none for the other coordinate; name both with --columns X,Y",
                quoted(heading)
            ));
        }
        if columns.len() > COLUMNS_TRIED {
            return Err(TOO_MANY.into());
        }
        // A loop's coordinate rises and falls, which a count, a time and a constant do not.
        let turns = |column: &usize| {
            let values = self.values(*column);
            !values.is_sorted() && !values.iter().rev().is_sorted()
        };
        let turning: Vec<_> = columns.iter().copied().filter(turns).collect();
        if turning.len() >= 2 {
            columns = turning;
        }
        let axis = |column: usize| {
            let letter = hemisphere(point.cell(column)).map(|it| usize::from("NS".contains(it.0)));
            letter.or_else(|| headings::axis(self.heading(column)))
        };
        let ways = |pair: &[usize]| {
            let (a, b) = (pair[0], pair[1]);
            let points: Vec<_> =
                self.values(a).into_iter().zip(self.values(b)).map(Into::into).collect();
            match (axis(a), axis(b)) {
                (Some(0), _) | (_, Some(1)) => vec![[a, b]],
                (Some(_), _) | (_, Some(_)) => vec![[b, a]],
                // Bare metres are x and then y, but degrees are written in both orders.
                _ if self.headings.is_empty() && !are_degrees(&points, 0.5) => vec![[a, b]],
                _ => vec![[a, b], [b, a]],
            }
        };
        Ok(columns.windows(2).flat_map(ways).collect())
    }

    fn number(&self, row: &Row, column: usize, thousands: Option<char>) -> Result<f64, String> {
        coordinate(row.cell(column), thousands).ok_or_else(|| {
            let name = match self.heading(column) {
                "" => (column + 1).to_string(),
                heading => quoted(heading),
            };
            let (line, cell) = (row.line, quoted(row.cell(column)));
            format!("line {line}: {cell} is not a number, in column {name}")
        })
    }

    fn reading(
        &self,
        [x, y]: [usize; 2],
        thousands: Option<char>,
        settings: &Settings,
    ) -> Result<Reading, String> {
        let vertex = |row: &Row| {
            let at = [self.number(row, x, thousands)?, self.number(row, y, thousands)?];
            Ok(Vertex { at, line: Some(row.line) })
        };
        let mut vertices: Vec<_> = self.body.iter().map(vertex).collect::<Result<_, String>>()?;
        let points: Vec<_> = vertices.iter().map(|it| it.at).collect();
        let unit_m = match [x, y].map(|it| headings::unit(self.heading(it))) {
            [Some(x), Some(y)] if x != y => return Err("its x and y are in different units".into()),
            [x, y] => x.or(y),
        };
        let reach = if headings::is_degrees(self.heading(x)) { 5.0 } else { 0.5 };
        let is_degrees = unit_m.is_none() && are_degrees(&points, reach);
        let system = if is_degrees { System::Degrees } else { System::Plane { unit_m } };
        let columns = format!("{},{}", self.label(x), self.label(y));
        if is_degrees {
            self.apply_hemispheres(&mut vertices);
        }
        let reading = Reading::new(self.ordered(vertices)?, system, Some(columns), settings)?;
        Ok(Reading { advice: self.y_up_advice([x, y]).filter(|_| !is_degrees), ..reading })
    }

    /// Gives degrees their signs, if one column has only E or W and another only N or S.
    fn apply_hemispheres(&self, vertices: &mut [Vertex]) {
        let is = |row: &Row, at: usize, name: &str| {
            [name, &name[..1]].iter().any(|it| it.eq_ignore_ascii_case(row.cell(at)))
        };
        let width = self.body.first().map_or(0, |it| it.cells.len());
        let column = |plus: &str, minus: &str| {
            (0..width).find(|&at| self.body.iter().all(|it| is(it, at, plus) || is(it, at, minus)))
        };
        let (Some(x), Some(y)) = (column("east", "west"), column("north", "south")) else { return };
        for (row, vertex) in self.body.iter().zip(vertices) {
            for (degrees, (at, minus)) in vertex.at.iter_mut().zip([(x, "west"), (y, "south")]) {
                if is(row, at, minus) {
                    *degrees = -degrees.abs();
                }
            }
        }
    }

    /// Game engines have y up, so that the ground is x and z. Then z spreads further than y.
    fn y_up_advice(&self, [x, y]: [usize; 2]) -> Option<String> {
        let z = self.headings.iter().position(|it| headings::is_z(it)).filter(|it| *it != x)?;
        let spread = |column| {
            let values = self.values(column).into_iter();
            Some(values.clone().reduce(f64::max)? - values.reduce(f64::min)?)
        };
        (spread(z)? > spread(y)?).then(|| {
            format!("if y is the height, give --columns {},{}", self.label(x), self.label(z))
        })
    }

    /// The lines that the points make, by the column that numbers them if there is one.
    fn ordered(&self, vertices: Vec<Vertex>) -> Result<Vec<Vec<Vertex>>, String> {
        let Some(column) = self.headings.iter().position(|it| headings::is_order(it)) else {
            return Ok(vec![vertices]);
        };
        // Names such as V1 and V2 leave the rows in their order.
        if self.values(column).is_empty() {
            return Ok(vec![vertices]);
        }
        let numbers = self.body.iter().map(|row| self.number(row, column, None));
        let numbered = numbers.zip(vertices).map(|(number, vertex)| Ok((number?, vertex)));
        let numbered: Vec<_> = numbered.collect::<Result<_, String>>()?;
        let mut sorted = numbered.clone();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        sorted.dedup_by(|a, b| a.0 == b.0 && a.1.at == b.1.at);
        // Numbers that come again begin another line.
        let is_one = sorted.windows(2).all(|it| it[0].0 != it[1].0);
        let numbered = if is_one { sorted } else { numbered };
        let lines = numbered.chunk_by(|a, b| a.0 <= b.0);
        Ok(lines.map(|line| line.iter().map(|it| it.1).collect()).collect())
    }
}
