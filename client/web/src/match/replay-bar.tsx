// The play, seek and speed controls of a real-time replay.
import { useComputed } from "@preact/signals";
import { formatTime } from "../widgets/format";
import { IconButton } from "../widgets/icon";
import type { Loading } from "../widgets/loading";
import { useShortcuts } from "../widgets/shortcuts";
import type { Replay } from "./replay";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const SKIP_MS = 5000;
/** The bar moves in steps of this, so that it is not rendered with every frame. */
const STEP_MS = 100;

interface Props {
  loading: Loading<Replay<unknown> | null>;
  /** The tick from which time counts. */
  starts: number;
}

export function ReplayBar({ loading: { value: replay, problem, reload }, starts }: Props) {
  const trouble = problem ?? replay?.damage.value;
  return (
    <div class="bar replay-bar">
      {trouble ? (
        <>
          <p class="problem grow" role="alert">
            The replay cannot be shown. {trouble}
          </p>
          <button type="button" onClick={reload}>
            Try again
          </button>
        </>
      ) : replay ? (
        <Controls key={replay} replay={replay} starts={starts} />
      ) : (
        <p class="quiet">Loading the replay…</p>
      )}
    </div>
  );
}

function Controls({ replay, starts }: { replay: Replay<unknown>; starts: number }) {
  const { first, last, playing, speed, tickMs } = replay;
  const [step, skip] = [STEP_MS / tickMs, SKIP_MS / tickMs];
  const tick = useComputed(() => Math.ceil(replay.tick.value / step) * step).value;
  const time = (at: number) => formatTime((Math.min(at, last) - starts) * tickMs, 0);
  useShortcuts((key) => {
    const [back, on] = [tick - skip, tick + skip];
    const goal = { arrowleft: back, arrowright: on, home: first, end: last }[key];
    if (goal !== undefined) replay.seek(goal);
    if (key === " ") replay.toggle();
    return goal !== undefined || key === " ";
  });
  return (
    <>
      <IconButton
        icon={playing.value ? "pause" : "play"}
        label={playing.value ? "Pause" : "Play"}
        onClick={() => replay.toggle()}
      />
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={time(tick)}
        min={first}
        max={last}
        value={tick}
        onInput={({ currentTarget }) => replay.seek(currentTarget.valueAsNumber)}
        // Or the slider would keep the keys for itself.
        onPointerUp={({ currentTarget }) => currentTarget.blur()}
      />
      <span role="timer">
        {time(tick)} <span class="quiet">/ {time(last)}</span>
      </span>
      <select
        aria-label="Speed"
        value={speed.value}
        onChange={({ currentTarget }) => {
          speed.value = Number(currentTarget.value);
          currentTarget.blur();
        }}
      >
        {SPEEDS.map((value) => (
          <option key={value} value={value}>
            {value}×
          </option>
        ))}
      </select>
    </>
  );
}
