// Lays the objective, minimap, news and orders over the city.
import { useState } from "preact/hooks";
import type { RegionInfo } from "../../../generated/protocol";
import { TICK_MS } from "../../../generated/urban";
import type { WatchSupervisor } from "../../../state/watch";
import { useShortcuts } from "../../../widgets/shortcuts";
import { useNow } from "../../../widgets/ticker";
import { missionOf, roleOf } from "../figures";
import { walkingLabel } from "../keys";
import type { CityRenderer, Situation } from "../renderer";
import { Brief } from "./brief";
import { Minimap } from "./minimap";
import { News } from "./news";
import { OrderBar } from "./order-bar";
import { Regions } from "./regions";

const ZOOM = 1.6;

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
  if (!moment.leader)
    return layout
      ? "None of your squad is left in the streets"
      : "You are down, and will be back in a moment";
  if (controller.stance.value === "sending") return "Click where the squad should go";
  return !controller.hasMoved && `Click where to go, or walk with ${walkingLabel()}`;
}

export function Overlay(props: Props) {
  const { renderer, situation } = props;
  const [{ city, camera, moment }, { info, view, controller, entries }] = [renderer, situation];
  const message = call(props, useNow());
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
        {message && (
          <p class="city-call" role="status">
            {message}
          </p>
        )}
        {controller && view.seat !== null && (
          <OrderBar controller={controller} view={view} role={roleOf(view.scenario, view.seat)} />
        )}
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
