// Shows the expert bot's review of a finished game: odds of winning and missed moves.
import type { MatchInfo, Seat } from "../../generated/protocol";
import { fetchReview } from "../../net/api";
import { useLoading } from "../../widgets/loading";
import { plainName } from "../../widgets/player-name";
import { SeatBadge, seatColours } from "../../widgets/seat";
import { origin, SIZE } from "./art/geometry";
import { Meeple } from "./art/meeple";
import { TileFace } from "./art/tile-face";
import { bestMissed, type Missed, type Remarks } from "./missed";
import type { Step } from "./timeline";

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
  info: MatchInfo;
  steps: Step[];
  remarks: Remarks;
  current: number;
  select(index: number): void;
  /** Selects a step, and brings the board into sight. */
  visit(index: number): void;
}

interface Props extends StepsProps {
  /** The viewer's own, or `null` for a spectator. */
  seat: Seat | null;
}

/** Each seat's odds of winning as a band, move by move, and the way to the costliest slip. */
export function Odds(props: Props) {
  const { steps, remarks, current, select } = props;
  const moves = steps.flatMap(({ seq }, index) => {
    const remark = remarks.get(seq);
    return remark ? { ...remark, index } : [];
  });
  const now = moves.findLast(({ index }) => index <= current) ?? moves[0];
  if (!now) return null;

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
      <div style={{ "--seats": now.odds.length }}>
        <svg viewBox={`0 0 ${last} 1`} preserveAspectRatio="none" aria-hidden="true">
          {now.odds.map((_, seat) => (
            <path key={seat} d={`M${band(seat).join("L")}V1H0z`} fill={seatColours(seat).fill} />
          ))}
          <path class="even" d={`M0 .5H${last}`} />
          <path class="now" d={`M${moves.indexOf(now)} 0V1`} />
        </svg>
        <span class="band-names" aria-hidden="true">
          {moves[0]?.odds.map((odds, seat) => (
            <b key={seat} style={{ flexGrow: odds, color: seatColours(seat).ink }}>
              {seat + 1}
            </b>
          ))}
        </span>
        <input
          type="range"
          aria-label="The move on the graph"
          max={last}
          value={moves.indexOf(now)}
          onInput={({ currentTarget }) => select(moves[currentTarget.valueAsNumber]?.index ?? 0)}
        />
      </div>
      <BestMissed {...props} />
    </section>
  );
}

/** A player is shown their own best missed move, and a spectator that of each seat. */
function BestMissed({ info, seat: own, steps, remarks, visit }: Props) {
  if (own !== null) {
    const index = bestMissed(steps, remarks, own);
    if (index === null) return <small class="quiet">The review has no better move for you.</small>;
    return (
      <button type="button" onClick={() => visit(index)}>
        Show your best missed move
      </button>
    );
  }
  const buttons = info.seats.flatMap(({ seat, player }) => {
    const index = bestMissed(steps, remarks, seat);
    if (index === null) return [];
    const label = `Best missed move of seat ${seat + 1}, ${plainName(player)}`;
    return (
      <button
        key={seat}
        type="button"
        aria-label={label}
        title={label}
        onClick={() => visit(index)}
      >
        <SeatBadge seat={seat} />
      </button>
    );
  });
  if (buttons.length === 0) return null;
  return (
    <span class="whose-missed">
      <span class="quiet">Best missed move of</span>
      {buttons}
    </span>
  );
}

/** On the board: where the tile should have gone. */
export function MissedMove({ made: { seat }, tile, better: move }: Missed) {
  const [left, top] = origin(move);
  return (
    <g class="missed-move">
      <g class="ghost">
        <TileFace {...move} tile={tile} />
        {move.follower && <Meeple seat={seat} {...move} tile={tile} {...move.follower} />}
      </g>
      <rect x={left} y={top} width={SIZE} height={SIZE} rx="4" />
    </g>
  );
}
