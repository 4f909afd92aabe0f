//! Parses numbers with a decimal point or comma, and with or without marks between the thousands.

use std::borrow::Cow;

/// What stands before the decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl DecimalMark {
    /// The text as Rust parses numbers, unless its marks stand where no number has them.
    pub(crate) fn plain(self, text: &str) -> Option<Cow<'_, str>> {
        if text.bytes().all(|it| it.is_ascii_digit() || (it == b'.' && self == Self::Point)) {
            return Some(text.into());
        }
        let (decimal, thousands) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let text = text.replace('\u{2212}', "-");
        let (whole, decimals) = text.split_once(decimal).unwrap_or((&text, ""));
        let is_gap = |it: char| it == thousands || it.is_whitespace() || "'’".contains(it);
        let groups: Vec<_> = whole.split(is_gap).collect();
        let first = groups.first()?.trim_start_matches(['-', '+']);
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups[1..]
                .iter()
                .all(|it| it.len() == 3 && it.bytes().all(|it| it.is_ascii_digit()));
        let point = if decimals.is_empty() { "" } else { "." };
        (groups.len() == 1 || is_grouped)
            .then(|| [&groups.concat(), point, decimals].concat().into())
    }

    /// The finite number that `text` is.
    pub fn number(self, text: &str) -> Option<f64> {
        self.plain(text)?.parse().ok().filter(|it: &f64| it.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_count_only_where_a_number_has_them() {
        for (text, point, comma) in [
            ("12", Some(12.0), Some(12.0)),
            ("-1.5e3", Some(-1500.0), None),
            ("0,125", None, Some(0.125)),
            ("1,250", Some(1250.0), Some(1.25)),
            ("1\u{a0}234,5", None, Some(1234.5)),
            ("1.234.567", None, Some(1_234_567.0)),
            ("1.3.2026", None, None),
            ("inf", None, None),
            ("", None, None),
        ] {
            assert_eq!(
                [DecimalMark::Point, DecimalMark::Comma].map(|it| it.number(text)),
                [point, comma],
                "{text}"
            );
        }
    }
}
