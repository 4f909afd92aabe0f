import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The program that the environment's `variable` names, or else the first of `names` on the PATH. */
export function findProgram(variable: string, names: string[]): string {
  const candidates = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? candidates.find(existsSync);
  if (!path) throw new Error(`put ${names[0]} on the PATH, or name it in ${variable}`);
  return path;
}

export function findChromium(): string {
  return findProgram("CHROMIUM", ["chromium", "chromium-browser"]);
}
