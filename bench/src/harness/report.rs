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

    /// The median of each figure of several runs. There must be one.
    pub fn median(mut runs: Vec<Self>) -> Self {
        let middle = |figures: Vec<f64>| {
            let mut figures: Vec<_> = figures.into_iter().filter(|it| it.is_finite()).collect();
            figures.sort_by(f64::total_cmp);
            let at = |index: usize| figures.get(index).copied().unwrap_or(f64::NAN);
            at(figures.len().saturating_sub(1) / 2).midpoint(at(figures.len() / 2))
        };
        let mut rows = runs[0].rows.clone();
        for (index, row) in rows.iter_mut().enumerate() {
            for (key, cell) in
                row.as_object_mut().into_iter().flatten().filter(|it| it.1.is_number())
            {
                let figures = runs.iter().filter_map(|run| run.rows.get(index)?[key].as_f64());
                let figures: Vec<_> = figures.collect();
                if figures.iter().any(|&it| Some(it) != cell.as_f64()) {
                    *cell = rounded(middle(figures)).into();
                }
            }
        }
        Self {
            rows,
            headline: middle(runs.iter().map(|run| run.headline).collect()),
            ..runs.swap_remove(0)
        }
    }

    /// Logs the rows, for a run that is one of several.
    pub fn log(&self) {
        self.rows.iter().for_each(|row| tracing::info!("{row}"));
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
