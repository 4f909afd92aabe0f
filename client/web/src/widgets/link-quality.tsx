// Shows the transport and the round trip to the server.
import { connection } from "../state/client";

/** The longest round trips that still earn a second, a third and a fourth bar. */
const GRADES_MS = [500, 250, 100];

export function LinkQuality() {
  const transport = connection.link.value?.transport.name;
  const ms = connection.roundTripMs.value;
  const bars = transport && ms !== null ? 1 + GRADES_MS.filter((most) => ms <= most).length : 0;
  return (
    <span class="link-quality" title="The round trip to the server" data-transport={transport}>
      <svg viewBox="0 0 16 14" aria-hidden="true">
        {[0, 1, 2, 3].map((bar) => (
          <path
            key={bar}
            class={bar < bars ? "lit" : undefined}
            d={`M${2 + bar * 4} 14v${-4 - bar * 3}`}
          />
        ))}
      </svg>
      {transport ? `${transport}${ms === null ? "" : ` · ${Math.ceil(ms)} ms`}` : "Connecting…"}
    </span>
  );
}
