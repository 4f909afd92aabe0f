// Shows the first of many rows, with a button for the rest.
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Row } from "./columns";

const FIRST_ROWS = 20;
/** A month of days is not worth shortening. */
const FEW_ROWS = 31;

interface Props {
  rows: Row[];
  children(shown: Row[]): ComponentChildren;
}

export function FirstRows({ rows, children }: Props) {
  const [all, showAll] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  if (rows.length <= FEW_ROWS) return <>{children(rows)}</>;
  const toggle = () => {
    showAll(!all);
    // The page shrinks by all that was above the button.
    if (all) requestAnimationFrame(() => button.current?.scrollIntoView({ block: "nearest" }));
  };
  return (
    <>
      {children(all ? rows : rows.slice(0, FIRST_ROWS))}
      <button ref={button} type="button" class="small more-rows" onClick={toggle}>
        {all ? `Show only the first ${FIRST_ROWS}` : `Show all ${rows.length} rows`}
      </button>
    </>
  );
}
