//! Checks what an organiser asks for, and fills its defaults in.

use std::ops::RangeInclusive;

use bastide_protocol::{
    MatchSpec, Options, Reason, Rejection, Seat,
    tournament::{OpenTo, Sprt, TournamentRules, TournamentSpec, TournamentSystem as Kind},
};
use bastide_tournament::{Format, System};
use serde_json::{Map, Value};

use crate::{lobby::Lobby, matches::rules::Games};

const MOST_ROUNDS: u32 = 100_000;
pub(super) const MOST_SWISS_ROUNDS: u32 = 50;
const DAY_S: u32 = 24 * 3600;
const MOST_SEATS: u32 = 16;
const HEAT_SEATS: u32 = 8;
const MOST_PARALLEL: u32 = 1000;

fn invalid(why: impl std::fmt::Display) -> Rejection {
    Reason::Invalid.because(why)
}

fn within(what: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32, Rejection> {
    let refusal =
        || invalid(format_args!("{what} must be from {} to {}", range.start(), range.end()));
    range.contains(&value).then_some(value).ok_or_else(refusal)
}

/// The options whose value stands for each meeting's number.
fn seeded_keys(options: &Options) -> Vec<String> {
    let all = options.read::<Map<String, Value>>().unwrap_or_default().into_iter();
    all.filter(|it| it.1 == TournamentRules::EACH_SEED).map(|it| it.0).collect()
}

fn with_seed(options: &Options, seed: u64) -> Options {
    let mut filled = options.clone();
    seeded_keys(options).into_iter().for_each(|key| filled.set(key, seed));
    filled
}

/// One of a tournament's matches, whose meeting has the number `seed`.
pub(super) fn match_spec(rules: &TournamentRules, seats: u32, seed: u64) -> MatchSpec {
    let mut spec = MatchSpec::new(&rules.game, seats);
    (spec.options, spec.turn_ms) = (with_seed(&rules.options, seed), Some(rules.turn_ms));
    (spec.seed, spec.scenery) = (rules.own_bots.map(|_| seed), rules.scenery);
    spec.fast = rules.own_bots.is_some_and(|it| it.fast);
    spec
}

fn check_test(test: Sprt) -> Result<Sprt, Rejection> {
    let is_lead = |elo: f64| elo.abs() <= 1000.0;
    if !(is_lead(test.elo0) && is_lead(test.elo1) && test.elo0 < test.elo1) {
        return Err(invalid("elo0 must be less than elo1, and both from -1000 to 1000"));
    } else if ![test.alpha, test.beta].iter().all(|it| (0.0001..=0.4).contains(it)) {
        return Err(invalid("alpha and beta must be from 0.0001 to 0.4"));
    }
    Ok(test)
}

/// Its rounds and its minutes, of which a system has one at most.
fn length(spec: &TournamentSpec) -> Result<[Option<u32>; 2], Rejection> {
    let rounds = |default, most| within("the rounds", spec.rounds.unwrap_or(default), 1..=most);
    Ok(match spec.system {
        Kind::Arena if spec.rounds.is_some() && spec.own_bots.is_none() => {
            return Err(invalid("an arena has minutes, not rounds"));
        }
        Kind::Arena => [
            spec.rounds.map(|_| rounds(1, MOST_ROUNDS)).transpose()?,
            Some(within("the minutes", spec.minutes.unwrap_or(60), 1..=1440)?),
        ],
        _ if spec.minutes.is_some() => return Err(invalid("only an arena has minutes")),
        Kind::Ladder => [None, None],
        Kind::RoundRobin => [Some(rounds(1, MOST_ROUNDS)?), None],
        Kind::Swiss => [Some(rounds(5, MOST_SWISS_ROUNDS)?), None],
        Kind::Gauntlet => [Some(rounds(1000, MOST_ROUNDS)?), None],
    })
}

/// The rules that `spec` comes to. Its scenery is not looked at.
pub(super) fn resolve(
    (lobby, games): (&Lobby, &Games),
    spec: &TournamentSpec,
) -> Result<TournamentRules, Rejection> {
    let (game, given) = (games.rules(&spec.game)?, spec.options.clone().unwrap_or_default());
    let mut sample = MatchSpec::new(&spec.game, 2);
    (sample.options, sample.turn_ms) = (with_seed(&given, 1), spec.turn_ms);
    let (options, seating) = lobby.check_options(&sample)?;
    let (is_gauntlet, is_own) = (spec.system == Kind::Gauntlet, spec.own_bots.is_some());
    let is_race = game.is_real_time() && game.part(&options, Seat(0)).0.is_none();
    let usual_seats =
        if is_race && !is_gauntlet && !is_own { HEAT_SEATS.min(seating.max) } else { 2 };
    let seats = spec.seats.unwrap_or(usual_seats.max(seating.min).max(2));
    sample.seats = within("the seats of a game", seats, 2..=MOST_SEATS)?;
    let (mut options, _, turn_ms) = lobby.check(&sample)?;
    seeded_keys(&given).into_iter().for_each(|key| options.set(key, TournamentRules::EACH_SEED));

    let is_for_bots = is_gauntlet || is_own;
    let open_to = spec.open_to.unwrap_or(if is_for_bots { OpenTo::Bots } else { OpenTo::Both });
    let refusals = [
        (
            seating.open && !is_own,
            "a tournament needs matches with fixed seats, not one that players come and go in",
        ),
        (
            is_for_bots && open_to != OpenTo::Bots,
            "a gauntlet, or a tournament with a seed, is for bots alone",
        ),
        (is_gauntlet && seats > 2, "a gauntlet's games have two seats"),
        (!is_gauntlet && spec.test.is_some(), "only a gauntlet has a test"),
        (
            seats > 2 && spec.both_seats == Some(true),
            "only games of two can be played from both seats",
        ),
    ];
    if let Some((_, why)) = refusals.into_iter().find(|it| it.0) {
        return Err(invalid(why));
    }
    spec.own_bots
        .map(|it| within("the games at once", it.parallel, 1..=MOST_PARALLEL))
        .transpose()?;
    let usual_rest_s = match spec.system {
        _ if open_to == OpenTo::Bots => 0,
        Kind::Arena => 5,
        _ => 20,
    };
    let [rounds, minutes] = length(spec)?;
    Ok(TournamentRules {
        game: spec.game.clone(),
        system: spec.system,
        options,
        turn_ms,
        scenery: spec.scenery,
        open_to,
        rounds,
        minutes,
        seats,
        both_seats: spec.both_seats.unwrap_or(seats == 2 && open_to == OpenTo::Bots),
        arrival_s: within("the seconds to come", spec.arrival_s.unwrap_or(60), 5..=DAY_S)?,
        rest_s: within(
            "the seconds between games",
            spec.rest_s.unwrap_or(usual_rest_s),
            0..=DAY_S,
        )?,
        test: is_gauntlet.then(|| check_test(spec.test.unwrap_or_default())).transpose()?,
        own_bots: spec.own_bots,
    })
}

/// What pairing needs to know of the rules.
pub(super) fn format(games: &Games, rules: &TournamentRules) -> Result<Format, Rejection> {
    let (game, options) = (games.rules(&rules.game)?, with_seed(&rules.options, 1));
    let (_, seating) = game.check(&options).map_err(invalid)?;
    // Where seats have no roles, each counts as one: to move first is an advantage too.
    let parts: Vec<_> =
        (0..rules.seats).map(|seat| game.part(&options, Seat(seat)).1.ok_or(seat)).collect();
    let roles = parts.iter().map(|part| parts.iter().take_while(|it| *it != part).count() as u32);
    let (rounds, Sprt { elo0, elo1, alpha, beta }) =
        (rules.rounds.unwrap_or_default(), rules.test.unwrap_or_default());
    Ok(Format {
        system: match rules.system {
            Kind::RoundRobin => System::RoundRobin { cycles: rounds },
            Kind::Swiss => System::Swiss { rounds },
            Kind::Arena => System::Arena,
            Kind::Gauntlet => System::Gauntlet {
                rounds,
                test: bastide_tournament::Sprt { elo0, elo1, alpha, beta },
            },
            Kind::Ladder => System::Ladder,
        },
        roles: roles.collect(),
        min_seats: seating.min.max(2),
        both_seats: rules.both_seats,
        is_simultaneous: rules.own_bots.is_some(),
    })
}
