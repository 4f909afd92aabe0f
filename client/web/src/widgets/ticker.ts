import { useEffect, useState } from "preact/hooks";

const TICK_MS = 250;

/** `performance.now()`, in a component that is rendered again a few times a second. */
export function useNow(): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return performance.now();
}
