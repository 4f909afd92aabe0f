// A heat map of where things were done in the latest public matches, over the map's axial lines.
import { useEffect, useRef, useState } from "preact/hooks";
import type { AxialMap, Game, MapPicture } from "../catalogue/game";
import type { Digest, Insights, Places } from "../generated/protocol";
import { sum } from "../maths";
import { fetchPlaces, fetchScenery } from "../net/api";
import { createCanvas, disc, outline } from "../widgets/canvas";
import { count, spelled } from "../widgets/format";
import { Loaded, useLoading } from "../widgets/loading";
import { colourAt, drawLines, type Measure, type Ramp } from "./axial";
import { SERVICES_SHOWN, Services } from "./services";
import { RampKey, StreetsFit, StreetsKey } from "./streets";

const REFRESH_MS = 15_000;
/** From cold to hot. */
const RAMP: Ramp = [
  [255, 214, 64],
  [244, 120, 32],
  [196, 24, 48],
  [84, 8, 72],
];
/** The same over axial lines, in colours that they do not have. */
const VIOLET: Ramp = [
  [214, 130, 240],
  [150, 40, 190],
  [40, 0, 60],
];
const BLUR = [1, 4, 6, 4, 1];

type Maps = NonNullable<Game["maps"]>;

/** A pixel for each cell, the north at the top. The hottest is 1, and the scale is a square root. */
function heat(
  { cell_m, cells }: Places,
  action: string,
  [wide, high]: MapPicture["extentM"],
  ramp: Ramp,
): ImageData {
  const [width, height] = [Math.ceil(wide / cell_m) + 1, Math.ceil(high / cell_m) + 1];
  const sums = new Float32Array(width * height);
  for (const [name, x, y, times] of cells) {
    if (action !== "" && name !== action) continue;
    BLUR.forEach((across, column) => {
      BLUR.forEach((down, row) => {
        const [left, top] = [x + column - 2, height - 1 - y + row - 2];
        const at = top * width + left;
        if (left >= 0 && left < width && top >= 0 && top < height)
          sums[at] = (sums[at] ?? 0) + times * across * down;
      });
    });
  }
  const [image, most] = [new ImageData(width, height), sums.reduce((a, b) => Math.max(a, b), 1)];
  sums.forEach((sum, at) => {
    const level = Math.sqrt(sum / most);
    image.data.set([...colourAt(ramp, level), 235 * Math.min(level * 5, 1)], 4 * at);
  });
  return image;
}

/** Marks the busiest services with their places in the list. `scale` is pixels for a metre. */
function number(pen: CanvasRenderingContext2D, { services }: Places, scale: number): void {
  const radius = Math.max(pen.canvas.width, pen.canvas.height) / 85;
  pen.font = `700 ${1.2 * radius}px sans-serif`;
  [pen.textAlign, pen.textBaseline] = ["center", "middle"];
  for (const [index, { at }] of [...services.slice(0, SERVICES_SHOWN).entries()].reverse()) {
    const [x, y] = [at[0] * scale, pen.canvas.height - at[1] * scale];
    disc(pen, [x, y], radius, "#1d4f8c");
    outline(pen, "#fff", radius / 7);
    pen.fillStyle = "#fff";
    pen.fillText(String(index + 1), x, y);
  }
}

interface HeatMapProps {
  plan: MapPicture;
  places: Places;
  action: string;
  /** Its lines are drawn if there is a measure too. */
  axial: AxialMap | undefined;
  measure: Measure | "";
}

function HeatMap({ plan, places, action, axial, measure }: HeatMapProps) {
  const [canvas, { width, height }] = [useRef<HTMLCanvasElement>(null), plan.picture];
  useEffect(() => {
    const image = heat(places, action, plan.extentM, axial && measure ? VIOLET : RAMP);
    const cell = (places.cell_m * width) / plan.extentM[0];
    const layer = createCanvas(image.width, image.height);
    layer.putImageData(image, 0, 0);
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    pen.filter = "grayscale(0.75)";
    pen.drawImage(plan.picture, 0, 0);
    pen.filter = "none";
    pen.fillStyle = "#fffdf966";
    pen.fillRect(0, 0, width, height);
    if (axial && measure) drawLines(pen, axial.lines, measure, width / plan.extentM[0]);
    const top = height - (image.height - 0.5) * cell;
    pen.drawImage(layer.canvas, -cell / 2, top, image.width * cell, image.height * cell);
    number(pen, places, width / plan.extentM[0]);
  }, [plan, places, action, axial, measure]);
  return (
    <canvas
      class="heat-map"
      ref={canvas}
      width={width}
      height={height}
      role="img"
      aria-label="A heat map of the actions"
    />
  );
}

function OnScenery({ game, maps, scenery }: { game: string; maps: Maps; scenery: Digest }) {
  const [action, setAction] = useState("");
  const plan = useLoading(async () => maps.draw(await fetchScenery(scenery)), []);
  const places = useLoading(() => fetchPlaces(game, scenery), [], REFRESH_MS);
  const [measure, setMeasure] = useState<Measure | "">("integration");
  const { value: axial, problem } = useLoading(async () => maps.axial?.(scenery), []);
  const totals = new Map<string, number>();
  for (const [name, , , times] of places.value?.cells ?? [])
    totals.set(name, (totals.get(name) ?? 0) + times);
  const all = sum([...totals.values()]);
  return (
    <>
      <div class="heat-key">
        <select
          aria-label="Action"
          value={action}
          onChange={(event) => setAction(event.currentTarget.value)}
        >
          <option value="">All ({count(all, "action")})</option>
          {[...totals].map(([name, times]) => (
            <option key={name} value={name}>
              {spelled(name)} ({times})
            </option>
          ))}
        </select>
        <RampKey ramp={axial && measure ? VIOLET : RAMP} low="few" high="most" />
      </div>
      {axial && <StreetsKey measure={measure} choose={setMeasure} />}
      {problem && <p class="quiet">The streets are not coloured. {problem}</p>}
      <Loaded from={plan}>
        {(drawn) => (
          <Loaded from={places}>
            {(found) => (
              <>
                <HeatMap
                  plan={drawn}
                  places={found}
                  action={action}
                  axial={axial}
                  measure={measure}
                />
                {axial && measure && (
                  <StreetsFit axial={axial} measure={measure} places={found} action={action} />
                )}
                <Services services={found.services} />
              </>
            )}
          </Loaded>
        )}
      </Loaded>
    </>
  );
}

export function PlacesCard({
  game,
  maps,
  sceneries,
}: { game: string; maps: Maps } & Pick<Insights, "sceneries">) {
  const [chosen, choose] = useState(sceneries[0]?.[0] ?? "");
  return (
    <section class="card" aria-label="Where it happens">
      <div class="card-head">
        <h2>Where it happens</h2>
        <select
          aria-label="Map"
          value={chosen}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {sceneries.map(([hash, options]) => (
            <option key={hash} value={hash}>
              {maps.title(options)}
            </option>
          ))}
        </select>
      </div>
      <OnScenery key={chosen} game={game} maps={maps} scenery={chosen} />
    </section>
  );
}
