// Lists one's own tracks or maps and the host's, to choose, add, share and delete them.
import { useEffect } from "preact/hooks";
import type { Grounds } from "../catalogue/game";
import type { SavedScenery } from "../generated/protocol";
import { deleteScenery, saveScenery } from "../net/sceneries";
import { account } from "../state/client";
import { Action } from "../widgets/action";
import { useLoading } from "../widgets/loading";
import { importing } from "./file-drop";
import { ImportDialog } from "./import-dialog";
import { loadSceneries } from "./offered";
import "./grounds.css";

interface Props {
  game: string;
  grounds: Grounds;
  chosen: SavedScenery | null;
  choose(scenery: SavedScenery | null): void;
}

export function GroundChoice({ game, grounds: { noun }, chosen, choose }: Props) {
  const listing = useLoading(() => loadSceneries(game), [game, account.player.value?.id]);
  const list = listing.value;
  const isChosen = ({ scenery }: SavedScenery) => scenery === chosen?.scenery;
  // A choice ends when a new list lacks it, as after it is deleted or the account changes.
  useEffect(() => {
    if (chosen && list && ![...list.own, ...list.shared].some(isChosen)) choose(null);
  }, [list]);
  if (!list) return listing.problem ? <p class="problem">{listing.problem}</p> : null;

  const own = list.own.find(isChosen);
  const hosts = list.shared.filter(({ scenery }) => list.own.every((it) => it.scenery !== scenery));
  const button = (saved: SavedScenery) => (
    <button
      key={saved.scenery}
      type="button"
      aria-pressed={isChosen(saved)}
      onClick={() => choose(saved)}
    >
      <bdi>{saved.name}</bdi>
    </button>
  );
  const offer = (files: File[] | null) => {
    importing.value = files && { game, files };
  };
  return (
    <>
      {hosts.length > 0 && (
        <fieldset class="choice grounds">
          <legend>The host's {noun}s</legend>
          <div>{hosts.map(button)}</div>
        </fieldset>
      )}
      <fieldset class="choice grounds">
        <legend>Your {noun}s</legend>
        <div>
          {list.own.map(button)}
          {list.import && (
            <button type="button" class="add" onClick={() => offer([])}>
              Add a {noun}…
            </button>
          )}
        </div>
      </fieldset>
      {own && <OwnActions game={game} saved={own} changed={listing.reload} />}
      {list.import && importing.value?.game === game && (
        <ImportDialog
          game={game}
          noun={noun}
          form={list.import}
          offered={importing.value.files}
          offer={offer}
          saved={(scenery) => {
            offer(null);
            choose(scenery);
            listing.reload();
          }}
          close={() => offer(null)}
        />
      )}
    </>
  );
}

function OwnActions(props: { game: string; saved: SavedScenery; changed(): void }) {
  const { game, saved, changed } = props;
  const { scenery, name, shared } = saved;
  const share = () => saveScenery(game, scenery, { name, shared: !shared });
  return (
    <div class="buttons end ground-actions">
      {account.admin.value && (
        <Action class="small" run={() => share().then(changed)}>
          {shared ? "Stop sharing" : "Share with everyone"}
        </Action>
      )}
      <Action
        class="small"
        question={`Delete “${name}”?`}
        run={() => deleteScenery(game, scenery).then(changed)}
      >
        Delete
      </Action>
    </div>
  );
}
