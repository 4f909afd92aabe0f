// A Colyseus server with two kinds of room, which do about the least that a board game and a race can.
// It has no TLS, rules, accounts or disk. It prints its port.

import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Client, Room, Server } from "@colyseus/core";
import { type SchemaType, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const TILES = 72;
const STEPS_PER_S = 30;
const PATCH_MS = 50;

const Placement = schema(
  { x: t.int8(), y: t.int8(), turned: t.uint8(), by: t.uint8() },
  "Placement",
);
const Board = schema({ moves: t.uint32(), placements: t.array(Placement) }, "Board");

/** Takes a move if it is the sender's turn, and tells both seats at once. */
class BoardRoom extends Room<{ state: SchemaType<typeof Board> }> {
  override onCreate(): void {
    this.state = new Board({ moves: 0 });
    // Patches go out by hand. With no rate at all, each room would keep a timer at 60 Hz.
    this.patchRate = 3_600_000;
    this.onMessage("place", (client: Client, [x, y, turned]: [number, number, number]) => {
      const { placements, moves } = this.state;
      if (this.clients[moves % 2] !== client) return;
      if (placements.length === TILES) placements.clear();
      placements.push(new Placement({ x, y, turned, by: moves % 2 }));
      this.state.moves++;
      this.broadcastPatch();
    });
  }
}

const number = () => t.float32();
const Bike = schema(
  { x: number(), y: number(), z: number(), i: number(), j: number(), k: number(), w: number() },
  "Bike",
);
const Race = schema({ bikes: t.map(Bike) }, "Race");
const Controls = schema({ beat: t.uint32(), throttle: number(), steer: number() }, "Controls");

/** Moves each bike round a circle as its rider steers, and sends every pose twenty times a second. */
class RaceRoom extends Room<{ state: SchemaType<typeof Race> }> {
  private readonly controls = this.defineInput(Controls);
  private readonly riders = new Map<string, { heading: number; throttle: number; steer: number }>();

  override onCreate(): void {
    this.state = new Race();
    this.patchRate = PATCH_MS;
    this.setFixedTimestep(({ dt }) => this.step(dt), STEPS_PER_S);
  }

  override onJoin({ sessionId }: Client): void {
    this.state.bikes.set(sessionId, new Bike({ x: 0, y: 0, z: 0, i: 0, j: 0, k: 0, w: 1 }));
    this.riders.set(sessionId, { heading: this.riders.size, throttle: 0, steer: 0 });
  }

  private step(seconds: number): void {
    for (const [id, rider] of this.riders) {
      const bike = this.state.bikes.get(id);
      if (!bike) continue;
      for (const { throttle, steer } of this.controls.get(id)) {
        rider.throttle = throttle;
        rider.steer = steer;
      }
      rider.heading += (0.5 + rider.steer / 4) * seconds;
      const [east, north] = [Math.cos(rider.heading), Math.sin(rider.heading)];
      const metres = (12 + rider.throttle) * seconds;
      bike.x += east * metres;
      bike.y += north * metres;
      bike.z = north;
      bike.i = north / 8;
      bike.j = north / 4;
      bike.k = north;
      bike.w = east;
    }
  }
}

const http = createServer();
const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
server.define("board", BoardRoom);
server.define("race", RaceRoom);
await server.listen(0, "127.0.0.1");
console.log((http.address() as AddressInfo).port);
