//! A column of times, in each of the two ways in which it may be read.

use anyhow::{Context, Result, bail, ensure};

use super::{
    Format,
    dates::{self, DateOrder, Kind},
    quoted,
};
use crate::decimal::DecimalMark;

/// Times are kept in billionths of their unit.
const BILLION: i128 = 1_000_000_000;
/// A number in this range, from 2001 to 2065, is taken for Unix time in seconds.
const UNIX_S: std::ops::Range<i128> = 1_000_000_000..3_000_000_000;
/// A spreadsheet shows this many digits of a number that is too wide for its cell.
const ROUNDED_DIGITS: usize = 6;

/// Whether a spreadsheet has cut it to such as `1.77236E+12`.
pub fn is_rounded(cell: &str) -> bool {
    cell.split_once("E+").is_some_and(|(digits, power)| {
        let is_number = digits.chars().all(|it| it.is_ascii_digit() || ".,".contains(it));
        let is_wide = power.parse::<usize>().is_ok_and(|it| it > ROUNDED_DIGITS);
        is_number && is_wide && (1..=ROUNDED_DIGITS + 1).contains(&digits.len())
    })
}

/// Whether it is such as `05:00.0`, the minutes and seconds that a spreadsheet shows of a time.
fn is_cut(cell: &str) -> bool {
    matches!(
        cell.as_bytes(),
        [b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b'.' | b',', b'0'..=b'9']
    )
}

fn number(text: &str, mark: DecimalMark) -> Option<i128> {
    let plain = mark.plain(text)?;
    // Unix time in nanoseconds has more digits than an `f64`.
    let whole = plain.parse::<i64>().ok().map(|it| i128::from(it) * BILLION);
    whole.or_else(|| Some((plain.parse().ok().filter(|it: &f64| it.is_finite())? * 1e9) as i128))
}

/// Unix time in seconds, milliseconds, microseconds or nanoseconds, as nanoseconds.
fn unix_time(number: i128) -> Option<i128> {
    let times = [1, 1000, 1_000_000, BILLION].map(|per_second| number / per_second);
    times.into_iter().find(|time| UNIX_S.contains(&(time / BILLION)))
}

/// Whether a cell under a heading that says nothing is a date, or Unix time.
pub fn looks_like_time(cell: &str) -> bool {
    match number(cell, DecimalMark::Point) {
        Some(number) => unix_time(number).is_some(),
        None => dates::parse(cell).is_some(),
    }
}

/// The two readings are with the day and with the month first, or else with a decimal point and comma.
pub struct Times {
    pub column: usize,
    /// The kind of its first cell, and that cell's line.
    first: Option<(Kind, u64)>,
    /// Each row's time, or the line that cannot be read this way. A flag rules one out at line 0.
    readings: [Result<Vec<i128>, u64>; 2],
    /// The line and the text of the first cell that the two readings differ on.
    unclear: Option<(u64, String)>,
    has_comma: bool,
}

impl Times {
    pub fn new(column: usize) -> Self {
        let readings = [Ok(Vec::new()), Ok(Vec::new())];
        Self { column, first: None, readings, unclear: None, has_comma: false }
    }

    pub fn kind(&self) -> Option<Kind> {
        Some(self.first?.0)
    }

    pub fn push(&mut self, line: u64, cell: &str, format: &Format) -> Result<()> {
        ensure!(!is_rounded(cell), "a spreadsheet has rounded {cell}; export all of its digits");
        ensure!(
            !is_cut(cell),
            "a spreadsheet has cut {cell} to its minutes and seconds; format the original's column \
             as yyyy-mm-dd hh:mm:ss.000, and export it again"
        );
        let numbers = match cell.contains([':', '/']) {
            true => [None; 2],
            false => [DecimalMark::Point, DecimalMark::Comma].map(|mark| number(cell, mark)),
        };
        let (kind, times) = match numbers {
            [None, None] => dates::parse(cell).with_context(|| {
                format!("{} is no time, such as 2026-03-01T10:00:00Z or a number", quoted(cell))
            })?,
            numbers => (Kind::Number, numbers),
        };
        if self.first.is_none() {
            self.obey(kind, format);
        }
        let (first, first_line) = *self.first.get_or_insert((kind, line));
        ensure!(
            kind == first,
            "{} is {}, and cannot be ordered with {} on line {first_line}",
            quoted(cell),
            describe(kind),
            describe(first)
        );
        self.has_comma |= cell.contains(',');
        if times[0] != times[1] && self.unclear.is_none() {
            self.unclear = Some((line, quoted(cell)));
        }
        for (reading, time) in self.readings.iter_mut().zip(times) {
            match (reading.as_mut(), time) {
                (Ok(all), Some(time)) => all.push(time),
                (Ok(_), None) => *reading = Err(line),
                (Err(_), _) => {}
            }
        }
        let (cell, [what, flag]) = (|| quoted(cell), self.choice());
        match self.readings {
            [Err(0), Err(_)] | [Err(_), Err(0)] => bail!("{} is not as {flag} says", cell()),
            [Err(a), Err(b)] => bail!("{} has another {what} than line {}", cell(), a.min(b)),
            _ => Ok(()),
        }
    }

    /// Rules out the reading that a flag speaks against.
    fn obey(&mut self, kind: Kind, format: &Format) {
        let is_first = match kind {
            Kind::Number => format.decimal.map(|it| it == DecimalMark::Point),
            _ => format.dates.map(|it| it == DateOrder::DayFirst),
        };
        if let Some(is_first) = is_first {
            self.readings[usize::from(is_first)] = Err(0);
        }
    }

    /// What the readings differ in, and the flag that chooses.
    fn choice(&self) -> [&'static str; 2] {
        match self.kind() {
            Some(Kind::Number) => ["decimal mark", "--decimal"],
            _ => ["order of day and month", "--dates"],
        }
    }

    /// Settles what only the whole column shows: that 1.250 has decimals, and the units of Unix time.
    pub fn finish(&mut self) {
        if self.kind() != Some(Kind::Number) {
            return;
        } else if !self.has_comma && self.readings[0].is_ok() {
            self.readings[1] = Err(0);
        }
        for times in self.readings.iter_mut().flatten() {
            if let Some(unix) = times.iter().map(|&it| unix_time(it)).collect() {
                *times = unix;
            }
        }
    }

    /// Each row's time in reading 0 or 1, or in the other if that one is ruled out.
    pub fn reading(&self, which: usize) -> &[i128] {
        self.readings[which].as_deref().or(self.readings[1 - which].as_deref()).unwrap_or_default()
    }

    /// Whether it counts from a start of its own, such as that of a match.
    pub fn is_relative(&self) -> bool {
        self.kind() == Some(Kind::Number)
            && self.reading(0).iter().any(|time| time / BILLION < UNIX_S.start)
    }

    /// What to tell the user, if both readings are possible and differ.
    pub fn question(&self) -> Option<String> {
        let (line, cell) =
            self.unclear.as_ref().filter(|_| self.readings.iter().all(Result::is_ok))?;
        let flags = match self.kind()? {
            Kind::Number => "--decimal point or --decimal comma",
            _ => "--dates day-first or --dates month-first",
        };
        Some(format!(
            "line {line}: {cell} can be read in two ways, which order the actions differently; \
             give {flags}"
        ))
    }
}

fn describe(kind: Kind) -> &'static str {
    match kind {
        Kind::Number => "a number",
        Kind::Instant => "a date with an offset from UTC",
        Kind::Local => "a date with no offset from UTC",
        Kind::Clock => "a time of day with no date",
    }
}
