// Draws the seats' agents, with their strikes and wounds. The pen counts CSS pixels.
import type { Seat } from "../../../generated/protocol";
import { moved, type Point, TAU } from "../../../maths";
import { disc, outline, type Pen, paint, polyline } from "../../../widgets/canvas";
import type { Camera } from "../camera";
import type { Agent } from "../figures";
import { cornersOf } from "../shapes";

const FLASH_MS = 260;

const [MONSTER, SPINES] = ["#35203f", 8];

/** What is remembered of an agent from frame to frame. */
interface Trace {
  facing: number;
  strike: Agent["strike"];
  struckMs: number;
  health: number;
  hurtMs: number;
}

export function agentRadiusPx(camera: Camera): number {
  return Math.max(0.8 * camera.scale, 4.5);
}

/** Begins the closed path of an agent's shape. */
export function body(pen: Pen, { role }: Agent, radius: number, at: Point = [0, 0]): void {
  const corners = cornersOf(role.part, radius).map((corner) => moved(at, corner));
  polyline(pen, corners);
  if (corners.length === 0) pen.arc(...at, radius, 0, TAU);
  pen.closePath();
}

function spiny(pen: Pen, radius: number): void {
  pen.beginPath();
  for (let corner = 0; corner < 2 * SPINES; corner++) {
    const [angle, out] = [(corner / (2 * SPINES)) * TAU, radius * (corner % 2 ? 1 : 1.65)];
    pen.lineTo(out * Math.cos(angle), out * Math.sin(angle));
  }
  pen.closePath();
  paint(pen, MONSTER);
  outline(pen, "#fff", 1.2);
  for (const side of [-0.36, 0.36])
    disc(pen, [0.35 * radius, side * radius], 0.22 * radius, "#b6ff3c");
}

export class Agents {
  monsters = new Set<Seat>();
  private traces = new Map<number, Trace>();

  draw(pen: Pen, camera: Camera, agents: Agent[], leader: number | undefined, nowMs: number): void {
    this.traces = new Map(agents.map((agent) => [agent.id, this.follow(agent, nowMs)]));
    const radius = agentRadiusPx(camera);
    for (const agent of agents) {
      const seen = this.traces.get(agent.id);
      if (!seen || !camera.shows(agent.at, 300)) continue;
      const [at, flash] = [camera.toScreen(agent.at), 1 - (nowMs - seen.struckMs) / FLASH_MS];
      pen.save();
      pen.translate(...at);
      if (flash > 0) strike(pen, agent, camera.scale, flash);
      if (agent.health === 0) fallen(pen, agent, radius);
      else {
        surround(pen, agent, radius, agent.id === leader, nowMs);
        pen.rotate(seen.facing);
        if (this.monsters.has(agent.seat)) spiny(pen, radius);
        else standing(pen, agent, radius, nowMs - seen.hurtMs < FLASH_MS / 2);
      }
      pen.restore();
    }
  }

  private follow({ id, velocity, strike, health }: Agent, nowMs: number): Trace {
    const never = { facing: 0, struckMs: -Infinity, hurtMs: -Infinity };
    const seen = this.traces.get(id) ?? { ...never, strike, health };
    // When a script ends, the contract's count takes over, and stands for a strike that has been shown.
    const isShown = seen.strike.scripted && !strike.scripted;
    if (Math.hypot(...velocity) > 0.4) seen.facing = Math.atan2(-velocity[1], velocity[0]);
    if (strike.count !== seen.strike.count && strike.count > 0 && !isShown)
      [seen.struckMs, seen.facing] = [nowMs, -strike.bearing];
    if (health < seen.health) seen.hurtMs = nowMs;
    return Object.assign(seen, { strike, health });
  }
}

function strike(
  pen: Pen,
  { strike: { bearing, rangeM }, colour }: Agent,
  scale: number,
  flash: number,
): void {
  const end = moved([0, 0], [Math.cos(bearing), -Math.sin(bearing)], Math.max(rangeM, 1.5) * scale);
  pen.globalAlpha = flash;
  polyline(pen, [[0, 0], end]);
  outline(pen, colour, 4);
  outline(pen, "#fff6d0", 1.5);
  disc(pen, end, 7 - 4 * flash, "#fff6d0");
  pen.globalAlpha = 1;
}

function fallen(pen: Pen, { colour }: Agent, radius: number): void {
  const arm = radius * 0.7;
  const cross = new Path2D(`M${-arm} ${-arm}L${arm} ${arm}M${arm} ${-arm}L${-arm} ${arm}`);
  outline(pen, "#fff", 5, cross);
  outline(pen, colour, 2.5, cross);
}

/** Its halo, wave, shadow and health. */
function surround(pen: Pen, agent: Agent, radius: number, leads: boolean, nowMs: number): void {
  const middle: Point = [0, 0];
  if (leads || agent.shielded) {
    disc(pen, middle, radius + 6, agent.shielded ? "#ffffff80" : "#ffd21f50");
    outline(pen, leads ? "#ffd21f" : "#fff", 2);
  }
  if (agent.waving) {
    const phase = (nowMs / 700) % 1;
    disc(pen, middle, radius + 4 + 22 * phase, "#0000");
    outline(pen, `rgb(255 255 255/${1 - phase})`, 3);
  }
  disc(pen, [1.5, 2], radius + 1, "#2a1a2050");
  if (agent.health < 100) {
    pen.fillStyle = "#1d1a18c0";
    pen.fillRect(-11, -radius - 9, 22, 5);
    pen.fillStyle = agent.health > 35 ? "#7ed957" : "#ff6b57";
    pen.fillRect(-10, -radius - 8, agent.health / 5, 3);
  }
}

function standing(pen: Pen, agent: Agent, radius: number, isHurt: boolean): void {
  body(pen, agent, radius);
  paint(pen, isHurt ? "#fff" : agent.colour);
  outline(pen, "#fff", 1.6);
  polyline(pen, [
    [-0.1 * radius, -0.42 * radius],
    [0.45 * radius, 0],
    [-0.1 * radius, 0.42 * radius],
  ]);
  outline(pen, "#fff", Math.max(radius / 5, 1));
}
