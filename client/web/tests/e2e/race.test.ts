import { expect, test } from "vitest";
import { glance, rideByKeys } from "./rider";
import { site } from "./site";
import type { Visitor } from "./visitor";

const { visit } = site();
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
/** Without a graphics card, each pixel in 3D is work for the processor. */
const SMALL = { viewport: { width: 800, height: 520 } };
const PATIENT = { timeout: 60_000 };

type View = "The race" | "The race in 3D";

const picture = ({ page }: Visitor, name: View) => page.getByRole("img", { name, exact: true });

/** Waits for a frame that has blue sky, green grass and brown dirt in it. */
async function seesLandscape(guest: Visitor, name: View): Promise<void> {
  const shown = () =>
    picture(guest, name).evaluate(async (canvas: HTMLCanvasElement) => {
      // WebGL keeps its picture only until the end of the frame.
      await new Promise(requestAnimationFrame);
      const pen = new OffscreenCanvas(32, 32).getContext("2d");
      pen?.drawImage(canvas, 0, 0, 32, 32);
      const bytes = pen?.getImageData(0, 0, 32, 32).data ?? [];
      const strongest = new Set<number>();
      for (let at = 0; at < bytes.length; at += 4) {
        const parts = [...bytes.slice(at, at + 3)];
        const most = Math.max(...parts);
        if (most - Math.min(...parts) > 40) strongest.add(parts.indexOf(most));
      }
      return strongest.size;
    });
  await expect.poll(shown, PATIENT).toBe(3);
}

/** Opens the race's lobby over WebSocket. A race made there gets options that it does not offer. */
async function lobbyWith(guest: Visitor, options: object): Promise<void> {
  await guest.page.routeWebSocket("**/ws", (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((it) => {
      const message = typeof it === "string" ? JSON.parse(it) : null;
      const request = message?.request?.request;
      const spec = request?.create ?? request?.challenge?.spec;
      if (spec) Object.assign(spec.options, options);
      server.send(spec ? JSON.stringify(message) : it);
    });
  });
  await guest.open("/?transport=websocket");
  await guest.button("Motocross").click();
}

function hasLoaded3d({ page }: Visitor): Promise<boolean> {
  return page.evaluate(() => "__THREE__" in window);
}

async function seesNetcode(guest: Visitor): Promise<void> {
  const netcode = guest.region("Netcode");
  await netcode
    .getByText(/^[1-9][\d,]* B\/s$/)
    .first()
    .waitFor();
  await netcode.getByText(/rides|curved|flies|linear/).waitFor(PATIENT);
}

/** Holds the gas with one thumb until `seen` is done, and then steers right with the other. */
async function rideByTouch({ page }: Visitor, seen: () => Promise<void>): Promise<void> {
  const screen = await page.context().newCDPSession(page);
  const thumb = async (id: number, pad: string, across: number) => {
    const box = await page.locator(pad).boundingBox();
    if (!box) throw new Error(`${pad} is not shown`);
    return { id, x: box.x + box.width * across, y: box.y + box.height / 2 };
  };
  const [gas, right] = [await thumb(0, ".pad.gas", 0.5), await thumb(1, ".pad.stick", 0.9)];
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [gas] });
  await expect.poll(async () => (await glance(page)).kmh, PATIENT).toBeGreaterThan(20);
  await seen();
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [gas, right] });
  await expect.poll(async () => (await glance(page)).right, PATIENT).toBeLessThan(-0.6);
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("in the light view one guest finishes a lap by keys, and another rides on a phone", async () => {
  const [rider, phone] = [await visit("/?transport=webtransport"), await visit("/", PHONE)];
  const { page } = rider;
  await lobbyWith(phone, { laps: 1, time_limit_s: 600 });
  await phone.button(/^Play a friend/).click();
  await phone.sees(/Be the first to finish 1 lap\..* The time limit is 10:00\./);
  const link = new URL(await phone.page.getByLabel("Invitation link").inputValue());
  link.searchParams.set("transport", "webtransport");
  await rider.open(link.href);
  await rider.button("Take a seat").click();
  await Promise.all([
    page.getByRole("status").getByText("Be the first to finish 1 lap.").waitFor(),
    rider.sees(/^Light view: (no graphics card|this browser has no WebGL)/),
    picture(phone, "The race").waitFor(),
  ]);
  expect((await glance(page)).kmh).toBeLessThan(5);
  await page.keyboard.press("n");
  await Promise.all([rider.shoot("race-gate"), phone.shoot("race-touch")]);

  const chase = async () => {
    await phone.page.locator(".neighbours", { hasText: /^Ahead\d{2,} m 2$/ }).waitFor(PATIENT);
    const places = phone.page.getByRole("list", { name: "Positions" }).getByRole("listitem");
    await expect
      .poll(() => places.allTextContents(), PATIENT)
      .toEqual([
        expect.stringMatching(/^12.*lap 1\/1leader$/),
        expect.stringMatching(/^21.*lap 1\/1\+\d+ m$/),
      ]);
    await rideByTouch(phone, () => seesNetcode(rider));
    await page.keyboard.press("n");
  };
  await Promise.all([chase(), rideByKeys(page, (_, { call }) => call === "Finished 1st")]);
  await phone.insist("Resign");
  for (const guest of [rider, phone]) {
    const result = guest.region("Result");
    await result.getByText("1 rider finished, and 1 retired.").waitFor();
    const rows = result.getByRole("table", { name: "Laps and gaps" }).locator("tbody tr");
    expect(await rows.allInnerTexts()).toEqual([
      expect.stringMatching(/^2\s+1\/1\s+\d:\d\d\.\d\d\s/),
      expect.stringMatching(/^1\s+0\/1\s.*retired$/),
    ]);
    expect(await hasLoaded3d(guest)).toBe(false);
  }
  expect([await rider.transport(), await phone.transport()]).toEqual(["WebTransport", "WebSocket"]);
  await rider.shoot("race-result");

  await page.reload();
  await seesLandscape(rider, "The race");
  await expect.poll(async () => (await glance(page)).kmh, PATIENT).toBeGreaterThan(20);
  await rider.shoot("race-replay");
}, 400_000);

test("3D is chosen by hand and remembered, and the light view takes over if it is lost", async () => {
  const guest = await visit("/", SMALL);
  const { page } = guest;
  await lobbyWith(guest, { time_limit_s: 8 });
  await guest.button(/^Line rider/).click();
  await guest.button("Netcode").click();
  await seesNetcode(guest);
  await guest
    .region("Result")
    .getByText("The time limit of 0:08 ran out. 2 riders did not finish")
    .waitFor(PATIENT);

  await guest.button("3D").click();
  await page.reload();
  await seesLandscape(guest, "The race in 3D");
  expect(await hasLoaded3d(guest)).toBe(true);
  await guest.shoot("race-3d");

  await picture(guest, "The race in 3D").evaluate((canvas: HTMLCanvasElement) =>
    canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext(),
  );
  await guest.sees("Light view: 3D stopped working");
  await seesLandscape(guest, "The race");
}, 180_000);

test("a race begins in 3D on a graphics card, and goes on in the light view if that is slow", async () => {
  const guest = await visit("/", SMALL);
  const { page } = guest;
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    const { getExtension, clear } = WebGL2RenderingContext.prototype;
    // The browser hides that it draws in software, and no frame in 3D is quick.
    Object.assign(HTMLCanvasElement.prototype, {
      getContext(this: HTMLCanvasElement, kind: string, options: object) {
        return getContext.call(this, kind, { ...options, failIfMajorPerformanceCaveat: false });
      },
    });
    Object.assign(WebGL2RenderingContext.prototype, {
      getExtension(this: WebGL2RenderingContext, name: string) {
        return name === "WEBGL_debug_renderer_info" ? null : getExtension.call(this, name);
      },
      clear(this: WebGL2RenderingContext, mask: number) {
        const untilMs = performance.now() + 110;
        while (performance.now() < untilMs);
        clear.call(this, mask);
      },
    });
  });
  await lobbyWith(guest, {});
  await guest.button(/^Practise/).click();
  await page.getByText("Light view: 3D was too slow here").waitFor(PATIENT);
  await seesLandscape(guest, "The race");
  await page.locator(".speed").waitFor();
  await rideByKeys(page, (_, { kmh }) => kmh > 20);
  await guest.insist("Resign");
  await guest.region("Result").getByText("Nobody was left in the race.").waitFor();
}, 180_000);
