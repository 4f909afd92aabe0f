// Lays the instruments, tools and touch controls over the race.
import type { MatchInfo } from "../../../generated/protocol";
import { awaited } from "../../../state/overview";
import { Icon, IconButton } from "../../../widgets/icon";
import { plainName } from "../../../widgets/player-name";
import { SeatName } from "../../../widgets/seat";
import { useShortcuts } from "../../../widgets/shortcuts";
import type { Call } from "../calls";
import type { Director } from "../director";
import { fallbackNotice, isLight, setGraphics } from "../graphics";
import { KeyHints } from "../help";
import { SHORTCUTS } from "../input/keyboard";
import { TouchControls } from "../input/touch";
import type { Live } from "../live";
import { raceMs } from "../timing";
import { Instruments } from "./instruments";
import { NetcodePanel } from "./netcode-panel";
import { PadNotice } from "./pad-notice";
import { useBriefly } from "./use-briefly";

/** How far into the race the keys are still named. */
const HINTS_MS = 6000;
const FALLBACK_SHOWN_MS = 6000;

interface Props {
  info: MatchInfo;
  director: Director;
  /** `null` once the race is over. */
  live: Live | null;
  riding: boolean;
}

export function Overlay(props: Props) {
  const { director, live, riding } = props;
  const ride = live?.ride.value;
  const toggleNetcode = () => {
    if (live) live.showNetcode.value = !live.showNetcode.value;
  };
  useShortcuts((key) => {
    const turn = riding ? undefined : () => director.turn(1);
    const action = {
      [SHORTCUTS.fullScreen]: toggleFullScreen,
      [SHORTCUTS.netcode]: toggleNetcode,
      [SHORTCUTS.camera]: turn,
    }[key];
    action?.();
    return action !== undefined;
  });
  return (
    <>
      <Changing {...props} />
      {ride?.netcode && <NetcodePanel {...ride} netcode={ride.netcode} />}
      <div class="tools">
        {document.fullscreenEnabled && (
          <IconButton icon="fit" label="Full screen" onClick={toggleFullScreen} />
        )}
        <button
          type="button"
          aria-pressed={!isLight.value}
          title={fallbackNotice.value ?? "Switch between the 3D view and the light view"}
          onClick={() => setGraphics(isLight.value ? "3d" : "light")}
        >
          3D
        </button>
        {live && (
          <button
            type="button"
            aria-label="Netcode"
            aria-pressed={live.showNetcode.value}
            onClick={toggleNetcode}
          >
            <Icon name="network" /> <span class="wordy">Netcode</span>
          </button>
        )}
      </div>
      {live && riding && <PadNotice text={live.devices.gamepads.notice.value} />}
      {live && riding && <TouchControls input={live.devices.touch} />}
    </>
  );
}

/** The part that is rendered many times a second. */
function Changing({ info, director, live, riding }: Props) {
  const situation = director.situation.value;
  const { board, moment, subject } = situation;
  const notice = useBriefly(fallbackNotice.value, FALLBACK_SHOWN_MS);
  const early = moment && (raceMs(board, moment.tick) ?? 0) < HINTS_MS;
  return (
    <>
      <Instruments
        situation={situation}
        notice={notice}
        interruption={live && interruption(info, live)}
      />
      {riding && early && <KeyHints />}
      {!riding && moment && board.riders.length > 1 && (
        <div class="watching">
          <IconButton icon="previous" label="The rider ahead" onClick={() => director.turn(-1)} />
          <SeatName info={info} seat={subject} />
          <IconButton icon="next" label="The rider behind" onClick={() => director.turn(1)} />
        </div>
      )}
    </>
  );
}

function interruption(info: MatchInfo, live: Live): Call | null {
  const [absent] = awaited(info);
  if (absent)
    return {
      text: "Not yet",
      detail: `${plainName(absent.player)} has yet to come`,
      tone: "plain",
    };
  if (!live.supervisor.isSilent(performance.now())) return null;
  const detail = live.supervisor.refusal.value ?? "Waiting for the server";
  return { text: info.paused === null ? "No signal" : "Paused", detail, tone: "plain" };
}

function toggleFullScreen(): void {
  if (document.fullscreenElement) document.exitFullscreen();
  else
    document
      .querySelector(".stage")
      ?.requestFullscreen?.()
      .catch(() => {});
}
