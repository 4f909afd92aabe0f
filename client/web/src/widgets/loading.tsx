// Loads data for a component, and shows the wait or the error.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { explain } from "../net/refusal";

export interface Loading<T> {
  value: T | undefined;
  problem: string | null;
  reload(): void;
}

/**
 * Loads whenever `inputs` change, and every `everyMs` while the page is in sight. The last value
 * stays until there is a newer one.
 */
export function useLoading<T>(
  load: () => Promise<T>,
  inputs: unknown[],
  everyMs?: number,
): Loading<T> {
  const state = useSignal<{ value?: T; problem: string | null }>({ problem: null });
  const round = useSignal(0);
  useEffect(() => {
    let wanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const run = async (first: boolean) => {
      try {
        if (first || !document.hidden) {
          const value = await load();
          if (wanted) state.value = { value, problem: null };
        }
      } catch (error) {
        if (wanted) state.value = { ...state.value, problem: explain(error) };
      }
      if (wanted && everyMs) timer = setTimeout(() => run(false), everyMs);
    };
    run(true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [...inputs, round.value]);
  return { value: state.value.value, problem: state.value.problem, reload: () => round.value++ };
}

interface Props<T> {
  from: Loading<T>;
  children(value: T): ComponentChildren;
}

export function Loaded<T>({ from: { value, problem }, children }: Props<T>) {
  if (value !== undefined) return <>{children(value)}</>;
  return problem ? <p class="problem empty">{problem}</p> : <p class="empty pending">Loading…</p>;
}

export function PendingPage({ text = "Loading…" }) {
  return (
    <main class="page">
      <p class="empty pending">{text}</p>
    </main>
  );
}
