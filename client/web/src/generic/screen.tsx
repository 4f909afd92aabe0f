// The screen of a game that has none of its own: its view, its legal moves and its log.
import type { ScreenProps } from "../catalogue/game";
import { findGame } from "../catalogue/games";
import type { Body, MatchInfo, Seat } from "../generated/protocol";
import { MatchLayout } from "../match/layout";
import { useReasons } from "../match/reasons";
import { Scoreboard } from "../match/scoreboard";
import { SeatName } from "../widgets/seat";
import { Moves } from "./moves";
import { phrase } from "./phrase";
import { Value } from "./value";
import "./screen.css";

export function GenericScreen(props: ScreenProps) {
  const { feed, info, progress } = props;
  const reasons = useReasons(info);
  const latest = progress.entries.at(-1);
  const plays = info.status === "running" && feed.seat.value !== null;
  const log = (
    <ol class="generic-log" aria-label="The log, newest first">
      {progress.entries.toReversed().map(({ seq, body }) => (
        <li key={seq}>
          <LogLine info={info} body={body} /> <bdi class="quiet">{reasons.get(seq)}</bdi>
        </li>
      ))}
    </ol>
  );
  return (
    <MatchLayout
      {...props}
      seats={<Scoreboard {...props} />}
      tabs={[{ label: "Log", content: log }]}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keyboard */}
      <section class="generic-view" aria-label="The game" tabIndex={0}>
        <Value info={info} value={progress.view} depth={0} />
      </section>
      {plays && !findGame(info.game)?.botsOnly && (
        <section class="generic-moves" aria-label="Your move">
          <p role="status">{latest && <LogLine info={info} body={latest.body} />}</p>
          <Moves {...props} />
        </section>
      )}
    </MatchLayout>
  );
}

function LogLine({ info, body }: { info: MatchInfo; body: Body<unknown> }) {
  const by = (seat: Seat, text: string) => (
    <>
      <SeatName info={info} seat={seat} /> <bdi>{text}</bdi>
    </>
  );
  if ("happened" in body) return <bdi>{phrase(body.happened)}</bdi>;
  if ("joined" in body) return by(body.joined, "joined");
  if ("retired" in body) return by(body.retired.seat, body.retired.why);
  if (!("moved" in body)) return <>{"ended" in body ? "The game is over." : "The game begins."}</>;
  const { seat, event, timeout } = body.moved;
  return by(seat, phrase(event) + (timeout ? " (played by the server)" : ""));
}
