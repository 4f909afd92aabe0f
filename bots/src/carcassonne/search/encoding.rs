//! Encodes a position as the value network's inputs: a row for each seat, and one for each feature on
//! which it has a follower. Changing them needs a new version of the value's file.

use bastide_carcassonne::{Farms, Feature, Kind, MAX_PLAYERS, Point, Position};

use super::counts::Counts;
use crate::carcassonne::{
    evaluation::{Strength, leaders, together},
    odds::Odds,
};

pub(super) const INPUTS: usize = 24;
/// The kinds of rows: the four kinds of feature, and a seat's own.
pub(super) const SORTS: usize = 5;
/// Inputs count points in tens, and turns in those of a whole game for two.
const POINTS: f32 = 10.0;
const TURNS: f32 = 35.0;
/// The share of the deck that suits a cell beside a cloister which no tile touches yet.
const LOOSE_CELL: f32 = 0.4;
const UNLISTED: u8 = u8::MAX;

#[derive(Clone)]
pub(super) struct Row {
    pub seat: u8,
    pub sort: u8,
    pub inputs: [f32; INPUTS],
}

#[derive(Clone, Default)]
pub(super) struct Encoded {
    pub players: usize,
    /// What each seat has scored, and what its features would pay as they lie.
    pub points: [f32; MAX_PLAYERS],
    pub rows: Vec<Row>,
}

/// What is known of one feature.
#[derive(Clone, Copy)]
struct FeatureInfo<'a> {
    feature: Feature<'a>,
    kind: Kind,
    strength: Strength,
    /// The seat whose odds count.
    builder: usize,
    gaps: f32,
    /// The odds that each of its gaps gets a tile that closes it, or any tile.
    closing: f32,
    filling: f32,
    /// The odds that the next tile closes its last gap, and the draws that closing all takes.
    at_once: f32,
    wait: f32,
    last_gap: usize,
    /// For a field: the cities that it can expect to be finished, claimed ones and others.
    hopes: [f32; 2],
    /// Its points now and its likely worth, once they are needed.
    appraisal: Option<[f32; 2]>,
    /// What it may gain by joining features that nobody holds.
    growth: f32,
}

/// Encodes the positions that the moves of one turn lead to.
pub(super) struct Encoder {
    odds: Odds,
    counts: Counts,
}

/// The work on one of them.
struct Analysis<'a> {
    odds: &'a Odds,
    infos: Vec<FeatureInfo<'a>>,
    /// By a feature's id, its place among the features.
    index: [u8; 256],
    /// Two features, and the tiles that would join them.
    joins: Vec<(usize, usize, u32)>,
    /// By claimed feature and seat, the best and the worst that a join may bring, ever and with the next tile.
    stakes: Vec<[[f32; 4]; MAX_PLAYERS]>,
}

impl Encoder {
    pub fn new(before: &Position) -> Self {
        Self { odds: Odds::after_this_turn(before), counts: Counts::new() }
    }

    pub fn encode(&mut self, position: &Position, encoded: &mut Encoded) {
        let (infos, joins) = (Vec::with_capacity(48), Vec::with_capacity(32));
        let mut analysis =
            Analysis { odds: &self.odds, infos, index: [UNLISTED; 256], joins, stakes: Vec::new() };
        position.claimed().for_each(|feature| _ = analysis.list(feature));
        let claimed = analysis.infos.len();
        analysis.walk_round(position, &mut self.counts, claimed);
        analysis.weigh_joins(position.players() as usize, claimed);
        analysis.write(position, claimed, encoded);
    }
}

impl FeatureInfo<'_> {
    fn close(&mut self, odds: &Odds, closers: u32, fillers: u32) {
        self.closing *= odds.ever(self.builder, closers) as f32;
        self.filling *= odds.ever(self.builder, fillers) as f32;
        self.at_once = if self.gaps == 1.0 { odds.at_once(closers) as f32 } else { 0.0 };
        self.wait += odds.wait(closers) as f32;
    }
}

impl<'a> Analysis<'a> {
    #[inline]
    fn list(&mut self, feature: Feature<'a>) -> usize {
        if self.index[feature.id()] == UNLISTED {
            self.index[feature.id()] = self.infos.len() as u8;
            let strength = if feature.is_claimed() { feature.strength() } else { [0; MAX_PLAYERS] };
            self.infos.push(FeatureInfo {
                feature,
                kind: feature.kind(),
                strength,
                builder: leaders(strength).next().unwrap_or(self.odds.next),
                gaps: 0.0,
                closing: 1.0,
                filling: 1.0,
                at_once: 0.0,
                wait: 0.0,
                last_gap: usize::MAX,
                hopes: [0.0; 2],
                appraisal: None,
                growth: 0.0,
            });
        }
        self.index[feature.id()].into()
    }

    /// Notes what each gap means to the features beside it. The first features are the `claimed` ones.
    fn walk_round(&mut self, position: &'a Position, counts: &mut Counts, claimed: usize) {
        let cloisters = self.infos.iter().enumerate().filter(|(_, it)| it.kind == Kind::Cloister);
        let cloisters: Vec<_> =
            cloisters.filter_map(|(at, it)| Some((at, it.feature.followers().next()?))).collect();
        let mut met = Vec::<(Point, usize)>::with_capacity(Point::ALL.len());
        for (number, gap) in position.gaps().enumerate() {
            let (mut tiles, cell) = (counts.of(gap), gap.cell());
            let fillers = tiles.fillers();
            for (at, _) in cloisters
                .iter()
                .filter(|(_, it)| it.x.abs_diff(cell.x).max(it.y.abs_diff(cell.y)) <= 1)
            {
                self.infos[*at].gaps += 1.0;
                self.infos[*at].close(self.odds, fillers, fillers);
            }
            met.clear();
            gap.each_facing(|point, feature| {
                let is_field = feature.open() == 0;
                if is_field && fillers == 0 {
                    return;
                }
                let at = self.list(feature);
                let info = &mut self.infos[at];
                if std::mem::replace(&mut info.last_gap, number) == number {
                    return;
                }
                info.gaps += 1.0;
                if !is_field {
                    info.close(self.odds, tiles.closers(point), fillers);
                }
                for &(other_point, other) in &met {
                    if at.min(other) < claimed && self.infos[other].kind == self.infos[at].kind {
                        self.joins.push((at, other, tiles.joiners(point, other_point)));
                    }
                }
                met.push((point, at));
            });
        }
        for (at, _) in cloisters {
            let (info, loose) = (&mut self.infos[at], (LOOSE_CELL * self.odds.deck as f32) as u32);
            while info.gaps < info.feature.open() as f32 {
                info.gaps += 1.0;
                info.close(self.odds, loose, loose);
            }
        }
    }

    /// A feature's points now, and a rough guess at its worth in the end.
    fn appraise(&mut self, at: usize) -> [f32; 2] {
        if let Some(known) = self.infos[at].appraisal {
            return known;
        }
        let (feature, closing) = (self.infos[at].feature, self.infos[at].closing);
        let (mut points, mut hopes) = (0.0, [0.0; 2]);
        if self.infos[at].kind != Kind::Field {
            points = feature.points() as f32;
        } else {
            for city in feature.cities() {
                match self.infos.get(usize::from(self.index[city.id()])) {
                    Some(open) => {
                        hopes[usize::from(!city.is_claimed())] += open.closing / open.gaps.sqrt()
                    }
                    None => points += 3.0,
                }
            }
        }
        let doubling = if self.infos[at].kind == Kind::City { 0.7 * closing * points } else { 0.0 };
        let appraisal = [points, points + doubling + 2.2 * hopes[0] + 1.3 * hopes[1]];
        (self.infos[at].appraisal, self.infos[at].hopes) = (Some(appraisal), hopes);
        appraisal
    }

    fn weigh_joins(&mut self, players: usize, claimed: usize) {
        self.stakes.resize(claimed, Default::default());
        for (a, b, joiners) in std::mem::take(&mut self.joins).into_iter().filter(|it| it.2 > 0) {
            let (a, b) = (a.min(b), a.max(b));
            let ([_, first], [_, second]) = (self.appraise(a), self.appraise(b));
            if b >= claimed {
                let growth = second * self.odds.ever(self.infos[a].builder, joiners) as f32;
                self.infos[a].growth = self.infos[a].growth.max(growth);
                continue;
            }
            let parts = [(a, first), (b, second)].map(|(at, it)| (self.infos[at].strength, it));
            let mut gains = [0.0; MAX_PLAYERS];
            leaders(together(parts[0].0, parts[1].0)).for_each(|it| gains[it] += first + second);
            for (strength, worth) in parts {
                leaders(strength).for_each(|seat| gains[seat] -= worth);
            }
            let all: f32 = gains.iter().sum();
            let keenest = (0..players).max_by(|&a, &b| gains[a].total_cmp(&gains[b])).unwrap_or(0);
            let ever = self.odds.ever(keenest, joiners) as f32;
            let at_once = self.odds.at_once(joiners) as f32;
            for (seat, own) in gains.into_iter().enumerate().take(players) {
                let gain = own - (all - own) / (players - 1) as f32;
                let at = if self.infos[a].strength[seat] >= self.infos[b].strength[seat] {
                    a
                } else {
                    b
                };
                let (side, stakes) = (usize::from(gain < 0.0), &mut self.stakes[at][seat]);
                stakes[side] = stakes[side].max(gain.abs() * ever);
                stakes[2 + side] += gain.abs() * at_once;
            }
        }
    }

    /// The most that a follower could expect on a city, a road and a field that nobody holds.
    fn offers(&mut self, claimed: usize) -> [f32; 4] {
        let mut offers = [0f32; 4];
        for at in claimed..self.infos.len() {
            let ([points, worth], info) = (self.appraise(at), &self.infos[at]);
            let (sort, offer) = match info.kind {
                Kind::City => (0, (points + 1.0) * info.at_once * 4.0),
                Kind::Road => (1, points * info.filling),
                _ => (2, worth * info.gaps.min(3.0) / 3.0),
            };
            offers[sort] = offers[sort].max(offer / POINTS);
            if info.kind == Kind::City {
                offers[3] = offers[3].max(worth * info.filling / POINTS);
            }
        }
        offers
    }

    fn write(&mut self, position: &Position, claimed: usize, encoded: &mut Encoded) {
        let (players, supply, farms) =
            (position.players() as usize, position.supply(), position.options().farms);
        let (offers, crowd) = (self.offers(claimed), 1.0 - 2.0 / players as f32);
        let mut returning = [0.0; MAX_PLAYERS];
        encoded.rows.clear();
        encoded.players = players;
        encoded.points =
            std::array::from_fn(|it| position.scores().get(it).map_or(0.0, |&it| it as f32));
        for at in 0..claimed {
            let ([points, _], info) = (self.appraise(at), &self.infos[at]);
            for seat in (0..players).filter(|&seat| info.strength[seat] > 0) {
                let rivals = (0..players).filter(|&it| it != seat).map(|it| info.strength[it]);
                let (own, rival) =
                    (f32::from(info.strength[seat]), rivals.max().map_or(0.0, f32::from));
                let (paid, turns) = (f32::from(own >= rival), self.odds.turns(seat) as f32);
                let ([hope, faint], tens) = (info.hopes.map(|it| it / 3.0), points / POINTS);
                let soon = turns / (turns + 2.0 * info.wait).max(1.0);
                let estimates = if info.kind == Kind::Field {
                    let by_city = f32::from(farms == Farms::FirstEdition);
                    let gaps = info.gaps / 10.0;
                    [
                        hope,
                        hope * paid,
                        faint,
                        faint * paid,
                        gaps,
                        gaps.min(0.3) * 3.0,
                        by_city * tens,
                    ]
                } else {
                    returning[seat] += own * info.closing * soon;
                    let FeatureInfo { closing, filling, at_once, gaps, .. } = *info;
                    [
                        closing,
                        closing * tens * paid,
                        filling,
                        3.0 * at_once,
                        gaps / 3.0,
                        soon,
                        f32::from(filling == 0.0),
                    ]
                };
                let standing = [
                    1.0,
                    paid,
                    f32::from(own > rival),
                    own - 1.0,
                    (rival - own).max(0.0),
                    turns / TURNS,
                    turns.min(5.0) / 5.0,
                    f32::from(seat == self.odds.next),
                    tens,
                    tens * paid,
                    info.growth * paid / POINTS,
                    crowd,
                    f32::from(supply[seat].min(3)) / 3.0,
                ];
                let stakes = self.stakes[at][seat].map(|it| it / POINTS);
                encoded.points[seat] += paid * points;
                encoded.rows.push(Row::of(
                    seat,
                    info.kind as usize,
                    [&standing, &estimates, &stakes],
                ));
            }
        }
        for (seat, &hand) in supply.iter().enumerate() {
            let (turns, is_next) =
                (self.odds.turns(seat) as f32, f32::from(seat == self.odds.next));
            let (can, hand) = (f32::from(hand > 0 && turns > 0.0), f32::from(hand));
            let rivals =
                (supply.iter().map(|&it| f32::from(it)).sum::<f32>() - hand) / (players - 1) as f32;
            let want = (-(hand + returning[seat]) / 2.5).exp();
            let standing = [
                1.0,
                can,
                hand.min(2.0) / 2.0,
                hand / 7.0,
                turns / TURNS,
                turns.min(5.0) / 5.0,
                turns.min(1.0),
                is_next,
                returning[seat] / 3.0,
                want,
                want * turns / TURNS * 3.0,
                (hand - turns).clamp(0.0, 3.0) / 3.0,
                rivals / 7.0,
                rivals.min(1.0),
                crowd,
                f32::from(farms == Farms::Off),
            ];
            let offers =
                [offers[0], offers[1], offers[2] * f32::from(farms != Farms::Off), offers[3]];
            let [ever, now] = [can, can * is_next].map(|odds| offers.map(|it| it * odds));
            encoded.rows.push(Row::of(seat, SORTS - 1, [&standing, &ever, &now]));
        }
    }
}

impl Row {
    fn of(seat: usize, sort: usize, parts: [&[f32]; 3]) -> Self {
        let (mut inputs, mut from) = ([0.0; INPUTS], 0);
        for part in parts {
            inputs[from..from + part.len()].copy_from_slice(part);
            from += part.len();
        }
        Self { seat: seat as u8, sort: sort as u8, inputs }
    }
}
