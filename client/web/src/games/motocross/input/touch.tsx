// A stick for the left thumb and two pedals for the right. Only a touch screen shows them.
import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { clamp } from "../../../maths";
import { Icon } from "../../../widgets/icon";
import { NO_INPUT, type RiderInput, stick } from "./rider-input";

export function TouchControls({ input }: { input: Signal<RiderInput> }) {
  const change = (some: Partial<RiderInput>) => {
    input.value = { ...input.value, ...some };
  };
  useEffect(() => () => change(NO_INPUT), [input]);
  const { steer, lean, throttle, brake } = input.value;
  const push = (at: Touch | null) =>
    change({ steer: stick(at?.x ?? 0, 0.06), lean: stick(-(at?.y ?? 0), 0.5) });
  return (
    <div class="touch">
      <Pad name="stick" held={steer !== 0} touched={push}>
        <Icon name="previous" />
        <i style={{ translate: `${steer * 100}% ${lean * -50}%` }} />
        <Icon name="next" />
      </Pad>
      <Pad name="brake" held={brake > 0} touched={(at) => change({ brake: at ? 1 : 0 })}>
        Brake
      </Pad>
      <Pad name="gas" held={throttle > 0} touched={(at) => change({ throttle: at ? 1 : 0 })}>
        Gas
      </Pad>
    </div>
  );
}

/** From -1 to 1, across and down. */
interface Touch {
  x: number;
  y: number;
}

interface Props {
  name: string;
  held: boolean;
  touched(at: Touch | null): void;
  children: ComponentChildren;
}

function Pad({ name, held, touched, children }: Props) {
  const follow = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent) => {
    const pad = currentTarget as HTMLElement;
    if (!pad.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = pad.getBoundingClientRect();
    const axis = (share: number) => clamp((share - 0.5) * 2.4, -1, 1);
    touched({ x: axis((clientX - left) / width), y: axis((clientY - top) / height) });
  };
  return (
    <div
      class={`pad ${name}`}
      data-held={held}
      aria-hidden="true"
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        follow(event);
      }}
      onPointerMove={follow}
      onLostPointerCapture={() => touched(null)}
      onContextMenu={(event) => event.preventDefault()}
    >
      {children}
    </div>
  );
}
