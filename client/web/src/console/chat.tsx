// The console's list of all chat, and one line among those round it.
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { ChatLine } from "../generated/protocol";
import { fetchChatContext, listChat } from "../net/admin";
import { type ConsoleRoute, consolePath } from "../state/route";
import { formatMoment } from "../widgets/format";
import { Loaded, useLoading } from "../widgets/loading";
import { Filters, queryOf } from "./filters";
import { contextPath, matchRecordPath, RecordLink } from "./links";
import { Listing } from "./listing";

export function Chat({ route }: { route: ConsoleRoute }) {
  if (route.id !== null) return <Context id={route.id} />;
  return (
    <section class="card">
      <h1>Chat</h1>
      <Filters route={route} label="Search the chat" />
      <Listing list={listChat} query={queryOf(route, "player", "match_id")} none="No chat.">
        {(line) => (
          <Line key={line.id} line={line}>
            <a class="button small" href={contextPath(line.id)}>
              In context
            </a>
          </Line>
        )}
      </Listing>
    </section>
  );
}

function Context({ id }: { id: number }) {
  const context = useLoading(() => fetchChatContext(id), []);
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "center" });
  }, [context.value]);
  const match_id = context.value?.lines[0]?.match_id;
  return (
    <section class="card">
      <h1>A line in its context</h1>
      {match_id && (
        <div class="buttons">
          <a class="button small" href={matchRecordPath(match_id)}>
            The match
          </a>
          <a class="button small" href={consolePath("chat", { match_id })}>
            All of its chat
          </a>
        </div>
      )}
      <Loaded from={context}>
        {({ lines }) => (
          <ul class="rows" ref={list}>
            {lines.map((line) => (
              <Line key={line.id} line={line} marked={line.id === id} />
            ))}
          </ul>
        )}
      </Loaded>
    </section>
  );
}

function Line(props: { line: ChatLine; marked?: boolean; children?: ComponentChildren }) {
  const { from, text, at_ms } = props.line;
  return (
    <li class="wrapping" aria-current={props.marked}>
      <p>
        <RecordLink player={from} /> <bdi class="user-text">{text}</bdi>
      </p>
      <small class="quiet">{formatMoment(at_ms)}</small>
      {props.children}
    </li>
  );
}
