import type { View } from "../../../generated/urban";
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

interface Props {
  commander: Commander;
  view: View;
  /** Whether the leader has anyone to give orders to. */
  leads: boolean;
}

/** The player's orders as buttons, each with its key. */
export function OrderBar({ commander, view: { sheet }, leads }: Props) {
  const { stance, running } = commander;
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
  const run = () => {
    running.value = !running.value;
  };
  const orders: Order[] = [
    { label: "Run", key: "r", pressed: running.value, give: run },
    ...(leads ? squad : own.slice(0, sheet ? 3 : 1)),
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
