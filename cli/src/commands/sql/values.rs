//! Reads the cells of an answer as values of their column's type, and finds that type.

use bastide_store::{Cell, Kind};
use chrono::{DateTime, NaiveDate, NaiveDateTime};

/// A cell as Parquet stores it.
#[derive(Debug, PartialEq)]
pub enum Stored {
    Truth(bool),
    /// Days since 1970.
    Day(i32),
    /// A number, or microseconds since 1970.
    Whole(i64),
    Real(f64),
    Bytes(Vec<u8>),
}

/// As SQLite holds it, as Postgres prints it, or without a zone, which is then UTC.
fn microseconds(text: &str) -> Option<i64> {
    let zoned = DateTime::parse_from_rfc3339(text)
        .or_else(|_| DateTime::parse_from_str(text, "%Y-%m-%d %H:%M:%S%.f%#z"));
    let plain =
        |_| NaiveDateTime::parse_from_str(text, "%Y-%m-%d %H:%M:%S%.f").map(|it| it.and_utc());
    Some(zoned.map(|it| it.to_utc()).or_else(plain).ok()?.timestamp_micros())
}

/// `None` if the cell is NULL, or no value of that kind.
pub fn read(cell: &Cell, kind: Kind) -> Option<Stored> {
    let is_json = |text: &str| {
        text.starts_with(['{', '['])
            && serde_json::from_str::<&serde_json::value::RawValue>(text).is_ok()
    };
    Some(match (kind, cell) {
        (_, Cell::Null) => return None,
        (Kind::Truth, Cell::Literal(text)) => Stored::Truth(text.parse().ok()?),
        (Kind::Whole, Cell::Literal(text)) => Stored::Whole(text.parse().ok()?),
        (Kind::Real, Cell::Literal(text)) => {
            let number: f64 = text.parse().ok()?;
            let is_rounded = !text.contains(['.', 'e']) && number.abs() >= 2f64.powi(53);
            (!is_rounded).then_some(Stored::Real(number))?
        }
        (Kind::Real, Cell::Text(text)) if ["NaN", "Infinity", "-Infinity"].contains(&&**text) => {
            Stored::Real(text.parse().ok()?)
        }
        (Kind::Time, Cell::Text(text)) => Stored::Whole(microseconds(text)?),
        (Kind::Day, Cell::Text(text)) if text.len() == 10 => {
            Stored::Day(text.parse::<NaiveDate>().ok()?.to_epoch_days())
        }
        (Kind::Bytes, Cell::Text(text)) => Stored::Bytes(hex::decode(text).ok()?),
        (Kind::Json, Cell::Text(text)) if is_json(text) => Stored::Bytes(text.clone().into()),
        (Kind::Json, _) => Stored::Bytes(cell.to_json().into()),
        (Kind::Text, _) => Stored::Bytes(cell.text()?.into()),
        _ => return None,
    })
}

/// The kind that holds all of a column's `cells`: the declared one, if it does. `None` if nothing tells.
pub fn kind<'a>(
    name: &str,
    declared: Option<Kind>,
    cells: impl Iterator<Item = &'a Cell> + Clone,
) -> Option<Kind> {
    let cells = cells.filter(|cell| **cell != Cell::Null);
    let named = Some(Kind::of_text(name)).filter(|&kind| kind != Kind::Text);
    let candidates = match declared {
        _ if cells.clone().next().is_none() => return declared.or(named),
        Some(Kind::Whole) => vec![Kind::Whole, Kind::Real],
        Some(kind) => vec![kind],
        None => {
            let is_json = named == Some(Kind::Json)
                && cells.clone().all(|it| it.text().is_some_and(|it| it.starts_with(['{', '['])));
            let json = is_json.then_some(Kind::Json);
            [Kind::Whole, Kind::Real, Kind::Time, Kind::Day].into_iter().chain(json).collect()
        }
    };
    let fits = |&kind: &Kind| cells.clone().all(|cell| read(cell, kind).is_some());
    candidates.into_iter().find(fits).or(Some(Kind::Text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_gets_the_narrowest_kind_that_loses_nothing() {
        let (number, text) =
            (|it: &str| Cell::Literal(it.into()), |it: &str| Cell::Text(it.into()));
        for (declared, cells, expected) in [
            (None, vec![Cell::Null, number("1")], Some(Kind::Whole)),
            (Some(Kind::Whole), vec![number("1"), number("1.5")], Some(Kind::Real)),
            (Some(Kind::Whole), vec![number("27000000000000000007")], Some(Kind::Text)),
            (None, vec![number("9007199254740993"), number("0.5")], Some(Kind::Text)),
            (None, vec![text("007")], Some(Kind::Text)),
            (None, vec![text("2027-01-31")], Some(Kind::Day)),
            (Some(Kind::Text), vec![text("2027-01-31")], Some(Kind::Text)),
            (None, vec![text("2027-01-31T10:00:00.250+00:00")], Some(Kind::Time)),
            (None, vec![Cell::Null], None),
        ] {
            assert_eq!(kind("x", declared, cells.iter()), expected, "{cells:?}");
        }
    }

    #[test]
    fn each_spelling_of_a_moment_gives_the_same_one() {
        for text in
            ["1970-01-01T00:00:01.5+00:00", "1970-01-01 01:00:01.5+01", "1970-01-01 00:00:01.500"]
        {
            assert_eq!(microseconds(text), Some(1_500_000), "{text}");
        }
    }
}
