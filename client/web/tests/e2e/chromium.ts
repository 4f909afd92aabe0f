import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export function findChromium(): string {
  const candidates = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  const path = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!path) throw new Error("put chromium on the PATH, or name it in CHROMIUM");
  return path;
}
