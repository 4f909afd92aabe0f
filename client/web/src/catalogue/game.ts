// The interface through which a game describes itself to the site.
import type { ComponentType } from "preact";
import type {
  Digest,
  MatchInfo,
  MatchSpec,
  Occupant,
  Options,
  Player,
  Seat,
} from "../generated/protocol";
import type { Point } from "../maths";
import type { MatchFeed } from "../state/feed";
import type { Progress } from "../state/progress";

/** The default export of `games/NAME/game.ts`. */
export interface Game {
  /** Its name on the wire. */
  name: string;
  title: string;
  tagline: string;
  /** The match options that people may set. */
  options: OptionField[];
  /** The sizes of match on offer, of those that the server allows. */
  sizes: number[];
  /** The size of a match against all the house's bots at once, if the game is good for one. */
  crowd?: number;
  /** Whether players come and go in a match with these options. */
  isOpen?(options: Options): boolean;
  /** What a seat must do to win, for the page on which it waits for the start. */
  goal?(info: MatchInfo, seat: Seat | null): string;
  /** The scores of a finished match in brief, as they stand in `own`'s history. */
  outcome(info: MatchInfo, own: Occupant): string;
  /** If it keeps best times: what they are called, and what a board of them was set on. */
  records?: { title: string; board(options: Options): string };
  /** If its actions are shown on a map: what a match's map is called, and how it is drawn. */
  maps?: {
    title(options: Options): string;
    draw(scenery: Uint8Array): Promise<MapPicture>;
    /** If its maps have streets: their lines of sight, which are drawn under the actions. */
    axial?(scenery: Digest): Promise<AxialMap>;
  };
  /** If people may bring their own tracks or maps. */
  grounds?: Grounds;
  /** Its own ways to play with the house's bots, in place of one against each. */
  StartButtons?: ComponentType<{ plan: Plan; house: Player[] }>;
  /** A picture for the lobby. */
  Cover?: ComponentType;
  /** Loaded on first use. Without one, the game is shown from its JSON view. */
  screen?(): Promise<ComponentType<ScreenProps>>;
  /** Whether it runs in real time and has no screen, so that people cannot play it. */
  botsOnly?: boolean;
}

export interface Grounds {
  /** The key of the option that names a match's scenery. */
  option: string;
  /** What one is called, such as "track". */
  noun: string;
  /** Tells by its name that a file which is dropped on the lobby is meant for this game. */
  files: RegExp;
}

/** A match to create. What is left out takes its default. */
export type Plan = Pick<MatchSpec, "game"> & Partial<MatchSpec>;

/** A whole map from above, and the metres east and north that it covers. */
export interface MapPicture {
  picture: HTMLCanvasElement;
  extentM: readonly [number, number];
}

/** A map's space syntax. Points are metres east and north. */
export interface AxialMap {
  lines: { from: Point; to: Point; integration: number; integration_r3: number }[];
  intelligibility: number;
}

/** A screen draws a match that has started, live or over, usually inside a `MatchLayout`. */
export interface ScreenProps {
  feed: MatchFeed;
  info: MatchInfo;
  progress: Progress;
}

export interface OptionField {
  key: string;
  label: string;
  /** A choice's `note` explains it while it is chosen. */
  choices: { value: string | number | boolean; label: string; note?: string }[];
  /** Whether any number of the choices may be made. They are sent as a list, and named if any are. */
  multiple?: boolean;
  /** The value of an option that is left out, also of the server's defaults. */
  implied?: string | number | boolean;
  /** Whether it has a meaning beside the other options. If not, it is neither asked nor named. */
  applies?(options: Options): boolean;
  /** The label of one more choice, for which a whole number is typed. It is sent as text. */
  numbered?: string;
  /** Whether it is asked in the lobby, and named in lists even when it is the default. */
  prominent?: boolean;
}

/** The choice whose label is its value with a capital. */
export function titled(value: string): { value: string; label: string } {
  return { value, label: value.charAt(0).toUpperCase() + value.slice(1) };
}
