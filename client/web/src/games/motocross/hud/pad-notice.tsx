import { useEffect, useState } from "preact/hooks";

const SHOWN_MS = 15_000;

/** Tells for a while of a gamepad without the standard mapping. The tab of controls goes on telling. */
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
