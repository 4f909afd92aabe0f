// Calls the HTTP API's paths for people's own tracks and maps.
import type {
  Digest,
  ImportReport,
  SavedScenery,
  SaveScenery,
  SceneryList,
} from "../generated/protocol";
import { request } from "./api";
import { Refusal } from "./refusal";

/** An import that the server has no room for just now is sent again, if the wait is short. */
const [ATTEMPTS, LONGEST_WAIT_MS] = [3, 3000];

function bearing(token: string | null): Record<string, string> {
  return token ? { Authorization: `Bearer ${token}` } : {};
}

export async function fetchSceneries(game: string, token: string | null): Promise<SceneryList> {
  return (await request(`sceneries/${game}`, {}, { headers: bearing(token) })).json();
}

/** It has no time limit but the server's. */
export async function importScenery(
  game: string,
  body: FormData,
  token: string | null,
  signal: AbortSignal,
): Promise<ImportReport> {
  const init = { method: "POST", headers: bearing(token), body, signal };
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

export async function saveScenery(
  game: string,
  hash: Digest,
  saving: SaveScenery,
  token: string | null,
): Promise<SavedScenery> {
  const headers = { ...bearing(token), "Content-Type": "application/json" };
  const init = { method: "PUT", headers, body: JSON.stringify(saving) };
  return (await request(`sceneries/${game}/${hash}`, {}, init)).json();
}

export async function deleteScenery(game: string, hash: Digest, token: string | null) {
  await request(`sceneries/${game}/${hash}`, {}, { method: "DELETE", headers: bearing(token) });
}
