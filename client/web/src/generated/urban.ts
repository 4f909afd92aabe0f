// Generated from the Rust types by tests/web_types.rs. Do not edit.

/**
 * A straight line along which one can see and walk, from wall to wall.
 */
export type AxialLine = {
/**
 * Its western end, in metres east and north.
 */
from: [number, number],
/**
 * Its other end.
 */
to: [number, number],
/**
 * How many lines it meets.
 */
connectivity: number,
/**
 * The sum of the fewest changes of line that lead to each other line.
 */
total_depth: number,
/**
 * Hillier and Hanson's 1 / RRA: high if all other lines are few changes away.
 */
integration: number,
/**
 * The same among the lines that are at most three changes away.
 */
integration_r3: number,
/**
 * The numbers of the lines that it meets, in order.
 */
meets: Array<number>, };

/**
 * What a citizen is seen to do. Its first look is its number here, from 0.
 */
export type Behaviour = "calm" | "wary" | "fleeing" | "watching" | "chanting" | "rioting";

/**
 * One strike of a [`Script`].
 */
export type Blow = {
/**
 * When it lands.
 */
tick: Tick,
/**
 * The id of the agent that strikes.
 */
by: number,
/**
 * The health that it leaves the other, unless it misses.
 */
leaves: number | null, };

export type Boost = {
/**
 * Its place among the map's services, from 0.
 */
service: number, strength: number, };

/**
 * What a seat answers when the match waits for it.
 */
export type Command = "ready" | "wait";

/**
 * When a citizen behaves in one way, and how it then moves.
 */
export type Conduct = { behaviour: Behaviour, when: { [key in Sense]?: string }, zone: Zone, pace: number, flock: number, then: { [key in Sense]?: number }, };

/**
 * A map's name, and the places on it. Points are metres east and north of its south-west corner.
 */
export type Details = {
/**
 * What players see it called.
 */
name: string,
/**
 * Whom it must be credited to, wherever it is shown.
 */
credit: string | null,
/**
 * How many buildings it was made of.
 */
buildings: number,
/**
 * How many courtyards those have.
 */
courtyards: number,
/**
 * Where citizens go.
 */
services: Array<Service>,
/**
 * The doors of the buildings that can be entered.
 */
doors: Array<Door>,
/**
 * The windows of those buildings.
 */
windows: [number, number][],
/**
 * What there is to discover.
 */
districts: Array<District>, };

/**
 * A part of the city.
 */
export type District = {
/**
 * Its name.
 */
name: string,
/**
 * The landmark at which it is discovered.
 */
at: [number, number], };

/**
 * A way into a building.
 */
export type Door = {
/**
 * A step in front of it.
 */
outside: [number, number],
/**
 * A step behind it.
 */
inside: [number, number],
/**
 * Whether it takes a key. The room behind such a door has no other way in.
 */
locked: boolean, };

/**
 * Something that must not be lost.
 */
export type Event = { "ready": { seat: Seat, } } | { "waited": { seat: Seat, } } | { "began": { starts: Tick, } } | { "came": { seat: Seat, } } | { "missed": { seat: Seat, } } | { "left": { seat: Seat, score: number, } } | { "arrived": { seat: Seat, member: number, time_s: number, } } | { "downed": { seat: Seat, member: number, by: Seat, } } | { "beaten": { seat: Seat, by: Seat, } } | { "found": { seat: Seat, item: Item, } } | { "drank": { seat: Seat, } } | { "unlocked": { seat: Seat, door: number, } } | { "discovered": { seat: Seat, district: number, } } | { "greeted": { seat: Seat, waved: boolean, heard_by: Array<Seat>, scores: boolean, } } | { "ranked": { leaders: Array<[Seat, number]>, } } | { "counted": { crowd: Headcount, } } | "over" | { "arbitrated": Script };

/**
 * What a cell is made of. A map file holds these by their numbers, so new ones go at the end.
 */
export type Ground = "paving" | "road" | "path" | "square" | "grass" | "wood" | "sand" | "rail" | "bridge" | "passage" | "floor" | "door" | "water" | "fence" | "window" | "wall" | "building" | "locked_door";

/**
 * How many citizens are stirred, and how.
 */
export type Headcount = { watching: number, chanting: number, rioting: number, fleeing: number, };

/**
 * What an agent picks up by walking over it. An item's first look is its number here, from 1.
 */
export type Item = "food" | "potion" | "key" | "coin" | "treasure";

export type Items = { food: number, potions: number, keys: number, coins: number, food_health: number, potion_health: number, return_s: number, };

/**
 * Where a mission goes, which both sides know. A protest has a start alone.
 */
export type Layout = {
/**
 * Where the travellers and their guards set out.
 */
start: [number, number],
/**
 * Any of these is home.
 */
havens: [number, number][], };

/**
 * The JSON in a map's file.
 */
export type MapFile = { details: Details,
/**
 * The side of a cell.
 */
cell_m: number,
/**
 * The columns and the rows.
 */
size: [number, number],
/**
 * The cells in rows from the south. Each run is 32 times its length, plus its ground's number.
 */
runs: Array<number>, shapes: Array<Shape>,
/**
 * Where trees are drawn, as one line of a shape. They are in nobody's way.
 */
trees: Array<number>, };

export type Mission = { fog: boolean, distance_m: number, havens: number, haven_m: number, points: MissionPoints, };

export type MissionPoints = { arrival: number, haste: number, interception: number, survivor: number, };

export type Mode = { "mission": Mission } | { "open": Open } | { "protest": Protest };

/**
 * The rules by which citizens' moods change, and what each mood makes them do.
 */
export type Moods = { patience_s: number, nature: { [key in Sense]?: [number, number] }, drift: { [key in Sense]?: number }, sets: { [key in string]: [number, number, number, number] }, rules: Array<Rule>, behaviours: Array<Conduct>, };

export type Open = { seats: number, chat_m: number, discovery_m: number, respawn_s: number, absent_s: number, empty_s: number, points: OpenPoints, };

export type OpenPoints = { coin: number, treasure: number, district: number, down: number, greeting: number, };

/**
 * The options of a match. Any that are left out take their defaults.
 */
export type Options = {
/**
 * `escort`, `roam`, `protest`, or the label of one's own `rules`.
 */
scenario: string,
/**
 * A built-in town, a whole number to grow one from, or the label of an uploaded map.
 */
map: string,
/**
 * In place of the scenario's.
 */
citizens: number | null,
/**
 * In place of the scenario's. In an open city 0 means none.
 */
time_limit_s: number | null,
/**
 * Whether a mission's start and havens are chosen to give both sides even odds. It is written
 * only when false, for released clients refuse keys that they do not know.
 */
fair?: boolean,
/**
 * A scenario of one's own.
 */
rules: Scenario | null, };

/**
 * What one agent is to do.
 */
export type Order = {
/**
 * What.
 */
task: Task,
/**
 * Whether it runs, for as long as its stamina lasts.
 */
run: boolean, };

/**
 * What a role is there for.
 */
export type Part = "traveller" | "guard" | "interceptor" | "wanderer" | "leader" | "steward";

/**
 * A rule by which a side scores.
 */
export type PointSource = "arrival" | "haste" | "interception" | "lateness" | "survivor" | "watching" | "chanting" | "peace" | "unrest";

/**
 * What everyone knows of a match.
 */
export type Progress = {
/**
 * The tick after which agents may move, once that is settled.
 */
starts: Tick | null,
/**
 * Whether it has ended.
 */
over: boolean,
/**
 * Unless the city is open, where it starts and goes.
 */
layout: Layout | null,
/**
 * Unless the city is open, the squads by seat.
 */
squads: Array<Squad>,
/**
 * In an open city, the ten best scores, a few seconds ago.
 */
leaders: Array<[Seat, number]>,
/**
 * In a protest, the last count.
 */
crowd: Headcount,
/**
 * Unless the city is open, where the sides' points have come from. Only JSON carries it.
 */
points?: Array<Tally>,
/**
 * In an open city, the seats that are away. Only JSON carries it.
 */
away?: Array<Seat>, };

export type Protest = { count_s: number, points: ProtestPoints, };

export type ProtestPoints = { watching: number, chanting: number, peace: number, unrest: number, };

/**
 * What a seat's agents are like.
 */
export type Role = { name: string, part: Part, squad: number, walk_mps: number, run_mps: number, stamina_s: number, weapon: Weapon, };

export type Rule = { salience: number, when: { [key in Sense]?: string }, then: { [key in Sense]?: number }, };

/**
 * What a match is about, and all its tuning.
 */
export type Scenario = { version: number, citizens: number, time_limit_s: number, sight_m: number, view_m: number, mode: Mode, roles: Array<Role>, items: Items, services: Services,
/**
 * In place of the built-in ones.
 */
moods: Moods | null, };

/**
 * A settled fight between two agents. It says who strikes when, and never where anyone is or goes.
 * It replaces any earlier script of theirs, so one without blows calls that off.
 */
export type Script = {
/**
 * The ids of the two.
 */
agents: [number, number],
/**
 * In the order of their ticks.
 */
blows: Array<Blow>,
/**
 * Its last tick. Until then the two keep the orders that they have.
 */
ends: Tick, };

/**
 * A place in a match, counted from 0. Once a match runs, a number is never given out again.
 */
export type Seat = number;

/**
 * What a rule can ask about. The first four are the emotions.
 */
export type Sense = "confidence" | "suggestibility" | "aggressiveness" | "energy" | "wary" | "fleeing" | "watching" | "chanting" | "rioting" | "steward" | "fight" | "speech" | "jam";

/**
 * A place that citizens visit.
 */
export type Service = {
/**
 * What it offers.
 */
trade: Trade,
/**
 * Its name, if it has one.
 */
name: string | null,
/**
 * Where its visitors stand.
 */
at: [number, number], };

export type Services = { room: [number, number], boosts: Array<Boost>, };

/**
 * Something to draw. Each is painted over those before it.
 */
export type Shape = {
/**
 * What it is made of.
 */
ground: Ground,
/**
 * The width of its lines in decimetres, or 0 if they are rings to fill by the even-odd rule.
 */
width_dm: number,
/**
 * Each holds x and y by turns, in decimetres from the point before.
 */
lines: Array<Array<number>>, };

/**
 * What one seat of an open city has, and has done.
 */
export type Sheet = {
/**
 * Its score.
 */
score: number,
/**
 * The potions that it carries.
 */
potions: number,
/**
 * The keys that it carries.
 */
keys: number,
/**
 * The coins that it has found.
 */
coins: number,
/**
 * The treasures that it has found.
 */
treasures: number,
/**
 * The districts that it has discovered, by their indices on the map.
 */
districts: Array<number>,
/**
 * How many others it has downed.
 */
downs: number,
/**
 * The greetings that it has scored for.
 */
greetings: number,
/**
 * Whether it has fallen silent. It comes back by steering, or by saying that it is ready.
 */
away: boolean, };

/**
 * How one seat's squad has fared in a mission.
 */
export type Squad = {
/**
 * Whether its seat has said that it is ready.
 */
ready: boolean,
/**
 * The members that are home, each with its time.
 */
home: Array<[number, number]>,
/**
 * The members that are downed, or were withdrawn.
 */
lost: Array<number>,
/**
 * Its side's score, if the mission ended now.
 */
score: number, };

/**
 * The axial map of a city's connected streets.
 */
export type Syntax = {
/**
 * The longest first. Each can be reached from every other.
 */
lines: Array<AxialLine>,
/**
 * How well what one sees tells where one is: r² of connectivity with integration.
 */
intelligibility: number,
/**
 * r² of integration at radius 3 with global integration.
 */
synergy: number,
/**
 * The side of the cells in which the lines were sought. A narrower gap counts as closed.
 */
cell_m: number,
/**
 * The share of the connected streets that was analysed. Of a map that is past a limit, it is
 * the part round the middle.
 */
coverage: number, };

/**
 * What one rule has given one side so far. A side's tallies add up to its score.
 */
export type Tally = {
/**
 * 0 for travellers, guards and leaders, and 1 for interceptors and stewards.
 */
side: number,
/**
 * The rule.
 */
source: PointSource,
/**
 * How many there were of what the rule counts.
 */
count: number,
/**
 * What they came to.
 */
points: number, };

/**
 * What an [`Order`] says.
 */
export type Task = "hold" | { "go": [number, number] } | { "head": number } | { "follow": number } | { "attack": number };

/**
 * A step of a ticking game, counted from 1.
 */
export type Tick = number;

/**
 * What a [`Service`] offers.
 */
export type Trade = "food" | "commerce" | "health" | "culture" | "transport" | "street";

/**
 * What a seat or a spectator knows, apart from the movement.
 */
export type View = {
/**
 * The rules.
 */
scenario: Scenario,
/**
 * Whose view it is.
 */
seat: Seat | null,
/**
 * What everyone knows.
 */
progress: Progress,
/**
 * In an open city, the seat's own.
 */
sheet: Sheet | null, };

export type Weapon = { reach_m: number,
/**
 * Of the 100 that an agent has.
 */
damage: number, every_s: number,
/**
 * The odds of a hit at no distance. They halve towards the end of its reach.
 */
accuracy: number,
/**
 * Whether an agent that is not running strikes the nearest opponent unbidden.
 */
at_will: boolean, };

/**
 * How risky a place is, from far from any trouble to the thick of it.
 */
export type Zone = "blue" | "green" | "yellow" | "red";

export const GROUNDS = [
  { name: "paving", colour: "#e2dbcc", solid: false, opaque: false },
  { name: "road", colour: "#bab6b0", solid: false, opaque: false },
  { name: "path", colour: "#f0e9d9", solid: false, opaque: false },
  { name: "square", colour: "#eadaba", solid: false, opaque: false },
  { name: "grass", colour: "#aec98d", solid: false, opaque: false },
  { name: "wood", colour: "#89af76", solid: false, opaque: false },
  { name: "sand", colour: "#e4d0a0", solid: false, opaque: false },
  { name: "rail", colour: "#968e86", solid: false, opaque: false },
  { name: "bridge", colour: "#cdb48e", solid: false, opaque: false },
  { name: "passage", colour: "#c8b29c", solid: false, opaque: false },
  { name: "floor", colour: "#d8ae84", solid: false, opaque: false },
  { name: "door", colour: "#b08454", solid: false, opaque: false },
  { name: "water", colour: "#7eb2cc", solid: true, opaque: false },
  { name: "fence", colour: "#808468", solid: true, opaque: false },
  { name: "window", colour: "#a8daee", solid: true, opaque: false },
  { name: "wall", colour: "#605046", solid: true, opaque: true },
  { name: "building", colour: "#c47c5c", solid: true, opaque: true },
  { name: "locked_door", colour: "#ecb228", solid: true, opaque: true },
] as const;
export const TOWNS = ["millbrook", "ashford", "castlemere"];
export const TICK_MS = 50;
export const FIRST_ITEM = 50000;
export const FIRST_AGENT = 60000;
export const SQUAD = 8;
