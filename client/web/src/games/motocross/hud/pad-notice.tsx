// Warns for a while of a gamepad without the standard mapping, as the Controls tab does.
import { useEffect, useState } from "preact/hooks";

const SHOWN_MS = 15_000;

export function PadNotice({ text }: { text: string | null }) {
  const [expired, setExpired] = useState(false);
  useEffect(() => {
    setExpired(false);
    const timer = setTimeout(() => setExpired(true), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return text && !expired ? (
    <p class="pad-notice" role="status">
      {text}
    </p>
  ) : null;
}
