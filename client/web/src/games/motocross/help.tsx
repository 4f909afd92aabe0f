// Lists the controls, and sets the graphics.
import type { ReadonlySignal } from "@preact/signals";
import { Choice } from "../../widgets/choice";
import { keyLabel } from "../../widgets/key-labels";
import { KeyList } from "../../widgets/key-list";
import { Table } from "../../widgets/table";
import { fallbackNotice, graphics, setGraphics } from "./graphics";
import { SHORTCUTS } from "./input/keyboard";

const controls = () => [
  ["Throttle", `↑ ${keyLabel("KeyW")}`, "right trigger, A"],
  ["Brake", `↓ ${keyLabel("KeyS")} Space`, "left trigger, B"],
  ["Steer", `← → ${keyLabel("KeyA", "KeyD")}`, "left stick"],
  ["Lean back", keyLabel("KeyQ"), "stick down"],
  ["Lean forward", keyLabel("KeyE"), "stick up"],
];

const shortcuts = () => [
  [keyLabel(SHORTCUTS.fullScreen), "Full screen"],
  [keyLabel(SHORTCUTS.netcode), "Show the netcode"],
  [keyLabel(SHORTCUTS.camera), "Watch another rider"],
  ["Space, ← →", "Pause or seek in a replay"],
];

const PICTURES = [
  { value: "auto", label: "Automatic" },
  { value: "light", label: "Light" },
  { value: "3d", label: "3D" },
  { value: "low", label: "3D, low" },
  { value: "high", label: "3D, high" },
] as const;

export function Help({ padNotice }: { padNotice: ReadonlySignal<string | null> }) {
  return (
    <div class="rules">
      <Table headings={["", "Keyboard", "Gamepad"]}>
        {controls().map(([action, keys, pad]) => (
          <tr key={action}>
            <th>{action}</th>
            <td>
              <kbd>{keys}</kbd>
            </td>
            <td>{pad}</td>
          </tr>
        ))}
      </Table>
      <p>On a touch screen, slide the left thumb sideways to steer, and up or down to lean.</p>
      {padNotice.value && <p>{padNotice.value}</p>}
      <p>
        Brake before a turn: the slower the bike, the tighter it turns. In the air, lean to match
        the slope that you land on. After a crash or a short cut you are put back on the track.
      </p>
      <KeyList keys={shortcuts()} />
      <Choice
        label="Graphics"
        choices={[...PICTURES]}
        value={graphics.value}
        choose={setGraphics}
      />
      {fallbackNotice.value && <p class="quiet">{fallbackNotice.value}.</p>}
    </div>
  );
}

/** The least that a rider must know, shown at the gate. */
export function KeyHints() {
  return (
    <p class="key-hints">
      <span>
        <kbd>↑</kbd> throttle
      </span>
      <span>
        <kbd>↓</kbd> brake
      </span>
      <span>
        <kbd>←</kbd>
        <kbd>→</kbd> steer
      </span>
      <span>
        <kbd>{keyLabel("KeyQ")}</kbd>
        <kbd>{keyLabel("KeyE")}</kbd> lean
      </span>
    </p>
  );
}
