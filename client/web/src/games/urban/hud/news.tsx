// Shows the latest events for a few seconds.
import { useRef } from "preact/hooks";
import type { Entry, MatchInfo, Player, Seat } from "../../../generated/protocol";
import type { Event, View } from "../../../generated/urban";
import { PlayerName } from "../../../widgets/player-name";
import { useNow } from "../../../widgets/ticker";
import type { City } from "../city";
import { roleOf } from "../figures";

const [SHOWN_MS, SHOWN] = [5000, 4];
const FINDS = {
  food: "food",
  potion: "a potion",
  key: "a key",
  coin: "a coin",
  treasure: "treasure",
};

interface Props {
  info: MatchInfo;
  view: View;
  city: City;
  entries: Entry<unknown>[];
}

/** Players stand apart from the words around them, so that each name is shown with its mark. */
type Wording = string | (string | Player)[];

function wording(event: Event, { info, view, city }: Props): Wording | null {
  const name = (seat: Seat) => info.seats.find((it) => it.seat === seat)?.player ?? "someone";
  const role = (seat: Seat) => roleOf(view.scenario, seat).name;
  if (event === "over") return null;
  if ("found" in event) return `You picked up ${FINDS[event.found.item]}`;
  if ("drank" in event) return "You drank a potion";
  if ("unlocked" in event) return "Your key opened the door";
  if ("arrived" in event) return `One of ${role(event.arrived.seat)} is home`;
  if ("downed" in event) return `${role(event.downed.by)} downed one of ${role(event.downed.seat)}`;
  if ("discovered" in event)
    return `You discovered ${city.details.districts[event.discovered.district]?.name}`;
  if ("beaten" in event) {
    const { seat, by } = event.beaten;
    return seat === view.seat ? [name(by), " downed you"] : ["You downed ", name(seat)];
  }
  if (!("greeted" in event)) return null;
  const { seat, waved, heard_by } = event.greeted;
  if (seat === view.seat) return heard_by.length === 0 ? "Nobody is near enough to notice" : null;
  return waved ? [name(seat), " waves"] : null;
}

export function News(props: Props) {
  const nowMs = useNow();
  const told = useRef({
    upto: props.entries.at(-1)?.seq ?? 0,
    lines: [] as { seq: number; text: Wording; atMs: number }[],
  });
  for (const { seq, body } of props.entries.slice(
    props.entries.findLastIndex((it) => it.seq <= told.current.upto) + 1,
  )) {
    const text =
      typeof body === "object" && "happened" in body && wording(body.happened as Event, props);
    const others = told.current.lines
      .filter((line) => JSON.stringify(line.text) !== JSON.stringify(text))
      .slice(1 - SHOWN);
    told.current = {
      upto: seq,
      lines: text ? [...others, { seq, text, atMs: nowMs }] : told.current.lines,
    };
  }
  return (
    <ul class="city-news" aria-label="News" aria-live="polite">
      {told.current.lines.map(
        ({ seq, text, atMs }) =>
          nowMs - atMs < SHOWN_MS && (
            <li key={seq}>
              {[text]
                .flat()
                .map((part, index) =>
                  typeof part === "string" ? (
                    <bdi key={index}>{part}</bdi>
                  ) : (
                    <PlayerName inline key={index} player={part} />
                  ),
                )}
            </li>
          ),
      )}
    </ul>
  );
}
