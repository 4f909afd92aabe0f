// The console's list of all matches, the private ones too.
import { hostedGames } from "../catalogue/games";
import type { MatchId, MatchRecord } from "../generated/protocol";
import { MatchSummary } from "../lobby/match-list";
import { abortMatch, listMatches, openMatch } from "../net/admin";
import { isOver } from "../state/feed";
import { type ConsoleRoute, consolePath, matchPath, navigate } from "../state/route";
import { Action } from "../widgets/action";
import { FormButton } from "../widgets/form-dialog";
import { NoteField } from "./fields";
import { Filter, Filters, queryOf } from "./filters";
import { Listing } from "./listing";

const STATUSES: [string, string][] = [
  ["", "Any status"],
  ["waiting", "Waiting"],
  ["running", "Running"],
  ["finished", "Finished"],
  ["aborted", "Aborted"],
];

/** Goes to a match with its code. Taking a private match's code is logged. */
export async function openAsAdmin(id: MatchId, how: { replace?: boolean } = {}): Promise<void> {
  navigate(matchPath(id, (await openMatch(id)).code), how);
}

export function Matches({ route }: { route: ConsoleRoute }) {
  const games = hostedGames.value.map(({ name, title }): [string, string] => [name, title]);
  return (
    <section class="card">
      <h1>Matches</h1>
      <Filters route={route} label="Player's name or match id">
        <Filter route={route} label="Game" name="game" choices={[["", "All games"], ...games]} />
        <Filter route={route} label="Status" name="status" choices={STATUSES} />
      </Filters>
      <Listing
        list={listMatches}
        query={queryOf(route, "game", "status", "player")}
        none="No matches."
      >
        {(record, changed) => <MatchRow key={record.info.id} record={record} changed={changed} />}
      </Listing>
    </section>
  );
}

function MatchRow({ record, changed }: { record: MatchRecord; changed(): void }) {
  const { info } = record;
  return (
    <li class="wrapping">
      <MatchSummary info={info} />
      <span class="marks">
        {record.private && <span class="tag">private</span>}
        <small class="quiet">
          {info.id} · {info.status}
        </small>
      </span>
      <div class="buttons">
        <Action class="small" run={() => openAsAdmin(info.id)}>
          Open
        </Action>
        <a class="button small" href={consolePath("chat", { match_id: info.id })}>
          Its chat
        </a>
        {!isOver(info) && (
          <FormButton
            class="small"
            label="Abort"
            title="End this match without a result?"
            verb="Abort"
            danger
            submit={(field) => abortMatch(info.id, field("text")).then(changed)}
          >
            <NoteField label="The reason, for the log" />
          </FormButton>
        )}
      </div>
    </li>
  );
}
