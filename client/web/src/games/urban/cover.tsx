// The picture of Urban agents in the lobby.

const ROOFS = ["#c47c5c", "#b5684e", "#d29468", "#8e8c94", "#bf8a62"];

/** The corner of each block, and how many houses it has each way. */
const BLOCKS = [
  [-40, -30, 4, 3],
  [104, -30, 4, 3],
  [248, -30, 6, 3],
  [-40, 86, 4, 3],
  [248, 86, 6, 3],
  [-40, 202, 4, 4],
] as const;
const HOUSE = 28;

function Block({ block: [left, top, wide, high] }: { block: (typeof BLOCKS)[number] }) {
  const houses = Array.from(
    { length: wide * high },
    (_, at) => [at % wide, Math.floor(at / wide)] as const,
  );
  const edge = houses.filter(([x, y]) => x % (wide - 1) === 0 || y % (high - 1) === 0);
  return (
    <g transform={`translate(${left} ${top})`}>
      <rect x="-6" y="-6" width={wide * HOUSE + 12} height={high * HOUSE + 12} fill="#f0e9d9" />
      <rect x="3" y="3" width={wide * HOUSE} height={high * HOUSE} fill="#0003" />
      <rect width={wide * HOUSE} height={high * HOUSE} fill="#9dba7e" />
      {edge.map(([x, y]) => (
        <g key={`${x} ${y}`} transform={`translate(${x * HOUSE} ${y * HOUSE})`}>
          <path
            d="M0 0h28v28H0z"
            fill={ROOFS[(x * 3 + y * 2 + wide) % ROOFS.length]}
            stroke="#0003"
          />
          <path d="M0 28l9-14h10l9-14v28z" fill="#0002" />
        </g>
      ))}
    </g>
  );
}

function Dots({ at, fill, r }: { at: number[]; fill: string; r: number }) {
  const d = at.map((value, index) => (index % 2 ? `${value}h0` : `M${value} `)).join("");
  return (
    <g stroke-linecap="round">
      {r > 3 && <path d={d} stroke="#fff" stroke-width={2 * r + 3} />}
      <path d={d} stroke={fill} stroke-width={2 * r} />
    </g>
  );
}

export function Cover() {
  return (
    <svg viewBox="0 0 400 300" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
      <g transform="rotate(-9 200 150)">
        <path fill="#bab6b0" d="M-60-60h520v420H-60z" />
        {BLOCKS.map((block) => (
          <Block key={String(block)} block={block} />
        ))}
        <path fill="#eadaba" d="M98 80h124v96H98z" />
        <circle cx="160" cy="122" r="14" fill="#7eb2cc" stroke="#f6efe0" stroke-width="4" />
        <path fill="#aec98d" d="M98 196h360v160H98z" />
        <path fill="none" stroke="#7eb2cc" stroke-width="30" d="M120 340q60-70 150-72t190-40" />
        <path stroke="#cdb48e" stroke-width="20" d="M232 196v150" />
        <path
          stroke="#6f9c62"
          stroke-width="22"
          stroke-linecap="round"
          d="M122 218h0M146 240h0M186 216h0M116 262h0M280 220h0M330 214h0"
        />
        <Dots
          fill="#5d5568"
          r={2.2}
          at={[
            120, 96, 196, 100, 204, 140, 132, 150, 180, 90, 86, 60, 90, 130, 150, 70, 230, 150, 300,
            186, 40, 186, 234, 240, 236, 30,
          ]}
        />
        <path
          fill="none"
          stroke="#1f6fd0"
          stroke-width="2.5"
          stroke-dasharray="1 7"
          stroke-linecap="round"
          d="M150 162l82-42V72h60"
        />
        <circle cx="300" cy="70" r="17" fill="#1f6fd033" stroke="#1f6fd0" stroke-width="2.5" />
        <Dots fill="#1f6fd0" r={5} at={[146, 164, 132, 168, 138, 182, 120, 180]} />
        <Dots fill="#1f9d55" r={5} at={[176, 158, 160, 184]} />
        <Dots fill="#d7372f" r={5} at={[284, 184, 298, 190, 234, 16]} />
      </g>
    </svg>
  );
}
