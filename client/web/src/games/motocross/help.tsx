import { Choice } from "../../widgets/choice";
import { KeyList } from "../../widgets/key-list";
import { graphics, setGraphics } from "./settings";

const CONTROLS = [
  ["Throttle", "↑ W", "right trigger, A"],
  ["Brake", "↓ S Space", "left trigger, B"],
  ["Steer", "← → A D", "left stick"],
  ["Lean back", "Q", "stick down"],
  ["Lean forward", "E", "stick up"],
];

const KEYS = [
  ["F", "Full screen"],
  ["N", "Show the netcode"],
  ["C", "Watch another rider"],
  ["Space, ← →", "Pause or seek in a replay"],
];

const PICTURES = [
  { value: "auto", label: "Automatic" },
  { value: "low", label: "Low" },
  { value: "high", label: "High" },
] as const;

export function Help() {
  return (
    <div class="rules">
      <table>
        <thead>
          <tr>
            <td />
            <th>Keyboard</th>
            <th>Gamepad</th>
          </tr>
        </thead>
        <tbody>
          {CONTROLS.map(([action, keys, pad]) => (
            <tr key={action}>
              <th>{action}</th>
              <td>
                <kbd>{keys}</kbd>
              </td>
              <td>{pad}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p>
        Brake before a turn: the slower the bike, the tighter it turns. In the air, lean to match
        the slope that you land on. After a crash or a short cut you are put back on the track.
      </p>
      <KeyList keys={KEYS} />
      <Choice
        label="Graphics"
        choices={[...PICTURES]}
        value={graphics.value}
        choose={setGraphics}
      />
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
        <kbd>Q</kbd>
        <kbd>E</kbd> lean
      </span>
    </p>
  );
}
