import { useEffect, useMemo } from "preact/hooks";
import type { MatchInfo, Seat } from "../../generated/protocol";
import { TICK_MS, type View } from "../../generated/urban";
import { MatchLayout } from "../../match/layout";
import { winnersOf } from "../../match/outcome";
import { Replay, useReplay } from "../../match/replay";
import { ReplayBar } from "../../match/replay-bar";
import { WithScenery } from "../../match/scenery";
import { Crowd } from "../../motion/crowd/scene";
import { Projector } from "../../motion/projector";
import { isOver, type MatchFeed } from "../../state/feed";
import { castOf, roleOf } from "./cast";
import { City } from "./city";
import { Help } from "./help";
import { Overlay } from "./hud/overlay";
import { Live } from "./live";
import { Painter } from "./painter";
import { Picture } from "./picture";
import { Standings } from "./standings";
import "./city.css";

export function CityScreen({ feed }: { feed: MatchFeed }) {
  return (
    <WithScenery<View, City> feed={feed} noun="map" read={City.read}>
      {(info, view, city) => <Streets feed={feed} info={info} view={view} city={city} />}
    </WithScenery>
  );
}

interface Props {
  feed: MatchFeed;
  info: MatchInfo;
  view: View;
  city: City;
}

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

function Streets({ feed, info, view, city }: Props) {
  const [over, { scenario, progress }] = [isOver(info), view];
  const painter = useMemo(() => new Painter(city, view), []);
  const live = useMemo(() => new Live(feed, city, scenario), []);
  const replay = useReplay(info, (reel) => {
    const projector = new Projector(reel, () => new Crowd(city, TICK_MS));
    const show = (tick: number) => castOf(scenario, tick, projector.seek(tick).figures(tick));
    return new Replay(
      show,
      [Math.max(progress.starts ?? 0, projector.start), projector.end],
      TICK_MS,
    );
  });
  const playing = !over && info.seats.some((it) => it.seat === view.seat && it.retired === null);

  useEffect(() => (over ? undefined : live.start()), [over]);
  useEffect(() => (playing ? live.commander.keys.listen() : undefined), [playing]);
  useEffect(() => {
    // If this is lost, the next link says it again.
    if (feed.due.value && feed.following.value) feed.propose("ready").catch(() => {});
  }, [feed.due.value?.turn, feed.following.value]);

  const entries = feed.progress.value?.entries ?? [];
  const situation = {
    entries,
    info,
    view,
    chat: feed.chat.value,
    commander: playing ? live.commander : null,
  };
  return (
    <MatchLayout
      feed={feed}
      suspense={false}
      score={(seat) => outcome(info, view, seat)}
      verdict={verdict(info, view)}
      seats={<Standings info={info} view={view} />}
      tabs={[{ label: "How to play", content: <Help scenario={scenario} /> }]}
    >
      <div class="city">
        <Picture
          painter={painter}
          situation={situation}
          moment={(nowMs) => (replay.value ?? live).moment(nowMs)}
        />
        <Overlay
          painter={painter}
          situation={situation}
          vigil={over ? null : live.vigil}
          regions={() => feed.regions()}
        />
      </div>
      {over && <ReplayBar loading={replay} starts={progress.starts ?? 0} />}
    </MatchLayout>
  );
}
