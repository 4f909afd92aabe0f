import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { City } from "../../src/games/urban/city";
import { writeOrders } from "../../src/games/urban/orders";
import { Crowd } from "../../src/netcode/crowd/scene";
import { ORDERS } from "../../src/netcode/input-codec";
import { InputSender } from "../../src/netcode/input-sender";

const file = new URL("../../../../games/urban/tests/city/vectors.json", import.meta.url);
const vectors = JSON.parse(readFileSync(file, "utf8"));
const bytes = (hex: string) => Uint8Array.from(Buffer.from(hex, "hex"));

test("a crowd is drawn where the Rust SDK draws it", async () => {
  const crowd = new Crowd(await City.read(bytes(vectors.map)), 50);
  let compared = 0;
  for (const [index, [section, expected]] of vectors.frames.entries()) {
    crowd.handleSection(index + 1, bytes(section));
    const figures = crowd.figures(index + 3.5).sort((a, b) => a.id - b.id);
    if (!expected) continue;
    expect(figures.map(({ id, at }) => [id, at])).toEqual(
      expected.map(([id, cm]) => [id, cm.map((it) => expect.closeTo(it / 100, 1))]),
    );
    compared += figures.length;
  }
  expect(compared).toBeGreaterThan(300);
});

test("orders are written as the server reads them", () => {
  const { orders, drink, wave } = vectors.input;
  expect(writeOrders(orders, drink, wave)).toEqual([...bytes(vectors.orders)]);
});

test("standing orders are sent when they change, and then only with acknowledgements", () => {
  const sender = new InputSender(ORDERS, 50_000, true, false);
  const sent: number[] = [];
  for (let beat = 0; beat < 100; beat++) {
    const [nowUs, timing] = [beat * 50_000, { roundTripUs: 0, leadUs: 60_000 }];
    const frame = { beat, waitMs: 0, timing, own: null, truth: null, section: new Uint8Array() };
    if (beat % 10 === 0) sender.handleFrame(frame, nowUs);
    if (sender.ask(nowUs) !== null) sender.answer([beat < 47 ? 1 : 3], nowUs);
    if (sender.pollReport(nowUs)) sent.push(beat);
  }
  expect(sent.filter((beat) => beat > 20)).toEqual([
    25, 35, 45, 47, 48, 49, 50, 51, 65, 75, 85, 95,
  ]);
});
