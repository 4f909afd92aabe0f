// The length of a race's tick and beat.

export const TICK_MS = 10;
export const TICK_S = TICK_MS / 1000;
export const TICKS_PER_BEAT = 3;
