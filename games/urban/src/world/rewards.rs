//! Chooses where items lie.

use super::{
    Item, PlacedItem, Setting,
    placement::{anywhere, beside},
};
use crate::{
    FIRST_AGENT, FIRST_ITEM,
    map::{Trade, snapped},
};

/// Food lies by eating places and potions by healers, or else anywhere, as the rest do.
pub(super) fn items(setting: &Setting) -> Vec<PlacedItem> {
    let (map, counts) = (&setting.map, &setting.scenario.items);
    let kinds = [
        (Item::Food, counts.food, Some(Trade::Food)),
        (Item::Potion, counts.potions, Some(Trade::Health)),
        (Item::Key, counts.keys, None),
        (Item::Coin, counts.coins, None),
    ];
    let mut items = Vec::new();
    for (item, count, trade) in kinds {
        let homes: Vec<_> =
            map.details().services.iter().filter(|it| Some(it.trade) == trade).collect();
        for index in 0..count as usize {
            let dice = &mut setting.dice(FIRST_ITEM + items.len() as u32, 0);
            let home = dice.pick(&homes).filter(|_| index < homes.len()).map(|service| service.at);
            let home = home.unwrap_or_else(|| anywhere(map, dice));
            items.push(PlacedItem::new(item, beside(map, home, 5.0, dice)));
        }
    }
    let vaults = map.details().doors.iter().filter(|it| it.locked && counts.keys > 0);
    items.extend(vaults.map(|door| {
        let deep = snapped(door.inside + (door.inside - door.outside));
        let is_room = map.grid().is_walkable(door.inside, deep);
        PlacedItem::new(Item::Treasure, if is_room { deep } else { door.inside })
    }));
    items.truncate((FIRST_AGENT - FIRST_ITEM) as usize);
    items
}
