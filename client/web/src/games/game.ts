import type { ComponentType } from "preact";
import type { MatchFeed } from "../state/feed";

/** All that the site knows of a game. A new one is one of these and a line in `catalogue.ts`. */
export interface Game {
  /** Its name on the wire. */
  name: string;
  title: string;
  tagline: string;
  /** The match options that people may set. */
  options: OptionField[];
  /** A picture for the lobby. */
  Cover: ComponentType;
  /** Loaded on first use, so that nobody pays for a game that they do not play. */
  screen(): Promise<Screen>;
}

/** Draws a match that has started, live or over, usually inside a `MatchLayout`. */
export type Screen = ComponentType<{ feed: MatchFeed }>;

export interface OptionField {
  key: string;
  label: string;
  choices: { value: string | number | boolean; label: string }[];
}
