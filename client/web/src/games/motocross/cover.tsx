// Motocross's picture in the lobby.
import { seatColours } from "../../widgets/seat";

/** The foot and the height of each pine. */
const PINES = [
  [22, 196, 46],
  [48, 200, 34],
  [300, 196, 30],
  [326, 200, 44],
  [352, 198, 36],
  [384, 204, 52],
];

/** The middle and the radius of each puff of dust. */
const DUST = [
  [58, 214, 22],
  [84, 200, 18],
  [106, 190, 13],
  [124, 184, 8],
];

export function Cover() {
  return (
    <svg viewBox="0 0 400 300" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
      <linearGradient id="motocross-sky" x2="0" y2="1">
        <stop stop-color="#4a8ad4" />
        <stop offset="0.7" stop-color="#f6e3bd" />
      </linearGradient>
      <path fill="url(#motocross-sky)" d="M0 0h400v300H0z" />
      <circle cx="296" cy="92" r="26" fill="#fff6da" />
      <path fill="#93aecb" d="M0 170l52-38 40 24 54-34 70 52 60-30 46 22 44-32 34 24v80H0z" />
      <path fill="#7c9c45" d="M0 190q90-22 200 4t200-6v112H0z" />
      {PINES.map(([x = 0, y = 0, height = 0]) => (
        <path
          key={x}
          fill="#35633a"
          d="M0-1l.2.4H.1l.2.35H.16L.36 0h-.72l.2-.25H-.3l.2-.35h-.1z"
          transform={`translate(${x} ${y}) scale(${height})`}
        />
      ))}
      <path fill="#a87a4e" d="M0 250q70-6 118-46l22 2q30 40 80 40t84-30h26q30 26 70 30v54H0z" />
      <path fill="#6f4a2c" d="M0 274q80-6 126-44 36 42 94 42t96-32q36 28 84 32v28H0z" />
      {DUST.map(([x, y, radius]) => (
        <circle key={x} cx={x} cy={y} r={radius} fill="#ecd6b0" opacity="0.6" />
      ))}
      <Jumper seat={1} transform="translate(92 150) rotate(-24) scale(.42)" />
      <Jumper seat={0} transform="translate(212 166) rotate(-13) scale(.92)" />
    </svg>
  );
}

function Jumper({ seat, transform }: { seat: number; transform: string }) {
  const { fill } = seatColours(seat);
  return (
    <g transform={transform} fill="none" stroke-linecap="round" stroke-linejoin="round">
      {[-44, 44].map((x) => (
        <g key={x} stroke="#26221f">
          <circle cx={x} r="18" stroke-width="6" />
          <circle cx={x} r="21" stroke-width="3" stroke-dasharray="3 3.6" stroke-linecap="butt" />
          <circle cx={x} r="14" stroke="#c9cdd2" stroke-width="1.5" />
        </g>
      ))}
      <path stroke="#c9cdd2" stroke-width="4" d="M-44 0l34-8M44 0L33-22M-52-31l24 8" />
      <path stroke="#d9a640" stroke-width="5" d="M33-22L22-45" />
      <path fill="#4a4e54" d="M-12-2h22l8-10-2-16h-34z" />
      <path fill="#f1f0ea" d="M-46-37l36 3-6 14-16-3z" />
      <path
        fill={fill}
        d="M-68-45l34 5 2 6-20-3zM-10-35l28-7 10 6-14 16zM24-36q18-6 36 6-18-4-33-1z"
      />
      <path stroke="#24262c" stroke-width="4" d="M-36-39l28 1 16-3M22-45l-3-7" />
      <path stroke="#24262c" stroke-width="11" d="M-20-58L0-38" />
      <path stroke="#f1f0ea" stroke-width="8" d="M-1-33l-7 22h8" />
      <path stroke={fill} stroke-width="15" d="M-18-61L2-76" />
      <path stroke={fill} stroke-width="7" d="M2-74l3 13 13 7" />
      <circle cx="13" cy="-87" r="9.5" fill="#f1f0ea" />
      <path stroke={fill} stroke-width="3" d="M8-95l20 1" />
      <path stroke="#24262c" stroke-width="4" d="M15-88h6" />
      <path stroke="#f1f0ea" stroke-width="5" d="M15-81l8 1" />
    </g>
  );
}
