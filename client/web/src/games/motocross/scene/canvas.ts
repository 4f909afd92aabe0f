// Paints textures on a canvas.
import { CanvasTexture, SRGBColorSpace } from "three";
import type { Pen } from "../../../widgets/canvas";

export function painted(width: number, height: number, paint: (pen: Pen) => void): CanvasTexture {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (pen) paint(pen);
  const texture = new CanvasTexture(canvas);
  texture.colorSpace = SRGBColorSpace;
  return texture;
}

/** Writes `text` centred on a point, in the slanted capitals of every sign on the track. */
export function letter(pen: Pen, text: string, [x, y]: number[], size: number, ink: string): void {
  pen.font = `italic 900 ${size}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = ink;
  pen.fillText(text, x ?? 0, (y ?? 0) + size * 0.05, pen.canvas.width * 0.9);
}

/** A patch that fades from `colour`, as `r g b`, in its middle to nothing at its edge. */
export function smudge(colour: string): CanvasTexture {
  return painted(64, 64, (pen) => {
    const fade = pen.createRadialGradient(32, 32, 0, 32, 32, 32);
    fade.addColorStop(0, `rgb(${colour})`);
    fade.addColorStop(0.45, `rgb(${colour} / 0.55)`);
    fade.addColorStop(1, `rgb(${colour} / 0)`);
    pen.fillStyle = fade;
    pen.fillRect(0, 0, 64, 64);
  });
}
