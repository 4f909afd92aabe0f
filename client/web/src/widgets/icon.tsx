// The icons, and a button that shows one.

const ICONS = {
  bracket: "M3 4h6v6H3M3 14h6v6H3M9 7h6v10H9M15 12h6",
  chart: "M5 20V11M12 20V4M19 20v-6",
  clock: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M12 7v5l3 3",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H4v2l3 3M17 6h3v2l-3 3M12 15v5M8 20h8",
  people:
    "M6 8a3 3 0 1 0 6 0 3 3 0 1 0-6 0M3 20a6 6 0 0 1 12 0M15 5a3 3 0 0 1 0 6M18 15a6 6 0 0 1 3 5",
  close: "M6 6l12 12M18 6L6 18",
  first: "M6 5v14M18 5l-8 7 8 7",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  last: "M18 5v14M6 5l8 7-8 7",
  letter: "M3 6h18v13H3zM3 7l9 7 9-7",
  minus: "M5 12h14",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  network: "M3 12h4l3-7 4 14 3-7h4",
  next: "M9 5l8 7-8 7",
  pause: "M8 5v14M16 5v14",
  play: "M7 5l12 7-12 7z",
  plus: "M5 12h14M12 5v14",
  previous: "M15 5l-8 7 8 7",
  rotate: "M19 13a7 7 0 1 1-3-6.7L19 9M19 4v5h-5",
  sun: "M8 12a4 4 0 1 0 8 0 4 4 0 1 0-8 0M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5L19 19M5 19l1.5-1.5M17.5 6.5L19 5",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-2",
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface Props {
  icon: IconName;
  label: string;
  onClick(): void;
}

export function IconButton({ icon, label, onClick }: Props) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
