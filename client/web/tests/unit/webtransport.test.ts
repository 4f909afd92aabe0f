import { afterEach, expect, test, vi } from "vitest";
import { openWebTransport } from "../../src/net/webtransport";

afterEach(() => vi.unstubAllGlobals());

test("datagrams are dropped, not queued, while the browser takes none", async () => {
  const taken: number[] = [];
  let resume = () => {};
  const stall = new Promise<void>((resolve) => {
    resume = resolve;
  });
  const writable = new WritableStream({
    write([number]) {
      taken.push(number);
      return stall;
    },
  });
  vi.stubGlobal("location", new URL("http://localhost:7420"));
  vi.stubGlobal(
    "WebTransport",
    class {
      ready = Promise.resolve();
      closed = new Promise(() => {});
      datagrams = { writable };
      createBidirectionalStream = async () => new TransformStream();
    },
  );
  const transport = await openWebTransport([], 1000);
  const settled = () => new Promise((resolve) => setTimeout(resolve));

  for (let number = 0; number < 50; number++) transport.sendDatagram(Uint8Array.of(number));
  resume();
  await settled();
  transport.sendDatagram(Uint8Array.of(99));
  await settled();
  expect(taken).toEqual([0, 99]);
});
