import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { View } from "../../generated/motocross";
import type { MatchInfo } from "../../generated/protocol";
import { MatchLayout } from "../../match/layout";
import { Replay, useReplay } from "../../match/replay";
import { ReplayBar } from "../../match/replay-bar";
import { WithScenery } from "../../match/scenery";
import { Projector } from "../../motion/projector";
import { Scene } from "../../motion/scene";
import { isOver, type MatchFeed } from "../../state/feed";
import { Director } from "./director";
import { Help } from "./help";
import { Overlay } from "./hud/overlay";
import { Laps } from "./laps";
import { Live } from "./live";
import { Picture } from "./picture";
import { Records } from "./records";
import { outcome, Standings } from "./standings";
import { TICK_MS } from "./times";
import { isRacing } from "./timing";
import { readTrack, type Track } from "./track";
import "./race.css";
import "./hud/overlay.css";
import "./side.css";

/** A replay begins with the countdown. */
const BEFORE_START_TICKS = 300;

export function RaceScreen({ feed }: { feed: MatchFeed }) {
  return (
    <WithScenery<View, Track> feed={feed} noun="track" read={readTrack}>
      {(info, view, track) => <Race feed={feed} info={info} view={view} track={track} />}
    </WithScenery>
  );
}

interface Props {
  feed: MatchFeed;
  info: MatchInfo;
  view: View;
  track: Track;
}

function Race({ feed, info, view, track }: Props) {
  const over = isOver(info);
  const live = useMemo(() => new Live(feed, track.course), []);
  const director = useMemo(() => new Director(feed, track, view), []);
  const replay = useReplay(info, (reel) => {
    const projector = new Projector(reel, () => new Scene(track.course, TICK_MS));
    const show = (tick: number) => ({
      tick,
      poses: projector.seek(tick).poses(tick),
      netcode: null,
    });
    return new Replay(show, [(view.starts ?? 0) - BEFORE_START_TICKS, projector.end], TICK_MS);
  });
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
      score={(seat) => outcome(view.riders[seat]) ?? "did not finish"}
      finished={!riding}
      seats={<Standings info={info} director={director} riding={riding} />}
      tabs={[
        { label: "Laps", content: <Laps info={info} director={director} /> },
        { label: "Records", content: <Records info={info} /> },
        { label: "Controls", content: <Help padNotice={live.hands.gamepads.notice} /> },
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
