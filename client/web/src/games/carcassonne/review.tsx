// Shows the expert bot's review of a finished game: odds of winning and missed moves.
import type { Move } from "../../generated/carcassonne";
import type { MatchInfo, Remark, Seq } from "../../generated/protocol";
import { fetchReview } from "../../net/api";
import { useLoading } from "../../widgets/loading";
import { SeatBadge, seatColours } from "../../widgets/seat";
import { origin, SIZE } from "./art/geometry";
import { Meeple } from "./art/meeple";
import { TileFace } from "./art/tile-face";
import type { Step } from "./timeline";

export type Remarks = ReadonlyMap<Seq, Remark>;

const NONE: Remarks = new Map();

export function useRemarks(info: MatchInfo): Remarks {
  const isDue = info.status === "finished" && info.seed_hash !== null;
  const load = async () => {
    const remarks = isDue ? await fetchReview(info.id, info.code) : [];
    return new Map(remarks.map((remark) => [remark.seq, remark]));
  };
  return useLoading(load, [isDue]).value ?? NONE;
}

export interface StepsProps {
  steps: Step[];
  remarks: Remarks;
  current: number;
  select(index: number): void;
}

/** Each seat's odds of winning as a band, move by move, and the way to the costliest slip. */
export function Odds({ steps, remarks, current, select }: StepsProps) {
  const moves = steps.flatMap(({ seq }, index) => {
    const remark = remarks.get(seq);
    return remark ? { ...remark, index } : [];
  });
  const now = moves.findLast(({ index }) => index <= current) ?? moves[0];
  if (!now) return null;
  const slip = moves.reduce((a, b) => ((b.missed?.points ?? 0) > (a.missed?.points ?? 0) ? b : a));
  const last = Math.max(moves.length - 1, 1);
  // Each band reaches the foot, and the next one covers the rest of it.
  const band = (seat: number) =>
    moves.map(({ odds }, x) => `${x},${odds.slice(0, seat).reduce((a, b) => a + b, 0)}`);
  return (
    <section class="review" aria-label="Odds of winning">
      <p>
        <span class="quiet">Odds of winning</span>
        {now.odds.map((odds, seat) => (
          <span key={seat}>
            <SeatBadge seat={seat} /> {Math.round(100 * odds)}%
          </span>
        ))}
      </p>
      <div>
        <svg viewBox={`0 0 ${last} 1`} preserveAspectRatio="none" aria-hidden="true">
          {now.odds.map((_, seat) => (
            <path key={seat} d={`M${band(seat).join("L")}V1H0z`} fill={seatColours(seat).fill} />
          ))}
          <path class="even" d={`M0 .5H${last}`} />
          <path class="now" d={`M${moves.indexOf(now)} 0V1`} />
        </svg>
        <input
          type="range"
          aria-label="The move on the graph"
          max={last}
          value={moves.indexOf(now)}
          onInput={({ currentTarget }) => select(moves[currentTarget.valueAsNumber]?.index ?? 0)}
        />
      </div>
      {slip.missed && (
        <button type="button" onClick={() => select(slip.index)}>
          Show the best missed move
        </button>
      )}
    </section>
  );
}

/** On the board: where the tile of `step` should have gone. */
export function MissedMove({ step: { seq, action }, remarks }: { step: Step; remarks: Remarks }) {
  const move = remarks.get(seq)?.missed?.command as Move | undefined;
  if (!move || action.type !== "placed") return null;
  const [left, top] = origin(move);
  return (
    <g class="missed-move">
      <g class="ghost">
        <TileFace tile={action.tile} {...move} />
        {move.follower && (
          <Meeple seat={action.seat} tile={action.tile} {...move} {...move.follower} />
        )}
      </g>
      <rect x={left} y={top} width={SIZE} height={SIZE} rx="4" />
    </g>
  );
}
