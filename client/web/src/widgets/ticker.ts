// Gives `performance.now()`, and renders the component again a few times a second.
import { useEffect, useState } from "preact/hooks";

const TICK_MS = 250;

export function useNow(): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return performance.now();
}
