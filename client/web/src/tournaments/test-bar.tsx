// A gauntlet's test, as a bar between its two bounds and in words.
import type { Sprt, TestState, TournamentPage } from "../generated/protocol";
import { count } from "../widgets/format";
import { candidateOf, EntrantName } from "./entrant";
import { isOver } from "./status";

/** Where a ratio lies between failing, 0, and passing, 1. */
export function shareOf({ lower, upper }: TestState, llr: number): number {
  return Math.min(1, Math.max(0, (llr - lower) / (upper - lower)));
}

export function verdict(test: TestState, { elo0, elo1 }: Sprt, hasEnded: boolean): string {
  const after = `after ${count(test.meetings, "meeting")}`;
  if (test.passed === null)
    return hasEnded ? `It ended without a verdict ${after}.` : `No verdict yet ${after}.`;
  return test.passed
    ? `Passed ${after}: its lead is more than ${elo0} Elo points.`
    : `Failed ${after}: its lead is less than ${elo1} Elo points.`;
}

const percent = (share: number) => `${Number((share * 100).toFixed(2))}%`;
const ratio = (llr: number) => llr.toFixed(2).replace("-", "−");

export function TestBar({ page: { tournament: info, standings } }: { page: TournamentPage }) {
  const [test, terms, candidate] = [info.test, info.rules.test, candidateOf(standings)];
  if (!test || !terms || !candidate) return null;
  const [zero, now] = [shareOf(test, 0), shareOf(test, test.llr)];
  return (
    <section class="card" aria-label="The test">
      <h2>
        Is <EntrantName line={candidate} /> stronger?
      </h2>
      <p role="status">{verdict(test, terms, isOver(info))}</p>
      <div class="test-bar" aria-hidden="true">
        <span
          class={now < zero ? "loss" : "gain"}
          style={{ left: percent(Math.min(zero, now)), width: percent(Math.abs(now - zero)) }}
        />
        <i style={{ left: percent(zero) }} />
      </div>
      <div class="test-scale">
        <small>Fails at {ratio(test.lower)}</small>
        <strong>Evidence {ratio(test.llr)}</strong>
        <small>Passes at {ratio(test.upper)}</small>
      </div>
      <small class="quiet">
        The evidence is the log-likelihood ratio of a lead of {terms.elo1} Elo points to one of{" "}
        {terms.elo0}. A bot that leads by {terms.elo0} passes at most {percent(terms.alpha)} of the
        time, and one that leads by {terms.elo1} fails at most {percent(terms.beta)}.
      </small>
    </section>
  );
}
