// Lists, makes and revokes the tokens of a member's bots.
import { useSignal } from "@preact/signals";
import { NAME_CHARS } from "../generated/protocol";
import type { ReplyOf } from "../net/connection";
import { connection } from "../state/client";
import { Action } from "../widgets/action";
import { Copyable } from "../widgets/copyable";
import { Form, InlineField } from "../widgets/form";
import { formatAge } from "../widgets/format";
import { Loaded, useLoading } from "../widgets/loading";
import { PlayerLink } from "../widgets/player-name";

export function BotTokens() {
  const tokens = useLoading(() => connection.get("tokens", "list_tokens"), []);
  const fresh = useSignal<ReplyOf<"token"> | null>(null);
  const create = async (field: (name: string) => string) => {
    fresh.value = await connection.get("token", { create_token: { bot: field("bot") } });
    tokens.reload();
  };
  const revoke = async (id: number) => {
    await connection.ask({ revoke_token: { token: id } });
    if (fresh.value?.token.id === id) fresh.value = null;
    tokens.reload();
  };
  return (
    <section class="card" aria-label="Your bots">
      <h2>Your bots</h2>
      <p class="quiet">A bot signs in with a token, and has a rating of its own.</p>
      <Loaded from={tokens}>
        {(all) => (
          <ul class="rows">
            {all.map(({ id, bot, created_at_ms }) => (
              <li key={id}>
                <PlayerLink player={bot} />
                <small class="quiet">{formatAge(created_at_ms)}</small>
                <Action
                  class="small"
                  question="Revoke this token, and disconnect its bot?"
                  run={() => revoke(id)}
                >
                  Revoke
                </Action>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {fresh.value && (
        <div class="notice secret">
          <p>
            Copy this token now: it is shown only once. Give it to <code>bastide bot</code> with{" "}
            <code>--token</code>.
          </p>
          <Copyable label="The new token" text={fresh.value.secret} />
        </div>
      )}
      <Form verb="Make a token" inline submit={create}>
        <InlineField name="bot" label="The bot's name" maxLength={NAME_CHARS} />
      </Form>
    </section>
  );
}
