// The tabs beside a game: its own panels, and the chat with a mark for unread lines.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { overview } from "../state/client";
import type { MatchFeed } from "../state/feed";
import { Stored } from "../state/stored";
import { Chat } from "./chat";

export interface Tab {
  label: string;
  content: ComponentChildren;
}

interface Props {
  feed: MatchFeed;
  tabs: Tab[];
  /** Whether the chat comes first. */
  chatty: boolean;
}

export function Panels({ feed, tabs, chatty }: Props) {
  const chat = { label: "Chat", content: <Chat feed={feed} /> };
  const all = chatty ? [chat, ...tabs] : [...tabs, chat];
  const chosen = useSignal<string | null>(null);
  const open = all.find(({ label }) => label === chosen.value) ?? all[0];
  // On a phone the panel lies below the screen's edge.
  const [panel, inSight] = [useRef<HTMLDivElement>(null), useSignal(false)];
  useEffect(() => {
    const note = (seen: IntersectionObserverEntry[]) => {
      inSight.value = (seen.at(-1)?.intersectionRatio ?? 0) >= 0.5;
    };
    const observer = new IntersectionObserver(note, { threshold: 0.5 });
    if (panel.current) observer.observe(panel.current);
    return () => observer.disconnect();
  }, []);
  const show = ({ label }: Tab) => {
    chosen.value = label;
    panel.current?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  // By time, because a restored server uses ids again.
  const readMs = useMemo(() => new Stored(`read.${feed.id}`, "sessionStorage"), [feed]);
  const lines = feed.chat.value.filter(({ from }) => !overview.isMe(from));
  if (open === chat && inSight.value && lines.length > 0)
    readMs.set(String(Math.max(...lines.map((it) => it.at_ms))));
  const readUpToMs = Number(readMs.get());
  const unread = lines.filter(({ at_ms }) => at_ms > readUpToMs).length;
  return (
    <>
      <div class="tabs" role="tablist">
        {all.map((tab) => (
          <button
            key={tab.label}
            type="button"
            role="tab"
            aria-selected={tab === open}
            onClick={() => show(tab)}
          >
            {tab.label}
            {tab === chat && unread > 0 && <span class="unread">{unread}</span>}
          </button>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keyboard */}
      <div class="panel" ref={panel} role="tabpanel" aria-label={open?.label} tabIndex={0}>
        {open?.content}
      </div>
      {unread > 0 && !inSight.value && (
        <button type="button" class="small primary new-chat" onClick={() => show(chat)}>
          {unread} new in the chat
        </button>
      )}
    </>
  );
}
