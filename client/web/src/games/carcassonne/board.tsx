// Draws the laid tiles, the followers and the latest scores.
import type { Cell, LaidTile, PlacedFollower, Scoring } from "../../generated/carcassonne";
import { seatColours } from "../../widgets/seat";
import { origin, SIZE } from "./art/geometry";
import { Meeple } from "./art/meeple";
import { TileFace } from "./art/tile-face";
import { cellKey, sameCell } from "./draft";
import type { Scene } from "./timeline";

interface Props {
  scene: Scene;
  dead: Cell[];
  /** Scores to point out. */
  scored: Scoring[];
  /** Whether play goes on, so that they must get out of its way. */
  live: boolean;
}

export function Board({ scene, dead, scored, live }: Props) {
  const latest = new Map(scene.board.map((laid) => [laid.seat, laid]));
  const standing = (follower: PlacedFollower) => {
    const laid = scene.board.find((it) => sameCell(it, follower));
    return laid && <Meeple key={cellKey(laid)} {...laid} {...follower} />;
  };
  // Goods are scored on no cell, so they veil nothing.
  const counted = scored.find(({ complete, cells }) => !complete && cells.length > 0);
  const veiled = scene.board.filter((laid) => counted?.cells.every((it) => !sameCell(it, laid)));
  return (
    <>
      <g class="tiles">
        {scene.board.map((laid) => (
          <TileFace key={cellKey(laid)} {...laid} />
        ))}
      </g>
      {dead.map((cell) => (
        <path key={cellKey(cell)} class="dead" d={`M${origin(cell)}m35 35l30 30m0-30l-30 30`}>
          <title>No tile that is left fits here</title>
        </path>
      ))}
      {[...latest.values()].map((laid) => !counted && <LastMove key={cellKey(laid)} {...laid} />)}
      <g class="followers">{scene.followers.map(standing)}</g>
      <path class="veil" d={veiled.map((cell) => `M${origin(cell)}h100v100h-100z`).join("")} />
      {scored.map((scoring) => (
        <g
          key={scoring.followers.map(cellKey).join()}
          class={live ? "scoring fleeting" : "scoring"}
        >
          <path class="contour" d={contour(scoring)} />
          {/* They may be back in hand already, but the score makes no sense without them. */}
          <g opacity={scoring.complete ? 0.6 : 1}>{scoring.followers.map(standing)}</g>
          <Points {...scoring} />
        </g>
      ))}
    </>
  );
}

function LastMove(laid: LaidTile) {
  if (laid.seat === null) return null;
  const [left, top] = origin(laid);
  const { fill, ink } = seatColours(laid.seat);
  const d = `M${left} ${top}m2 2h96v96h-96z`;
  return (
    <g class="last-move">
      <path d={d} stroke="#fff" stroke-width="7" />
      <path d={d} stroke={fill} stroke-width="4" />
      <g style={{ transform: `translate(${left}px,${top}px) scale(var(--piece))` }}>
        <rect x="-3" y="-3" width="19" height="19" rx="3" fill={fill} stroke="#fff" />
        <text x="6.5" y="12" fill={ink}>
          {laid.seat + 1}
        </text>
      </g>
    </g>
  );
}

function Points({ points, seats, followers }: Scoring) {
  const winner = followers.find(({ seat }) => seats.includes(seat));
  if (!winner) return null;
  const [left, top] = origin(winner);
  const { fill, ink } = seatColours(winner.seat);
  return (
    <g
      class="points"
      style={{ transform: `translate(${left + SIZE / 2}px,${top}px) scale(var(--piece))` }}
    >
      <rect x="-31" y="-38" width="62" height="34" rx="17" fill={fill} />
      <text y="-12.5" fill={ink} text-anchor="middle">
        +{points}
      </text>
      {seats.map((seat, index) => (
        <g
          key={seat}
          class="paid"
          transform={`translate(${(index - (seats.length - 1) / 2) * 22} -44)`}
        >
          <circle r="10" fill={seatColours(seat).fill} stroke="#fff" stroke-width="2" />
          <text y="5.5" fill={seatColours(seat).ink}>
            {seat + 1}
          </text>
        </g>
      ))}
    </g>
  );
}

/** The sides of the scored cells that face no other. */
function contour({ cells }: Scoring): string {
  const within = new Set(cells.map(cellKey));
  const sides = cells.flatMap(({ x, y }) => {
    const side = (dx: number, dy: number, line: string) =>
      within.has(cellKey({ x: x + dx, y: y + dy })) ? [] : `M${origin({ x, y })}${line}`;
    return [
      side(0, 1, "h100"),
      side(1, 0, "m100 0v100"),
      side(0, -1, "m0 100h100"),
      side(-1, 0, "v100"),
    ].flat();
  });
  return sides.join("");
}
