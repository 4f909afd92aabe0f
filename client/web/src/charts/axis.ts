// Chooses round numbers for the ticks of an axis.
import type { Unit } from "../generated/protocol";

const MOST_STEPS = 4;
const DECIMAL_STEPS = [1, 2, 2.5, 5, 10];
const TIME_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const HOUR_S = 3600;

export interface Axis {
  /** From 0 to `top`, evenly spaced. */
  ticks: number[];
  top: number;
}

function wholeStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  const steps = DECIMAL_STEPS.map((step) => step * power);
  return steps.find((step) => step >= least && Number.isInteger(step)) ?? 10 * power;
}

function timeStep(leastS: number): number {
  return TIME_STEPS_S.find((step) => step >= leastS) ?? HOUR_S * wholeStep(leastS / HOUR_S);
}

/** The axis for values of up to `most`. */
export function valueAxis(most: number, unit: Unit): Axis {
  // Shares step by whole percents.
  const parts = unit === "share" ? 100 : 1;
  const end = (most > 0 ? most : 1) * parts;
  const step = (unit === "seconds" ? timeStep : wholeStep)(end / MOST_STEPS);
  const steps = Math.ceil(end / step);
  return {
    ticks: Array.from({ length: steps + 1 }, (_, tick) => (tick * step) / parts),
    top: (steps * step) / parts,
  };
}

/** Round whole numbers between the ends, or the first end if there is none. */
export function numberTicks(first: number, last: number): number[] {
  const step = wholeStep((last - first) / (MOST_STEPS + 2));
  const start = Math.ceil(first / step) * step;
  const length = Math.floor((last - start) / step) + 1;
  return length > 0 ? Array.from({ length }, (_, tick) => start + tick * step) : [first];
}

/** Both ends and a day or two between them: no more dates than fit a phone. */
export function dayTicks(first: number, last: number, withYear = false): number[] {
  // Four days do not divide into thirds.
  const steps = Math.min(last - first, withYear || last - first === 4 ? 2 : 3);
  if (steps === 0) return [first];
  return Array.from(
    { length: steps + 1 },
    (_, tick) => first + Math.round((tick * (last - first)) / steps),
  );
}
