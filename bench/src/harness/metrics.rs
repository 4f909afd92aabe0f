//! Reads a server's counters, as a host's monitoring would, and the CPU time of processes with them.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{Usage, rounded};

/// The counters at one moment.
pub struct Metrics {
    address: String,
    text: String,
    pub usage: Usage,
    pub at: Instant,
}

/// What happened between two readings.
pub struct Interval {
    before: Metrics,
    pub after: Metrics,
}

impl Metrics {
    pub async fn of(address: &str) -> Result<Self> {
        let request = ureq::get(format!("http://{address}/metrics")).config().proxy(None).build();
        let address = address.into();
        let read = || {
            let (text, at) = (request.call()?.into_body().read_to_string()?, Instant::now());
            anyhow::Ok(Self { address, text, at, usage: Usage::now() })
        };
        tokio::task::spawn_blocking(read).await?.context("cannot read the server's metrics")
    }

    pub async fn until_now(self) -> Result<Interval> {
        Ok(Interval { after: Self::of(&self.address).await?, before: self })
    }
}

impl Interval {
    pub fn seconds(&self) -> f64 {
        (self.after.at - self.before.at).as_secs_f64()
    }

    pub fn cpu(&self, process: u32) -> Duration {
        self.after.usage.cpu(process).saturating_sub(self.before.usage.cpu(process))
    }

    pub fn cores(&self, process: u32) -> f64 {
        self.cpu(process).as_secs_f64() / self.seconds()
    }

    /// How much `bastide_NAME_total` has grown. Labels may follow the name.
    pub fn count(&self, name: &str) -> Result<f64> {
        let (name, labels) = name.split_at(name.find('{').unwrap_or(name.len()));
        let start = format!("bastide_{name}_total{labels} ");
        let read = |it: &Metrics| -> Result<f64> {
            let count = it.text.lines().find_map(|line| line.strip_prefix(&start));
            Ok(count.with_context(|| format!("the server does not count {name}"))?.parse()?)
        };
        Ok(read(&self.after)? - read(&self.before)?)
    }

    pub fn per_second(&self, name: &str) -> Result<f64> {
        Ok(rounded(self.count(name)? / self.seconds()))
    }

    pub fn share(&self, part: &str, whole: &str) -> Result<f64> {
        Ok(rounded(self.count(part)? / self.count(whole)?))
    }

    /// The share of the ticks that ran late or were skipped.
    pub fn late_share(&self) -> Result<f64> {
        let skipped = self.count("skipped_ticks")?;
        Ok(rounded((self.count("late_ticks")? + skipped) / (self.count("ticks")? + skipped)))
    }
}
