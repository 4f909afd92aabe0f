// The console's choice of the maps and tracks that the lobby offers, built in or uploaded.
import { useRef, useState } from "preact/hooks";
import type { Game } from "../catalogue/game";
import { gameTitle, hostedGames } from "../catalogue/games";
import { NAME_CHARS, type UploadRecord } from "../generated/protocol";
import { builtIns, loadSceneries } from "../grounds/offered";
import { deleteUpload, hideSceneries, listUploads, withdrawUpload } from "../net/admin";
import { saveScenery } from "../net/sceneries";
import type { ConsoleRoute } from "../state/route";
import { Action } from "../widgets/action";
import { Field } from "../widgets/form";
import { FormButton } from "../widgets/form-dialog";
import { formatBytes, formatDate } from "../widgets/format";
import { Loaded, useLoading } from "../widgets/loading";
import { announce, attempt } from "../widgets/toasts";
import { Filter, Filters, queryOf } from "./filters";
import { RecordLink } from "./links";
import { Listing } from "./listing";

const OFFERED: [string, string][] = [
  ["", "All uploads"],
  ["true", "Offered in the lobby"],
];
const HASH_DIGITS_SHOWN = 8;

export function Maps({ route }: { route: ConsoleRoute }) {
  const games = hostedGames.value.filter(({ grounds }) => grounds);
  return (
    <>
      <section class="card">
        <h1>Maps and tracks</h1>
        <p class="quiet">
          Tick the built-in ones that the lobby offers. If none of a game's is ticked and no upload
          is offered, it offers them all.
        </p>
        {games.map((game) => (
          <BuiltIns key={game.name} game={game} />
        ))}
      </section>
      <section class="card" aria-label="Uploads">
        <h2>Uploads</h2>
        <Filters route={route} label="Search the uploads">
          <Filter route={route} label="Offered" name="offered" choices={OFFERED} />
        </Filters>
        <Listing list={listUploads} query={queryOf(route, "offered")} none="No uploads.">
          {(upload, changed) => <Upload key={upload.scenery} upload={upload} changed={changed} />}
        </Listing>
      </section>
    </>
  );
}

function BuiltIns({ game }: { game: Game }) {
  const list = useLoading(() => loadSceneries(game.name), []);
  return (
    <fieldset class="choice ticks">
      <legend>{game.title}</legend>
      <Loaded from={list}>{({ hidden }) => <Ticks game={game} stored={hidden} />}</Loaded>
    </fieldset>
  );
}

function Ticks({ game, stored }: { game: Game; stored: string[] }) {
  const [hidden, setHidden] = useState(stored);
  // Each request holds the whole choice, so an earlier one must not overtake a later.
  const saving = useRef({ done: Promise.resolve(), saved: stored }).current;
  const toggle = (name: string) => {
    const names = hidden.includes(name) ? hidden.filter((it) => it !== name) : [...hidden, name];
    setHidden(names);
    const save = async () => {
      try {
        const all = builtIns(game).map(({ value }) => String(value));
        await hideSceneries(game.name, names, all.find((it) => !names.includes(it)) ?? null);
        saving.saved = names;
        announce("Saved.");
      } catch (error) {
        setHidden(saving.saved);
        throw error;
      }
    };
    saving.done = saving.done.then(() => attempt(save));
  };
  return (
    <div>
      {builtIns(game).map(({ value, label }) => (
        <label key={label}>
          <input
            type="checkbox"
            checked={!hidden.includes(String(value))}
            onChange={() => toggle(String(value))}
          />
          {label}
        </label>
      ))}
    </div>
  );
}

function Upload({ upload, changed }: { upload: UploadRecord; changed(): void }) {
  const { scenery, game, uploader, names, offered, bytes, created_at_ms } = upload;
  const facts = [
    game === null ? "not saved or played" : gameTitle(game),
    formatBytes(bytes),
    formatDate(created_at_ms),
    scenery.slice(0, HASH_DIGITS_SHOWN),
  ];
  return (
    <li class="wrapping">
      <div>
        <p>
          <bdi class="user-text">{names.join(", ") || "Unnamed"}</bdi>{" "}
          {offered && <span class="tag">offered</span>}
        </p>
        <small class="quiet">
          {uploader && <RecordLink player={uploader} />}
          {uploader && " · "}
          {facts.join(" · ")}
        </small>
      </div>
      <div class="buttons">
        {offered && (
          <Action class="small" run={() => withdrawUpload(scenery).then(changed)}>
            Withdraw
          </Action>
        )}
        {!offered && game !== null && (
          <FormButton
            class="small"
            label="Offer in the lobby"
            title="Offer it in the lobby"
            verb="Offer"
            submit={(field) =>
              saveScenery(game, scenery, { name: field("name"), shared: true }).then(changed)
            }
          >
            <Field
              label="Its name there"
              name="name"
              defaultValue={names[0]}
              maxLength={NAME_CHARS}
            />
          </FormButton>
        )}
        <Action
          class="small"
          question="Delete this upload, for everyone who has saved it?"
          run={() => deleteUpload(scenery).then(changed)}
        >
          Delete
        </Action>
      </div>
    </li>
  );
}
