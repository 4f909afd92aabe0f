// Makes up a new guest's name. It need not be unique: the account's id is.

const TRAITS = (
  "Amber Bold Brisk Calm Clever Dapper Eager Gentle Hardy Jolly Keen Lucky " +
  "Merry Nimble Noble Patient Plucky Quiet Rustic Spry Steady Sunny Swift Witty"
).split(" ");

const ANIMALS = (
  "Badger Beaver Boar Crane Falcon Ferret Finch Fox Hare Hedgehog Heron Ibex " +
  "Kestrel Lark Lynx Magpie Marmot Marten Otter Owl Robin Stag Stork Wren"
).split(" ");

export function guestName(): string {
  const any = (words: string[]) => words[Math.floor(Math.random() * words.length)];
  return `${any(TRAITS)} ${any(ANIMALS)}`;
}

/** One of so many that members cannot have taken them all. */
export function numberedGuestName(): string {
  return `${guestName()} ${100 + Math.floor(Math.random() * 900)}`;
}
