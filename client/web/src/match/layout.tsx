// Puts a game's screen amid what every match has: notices, result, chat and resigning.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { ScreenProps } from "../catalogue/game";
import { findGame } from "../catalogue/games";
import { joinMatch } from "../lobby/seating";
import { account, connection } from "../state/client";
import { Action } from "../widgets/action";
import { LinkQuality } from "../widgets/link-quality";
import { Chat } from "./chat";
import { Notices } from "./notices";
import { Result, type ResultProps } from "./result";

interface Tab {
  label: string;
  content: ComponentChildren;
}

interface Props extends Pick<ScreenProps, "feed">, Omit<ResultProps, "seat"> {
  seats: ComponentChildren;
  /** The game's own panels. The chat is added to them. */
  tabs: Tab[];
  /** Holds the result back while the game is still showing how it came about. */
  suspense?: boolean;

  /** Whether the player's own part is over while others play on, so that nothing is left to resign. */
  finished?: boolean;
  /** The game itself. */
  children: ComponentChildren;
}

export function MatchLayout(props: Props) {
  const { feed, info, seats, tabs, suspense, score, verdict, finished, children } = props;

  const seat = feed.seat.value;
  const running = info.status === "running";
  const inPlay =
    running && !finished && info.seats.some((it) => it.seat === seat && it.retired === null);
  const resign = () => seat !== null && connection.ask({ resign: { match_id: info.id, seat } });
  const question = info.open ? "Leave, and give up your score?" : "Give this match up?";
  const abort = () => connection.ask({ abort: { match_id: info.id } });
  return (
    <main class="match">
      <div class="match-seats">{seats}</div>
      <div class="stage">{children}</div>
      <aside class="match-side">
        <Notices info={info} />
        {info.status === "finished" && !suspense && (
          <Result
            info={info}
            seat={seat}
            score={score}
            verdict={verdict}
            explanation={props.explanation}
          />
        )}
        <Panels feed={feed} tabs={tabs} chatty={running && info.open} />
        <footer>
          <LinkQuality />
          {running && account.admin.value && (
            <Action class="small" question="End this match without a result?" run={abort}>
              Abort
            </Action>
          )}
          {running && info.open && seat === null && !findGame(info.game)?.botsOnly && (
            <Action class="small primary" run={() => joinMatch(info.id, info.code ?? feed.code)}>
              Join
            </Action>
          )}
          {inPlay && (
            <Action class="small" question={question} run={resign}>
              {info.open ? "Leave" : "Resign"}
            </Action>
          )}
        </footer>
      </aside>
    </main>
  );
}

function Panels({ feed, tabs, chatty }: Pick<Props, "feed" | "tabs"> & { chatty: boolean }) {
  const chat = { label: "Chat", content: <Chat feed={feed} /> };
  const all = chatty ? [chat, ...tabs] : [...tabs, chat];
  const chosen = useSignal<string | null>(null);
  const open = all.find(({ label }) => label === chosen.value) ?? all[0];
  const panel = useRef<HTMLDivElement>(null);
  // By time, because a restored server uses ids again.
  const readMs = useRef(-1);
  const lines = feed.chat.value;
  if (open === chat) readMs.current = Math.max(readMs.current, ...lines.map((it) => it.at_ms));
  const unread = lines.filter(({ at_ms }) => at_ms > readMs.current).length;
  return (
    <>
      <div class="tabs" role="tablist">
        {all.map((tab) => (
          <button
            key={tab.label}
            type="button"
            role="tab"
            aria-selected={tab === open}
            onClick={() => {
              chosen.value = tab.label;
              // On a phone the panel lies below the screen's edge.
              panel.current?.scrollIntoView({ block: "nearest", behavior: "smooth" });
            }}
          >
            {tab.label}
            {tab === chat && unread > 0 && <span class="unread">{unread}</span>}
          </button>
        ))}
      </div>
      <div class="panel" ref={panel} role="tabpanel" aria-label={open?.label}>
        {open?.content}
      </div>
    </>
  );
}
