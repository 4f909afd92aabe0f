//! The formats of dates and times of day that a log may have.

use std::sync::LazyLock;

use chrono::{
    NaiveDate, NaiveTime,
    format::{Item, Parsed, StrftimeItems, parse_and_remainder},
};

/// How a date in digits that ends in its year begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum DateOrder {
    /// 01/02/2026 is in February
    DayFirst,
    /// 01/02/2026 is in January
    MonthFirst,
}

type Formats = LazyLock<Vec<Vec<Item<'static>>>>;

fn compiled(formats: &[&'static str]) -> Vec<Vec<Item<'static>>> {
    formats.iter().map(|it| StrftimeItems::new(it).collect()).collect()
}

static DATES: Formats = LazyLock::new(|| {
    compiled(&[
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y.%m.%d",
        "%d.%m.%Y",
        "%d.%m.%y",
        "%Y%m%dT",
        "%d %B %Y",
        "%d-%b-%Y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%B %d %Y",
        "%A, %d %B %Y",
        "%A, %B %d, %Y",
        "%a %b %d %Y",
        "%d/%b/%Y:",
    ])
});
static DAY_FIRST: Formats = LazyLock::new(|| compiled(&["%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y"]));
static MONTH_FIRST: Formats = LazyLock::new(|| compiled(&["%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"]));
static CLOCKS: Formats = LazyLock::new(|| {
    compiled(&[
        "%H:%M:%S%.f",
        "%H:%M",
        "%I:%M:%S%.f %p",
        "%I:%M %p",
        "%H:%M:%S,%3f",
        "%H:%M:%S,%6f",
        "%H.%M.%S",
        "%H%M%S%.f",
    ])
});
static OFFSETS: Formats = LazyLock::new(|| compiled(&["%#z", "%#z UTC", " GMT%#z", " UTC%#z"]));

/// What a cell says of a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    /// A date and time with an offset from UTC.
    Instant,
    /// A date with no offset, and perhaps no time of day.
    Local,
    /// A time of day alone.
    Clock,
}

/// Each way in which `text` begins in one of the formats, with the rest of it.
fn beginnings<'a>(
    text: &'a str,
    formats: &'static Formats,
) -> impl Iterator<Item = (Parsed, &'a str)> {
    formats.iter().filter_map(move |format| {
        let mut parsed = Parsed::new();
        let rest = parse_and_remainder(&mut parsed, text, format.iter()).ok()?;
        Some((parsed, rest))
    })
}

/// A time of day, and its offset in seconds if it has one.
fn clock(text: &str) -> Option<(NaiveTime, Option<i32>)> {
    beginnings(text, &CLOCKS).find_map(|(parsed, rest)| {
        // JavaScript adds the name of the zone in brackets.
        let offset = match rest.split(" (").next()?.trim() {
            "" => None,
            "UTC" | "GMT" => Some(0),
            zone => Some(beginnings(zone, &OFFSETS).find(|it| it.1.is_empty())?.0.offset()?),
        };
        Some((parsed.to_naive_time().ok()?, offset))
    })
}

fn nanoseconds(date: NaiveDate, time: NaiveTime, offset_s: i32) -> i128 {
    let time = date.and_time(time).and_utc();
    i128::from(time.timestamp() - i64::from(offset_s)) * 1_000_000_000
        + i128::from(time.timestamp_subsec_nanos())
}

fn dated(text: &str, formats: &'static Formats) -> Option<(Kind, i128)> {
    beginnings(text, formats).find_map(|(parsed, rest)| {
        // `%Y` would take the day or the month of 01/02/26 for a year.
        if parsed.year().is_some_and(|year| year < 1000) {
            return None;
        }
        let (time, offset) = match rest.trim_start_matches(['T', 't', ',', ' ', '_']) {
            "" => (NaiveTime::MIN, None),
            rest => clock(rest.strip_prefix("at ").unwrap_or(rest))?,
        };
        let kind = if offset.is_some() { Kind::Instant } else { Kind::Local };
        Some((kind, nanoseconds(parsed.to_naive_date().ok()?, time, offset.unwrap_or(0))))
    })
}

/// The time in nanoseconds with the day first, and with the month first.
pub fn parse(text: &str) -> Option<(Kind, [Option<i128>; 2])> {
    if let Some((kind, time)) = dated(text, &DATES) {
        return Some((kind, [Some(time); 2]));
    }
    let both = [&DAY_FIRST, &MONTH_FIRST].map(|formats| dated(text, formats));
    if let Some((kind, _)) = both[0].or(both[1]) {
        return Some((kind, both.map(|it| Some(it?.1))));
    }
    let (time, offset) = clock(text)?;
    Some((Kind::Clock, [Some(nanoseconds(NaiveDate::default(), time, offset.unwrap_or(0))); 2]))
}
