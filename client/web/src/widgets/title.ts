// Sets the document's title. What waits for the player goes before the page's own name.

import { useEffect } from "preact/hooks";
import { overview } from "../state/client";
import { count } from "./format";

function waiting(): string | null {
  const [turns, offers] = [overview.due.value.length, overview.offers.value.length];
  if (turns > 0) return turns === 1 ? "Your turn" : `Your turn in ${turns} games`;
  return offers > 0 ? count(offers, "invitation") : null;
}

export function useTitle(own: string | null): void {
  const title = waiting() ?? own;
  useEffect(() => {
    document.title = title === null ? "Bastide" : `${title} · Bastide`;
  }, [title]);
}
