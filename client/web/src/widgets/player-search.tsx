// Finds players by their name or a part of it. `end` is what can be done with each.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { NAME_CHARS, type Player } from "../generated/protocol";
import { fetchPlayers } from "../net/api";
import { Form, InlineField } from "./form";
import { PlayerLink } from "./player-name";

export function PlayerSearch({ end }: { end?(player: Player): ComponentChildren }) {
  const found = useSignal<Player[] | null>(null);
  const search = async (field: (name: string) => string) => {
    found.value = await fetchPlayers(field("name"));
  };
  return (
    <>
      <Form verb="Find" inline submit={search}>
        <InlineField name="name" label="A player's name, or part of it" maxLength={NAME_CHARS} />
      </Form>
      {found.value?.length === 0 && <p class="quiet">Nobody was found. Try the whole name.</p>}
      {!!found.value?.length && (
        <ul class="rows">
          {found.value.map((player) => (
            <li key={player.id}>
              <PlayerLink player={player} />
              {end?.(player)}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
