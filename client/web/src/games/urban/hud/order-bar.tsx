import type { Signal } from "@preact/signals";
import type { Role, View } from "../../../generated/urban";
import { useShortcuts } from "../../../widgets/shortcuts";
import type { Commander, Stance } from "../commander";

const STANCES: [string, ...Stance[]][] = [
  ["Follow me", "follow"],
  ["Hold", "hold"],
  ["Go there", "sending", "sent"],
  ["Charge", "charge"],
];

interface Order {
  label: string;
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
  commander: Commander;
  view: View;
  role: Role;
}

/** The player's orders as buttons, each with its key. */
export function OrderBar({ commander, view: { sheet }, role }: Props) {
  const { stance, running, speaking } = commander;
  const squad = STANCES.map(([label, first = "follow", ...rest], index) => ({
    label,
    key: String(index + 1),
    pressed: [first, ...rest].includes(stance.value),
    give: () => commander.order(first),
  }));
  const own: Order[] = [
    { label: "Attack", key: "f", give: () => commander.strike() },
    { label: "Wave", key: "e", give: () => commander.pulse("wave") },
    { label: "Drink", key: "q", disabled: !sheet?.potions, give: () => commander.pulse("drink") },
  ];
  const orders: Order[] = [
    toggle("Run", "r", running),
    ...(role.part === "leader" ? [toggle("Speak", "e", speaking)] : []),
    ...(role.squad > 1 ? squad : own.slice(0, sheet ? 3 : 1)),
  ];
  useShortcuts((pressed) => {
    const order = orders.find(({ key }) => key === pressed);
    order?.give();
    return order !== undefined;
  });
  return (
    <div class="city-orders" role="toolbar" aria-label="Orders">
      {orders.map(({ label, key, pressed, disabled, give }) => (
        <button
          key={key}
          type="button"
          aria-pressed={pressed}
          aria-keyshortcuts={key}
          aria-label={label}
          disabled={disabled}
          onClick={give}
        >
          <kbd>{key.toUpperCase()}</kbd>
          {label}
        </button>
      ))}
    </div>
  );
}
