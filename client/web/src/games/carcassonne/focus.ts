// Keeps the keyboard's focus on the board when the control that had it goes away.
import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";
import { isTouch } from "./gestures";

/** `phase` lists the values with which controls come and go. */
export function useBoardFocus(board: RefObject<HTMLElement | null>, phase: unknown[]): void {
  const recover = () => {
    const focused = document.activeElement;
    if (focused?.matches("body, :disabled") !== false)
      board.current?.focus({ preventScroll: true });
  };
  useEffect(() => {
    if (!isTouch()) recover();
  }, phase);
  useEffect(() => {
    // A shortcut takes the focus from a button, so that Enter does not press that too.
    const pressed = (event: KeyboardEvent) => event.defaultPrevented && recover();
    addEventListener("keydown", pressed);
    return () => removeEventListener("keydown", pressed);
  }, []);
}
