// A match's chat panel.
import { useLayoutEffect, useRef } from "preact/hooks";
import { account, connection } from "../state/client";
import type { MatchFeed } from "../state/feed";
import { Stored } from "../state/stored";
import { MessageForm } from "../widgets/form";
import { PlayerLink } from "../widgets/player-name";

export function Chat({ feed }: { feed: MatchFeed }) {
  const lines = feed.chat.value;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.scrollTo(0, list.current.scrollHeight);
  }, [lines]);
  const draft = new Stored(`draft.${feed.id}`, "sessionStorage");
  const field = () => list.current?.parentElement?.querySelector("input");
  useLayoutEffect(() => {
    const input = field();
    if (!input) return;
    input.value = draft.get() ?? "";
    input.oninput = () => draft.set(input.value);
    // The game's own keys work again once the field has lost the focus.
    input.onkeydown = ({ key }) => void (key === "Escape" && input.blur());
  }, [feed]);
  const say = async (text: string) => {
    await account.require();
    await connection.ask({ say: { match_id: feed.id, text } });
    draft.set(null);
  };
  return (
    <div class="chat">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keyboard */}
      <div class="chat-lines" role="log" aria-label="What was said" tabIndex={0} ref={list}>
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
