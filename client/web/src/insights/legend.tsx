// The colours, labels and badges of player types and their states.
import type { TypeDiagram, TypeModel } from "../generated/protocol";

export function TypeName({ model, name }: { model: TypeModel | null; name: string }) {
  return (
    <span class="type-name">
      <i style={{ background: typeColour(model, name) }} />
      <bdi>{name}</bdi>
    </span>
  );
}

export function StateBadge({ state }: { state: number }) {
  return (
    <span class="seat-badge state-badge" style={{ background: stateColour(state) }}>
      {state + 1}
    </span>
  );
}

const TYPES = [
  "#c8553d",
  "#d9a521",
  "#3f8f6b",
  "#4a7fc1",
  "#9467b5",
  "#d678a4",
  "#7a9a2e",
  "#2fa3b0",
];
const STATES = [
  "#5b8fd0",
  "#e58a3c",
  "#56a863",
  "#d85c6b",
  "#9a7bd0",
  "#b5893f",
  "#d985c0",
  "#3fb3bd",
  "#c9b92e",
  "#8fb8ee",
  "#a5c957",
  "#f0a8a0",
  "#7f8fa6",
  "#c46a2d",
  "#8fd8bf",
  "#c2a3ee",
];
const NONE = "#9a948a";

/** Grey for `unknown`, and for a type that only an earlier model had. */
export function typeColour(model: TypeModel | null, name: string): string {
  const index = model?.types.findIndex((type) => type.name === name) ?? -1;
  return TYPES[index % TYPES.length] ?? NONE;
}

/** The most visited states come first, and only those have colours of their own. */
export const SHOWN_STATES = STATES.length;

export function stateColour(state: number | null): string {
  return STATES[state ?? -1] ?? NONE;
}

export function percent(share: number): string {
  return share > 0.995 && share < 1 ? ">99%" : `${Math.round(share * 100)}%`;
}

/** What a state mostly does, the likeliest first. */
export function habits({ alphabet }: TypeModel, { emission }: TypeDiagram, state: number) {
  const all = alphabet.map((action, symbol) => ({ action, odds: emission[state]?.[symbol] ?? 0 }));
  return all
    .sort((a, b) => b.odds - a.odds)
    .filter(({ odds }, rank) => rank === 0 || (rank < 3 && odds >= 0.1));
}
