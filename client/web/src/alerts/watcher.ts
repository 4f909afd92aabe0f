// Calls the player back, by a sound and a notification, when something begins to wait for them.

import { effect, signal } from "@preact/signals";
import { gameTitle, hosting } from "../catalogue/games";
import { overview } from "../state/client";
import { lowTimeMs } from "../state/clocks";
import { isCall, type OwnMatch } from "../state/overview";
import { isAt, matchPath } from "../state/route";
import { Stored } from "../state/stored";
import { formatClock } from "../widgets/format";
import { plainName } from "../widgets/player-name";
import { chime, type Tune } from "./chime";
import { notify } from "./notifications";

/** A tab without the focus waits so long, to let the one that has it go first. */
const DEFERENCE_MS = 300;
const REMEMBERED = 200;

interface Alert {
  /** Tells it from all others. */
  key: string;
  tune: Tune;
  title: string;
  body: string;
  path: string;
}

/** The keys of those that some tab has raised. */
const raised = new Stored("alerts");

function raise(alerts: Alert[]): void {
  const known = raised.get()?.split(" ") ?? [];
  const fresh = alerts.filter(({ key }) => !known.includes(key));
  if (!fresh[0]) return;
  raised.set([...known.slice(-REMEMBERED), ...fresh.map(({ key }) => key)].join(" "));
  chime(fresh[0].tune);
  if (!document.hasFocus()) for (const it of fresh) notify(it.title, it.body, it.path);
}

function turnAlert(match: OwnMatch): Alert {
  const { info, own, dueAtMs } = match;
  const leftMs = (dueAtMs ?? 0) - overview.nowMs();
  const isLow = !own.clock?.awaited && leftMs <= lowTimeMs(info);
  const start = isCall(match) ? "Your tournament game is ready" : "Your match has started";
  const news = own.clock?.awaited ? start : "Your turn";
  return {
    key: `${info.id}:${dueAtMs}:${isLow}`,
    tune: isLow ? "hurry" : "turn",
    title: isLow ? "Your time is running low" : news,
    body: `${gameTitle(info.game)}: ${formatClock(leftMs)} left`,
    path: matchPath(info.id, info.code),
  };
}

export function startAlerts(): void {
  const round = signal(0);
  effect(() => {
    // Whoever looks at a race's grid needs no telling.
    const isWatched = ({ info }: OwnMatch) =>
      isAt(info.id) && hosting(info.game)?.real_time && document.hasFocus();
    const [due] = [overview.due.value.filter((it) => !isWatched(it)), round.value];
    const invitations = overview.offers.value.map(
      ({ id, from, invitation }): Alert => ({
        key: `invitation:${id}`,
        tune: "invitation",
        title: `An invitation to ${gameTitle(invitation.game)}`,
        body: `From ${plainName(from)}`,
        path: "/games",
      }),
    );
    const alerts = [...due.map(turnAlert), ...invitations];
    const untilLow = due.map((it) => (it.dueAtMs ?? 0) - lowTimeMs(it.info) - overview.nowMs());
    const timers = [
      setTimeout(() => raise(alerts), document.hasFocus() ? 0 : DEFERENCE_MS),
      ...untilLow.filter((ms) => ms > 0).map((ms) => setTimeout(() => round.value++, ms)),
    ];
    return () => timers.forEach(clearTimeout);
  });
}
