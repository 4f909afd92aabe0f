//! Summarises what a benchmark measured, and prints it.

use std::time::Duration;

use anyhow::Result;
use bastide_cli::output;
use serde_json::{Value, json};

/// What a benchmark found.
pub struct Report {
    name: &'static str,
    /// JSON objects with the same keys.
    rows: Vec<Value>,
    headline: f64,
    unit: &'static str,
}

impl Report {
    pub fn new(name: &'static str, rows: Vec<Value>, headline: f64, unit: &'static str) -> Self {
        Self { name, rows, headline, unit }
    }

    pub fn print(self, json: bool) -> Result<()> {
        let Self { name, rows, headline, unit } = self;
        if json {
            rows.iter().try_for_each(output::line)?;
            return output::line(json!({"bench": name, "headline": headline, "unit": unit}));
        }
        let rows: Vec<_> = rows.iter().filter_map(Value::as_object).collect();
        let cell = |cell: &Value| match cell {
            Value::Null => "-".into(),
            Value::String(text) => text.clone(),
            number => number.to_string().trim_end_matches(".0").into(),
        };
        let header = rows.first().into_iter().flat_map(|row| row.keys());
        let table = output::table(header, rows.iter().map(|row| row.values().map(cell)));
        output::line(format_args!("{table}\n\n{headline} {unit}"))
    }
}

/// To three significant digits or so, which is more than a benchmark repeats to.
pub fn rounded(figure: f64) -> f64 {
    let scale = 10f64.powf((2.0 - figure.log10().floor()).clamp(0.0, 6.0));
    (figure * scale).round() / scale
}

/// The value below which `share` of them lie. Of none it is NaN, which JSON writes as null.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let index = (values.len().saturating_sub(1) as f64 * share).round() as usize;
    values.get(index).copied().map_or(f64::NAN, rounded)
}

pub fn quantile_ms<'a>(times: impl IntoIterator<Item = &'a Duration>, share: f64) -> f64 {
    quantile(times.into_iter().map(|time| time.as_secs_f64() * 1e3), share)
}

/// The mean, and half the width of its 95% interval.
pub fn estimate(samples: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    let count = samples.clone().count() as f64;
    let mean = samples.clone().sum::<f64>() / count;
    let variance = samples.map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1.0);
    [mean, 1.96 * (variance / count).sqrt()].map(|it| (it * 100.0).round() / 100.0)
}
