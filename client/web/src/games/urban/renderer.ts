// Draws the city, frame by frame.
import type { ChatLine, Entry, MatchInfo } from "../../generated/protocol";
import type { Event, View } from "../../generated/urban";
import { distance, moved, type Point } from "../../maths";
import { caption, type Pen, plate } from "../../widgets/canvas";
import { Agents, agentRadiusPx } from "./art/agents";
import { Citizens } from "./art/citizens";
import { Fog } from "./art/fog";
import { Items } from "./art/items";
import { drawBubble, drawLandmark, drawRoute } from "./art/marks";
import { type Chart, drawRegions, drawRelays } from "./art/regions";
import { Tiles } from "./art/tiles";
import { Camera } from "./camera";
import type { City } from "./city";
import { type Agent, areAllies, type Moment, missionOf, monstersOf, openOf } from "./figures";
import { landmarks } from "./objectives";
import { SlowFrames } from "./slow-frames";
import type { SquadController } from "./squad-controller";

const BUBBLE_MS = 6000;
/** Names are shown from this many pixels for a metre, and for this many agents at most. */
const [NAMES_SCALE, NAMES] = [3, 40];
/** How many of the latest entries are searched for a speaker. */
const RECENT = 64;
const BEYOND = "#2c302e";

/** What a frame shows besides the movement. */
export interface Situation {
  info: MatchInfo;
  view: View;
  entries: Entry<unknown>[];
  chat: ChatLine[];
  /** `null` for a spectator and in a replay. */
  controller: SquadController | null;
}

export class CityRenderer {
  readonly camera: Camera;
  readonly tiles: Tiles;
  /** The latest that was drawn. */
  moment: Moment | null = null;
  /** The agent that a spectator has chosen to follow. */
  chosen: number | null = null;
  /** The regions, while a spectator looks at them. */
  chart: Chart | null = null;
  private readonly citizens = new Citizens();
  private readonly items = new Items();
  private readonly agents = new Agents();
  private readonly fog: Fog;
  /** When each line of chat was first seen. */
  private lines: Map<number, number> | null = null;
  private drawnMs = 0;
  private readonly slowFrames = new SlowFrames();

  constructor(
    readonly city: City,
    { scenario, progress }: View,
  ) {
    this.camera = new Camera(
      city.extentM,
      progress.layout?.start ?? moved([0, 0], city.extentM, 0.5),
    );
    this.tiles = new Tiles(city);
    this.fog = new Fog(city, scenario.sight_m);
  }

  /** Whether it draws fewer pixels, unsmoothed, and citizens as dots, because frames were slow. */
  get isLight(): boolean {
    return this.slowFrames.detected;
  }

  draw(pen: Pen, size: Point, moment: Moment | null, situation: Situation, nowMs: number): void {
    const [{ camera, fog }, { view, controller }] = [this, situation];
    const { agents = [], items = [], citizens = [], leader = null } = moment ?? {};
    const { scenario, seat } = view;
    const allies = agents.filter(
      (it) => it.health > 0 && (seat === null || areAllies(scenario, it.seat, seat)),
    );
    const own = agents.find((it) => it.seat === seat && openOf(scenario));
    const followed = leader ?? own ?? agents.find(({ id }) => id === this.chosen) ?? allies[0];
    if (controller && controller.keys.heading() !== null) camera.free = false;
    camera.update(size, followed?.at, nowMs - this.drawnMs);
    this.slowFrames.drew(nowMs - this.drawnMs);
    [this.moment, this.drawnMs] = [moment, nowMs];
    const isFoggy = controller !== null && (missionOf(scenario)?.fog ?? false);
    if (isFoggy) fog.look(allies);

    const density = pen.canvas.width / size[0];
    pen.resetTransform();
    pen.imageSmoothingEnabled = !this.isLight;
    pen.fillStyle = BEYOND;
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    this.tiles.draw(pen, camera, density);
    const seen = citizens.filter(({ at }) => camera.shows(at, 20) && (!isFoggy || fog.sees(at)));
    this.citizens.draw(pen, camera, density, seen, this.isLight);
    pen.canvas.dataset.light = String(this.isLight);
    pen.canvas.dataset.citizens = String(seen.length);

    pen.scale(density, density);
    [pen.lineCap, pen.lineJoin] = ["round", "round"];
    if (isFoggy) fog.draw(pen, camera);
    if (this.chart) drawRegions(pen, camera, this.city.extentM, this.chart);
    const from = followed?.at ?? camera.centre;
    for (const mark of this.chart ? [] : landmarks(this.city, view, from))
      drawLandmark(pen, camera, mark, from);
    for (const { id, item, at } of camera.scale > 2.5 ? items : []) {
      const bob = 1.5 * Math.sin(nowMs / 350 + id);
      const [place, radius] = [
        moved(camera.toScreen(at), [0, bob]),
        Math.max(0.95 * camera.scale, 6),
      ];
      if (camera.shows(at, 20)) this.items.draw(pen, item, place, radius, density);
    }
    if (leader && controller) {
      const { task, post } = controller;
      const goal =
        typeof task === "object" && "go" in task && distance(task.go, leader.at) > 1
          ? task.go
          : null;
      drawRoute(pen, camera, goal ? [leader.at, ...leader.route] : [], goal, leader.colour);
      drawRoute(pen, camera, [], post, "#ffd21f");
    }
    this.agents.monsters = monstersOf(situation.info);
    this.agents.draw(pen, camera, agents, leader?.id, nowMs);
    if (this.chart?.chosen) drawRelays(pen, camera, agents, this.chart.chosen);
    const inSight = agents.filter(({ at }) => camera.shows(at, 0));
    this.speech(pen, inSight, situation, nowMs);
    if (view.progress.squads.length > scenario.roles.length) this.numbers(pen, inSight);
  }

  /** Seats that share a role are told apart by their numbers. */
  private numbers(pen: Pen, agents: Agent[]): void {
    const below: Point = [0, agentRadiusPx(this.camera) + 14];
    for (const { seat, at } of agents)
      caption(pen, String(seat + 1), moved(this.camera.toScreen(at), below), "700 11px");
  }

  /** The names of wanderers, and what anyone has just said. */
  private speech(
    pen: Pen,
    agents: Agent[],
    { info, view, chat, entries }: Situation,
    nowMs: number,
  ): void {
    const before = this.lines;
    this.lines = new Map(
      chat.map(({ id }) => [id, before ? (before.get(id) ?? nowMs) : -Infinity]),
    );
    const fresh = chat.filter(({ id }) => nowMs - (this.lines?.get(id) ?? 0) < BUBBLE_MS);
    if (this.camera.scale < NAMES_SCALE || !openOf(view.scenario)) return;
    // One bot may hold several seats, so the log says which of them spoke.
    const speakers = entries.slice(-RECENT).flatMap(({ body }) => {
      const event =
        typeof body === "object" && "happened" in body ? (body.happened as Event) : "over";
      return event !== "over" && "greeted" in event && !event.greeted.waved
        ? event.greeted.seat
        : [];
    });
    const playerAt = new Map(info.seats.map(({ seat, player }) => [seat, player]));
    const radius = agentRadiusPx(this.camera);
    for (const { seat, at, colour } of agents.slice(0, NAMES)) {
      const [player, place] = [playerAt.get(seat), this.camera.toScreen(at)];
      if (player && seat !== view.seat) {
        caption(pen, player.name, moved(place, [0, radius + 14]), "600 11px", colour);
        if (player.kind === "guest") plate(pen, "GUEST", moved(place, [0, radius + 26]));
      }
      const line = fresh.findLast(({ from }) => from.id === player?.id);
      const speaker = speakers.findLast((it) => playerAt.get(it)?.id === player?.id);
      if (line && speaker === seat) drawBubble(pen, line.text, moved(place, [0, -radius - 9]));
    }
  }
}
