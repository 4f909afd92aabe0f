// Reads a listing's pages from the server.
import type { Page } from "../generated/protocol";

/** A search may give empty pages. After this many, the admin decides whether it goes on. */
const MOST_EMPTY_PAGES = 5;

/** Adds pages to `known`, or to nothing, until there are `wanted` items or no more are in reach. */
export async function readPages<T>(
  load: (before: string | null) => Promise<Page<T>>,
  wanted: number,
  known?: Page<T>,
): Promise<Page<T>> {
  let { items, next } = known ?? (await load(null));
  for (let empty = 0; next !== null && items.length < wanted && empty < MOST_EMPTY_PAGES; ) {
    const page = await load(next);
    if (page.items.length === 0) empty++;
    [items, next] = [[...items, ...page.items], page.next];
  }
  return { items, next };
}
