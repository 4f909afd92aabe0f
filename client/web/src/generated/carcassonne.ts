// Generated from the Rust types by tests/web_types.rs. Do not edit.

/**
 * A rule of an expansion that has changed a score.
 */
export type Bonus = "inn" | "cathedral" | "pig" | "recall";

/**
 * A square of the board. The start tile lies at (0, 0).
 */
export type Cell = {
/**
 * Grows to the east.
 */
x: number,
/**
 * Grows to the north.
 */
y: number, };

/**
 * A city segment.
 */
export type CitySpec = {
/**
 * The edges that it joins.
 */
edges: Array<Point>,
/**
 * Whether it has a pennant.
 */
pennant: boolean,
/**
 * Whether it has a cathedral.
 */
cathedral?: boolean,
/**
 * The goods that it shows.
 */
goods?: Goods, };

/**
 * What the four edges of a tile show.
 */
export type Edges = {
/**
 * North.
 */
N: Kind,
/**
 * East.
 */
E: Kind,
/**
 * South.
 */
S: Kind,
/**
 * West.
 */
W: Kind, };

/**
 * One step of a game. Events carry their consequences, so a reader needs no rules.
 */
export type Event = { "drawn": {
/**
 * Who drew.
 */
seat: Seat,
/**
 * What was drawn.
 */
tile: Tile, } } | { "discarded": {
/**
 * Who drew.
 */
seat: Seat,
/**
 * What left the game.
 */
tile: Tile, } } | { "placed": {
/**
 * Who moved.
 */
seat: Seat,
/**
 * What was placed.
 */
tile: Tile,
/**
 * The cell, to the east.
 */
x: number,
/**
 * The cell, to the north.
 */
y: number,
/**
 * Quarter turns clockwise.
 */
rot: number,
/**
 * The piece that came with it.
 */
follower: Follower | null,
/**
 * A recalled abbot, and the claimed features that it completed. Their pieces have gone home.
 */
scored: Array<Scoring>,
/**
 * Whether the seat recalled its abbot.
 */
recall?: boolean,
/**
 * The tokens that the seat took.
 */
goods?: Array<Goods>,
/**
 * Whether its builder has earned it another turn.
 */
extra_turn?: boolean, } } | { "final_scoring": {
/**
 * What is unfinished, then fields, then goods. The pieces stay on the board.
 */
scored: Array<Scoring>, } } | { "dealt": {
/**
 * Who took it.
 */
seat: Seat,
/**
 * What it is.
 */
tile: Tile, } };

/**
 * One expansion.
 */
export type Expansion = "river" | "inns" | "traders" | "abbot";

/**
 * How fields score at the end of the game.
 */
export type Farms = "modern" | "first-edition" | "off";

/**
 * A field segment.
 */
export type FieldSpec = {
/**
 * The half-edges that it joins. Without any, it is enclosed on this tile.
 */
half_edges: Array<Point>,
/**
 * The cities that it touches, as indexes into [`TileSpec::cities`].
 */
cities: Array<number>, };

/**
 * A piece, and the segment of the new tile on which it goes.
 */
export type Follower = {
/**
 * What the segment is.
 */
kind: Kind,
/**
 * Any edge of the city or road, or any half-edge of the field, after the tile is turned.
 * A cloister, a garden and a field that is enclosed on its tile have none.
 */
at: Point | null,
/**
 * Which piece. Left out for an ordinary follower.
 */
piece?: Piece, };

/**
 * A kind of goods.
 */
export type Goods = "wine" | "grain" | "cloth";

/**
 * What a segment, a feature, an edge or a score is. An edge is a city, a road, a field or the river.
 */
export type Kind = "city" | "road" | "field" | "cloister" | "garden" | "river" | "goods";

/**
 * A tile on the board, and the move that put it there.
 */
export type LaidTile = {
/**
 * Its type.
 */
tile: Tile,
/**
 * Its cell, to the east.
 */
x: number,
/**
 * Its cell, to the north.
 */
y: number,
/**
 * Quarter turns clockwise.
 */
rot: number,
/**
 * Who laid it. Nobody laid the start tile.
 */
seat: Seat | null,
/**
 * The piece that came with it, which may have gone home since.
 */
follower: Follower | null,
/**
 * Whether the move recalled the abbot.
 */
recall?: boolean, };

/**
 * Where the tile goes, and what the player does then.
 */
export type Move = {
/**
 * The cell, counted to the east of the start tile.
 */
x: number,
/**
 * The cell, counted to the north of the start tile.
 */
y: number,
/**
 * Quarter turns clockwise, 0 to 3.
 */
rot: number,
/**
 * The piece, if one is placed.
 */
follower: Follower | null,
/**
 * Whether the abbot is recalled instead.
 */
recall?: boolean,
/**
 * Which tile is laid. Only a hand of three needs it.
 */
tile?: Tile, };

/**
 * The options of a match. Any that are left out take their defaults.
 */
export type Options = {
/**
 * How fields score.
 */
farms: Farms,
/**
 * Whether the serialized view lists the dead cells, the tiles left by letter and the scores if
 * the game ended now. On by default. All follow from the board, so this hides no secret.
 */
aids: boolean,
/**
 * The expansions in play. None by default.
 */
expansions?: Array<Expansion>,
/**
 * How many tiles a player chooses from. One by default.
 */
hand?: 1 | 3,
/**
 * Whether a player sees their next tile while they wait. A hand of three always shows it.
 */
next_tile?: boolean, };

/**
 * A kind of piece.
 */
export type Piece = "follower" | "big" | "abbot" | "builder" | "pig";

/**
 * A piece on the board. No two stand on one cell.
 */
export type PlacedFollower = {
/**
 * Whose it is.
 */
seat: Seat,
/**
 * Its cell, to the east.
 */
x: number,
/**
 * Its cell, to the north.
 */
y: number,
/**
 * What it stands on.
 */
kind: Kind,
/**
 * Where on the tile, as its move said.
 */
at: Point | null,
/**
 * Which piece. Left out for an ordinary follower.
 */
piece?: Piece, };

/**
 * An edge or a half-edge of a tile, named by its direction from the tile's centre.
 *
 * Cities and roads are found at edges, fields at half-edges.
 */
export type Point = "NNW" | "N" | "NNE" | "ENE" | "E" | "ESE" | "SSE" | "S" | "SSW" | "WSW" | "W" | "WNW";

/**
 * A road segment.
 */
export type RoadSpec = {
/**
 * The edges that it joins. With only one, the road ends on this tile.
 */
edges: Array<Point>,
/**
 * Whether it has an inn.
 */
inn?: boolean, };

/**
 * The breakdown of one score.
 *
 * Under [`Farms::FirstEdition`] the farmers are paid city by city. Such a scoring is of kind
 * field and has the cells of that city and the farmers of every field around it, so one farmer
 * can appear in several. A field that pays some seats with a pig and some without has two scorings.
 */
export type Scoring = {
/**
 * What was scored.
 */
kind: Kind,
/**
 * True during play, when the pieces go home; false in the final scoring.
 */
complete: boolean,
/**
 * The cells that it covers. For a cloister or garden: its own and the filled ones around it.
 */
cells: Array<Cell>,
/**
 * The number of those cells.
 */
tiles: number,
/**
 * The pennants of a city, else 0.
 */
pennants: number,
/**
 * The finished cities that a field is paid for, else 0.
 */
cities: number,
/**
 * What each seat in `seats` gets.
 */
points: number,
/**
 * The seats with the most votes on it, or with the most tokens.
 */
seats: Array<Seat>,
/**
 * All the pieces on it, the outvoted too.
 */
followers: Array<PlacedFollower>,
/**
 * The rule of an expansion by which it was paid.
 */
bonus?: Bonus,
/**
 * For goods: which.
 */
goods?: Goods,
/**
 * For goods: the tokens that each seat in `seats` has.
 */
tokens?: number, };

/**
 * A place in a match, counted from 0. Once a match runs, a number is never given out again.
 */
export type Seat = number;

/**
 * A type of tile: the base game's by their customary letters, the same with a garden, and those of
 * Inns & Cathedrals, The River and Traders & Builders by their numbers.
 */
export type Tile = "A" | "B" | "C" | "D" | "E" | "F" | "G" | "H" | "I" | "J" | "K" | "L" | "M" | "N" | "O" | "P" | "Q" | "R" | "S" | "T" | "U" | "V" | "W" | "X" | "EG" | "HG" | "IG" | "MG" | "NG" | "RG" | "UG" | "VG" | "IC01" | "IC02" | "IC03" | "IC04" | "IC05" | "IC06" | "IC07" | "IC08" | "IC09" | "IC10" | "IC11" | "IC12" | "IC13" | "IC14" | "IC15" | "IC16" | "IC17" | "RV01" | "RV02" | "RV03" | "RV04" | "RV05" | "RV06" | "RV07" | "RV08" | "RV09" | "RV10" | "RV11" | "TB01" | "TB02" | "TB03" | "TB04" | "TB05" | "TB06" | "TB07" | "TB08" | "TB09" | "TB10" | "TB11" | "TB12" | "TB13" | "TB14" | "TB15" | "TB16" | "TB17" | "TB18" | "TB19" | "TB20" | "TB21" | "TB22" | "TB23" | "TB24";

/**
 * A type of tile as it looks unturned.
 */
export type TileSpec = {
/**
 * Its name.
 */
id: Tile,
/**
 * The expansion that brings it.
 */
set?: Expansion,
/**
 * The type of which one copy leaves the deck for this one.
 */
replaces?: Tile,
/**
 * Copies in the box.
 */
count: number,
/**
 * What each edge shows.
 */
edges: Edges,
/**
 * Whether it has a cloister.
 */
cloister: boolean,
/**
 * Whether it has a garden.
 */
garden?: boolean,
/**
 * The edges that the river joins.
 */
river?: Array<Point>,
/**
 * Its city segments.
 */
cities: Array<CitySpec>,
/**
 * Its road segments.
 */
roads: Array<RoadSpec>,
/**
 * Its field segments.
 */
fields: Array<FieldSpec>, };

/**
 * The serialized form of a [`Position`].
 *
 * Turning it back into one plays its tiles again, and refuses a view that they do not lead to.
 */
export type View = {
/**
 * The number of seats.
 */
players: number,
/**
 * The options of the match.
 */
options: Options,
/**
 * The seat that must move, or draws next.
 */
turn: Seat,
/**
 * The tile that it has drawn for all to see.
 */
tile: Tile | null,
/**
 * The tiles in the order in which they were laid, from the start tile on.
 */
board: Array<LaidTile>,
/**
 * The pieces that are on the board now.
 */
followers: Array<PlacedFollower>,
/**
 * The tiles that fitted nowhere, in the order of drawing.
 */
discarded: Array<Tile>,
/**
 * The score of each seat.
 */
scores: Array<number>,
/**
 * The ordinary followers that each seat has in hand.
 */
supply: Array<number>,
/**
 * The tiles that have not been shown: those in the deck, and the secret ones in hands.
 */
tiles_left: number,
/**
 * The copies among them of every type in play. Empty if the aids are off.
 */
remaining: { [key in Tile]?: number },
/**
 * The cells beside the board that no tile still to be played fits. Empty if the aids are off.
 */
dead_cells: Array<Cell>,
/**
 * Whether the final scoring has been done.
 */
over: boolean,
/**
 * The score of each seat if the game ended now. Only JSON carries it, and only with the aids.
 */
projected?: Array<number>,
/**
 * For each piece of the expansions in play: 1 for each seat that has it in hand, else 0.
 */
pieces?: { [key in Piece]?: Array<number> },
/**
 * With Traders & Builders: each seat's tokens of each kind.
 */
goods?: { [key in Goods]?: Array<number> },
/**
 * Whether this turn is a builder's extra one.
 */
extra?: boolean,
/**
 * With `hand` or `next_tile`: each seat's secret tiles, the oldest first, and null for one that the viewer may not see.
 */
hands?: Array<Array<Tile | null>>,
/**
 * Outside the base game: how many tiles lay on the board at each discard.
 */
discarded_at?: Array<number>, };

export const TILES: TileSpec[] = [
  {"id":"A","count":2,"edges":{"N":"field","E":"field","S":"road","W":"field"},"cloister":true,"cities":[],"roads":[{"edges":["S"]}],"fields":[{"half_edges":["NNW","NNE","ENE","ESE","SSE","SSW","WSW","WNW"],"cities":[]}]},
  {"id":"B","count":4,"edges":{"N":"field","E":"field","S":"field","W":"field"},"cloister":true,"cities":[],"roads":[],"fields":[{"half_edges":["NNW","NNE","ENE","ESE","SSE","SSW","WSW","WNW"],"cities":[]}]},
  {"id":"C","count":1,"edges":{"N":"city","E":"city","S":"city","W":"city"},"cloister":false,"cities":[{"edges":["N","E","S","W"],"pennant":true}],"roads":[],"fields":[]},
  {"id":"D","count":4,"edges":{"N":"city","E":"road","S":"field","W":"road"},"cloister":false,"cities":[{"edges":["N"],"pennant":false}],"roads":[{"edges":["E","W"]}],"fields":[{"half_edges":["ENE","WNW"],"cities":[0]},{"half_edges":["ESE","SSE","SSW","WSW"],"cities":[]}]},
  {"id":"E","count":5,"edges":{"N":"city","E":"field","S":"field","W":"field"},"cloister":false,"cities":[{"edges":["N"],"pennant":false}],"roads":[],"fields":[{"half_edges":["ENE","ESE","SSE","SSW","WSW","WNW"],"cities":[0]}]},
  {"id":"F","count":2,"edges":{"N":"field","E":"city","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["E","W"],"pennant":true}],"roads":[],"fields":[{"half_edges":["NNW","NNE"],"cities":[0]},{"half_edges":["SSE","SSW"],"cities":[0]}]},
  {"id":"G","count":1,"edges":{"N":"field","E":"city","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["E","W"],"pennant":false}],"roads":[],"fields":[{"half_edges":["NNW","NNE"],"cities":[0]},{"half_edges":["SSE","SSW"],"cities":[0]}]},
  {"id":"H","count":3,"edges":{"N":"city","E":"field","S":"city","W":"field"},"cloister":false,"cities":[{"edges":["N"],"pennant":false},{"edges":["S"],"pennant":false}],"roads":[],"fields":[{"half_edges":["ENE","ESE","WSW","WNW"],"cities":[0,1]}]},
  {"id":"I","count":2,"edges":{"N":"city","E":"field","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["N"],"pennant":false},{"edges":["W"],"pennant":false}],"roads":[],"fields":[{"half_edges":["ENE","ESE","SSE","SSW"],"cities":[0,1]}]},
  {"id":"J","count":3,"edges":{"N":"city","E":"road","S":"road","W":"field"},"cloister":false,"cities":[{"edges":["N"],"pennant":false}],"roads":[{"edges":["E","S"]}],"fields":[{"half_edges":["ENE","SSW","WSW","WNW"],"cities":[0]},{"half_edges":["ESE","SSE"],"cities":[]}]},
  {"id":"K","count":3,"edges":{"N":"city","E":"field","S":"road","W":"road"},"cloister":false,"cities":[{"edges":["N"],"pennant":false}],"roads":[{"edges":["S","W"]}],"fields":[{"half_edges":["ENE","ESE","SSE","WNW"],"cities":[0]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"L","count":3,"edges":{"N":"city","E":"road","S":"road","W":"road"},"cloister":false,"cities":[{"edges":["N"],"pennant":false}],"roads":[{"edges":["E"]},{"edges":["S"]},{"edges":["W"]}],"fields":[{"half_edges":["ENE","WNW"],"cities":[0]},{"half_edges":["ESE","SSE"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"M","count":2,"edges":{"N":"city","E":"field","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":true}],"roads":[],"fields":[{"half_edges":["ENE","ESE","SSE","SSW"],"cities":[0]}]},
  {"id":"N","count":3,"edges":{"N":"city","E":"field","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false}],"roads":[],"fields":[{"half_edges":["ENE","ESE","SSE","SSW"],"cities":[0]}]},
  {"id":"O","count":2,"edges":{"N":"city","E":"road","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":true}],"roads":[{"edges":["E","S"]}],"fields":[{"half_edges":["ENE","SSW"],"cities":[0]},{"half_edges":["ESE","SSE"],"cities":[]}]},
  {"id":"P","count":3,"edges":{"N":"city","E":"road","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false}],"roads":[{"edges":["E","S"]}],"fields":[{"half_edges":["ENE","SSW"],"cities":[0]},{"half_edges":["ESE","SSE"],"cities":[]}]},
  {"id":"Q","count":1,"edges":{"N":"city","E":"city","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["N","E","W"],"pennant":true}],"roads":[],"fields":[{"half_edges":["SSE","SSW"],"cities":[0]}]},
  {"id":"R","count":3,"edges":{"N":"city","E":"city","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["N","E","W"],"pennant":false}],"roads":[],"fields":[{"half_edges":["SSE","SSW"],"cities":[0]}]},
  {"id":"S","count":2,"edges":{"N":"city","E":"city","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["N","E","W"],"pennant":true}],"roads":[{"edges":["S"]}],"fields":[{"half_edges":["SSE"],"cities":[0]},{"half_edges":["SSW"],"cities":[0]}]},
  {"id":"T","count":1,"edges":{"N":"city","E":"city","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["N","E","W"],"pennant":false}],"roads":[{"edges":["S"]}],"fields":[{"half_edges":["SSE"],"cities":[0]},{"half_edges":["SSW"],"cities":[0]}]},
  {"id":"U","count":8,"edges":{"N":"field","E":"road","S":"field","W":"road"},"cloister":false,"cities":[],"roads":[{"edges":["E","W"]}],"fields":[{"half_edges":["NNW","NNE","ENE","WNW"],"cities":[]},{"half_edges":["ESE","SSE","SSW","WSW"],"cities":[]}]},
  {"id":"V","count":9,"edges":{"N":"field","E":"field","S":"road","W":"road"},"cloister":false,"cities":[],"roads":[{"edges":["S","W"]}],"fields":[{"half_edges":["NNW","NNE","ENE","ESE","SSE","WNW"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"W","count":4,"edges":{"N":"field","E":"road","S":"road","W":"road"},"cloister":false,"cities":[],"roads":[{"edges":["E"]},{"edges":["S"]},{"edges":["W"]}],"fields":[{"half_edges":["NNW","NNE","ENE","WNW"],"cities":[]},{"half_edges":["ESE","SSE"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"X","count":1,"edges":{"N":"road","E":"road","S":"road","W":"road"},"cloister":false,"cities":[],"roads":[{"edges":["N"]},{"edges":["E"]},{"edges":["S"]},{"edges":["W"]}],"fields":[{"half_edges":["NNW","WNW"],"cities":[]},{"half_edges":["NNE","ENE"],"cities":[]},{"half_edges":["ESE","SSE"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"EG","set":"abbot","replaces":"E","count":1,"edges":{"N":"city","E":"field","S":"field","W":"field"},"cloister":false,"garden":true,"cities":[{"edges":["N"],"pennant":false}],"roads":[],"fields":[{"half_edges":["ENE","ESE","SSE","SSW","WSW","WNW"],"cities":[0]}]},
  {"id":"HG","set":"abbot","replaces":"H","count":1,"edges":{"N":"city","E":"field","S":"city","W":"field"},"cloister":false,"garden":true,"cities":[{"edges":["N"],"pennant":false},{"edges":["S"],"pennant":false}],"roads":[],"fields":[{"half_edges":["ENE","ESE","WSW","WNW"],"cities":[0,1]}]},
  {"id":"IG","set":"abbot","replaces":"I","count":1,"edges":{"N":"city","E":"field","S":"field","W":"city"},"cloister":false,"garden":true,"cities":[{"edges":["N"],"pennant":false},{"edges":["W"],"pennant":false}],"roads":[],"fields":[{"half_edges":["ENE","ESE","SSE","SSW"],"cities":[0,1]}]},
  {"id":"MG","set":"abbot","replaces":"M","count":1,"edges":{"N":"city","E":"field","S":"field","W":"city"},"cloister":false,"garden":true,"cities":[{"edges":["N","W"],"pennant":true}],"roads":[],"fields":[{"half_edges":["ENE","ESE","SSE","SSW"],"cities":[0]}]},
  {"id":"NG","set":"abbot","replaces":"N","count":1,"edges":{"N":"city","E":"field","S":"field","W":"city"},"cloister":false,"garden":true,"cities":[{"edges":["N","W"],"pennant":false}],"roads":[],"fields":[{"half_edges":["ENE","ESE","SSE","SSW"],"cities":[0]}]},
  {"id":"RG","set":"abbot","replaces":"R","count":1,"edges":{"N":"city","E":"city","S":"field","W":"city"},"cloister":false,"garden":true,"cities":[{"edges":["N","E","W"],"pennant":false}],"roads":[],"fields":[{"half_edges":["SSE","SSW"],"cities":[0]}]},
  {"id":"UG","set":"abbot","replaces":"U","count":1,"edges":{"N":"field","E":"road","S":"field","W":"road"},"cloister":false,"garden":true,"cities":[],"roads":[{"edges":["E","W"]}],"fields":[{"half_edges":["NNW","NNE","ENE","WNW"],"cities":[]},{"half_edges":["ESE","SSE","SSW","WSW"],"cities":[]}]},
  {"id":"VG","set":"abbot","replaces":"V","count":1,"edges":{"N":"field","E":"field","S":"road","W":"road"},"cloister":false,"garden":true,"cities":[],"roads":[{"edges":["S","W"]}],"fields":[{"half_edges":["NNW","NNE","ENE","ESE","SSE","WNW"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"IC01","set":"inns","count":2,"edges":{"N":"city","E":"city","S":"city","W":"city"},"cloister":false,"cities":[{"edges":["N","E","S","W"],"pennant":false,"cathedral":true}],"roads":[],"fields":[]},
  {"id":"IC02","set":"inns","count":1,"edges":{"N":"field","E":"road","S":"field","W":"road"},"cloister":true,"cities":[],"roads":[{"edges":["E"]},{"edges":["W"]}],"fields":[{"half_edges":["NNW","NNE","ENE","WNW"],"cities":[]},{"half_edges":["ESE","SSE","SSW","WSW"],"cities":[]}]},
  {"id":"IC03","set":"inns","count":1,"edges":{"N":"city","E":"city","S":"city","W":"city"},"cloister":false,"garden":true,"cities":[{"edges":["N"],"pennant":false},{"edges":["E"],"pennant":false},{"edges":["S"],"pennant":false},{"edges":["W"],"pennant":false}],"roads":[],"fields":[{"half_edges":[],"cities":[0,1,2,3]}]},
  {"id":"IC04","set":"inns","count":1,"edges":{"N":"city","E":"city","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["N"],"pennant":false},{"edges":["E"],"pennant":false},{"edges":["W"],"pennant":false}],"roads":[],"fields":[{"half_edges":["SSE","SSW"],"cities":[0,1,2]}]},
  {"id":"IC05","set":"inns","count":1,"edges":{"N":"city","E":"road","S":"city","W":"road"},"cloister":false,"cities":[{"edges":["N"],"pennant":false},{"edges":["S"],"pennant":false}],"roads":[{"edges":["E"]},{"edges":["W"]}],"fields":[{"half_edges":["ENE"],"cities":[0]},{"half_edges":["ESE"],"cities":[1]},{"half_edges":["WSW"],"cities":[1]},{"half_edges":["WNW"],"cities":[0]}]},
  {"id":"IC06","set":"inns","count":1,"edges":{"N":"city","E":"field","S":"city","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":true},{"edges":["S"],"pennant":false}],"roads":[],"fields":[{"half_edges":["ENE","ESE"],"cities":[0,1]}]},
  {"id":"IC07","set":"inns","count":1,"edges":{"N":"city","E":"field","S":"field","W":"field"},"cloister":false,"cities":[{"edges":["N"],"pennant":false}],"roads":[],"fields":[{"half_edges":["ENE","ESE"],"cities":[0]},{"half_edges":["SSE","SSW","WSW","WNW"],"cities":[0]}]},
  {"id":"IC08","set":"inns","count":1,"edges":{"N":"city","E":"field","S":"road","W":"field"},"cloister":false,"cities":[{"edges":["N"],"pennant":false}],"roads":[{"edges":["S"]}],"fields":[{"half_edges":["ENE","ESE","SSE"],"cities":[0]},{"half_edges":["SSW","WSW","WNW"],"cities":[0]}]},
  {"id":"IC09","set":"inns","count":1,"edges":{"N":"city","E":"road","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false}],"roads":[{"edges":["E"]}],"fields":[{"half_edges":["ENE"],"cities":[0]},{"half_edges":["ESE","SSE","SSW"],"cities":[0]}]},
  {"id":"IC10","set":"inns","count":1,"edges":{"N":"road","E":"city","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["E","W"],"pennant":true}],"roads":[{"edges":["N"]},{"edges":["S"]}],"fields":[{"half_edges":["NNW"],"cities":[0]},{"half_edges":["NNE"],"cities":[0]},{"half_edges":["SSE"],"cities":[0]},{"half_edges":["SSW"],"cities":[0]}]},
  {"id":"IC11","set":"inns","count":1,"edges":{"N":"city","E":"field","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false}],"roads":[{"edges":["S"],"inn":true}],"fields":[{"half_edges":["ENE","ESE","SSE"],"cities":[0]},{"half_edges":["SSW"],"cities":[0]}]},
  {"id":"IC12","set":"inns","count":1,"edges":{"N":"city","E":"field","S":"road","W":"road"},"cloister":false,"cities":[{"edges":["N"],"pennant":false}],"roads":[{"edges":["S","W"],"inn":true}],"fields":[{"half_edges":["ENE","ESE","SSE","WNW"],"cities":[0]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"IC13","set":"inns","count":1,"edges":{"N":"city","E":"road","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":true}],"roads":[{"edges":["E","S"],"inn":true}],"fields":[{"half_edges":["ENE","SSW"],"cities":[0]},{"half_edges":["ESE","SSE"],"cities":[]}]},
  {"id":"IC14","set":"inns","count":1,"edges":{"N":"field","E":"road","S":"road","W":"road"},"cloister":false,"cities":[],"roads":[{"edges":["E"],"inn":true},{"edges":["S"]},{"edges":["W"]}],"fields":[{"half_edges":["NNW","NNE","ENE","WNW"],"cities":[]},{"half_edges":["ESE","SSE"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"IC15","set":"inns","count":1,"edges":{"N":"field","E":"road","S":"field","W":"road"},"cloister":false,"garden":true,"cities":[],"roads":[{"edges":["E","W"],"inn":true}],"fields":[{"half_edges":["NNW","NNE","ENE","WNW"],"cities":[]},{"half_edges":["ESE","SSE","SSW","WSW"],"cities":[]}]},
  {"id":"IC16","set":"inns","count":1,"edges":{"N":"field","E":"field","S":"road","W":"road"},"cloister":false,"cities":[],"roads":[{"edges":["S","W"],"inn":true}],"fields":[{"half_edges":["NNW","NNE","ENE","ESE","SSE","WNW"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"IC17","set":"inns","count":1,"edges":{"N":"road","E":"road","S":"road","W":"road"},"cloister":false,"cities":[],"roads":[{"edges":["N","W"]},{"edges":["E","S"]}],"fields":[{"half_edges":["NNW","WNW"],"cities":[]},{"half_edges":["NNE","ENE","SSW","WSW"],"cities":[]},{"half_edges":["ESE","SSE"],"cities":[]}]},
  {"id":"RV01","set":"river","count":1,"edges":{"N":"field","E":"river","S":"field","W":"field"},"cloister":false,"river":["E"],"cities":[],"roads":[],"fields":[{"half_edges":["NNW","NNE","ENE","ESE","SSE","SSW","WSW","WNW"],"cities":[]}]},
  {"id":"RV02","set":"river","count":1,"edges":{"N":"city","E":"river","S":"city","W":"river"},"cloister":false,"river":["E","W"],"cities":[{"edges":["N"],"pennant":false},{"edges":["S"],"pennant":false}],"roads":[],"fields":[{"half_edges":["ENE","WNW"],"cities":[0]},{"half_edges":["ESE","WSW"],"cities":[1]}]},
  {"id":"RV03","set":"river","count":1,"edges":{"N":"city","E":"river","S":"road","W":"river"},"cloister":false,"river":["E","W"],"cities":[{"edges":["N"],"pennant":false}],"roads":[{"edges":["S"]}],"fields":[{"half_edges":["ENE"],"cities":[0]},{"half_edges":["ESE","SSE"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]},{"half_edges":["WNW"],"cities":[0]}]},
  {"id":"RV04","set":"river","count":1,"edges":{"N":"field","E":"river","S":"road","W":"river"},"cloister":true,"river":["E","W"],"cities":[],"roads":[{"edges":["S"]}],"fields":[{"half_edges":["NNW","NNE","ENE","WNW"],"cities":[]},{"half_edges":["ESE","SSE"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"RV05","set":"river","count":1,"edges":{"N":"river","E":"road","S":"river","W":"road"},"cloister":false,"river":["N","S"],"cities":[],"roads":[{"edges":["E","W"]}],"fields":[{"half_edges":["NNW","WNW"],"cities":[]},{"half_edges":["NNE","ENE"],"cities":[]},{"half_edges":["ESE","SSE"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"RV06","set":"river","count":2,"edges":{"N":"field","E":"river","S":"field","W":"river"},"cloister":false,"river":["E","W"],"cities":[],"roads":[],"fields":[{"half_edges":["NNW","NNE","ENE","WNW"],"cities":[]},{"half_edges":["ESE","SSE","SSW","WSW"],"cities":[]}]},
  {"id":"RV07","set":"river","count":1,"edges":{"N":"city","E":"river","S":"river","W":"city"},"cloister":false,"river":["E","S"],"cities":[{"edges":["N","W"],"pennant":false}],"roads":[],"fields":[{"half_edges":["ENE","SSW"],"cities":[0]},{"half_edges":["ESE","SSE"],"cities":[]}]},
  {"id":"RV08","set":"river","count":1,"edges":{"N":"road","E":"road","S":"river","W":"river"},"cloister":false,"river":["S","W"],"cities":[],"roads":[{"edges":["N","E"]}],"fields":[{"half_edges":["NNW","ESE","SSE","WNW"],"cities":[]},{"half_edges":["NNE","ENE"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"RV09","set":"river","count":1,"edges":{"N":"field","E":"field","S":"river","W":"river"},"cloister":false,"river":["S","W"],"cities":[],"roads":[],"fields":[{"half_edges":["NNW","NNE","ENE","ESE","SSE","WNW"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"RV10","set":"river","count":1,"edges":{"N":"field","E":"field","S":"river","W":"river"},"cloister":false,"garden":true,"river":["S","W"],"cities":[],"roads":[],"fields":[{"half_edges":["NNW","NNE","ENE","ESE","SSE","WNW"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"RV11","set":"river","count":1,"edges":{"N":"field","E":"field","S":"field","W":"river"},"cloister":false,"river":["W"],"cities":[],"roads":[],"fields":[{"half_edges":["NNW","NNE","ENE","ESE","SSE","SSW","WSW","WNW"],"cities":[]}]},
  {"id":"TB01","set":"traders","count":1,"edges":{"N":"city","E":"field","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false,"goods":"grain"}],"roads":[],"fields":[{"half_edges":["ENE","ESE","SSE","SSW"],"cities":[0]}]},
  {"id":"TB02","set":"traders","count":1,"edges":{"N":"city","E":"field","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false,"goods":"wine"}],"roads":[],"fields":[{"half_edges":["ENE","ESE","SSE","SSW"],"cities":[0]}]},
  {"id":"TB03","set":"traders","count":1,"edges":{"N":"field","E":"city","S":"city","W":"city"},"cloister":false,"cities":[{"edges":["E","W"],"pennant":false,"goods":"cloth"},{"edges":["S"],"pennant":false}],"roads":[],"fields":[{"half_edges":["NNW","NNE"],"cities":[0]},{"half_edges":[],"cities":[0,1]}]},
  {"id":"TB04","set":"traders","count":1,"edges":{"N":"field","E":"city","S":"city","W":"city"},"cloister":false,"cities":[{"edges":["E","W"],"pennant":false,"goods":"wine"},{"edges":["S"],"pennant":false}],"roads":[],"fields":[{"half_edges":["NNW","NNE"],"cities":[0]},{"half_edges":[],"cities":[0,1]}]},
  {"id":"TB05","set":"traders","count":1,"edges":{"N":"city","E":"city","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["N","E","W"],"pennant":false,"goods":"grain"}],"roads":[],"fields":[{"half_edges":["SSE","SSW"],"cities":[0]}]},
  {"id":"TB06","set":"traders","count":1,"edges":{"N":"city","E":"city","S":"city","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false,"goods":"cloth"},{"edges":["E"],"pennant":false},{"edges":["S"],"pennant":false}],"roads":[],"fields":[{"half_edges":[],"cities":[0,1,2]}]},
  {"id":"TB07","set":"traders","count":1,"edges":{"N":"city","E":"road","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false,"goods":"cloth"}],"roads":[{"edges":["E"]},{"edges":["S"]}],"fields":[{"half_edges":["ENE"],"cities":[0]},{"half_edges":["ESE"],"cities":[0]},{"half_edges":["SSE"],"cities":[0]},{"half_edges":["SSW"],"cities":[0]}]},
  {"id":"TB08","set":"traders","count":1,"edges":{"N":"city","E":"road","S":"road","W":"city"},"cloister":false,"garden":true,"cities":[{"edges":["N","W"],"pennant":false,"goods":"wine"}],"roads":[{"edges":["E"]},{"edges":["S"]}],"fields":[{"half_edges":["ENE"],"cities":[0]},{"half_edges":["ESE","SSE"],"cities":[0]},{"half_edges":["SSW"],"cities":[0]}]},
  {"id":"TB09","set":"traders","count":1,"edges":{"N":"city","E":"road","S":"city","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false,"goods":"cloth"},{"edges":["S"],"pennant":false}],"roads":[{"edges":["E"]}],"fields":[{"half_edges":["ENE"],"cities":[0]},{"half_edges":["ESE"],"cities":[0,1]}]},
  {"id":"TB10","set":"traders","count":1,"edges":{"N":"city","E":"road","S":"city","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false,"goods":"grain"},{"edges":["S"],"pennant":false}],"roads":[{"edges":["E"]}],"fields":[{"half_edges":["ENE"],"cities":[0]},{"half_edges":["ESE"],"cities":[0,1]}]},
  {"id":"TB11","set":"traders","count":1,"edges":{"N":"city","E":"road","S":"field","W":"city"},"cloister":false,"garden":true,"cities":[{"edges":["N","W"],"pennant":false,"goods":"cloth"}],"roads":[{"edges":["E"]}],"fields":[{"half_edges":["ENE"],"cities":[0]},{"half_edges":["ESE","SSE","SSW"],"cities":[0]}]},
  {"id":"TB12","set":"traders","count":1,"edges":{"N":"city","E":"road","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false,"goods":"wine"}],"roads":[{"edges":["E"]}],"fields":[{"half_edges":["ENE"],"cities":[0]},{"half_edges":["ESE"],"cities":[0]},{"half_edges":["SSE","SSW"],"cities":[0]}]},
  {"id":"TB13","set":"traders","count":1,"edges":{"N":"city","E":"city","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["N","E","W"],"pennant":false,"goods":"wine"}],"roads":[{"edges":["S"]}],"fields":[{"half_edges":["SSE"],"cities":[0]},{"half_edges":["SSW"],"cities":[0]}]},
  {"id":"TB14","set":"traders","count":1,"edges":{"N":"city","E":"city","S":"city","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false,"goods":"wine"},{"edges":["E","S"],"pennant":false}],"roads":[],"fields":[{"half_edges":[],"cities":[0,1]}]},
  {"id":"TB15","set":"traders","count":1,"edges":{"N":"field","E":"city","S":"field","W":"city"},"cloister":false,"cities":[{"edges":["E","W"],"pennant":false,"goods":"wine"}],"roads":[],"fields":[{"half_edges":["NNW","NNE"],"cities":[0]},{"half_edges":["SSE","SSW"],"cities":[0]}]},
  {"id":"TB16","set":"traders","count":1,"edges":{"N":"city","E":"road","S":"field","W":"field"},"cloister":false,"cities":[{"edges":["N"],"pennant":false}],"roads":[{"edges":["E"]}],"fields":[{"half_edges":["ENE"],"cities":[0]},{"half_edges":["ESE","SSE","SSW","WSW","WNW"],"cities":[0]}]},
  {"id":"TB17","set":"traders","count":1,"edges":{"N":"field","E":"city","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["E","W"],"pennant":false,"goods":"grain"}],"roads":[{"edges":["S"]}],"fields":[{"half_edges":["NNW","NNE"],"cities":[0]},{"half_edges":["SSE"],"cities":[0]},{"half_edges":["SSW"],"cities":[0]}]},
  {"id":"TB18","set":"traders","count":1,"edges":{"N":"field","E":"city","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["E","W"],"pennant":false,"goods":"wine"}],"roads":[{"edges":["S"]}],"fields":[{"half_edges":["NNW","NNE"],"cities":[0]},{"half_edges":["SSE"],"cities":[0]},{"half_edges":["SSW"],"cities":[0]}]},
  {"id":"TB19","set":"traders","count":1,"edges":{"N":"road","E":"city","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["E","W"],"pennant":false,"goods":"wine"}],"roads":[{"edges":["N"]},{"edges":["S"]}],"fields":[{"half_edges":["NNW"],"cities":[0]},{"half_edges":["NNE"],"cities":[0]},{"half_edges":["SSE"],"cities":[0]},{"half_edges":["SSW"],"cities":[0]}]},
  {"id":"TB20","set":"traders","count":1,"edges":{"N":"field","E":"road","S":"road","W":"road"},"cloister":true,"cities":[],"roads":[{"edges":["E"]},{"edges":["S"]},{"edges":["W"]}],"fields":[{"half_edges":["NNW","NNE","ENE","WNW"],"cities":[]},{"half_edges":["ESE","SSE"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
  {"id":"TB21","set":"traders","count":1,"edges":{"N":"city","E":"field","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false,"goods":"grain"}],"roads":[{"edges":["S"]}],"fields":[{"half_edges":["ENE","ESE","SSE"],"cities":[0]},{"half_edges":["SSW"],"cities":[0]}]},
  {"id":"TB22","set":"traders","count":1,"edges":{"N":"city","E":"field","S":"road","W":"city"},"cloister":false,"cities":[{"edges":["N","W"],"pennant":false,"goods":"grain"}],"roads":[{"edges":["S"]}],"fields":[{"half_edges":["ENE","ESE"],"cities":[0]},{"half_edges":["SSE"],"cities":[0]},{"half_edges":["SSW"],"cities":[0]}]},
  {"id":"TB23","set":"traders","count":1,"edges":{"N":"city","E":"field","S":"road","W":"road"},"cloister":false,"cities":[{"edges":["N"],"pennant":false}],"roads":[{"edges":["S"]},{"edges":["W"]}],"fields":[{"half_edges":["ENE","ESE","SSE"],"cities":[0]},{"half_edges":["SSW","WSW"],"cities":[]},{"half_edges":["WNW"],"cities":[0]}]},
  {"id":"TB24","set":"traders","count":1,"edges":{"N":"road","E":"road","S":"road","W":"road"},"cloister":false,"cities":[],"roads":[{"edges":["N","S"]},{"edges":["E","W"]}],"fields":[{"half_edges":["NNW","WNW"],"cities":[]},{"half_edges":["NNE","ENE"],"cities":[]},{"half_edges":["ESE","SSE"],"cities":[]},{"half_edges":["SSW","WSW"],"cities":[]}]},
];
