// Lists every step with its points. Choosing one shows the board as it was then.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Move, Scoring } from "../../generated/carcassonne";
import type { MatchInfo, Remark, Seq } from "../../generated/protocol";
import { SeatBadge, SeatName } from "../../widgets/seat";
import { TilePicture } from "./art/tile-face";
import type { StepsProps } from "./review";
import { type StepEvent, scoringsOf } from "./timeline";
import { describeMissed, describeMove, describeScoring, outvoted } from "./wording";

interface Props extends StepsProps {
  info: MatchInfo;
  reasons: ReadonlyMap<Seq, string>;
}

export function Log({ info, steps, current, reasons, remarks, select }: Props) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    // `scrollIntoView` would move the page too, and with it the board on a phone.
    const [box, row] = [list.current, list.current?.children[current]];
    if (!box || !(row instanceof HTMLElement)) return;
    const lowest = row.offsetTop + row.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), row.offsetTop);
  }, [current, reasons, remarks, info.status]);

  return (
    <ol class="log" ref={list}>
      {steps.map(({ seq, action }, index) => (
        <li key={index}>
          <button type="button" aria-current={index === current} onClick={() => select(index)}>
            <Headline info={info} action={action} />
            {scoringsOf(action).map((scoring, i) => (
              <Score key={i} info={info} scoring={scoring} />
            ))}
            <MissedMoveNote action={action} remark={remarks.get(seq)} />
            {reasons.has(seq) && (
              <span class="reasons user-text" dir="auto">
                {reasons.get(seq)}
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

function MissedMoveNote({ action, remark }: { action: StepEvent; remark: Remark | undefined }) {
  if (!remark?.missed || action.type !== "placed") return null;
  const { command, points } = remark.missed;
  return <span class="slip">{describeMissed(action, command as Move, points)}</span>;
}

function predicate(action: Extract<StepEvent, { seat: number }>): string {
  if (action.type === "discarded") return "draws a tile that fits nowhere";
  if (action.type === "retired") return action.why === "resigned" ? "resigns" : "forfeits on time";
  return action.timeout ? "has the tile laid by the server" : describeMove(action.follower);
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
        {scoring.seats.length > 1 && ", shared"}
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
