// Lists every step with its points. Choosing one shows the board as it was then.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Scoring } from "../../generated/carcassonne";
import type { MatchInfo, Seq } from "../../generated/protocol";
import { SeatBadge, SeatName } from "../../widgets/seat";
import { GoodsIcon } from "./art/goods-icon";
import { MeepleIcon } from "./art/meeple";
import { TilePicture } from "./art/tile-face";
import { type Missed, missedAt } from "./missed";
import type { StepsProps } from "./review";
import { type StepEvent, scoringsOf } from "./timeline";
import {
  describeGoods,
  describeMissed,
  describeScoring,
  EXTRA_TURN,
  isShared,
  outvoted,
  predicate,
} from "./wording";

interface Props extends StepsProps {
  reasons: ReadonlyMap<Seq, string>;
}

export function Log({ info, steps, current, reasons, remarks, select, visit }: Props) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    // `scrollIntoView` would move the page too, and with it the board on a phone.
    const [box, row] = [list.current, list.current?.children[current]];
    if (!box || !(row instanceof HTMLElement)) return;
    const lowest = row.offsetTop + row.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), row.offsetTop);
  }, [current, reasons, remarks, info.status]);

  // The list is one stop for Tab, and the arrows move within it.
  const press = (event: KeyboardEvent, from: number) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    const button = list.current?.children[from + by]?.querySelector("button");
    button?.focus({ preventScroll: true });
    if (button) select(from + by);
  };

  return (
    <ol class="log" ref={list}>
      {steps.map((step, index) => (
        <li key={index}>
          <button
            type="button"
            aria-current={index === current}
            tabIndex={index === current ? 0 : -1}
            onClick={() => visit(index)}
            onKeyDown={(event) => press(event, index)}
          >
            <Headline info={info} action={step.action} />
            {scoringsOf(step.action).map((scoring, i) => (
              <Score key={i} info={info} scoring={scoring} />
            ))}
            <Rewards action={step.action} />
            <MissedMoveNote missed={missedAt(step, remarks)} />
            {reasons.has(step.seq) && (
              <span class="reasons user-text" dir="auto">
                {reasons.get(step.seq)}
              </span>
            )}
          </button>
        </li>
      ))}
    </ol>
  );
}

function Headline({ info, action }: { info: MatchInfo; action: StepEvent }) {
  if (action.type === "final") return null;
  if (action.type === "start") return <span class="quiet">The start tile is laid.</span>;
  if (action.type === "end") return <span class="quiet">The game is over.</span>;
  return (
    <span class="action">
      {action.type !== "retired" && (
        <TilePicture tile={action.tile} rot={action.type === "placed" ? action.rot : 0} />
      )}
      <span>
        <SeatName info={info} seat={action.seat} /> {predicate(action)}
      </span>
    </span>
  );
}

/** What a move brings besides points. */
function Rewards({ action }: { action: StepEvent }) {
  if (action.type !== "placed") return null;
  const { seat, goods = [], extra_turn } = action;
  return (
    <>
      {goods.length > 0 && (
        <span class="reward gain">
          <span aria-hidden="true">
            {[...new Set(goods)].map((kind) => (
              <GoodsIcon key={kind} goods={kind} />
            ))}
          </span>
          {describeGoods(goods)}
        </span>
      )}
      {extra_turn && (
        <span class="reward gain">
          <span>
            <MeepleIcon seat={seat} piece="builder" />
          </span>
          {EXTRA_TURN}
        </span>
      )}
    </>
  );
}

function MissedMoveNote({ missed }: { missed: Missed | null }) {
  return missed && <span class="slip">{describeMissed(missed)}</span>;
}

export function Score({ info, scoring }: { info: MatchInfo; scoring: Scoring }) {
  return (
    <span class="score-line">
      <strong>+{scoring.points}</strong>
      <span>
        {scoring.seats.map((seat) => (
          <SeatBadge key={seat} seat={seat} />
        ))}{" "}
        {describeScoring(scoring)}
        {isShared(scoring) && ", shared"}
        {outvoted(scoring).map((seat) => (
          <span key={seat} class="quiet">
            {"; "}
            <SeatName info={info} seat={seat} /> is outnumbered
          </span>
        ))}
      </span>
    </span>
  );
}
