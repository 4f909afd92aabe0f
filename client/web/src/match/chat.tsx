// A match's chat panel.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ChatLine } from "../generated/protocol";
import { account, connection, overview } from "../state/client";
import type { MatchFeed } from "../state/feed";
import { Stored } from "../state/stored";
import { MessageForm } from "../widgets/form";
import { IconButton } from "../widgets/icon";
import { PlayerLink } from "../widgets/player-name";
import { ReportDialog } from "../widgets/report";

export function Chat({ feed }: { feed: MatchFeed }) {
  const lines = feed.chat.value;
  const [reported, report] = useState<ChatLine | null>(null);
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
        {lines.map((line) => (
          <p key={line.id}>
            <PlayerLink player={line.from} /> <bdi class="user-text">{line.text}</bdi>
            {!overview.isMe(line.from) && line.from.kind !== "house_bot" && (
              <IconButton icon="flag" label="Report this line" onClick={() => report(line)} />
            )}
          </p>
        ))}
      </div>
      <MessageForm label="Say something" send={say} />
      {reported && (
        <ReportDialog
          player={reported.from}
          quote={reported.text}
          about={{ match_id: reported.match_id, chat: reported.id }}
          close={() => report(null)}
        />
      )}
    </div>
  );
}
