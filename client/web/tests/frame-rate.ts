// Measures the frames a second of a race and of a city in Chromium without a graphics card.
import { type Browser, chromium, type Page } from "playwright-core";
import type { MatchInfo } from "../src/generated/protocol";
import { findChromium } from "./e2e/chromium";
import { Host } from "./e2e/host";

const VIEWPORT = { width: 1280, height: 720 };
const SECONDS = Number(process.env.MEASURE_S ?? 20);
const RIDERS = 16;
const CITIZENS = 2000;
const START_MS = 120_000;

/** Brings a page to what is to be measured. */
type Scene = (page: Page, host: Host) => Promise<void>;

const SCENES: Record<string, Scene> = {
  empty: async () => {},

  /** It follows the rider who starts last, so that the whole field is in sight. */
  async race(page, host) {
    const bots = Array<string>(RIDERS).fill("line").join();
    host.startMatch("motocross", "--bots", bots, "--set", "laps=10");
    await openMatch(page, host);
    await page.waitForFunction(() => Number(document.querySelector(".speed b")?.textContent) > 20);
    await page.getByRole("list", { name: "Positions" }).getByRole("button").last().click();
  },

  /** It joins, and walks towards the middle of the town. */
  async city(page, host) {
    const options = ["scenario=roam", `citizens=${CITIZENS}`].flatMap((it) => ["--set", it]);
    host.startMatch("urban", "--bots", "explorer", ...options);
    await openMatch(page, host);
    await page.getByRole("button", { name: "Join", exact: true }).click();
    await page.getByLabel("Stamina").waitFor();
    await page.getByRole("img", { name: "The whole city" }).click();
  },
};

async function openMatch(page: Page, { origin }: Host): Promise<void> {
  for (const untilMs = Date.now() + START_MS; Date.now() < untilMs; ) {
    const answer = await fetch(`${origin}/api/matches?status=running`);
    const [match]: MatchInfo[] = await answer.json();
    if (match) return void (await page.goto(`${origin}/m/${match.id}`));
    await page.waitForTimeout(200);
  }
  throw new Error("the bots' match did not start");
}

/** The processor time that all of the browser's processes have used. */
async function cpuMs(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
}

/** The time of each frame, in milliseconds from the first. */
function frameTimes(page: Page): Promise<number[]> {
  return page.evaluate(async (seconds) => {
    const firstMs = await new Promise(requestAnimationFrame);
    const times = [0];
    while ((times.at(-1) ?? 0) < seconds * 1000) {
      times.push((await new Promise(requestAnimationFrame)) - firstMs);
    }
    return times;
  }, SECONDS);
}

async function measure(name: string, scene: Scene): Promise<string[]> {
  const host = new Host("house_bots = 0");
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu"],
  });
  try {
    await host.start();
    const page = await browser.newPage({ viewport: VIEWPORT });
    page.setDefaultTimeout(START_MS);
    await scene(page, host);
    const beforeMs = await cpuMs(browser);
    const times = await frameTimes(page);
    const usedMs = (await cpuMs(browser)) - beforeMs;
    if (process.env.SCREENSHOTS) {
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/frame-rate-${name}.png` });
    }
    const counts = Array.from(
      { length: SECONDS },
      (_, second) => times.filter((ms) => Math.floor(ms / 1000) === second).length,
    ).sort((a, b) => a - b);
    return [name, counts[SECONDS >> 1], counts[0], (usedMs / times.length).toFixed(1)].map(String);
  } finally {
    await Promise.all([browser.close(), host.stop()]);
  }
}

const row = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
const wanted = process.argv.slice(1);
row(["Page", "Median frames a second", "In the worst second", "Browser's CPU a frame, ms"]);
row(Array(4).fill("---"));
for (const [name, scene] of Object.entries(SCENES)) {
  if (wanted.length === 0 || wanted.includes(name)) row(await measure(name, scene));
}
