// Puts a game's screen amid what every match has: notices, result, chat and resigning.

import type { ComponentChildren } from "preact";
import type { ScreenProps } from "../catalogue/game";
import { findGame } from "../catalogue/games";
import { joinMatch } from "../lobby/seating";
import { account, connection } from "../state/client";
import { awaited } from "../state/overview";
import { Action } from "../widgets/action";
import { LinkQuality } from "../widgets/link-quality";
import { InviteButton } from "./inviting";
import { Notices } from "./notices";
import { Panels, type Tab } from "./panels";
import { Result, type ResultProps } from "./result";
import { TournamentLink } from "./tournament";

interface Props extends Pick<ScreenProps, "feed">, Omit<ResultProps, "seat"> {
  seats: ComponentChildren;
  /** The game's own panels. The chat is added to them. */
  tabs: Tab[];
  /** Holds the result back while the game is still showing how it came about. */
  suspense?: boolean;

  /** Whether the player's own part is over while others play on, so that nothing is left to resign. */
  finished?: boolean;
  /** The game itself. */
  children: ComponentChildren;
}

export function MatchLayout(props: Props) {
  const { feed, info, seats, tabs, suspense, score, verdict, finished, children } = props;

  const seat = feed.seat.value;
  const running = info.status === "running";
  const inPlay =
    running && !finished && info.seats.some((it) => it.seat === seat && it.retired === null);
  const resign = () => seat !== null && connection.ask({ resign: { match_id: info.id, seat } });
  const isHeld = awaited(info).some((it) => it.seat !== seat);
  const question = info.open ? "Leave, and give up your score?" : "Give this match up?";
  const abort = () => connection.ask({ abort: { match_id: info.id } });
  return (
    <main class="match">
      <div class="match-seats">
        {running && info.open && seat === null && !findGame(info.game)?.botsOnly && (
          <div class="banner">
            You are watching.
            <Action class="small primary" run={() => joinMatch(info.id, info.code ?? feed.code)}>
              Join
            </Action>
          </div>
        )}
        {running && feed.displaced.value && (
          <div class="banner trouble" role="alert">
            Another tab or device has taken the controls.
            <Action class="small primary" run={() => feed.followAgain()}>
              Play here
            </Action>
          </div>
        )}
        {seats}
        <Notices info={info} />
        {info.status === "aborted" && info.tournament && (
          <div class="buttons">
            <TournamentLink info={info} />
          </div>
        )}
        {inPlay && isHeld && !info.tournament && (
          <div class="buttons">
            <Action class="small" question="Call this match off, with no result?" run={abort}>
              Call off
            </Action>
          </div>
        )}
      </div>
      <div class="stage">{children}</div>
      <aside class="match-side">
        {info.status === "finished" && !suspense && (
          <Result
            info={info}
            seat={seat}
            score={score}
            verdict={verdict}
            explanation={props.explanation}
          />
        )}
        <Panels feed={feed} tabs={tabs} chatty={running && info.open} />
        <footer>
          <LinkQuality />
          {running && <TournamentLink info={info} />}
          {running && account.admin.value && (
            <Action class="small" question="End this match without a result?" run={abort}>
              Abort
            </Action>
          )}
          {inPlay && info.open && <InviteButton info={info} />}
          {inPlay && !isHeld && (
            <Action class="small" question={question} run={resign}>
              {info.open ? "Leave" : "Resign"}
            </Action>
          )}
        </footer>
      </aside>
    </main>
  );
}
