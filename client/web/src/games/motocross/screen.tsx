import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { View } from "../../generated/motocross";
import type { MatchInfo } from "../../generated/protocol";
import { MatchLayout } from "../../match/layout";
import { Projector } from "../../motion/projector";
import { fetchReel } from "../../net/api";
import { DeadEnd } from "../../pages/dead-end";
import { isOver, type MatchFeed } from "../../state/feed";
import { useLoading } from "../../widgets/loading";
import { Director } from "./director";
import { Help } from "./help";
import { Overlay } from "./hud/overlay";
import { Laps } from "./laps";
import { Live } from "./live";
import { Picture } from "./picture";
import { Records } from "./records";
import { Replay } from "./replay";
import { ReplayBar } from "./replay-bar";
import { outcome, Standings } from "./standings";
import { TICK_MS } from "./times";
import { isRacing } from "./timing";
import { loadTrack, type Track } from "./track";
import "./race.css";
import "./hud/overlay.css";
import "./side.css";

/** A replay begins with the countdown. */
const BEFORE_START_TICKS = 300;

export function RaceScreen({ feed }: { feed: MatchFeed }) {
  const [info, view] = [feed.info.value, feed.progress.value?.view as View | undefined];
  const track = useLoading(() => loadTrack(info?.scenery ?? null), [info?.scenery]);
  // The first attempt may have met a server that was restarting.
  useEffect(() => {
    if (track.problem && feed.following.value) track.reload();
  }, [feed.following.value]);
  if (info && view && track.value) {
    return <Race feed={feed} info={info} view={view} track={track.value} />;
  }
  return track.problem ? (
    <DeadEnd title="The track did not load">{track.problem}</DeadEnd>
  ) : (
    <main class="page">
      <p class="empty pending">Loading the track…</p>
    </main>
  );
}

interface Props {
  feed: MatchFeed;
  info: MatchInfo;
  view: View;
  track: Track;
}

function Race(props: Props) {
  const { feed, info, view, track } = props;
  const over = isOver(info);
  const live = useMemo(() => new Live(feed, track.course), []);
  const director = useMemo(() => new Director(feed, track, view), []);
  const replay = useReplay(props);
  const loaded = useSignal(false);
  const seat = feed.seat.value;
  const rider = seat === null ? undefined : view.riders[seat];
  const riding = !over && rider !== undefined && isRacing(rider);

  // Building the scene holds the page up, which the server would take for a poor link.
  useEffect(() => (over || !loaded.value ? undefined : live.start()), [over, loaded.value]);
  useEffect(() => (riding ? live.hands.keyboard.listen() : undefined), [riding]);
  useEffect(() => {
    // If this is lost, the next link says it again. The countdown does not wait for ever.
    if (loaded.value && feed.due.value && feed.following.value)
      feed.propose("ready").catch(() => {});
  }, [loaded.value, feed.due.value?.turn, feed.following.value]);

  const shoot = (nowMs: number) =>
    director.shoot((replay.value ?? live).moment(nowMs), !!replay.value, nowMs);
  return (
    <MatchLayout
      feed={feed}
      suspense={false}
      score={(seat) => outcome(view.riders[seat]) ?? ""}
      seats={<Standings info={info} director={director} riding={riding} />}
      tabs={[
        { label: "Laps", content: <Laps info={info} director={director} /> },
        { label: "Records", content: <Records info={info} /> },
        { label: "Controls", content: <Help /> },
      ]}
    >
      <div class="race">
        <Picture
          track={track}
          seats={info.seats}
          shoot={shoot}
          loaded={() => {
            loaded.value = true;
          }}
        />
        <Overlay info={info} director={director} live={over ? null : live} riding={riding} />
      </div>
      {over && <ReplayBar loading={replay} starts={view.starts ?? 0} />}
    </MatchLayout>
  );
}

/** The replay, once the race is over. One that was seen to end stands at its end; others play. */
function useReplay({ info, view, track }: Props) {
  const over = isOver(info);
  const seen = useRef(!over);
  return useLoading(async () => {
    if (!over) return null;
    const projector = new Projector(await fetchReel(info.id, info.code), track.course, TICK_MS);
    const replay = new Replay(projector, (view.starts ?? 0) - BEFORE_START_TICKS);
    if (seen.current) replay.seek(replay.last);
    else replay.toggle();
    return replay;
  }, [over]);
}
