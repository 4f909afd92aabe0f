//! Tie-breaks, against examples worked out from the definitions.

use bastide_tournament::{
    Format,
    Outcome::{Absent, Unopposed},
    System,
};

use crate::host::{Host, format, ranked};

/// Plays rounds of games between letters: `A>B` is a win, `A=B` a draw, `A+B` a win by forfeit, `A` a bye.
fn play(format: Format, entrants: u32, rounds: &[&str]) -> Host {
    let mut host = Host::new(format, entrants);
    for (round, games) in (0..).zip(rounds) {
        for game in games.split(' ').map(str::as_bytes) {
            let entrants: Vec<_> = game.iter().step_by(2).map(|it| u32::from(it - b'A')).collect();
            let outcomes = match game.get(1) {
                Some(b'>') => ranked(0..entrants.len() as u32),
                Some(b'=') => ranked([0, 0]),
                Some(_) => vec![Unopposed, Absent],
                None => vec![Unopposed],
            };
            host.play(round, &entrants, &outcomes);
        }
    }
    host
}

fn swiss(rounds: u32) -> Format {
    format(System::Swiss { rounds }, 2)
}

/// Each one's letter, with its points, Buchholz Cut-1, Buchholz and Sonneborn-Berger.
fn table(host: &Host) -> Vec<(char, [f64; 4])> {
    let lines = host.tournament.standings().into_iter().map(|it| {
        let values = [Some(it.points), it.buchholz_cut1, it.buchholz, it.sonneborn_berger];
        (char::from(b'A' + it.entrant as u8), values.map(|it| it.unwrap_or(0.0)))
    });
    lines.collect()
}

#[test]
fn a_swiss_of_played_games() {
    let host = play(swiss(3), 6, &["A>D B>E C=F", "A=B C>D F>E", "A>C B=F D>E"]);
    let expected = [
        // D 1, B 2, C 1½. Sonneborn-Berger: 1 + 2/2 + 1½.
        ('A', [2.5, 3.5, 4.5, 3.5]),
        // E 0, A 2½, F 2: 0 + 2½/2 + 2/2.
        ('B', [2.0, 4.5, 4.5, 2.25]),
        // C 1½, E 0, B 2: 1½/2 + 0 + 2/2.
        ('F', [2.0, 3.5, 3.5, 1.75]),
        // F 2, D 1, A 2½: 2/2 + 1.
        ('C', [1.5, 4.5, 5.5, 2.0]),
        // A 2½, C 1½, E 0.
        ('D', [1.0, 4.0, 4.0, 0.0]),
        // B 2, F 2, D 1.
        ('E', [0.0, 4.0, 5.0, 0.0]),
    ];
    assert_eq!(table(&host), expected);
}

#[test]
fn a_swiss_with_byes_a_forfeit_a_late_entry_and_a_withdrawal() {
    // F enters in the second round, and D leaves after it. D's last two rounds count as draws for its
    // opponents, so its adjusted score is 0 + 1. The other scores stand: A 3½, B 2, C 2, E 2½, F 1.
    // The dummy of a bye or a missed round has at most 4 × ½ = 2.
    let host = play(swiss(4), 6, &["A>C B>D E", "A+B E>F C>D", "A=E B>F C", "A>B F>C"]);
    // E missed the last round, so its adjusted score is 2½ + ½ = 3.
    let expected = [
        // C 2, the dummy min(3½, B's 2), E 3, B 2. Sonneborn-Berger: 2 + 2 + 3/2 + 2.
        ('A', [3.5, 7.0, 9.0, 7.5]),
        // The bye min(2½, 2), F 1, A 3½, the missed round 2, which is cut instead of F: 2 + 1 + 3½/2.
        ('E', [2.5, 6.5, 8.5, 4.75]),
        // A 3½, D 1, the bye 2, F 1. A bye is not voluntary, so a 1 is cut: 1 + 2.
        ('C', [2.0, 6.5, 7.5, 3.0]),
        // D 1, the forfeit min(2, A's 3½), which is cut, F 1, A 3½: 1 + 1.
        ('B', [2.0, 5.5, 7.5, 2.0]),
        // The missed round min(1, 2), which is cut, E 3, B 2, C 2: 2.
        ('F', [1.0, 7.0, 8.0, 2.0]),
        // B 2, C 2, and twice its own 0.
        ('D', [0.0, 4.0, 4.0, 0.0]),
    ];
    assert_eq!(table(&host), expected);
    assert_eq!(host.tournament.standings()[0].wins, 2);
}

#[test]
fn a_missed_round_is_a_draw_if_only_a_forfeit_follows() {
    // B's adjusted score is 0 + ½ for the second round. C has 3, and A 1 + ½ for the last round.
    let host = play(swiss(3), 3, &["A>B C", "C>A", "C+B"]);
    // B ½, C 3, and the missed round min(1, 1½), which is cut.
    assert_eq!(table(&host)[1], ('A', [1.0, 3.5, 4.5, 0.5]));
    // The bye min(3, 1½), A 1½, and the forfeit min(3, B's ½).
    assert_eq!(table(&host)[0], ('C', [3.0, 3.0, 3.5, 3.5]));
}

#[test]
fn a_meeting_of_two_games_is_one_round() {
    let host = play(Format { both_seats: true, ..swiss(2) }, 3, &["A>B B=A C C", "A>C A+C B B"]);
    // A has 3½, B 2½ and C 2. A: B 2½ and C 2, with 1½ × 2½ + 2 × 2.
    assert_eq!(table(&host)[0], ('A', [3.5, 2.5, 4.5, 7.75]));
    // B: A 3½ and the bye min(2½, 2 × 1), with ½ × 3½ + 2 × 2.
    assert_eq!(table(&host)[1], ('B', [2.5, 3.5, 5.5, 5.75]));
}

#[test]
fn a_heat_is_one_round_against_the_mean_of_its_opponents() {
    let host = play(format(System::Swiss { rounds: 2 }, 3), 6, &["A>B>C D>E>F", "A>D>B E>C>F"]);
    // B ½, C ½, D 1½. A: (½ + ½)/2 and (1½ + ½)/2, having taken ½ from each of the four.
    assert_eq!(table(&host)[0], ('A', [2.0, 1.0, 1.5, 1.5]));
}

#[test]
fn a_round_robin_goes_by_direct_encounter_before_sonneborn_berger() {
    let format = format(System::RoundRobin { cycles: 1 }, 2);
    // A 2, B 2, C 1, D 1. B won against A by forfeit, and D beat C.
    let host = play(format.clone(), 4, &["B+A A>C A>D C>B B>D D>C"]);
    assert_eq!(host.order(), [(1, 1), (0, 2), (3, 3), (2, 4)]);
    // B: A 2 + D 1. A: C 1 + D 1. D: C 1. C: B 2.
    assert_eq!(Vec::from_iter(table(&host).iter().map(|it| it.1[3])), [3.0, 2.0, 1.0, 2.0]);
    let circle = play(format, 3, &["A>B B>C C>A"]);
    assert_eq!(circle.order(), [(0, 1), (1, 1), (2, 1)]);
}

#[test]
fn direct_encounter_is_applied_again_to_those_still_tied() {
    // A to D have 3 each. Among them A and B have 2, of which B won their game, and C and D 1.
    let games = "B>A A>C A>D C>B B>D D>C A>E F>A E>B B>F C>E C>F D>E D>F E>F";
    let host = play(format(System::RoundRobin { cycles: 1 }, 2), 6, &[games]);
    assert_eq!(host.order()[..4], [(1, 1), (0, 2), (3, 3), (2, 4)]);
}
