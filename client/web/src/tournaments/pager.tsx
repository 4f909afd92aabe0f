// Shows a long list a page at a time.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

/** Page `wanted` of `items`, from 0, or the last if there are fewer. */
export function pageOf<T>(items: T[], size: number, wanted: number) {
  const pages = Math.max(1, Math.ceil(items.length / size));
  const page = Math.min(wanted, pages - 1);
  const shown = items.slice(page * size, (page + 1) * size);
  const range = `${page * size + 1}–${page * size + shown.length} of ${items.length}`;
  return { page, pages, shown, range };
}

interface Props<T> {
  items: T[];
  size: number;
  children(shown: T[]): ComponentChildren;
}

export function Paged<T>({ items, size, children }: Props<T>) {
  const [wanted, turnTo] = useState(0);
  const { page, pages, shown, range } = pageOf(items, size, wanted);
  const button = (label: string, to: number) => (
    <button type="button" class="small" disabled={to < 0 || to >= pages} onClick={() => turnTo(to)}>
      {label}
    </button>
  );
  return (
    <>
      {children(shown)}
      {pages > 1 && (
        <div class="pager">
          {button("Previous", page - 1)}
          <small class="quiet">{range}</small>
          {button("Next", page + 1)}
        </div>
      )}
    </>
  );
}
