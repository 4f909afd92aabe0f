//! Encodes a position as the value network's inputs: a row for each seat, and one for each feature on
//! which it has a follower. Changing them needs a new version of the value's file.

use std::sync::LazyLock;

use bastide_carcassonne::{Copies, Expansion, Farms, Kind, MAX_PLAYERS, Piece, Position, Tile};
use bastide_protocol::Seat;
use fearless_simd::{Level, dispatch};

use super::{
    grid::Grid,
    survey::{FeatureInfo, Survey},
    threats::{self, Threats},
};
use crate::carcassonne::{odds::Odds, trade::Trade};

/// The first half of each row is all that a value of version 1 reads.
pub(super) const INPUTS: usize = 48;
pub(super) const HALF: usize = INPUTS / 2;
/// The kinds of rows: a city, a road, a field, a cloister or garden, and a seat's own.
pub(super) const SORTS: usize = 5;
/// Inputs count points in tens, and turns in those of a whole base game for two.
const POINTS: f32 = 10.0;
const TURNS: f32 = 35.0;
/// The least that finishing an unclaimed feature pays, in each of the classes by which such chances are counted.
const QUICK_POINTS: [f32; 4] = [2.0, 4.0, 6.0, 9.0];

static CLOISTERS: LazyLock<Copies> = LazyLock::new(|| {
    let cloisters = Tile::ALL.iter().filter(|tile| tile.spec().cloister);
    cloisters.fold(Copies::default(), |all, &tile| all | Copies::of(tile))
});

#[derive(Clone)]
pub(super) struct Row {
    pub seat: u8,
    pub sort: u8,
    pub inputs: [f32; INPUTS],
}

#[derive(Clone, Default)]
pub(super) struct Encoded {
    pub players: usize,
    /// What each seat has scored, what its features would pay as they lie, and what it can expect for goods.
    pub points: [f32; MAX_PLAYERS],
    pub rows: Vec<Row>,
}

pub(super) struct Encoder {
    grid: Grid,
    threats: Vec<Threats>,
}

/// What a seat's rows of features add up to, for its own row.
#[derive(Clone, Copy, Default)]
struct Totals {
    /// Its followers that can be expected back, those that cannot come back, and its farmers.
    returning: f32,
    stuck: f32,
    farmers: f32,
    /// The tiles that bring one back at once.
    finishers: Copies,
}

/// What lies unclaimed.
#[derive(Default)]
struct Offers {
    /// The most that a follower could expect on a city with the next tile, on a road, on a field and on a city.
    best: [f32; 4],
    second_field: f32,
    /// The most for a field, by the odds that the next tile reaches it.
    field_at_once: f32,
    /// What the next tile can be expected to pay, by finishing something with a new follower on it.
    quick: f32,
}

struct Writer<'a> {
    position: &'a Position,
    survey: &'a Survey<'a>,
    trade: Trade,
    players: usize,
    /// By seat, the followers in hand, the big one among them.
    supply: [f32; MAX_PLAYERS],
    totals: [Totals; MAX_PLAYERS],
}

impl Encoder {
    pub fn new() -> Self {
        Self { grid: Grid::new(), threats: Vec::new() }
    }

    /// `odds` are those of the turn that has led to `position`, and the seat `next` draws next.
    pub fn encode(
        &mut self,
        position: &Position,
        next: usize,
        odds: &mut Odds,
        encoded: &mut Encoded,
    ) {
        odds.pass_to(next);
        dispatch!(Level::new(), _ => self.write(position, odds, encoded));
    }

    #[inline(always)]
    fn write(&mut self, position: &Position, odds: &Odds, encoded: &mut Encoded) {
        let (survey, players) = (&Survey::of(position, odds), position.players() as usize);
        threats::find(survey, players, &mut self.grid, &mut self.threats);
        let (trade, mut supply) = (Trade::of(position), [0.0; MAX_PLAYERS]);
        encoded.rows.clear();
        (encoded.players, encoded.points) = (players, trade.points);
        for (seat, supply) in supply.iter_mut().enumerate().take(players) {
            *supply = f32::from(position.supply()[seat] + position.stock(Piece::Big)[seat]);
            encoded.points[seat] += position.scores()[seat] as f32;
        }
        let mut writer =
            Writer { position, survey, trade, players, supply, totals: Default::default() };
        for (info, threats) in survey.infos.iter().zip(&self.threats) {
            for seat in (0..players).filter(|&seat| info.strength[seat] > 0) {
                writer.feature(info, threats, seat, encoded);
            }
        }
        let offers = Offers::of(survey);
        for seat in 0..players {
            encoded.rows.push(writer.seat(seat, &offers));
        }
    }
}

impl Offers {
    #[inline(always)]
    fn of(survey: &Survey) -> Self {
        let (mut offers, mut quick) = (Self::default(), [Copies::default(); QUICK_POINTS.len()]);
        let best = &mut offers.best;
        for info in &survey.infos[survey.claimed..] {
            if info.kind == Kind::Field {
                let offer = info.worth * info.gaps.min(3.0) / 3.0 / POINTS;
                offers.second_field = offers.second_field.max(offer.min(best[2]));
                best[2] = best[2].max(offer);
                let at_once = info.worth * survey.at_once(info.extenders) / POINTS;
                offers.field_at_once = offers.field_at_once.max(at_once);
                continue;
            }
            if info.kind == Kind::City {
                let at_once = (info.finished / 2.0 + 1.0) * survey.at_once(info.finishers) * 4.0;
                best[0] = best[0].max(at_once / POINTS);
                best[3] = best[3].max(info.worth * info.filling / POINTS);
            } else {
                best[1] = best[1].max(info.finished * info.filling / POINTS);
            }
            let pays = info.finished + info.feature.rate(true) as f32;
            for (tiles, least) in quick.iter_mut().zip(QUICK_POINTS) {
                *tiles |= if pays >= least { info.finishers } else { Copies::default() };
            }
        }
        for tiles in quick {
            offers.quick += survey.at_once(tiles) / 2.0;
        }
        offers
    }
}

impl Writer<'_> {
    fn crowd(&self) -> f32 {
        1.0 - 2.0 / self.players as f32
    }

    #[inline(always)]
    fn feature(
        &mut self,
        info: &FeatureInfo,
        threats: &Threats,
        seat: usize,
        encoded: &mut Encoded,
    ) {
        let (Self { position, survey, supply, .. }, feature) = (&*self, info.feature);
        let (mut rival, mut rivals_supply, mut joining, mut joiners) =
            (0f32, 0f32, 0f32, Copies::default());
        for other in (0..self.players).filter(|&other| other != seat) {
            rival = rival.max(info.strength[other].into());
            rivals_supply = rivals_supply.max(supply[other].min(3.0) / 3.0);
            joining = joining.max(threats.joining[other]);
            joiners |= threats.joiners[other];
        }
        let holds = |piece| {
            position.feature_of(piece, Seat(seat as u32)).is_some_and(|it| it.id() == feature.id())
        };
        let (own, next) = (f32::from(info.strength[seat]), survey.odds.next);
        let (paid, turns) = (f32::from(own >= rival), survey.odds.turns(seat) as f32);
        let (is_next, tens, extending) =
            (f32::from(seat == next), info.points / POINTS, survey.at_once(info.extenders));
        let standing = [
            1.0,
            paid,
            f32::from(own > rival),
            own - 1.0,
            (rival - own).max(0.0),
            turns / TURNS,
            turns.min(5.0) / 5.0,
            is_next,
            tens,
            tens * paid,
            threats.growth * paid / POINTS,
            self.crowd(),
            supply[seat].min(3.0) / 3.0,
        ];
        let contest = [
            info.worth / POINTS,
            extending,
            rivals_supply,
            survey.ever(seat, threats.joiners[seat]),
            survey.ever(next, joiners),
            2.0 * survey.at_once(threats.joiners[seat]),
            2.0 * survey.at_once(joiners),
            threats.joining[seat].min(3.0) / 2.0,
            joining.min(3.0) / 2.0,
            threats.exposure,
            threats.entry[0],
            threats.entry[1].sqrt() / 2.0,
            f32::from(holds(Piece::Big) || holds(Piece::Abbot)),
        ];
        let (mut totals, mut points) = (self.totals[seat], info.points);
        let (estimates, details) = if info.kind == Kind::Field {
            let ([hope, faint], gaps) = (info.hopes.map(|it| it / 3.0), info.gaps / 10.0);
            let (by_city, pig) = (
                f32::from(position.options().farms == Farms::FirstEdition),
                f32::from(feature.has_pig(seat)),
            );
            points += pig * info.points / 3.0;
            totals.farmers += own;
            let worth = info.worth / POINTS;
            let details = [
                info.open_cities / 4.0,
                threats.free_sides / 30.0,
                gaps.sqrt() * turns / TURNS,
                worth * threats.entry[0] * rivals_supply,
                worth * threats.exposure * rivals_supply,
                threats.growth / POINTS,
                by_city,
                pig,
                pig * worth * paid,
                f32::from(position.stock(Piece::Pig)[seat]) * worth * paid,
                f32::from((0..self.players).any(|it| it != seat && feature.has_pig(it))),
            ];
            (
                [hope, hope * paid, faint, faint * paid, gaps, gaps.min(0.3) * 3.0, by_city * tens],
                details,
            )
        } else {
            let FeatureInfo { closing, filling, gaps, scarcest, .. } = *info;
            let (soon, at_once) =
                (turns / (turns + 2.0 * info.wait).max(1.0), survey.at_once(info.finishers));
            let followers = own - contest[12];
            totals.returning += followers * closing * soon;
            totals.stuck += followers * f32::from(filling == 0.0);
            totals.finishers |= info.finishers;
            let (gain, builder) =
                ((info.finished - info.points) / POINTS, f32::from(holds(Piece::Builder)));
            let details = [
                gain * paid,
                gain * paid * closing,
                2.0 / (2 + scarcest[0]) as f32,
                2.0 / (2 + scarcest[1]) as f32,
                2.0 * threats.blocking,
                2.0 * survey.at_once(threats.killers),
                threats.free_sides / 6.0,
                f32::from(feature.has_landmark() || info.kind == Kind::Garden),
                builder,
                2.0 * builder * extending,
                self.trade.stake(seat, feature.goods()) / 5.0,
            ];
            (
                [
                    closing,
                    closing * tens * paid,
                    filling,
                    3.0 * at_once,
                    gaps / 3.0,
                    soon,
                    f32::from(filling == 0.0),
                ],
                details,
            )
        };
        self.totals[seat] = totals;
        encoded.points[seat] += paid * points;
        let (sort, stakes) =
            (info.kind.min(Kind::Cloister) as usize, threats.stakes[seat].map(|it| it / POINTS));
        encoded.rows.push(Row::of(
            seat,
            sort,
            [&standing, &estimates, &stakes, &contest, &details],
        ));
    }

    #[inline(always)]
    fn seat(&self, seat: usize, offers: &Offers) -> Row {
        let (Self { position, survey, .. }, options) = (self, self.position.options());
        let (Totals { returning, stuck, farmers, finishers }, hand) =
            (self.totals[seat], self.supply[seat]);
        let (turns, is_next) =
            (survey.odds.turns(seat) as f32, f32::from(seat == survey.odds.next));
        let rivals = (self.supply.iter().sum::<f32>() - hand) / (self.players - 1) as f32;
        let (can, want) = (f32::from(hand > 0.0 && turns > 0.0), (-(hand + returning) / 2.5).exp());
        let farms = f32::from(options.farms != Farms::Off);
        let standing = [
            1.0,
            can,
            hand.min(2.0) / 2.0,
            hand / 7.0,
            turns / TURNS,
            turns.min(5.0) / 5.0,
            turns.min(1.0),
            is_next,
            returning / 3.0,
            want,
            want * turns / TURNS * 3.0,
            (hand - turns).clamp(0.0, 3.0) / 3.0,
            rivals / 7.0,
            rivals.min(1.0),
            self.crowd(),
            1.0 - farms,
        ];
        let best = [offers.best[0], offers.best[1], offers.best[2] * farms, offers.best[3]];
        let (ever, now) = (best.map(|it| it * can), best.map(|it| it * can * is_next));
        let prospects = [
            can * offers.quick,
            can * offers.quick * is_next,
            can * offers.second_field * farms,
            can * offers.field_at_once * farms,
            can * offers.field_at_once * farms * is_next,
            best[2],
            offers.quick,
            2.0 * survey.at_once(finishers),
            stuck / 2.0,
            farmers / 3.0,
            hand.min(4.0) / 4.0,
            turns.min(12.0) / 12.0,
            (*CLOISTERS & survey.to_come).count() as f32 / 4.0,
        ];
        let (mut goods, traders) = ([0.0; 2], options.expansions.has(Expansion::Traders));
        for info in survey.infos.iter().filter(|it| traders && it.kind == Kind::City) {
            let stake = self.trade.stake(seat, info.feature.goods());
            goods = [
                goods[0] + stake * survey.at_once(info.finishers),
                goods[1] + stake * info.closing / 5.0,
            ];
        }
        let has = |piece| f32::from(position.stock(piece)[seat]);
        let sets = [
            has(Piece::Big),
            has(Piece::Abbot),
            has(Piece::Builder),
            has(Piece::Pig),
            is_next * f32::from(position.is_extra_turn()),
            f32::from(options.expansions.has(Expansion::Inns)),
            f32::from(traders),
            self.trade.points[seat] / 2.0 / POINTS,
            goods[0],
            goods[0] * is_next,
            goods[1],
        ];
        Row::of(seat, SORTS - 1, [&standing, &ever, &now, &prospects, &sets])
    }
}

impl Row {
    #[inline(always)]
    fn of(seat: usize, sort: usize, parts: [&[f32]; 5]) -> Self {
        let (mut inputs, mut from) = ([0.0; INPUTS], 0);
        for part in parts {
            inputs[from..from + part.len()].copy_from_slice(part);
            from += part.len();
        }
        Self { seat: seat as u8, sort: sort as u8, inputs }
    }
}
