// Makes and reads tournaments through the HTTP API, and follows an entrant from game to game.
import type { TournamentInfo, TournamentPage, TournamentSpec } from "../../src/generated/protocol";
import type { Host } from "./host";
import type { Visitor } from "./visitor";

export async function createTournament(
  { origin }: Host,
  organiser: Visitor,
  spec: Omit<TournamentSpec, "game"> & { game?: string },
): Promise<TournamentInfo> {
  const response = await fetch(`${origin}/api/tournaments`, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${await organiser.token()}`,
      "Content-Type": "application/json",
    },
    body: JSON.stringify({ game: "carcassonne", ...spec }),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export async function readTournament({ origin }: Host, id: string): Promise<TournamentPage> {
  return (await fetch(`${origin}/api/tournaments/${id}`)).json();
}

/** Waits until the page has gone by itself to a match that is not among `played`, and adds it. */
export async function isCalled({ page }: Visitor, played: Set<string>, timeout?: number) {
  const isNew = ({ pathname }: URL) => pathname.startsWith("/m/") && !played.has(pathname);
  await page.waitForURL(isNew, { timeout });
  played.add(new URL(page.url()).pathname);
  await page.locator("main.match:not(:has(.result))").waitFor({ timeout });
}

/** The page of the table that is shown: each line's name, and its cells under these headings. */
export function shownTable({ page }: Visitor, ...headings: string[]): Promise<string[][]> {
  return page.getByRole("table", { name: "Table", exact: true }).evaluate((table, wanted) => {
    const [head, ...rows] = (table as HTMLTableElement).rows;
    const all = [...(head?.cells ?? [])].map((cell) => cell.textContent);
    return rows.map((row) => [
      row.querySelector(".name")?.textContent ?? "",
      ...wanted.map((heading) => row.cells[all.indexOf(heading)]?.textContent ?? ""),
    ]);
  }, headings);
}
