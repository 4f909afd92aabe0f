import type { Page } from "playwright-core";

/** How far ahead it looks, in the minimap's points, of which a lap has 240. */
const AIM = 5;
/** It goes faster while the track runs straight on for three times as far as it aims. */
const [TURN_KMH, STRAIGHT_KMH] = [34, 52];
/** It sees and presses this late, so it steers for the turn that it expects by then. */
const LAG_MS = 400;

/** What a person sees: the share of the lap, the track ahead, the speed and the large call. */
export function glance(page: Page) {
  return page.evaluate((aim) => {
    const numbers = (element: Element | null | undefined, name: string) =>
      (element?.getAttribute(name)?.match(/-?[\d.]+(e-?\d+)?/g) ?? []).map(Number);
    const arrow = document.querySelector(".minimap .dot path");
    const [x = 0, y = 0] = numbers(arrow?.parentElement, "transform");
    const [degrees = 0] = numbers(arrow, "transform");
    const outline = numbers(document.querySelector(".minimap .dirt"), "d");
    const points = Array.from({ length: outline.length / 2 }, (_, at) => ({
      east: (outline[2 * at] ?? 0) - x,
      south: (outline[2 * at + 1] ?? 0) - y,
    }));
    const ranges = points.map(({ east, south }) => Math.hypot(east, south));
    const nearest = ranges.indexOf(Math.min(...ranges));
    const rightTo = (ahead: number) => {
      const { east, south } = points[(nearest + ahead) % points.length] ?? { east: 0, south: 0 };
      const turn = Math.atan2(south, east) - (degrees * Math.PI) / 180;
      return Math.atan2(Math.sin(turn), Math.cos(turn));
    };
    return {
      share: nearest / points.length,
      right: rightTo(aim),
      bend: Math.max(...[1, 2, 3].map((times) => Math.abs(rightTo(times * aim)))),
      kmh: Number(document.querySelector(".speed b")?.textContent),
      call: document.querySelector(".call b")?.textContent,
    };
  }, AIM);
}

/** Follows the minimap with the arrow keys until `arrived`, and lets go of them. */
export async function rideByKeys(
  page: Page,
  arrived: (share: number, seen: Awaited<ReturnType<typeof glance>>) => boolean | Promise<boolean>,
): Promise<void> {
  const held = new Set<string>();
  const hold = async (key: string, down: boolean) => {
    if (down === held.has(key)) return;
    if (down) held.add(key);
    else held.delete(key);
    await (down ? page.keyboard.down(key) : page.keyboard.up(key));
  };
  const past: { atMs: number; right: number }[] = [];
  for (
    let seen = await glance(page);
    !(await arrived(seen.share, seen));
    seen = await glance(page)
  ) {
    const atMs = performance.now();
    const before = past.findLast((it) => atMs - it.atMs > LAG_MS / 2);
    past.push({ atMs, right: seen.right });
    const trend = before ? (seen.right - before.right) / (atMs - before.atMs) : 0;
    const right = seen.right + trend * LAG_MS;
    const wantedKmh = seen.bend < 0.25 ? STRAIGHT_KMH : TURN_KMH;
    await Promise.all([
      hold("ArrowUp", seen.kmh < wantedKmh),
      hold("ArrowDown", seen.kmh > wantedKmh + 14),
      hold("ArrowRight", right > 0.12),
      hold("ArrowLeft", right < -0.12),
    ]);
    await page.waitForTimeout(15);
  }
  await Promise.all([...held].map((key) => hold(key, false)));
}
