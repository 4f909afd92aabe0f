import type { TypeModel } from "../generated/protocol";
import { stateColour, typeColour } from "./looks";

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
