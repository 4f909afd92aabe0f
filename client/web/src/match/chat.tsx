// A match's chat panel.
import { useLayoutEffect, useRef } from "preact/hooks";
import { account, connection } from "../state/client";
import type { MatchFeed } from "../state/feed";
import { MessageForm } from "../widgets/form";
import { PlayerLink } from "../widgets/player-name";

export function Chat({ feed }: { feed: MatchFeed }) {
  const lines = feed.chat.value;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.scrollTo(0, list.current.scrollHeight);
  }, [lines]);
  const say = async (text: string) => {
    await account.require();
    await connection.ask({ say: { match_id: feed.id, text } });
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
      <MessageForm label="Say something" send={say} />
    </div>
  );
}
