import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Dialog } from "./dialog";
import { attempt } from "./toasts";

interface Props {
  run(): unknown;
  class?: string;
  /** Asked first, for what cannot be undone. */
  question?: string;
  children: ComponentChildren;
}

/** A button for work that takes a while and may fail. It cannot be pressed twice meanwhile. */
export function Action({ run, class: style, question, children }: Props) {
  const busy = useSignal(false);
  const asking = useSignal(false);
  const ask = (open: boolean) => {
    asking.value = open;
  };
  const start = async () => {
    ask(false);
    busy.value = true;
    await attempt(run);
    busy.value = false;
  };
  return (
    <>
      <button
        type="button"
        class={style}
        disabled={busy.value}
        onClick={question ? () => ask(true) : start}
      >
        {children}
      </button>
      {question && asking.value && (
        <Dialog title={question} close={() => ask(false)}>
          <div class="buttons end">
            <button type="button" onClick={() => ask(false)}>
              Cancel
            </button>
            <button type="button" class="danger" onClick={start}>
              {children}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
