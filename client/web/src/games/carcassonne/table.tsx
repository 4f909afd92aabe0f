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
import { useShortcuts } from "../../widgets/shortcuts";
import { Announcer } from "./announcer";
import { Board } from "./board";
import { Caption } from "./caption";
import { Deck } from "./deck";
import { useBoardFocus } from "./focus";
import { Hand } from "./hand";
import { Holdings, Supply } from "./holdings";
import { playKey } from "./keys";
import { Log } from "./log";
import { missedAt } from "./missed";
import { Placing } from "./placing";
import { Explanation, Projection } from "./points";
import { MissedMove, Odds, useRemarks } from "./review";
import { playHint, Rules } from "./rules";
import { specialPieces } from "./sets";
import { speakMove } from "./speech";
import { lastRound, type Step, scoringsOf, timeline } from "./timeline";
import { TurnBar, WaitingBar } from "./turn-bar";
import { Viewport } from "./viewport";
import { describeMissed } from "./wording";
import "./table.css";
import "./turn-bar.css";

const REPLAY_HINT = "Left and right arrows step through the moves. Home and End jump.";

export function Table(props: ScreenProps) {
  const { feed, info, progress } = props;
  const view = progress.view as View;
  const sets = view.options.expansions ?? [];
  const pieces = specialPieces(sets);
  const steps = useMemo(() => timeline(view.players, progress.entries, sets), [progress.entries]);
  const over = isOver(info) || view.over;
  const { cursor, playing, counting } = usePlayback(steps, view.over);
  const index = cursor.value ?? steps.length - 1;
  const step = steps[index];
  const present = cursor.value === null;
  const reasons = useReasons(info);
  const remarks = useRemarks(info);

  const due = feed.due.value;
  const own = (view.hands?.[feed.seat.value ?? -1] ?? []).filter((tile) => tile !== null);
  const ownHand = useMemo(() => {
    const [first, ...more] = view.tile ? [view.tile] : own;
    const propose = (move: Move) => feed.propose(move);
    return due && first
      ? new Hand(due.seat, [first, ...more], progress.legal as Move[], propose)
      : null;
  }, [due?.turn]);
  const abbot = view.followers.find((it) => it.seat === due?.seat && it.piece === "abbot");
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
  useLayoutEffect(() => {
    // Looking back must not cost a turn.
    if (due) select(steps.length);
  }, [due?.turn]);
  const board = useRef<HTMLDivElement>(null);
  useBoardFocus(board, [
    hand,
    hand?.chosen.value,
    hand?.draft.value === null,
    hand?.sent.value,
    live,
  ]);
  const visit = (chosen: number) => {
    select(chosen);
    // On a phone the list lies a screen below the board.
    board.current?.closest(".stage")?.scrollIntoView({ block: "nearest" });
  };
  const missed = step ? missedAt(step, remarks) : null;
  const advice = missed && `${describeMissed(missed)}. ${speakMove(missed.tile, missed.better)}`;
  const moves = { info, steps, remarks, select, visit, current: index };
  const log = (
    <div class="moves">
      <Odds seat={feed.seat.value} {...moves} />
      <Log reasons={reasons} {...moves} />
    </div>
  );
  const deck = view.options.aids && !over && (
    <Deck remaining={view.remaining} options={view.options} />
  );

  return (
    <MatchLayout
      {...props}
      suspense={counting}
      explanation={<Explanation view={view} steps={steps} />}
      seats={
        <>
          <Scoreboard
            {...props}
            scores={scene.scores}
            detail={(seat) => <Supply scene={scene} seat={seat} />}
            below={(seat) =>
              pieces.length > 0 && <Holdings scene={scene} seat={seat} pieces={pieces} />
            }
          />
          {!over && view.projected && <Projection scores={view.projected} />}
        </>
      }
      tabs={[
        { label: "Moves", content: log },
        ...(deck ? [{ label: "Tiles", content: deck }] : []),
        { label: "Rules", content: <Rules options={view.options} /> },
      ]}
    >
      <Viewport
        cells={scene.board}
        focus={hand?.draft.value ?? null}
        surface={board}
        hint={live ? playHint(view.options) : REPLAY_HINT}
      >
        <Board
          scene={scene}
          dead={live ? view.dead_cells : []}
          live={live}
          scored={recent.flatMap(({ action }) => scoringsOf(action))}
        />
        {missed && <MissedMove {...missed} />}
        {hand && <Placing key={due?.turn} hand={hand} abbot={abbot} />}
      </Viewport>
      <Announcer info={info} steps={recent} advice={advice} hand={hand} waiting={live ? own : []} />
      <Caption info={info} scene={scene} action={step?.action} missed={missed} />
      {!live ? (
        <Scrubber cursor={cursor} playing={playing} last={steps.length - 1} live={!over} />
      ) : hand ? (
        <TurnBar hand={hand} extra={!!view.extra} sets={sets} />
      ) : (
        <WaitingBar info={info} view={view} own={own} />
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
