// Lets a notice show for a while.
import { useEffect, useState } from "preact/hooks";

/** Gives `text` for `shownMs` after each change of it, and then `null`. */
export function useBriefly(text: string | null, shownMs: number): string | null {
  const [expired, setExpired] = useState(false);
  useEffect(() => {
    setExpired(false);
    const timer = setTimeout(() => setExpired(true), shownMs);
    return () => clearTimeout(timer);
  }, [text]);
  return expired ? null : text;
}
