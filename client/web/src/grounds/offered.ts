// Leaves the built-in tracks and maps that the host has hidden out of the lobby's choices.
import { signal } from "@preact/signals";
import type { Game, OptionField } from "../catalogue/game";
import type { Options, SavedScenery, SceneryList } from "../generated/protocol";
import { fetchSceneries } from "../net/sceneries";

/** The latest list of each game. */
const lists = signal<Record<string, SceneryList>>({});

export async function loadSceneries(game: string): Promise<SceneryList> {
  const list = await fetchSceneries(game);
  lists.value = { ...lists.peek(), [game]: list };
  return list;
}

/** All of a game's built-in tracks or maps. */
export function builtIns({ options, grounds }: Game): OptionField["choices"] {
  return options.find(({ key }) => key === grounds?.option)?.choices ?? [];
}

/** None is hidden if that would leave nothing to play on. */
function isHidden(game: Game, value: unknown): boolean {
  const { hidden = [], shared = [] } = lists.value[game.name] ?? {};
  const isAnyLeft = builtIns(game).some((it) => !hidden.includes(String(it.value)));
  return (isAnyLeft || shared.length > 0) && hidden.includes(String(value));
}

/** The game's options, with only the choices on offer. */
export function offeredFields(game: Game): OptionField[] {
  return game.options.map((field) =>
    field.key === game.grounds?.option
      ? { ...field, choices: field.choices.filter(({ value }) => !isHidden(game, value)) }
      : field,
  );
}

/** In place of a hidden one that `options` name: the first built-in left, or else the host's own `ground`. */
export function offeredDefault(
  game: Game,
  options: Options,
): { options: Options; ground: SavedScenery | null } {
  const key = game.grounds?.option;
  if (!key || !isHidden(game, options[key])) return { options, ground: null };
  const other = builtIns(game).find(({ value }) => !isHidden(game, value));
  if (other) return { options: { ...options, [key]: other.value }, ground: null };
  return { options, ground: lists.value[game.name]?.shared[0] ?? null };
}
