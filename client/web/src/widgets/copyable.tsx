// A read-only field with a button that copies it.
import { useRef } from "preact/hooks";
import { Action } from "./action";
import { announce } from "./toasts";

export function Copyable({ label, text }: { label: string; text: string }) {
  const input = useRef<HTMLInputElement>(null);
  const copy = async () => {
    input.current?.select();
    // A page on plain HTTP, as on a LAN, has only the older way.
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else if (!document.execCommand("copy")) throw new Error("Copy the selected text by hand.");
    announce("Copied.");
  };
  return (
    <div class="form inline">
      <input
        ref={input}
        readOnly
        aria-label={label}
        value={text}
        onFocus={(event) => event.currentTarget.select()}
      />
      <Action run={copy}>Copy</Action>
    </div>
  );
}
