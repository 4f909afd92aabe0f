import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Connection } from "../../src/net/connection";
import { Dialer } from "../../src/net/dialer";
import { FrameReader, frame } from "../../src/net/frames";

const pass = vi.advanceTimersByTimeAsync;
const never = new Promise<never>(() => {});

/** How the next WebTransport session behaves. */
let session: { stream: "opens" | "never opens" | "ends at once"; answersForMs: number };
let sessions: number;

function answer(text: string): string {
  const { request } = JSON.parse(text);
  const reply = request && { reply: { id: request.id, reply: "done" } };
  return JSON.stringify(reply ?? { hello: { version: 1 } });
}

class FakeWebTransport {
  ready = Promise.resolve();
  closed = never;
  datagrams = { readable: new ReadableStream(), writable: new WritableStream() };
  incomingUnidirectionalStreams = new ReadableStream();

  async createBidirectionalStream() {
    sessions++;
    if (session.stream === "never opens") return never;
    const [frames, silentFromMs] = [new FrameReader(), performance.now() + session.answersForMs];
    return new TransformStream<Uint8Array, Uint8Array>({
      start: (out) => void (session.stream === "ends at once" && out.terminate()),
      transform(chunk, out) {
        if (performance.now() >= silentFromMs) return;
        for (const text of frames.push(chunk)) out.enqueue(frame(answer(text)));
      },
    });
  }

  close() {}
}

class FakeWebSocket extends EventTarget {
  static OPEN = 1;
  readyState = 1;

  constructor() {
    super();
    setTimeout(() => this.dispatchEvent(new Event("open")));
  }

  send(text: string) {
    setTimeout(() => this.dispatchEvent(new MessageEvent("message", { data: answer(text) })));
  }

  close() {}
}

beforeEach(() => {
  sessions = 0;
  vi.useFakeTimers()
    .stubGlobal("WebTransport", FakeWebTransport)
    .stubGlobal("WebSocket", FakeWebSocket);
});
afterEach(() => void vi.clearAllTimers().unstubAllGlobals());

function connect(behaviour: Partial<typeof session>, address = "http://localhost:7420") {
  session = { stream: "opens", answersForMs: Number.POSITIVE_INFINITY, ...behaviour };
  vi.stubGlobal("location", new URL(address));
  const dialer = new Dialer();
  const connection = new Connection(() => dialer.dial([]));
  connection.run({ greet: async (link) => void (await link.ask("ping")), dismissed() {} });
  return { dialer, connection, transport: () => connection.link.value?.transport.name };
}

test("a session that goes on answering is kept", async () => {
  const { transport } = connect({});
  await pass(60_000);
  expect([transport(), sessions]).toEqual(["WebTransport", 1]);
});

test.each<[string, Partial<typeof session>, number]>([
  ["whose stream never opens", { stream: "never opens" }, 2000],
  ["whose stream ends before the hello", { stream: "ends at once" }, 500],
  ["that never says hello", { answersForMs: 0 }, 3500],
  ["that goes silent after two seconds", { answersForMs: 2001 }, 6500],
])("a session %s gives way to a WebSocket", async (_, behaviour, withinMs) => {
  const { transport } = connect(behaviour);
  await pass(withinMs);
  expect([transport(), sessions]).toEqual(["WebSocket", 1]);
});

test("after a stall WebTransport rests for some minutes, and is then tried again", async () => {
  const { connection, transport } = connect({ answersForMs: 0 });
  await pass(60_000);
  session.answersForMs = Number.POSITIVE_INFINITY;
  connection.restart();
  await pass(5 * 60_000);
  expect(transport()).toBe("WebSocket");
  connection.restart();
  await pass(100);
  expect(transport()).toBe("WebTransport");
});

test("a session that had long worked is given up only when the next stalls too", async () => {
  const { transport } = connect({ answersForMs: 30_000 });
  await pass(45_000);
  expect([transport(), sessions]).toEqual(["WebTransport", 2]);
  await pass(45_000);
  expect([transport(), sessions]).toEqual(["WebSocket", 2]);
});

test("the silence of a server that is down is not held against WebTransport", async () => {
  const { dialer, connection, transport } = connect({ answersForMs: 0 });
  await pass(3000);
  expect(connection.lost.value).toBe(true);
  dialer.serverUnreachable();
  session.answersForMs = Number.POSITIVE_INFINITY;
  await pass(500);
  expect(transport()).toBe("WebTransport");
});

test("a WebTransport that the address forces is never replaced", async () => {
  const { transport } = connect({ answersForMs: 0 }, "http://localhost/?transport=webtransport");
  await pass(30_000);
  expect(transport()).toBeUndefined();
  expect(sessions).toBeGreaterThan(2);
});
