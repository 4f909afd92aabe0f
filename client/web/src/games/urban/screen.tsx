// The screen of Urban agents.
import { useEffect, useMemo } from "preact/hooks";
import { winnersOf } from "../../catalogue/outcome";
import type { MatchInfo, Seat } from "../../generated/protocol";
import { TICK_MS, type View } from "../../generated/urban";
import { MatchLayout } from "../../match/layout";
import { useReplay } from "../../match/replay";
import { ReplayBar } from "../../match/replay-bar";
import { type SceneryProps, withScenery } from "../../match/scenery";
import { Crowd } from "../../netcode/crowd/scene";
import { isOver } from "../../state/feed";
import { City } from "./city";
import { endingOf } from "./ending";
import { momentOf, roleOf, withDistinctNames } from "./figures";
import { Help } from "./help";
import { Overlay } from "./hud/overlay";
import { Live } from "./live";
import { Picture } from "./picture";
import { Points } from "./points";
import { CityRenderer } from "./renderer";
import { inviteBots, isShared } from "./shared-city";
import { Standings } from "./standings";
import "./city.css";

export const CityScreen = withScenery("map", City.read, Streets);

/** Which side has won. */
function verdict(info: MatchInfo, { scenario, progress, seat }: View): string | undefined {
  const winners = winnersOf(info).map((it) => it.seat);
  if (!progress.layout || winners.length === 0) return undefined;
  const names = [...new Set(winners.map((it) => roleOf(scenario, it).name))];
  if (seat !== null && winners.includes(seat)) return "Your side wins";
  return `${names.join(" and ")} ${names.length > 1 || names[0]?.endsWith("s") ? "win" : "wins"}`;
}

/** A seat's score, and in a mission its role. */
function outcome({ seats }: MatchInfo, { scenario, progress }: View, seat: Seat): string {
  const score = seats.find((it) => it.seat === seat)?.score ?? 0;
  return progress.layout ? `${roleOf(scenario, seat).name} ${score}` : String(score);
}

function Streets({ feed, info: given, progress: log, scenery: city }: SceneryProps<City>) {
  const info = useMemo(() => withDistinctNames(given), [given]);
  const view = log.view as View;
  const [over, { scenario, progress }] = [isOver(info), view];
  const renderer = useMemo(() => new CityRenderer(city, view), []);
  const live = useMemo(() => new Live(feed, city, scenario), []);
  const first = (kept: number) => Math.max(progress.starts ?? 0, kept);
  const show = (crowd: Crowd, tick: number) => momentOf(scenario, tick, crowd.figures(tick));
  const replay = useReplay(info, TICK_MS, first, () => new Crowd(city, TICK_MS), show);
  const playing = !over && info.seats.some((it) => it.seat === view.seat && it.retired === null);

  useEffect(() => (over ? undefined : live.start()), [over]);
  useEffect(() => (playing ? live.controller.keys.listen() : undefined), [playing]);
  useEffect(() => {
    // If this is lost, the next link says it again.
    if (feed.due.value && feed.following.value) feed.propose("ready").catch(() => {});
  }, [feed.due.value?.turn, feed.following.value]);

  useEffect(() => {
    // The city can be played without them.
    if (playing && feed.following.value && isShared(info)) inviteBots(info).catch(() => {});
  }, [playing, feed.following.value]);

  const points = <Points view={view} />;
  const scored = !over && (view.sheet !== null || progress.layout !== null);
  const controller = playing ? live.controller : null;
  const situation = { entries: log.entries, info, view, chat: feed.chat.value, controller };
  return (
    <MatchLayout
      feed={feed}
      info={info}
      score={(seat) => outcome(info, view, seat)}
      verdict={verdict(info, view)}
      seats={<Standings info={info} view={view} />}
      explanation={
        <>
          <p>{endingOf(info, view)}</p>
          {points}
        </>
      }
      tabs={[
        { label: "How to play", content: <Help scenario={scenario} /> },
        ...(scored ? [{ label: "Points", content: <div class="rules">{points}</div> }] : []),
      ]}
    >
      <div class="picture city">
        <Picture
          renderer={renderer}
          situation={situation}
          moment={(nowMs) => (replay.value ?? live).moment(nowMs)}
        />
        <Overlay
          renderer={renderer}
          situation={situation}
          supervisor={over ? null : live.supervisor}
          regions={() => feed.regions()}
        />
      </div>
      {over && <ReplayBar loading={replay} starts={progress.starts ?? 0} />}
    </MatchLayout>
  );
}
