//! The games that are played.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use bastide_netcode::{
    RealTime, TickServer,
    region::{RegionCounts, Sharding},
};
use bastide_protocol::{Game, Post, Seat, Setup, Snapshot};
use bastide_testkit::{
    SimulatedTenants,
    well::{self, Command, Well},
};
use bastide_urban::{Map, Options, Scenario, Urban};

const CITIZENS: u32 = 40;

/// Gives a post the time, and tells what its regions have done.
pub type Engine<G> = Box<dyn FnMut(&mut Post<G>, Duration) -> RegionCounts>;

pub trait Subject: Game<Event: PartialEq, View: PartialEq> {
    fn options() -> Self::Options;
    fn command() -> Option<Self::Command>;
    fn engine(setup: &Setup<Self::Options>) -> Engine<Self>;
    /// Checks a state that has been stored, in which these seats are in play.
    fn audit(_setup: &Setup<Self::Options>, _snapshot: &Snapshot, _seats: &[Seat]) {}
}

impl Subject for Well {
    fn options() -> well::Options {
        well::Options { tick_ms: 50, ..Default::default() }
    }

    fn command() -> Option<Command> {
        Some(Command::Shout(1))
    }

    fn engine(_: &Setup<Self::Options>) -> Engine<Self> {
        Box::new(|post, now| post.handle_time(now).map(|()| Default::default()).unwrap())
    }
}

impl Subject for Urban {
    fn options() -> Options {
        static OPTIONS: LazyLock<Options> = LazyLock::new(|| {
            let rows = format!("{}\n", ".".repeat(70)).repeat(50);
            let text = format!("type octile\nheight 50\nwidth 70\nmap\n{rows}");
            let mut scenario = Scenario::named("roam").unwrap();
            scenario.citizens = CITIZENS;
            Options::on(Map::import(text.as_bytes(), "yard", None).unwrap(), scenario)
        });
        OPTIONS.clone()
    }

    fn command() -> Option<Self::Command> {
        None
    }

    /// Its regions are tiny, so that most ticks hand something over, and two other nodes have some
    /// of them. Those fail in the middle of ticks.
    fn engine(Setup { seed, epoch, .. }: &Setup<Options>) -> Engine<Self> {
        let mut tick_server =
            TickServer::<Self>::new(&Self::options(), Self::policy(), false).unwrap();
        let (dice, seed) = (seed.dice(epoch.0), seed.clone());
        let make = move || Self::tenant(&Self::options(), &seed, Sharding::default()).unwrap();
        let tenants = Arc::new(SimulatedTenants::new(dice, make));
        tenants.set(2, 0.005);
        tick_server.share_out(Sharding::default().with_hot_load(6).with_tenants(tenants), None);
        Box::new(move |post, now| {
            tick_server.handle_time(post, now).unwrap();
            tick_server.take_counts().regions
        })
    }

    fn audit(
        Setup { options, seed, seats: size, .. }: &Setup<Options>,
        snapshot: &Snapshot,
        seats: &[Seat],
    ) {
        let city = Self::restore(options, seed, Self::VERSION, &snapshot.game).unwrap();
        assert_eq!(city.citizens().count(), CITIZENS as usize);
        assert_eq!(city.item_count(), Self::new(options, *size, seed).unwrap().item_count());
        assert!(city.agents().is_sorted_by(|a, b| a.id < b.id), "an agent is doubled");
        assert!(city.agents().map(|agent| agent.seat).eq(seats.iter().copied()));
    }
}
