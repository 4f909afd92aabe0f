import { useLayoutEffect, useRef } from "preact/hooks";
import { TEXT_CHARS } from "../generated/protocol";
import { account, connection } from "../state/client";
import type { MatchFeed } from "../state/feed";
import { Form, Line } from "../widgets/form";
import { PlayerLink } from "../widgets/player-name";

export function Chat({ feed }: { feed: MatchFeed }) {
  const lines = feed.chat.value;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.scrollTo(0, list.current.scrollHeight);
  }, [lines]);
  const say = async (field: (name: string) => string) => {
    await account.require();
    await connection.ask({ say: { match_id: feed.id, text: field("text") } });
  };
  return (
    <div class="chat">
      <div class="chat-lines" role="log" ref={list}>
        {lines.length === 0 && <p class="quiet">Nobody has said anything yet.</p>}
        {lines.map(({ id, from, text }) => (
          <p key={id}>
            <PlayerLink player={from} /> <bdi class="user-text">{text}</bdi>
          </p>
        ))}
      </div>
      <Form verb="Send" inline submit={say}>
        <Line name="text" label="Say something" maxLength={TEXT_CHARS} />
      </Form>
    </div>
  );
}
