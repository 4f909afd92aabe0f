// The controls that step through the moves of a turn-based match.
import type { Signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { IconButton } from "../widgets/icon";
import { useShortcuts } from "../widgets/shortcuts";

const STEP_MS = 1400;

interface Props {
  /** The step on show, from 0 to `last`, or `null` for whichever is the latest. */
  cursor: Signal<number | null>;
  playing: Signal<boolean>;
  last: number;
  /** Whether the match is still going on. */
  live: boolean;
}

export function Scrubber({ cursor, playing, last, live }: Props) {
  const index = cursor.value ?? last;
  const show = (step: number, play = false) => {
    cursor.value = step < last ? Math.max(step, 0) : null;
    playing.value = play && step < last;
  };
  useEffect(() => {
    if (!playing.value) return;
    const timer = setTimeout(() => show(index + 1, true), STEP_MS);
    return () => clearTimeout(timer);
  }, [playing.value, index, last]);
  useShortcuts((key) => {
    const step = { arrowleft: index - 1, arrowright: index + 1, home: 0, end: last }[key];
    if (step !== undefined) show(step);
    return step !== undefined;
  });

  return (
    <div class="bar scrubber">
      <input
        type="range"
        aria-label="Step"
        min={0}
        max={last}
        value={index}
        onInput={(event) => show(event.currentTarget.valueAsNumber)}
      />
      <div class="buttons">
        <IconButton icon="first" label="To the start" onClick={() => show(0)} />
        <IconButton icon="previous" label="One step back" onClick={() => show(index - 1)} />
        {playing.value ? (
          <IconButton icon="pause" label="Pause" onClick={() => show(index)} />
        ) : (
          <IconButton icon="play" label="Play" onClick={() => show(index % last, true)} />
        )}
        <IconButton icon="next" label="One step on" onClick={() => show(index + 1)} />
        {live ? (
          <button type="button" class="primary" onClick={() => show(last)}>
            Back to the game
          </button>
        ) : (
          <IconButton icon="last" label="To the end" onClick={() => show(last)} />
        )}
      </div>
    </div>
  );
}
