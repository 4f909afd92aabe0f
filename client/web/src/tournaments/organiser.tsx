// The organiser's controls: starting, pausing, ending and changing a tournament, and removing entrants.
import {
  NAME_CHARS,
  type TournamentInfo,
  type TournamentOrder,
  type TournamentStanding,
} from "../generated/protocol";
import { Action } from "../widgets/action";
import { Field } from "../widgets/form";
import { FormButton, FormDialog } from "../widgets/form-dialog";
import { plainName } from "../widgets/player-name";
import type { TournamentFeed } from "./feed";
import { StartField } from "./fields";
import { startOf } from "./spec";
import { isOver } from "./status";

export function OrganiserControls({ feed, info }: { feed: TournamentFeed; info: TournamentInfo }) {
  if (!info.may_organise || isOver(info)) return null;
  const give = (order: TournamentOrder) => () => feed.order(order);
  const [isLadder, isSteered] = [info.rules.system === "ladder", info.rules.own_bots === null];
  const status = info.next_status ?? info.status;
  const hasBegun = status === "running" || status === "paused";
  return (
    <section class="buttons organiser" aria-label="Organiser's controls">
      {isSteered && status === "coming" && (
        <>
          <Action class="small primary" run={give("start")}>
            Start now
          </Action>
          <FormButton
            class="small"
            label="Change the start"
            title="Change the start"
            verb="Save"
            submit={(field) => feed.order({ reschedule: { starts_at_ms: startOf(field) } })}
          >
            <StartField atMs={info.starts_at_ms} />
          </FormButton>
        </>
      )}
      {isSteered && hasBegun && (
        <Action class="small" run={give(status === "paused" ? "start" : "pause")}>
          {status === "paused" ? "Resume" : "Pause"}
        </Action>
      )}
      {isSteered && hasBegun && !isLadder && (
        <Action
          class="small"
          question="Pair nobody more, and make the table final once the games in play have ended?"
          run={give("finish")}
        >
          Finish
        </Action>
      )}
      {!isLadder && (
        <>
          <FormButton
            class="small"
            label="Rename"
            title="Rename the tournament"
            verb="Save"
            submit={(field) => feed.order({ rename: { title: field("title") } })}
          >
            <Field name="title" label="Title" maxLength={NAME_CHARS} defaultValue={info.title} />
          </FormButton>
          <Action
            class="small"
            question="End the tournament now, and abort the games in play?"
            run={give("cancel")}
          >
            Call off
          </Action>
        </>
      )}
    </section>
  );
}

export function mayRemove(info: TournamentInfo): boolean {
  return info.may_organise && !isOver(info) && info.rules.own_bots === null;
}

interface EntrantProps {
  feed: TournamentFeed;
  line: TournamentStanding;
}

/** The question is asked outside the row, which may move or leave the page meanwhile. */
export function RemoveButton({ feed, line, ask }: EntrantProps & { ask(): void }) {
  return line.state === "removed" ? (
    <Action class="small" run={() => feed.order({ readmit: { entrant: line.entrant } })}>
      Readmit
    </Action>
  ) : (
    <button type="button" class="small" onClick={ask}>
      Remove
    </button>
  );
}

export function RemoveDialog({ feed, line, close }: EntrantProps & { close(): void }) {
  return (
    <FormDialog
      danger
      title={`Remove ${plainName(line.player)}?`}
      verb="Remove"
      submit={() => feed.order({ remove: { entrant: line.entrant } })}
      close={close}
    >
      <p>Their results stay in the table. They cannot enter again until you readmit them.</p>
    </FormDialog>
  );
}
