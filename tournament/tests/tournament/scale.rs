//! Timings at the largest sizes: `cargo test -p bastide-tournament scale -- --ignored --nocapture`.

use std::time::Instant;

use bastide_tournament::{Attendance, Format, System};

use crate::host::{Host, dice, format, race};

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("  {what}: {:.1?}", start.elapsed());
    result
}

/// Plays so many steps, and then times each call.
fn measure(mut host: Host, steps: u32, room: usize) {
    let (dice, Format { system, roles, .. }) = (&mut dice(1), &host.format);
    println!("{system:?}, {} seats, {} entrants", roles.len(), host.entrants.len());
    timed(&format!("{steps} steps"), || {
        for _ in 0..steps {
            host.step(room, |game| race(game.iter().map(|&it| -f64::from(it % 2000) / 4.0), dice));
        }
    });
    timed(&format!("next after {} games", host.games.len()), || host.next(room));
    timed("standings", || host.tournament.standings());
    timed("ratings", || host.tournament.results().ratings());
}

#[test]
#[ignore = "prints timings"]
fn the_largest_tournaments_are_quick() {
    let (round_robin, swiss) = (System::RoundRobin { cycles: 9 }, System::Swiss { rounds: 50 });
    for (system, seats, entrants, steps) in [
        (round_robin, 2, 4, 20),
        (round_robin, 2, 500, 200),
        (round_robin, 2, 2000, 1000),
        (round_robin, 8, 2000, 2),
        (swiss, 2, 1999, 9),
        (swiss, 8, 2000, 3),
        (System::Arena, 2, 500, 20),
        (System::Arena, 8, 500, 20),
    ] {
        measure(Host::new(format(system, seats), entrants), steps, 1000);
    }
    let mut ladder = Host::new(format(System::Ladder, 2), 100_000);
    (100..100_000).for_each(|entrant| ladder.set(entrant, Attendance::Paused));
    measure(ladder, 10_000, 2);
}
