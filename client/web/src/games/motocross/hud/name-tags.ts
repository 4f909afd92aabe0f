// Puts names over the riders. They move with every frame, so Preact is left out of it.
import type { Occupant } from "../../../generated/protocol";
import { seatColours } from "../../../widgets/seat";
import type { Renderer, Shot } from "../renderer";

const SIGHT_M = 70;
const OVERHEAD_M = 2.15;
/** More than the nearest few would hide the track. */
const MOST = 5;

export class NameTags {
  private readonly tags: HTMLElement[] = [];

  constructor(
    private readonly layer: HTMLElement,
    seats: Occupant[],
  ) {
    for (const { seat, player } of seats) {
      const tag = document.createElement("div");
      const { fill, ink } = seatColours(seat);
      tag.append(part("span", String(seat + 1)), part("bdi", player.name));
      if (player.kind === "guest") tag.append(part("span", "guest", "tag guest"));
      Object.assign(tag.style, { background: fill, color: ink });
      tag.hidden = true;
      this.tags[seat] = tag;
    }
    layer.replaceChildren(...this.tags);
  }

  place(renderer: Renderer, { moment, subject }: Shot): void {
    const { clientWidth, clientHeight } = this.layer;
    const nearest = [...(moment?.poses ?? [])]
      .flatMap(([seat, { position }]) => {
        const [x, y, z] = position;
        const spot = seat === subject ? null : renderer.locate([x, y, z + OVERHEAD_M]);
        return spot && spot.distanceM < SIGHT_M ? { seat, ...spot } : [];
      })
      .sort((a, b) => a.distanceM - b.distanceM)
      .slice(0, MOST);
    this.tags.forEach((tag, seat) => {
      const spot = nearest.find((it) => it.seat === seat);
      tag.hidden = !spot;
      if (!spot) return;
      tag.style.translate = `${Math.round(spot.x * clientWidth)}px ${Math.round(spot.y * clientHeight)}px`;
      tag.style.zIndex = String(MOST - nearest.indexOf(spot));
    });
  }
}

function part(element: string, textContent: string, className = ""): HTMLElement {
  return Object.assign(document.createElement(element), { textContent, className });
}
