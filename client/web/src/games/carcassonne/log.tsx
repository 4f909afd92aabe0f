import { useLayoutEffect, useRef } from "preact/hooks";
import type { Move, Scoring } from "../../generated/carcassonne";
import type { MatchInfo, Remark, Seq } from "../../generated/protocol";
import { SeatBadge, SeatName } from "../../widgets/seat";
import { TilePicture } from "./art/tile-face";
import type { Remarks } from "./review";
import { type Deed, type Step, scoringsOf } from "./timeline";
import { describeMissed, describeMove, describeScoring, outvoted } from "./wording";

interface Props {
  info: MatchInfo;
  steps: Step[];
  current: number;
  reasons: ReadonlyMap<Seq, string>;
  remarks: Remarks;
  select(index: number): void;
}

/** Every step, with the sums behind its points. Choosing one shows the table as it was then. */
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
      {steps.map(({ seq, deed }, index) => (
        <li key={index}>
          <button type="button" aria-current={index === current} onClick={() => select(index)}>
            <Headline info={info} deed={deed} />
            {scoringsOf(deed).map((scoring, i) => (
              <Score key={i} info={info} scoring={scoring} />
            ))}
            <Slip deed={deed} remark={remarks.get(seq)} />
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

function Headline({ info, deed }: { info: MatchInfo; deed: Deed }) {
  if (deed.type === "final") return null;
  if (deed.type === "start") return <span class="quiet">The start tile is laid.</span>;
  if (deed.type === "end") return <span class="quiet">The game is over.</span>;
  return (
    <span class="deed">
      {deed.type !== "retired" && (
        <TilePicture tile={deed.tile} rot={deed.type === "placed" ? deed.rot : 0} />
      )}
      <span>
        <SeatName info={info} seat={deed.seat} /> {predicate(deed)}
      </span>
    </span>
  );
}

function Slip({ deed, remark }: { deed: Deed; remark: Remark | undefined }) {
  if (!remark?.missed || deed.type !== "placed") return null;
  const { command, points } = remark.missed;
  return <span class="slip">{describeMissed(deed, command as Move, points)}</span>;
}

function predicate(deed: Extract<Deed, { seat: number }>): string {
  if (deed.type === "discarded") return "draws a tile that fits nowhere";
  if (deed.type === "retired") return deed.why === "resigned" ? "resigns" : "forfeits on time";
  return deed.timeout ? "has the tile laid by the server" : describeMove(deed.follower);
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
