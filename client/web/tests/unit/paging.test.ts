import { expect, test } from "vitest";
import { readPages } from "../../src/console/paging";

const listing = (pages: string[][]) => async (before: string | null) => {
  const place = Number(before);
  return { items: pages[place] ?? [], next: place + 1 < pages.length ? String(place + 1) : null };
};

test("a search reads past empty pages, and stops at the first find", async () => {
  const load = listing([[], [], ["a"], ["b"]]);
  const first = await readPages(load, 1);
  expect(first).toEqual({ items: ["a"], next: "3" });
  expect(await readPages(load, 2, first)).toEqual({ items: ["a", "b"], next: null });
});

test("a search that finds nothing pauses, and can be taken further", async () => {
  const load = listing([...Array.from({ length: 9 }, () => []), ["a"]]);
  const first = await readPages(load, 1);
  expect(first).toEqual({ items: [], next: "6" });
  expect((await readPages(load, 1, first)).items).toEqual(["a"]);
});
