// A dialog that holds one form, and a button that opens one.
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "./dialog";
import { Form, type FormProps } from "./form";

type Props = Omit<FormProps, "inline"> & { title: string };

/** It closes once `submit` has succeeded. The focus goes to its first field, and afterwards back. */
export function FormDialog({ title, close, submit, ...form }: Props & { close(): void }) {
  const body = useRef<HTMLDivElement>(null);
  const [opener] = useState(document.activeElement);
  useEffect(() => {
    body.current?.querySelector<HTMLElement>("input, select")?.focus();
    // Nothing outside takes the focus until the dialog has left the page.
    return () => queueMicrotask(() => opener instanceof HTMLElement && opener.focus());
  }, []);
  const finish = async (field: (name: string) => string) => {
    await submit(field);
    close();
  };
  return (
    <Dialog title={title} close={close}>
      <div ref={body}>
        <Form {...form} submit={finish} />
      </div>
    </Dialog>
  );
}

export function FormButton({
  label,
  class: style,
  ...dialog
}: Props & { label: ComponentChildren; class?: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={style} onClick={() => setOpen(true)}>
        {label}
      </button>
      {open && <FormDialog {...dialog} close={() => setOpen(false)} />}
    </>
  );
}
