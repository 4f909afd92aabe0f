//! Whole matches through the command post.

use std::time::Duration;

use bastide_carcassonne::{Carcassonne, Event, Options, Position, Tile, record};
use bastide_protocol::{
    Body, Encoding, Game, Logged, MatchId, Post, Proposal, Replica, Seat, Seed, Setup, Viewer,
};
use proptest::prelude::*;

use crate::table::{any_setup, bare, seeds, setups};

const NOW: Duration = Duration::ZERO;

fn commit(post: &mut Post<Carcassonne>, log: &mut Vec<Logged<Event>>) {
    log.extend(post.poll_commit().unwrap().entries);
    post.handle_committed(NOW);
}

fn catch_up(replica: &mut Replica<Carcassonne>, post: &Post<Carcassonne>, mut viewer: Viewer) {
    viewer.after = replica.last();
    replica.handle_update(&post.announce(&viewer, NOW).unwrap().unwrap()).unwrap();
}

type Played = (Setup<Options>, Vec<Logged<Event>>, Position);

fn play_base_game(seed: u64) -> Played {
    let (seats, options) = any_setup(&mut Seed::from_number(seed).dice(1));
    play((seed, seats, options))
}

/// Plays at random, with turns given up and crashes, and checks the replicas after every move.
fn play((seed, seats, options): (u64, u32, Options)) -> Played {
    let mut dice = Seed::from_number(seed).dice(1);
    let mut setup = Setup::new(MatchId::from_bits(seed), options, seats, Seed::from_number(seed));
    setup.forfeit_after = u32::MAX;
    let (mut post, mut log) = (Post::start(setup.clone()).unwrap(), Vec::new());
    let (mut players, mut laggard) =
        (Vec::from_iter((0..seats).map(|_| Replica::default())), Replica::default());
    let (mut game, mut applied) = (Carcassonne::new(&options, seats, &setup.seed).unwrap(), 0);
    for id in 0.. {
        commit(&mut post, &mut log);
        if dice.below(20) == 0 {
            setup.epoch.0 += 1;
            post = Post::recover(setup.clone(), None, log.clone(), NOW).unwrap();
        }
        events(&log[applied..]).iter().for_each(|event| game.apply(event).unwrap());
        applied = log.len();
        for (seat, player) in (0..).map(Seat).zip(&mut players) {
            catch_up(player, &post, Viewer::new(Some(seat), Encoding::Binary));
            assert_eq!(player.view(), Some(&game.view(Some(seat))));
        }
        if dice.below(8) == 0 || game.is_over() {
            let (mut newcomer, view) = (Replica::default(), &game.view(None));
            catch_up(&mut newcomer, &post, Viewer::new(None, Encoding::Binary));
            catch_up(&mut laggard, &post, Viewer::new(None, Encoding::Json));
            assert_eq!((newcomer.view(), laggard.view()), (Some(view), Some(view)));
        }
        let Some(clock) = players[0].clocks().first() else { break };
        let legal = Carcassonne::legal(players[clock.seat.index()].view().unwrap(), clock.seat);
        let command = dice.pick(&legal).copied().filter(|_| dice.below(10) > 0);
        let (seat, turn) = (clock.seat, Some(clock.turn));
        post.propose(Proposal { seat, id, turn, command, reasons: None }).unwrap();
    }
    let end = players[0].view().unwrap().clone();
    let scores = players[0].standings().unwrap().iter().map(|standing| standing.score as u32);
    assert_eq!(Vec::from_iter(scores), end.scores());
    (setup, log, end)
}

fn events(log: &[Logged<Event>]) -> Vec<Event> {
    log.iter().filter_map(|logged| logged.entry.body.event().cloned()).collect()
}

proptest! {
    #![proptest_config(seeds(2))]

    #[test]
    fn replicas_keep_level_with_the_post_to_the_end_of_the_game(seed: u64) {
        prop_assert!(setups(seed).all(|setup| play(setup).2.is_over()));
    }

    #[test]
    fn the_record_of_a_match_reads_back_with_its_seed_and_scores(seed: u64) {
        for (Setup { options, seats, .. }, log, end) in setups(seed).map(play) {
            let (Body::Started { seed_hash, .. }, Body::Ended { seed, .. }) =
                (&log[0].entry.body, &log[log.len() - 1].entry.body)
            else {
                panic!("a log begins with the hash and ends with the seed");
            };
            let written =
                record::from_events("m", &options, seats, &events(&log), Some(*seed_hash), Some(*seed));
            let written = written.unwrap();
            prop_assert_eq!(written.scores(), end.scores());
            let text = serde_json::to_string(&written).unwrap();
            prop_assert_eq!(Vec::from_iter(record::read(&text)), [Ok(written)]);
        }
    }
}

#[test]
fn a_log_that_stops_with_a_tile_in_hand_gives_the_moves_before_it() {
    let (Setup { options, seats, .. }, log, _) = play_base_game(1);
    let record = record::from_events("m", &options, seats, &events(&log)[..3], None, None).unwrap();
    assert_eq!((record.moves.len(), record.final_scores), (1, None));
}

#[test]
fn a_log_whose_scores_were_changed_gives_no_record() {
    let (Setup { options, seats, .. }, log, _) = play_base_game(1);
    let mut events = events(&log);
    let Some(Event::FinalScoring { scored }) = events.last_mut() else { panic!("not over") };
    scored[0].points += 1;
    let error = record::from_events("m", &options, seats, &events, None, None).unwrap_err();
    assert!(error.cause.contains("not those that the rules give"), "{error}");
}

/// Stored matches and outside checkers depend on this order, which docs/carcassonne.md derives.
#[test]
fn a_seed_always_deals_the_same_deck() {
    let (Setup { options, seats, .. }, log, _) = play_base_game(1);
    let record = record::from_events("m", &options, seats, &events(&log), None, None).unwrap();
    let deck: String = record.moves.iter().map(|entry| entry.tile.to_string()).collect();
    assert_eq!(deck, "UUJAVXUEBRJDEHKLHVISTUPRNKVLPEPHDUVWVBKQUVVEFWVUVREOSMIAJGONUNFDBMLCWWB");
}

#[test]
fn only_the_top_of_the_deck_is_drawn_and_only_its_holder_moves() {
    let mut game = Carcassonne::new(&Options::default(), 2, &Seed::from_number(1)).unwrap();
    let Some(Event::Drawn { seat, tile }) = game.chance() else { panic!("the first tile fits") };
    let other = *Tile::ALL.iter().find(|&&other| other != tile).unwrap();
    assert!(game.apply(&Event::Drawn { seat, tile: other }).is_err());
    assert!(game.apply(&Event::Discarded { seat, tile }).is_err());
    game.apply(&Event::Drawn { seat, tile }).unwrap();

    let refusal = game.decide(Seat(1), &bare(0, -1, 0)).unwrap_err();
    assert_eq!(refusal.to_string(), "it is seat 0's turn, not seat 1's");
    assert_eq!(Carcassonne::legal(game.position(), Seat(1)), []);
    assert_eq!(game.fallback(seat).unwrap().follower, None);
}
