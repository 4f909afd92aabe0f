//! Agents who move as one, by the three modules of Gelenbe, Kaptan and Wang: navigation that weighs
//! danger, grouping by social potential fields, and imitation of the most successful.

use std::collections::BTreeMap;

use bastide_urban::{Order, Sighting, Task, Vec2};

use super::{
    Implosion,
    dangers::Dangers,
    navigator::{Caution, Knowledge, Navigator},
};

/// How the modules are weighed, and the force between two members.
struct Steering {
    /// Of navigation's unit vector.
    navigation: f32,
    /// Of the push from opponents in sight, for each unit of [`Caution::danger`].
    recoil: f32,
    grouping: f32,
    imitation: f32,
    /// The force towards a mate at `r` metres is `attraction · r^0.3 − repulsion / r²`, which is
    /// zero at about 2.3 m.
    attraction: f32,
    repulsion: f32,
}

const STEERING: Steering = Steering {
    navigation: 1.0,
    recoil: 0.08,
    grouping: 1.0,
    imitation: 0.35,
    attraction: 0.15,
    repulsion: 1.0,
};

const LOOK_AHEAD_M: f32 = 22.0;
/// How far along the sum of the modules an order points.
const STRIDE_M: f32 = 7.0;
/// One that is this far behind the most successful runs.
const STRAGGLING_M: f32 = 12.0;
const ARRIVED_M: f32 = 4.0;
const PLAN_EVERY_S: f32 = 1.0;
/// One that gets no further than this in so long is in a local minimum of the forces, and for the
/// second span heeds navigation alone.
const STALLED_M: f32 = 2.5;
const STALLED_S: [f32; 2] = [2.5, 4.0];

struct Pace {
    since: (f32, Vec2),
    /// Until when it is getting out, and by what place.
    escape: Option<(f32, Vec2)>,
}

#[derive(Default)]
pub(super) struct Team {
    pub navigator: Navigator,
    planned_s: Option<f32>,
    paces: BTreeMap<u32, Pace>,
}

/// What a team goes by.
pub(super) struct Context<'a> {
    pub known: &'a Knowledge,
    pub implosion: Option<&'a Implosion>,
    pub dangers: &'a Dangers,
    pub caution: Caution,
    pub time_s: f32,
}

impl Context<'_> {
    /// The way in which something at `to` pulls round an obstacle, and how far off it then is. It is
    /// `None` if the way is clear, or the team has no implosion.
    fn bent(&self, from: Vec2, to: Vec2) -> Option<(Vec2, f32)> {
        let grid = self.known.map.grid();
        let path = self.implosion.filter(|_| !grid.is_walkable(from, to))?.path(from, to)?;
        let length_m = path.array_windows().map(|&[a, b]| a.distance(b)).sum();
        // The path kinks at every face, so the pull is to the last of it that is in reach.
        let near = path.iter().rev().filter(|it| it.distance(from) < LOOK_AHEAD_M);
        let aim = near.copied().find(|&it| grid.is_walkable(from, it))?;
        Some(((aim - from).try_normalize()?, length_m))
    }
}

/// The member in the thick of the others.
pub(super) fn anchor(members: &[Sighting]) -> Option<Vec2> {
    let spread = |it: &&Sighting| {
        members.iter().map(|other| other.at.distance(it.at)).sum::<f32>().to_bits()
    };
    members.iter().min_by_key(spread).map(|member| member.at)
}

impl Team {
    /// Has the next orders be planned afresh.
    pub fn reconsider(&mut self) {
        self.navigator.forget_course();
        self.planned_s = None;
    }

    /// An order for each of `members`, towards `goal`.
    pub fn orders(&mut self, members: &[Sighting], goal: Vec2, context: &Context) -> Vec<Order> {
        let (Some(from), map) = (anchor(members), &context.known.map) else { return Vec::new() };
        if self.planned_s.is_none_or(|then_s| (context.time_s - then_s).abs() >= PLAN_EVERY_S) {
            self.navigator.plan(context.known, [from, goal], context.dangers, &context.caution);
            self.planned_s = Some(context.time_s);
        }
        let front = self.navigator.ahead(map, from, 2.0 * LOOK_AHEAD_M).unwrap_or(goal);
        // Success is being far along, and whole.
        let lack = |it: &&Sighting| {
            (it.at.distance(front) + f32::from(100 - it.health.min(100)) / 10.0).to_bits()
        };
        let model = *members.iter().min_by_key(lack).unwrap_or(&members[0]);
        let order = |member: &Sighting| {
            if member.at.distance(goal) < ARRIVED_M {
                self.paces.remove(&member.id);
                return Order::default();
            }
            let ahead = self.navigator.ahead(map, member.at, LOOK_AHEAD_M).unwrap_or(goal);
            let to = (self.escape(member, front, context.time_s))
                .or_else(|| steered(member, ahead, members, &model, context))
                .unwrap_or(ahead);
            let behind_m = member.at.distance(front) - from.distance(front);
            Order::new(Task::Go(to)).running(behind_m > STRAGGLING_M)
        };
        members.iter().map(order).collect()
    }

    fn escape(&mut self, member: &Sighting, front: Vec2, time_s: f32) -> Option<Vec2> {
        let since = (time_s, member.at);
        let pace = self.paces.entry(member.id).or_insert(Pace { since, escape: None });
        if pace.since.1.distance(member.at) > STALLED_M {
            pace.since = since;
        } else if time_s - pace.since.0 > STALLED_S[0] {
            *pace = Pace { since, escape: Some((time_s + STALLED_S[1], front)) };
        }
        pace.escape.take_if(|(until_s, to)| time_s > *until_s || to.distance(member.at) < 1.5);
        pace.escape.map(|(_, to)| to)
    }
}

/// Where the modules together send a member, unless that is into a wall or backwards.
fn steered(
    member: &Sighting,
    ahead: Vec2,
    mates: &[Sighting],
    model: &Sighting,
    context: &Context,
) -> Option<Vec2> {
    let (grid, Steering { attraction, repulsion, .. }) = (context.known.map.grid(), STEERING);
    let straight = |to: Vec2| (to - member.at).normalize_and_length();
    let bent = context.bent(member.at, ahead);
    let (way, ahead_m) = bent.unwrap_or_else(|| straight(ahead));
    let foes = context.dangers.memories().filter(|it| it.seen_s == context.time_s);
    let recoil = foes.map(|foe| (member.at - foe.last.at).normalize_or_zero()).sum::<Vec2>();
    let force = |mate: &Sighting| {
        let (towards, apart_m) =
            context.bent(member.at, mate.at).unwrap_or_else(|| straight(mate.at));
        towards * (attraction * apart_m.powf(0.3) - repulsion / apart_m.max(1.0).powi(2))
    };
    let others = mates.iter().filter(|mate| mate.id != member.id);
    let sum = STEERING.navigation * way
        + (STEERING.recoil * context.caution.danger * recoil).clamp_length_max(0.6)
        + STEERING.grouping * others.map(force).sum::<Vec2>().clamp_length_max(0.5)
        + STEERING.imitation
            * model.velocity.normalize_or_zero()
            * f32::from(model.id != member.id);
    let to = member.at + sum.normalize_or_zero() * STRIDE_M.min(ahead_m);
    let has_way = bent.is_some() || grid.is_walkable(member.at, ahead);
    let is_sound = sum.dot(way) > 0.3 && has_way && grid.is_roomy(member.at, to);
    is_sound.then_some(to)
}
