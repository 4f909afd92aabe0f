// Carcassonne's screen.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ScreenProps } from "../../catalogue/game";
import type { Move, View } from "../../generated/carcassonne";
import { MatchLayout } from "../../match/layout";
import { useReasons } from "../../match/reasons";
import { Scoreboard } from "../../match/scoreboard";
import { Scrubber } from "../../match/scrubber";
import { isOver } from "../../state/feed";
import { count } from "../../widgets/format";
import { SeatName } from "../../widgets/seat";
import { useShortcuts } from "../../widgets/shortcuts";
import { Announcer } from "./announcer";
import { MeepleIcon } from "./art/meeple";
import { Board } from "./board";
import { Deck } from "./deck";
import { useBoardFocus } from "./focus";
import { Hand } from "./hand";
import { playKey } from "./keys";
import { Log, Score } from "./log";
import { missedAt } from "./missed";
import { Placing } from "./placing";
import { Explanation, Projection } from "./points";
import { MissedMove, Odds, useRemarks } from "./review";
import { Rules } from "./rules";
import { speakMove } from "./speech";
import { lastRound, type Step, scoringsOf, timeline } from "./timeline";
import { TurnBar, WaitingBar } from "./turn-bar";
import { Viewport } from "./viewport";
import { describeMissed } from "./wording";
import "./table.css";

const PLAY_HINT =
  "Arrows choose a cell, R rotates, F chooses a follower, Enter confirms, Esc undoes.";
const REPLAY_HINT = "Left and right arrows step through the moves. Home and End jump.";

export function Table(props: ScreenProps) {
  const { feed, info, progress } = props;
  const view = progress.view as View;
  const steps = useMemo(() => timeline(view.players, progress.entries), [progress.entries]);
  const over = isOver(info) || view.over;
  const { cursor, playing, counting } = usePlayback(steps, view.over);
  const index = cursor.value ?? steps.length - 1;
  const step = steps[index];
  const present = cursor.value === null;
  const reasons = useReasons(info);
  const remarks = useRemarks(info);

  const due = feed.due.value;
  const ownHand = useMemo(
    () =>
      due && view.tile
        ? new Hand(due.seat, view.tile, progress.legal as Move[], (move) => feed.propose(move))
        : null,
    [due?.turn],
  );
  const hand = present ? ownHand : null;
  useShortcuts((key) => hand !== null && playKey(hand, view.board.at(-1) ?? { x: 0, y: 0 }, key));

  const scene = present || !step ? view : step.scene;
  const live = present && !over;
  // A bot answers at once, so a whole round stays on show, or nobody would see their own score.
  const recent = live ? lastRound(steps, view.players) : steps.slice(index, index + 1);
  const select = (chosen: number) => {
    playing.value = false;
    cursor.value = chosen < steps.length - 1 ? chosen : null;
  };
  const followersInHand = (seat: number) => (
    <span class="supply" title={`${count(scene.supply[seat] ?? 0, "follower")} in hand`}>
      <MeepleIcon seat={seat} />× {scene.supply[seat]}
    </span>
  );
  useLayoutEffect(() => {
    // Looking back must not cost a turn.
    if (due) select(steps.length);
  }, [due?.turn]);
  const board = useRef<HTMLDivElement>(null);
  useBoardFocus(board, [hand, hand?.draft.value === null, hand?.sent.value, live]);
  const visit = (chosen: number) => {
    select(chosen);
    // On a phone the list lies a screen below the board.
    board.current?.closest(".stage")?.scrollIntoView({ block: "nearest" });
  };
  const missed = step ? missedAt(step, remarks) : null;
  const advice =
    missed && `${describeMissed(missed)}. ${speakMove(missed.made.tile, missed.better)}`;
  const moves = { info, steps, remarks, select, visit, current: index };
  const log = (
    <div class="moves">
      <Odds seat={feed.seat.value} {...moves} />
      <Log reasons={reasons} {...moves} />
    </div>
  );
  const deck = view.options.aids && !over && <Deck remaining={view.remaining} />;

  return (
    <MatchLayout
      {...props}
      suspense={counting}
      explanation={<Explanation view={view} steps={steps} />}
      seats={
        <>
          <Scoreboard {...props} scores={scene.scores} detail={followersInHand} />
          {!over && view.projected && <Projection scores={view.projected} />}
        </>
      }
      tabs={[
        { label: "Moves", content: log },
        ...(deck ? [{ label: "Tiles", content: deck }] : []),
        { label: "Rules", content: <Rules farms={view.options.farms} /> },
      ]}
    >
      <Viewport
        cells={scene.board}
        focus={hand?.draft.value ?? null}
        surface={board}
        hint={live ? PLAY_HINT : REPLAY_HINT}
      >
        <Board
          scene={scene}
          dead={live ? view.dead_cells : []}
          live={live}
          scored={recent.flatMap(({ action }) => scoringsOf(action))}
        />
        {missed && <MissedMove {...missed} />}
        {hand && <Placing key={due?.turn} hand={hand} />}
      </Viewport>
      <Announcer info={info} steps={recent} advice={advice} hand={hand} />
      {step?.action.type === "final" ? (
        <p class="caption">
          <span class="quiet">Final scoring</span>
          <Score info={info} scoring={step.action.scoring} />
        </p>
      ) : missed ? (
        <p class="caption">
          <SeatName info={info} seat={missed.made.seat} /> missed the dashed move, about{" "}
          {count(Math.round(missed.points), "point")} better.
        </p>
      ) : (
        scene.tiles_left > 0 && <p class="caption">{count(scene.tiles_left, "tile")} left</p>
      )}
      {!live ? (
        <Scrubber cursor={cursor} playing={playing} last={steps.length - 1} live={!over} />
      ) : hand ? (
        <TurnBar hand={hand} />
      ) : (
        <WaitingBar info={info} view={view} />
      )}
    </MatchLayout>
  );
}

/** The step on show, `null` for the latest. A game that ends while watched is counted out. */
function usePlayback(steps: Step[], scored: boolean) {
  const cursor = useSignal<number | null>(null);
  const playing = useSignal(false);
  const sawPlay = useRef(!scored);
  const counting = useRef(false);
  counting.current &&= playing.value;
  useLayoutEffect(() => {
    const first = steps.findIndex(({ action }) => action.type === "final");
    if (!scored || !sawPlay.current || first < 0) return;
    counting.current = true;
    cursor.value = first;
    playing.value = true;
  }, [scored]);
  return { cursor, playing, counting: counting.current };
}
