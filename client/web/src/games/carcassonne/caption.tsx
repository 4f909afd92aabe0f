// The note in the board's corner: a final score, a missed move, or the tiles left and an extra turn.
import type { MatchInfo } from "../../generated/protocol";
import { count } from "../../widgets/format";
import { SeatBadge, SeatName } from "../../widgets/seat";
import { MeepleIcon } from "./art/meeple";
import { Score } from "./log";
import type { Missed } from "./missed";
import type { Scene, StepEvent } from "./timeline";

interface Props {
  info: MatchInfo;
  scene: Scene;
  action: StepEvent | undefined;
  missed: Missed | null;
}

export function Caption({ info, scene, action, missed }: Props) {
  if (action?.type === "final") {
    return (
      <p class="caption">
        <span class="quiet">Final scoring</span>
        <Score info={info} scoring={action.scoring} />
      </p>
    );
  }
  if (missed) {
    return (
      <p class="caption">
        <SeatName info={info} seat={missed.made.seat} /> missed the dashed move, about{" "}
        {count(Math.round(missed.points), "point")} better.
      </p>
    );
  }
  const again = scene.extra ? (scene.board.at(-1)?.seat ?? null) : null;
  if (again !== null) {
    return (
      <p class="caption extra-turn">
        <MeepleIcon seat={again} piece="builder" />
        <SeatBadge seat={again} /> <strong>Extra turn</strong>
        {scene.tiles_left > 0 && <span>· {count(scene.tiles_left, "tile")} left</span>}
      </p>
    );
  }
  return scene.tiles_left > 0 && <p class="caption">{count(scene.tiles_left, "tile")} left</p>;
}
