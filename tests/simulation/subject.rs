//! The games that are played.

use std::{sync::LazyLock, time::Duration};

use bastide_protocol::{
    Game, Post, Seat, Setup, Snapshot,
    motion::Stage,
    region::Sharding,
    test_game::{self, Command, Well},
};
use bastide_urban::{Map, Options, Scenario, Urban};

const CITIZENS: u32 = 40;

/// Gives a post the time, and tells how many entities have crossed a border.
pub type Engine<G> = Box<dyn FnMut(&mut Post<G>, Duration) -> u64>;

pub trait Subject: Game<Event: PartialEq, View: PartialEq> {
    fn options() -> Self::Options;
    fn command() -> Option<Self::Command>;
    fn engine() -> Engine<Self>;
    /// Checks a state that has been stored, in which these seats are in play.
    fn audit(_setup: &Setup<Self::Options>, _snapshot: &Snapshot, _seats: &[Seat]) {}
}

impl Subject for Well {
    fn options() -> test_game::Options {
        test_game::Options { tick_ms: 50, ..Default::default() }
    }

    fn command() -> Option<Command> {
        Some(Command::Shout(1))
    }

    fn engine() -> Engine<Self> {
        Box::new(|post, now| post.handle_time(now).map(|()| 0).unwrap())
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

    /// Its regions are tiny, so that most ticks hand something over.
    fn engine() -> Engine<Self> {
        let mut stage = Stage::<Self>::new(&Self::options(), Self::policy(), false).unwrap();
        stage.share_out(Sharding::default().with_hot_load(6), None);
        Box::new(move |post, now| {
            stage.handle_time(post, now).unwrap();
            stage.take_counts().regions.hand_overs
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
