import { useLayoutEffect, useRef } from "preact/hooks";

/** Offers `handle` each key, in lower case, that no control has a use for. It says if it took it. */
export function useShortcuts(handle: (key: string) => boolean): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    // Enter belongs to a button that was reached by keys, not to one that was merely clicked last.
    let clicked = false;
    const press = () => {
      clicked = true;
    };
    const type = (event: KeyboardEvent) => {
      const target = event.target as HTMLElement;
      if (event.key === "Tab") clicked = false;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (target.closest("input, select, textarea, dialog")) return;
      if (event.key === "Enter" && target.closest("button, a") && !clicked) return;
      if (!latest.current(event.key.toLowerCase())) return;
      event.preventDefault();
      target.blur();
    };
    addEventListener("pointerdown", press);
    addEventListener("keydown", type);
    return () => {
      removeEventListener("pointerdown", press);
      removeEventListener("keydown", type);
    };
  }, []);
}
