// Generated from the Rust types by tests/web_types.rs. Do not edit.

/**
 * Why a rider was put back.
 */
export type Cause = "short_cut" | "off_track" | "wrong_way" | "stuck";

/**
 * What a seat proposes. Riding is not a command: it travels as input.
 */
export type Command = "ready";

/**
 * The facts in a motocross course's `details`. Every `_m` that tells a place is a distance along
 * the path, which starts at the finish line.
 */
export type Details = {
/**
 * What the track is called.
 */
name: string,
/**
 * From one edge of the dirt to the other. The path is its middle.
 */
width_m: number,
/**
 * Where split times are taken, in order. The finish line is not among them.
 */
checkpoints_m: Array<number>,
/**
 * Where the riders start.
 */
gate: Gate,
/**
 * How the surroundings look. It changes nothing in the riding.
 */
theme: Theme,
/**
 * What is built into the ground, in order of `from_m`.
 */
features: Array<Feature>, };

/**
 * Something that happened in a race. A tick is 10 ms. Laps, checkpoints and positions count from
 * 1. An event with a `position` moves its seat to that place in the view's `order`.
 */
export type Event = { "ready": {
/**
 * Who.
 */
seat: Seat,
/**
 * When.
 */
tick: Tick, } } | { "countdown": {
/**
 * When.
 */
tick: Tick,
/**
 * The last tick at which the gate holds the bikes. Race time counts from it.
 */
starts: Tick,
/**
 * The tick at which the time limit ends the race.
 */
closes: Tick, } } | { "split": {
/**
 * Who.
 */
seat: Seat,
/**
 * When.
 */
tick: Tick,
/**
 * The lap that they are on.
 */
lap: number,
/**
 * Which of the track's checkpoints.
 */
checkpoint: number,
/**
 * The time since the lap began.
 */
split_ms: number,
/**
 * Their place among those who have come this far.
 */
position: number, } } | { "lap": {
/**
 * Who.
 */
seat: Seat,
/**
 * When.
 */
tick: Tick,
/**
 * Which lap.
 */
lap: number,
/**
 * How long it took.
 */
lap_ms: number,
/**
 * Their place among those who have come this far.
 */
position: number, } } | { "finished": {
/**
 * Who.
 */
seat: Seat,
/**
 * When.
 */
tick: Tick,
/**
 * The sum of their laps.
 */
race_ms: number,
/**
 * Their place.
 */
position: number,
/**
 * The tick at which the race now ends at the latest.
 */
closes: Tick, } } | { "crashed": {
/**
 * Who.
 */
seat: Seat,
/**
 * When.
 */
tick: Tick,
/**
 * The lap that they are on.
 */
lap: number,
/**
 * Where, from the finish line.
 */
along_m: number,
/**
 * Their crashes so far, logged or not.
 */
crashes: number, } } | { "put_back": {
/**
 * Who.
 */
seat: Seat,
/**
 * When.
 */
tick: Tick,
/**
 * The lap that they are on.
 */
lap: number,
/**
 * Where to, from the finish line.
 */
along_m: number,
/**
 * Why.
 */
cause: Cause, } } | { "withdrew": {
/**
 * Who.
 */
seat: Seat,
/**
 * When.
 */
tick: Tick,
/**
 * Their place: behind all who stay.
 */
position: number, } } | { "closed": {
/**
 * When.
 */
tick: Tick,
/**
 * Those who were still riding, the best first. They follow the finishers in the order.
 */
unfinished: Array<Unfinished>, } };

/**
 * A stretch of the track with something built on it.
 */
export type Feature = {
/**
 * What it is.
 */
kind: FeatureKind,
/**
 * Where it begins.
 */
from_m: number,
/**
 * Where it ends: after `from_m`, and no later than the lap.
 */
to_m: number, };

/**
 * What can be built on a track.
 */
export type FeatureKind = "berm" | "tabletop" | "double" | "step_up" | "step_down" | "rollers" | "whoops";

/**
 * The starting gate, a little before the finish line. Each row is spread over the track's width.
 */
export type Gate = {
/**
 * Where the middles of the front row's bikes are.
 */
along_m: number,
/**
 * The most bikes in a row.
 */
per_row: number,
/**
 * How far each further row is behind the one before it.
 */
row_gap_m: number, };

/**
 * A rider's controls. A missing field is 0, as is one that is not a number, and one that is out
 * of range is clamped.
 */
export type Input = {
/**
 * From -1, left, to 1, right: how far to lean the bike, which makes it turn.
 */
steer: number,
/**
 * From 0 to 1.
 */
throttle: number,
/**
 * From 0 to 1.
 */
brake: number,
/**
 * The rider's weight, from -1, back, to 1, forward. In the air it pitches the bike.
 */
lean: number, };

/**
 * The options of a race. Any that are left out take their defaults.
 */
export type Options = {
/**
 * The name of a built-in track, a whole number to make one from, or the label of an uploaded
 * one. A number may be given with or without quotes.
 */
track: string,
/**
 * The laps to ride: 1 to 50, and 3 by default.
 */
laps: number,
/**
 * The seconds from the gate's drop to the end of the race at the latest: 1 to 7,200. By
 * default a minute more than the laps take at 5 m/s.
 */
time_limit_s: number | null, };

/**
 * One rider's line on the timing board.
 */
export type Rider = {
/**
 * Whether they have said that they can start.
 */
ready: boolean,
/**
 * The time of each completed lap. Their sum is the race time at which the next began.
 */
laps_ms: Array<number>,
/**
 * The time into the running lap at each checkpoint passed in it.
 */
splits_ms: Array<number>,
/**
 * Their crashes, as of the last that was logged.
 */
crashes: number,
/**
 * Their race time, once they have finished.
 */
race_ms: number | null,
/**
 * How far they had still to ride, if the race closed before they finished.
 */
to_go_cm: number | null,
/**
 * Whether they have left the race.
 */
retired: boolean, };

/**
 * A place in a match, counted from 0. Once a match runs, a number is never given out again.
 */
export type Seat = number;

/**
 * The look of a track's surroundings.
 */
export type Theme = "meadow" | "desert" | "forest";

/**
 * A step of a ticking game, counted from 1.
 */
export type Tick = number;

/**
 * A rider whom the end of the race found on the track.
 */
export type Unfinished = {
/**
 * Who.
 */
seat: Seat,
/**
 * How far they had still to ride.
 */
to_go_cm: number, };

/**
 * What every seat and spectator knows. Where the bikes are travels apart from it.
 */
export type View = {
/**
 * The laps to ride.
 */
laps: number,
/**
 * The last tick at which the gate holds the bikes, once the countdown has begun.
 */
starts: Tick | null,
/**
 * The tick at which the race ends at the latest, once the countdown has begun.
 */
closes: Tick | null,
/**
 * Whether the race is over.
 */
over: boolean,
/**
 * The riders, by seat.
 */
riders: Array<Rider>,
/**
 * The seats, the leader first, as of the checkpoints that they last passed.
 */
order: Array<Seat>, };

export const TRACKS = ["meadow", "canyon", "pines"];
