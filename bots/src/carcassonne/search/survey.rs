//! Walks round the board, and notes for each feature how likely it is to be finished, and what it is worth.

use bastide_carcassonne::{
    Cell, Copies, Feature, Fit, Kind, MAX_FEATURES, MAX_PLAYERS, Point, Position, leaders,
};

use crate::carcassonne::{evaluation::Strength, odds::Odds};

/// The share of the deck that suits a cell beside a cloister which no tile touches yet.
const LOOSE_CELL: f32 = 0.4;
const UNLISTED: u16 = u16::MAX;

/// What is known of one feature.
pub(super) struct FeatureInfo<'a> {
    pub feature: Feature<'a>,
    pub kind: Kind,
    pub strength: Strength,
    /// The seat whose odds count.
    pub builder: usize,
    pub gaps: f32,
    last_gap: usize,
    /// The odds that each of its gaps gets a tile that closes it, or any tile.
    pub closing: f32,
    pub filling: f32,
    /// The draws that closing all its gaps takes.
    pub wait: f32,
    /// The tiles that finish it at once, and those that add to it.
    pub finishers: Copies,
    pub extenders: Copies,
    /// The fewest tiles that close one of its gaps, and the fewest that fill one.
    pub scarcest: [u32; 2],
    /// For a field: the cities that it can expect to be finished, claimed ones and others, and how many are open.
    pub hopes: [f32; 2],
    pub open_cities: f32,
    /// Its points as it lies, those if it were finished so, and a rough guess at its worth in the end.
    pub points: f32,
    pub finished: f32,
    pub worth: f32,
}

pub(super) struct GapInfo {
    pub cell: Cell,
    pub fit: &'static Fit,
    pub fillers: u32,
    /// A bit for each claimed feature that faces it.
    pub claims: u64,
}

/// Where a claimed feature needs a gap filled. A cloister's point means nothing.
pub(super) struct End {
    pub claim: usize,
    pub gap: usize,
    pub point: Point,
}

pub(super) struct Survey<'a> {
    pub odds: &'a Odds,
    pub to_come: Copies,
    /// The `claimed` features, and then the others that face a gap.
    pub infos: Vec<FeatureInfo<'a>>,
    pub claimed: usize,
    /// By a feature's id, its place among them.
    index: [u16; MAX_FEATURES],
    pub gaps: Vec<GapInfo>,
    pub ends: Vec<End>,
    /// A claimed feature, a later one of its kind, and the tiles that would join them at one gap.
    pub joins: Vec<(usize, usize, Copies)>,
}

impl FeatureInfo<'_> {
    #[inline(always)]
    fn close(&mut self, odds: &Odds, closers: u32, fillers: u32) {
        self.gaps += 1.0;
        self.closing *= odds.ever(self.builder, closers) as f32;
        self.filling *= odds.ever(self.builder, fillers) as f32;
        self.wait += odds.wait(closers) as f32;
        self.scarcest = [self.scarcest[0].min(closers), self.scarcest[1].min(fillers)];
    }

    #[inline(always)]
    fn close_with(&mut self, odds: &Odds, closers: Copies, fillers: Copies) {
        self.finishers = if self.gaps == 0.0 { closers } else { Copies::default() };
        self.extenders |= fillers;
        self.close(odds, closers.count(), fillers.count());
    }
}

// All of this is inlined into the encoder, which is compiled for the processor at hand.
impl<'a> Survey<'a> {
    #[inline(always)]
    pub fn of(position: &'a Position, odds: &'a Odds) -> Self {
        let mut survey = Self {
            odds,
            to_come: position.to_come(),
            infos: Vec::with_capacity(96),
            claimed: 0,
            index: [UNLISTED; _],
            gaps: Vec::with_capacity(96),
            ends: Vec::with_capacity(96),
            joins: Vec::with_capacity(64),
        };
        for feature in position.claimed() {
            let strength = feature.strength();
            survey.add(feature, strength, leaders(strength).next().unwrap_or(odds.next));
        }
        survey.claimed = survey.infos.len();
        survey.walk_round(position);
        survey.surround();
        survey.appraise();
        survey
    }

    /// The chance that the very next tile is one of these.
    #[inline(always)]
    pub fn at_once(&self, tiles: Copies) -> f32 {
        tiles.count() as f32 / self.odds.deck.max(1) as f32
    }

    /// The chance that `seat` ever draws one of these.
    #[inline(always)]
    pub fn ever(&self, seat: usize, tiles: Copies) -> f32 {
        self.odds.ever(seat, tiles.count()) as f32
    }

    #[inline(always)]
    fn add(&mut self, feature: Feature<'a>, strength: Strength, builder: usize) {
        self.index[feature.id()] = self.infos.len() as u16;
        self.infos.push(FeatureInfo {
            feature,
            kind: feature.kind(),
            strength,
            builder,
            gaps: 0.0,
            last_gap: usize::MAX,
            closing: 1.0,
            filling: 1.0,
            wait: 0.0,
            finishers: Copies::default(),
            extenders: Copies::default(),
            scarcest: [self.odds.deck; 2],
            hopes: [0.0; 2],
            open_cities: 0.0,
            points: 0.0,
            finished: 0.0,
            worth: 0.0,
        });
    }

    /// Notes what each gap means to the cities, roads and fields beside it.
    #[inline(always)]
    fn walk_round(&mut self, position: &'a Position) {
        let mut met = [(Point::N, 0, Kind::City); Point::ALL.len()];
        for (number, gap) in position.gaps().enumerate() {
            let (fit, mut claims, mut count) = (gap.fit(), 0, 0);
            let fillers = fit.fillers() & self.to_come;
            gap.each_facing(
                #[inline(always)]
                |point, feature| {
                    let kind = feature.kind();
                    if kind == Kind::Field && fillers == Copies::default() {
                        return;
                    }
                    if self.index[feature.id()] == UNLISTED {
                        self.add(feature, [0; MAX_PLAYERS], self.odds.next);
                    }
                    let at = usize::from(self.index[feature.id()]);
                    let info = &mut self.infos[at];
                    if std::mem::replace(&mut info.last_gap, number) == number {
                        return;
                    }
                    if kind == Kind::Field {
                        info.gaps += 1.0;
                        info.extenders |= fillers;
                    } else {
                        info.close_with(self.odds, fit.closers(point) & self.to_come, fillers);
                    }
                    if at < self.claimed {
                        claims |= 1 << at;
                        self.ends.push(End { claim: at, gap: number, point });
                    }
                    if claims != 0 {
                        for &(other_point, other, other_kind) in &met[..count] {
                            if other_kind == kind && at.min(other) < self.claimed {
                                let joiners = fit.joiners(point, other_point) & self.to_come;
                                self.joins.push((at.min(other), at.max(other), joiners));
                            }
                        }
                    }
                    met[count] = (point, at, kind);
                    count += 1;
                },
            );
            self.gaps.push(GapInfo { cell: gap.cell(), fit, fillers: fillers.count(), claims });
        }
    }

    /// Notes the empty cells around each claimed cloister and garden.
    #[inline(always)]
    fn surround(&mut self) {
        let loose = (LOOSE_CELL * self.odds.deck as f32) as u32;
        for (claim, info) in self.infos[..self.claimed].iter_mut().enumerate() {
            if !info.kind.is_surrounded() {
                continue;
            }
            let Some(home) = info.feature.followers().next() else { continue };
            for (gap, it) in self.gaps.iter().enumerate() {
                if home.cell().is_near(it.cell) {
                    let fillers = it.fit.fillers() & self.to_come;
                    info.close_with(self.odds, fillers, fillers);
                    self.ends.push(End { claim, gap, point: Point::N });
                }
            }
            while info.gaps < info.feature.open() as f32 {
                info.finishers = Copies::default();
                info.close(self.odds, loose, loose);
            }
        }
    }

    #[inline(always)]
    fn appraise(&mut self) {
        for at in 0..self.infos.len() {
            let FeatureInfo { feature, kind, closing, .. } = self.infos[at];
            if kind != Kind::Field {
                let (info, size) = (&mut self.infos[at], feature.tiles() + feature.pennants());
                let [points, finished] = [false, true].map(|it| (size * feature.rate(it)) as f32);
                (info.points, info.finished) = (points, finished);
                info.worth = points + 0.7 * closing * (finished - points);
                continue;
            }
            let (mut points, mut hopes, mut open_cities) = (0.0, [0.0; 2], 0.0);
            feature.each_city(|city| match self.infos.get(usize::from(self.index[city.id()])) {
                Some(open) => {
                    hopes[usize::from(!city.is_claimed())] += open.closing / open.gaps.sqrt();
                    open_cities += 1.0;
                }
                None => points += 3.0,
            });
            let info = &mut self.infos[at];
            (info.points, info.hopes, info.open_cities) = (points, hopes, open_cities);
            info.worth = points + 2.2 * hopes[0] + 1.3 * hopes[1];
        }
    }
}
