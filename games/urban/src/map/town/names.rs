//! Names for the parts of a generated town.

use bastide_protocol::Dice;

const WORDS: &str = "Abbey Alder Almond Anchor Anvil Apple Archers' Bakers' Barley Beacon Bell Birch \
    Bishop's Brewers' Candle Carters' Chapel Cherry Chestnut Clover Cloth Coopers' Copper Corn Crane \
    Crown Dove Drapers' Dyers' Elm Falcon Ferry Finch Flint Forge Fox Garnet Glovers' Goose Granary \
    Harp Hawthorn Hazel Heron Holly Honey Ivy Juniper Kiln Lantern Lark Laurel Lime Linen Malt Maple \
    Masons' Mill Mint Mulberry Oak Orchard Otter Pepper Pilgrims' Plum Potters' Quince Raven Rope \
    Rose Saddlers' Saffron Salt Silver Swan Tanners' Thistle Vine Weavers' Willow Wool Wren";

/// More than a town has blocks, in any order.
pub(super) fn names(dice: &mut Dice) -> Vec<&'static str> {
    let mut names: Vec<_> = WORDS.split_whitespace().collect();
    dice.shuffle(&mut names);
    names
}
