// Offers the legal moves as buttons, with a search field when they are many.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ScreenProps } from "../catalogue/game";
import { count } from "../widgets/format";
import { attempt } from "../widgets/toasts";
import { phrase } from "./phrase";

const SEARCHED_ABOVE = 12;
const MOST_SHOWN = 60;

export function Moves({ feed, progress }: ScreenProps) {
  const [query, setQuery] = useState("");
  const [list, hasMoved] = [useRef<HTMLDivElement>(null), useRef(false)];
  const due = feed.due.value;
  useLayoutEffect(() => {
    setQuery("");
    // The button that had the focus may have gone with the last turn.
    if (hasMoved.current && document.activeElement === document.body)
      list.current?.querySelector("button")?.focus({ preventScroll: true });
  }, [due?.turn]);
  if (!due) return <p class="quiet">Waiting for the next move…</p>;
  const terms = query.toLowerCase().split(",");
  const found = progress.legal
    .map((command) => ({ command, label: phrase(command) }))
    .filter(({ label }) => terms.every((term) => label.toLowerCase().includes(term.trim())));
  const play = (command: unknown) => {
    hasMoved.current = true;
    attempt(() => feed.propose(command));
  };
  return (
    <>
      <h2>Your turn</h2>
      {progress.legal.length > SEARCHED_ABOVE && (
        <input
          type="search"
          aria-label="Search the moves"
          placeholder={`Search ${progress.legal.length} moves; commas separate terms`}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      )}
      <div class="buttons" ref={list}>
        {found.slice(0, MOST_SHOWN).map(({ command, label }) => (
          <button key={JSON.stringify(command)} type="button" onClick={() => play(command)}>
            {label}
          </button>
        ))}
      </div>
      {found.length === 0 && (
        <p class="quiet">{query ? "No move matches." : "No move is listed."}</p>
      )}
      {found.length > MOST_SHOWN && (
        <p class="quiet">Search to reach {count(found.length - MOST_SHOWN, "more move")}.</p>
      )}
    </>
  );
}
