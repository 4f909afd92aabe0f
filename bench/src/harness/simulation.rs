//! Ticks an open city with no server round it.

use anyhow::{Context, Result};
use bastide_netcode::{RealTime, region::Sharding};
use bastide_protocol::{Game, Seed, Tick};
use bastide_urban::{Map, Options, Scenario, TICK, Urban};

/// For everyone to set out, and for trips and rests to mix.
const SETTLING_TICKS: u64 = 1200;

pub struct Simulation {
    pub city: Urban,
    tick: Tick,
}

impl Simulation {
    /// Cities are compared by turns of so many ticks, so that a machine's drift is alike for all.
    pub const TURN_TICKS: u64 = 20;

    /// The turns in so much of the city's time.
    pub fn turns(seconds: u64) -> u64 {
        (seconds * 1000).div_ceil(Self::TURN_TICKS * TICK.as_millis() as u64)
    }

    pub fn settled(map: &Map, citizens: u32, sharding: Option<Sharding>) -> Result<Self> {
        let mut options = Options::on(map.clone(), Scenario::named("roam")?);
        options.citizens = Some(citizens);
        let mut city = Urban::new(&options, 1, &Seed::from_number(1))?;
        if let Some(sharding) = sharding {
            city.region_tree().context("the city has no regions")?.set_sharding(sharding);
        }
        let mut simulation = Self { city, tick: Tick(0) };
        (0..SETTLING_TICKS).try_for_each(|_| simulation.step()).map(|()| simulation)
    }

    pub fn step(&mut self) -> Result<()> {
        self.tick.0 += 1;
        Ok(self.city.tick(self.tick).iter().try_for_each(|event| self.city.apply(event))?)
    }
}
