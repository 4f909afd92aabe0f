//! The utility bot's evaluation of a position: the points that each seat can expect.

use bastide_carcassonne::{
    Farms, Feature, Kind, MAX_FEATURES, MAX_PLAYERS, Piece, Point, Position, leaders,
};

use super::{
    estimate::{End, Estimate, ends},
    odds::Odds,
    pieces::{Stock, builder_worth},
    trade::Trade,
};

/// How often a claimed city is finished by its owner, who then takes the goods.
const OWN_FINISH: f64 = 0.6;
/// How much of an abbot on the board counts as in hand, since it can be recalled.
const RECALLABLE: f64 = 0.5;
/// How often a city without a follower gets finished, compared with one that has a builder.
const UNOWNED_CITY: f64 = 0.6;
/// The part of a field's worth that is in doubt at the start, when rivals have time to take it.
const EARLY_DOUBT: f64 = 0.35;
/// The cities that a field gains over a whole game for each gap that it borders.
const FIELD_GROWTH: f64 = 0.1;
/// The gaps beyond which a field grows no faster.
const FIELD_GAPS: usize = 10;
/// How often a join that could be made is made before it is spoilt.
const JOINED: f64 = 0.6;
/// What the next player gains, for each point in an open city, by being able to claim it.
const GIFT: f64 = 0.8;

pub(super) type Strength = [u8; MAX_PLAYERS];

/// One seat's expectations.
#[derive(Clone, Copy, Default)]
pub(super) struct Expectation {
    /// Points scored, and those of its cities, roads and cloisters if all goes well.
    pub built: f64,
    /// How much of that it should expect to lose. Never positive.
    pub risk: f64,
    /// The worth of its followers in hand and on their way back.
    pub followers: f64,
    /// What its farmers can expect.
    pub fields: f64,
    /// What it can expect for having the most goods.
    pub goods: f64,
    /// The worth of the extra turns that its builder can still earn.
    pub builder: f64,
    /// What lies ready for it to claim on the next turn.
    offered: f64,
}

impl Expectation {
    fn total(&self) -> f64 {
        self.built
            + self.risk
            + self.followers
            + self.fields
            + self.offered
            + self.goods
            + self.builder
    }
}

/// A position as one seat sees it.
pub(super) struct Evaluation {
    pub own: Expectation,
    /// The rivals' totals, each by its share of the rivalry.
    pub rivals: f64,
    /// What the seat gains, over its rivals, from the features that may yet be joined.
    pub joins: f64,
}

/// What stays the same for all the moves of one turn.
pub(super) struct Evaluator {
    seat: usize,
    /// How much each rival matters. The shares add up to 1.
    rivalry: [f64; MAX_PLAYERS],
    /// The part of the deck that is left.
    early: f64,
    odds: Odds,
}

/// A feature with followers on it.
struct Claim<'a> {
    feature: Feature<'a>,
    strength: Strength,
    worth: f64,
}

impl Evaluator {
    /// For the seat whose turn it is. The rival in the lead counts double.
    pub fn new(position: &Position) -> Self {
        let (seat, scores) = (position.turn().index(), position.projected());
        let rivals = (0..position.players() as usize).filter(|&rival| rival != seat);
        let share = 1.0 / f64::from(position.players());
        let mut rivalry = [0.0; MAX_PLAYERS];
        rivals.clone().for_each(|rival| rivalry[rival] = share);
        if let Some(leader) = rivals.max_by_key(|&rival| scores[rival]) {
            rivalry[leader] += share;
        }
        let odds = Odds::after_this_turn(position);
        let early = f64::from(odds.deck) / f64::from(position.options().deck_size());
        Self { seat, rivalry, early, odds }
    }

    pub fn evaluate(&self, position: &Position) -> Evaluation {
        let ends = ends(position);
        let mut expected = [Expectation::default(); MAX_PLAYERS];
        let mut claims = self.buildings(position, &ends, &mut expected);
        self.farms(position, &ends, &mut expected, &mut claims);
        if position.supply()[self.odds.next] > 0 {
            expected[self.odds.next].offered = self.offered(&ends);
        }
        let rivals = expected.iter().zip(self.rivalry).map(|(it, share)| it.total() * share).sum();
        Evaluation { own: expected[self.seat], rivals, joins: self.joins(position, &claims) }
    }

    /// Enters the scores, all features but the fields, the goods and the pieces.
    fn buildings<'a>(
        &self,
        position: &'a Position,
        ends: &[End<'a>],
        expected: &mut [Expectation],
    ) -> Vec<Claim<'a>> {
        let mut claims = Vec::with_capacity(16);
        let (mut returning, trade) = ([Stock::default(); MAX_PLAYERS], Trade::of(position));
        for feature in position.claimed().filter(|feature| feature.kind() != Kind::Field) {
            let strength = feature.strength();
            let builder = leaders(strength).next().unwrap_or(self.seat);
            let estimate = if feature.kind().is_surrounded() {
                Estimate::of_cloister(feature, position, builder, &self.odds)
            } else {
                Estimate::of(feature, ends, builder, &self.odds)
            };
            for seat in leaders(strength) {
                expected[seat].built += estimate.hope;
                expected[seat].risk += estimate.worth - estimate.hope;
                let stake = f64::from(trade.stake(seat, feature.goods()));
                expected[seat].goods += OWN_FINISH * estimate.chance * stake;
            }
            let turns = self.odds.turns(builder);
            let usable = estimate.chance * turns / (turns + 2.0 * estimate.wait).max(1.0);
            for it in feature.followers() {
                let least = if it.piece == Piece::Abbot { RECALLABLE } else { 0.0 };
                returning[it.seat.index()].0[it.piece as usize] += usable.max(least);
            }
            claims.push(Claim { feature, strength, worth: estimate.worth });
        }
        for (seat, (it, &score)) in expected.iter_mut().zip(position.scores()).enumerate() {
            it.built += f64::from(score);
            it.followers = returning[seat].worth(position, seat, self.odds.turns(seat));
            it.goods += f64::from(trade.points[seat]);
            it.builder = builder_worth(position, seat, ends, &self.odds);
        }
        claims
    }

    fn farms<'a>(
        &self,
        position: &'a Position,
        ends: &[End<'a>],
        expected: &mut [Expectation],
        claims: &mut Vec<Claim<'a>>,
    ) {
        let by_city = position.options().farms == Farms::FirstEdition;
        let (early, rate) = (self.early, if by_city { 4.0 } else { 3.0 });
        let per_city = rate * (1.0 - EARLY_DOUBT * early);
        // Each city beside a farmer: its id, its worth, and the farmers of all the fields around.
        let mut cities: Vec<(usize, f64, Strength)> = Vec::new();
        for feature in position.claimed().filter(|feature| feature.kind() == Kind::Field) {
            let strength = feature.strength();
            let growth = per_city * FIELD_GROWTH * early * bordering(position, feature) as f64;
            let mut worth = growth;
            for city in feature.cities() {
                let index = cities.iter().position(|known| known.0 == city.id());
                let known = match index {
                    Some(index) => &mut cities[index],
                    None => {
                        let worth = per_city * self.chance_of(city, ends);
                        cities.push_mut((city.id(), worth, Strength::default()))
                    }
                };
                known.2 = together(known.2, strength);
                worth += known.1;
            }
            let paid = if by_city { growth } else { worth };
            for seat in leaders(strength) {
                expected[seat].fields += paid + f64::from(feature.has_pig(seat)) * worth / rate;
            }
            claims.push(Claim { feature, strength, worth });
        }
        if by_city {
            for (_, worth, strength) in cities {
                leaders(strength).for_each(|seat| expected[seat].fields += worth);
            }
        }
    }

    /// The chance that `city` is finished by the end.
    fn chance_of(&self, city: Feature<'_>, ends: &[End<'_>]) -> f64 {
        if city.is_complete() {
            return 1.0;
        }
        match leaders(city.strength()).next() {
            Some(builder) => Estimate::of(city, ends, builder, &self.odds).chance,
            None => UNOWNED_CITY * Estimate::of(city, ends, self.seat, &self.odds).chance,
        }
    }

    /// What the next player can expect from the best city that nobody has claimed.
    fn offered(&self, ends: &[End<'_>]) -> f64 {
        let free = ends.iter().filter(|end| !end.feature.is_claimed());
        let gain = |end: &End<'_>| {
            let points = f64::from(end.feature.points() + 1) / f64::from(end.feature.open());
            GIFT * points * self.odds.at_once(end.gap.fillers())
        };
        free.map(gain).fold(0.0, f64::max)
    }

    /// Looks for two claimed features of a kind that one tile could join.
    fn joins(&self, position: &Position, claims: &[Claim<'_>]) -> f64 {
        let mut claim_of = [None; MAX_FEATURES];
        for (index, claim) in claims.iter().enumerate() {
            claim_of[claim.feature.id()] = Some(index as u8);
        }
        // A claim is won or lost once, so only the best way in and the worst threat count.
        let mut stakes = vec![(0.0_f64, 0.0_f64); claims.len()];
        let mut met = Vec::with_capacity(Point::ALL.len());
        for gap in position.gaps() {
            let claim_at = |point| Some((point, usize::from(claim_of[gap.facing(point)?.id()]?)));
            met.clear();
            met.extend(Point::ALL.into_iter().filter_map(claim_at).filter(|&(point, claim)| {
                point.is_edge() != (claims[claim].feature.kind() == Kind::Field)
            }));
            for (index, &(from, a)) in met.iter().enumerate() {
                for &(to, b) in met[..index].iter().filter(|&&(_, b)| b != a) {
                    let Some((gain, joiner)) = self.join(&claims[a], &claims[b]) else { continue };
                    let gain = JOINED * gain * self.odds.ever(joiner, gap.joiners(from, to));
                    let (best, worst) =
                        &mut stakes[if claims[a].worth > claims[b].worth { a } else { b }];
                    (*best, *worst) = (best.max(gain), worst.min(gain));
                }
            }
        }
        stakes.into_iter().map(|(best, worst)| best + worst).sum()
    }

    /// What joining two claims gains this seat over its rivals, and the seat that would want it.
    fn join(&self, a: &Claim<'_>, b: &Claim<'_>) -> Option<(f64, usize)> {
        let joined = together(a.strength, b.strength);
        if a.feature.kind() != b.feature.kind() || joined[self.seat] == 0 {
            return None;
        }
        let stake = |seat: usize| if seat == self.seat { 1.0 } else { -self.rivalry[seat] };
        let lead = |strength| leaders(strength).map(stake).sum::<f64>();
        let apart = lead(a.strength) * a.worth + lead(b.strength) * b.worth;
        let gain = lead(joined) * (a.worth + b.worth) - apart;
        if gain > 0.0 {
            Some((gain, self.seat))
        } else {
            leaders(joined).find(|&seat| seat != self.seat).map(|rival| (gain, rival))
        }
    }
}

pub(super) fn together(a: Strength, b: Strength) -> Strength {
    std::array::from_fn(|seat| a[seat] + b[seat])
}

/// The gaps through which `field` can grow, up to [`FIELD_GAPS`].
fn bordering(position: &Position, field: Feature<'_>) -> usize {
    let is_field = |feature: Feature<'_>| feature.id() == field.id();
    let gaps = position.gaps();
    let open = gaps.filter(|gap| Point::ALL.iter().any(|&at| gap.facing(at).is_some_and(is_field)));
    open.take(FIELD_GAPS).count()
}
