// Motocross's screen.
import { useEffect, useMemo, useState } from "preact/hooks";
import type { View } from "../../generated/motocross";
import { MatchLayout } from "../../match/layout";
import { useReplay } from "../../match/replay";
import { ReplayBar } from "../../match/replay-bar";
import { type SceneryProps, withScenery } from "../../match/scenery";
import { Scene } from "../../netcode/scene";
import { isOver } from "../../state/feed";
import { Classification } from "./classification";
import { Director } from "./director";
import { outcome } from "./gaps";
import { Help } from "./help";
import { Overlay } from "./hud/overlay";
import { Laps } from "./laps";
import { Live } from "./live";
import { Picture } from "./picture";
import { Records } from "./records";
import { Standings } from "./standings";
import { TICK_MS } from "./times";
import { isRacing, raceEvents } from "./timing";
import { readTrack, type Track } from "./track";
import "./race.css";
import "./hud/overlay.css";
import "./side.css";

/** A replay begins with the countdown. */
const BEFORE_START_TICKS = 300;

export const RaceScreen = withScenery("track", readTrack, Race);

function Race({ feed, info, progress, scenery: track }: SceneryProps<Track>) {
  const view = progress.view as View;
  const over = isOver(info);
  const live = useMemo(() => new Live(feed, track.course), []);
  const director = useMemo(() => new Director(feed, track, view), []);
  const first = () => (view.starts ?? 0) - BEFORE_START_TICKS;
  const show = (scene: Scene, tick: number) => ({ tick, poses: scene.poses(tick), netcode: null });
  const replay = useReplay(info, TICK_MS, first, () => new Scene(track.course, TICK_MS), show);
  const [loaded, setLoaded] = useState(false);
  const seat = feed.seat.value;
  const rider = seat === null ? undefined : view.riders[seat];
  const riding = !over && rider !== undefined && isRacing(rider);

  // Building the scene holds the page up, which the server would take for a poor link.
  useEffect(() => (over || !loaded ? undefined : live.start()), [over, loaded]);
  useEffect(() => (riding ? live.devices.keyboard.listen() : undefined), [riding]);
  useEffect(() => {
    // If this is lost, the next link says it again. The countdown does not wait for ever.
    if (loaded && feed.due.value && feed.following.value) feed.propose("ready").catch(() => {});
  }, [loaded, feed.due.value?.turn, feed.following.value]);

  const shoot = (nowMs: number) =>
    director.shoot((replay.value ?? live).moment(nowMs), !!replay.value, nowMs);
  return (
    <MatchLayout
      feed={feed}
      info={info}
      score={(seat) => outcome(view.riders[seat]) ?? "did not finish"}
      explanation={over && <Classification board={view} past={raceEvents(progress.entries)} />}
      finished={!riding}
      seats={<Standings info={info} director={director} riding={riding} />}
      tabs={[
        { label: "Laps", content: <Laps info={info} director={director} /> },
        { label: "Records", content: <Records info={info} /> },
        { label: "Controls", content: <Help padNotice={live.devices.gamepads.notice} /> },
      ]}
    >
      <div class="picture race">
        <Picture track={track} seats={info.seats} shoot={shoot} loaded={() => setLoaded(true)} />
        <Overlay info={info} director={director} live={over ? null : live} riding={riding} />
      </div>
      {over && <ReplayBar loading={replay} starts={view.starts ?? 0} />}
    </MatchLayout>
  );
}
