//! A Swiss: whole rounds in which like scores meet.

use std::collections::BTreeMap;

use crate::{
    Entrant, Next, heats,
    pairing::Request,
    scoring::{Game, POINT},
    seats,
    swiss_pairs::{self, Player},
};

/// In heats, two who have met once cost as much as two who are a point apart.
const REPEAT: u64 = 256;

pub(crate) struct Swiss {
    rounds: u32,
    games: BTreeMap<u64, Game>,
}

impl Swiss {
    pub fn new(rounds: u32) -> Self {
        Self { rounds, games: BTreeMap::new() }
    }

    /// Keeps a game that has been added or has ended.
    pub fn record(&mut self, number: u64, game: &Game) {
        self.games.insert(number, game.clone());
    }

    pub fn games(&self) -> impl Iterator<Item = &Game> {
        self.games.values()
    }

    pub fn next(&self, request: &Request) -> Next {
        if request.round >= self.rounds && !request.has_open_games {
            return Next::Over;
        }
        if let Some(obstacle) = request.obstacle_to_round() {
            return obstacle;
        }
        let roster = request.roster;
        let mut ranking: Vec<_> = roster.active().collect();
        ranking.sort_by(|&a, &b| {
            let (a, b) = (&roster[a], &roster[b]);
            b.points.cmp(&a.points).then(b.strength.total_cmp(&a.strength))
        });
        if request.format.has_heats() {
            request.whole_round(in_heats(request, ranking))
        } else {
            request.whole_round(swiss_pairs::pair(&self.players(request, &ranking), request.round))
        }
    }

    /// The entrants with the seats of the games that they have played.
    fn players<'a>(&self, request: &Request<'a>, ranking: &[Entrant]) -> Vec<Player<'a>> {
        let mut seats = BTreeMap::<Entrant, Vec<i32>>::new();
        let is_counted =
            |game: &&Game| !request.format.both_seats && game.halves_of_lower().is_some();
        for game in self.games().filter(is_counted) {
            for (&entrant, seat) in game.entrants.iter().zip([1, -1]) {
                seats.entry(entrant).or_default().push(seat);
            }
        }
        let player = |&entrant: &Entrant| {
            Player::new(entrant, &request.roster[entrant], seats.get(&entrant).map_or(&[], |it| it))
        };
        ranking.iter().map(player).collect()
    }
}

/// Heats from the top of the ranking down, with swaps that avoid repeats, and then the byes.
fn in_heats(request: &Request, mut ranking: Vec<Entrant>) -> Vec<Vec<Entrant>> {
    let sizes = heats::sizes(request.format, ranking.len());
    let mut byes: Vec<_> = ranking.iter().rev().copied().collect();
    byes.sort_by_key(|&entrant| request.roster[entrant].unopposed);
    byes.truncate(ranking.len() - sizes.iter().sum::<usize>());
    ranking.retain(|entrant| !byes.contains(entrant));

    let records: Vec<_> = ranking.iter().map(|&entrant| &request.roster[entrant]).collect();
    let mut places = 0..ranking.len();
    let mut groups: Vec<Vec<_>> =
        sizes.iter().map(|&size| places.by_ref().take(size).collect()).collect();
    heats::improve(&mut groups, 4 * request.format.roles.len(), |a, b| {
        let sixteenths = records[a].points.abs_diff(records[b].points) / (POINT / 16);
        sixteenths.pow(2) + REPEAT * u64::from(records[a].with(ranking[b]).played).pow(2)
    });
    let seated =
        |group: Vec<usize>| seats::assign(request, group.iter().map(|&it| ranking[it]).collect());
    groups.into_iter().map(seated).chain(byes.into_iter().map(|entrant| vec![entrant])).collect()
}
