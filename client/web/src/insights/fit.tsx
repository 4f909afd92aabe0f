// Says how many players fit none of the model's types, and tells admins when to train it again.
import type { Fit } from "../generated/protocol";
import { account } from "../state/client";
import { count } from "../widgets/format";
import { percent } from "./legend";

export function ModelFit({ game, fit }: { game: string; fit: Fit }) {
  const { players, fit_no_type: misfits, train_again } = fit;
  if (players === 0) return null;
  return (
    <>
      <p>
        Of the last week's {count(players, "player")} with enough actions to judge,{" "}
        {misfits === 0
          ? "none falls outside the model's types."
          : `${misfits} ${misfits === 1 ? "fits" : "fit"} no type (${percent(misfits / players)}).`}
      </p>
      {train_again && account.admin.value && (
        <p class="notice train-again">
          <strong>Train the model again:</strong> too many players fit none of its types. On the
          server, run <code>bastide types train --game {game} -o model.json --install</code>
        </p>
      )}
    </>
  );
}
