// The colours of a chart's drawn columns.

/** Neighbours also differ for those who confuse red and green. */
const COLOURS = ["#4a7fc1", "#d98a21", "#3f8f6b", "#9467b5", "#c8553d", "#2fa3b0"] as const;

export function columnColour(rank: number): string {
  return COLOURS[rank % COLOURS.length] ?? COLOURS[0];
}
