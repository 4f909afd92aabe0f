// Calls the HTTP API's paths for people's own tracks and maps.
import type {
  Digest,
  ImportReport,
  SavedScenery,
  SaveScenery,
  SceneryList,
} from "../generated/protocol";
import { get, request, send } from "./api";
import { Refusal } from "./refusal";

/** An import that the server has no room for just now is sent again, if the wait is short. */
const [ATTEMPTS, LONGEST_WAIT_MS] = [3, 3000];

export const fetchSceneries = (game: string) => get<SceneryList>(`sceneries/${game}`);

/** It has no time limit but the server's. */
export async function importScenery(
  game: string,
  body: FormData,
  signal: AbortSignal,
): Promise<ImportReport> {
  const init = { method: "POST", body, signal };
  for (let attempt = 1; ; attempt++) {
    try {
      return await (await request(`imports/${game}`, {}, init)).json();
    } catch (error) {
      const waitMs = error instanceof Refusal ? error.retryAfterMs : null;
      if (waitMs === null || waitMs > LONGEST_WAIT_MS || attempt === ATTEMPTS) throw error;
      await new Promise((waited) => setTimeout(waited, waitMs));
    }
  }
}

export const saveScenery = (game: string, hash: Digest, saving: SaveScenery) =>
  send<SavedScenery>("PUT", `sceneries/${game}/${hash}`, saving);

export const deleteScenery = (game: string, hash: Digest) =>
  send("DELETE", `sceneries/${game}/${hash}`);
