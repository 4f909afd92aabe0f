//! Reads a server's counters, as a host's monitoring would.

use anyhow::{Context, Result};

use super::rounded;

/// The counters at one moment.
pub struct Metrics(String);

impl Metrics {
    pub async fn of(address: &str) -> Result<Self> {
        let request = ureq::get(format!("http://{address}/metrics")).config().proxy(None).build();
        let text = tokio::task::spawn_blocking(|| request.call()?.into_body().read_to_string());
        Ok(Self(text.await?.context("cannot read the server's metrics")?))
    }

    /// The share of the ticks since then that ran late or were skipped.
    pub fn late_share(&self, earlier: &Self) -> Result<f64> {
        let count = |name| self.since(earlier, name);
        let skipped = count("skipped_ticks")?;
        Ok(rounded((count("late_ticks")? + skipped) / (count("ticks")? + skipped)))
    }

    /// How much `bastide_NAME_total` has grown.
    pub fn since(&self, earlier: &Self, name: &str) -> Result<f64> {
        self.labelled_since(earlier, name, "")
    }

    /// The share of one game's ticks since then that ran late or were skipped.
    pub fn late_share_of(&self, earlier: &Self, game: &str) -> Result<f64> {
        let count = |name| self.labelled_since(earlier, name, &format!("{{game=\"{game}\"}}"));
        Ok(rounded(count("game_late_ticks")? / count("game_ticks")?))
    }

    fn labelled_since(&self, earlier: &Self, name: &str, labels: &str) -> Result<f64> {
        let start = format!("bastide_{name}_total{labels} ");
        let read = |Self(text): &Self| -> Result<f64> {
            let count = text.lines().find_map(|line| line.strip_prefix(&start));
            Ok(count.with_context(|| format!("the server does not count {name}"))?.parse()?)
        };
        Ok(read(self)? - read(earlier)?)
    }
}
