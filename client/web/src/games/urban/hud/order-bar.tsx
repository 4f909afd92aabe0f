// The player's orders as buttons, each with its key.
import type { Signal } from "@preact/signals";
import type { Role, View } from "../../../generated/urban";
import { keyLabel } from "../../../widgets/key-labels";
import { useShortcuts } from "../../../widgets/shortcuts";
import { ORDER_KEYS } from "../keys";
import type { SquadController, Stance } from "../squad-controller";

const STANCES: [string, ...Stance[]][] = [
  ["Follow me", "follow"],
  ["Hold", "hold"],
  ["Go there", "sending", "sent"],
  ["Charge", "charge"],
];

interface Order {
  label: string;
  /** The code of its key. */
  key: string;
  pressed?: boolean;
  disabled?: boolean;
  give(): void;
}

function toggle(label: string, key: string, state: Signal<boolean>): Order {
  const give = () => {
    state.value = !state.value;
  };
  return { label, key, pressed: state.value, give };
}

interface Props {
  controller: SquadController;
  view: View;
  role: Role;
}

export function OrderBar({ controller, view: { sheet }, role }: Props) {
  const { stance, running, speaking } = controller;
  const squad = STANCES.map(([label, first = "follow", ...rest], index) => ({
    label,
    key: `Digit${index + 1}`,
    pressed: [first, ...rest].includes(stance.value),
    give: () => controller.order(first),
  }));
  const own: Order[] = [
    { label: "Attack", key: ORDER_KEYS.attack, give: () => controller.strike() },
    { label: "Wave", key: ORDER_KEYS.wave, give: () => controller.pulse("wave") },
    {
      label: "Drink",
      key: ORDER_KEYS.drink,
      disabled: !sheet?.potions,
      give: () => controller.pulse("drink"),
    },
  ];
  const orders: Order[] = [
    toggle("Run", ORDER_KEYS.run, running),
    ...(role.part === "leader" ? [toggle("Speak", ORDER_KEYS.speak, speaking)] : []),
    ...(role.squad > 1 ? squad : own.slice(0, sheet ? 3 : 1)),
  ];
  useShortcuts((pressed) => {
    // The number pad's digits come as what they type.
    const order = orders.find(({ key }) => key === pressed || key === `Digit${pressed}`);
    if (!order?.disabled) order?.give();
    return order !== undefined;
  });
  return (
    <div class="city-orders" role="toolbar" aria-label="Orders">
      {orders.map(({ label, key, pressed, disabled, give }) => (
        <button
          key={key}
          type="button"
          aria-pressed={pressed}
          aria-keyshortcuts={keyLabel(key)}
          disabled={disabled}
          onClick={give}
        >
          <span aria-hidden="true">
            <kbd>{keyLabel(key)}</kbd>
          </span>
          {label}
        </button>
      ))}
    </div>
  );
}
