// Shows a listing of the console page by page.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Page } from "../generated/protocol";
import type { Query } from "../net/api";
import { Action } from "../widgets/action";
import { Loaded, useLoading } from "../widgets/loading";
import { readPages } from "./paging";

interface Props<T> {
  list(query: Query): Promise<Page<T>>;
  query: Query;
  /** What is said if there is nothing. */
  none: string;
  /** How often it is read again, if it is. */
  everyMs?: number;
  /** An item's `li`. `changed` reads the listing again. */
  children(item: T, changed: () => void): ComponentChildren;
}

export function Listing<T>(props: Props<T>) {
  return <Rows key={JSON.stringify(props.query)} {...props} />;
}

function Rows<T>({ list, query, none, everyMs, children }: Props<T>) {
  const load = (before: string | null) => list({ ...query, before });
  const extended = useSignal<{ from: Page<T>; all: Page<T> } | null>(null);
  // It is read again as far as it was shown, so that the admin keeps their place.
  const first = useLoading(
    () => readPages(load, extended.peek()?.all.items.length || 1),
    [],
    everyMs,
  );
  return (
    <Loaded from={first}>
      {(from) => {
        const shown = extended.value?.from === from ? extended.value.all : from;
        const { items, next } = shown;
        const more = async () => {
          extended.value = { from, all: await readPages(load, items.length + 1, shown) };
        };
        return (
          <>
            {first.problem && <p class="problem">{first.problem}</p>}
            {items.length === 0 && <p class="empty">{next ? "Nothing found so far." : none}</p>}
            <ul class="rows">{items.map((item) => children(item, first.reload))}</ul>
            {next !== null && <Action run={more}>Look further back</Action>}
          </>
        );
      }}
    </Loaded>
  );
}
