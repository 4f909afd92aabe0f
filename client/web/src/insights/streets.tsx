// The key of a map's axial lines, and how well they tell where people act.
import { useMemo } from "preact/hooks";
import type { AxialMap } from "../catalogue/game";
import type { Places } from "../generated/protocol";
import { sum } from "../maths";
import {
  busyness,
  LEAST_ACTIONS,
  LEAST_LINES,
  type Measure,
  type Ramp,
  rankCorrelation,
  SPECTRUM,
} from "./axial";

export function RampKey({ ramp, low, high }: { ramp: Ramp; low: string; high: string }) {
  return (
    <small class="quiet">
      {low}{" "}
      <i style={{ background: `linear-gradient(90deg, ${ramp.map((it) => `rgb(${it})`)})` }} />{" "}
      {high}
    </small>
  );
}

interface KeyProps {
  measure: Measure | "";
  choose(measure: Measure | ""): void;
}

export function StreetsKey({ measure, choose }: KeyProps) {
  return (
    <div class="heat-key">
      <select
        aria-label="Streets"
        value={measure}
        onChange={(event) => choose(event.currentTarget.value as Measure | "")}
      >
        <option value="integration">Streets by integration</option>
        <option value="integration_r3">Streets by local integration</option>
        <option value="">Plain streets</option>
      </select>
      {measure && <RampKey ramp={SPECTRUM} low="segregated" high="integrated" />}
    </div>
  );
}

interface FitProps {
  axial: AxialMap;
  measure: Measure;
  places: Places;
  action: string;
}

function correlate({ axial: { lines }, measure, places, action }: FitProps): number | undefined {
  const cells = places.cells.filter(([name]) => action === "" || name === action);
  if (lines.length < LEAST_LINES || sum(cells.map((it) => it[3])) < LEAST_ACTIONS) return undefined;
  const values = lines.map((line) => line[measure]);
  return rankCorrelation(values, busyness(lines, places.cell_m, cells));
}

export function StreetsFit(props: FitProps) {
  const { axial, measure, places, action } = props;
  const correlation = useMemo(() => correlate(props), [axial, measure, places, action]);
  return (
    <p class="quiet">
      Red lines of sight are few turns from {measure === "integration" ? "all" : "nearby"} others,
      and in real towns they are the busy ones.{" "}
      {correlation === undefined
        ? `A correlation with these actions takes ${LEAST_ACTIONS} of them, and ${LEAST_LINES} lines that differ.`
        : `Their rank correlation with these actions is ${correlation.toFixed(2)}, over ${axial.lines.length} lines.`}{" "}
      The map's intelligibility is {axial.intelligibility.toFixed(2)}, where 0 is a maze and 1 is
      the most.
    </p>
  );
}
