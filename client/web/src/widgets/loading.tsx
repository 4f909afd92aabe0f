// Loads data for a component, and shows the wait or the error.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { explain, Refusal } from "../net/refusal";

const RETRY_MS = 3000;

export interface Loading<T> {
  value: T | undefined;
  problem: string | null;
  reload(): void;
}

/**
 * Loads whenever `inputs` change, and every `everyMs` while the page is in sight. The last value
 * stays until there is a newer one. It tries again if the server was away.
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
      let waitMs = everyMs;
      try {
        if (first || !document.hidden) {
          const value = await load();
          if (wanted) state.value = { value, problem: null };
        }
      } catch (error) {
        if (wanted) state.value = { ...state.value, problem: explain(error) };
        if (!(error instanceof Refusal)) waitMs ??= RETRY_MS;
      }
      if (wanted && waitMs) timer = setTimeout(() => run(!everyMs), waitMs);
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
