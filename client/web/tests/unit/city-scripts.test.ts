import { expect, test } from "vitest";
import type { Agent } from "../../src/games/urban/figures";
import { Scripts } from "../../src/games/urban/scripts";
import type { Entry } from "../../src/generated/protocol";
import type { Script } from "../../src/generated/urban";

const SCRIPT: Script = {
  agents: [60000, 60008],
  blows: [
    { tick: 100, by: 60000, leaves: 50 },
    { tick: 100, by: 60008, leaves: null },
    { tick: 114, by: 60000, leaves: 0 },
  ],
  ends: 114,
};

const log = (...scripts: Script[]) =>
  scripts.map((arbitrated, index) => ({
    seq: index + 1,
    body: { happened: { arbitrated } },
  })) as Entry<unknown>[];

/** The two at a tick, if their contracts have told of no blow yet. */
function drawn(scripts: Scripts, tick: number): Agent[] {
  const strike = { count: 0, bearing: 0, rangeM: 0 };
  const agents = SCRIPT.agents.map(
    (id, y) => ({ id, at: [0, 2 * y], health: 100, strike }) as Agent,
  );
  scripts.play(agents, tick);
  return agents;
}

test("each blow shows at its own tick, and the contracts take over afterwards", () => {
  const scripts = new Scripts();
  scripts.read(log(SCRIPT));
  const healths = (tick: number) => drawn(scripts, tick).map((it) => it.health);
  expect([99.9, 100, 114].map(healths)).toEqual([
    [100, 100],
    [100, 50],
    [100, 0],
  ]);
  expect(drawn(scripts, 101)[1].strike).toMatchObject({ bearing: -Math.PI / 2, rangeM: 2 });
  expect([90, 114].map((tick) => scripts.binds(60008, tick))).toEqual([true, false]);
  expect(healths(134)).toEqual([100, 100]);
});

test("a script that is called off shows no more", () => {
  const scripts = new Scripts();
  scripts.read(log(SCRIPT));
  scripts.read(log(SCRIPT, { ...SCRIPT, blows: [], ends: 105 }));
  expect([drawn(scripts, 114)[1].health, scripts.binds(60008, 101)]).toEqual([100, false]);
});
