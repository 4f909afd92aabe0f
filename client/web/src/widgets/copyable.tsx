// A read-only field with a button that copies it.
import { useRef } from "preact/hooks";
import { Action } from "./action";
import { copyText } from "./clipboard";

export function Copyable({ label, text }: { label: string; text: string }) {
  const input = useRef<HTMLInputElement>(null);
  const copy = () => copyText(text, () => input.current?.select());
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
