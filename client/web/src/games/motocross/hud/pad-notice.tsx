// Warns for a while of a gamepad without the standard mapping, as the Controls tab does.
import { useBriefly } from "./use-briefly";

const SHOWN_MS = 15_000;

export function PadNotice({ text }: { text: string | null }) {
  return useBriefly(text, SHOWN_MS) ? (
    <p class="pad-notice" role="status">
      {text}
    </p>
  ) : null;
}
