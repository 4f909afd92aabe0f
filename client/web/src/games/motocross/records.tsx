// Lists the best laps that have been ridden on this race's track.
import type { MatchInfo } from "../../generated/protocol";
import { fetchBestTimes } from "../../net/api";
import { BestTimes } from "../../widgets/best-times";
import { Loaded, useLoading } from "../../widgets/loading";
import { trackTitle } from "./game";

export function Records({ info }: { info: MatchInfo }) {
  const boards = useLoading(() => fetchBestTimes(info.game), [info.status]);
  return (
    <div class="records">
      <p class="quiet">
        The best laps on <bdi class="user-text">{trackTitle(info.options.track)}</bdi>
      </p>
      <Loaded from={boards}>
        {(all) => {
          const board = all.find(({ scenery }) => scenery === info.scenery);
          return board ? (
            <BestTimes times={board.times} />
          ) : (
            <p class="empty">None is on record.</p>
          );
        }}
      </Loaded>
    </div>
  );
}
