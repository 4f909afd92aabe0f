// The link to a tournament, and the commands with which a bot enters it.
import type { TournamentInfo } from "../generated/protocol";
import { projectorPath, tournamentPath } from "../state/route";
import { Copyable } from "../widgets/copyable";
import { botCommand, isExtended, pythonCall } from "./commands";
import { takesEntries } from "./status";

export function Sharing({ info }: { info: TournamentInfo }) {
  const { id, code, rules } = info;
  const target = rules.system === "ladder" ? "ladder" : info;
  return (
    <section class="card" aria-label="Share">
      <h2>Share</h2>
      <Labelled label="Link to the tournament" text={location.origin + tournamentPath(id, code)} />
      {code !== null && (
        <small class="quiet">
          Its code is <strong>{code}</strong>. Whoever has that or the link can see it and enter.
        </small>
      )}
      {takesEntries(info, "bots") && (
        <>
          <Labelled
            label="Command for a bot, with its own MODEL"
            text={botCommand(rules.game, location.origin, target)}
          />
          {isExtended(rules.options) && (
            <small class="quiet">
              An <code>exec:</code> program also needs <code>--expansions</code> for these rules.
            </small>
          )}
          {rules.game === "carcassonne" && (
            <Labelled label="In Python" text={pythonCall(target, rules.options)} />
          )}
        </>
      )}
      <div class="buttons">
        <a class="button small" href={projectorPath(id, code)}>
          Projector view
        </a>
      </div>
    </section>
  );
}

function Labelled({ label, text }: { label: string; text: string }) {
  return (
    <div class="field">
      <span>{label}</span>
      <Copyable label={label} text={text} />
    </div>
  );
}
