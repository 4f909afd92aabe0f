// Shows one player's types and latest actions.
import type { PlayerId, PlayerInsights, TypeModel } from "../generated/protocol";
import { fetchPlayerInsights } from "../net/api";
import { isRefusal } from "../net/refusal";
import { formatAge, spelled } from "../widgets/format";
import { Loaded, useLoading } from "../widgets/loading";
import { PlayerLink } from "../widgets/player-name";
import { doubtPhrase, doubtSentence } from "./doubt";
import {
  habits,
  percent,
  SHOWN_STATES,
  StateBadge,
  stateColour,
  TypeName,
  typeColour,
} from "./legend";

const REFRESH_MS = 10_000;
const SHOWN_ODDS = 5;
const SHOWN_SPELLS = 5;

interface Run {
  action: string;
  state: number | null;
  times: number;
}

/** The same action in the same state, again and again, is one run. */
function runs(sequence: PlayerInsights["sequences"][number]): Run[] {
  const all: Run[] = [];
  for (const [action, state] of sequence) {
    const last = all.at(-1);
    if (last?.action === action && last.state === state) last.times++;
    else all.push({ action, state, times: 1 });
  }
  return all;
}

interface Props {
  game: string;
  id: PlayerId;
  model: TypeModel | null;
}

export function PlayerDetail({ game, id, model }: Props) {
  const load = () =>
    fetchPlayerInsights(game, id).catch((error) => {
      if (isRefusal(error, "forbidden")) return null;
      throw error;
    });
  const insights = useLoading(load, [model?.version], REFRESH_MS);
  return (
    <Loaded from={insights}>
      {(loaded) =>
        loaded ? (
          <Detail {...loaded} model={model} />
        ) : (
          <p class="empty">How a person plays is shown only to them and to the admins.</p>
        )
      }
    </Loaded>
  );
}

function Detail({
  player,
  history,
  odds,
  sequences,
  model,
}: PlayerInsights & Pick<Props, "model">) {
  const type = model?.types.find(({ name }) => name === odds[0]?.[0]);
  const doubt = history[0]?.doubt ?? null;
  // The odds add up to 1 however badly every type fits, so one of them would look right.
  const fitsNone = doubt === "fits_no_type";
  const visited = new Set(sequences.flat().map(([, state]) => state));
  const states = Array.from({ length: SHOWN_STATES }, (_, state) => state).filter((it) =>
    visited.has(it),
  );
  return (
    <>
      <h2>
        <PlayerLink player={player} />
      </h2>
      {doubt && (
        <p class="notice">
          <strong>Type unknown.</strong> {doubtSentence(doubt)}
        </p>
      )}
      {sequences.length === 0 ? (
        <p class="empty">No actions of theirs are kept in this game.</p>
      ) : (
        <>
          <div class="pair">
            {!fitsNone && (
              <ul class="odds" aria-label="The odds of each type">
                {odds.slice(0, SHOWN_ODDS).map(([name, share]) => (
                  <li key={name}>
                    <bdi>{name}</bdi>
                    <span>
                      <i
                        style={{ width: `${100 * share}%`, background: typeColour(model, name) }}
                      />
                    </span>
                    <small>{percent(share)}</small>
                  </li>
                ))}
              </ul>
            )}
            <ul class="spells" aria-label="Their types so far">
              {history.slice(0, SHOWN_SPELLS).map(({ name, doubt, since_ms, model_version }) => (
                <li key={since_ms}>
                  <TypeName model={model} name={name} />
                  <small class="quiet">
                    {doubt && `${doubtPhrase(doubt)}, `}
                    {formatAge(since_ms)}, model {model_version}
                  </small>
                </li>
              ))}
            </ul>
          </div>
          <p class="quiet">
            Their latest actions, the last match first
            {type && (
              <>
                , coloured by the state of <bdi>{type.name}</bdi> that{" "}
                {fitsNone
                  ? "comes nearest to each, though that type does not fit"
                  : "explains each"}
              </>
            )}
            .
          </p>
          <ul class="state-key">
            {model &&
              type &&
              states.map((state) => (
                <li key={state}>
                  <StateBadge state={state} />{" "}
                  {habits(model, type, state)
                    .map(({ action }) => spelled(action))
                    .join(", ")}
                </li>
              ))}
          </ul>
          <div class="sequences">
            {[...sequences].reverse().map((sequence, match) => (
              <ol key={match} aria-label="The actions of a match">
                {runs(sequence).map(({ action, state, times }, step) => (
                  <li
                    key={step}
                    style={{ "--state": stateColour(state) }}
                    title={state === null ? "Not in the model" : `State ${state + 1}`}
                  >
                    {spelled(action)}
                    {times > 1 && <small> ×{times}</small>}
                  </li>
                ))}
              </ol>
            ))}
          </div>
        </>
      )}
    </>
  );
}
