// Runs the browser tests. Those that play in real time starve each other, and so run one at a time.
import { defineConfig } from "vitest/config";

const REAL_TIME = ["race", "city", "firefox", "grounds", "keys", "restore", "results"].map(
  (name) => `tests/e2e/${name}.test.ts`,
);
const limits = { testTimeout: 120_000, hookTimeout: 60_000 };
const pages = { include: ["tests/e2e/*.test.ts"], exclude: REAL_TIME, maxWorkers: 2 };
const realTime = { include: REAL_TIME, maxWorkers: 1, sequence: { groupOrder: 1 } };

export default defineConfig({
  test: {
    projects: [
      { test: { name: "pages", ...limits, ...pages } },
      { test: { name: "real time", ...limits, ...realTime } },
    ],
  },
});
