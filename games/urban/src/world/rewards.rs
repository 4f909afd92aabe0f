//! Chooses where items lie. An open city's rewards follow its space syntax: the common ones lie on
//! integrated streets, where players come across them, and the rare at the ends of segregated ones.

use bastide_protocol::Dice;
use glam::{DVec2, Vec2};

use super::{
    Item, PlacedItem, Setting,
    placement::{anywhere, beside},
};
use crate::{
    FIRST_AGENT, FIRST_ITEM, Map,
    map::{
        Door, Trade, snapped,
        syntax::{AxialLine, Radius},
    },
    scenario::Items,
};

/// The purpose of chance, beside those of [`placement`](super::placement).
const REWARDS: u64 = u64::MAX - 100;
/// A locked room holds a treasure if its door is on a line below this quantile of integration.
const SEGREGATED: f64 = 1.0 / 3.0;
/// The coins in any other locked room, so that no key is spent for nothing.
const PURSE: usize = 3;
/// The most locked rooms that are judged. Any others hold a treasure.
const JUDGED_ROOMS: usize = 500;
/// A map with few locked rooms still has a treasure for so many keys.
const KEYS_A_TREASURE: usize = 5;
/// Chance adds up to this to a line's quantile, so that two cities do not use the same hiding places.
const SHUFFLE: f64 = 0.1;
/// The least distance between two hiding places, and the most of them.
const APART_M: f32 = 20.0;
const HIDING_PLACES: usize = 500;
/// How far from its wall the end of a line may be taken to be.
const FROM_WALL_M: [f32; 4] = [1.5, 1.0, 2.5, 4.0];
/// How often a place on a street is drawn, before one on grass or rails will do.
const STREET_TRIES: usize = 4;

pub(super) fn items(setting: &Setting) -> Vec<PlacedItem> {
    let Items { food, potions, keys, coins, .. } = setting.scenario.items;
    let mut items = Vec::new();
    scatter(setting, (Item::Food, food), Some(Trade::Food), &mut items);
    scatter(setting, (Item::Potion, potions), Some(Trade::Health), &mut items);
    let map = &setting.map;
    let rooms = Vec::from_iter(map.details().doors.iter().filter(|it| it.locked && keys > 0));
    if setting.scenario.open().is_some() && keys + coins > 0 && !map.syntax().lines.is_empty() {
        let mut streets = Streets::new(map, setting.seed.dice(REWARDS));
        items.extend(streets.rewards(&rooms, keys as usize, coins as usize));
    } else {
        scatter(setting, (Item::Key, keys), None, &mut items);
        scatter(setting, (Item::Coin, coins), None, &mut items);
        items.extend(rooms.iter().map(|door| PlacedItem::new(Item::Treasure, behind(map, door))));
    }
    items.truncate((FIRST_AGENT - FIRST_ITEM) as usize);
    items
}

/// Lays items by the services of a trade, or else anywhere.
fn scatter(
    setting: &Setting,
    (item, count): (Item, u32),
    trade: Option<Trade>,
    items: &mut Vec<PlacedItem>,
) {
    let map = &setting.map;
    let homes = Vec::from_iter(map.details().services.iter().filter(|it| Some(it.trade) == trade));
    for index in 0..count as usize {
        let dice = &mut setting.dice(FIRST_ITEM + items.len() as u32, 0);
        let home = dice.pick(&homes).filter(|_| index < homes.len()).map(|service| service.at);
        let home = home.unwrap_or_else(|| anywhere(map, dice));
        items.push(PlacedItem::new(item, beside(map, home, 5.0, dice)));
    }
}

/// A place well inside a locked room.
fn behind(map: &Map, door: &Door) -> Vec2 {
    let deep = snapped(door.inside + (door.inside - door.outside));
    if map.grid().is_walkable(door.inside, deep) { deep } else { door.inside }
}

fn ends(line: &AxialLine) -> [Vec2; 2] {
    [line.from, line.to].map(|it| DVec2::from(it).as_vec2())
}

/// A map's axial lines, of which it has at least one.
struct Streets<'a> {
    map: &'a Map,
    lines: &'a [AxialLine],
    quantiles: Vec<f64>,
    /// The running sum of the lines' chances to get a common reward.
    chances: Vec<f64>,
    dice: Dice,
}

impl<'a> Streets<'a> {
    fn new(map: &'a Map, dice: Dice) -> Self {
        let (lines, quantiles) = (&map.syntax().lines, map.syntax().quantiles(Radius::Global));
        let chances = lines.iter().zip(&quantiles).scan(0.0, |sum, (line, quantile)| {
            *sum += line.length_m() * quantile * quantile;
            Some(*sum)
        });
        Self { map, lines, chances: chances.collect(), quantiles, dice }
    }

    /// Treasure gets the best hiding places, and half of the keys the next. The rest lie in the open.
    fn rewards(&mut self, rooms: &[&Door], keys: usize, mut coins: usize) -> Vec<PlacedItem> {
        let (mut items, mut treasures) = (Vec::new(), rooms.len().max(keys / KEYS_A_TREASURE));
        for (index, door) in rooms.iter().enumerate() {
            let at = behind(self.map, door);
            if index >= JUDGED_ROOMS || coins < PURSE || self.is_segregated(door.outside) {
                treasures -= 1;
                items.push(PlacedItem::new(Item::Treasure, at));
            } else {
                coins -= PURSE;
                let places = [(); PURSE].map(|()| beside(self.map, at, 0.8, &mut self.dice));
                items.extend(places.map(|at| PlacedItem::new(Item::Coin, at)));
            }
        }
        let mut hidden = self.hiding_places(treasures + keys / 2).into_iter();
        items.extend(hidden.by_ref().take(treasures).map(|at| PlacedItem::new(Item::Treasure, at)));
        let open_keys = keys - hidden.len();
        items.extend(hidden.map(|at| PlacedItem::new(Item::Key, at)));
        for (item, count) in [(Item::Key, open_keys), (Item::Coin, coins)] {
            items.extend((0..count).map(|_| PlacedItem::new(item, self.frequented_place())));
        }
        items
    }

    fn is_segregated(&self, point: Vec2) -> bool {
        let line = self.map.syntax().line_at(self.map.grid(), point);
        line.is_some_and(|line| self.quantiles[line] < SEGREGATED)
    }

    fn can_be_reached(&self, point: Vec2) -> bool {
        self.map.grid().is_free(point) && self.map.network().is_in_streets(point)
    }

    /// The end of a line that is furthest from where more integrated lines lead into it.
    fn far_end(&self, line: &AxialLine) -> Option<Vec2> {
        let others = line.meets.iter().map(|&it| &self.lines[it as usize]);
        let ways_in = others.filter(|other| other.total_depth <= line.total_depth);
        let ways_in = Vec::from_iter(ways_in.filter_map(|other| line.crossing(other)));
        let away_m = |end: Vec2| ways_in.iter().map(|it| it.distance(end)).fold(f32::MAX, f32::min);
        let [a, b] = ends(line);
        let (far, near) = if away_m(a) >= away_m(b) { (a, b) } else { (b, a) };
        let mut places = FROM_WALL_M.iter().map(|&it| snapped(far.move_towards(near, it)));
        places.find(|&place| self.can_be_reached(place))
    }

    /// Up to so many ends of lines, the most segregated first.
    fn hiding_places(&mut self, count: usize) -> Vec<Vec2> {
        let ranks = self.quantiles.iter().map(|quantile| quantile + SHUFFLE * self.dice.unit());
        let mut lines = Vec::from_iter(ranks.zip(self.lines));
        lines.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut places = Vec::<Vec2>::new();
        for end in lines.iter().filter_map(|(_, line)| self.far_end(line)) {
            if places.len() == count.min(HIDING_PLACES) {
                break;
            }
            places.extend(places.iter().all(|it| it.distance(end) >= APART_M).then_some(end));
        }
        places
    }

    /// A place beside a line. A metre of line has a chance as the square of its quantile.
    fn frequented_place(&mut self) -> Vec2 {
        let (grid, mut found) = (self.map.grid(), None);
        for _ in 0..STREET_TRIES {
            let drawn = self.dice.unit() * self.chances[self.chances.len() - 1];
            let line = self.chances.partition_point(|&sum| sum < drawn);
            let [from, to] = ends(&self.lines[line]);
            let at = snapped(from.lerp(to, self.dice.between([0.0, 1.0])));
            if self.can_be_reached(at) {
                let at = beside(self.map, at, grid.room_m(at), &mut self.dice);
                if grid.ground(at).is_street() {
                    return at;
                }
                found = Some(at);
            }
        }
        found.unwrap_or_else(|| anywhere(self.map, &mut self.dice))
    }
}
