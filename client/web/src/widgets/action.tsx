// A button for work that takes a while and may fail. It cannot be pressed twice meanwhile.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "./dialog";
import { attempt } from "./toasts";

interface Props {
  run(): unknown;
  class?: string;
  /** Asked first, for what cannot be undone. */
  question?: string;
  children: ComponentChildren;
}

export function Action({ run, class: style, question, children }: Props) {
  const [busy, setBusy] = useState(false);
  const [asking, ask] = useState(false);
  const start = async () => {
    ask(false);
    setBusy(true);
    await attempt(run);
    setBusy(false);
  };
  const press = question ? () => ask(true) : start;
  return (
    <>
      <button type="button" class={style} disabled={busy} onClick={press}>
        {children}
      </button>
      {question && asking && (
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
