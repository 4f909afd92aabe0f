// A tournament's terms, status and countdown, as its page and the projector show them.
import type { TournamentInfo, TournamentRules } from "../generated/protocol";
import { describeTerms } from "../lobby/match-list";
import { explain } from "../net/refusal";
import { count, formatClock } from "../widgets/format";
import { useNow } from "../widgets/ticker";
import type { TournamentFeed } from "./feed";
import { describeFormat, EACH_SEED, OPEN_TO } from "./rules";
import { deadline, pendingChange, progress, STATUS_NAMES } from "./status";

function describeGames(rules: TournamentRules): string[] {
  const named = Object.entries(rules.options).map(([key, value]) => [
    key,
    value === EACH_SEED ? "a new one for each meeting" : value,
  ]);
  return describeTerms({ ...rules, options: Object.fromEntries(named) });
}

/** The system, the game with its clock and options, and whom it is for. */
export function describeTournament({ rules, code }: TournamentInfo): string {
  const access = code === null ? [] : ["private"];
  const terms = [describeFormat(rules), ...describeGames(rules), OPEN_TO[rules.open_to]];
  return [...terms, ...access].join(" · ");
}

export function StatusLine({ info }: { info: TournamentInfo }) {
  const isLadder = info.rules.system === "ladder";
  const parts = [
    progress(info),
    isLadder ? `${info.entrants} online` : count(info.entrants, "entrant"),
  ];
  if (info.games > 0) parts.push(count(info.games, "result"));
  return (
    <span>
      <span class={`status ${info.status}`}>{STATUS_NAMES[info.status]}</span>{" "}
      {parts.filter(Boolean).join(" · ")}
    </span>
  );
}

export function Countdown({ feed, info }: { feed: TournamentFeed; info: TournamentInfo }) {
  useNow();
  const due = deadline(info);
  if (!due) return null;
  return (
    <p class="countdown">
      <small class="quiet">{due.label}</small>{" "}
      <strong role="timer">{formatClock(due.atMs - feed.nowMs())}</strong>
    </p>
  );
}

/** What is about to change, why it waits or has ended, and whether the page is out of date. */
export function Remarks({ feed, info }: { feed: TournamentFeed; info: TournamentInfo }) {
  const problem = feed.problem.value;
  const note = info.note && explain(info.note);
  const remarks = [pendingChange(info), note, problem && `${problem} Trying again…`];
  return (
    <>
      {remarks.filter(Boolean).map((remark) => (
        <p key={remark} class="notice user-text" role="status">
          {remark}
        </p>
      ))}
    </>
  );
}
