// Lays the objective, minimap, news and orders over the city.
import { useState } from "preact/hooks";
import type { RegionInfo } from "../../../generated/protocol";
import { TICK_MS } from "../../../generated/urban";
import type { WatchSupervisor } from "../../../state/watch";
import { useShortcuts } from "../../../widgets/shortcuts";
import { useNow } from "../../../widgets/ticker";
import { Absence } from "../absence";
import { missionOf, openOf, roleOf } from "../figures";
import { GOALS } from "../goal";
import { walkingLabel } from "../keys";
import type { CityRenderer, Situation } from "../renderer";
import { Brief } from "./brief";
import { Minimap } from "./minimap";
import { News } from "./news";
import { OrderBar } from "./order-bar";
import { Regions } from "./regions";

const ZOOM = 1.6;
/** The goal is shown before the start, and then until the player moves or this time has passed. */
const GOAL_MS = 20_000;
const PRESS = matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";

interface Props {
  renderer: CityRenderer;
  situation: Situation;
  /** `null` in a replay. */
  supervisor: WatchSupervisor | null;
  regions(): Promise<RegionInfo[]>;
}

/** What the player most needs to know just now. */
function call(
  { renderer: { moment }, situation: { view, controller }, supervisor }: Props,
  nowMs: number,
) {
  const [{ starts, layout }, mission] = [view.progress, missionOf(view.scenario)];
  if (!supervisor) return null;
  if (supervisor.refusal.value || supervisor.isSilent(nowMs))
    return supervisor.refusal.value ?? "Waiting for the server…";
  if (starts === null || !moment) return layout && "Waiting for every squad to be ready…";
  const leftS = ((starts - moment.tick) * TICK_MS) / 1000;
  if (!controller) {
    return (
      mission?.fog && "Under fog, spectators see only the citizens. The replay will show the squads"
    );
  }
  if (leftS > 0) return `Starting in ${Math.ceil(leftS)}`;
  if (view.sheet?.away) return "You are away, and safe indoors";
  if (!moment.leader)
    return layout
      ? "None of your squad is left in the streets"
      : "You are down, and will be back in a moment";
  if (moment.scripted) return "A link is slow, so the server plays this fight out";
  if (controller.stance.value === "sending") return `${PRESS} where the squad should go`;
  const keys = PRESS === "Click" ? `, or walk with ${walkingLabel()}` : "";
  return !controller.hasMoved && `${PRESS} where to go${keys}`;
}

export function Overlay(props: Props) {
  const { renderer, situation } = props;
  const [{ city, camera, moment }, { info, view, controller, entries }] = [renderer, situation];
  const nowMs = useNow();
  const [message, [openedMs]] = [call(props, nowMs), useState(nowMs)];
  const role = controller && view.seat !== null ? roleOf(view.scenario, view.seat) : null;
  const hasStarted = (moment?.tick ?? 0) >= (view.progress.starts ?? Infinity);
  const needsGoal = !hasStarted || (!controller?.hasMoved && nowMs - openedMs < GOAL_MS);
  const [charted, setCharted] = useState(false);
  const isSpectator = props.supervisor !== null && !controller;
  useShortcuts((key) => {
    const factor = { "+": ZOOM, "=": ZOOM, "-": 1 / ZOOM }[key];
    if (factor) camera.zoom(factor);
    const chat = key === "enter" ? document.querySelector<HTMLElement>(".chat input") : null;
    // The shortcut takes the focus away from whatever had it.
    if (chat) setTimeout(() => chat.focus());
    return factor !== undefined || chat !== null;
  });
  return (
    <>
      {charted && isSpectator ? (
        <Regions renderer={renderer} info={info} ask={props.regions} />
      ) : (
        <Brief view={view} city={city} moment={moment} />
      )}
      <div class="city-corner">
        <Minimap renderer={renderer} situation={situation} />
        <div>
          {isSpectator && (
            <button type="button" aria-pressed={charted} onClick={() => setCharted(!charted)}>
              Regions
            </button>
          )}
          <button type="button" aria-label="Zoom out" onClick={() => camera.zoom(1 / ZOOM)}>
            −
          </button>
          <button type="button" aria-label="Zoom in" onClick={() => camera.zoom(ZOOM)}>
            +
          </button>
        </div>
      </div>
      <div class="city-foot">
        <News info={info} view={view} city={city} entries={entries} />
        {openOf(view.scenario) && <Absence info={info} view={view} entries={entries} />}
        {role && needsGoal && (
          <section class="city-goal" aria-label="Goal">
            <h2>
              {view.sheet ? "Welcome to " : "Your squad: "}
              <bdi>{view.sheet ? city.details.name : role.name}</bdi>
            </h2>
            <p>{GOALS[role.part]}</p>
          </section>
        )}
        {message && (
          <p class="city-call" role="status">
            {message}
          </p>
        )}
        {controller && role && <OrderBar controller={controller} view={view} role={role} />}
      </div>
      {city.details.credit && <Credit text={city.details.credit} />}
    </>
  );
}

function Credit({ text }: { text: string }) {
  return text.includes("OpenStreetMap") ? (
    <a
      class="city-credit"
      href="https://www.openstreetmap.org/copyright"
      target="_blank"
      rel="noreferrer"
    >
      {text}
    </a>
  ) : (
    <bdi class="city-credit">{text}</bdi>
  );
}
