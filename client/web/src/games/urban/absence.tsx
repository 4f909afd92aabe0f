// Tells a roamer what became of their seat while they were away.
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Entry, MatchId, MatchInfo, Seat } from "../../generated/protocol";
import type { View } from "../../generated/urban";
import { matchPath } from "../../state/route";
import { Stored } from "../../state/stored";
import { count } from "../../widgets/format";
import { isShared } from "./shared-city";

/** The last seat that this browser had in a city. The server forgets a seat that is given up. */
interface Visit {
  id: MatchId;
  /** The map, if the city was the one that everyone shares there. */
  town: string | null;
  seat: Seat;
  score: number;
}

interface Props {
  info: MatchInfo;
  view: View;
  entries: Entry<unknown>[];
}

const lastVisit = new Stored("city.visit");

function townOf(info: MatchInfo): string | null {
  return isShared(info) ? info.scenery : null;
}

/** Says so if the last visit has ended by no choice of the player's, and then forgets it. */
function takeLoss({ info, view, entries }: Props): ComponentChildren {
  const visit = lastVisit.read<Visit>();
  if (!visit) return null;
  const points = count(visit.score, "point");
  if (visit.id !== info.id) {
    if (!view.sheet || visit.town === null || visit.town !== townOf(info)) return null;
    return (
      <>
        You start afresh, because this is not the city that you were last in. A city closes after a
        day with nobody in it. You had {points}{" "}
        <a href={matchPath(visit.id, null)}>in the last one</a>.
      </>
    );
  }
  if (info.seats.some(({ seat }) => seat === visit.seat)) return null;
  lastVisit.set(null);
  const hasLeft = entries.some(
    ({ body }) =>
      typeof body === "object" &&
      "retired" in body &&
      body.retired.seat === visit.seat &&
      body.retired.why === "resigned",
  );
  return hasLeft
    ? null
    : `You lost your seat, with ${points}, while you were away. A seat is kept for a day, or until the city is nearly full.`;
}

export function Absence(props: Props) {
  const [{ info, view }, { sheet, seat }] = [props, props.view];
  const [notice, setNotice] = useState(() => takeLoss(props));
  const wasAway = useRef(false);
  useEffect(() => {
    if (!sheet || seat === null) return;
    const visit: Visit = { id: info.id, town: townOf(info), seat, score: sheet.score };
    lastVisit.set(view.progress.over ? null : JSON.stringify(visit));
  }, [sheet?.score, view.progress.over]);
  if (sheet && wasAway.current && !sheet.away) {
    setNotice(
      `Welcome back. You were safe indoors while you were away, and still have your ${count(sheet.score, "point")} and all that you carried.`,
    );
  }
  wasAway.current = sheet?.away ?? false;
  if (!notice) return null;
  return (
    <div class="city-notice" role="status">
      <p>{notice}</p>
      <button type="button" onClick={() => setNotice(null)}>
        OK
      </button>
    </div>
  );
}
