// Fills the rooms of server.ts: `node players.js PORT board|race ROOMS SEATS PERIOD_MS`.
// It prints one line when the load is warm, and then one with what it has counted since, as JSON.

import { setTimeout as sleep } from "node:timers/promises";
import { Client, type Room } from "@colyseus/sdk";

const WARMING_MS = 5000;
const MEASURING_MS = 10_000;

const [port, kind = "board", ...numbers] = process.argv.slice(2);
const [rooms = 1, seats = 2, periodMs = 200] = numbers.map(Number);
let latenciesMs: number[] = [];

/** Moves half to one and a half periods after each of the other seat's moves, as Bastide's load does. */
function playBoard(room: Room, seat: number): void {
  let [answered, sentAt] = [-1, 0];
  const look = async (): Promise<void> => {
    const moves: number | undefined = room.state?.moves;
    if (moves === undefined || moves === answered) return;
    answered = moves;
    if (moves % 2 !== seat) {
      if (sentAt) latenciesMs.push(performance.now() - sentAt);
      return;
    }
    await sleep(periodMs * (0.5 + Math.random()));
    sentAt = performance.now();
    room.send("place", [moves % 9, moves % 7, moves % 4]);
  };
  room.onStateChange(look);
  look();
}

async function ride(room: Room): Promise<void> {
  const controls = room.input<{ beat: number; throttle: number; steer: number }>();
  const began = performance.now() + Math.random() * periodMs;
  for (let beat = 0; ; beat++) {
    await sleep(Math.max(0, began + beat * periodMs - performance.now()));
    Object.assign(controls.data, { beat, throttle: Math.sin(beat / 8), steer: Math.cos(beat / 5) });
    controls.send();
  }
}

const client = new Client(`ws://127.0.0.1:${port}`);
const filled: Room[][] = [];
while (filled.length < rooms) {
  const first = await client.create(kind);
  const seated: Room[] = [first];
  while (seated.length < seats) seated.push(await client.joinById(first.roomId));
  filled.push(seated);
}
for (const seated of filled) seated.forEach(kind === "board" ? playBoard : ride);

await sleep(WARMING_MS);
latenciesMs = [];
console.log("warm");
await sleep(MEASURING_MS);
latenciesMs.sort((a, b) => a - b);
const at = (share: number) => latenciesMs[Math.floor(share * latenciesMs.length)];
console.log(JSON.stringify({ moves: latenciesMs.length, p50_ms: at(0.5), p99_ms: at(0.99) }));
