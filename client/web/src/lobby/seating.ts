// Creates, joins and rematches matches. Each action leaves the queue, and ends on the match's page.

import type { Plan } from "../catalogue/game";
import { findGame, hosting } from "../catalogue/games";
import type {
  InvitationStatus,
  MatchId,
  MatchInfo,
  MatchSpec,
  Player,
  Request,
  Seat,
} from "../generated/protocol";
import { loadSceneries, offeredDefault } from "../grounds/offered";
import { fetchMatch } from "../net/api";
import { account, connection, queue } from "../state/client";
import { matchPath, navigate } from "../state/route";

function specOf(plan: Plan): MatchSpec {
  const sizes = findGame(plan.game)?.sizes ?? [];
  const defaults = {
    seats: sizes.includes(2) ? 2 : (sizes[0] ?? 2),
    options: {},
    turn_ms: null,
    private: false,
    seed: null,
    fast: false,
    scenery: null,
  };
  return { ...defaults, ...plan };
}

/** A plan that names no track or map would get the server's default, which the host may have hidden. */
async function onOfferedGround(plan: Plan): Promise<Plan> {
  const game = findGame(plan.game);
  const key = game?.grounds?.option;
  if (!game || !key || plan.scenery || plan.options?.[key] !== undefined) return plan;
  await loadSceneries(game.name);
  const { options, ground } = offeredDefault(game, {
    ...hosting(game.name)?.options,
    ...plan.options,
  });
  if (!ground) return { ...plan, options };
  return { ...plan, options: { ...options, [key]: ground.name }, scenery: ground.scenery };
}

async function prepare(): Promise<void> {
  await account.require();
  await queue.leave();
}

/** For a request that gives the player a seat. */
async function sitBy(request: Request): Promise<MatchId> {
  await prepare();
  const { match_id, code } = await connection.get("created", request);
  navigate(matchPath(match_id, code));
  return match_id;
}

/** Makes a match and takes the seat `own`. `opponents` are asked to take the others, by turns. */
export async function createMatch(plan: Plan, opponents: Player[], own = 0): Promise<void> {
  const spec = specOf(await onOfferedGround(plan));
  if (spec.seats === 2 && own === 0 && opponents[0]) {
    await sitBy({ challenge: { player: opponents[0].id, spec } });
    return;
  }
  await prepare();
  const { match_id, code } = await connection.get("created", { create: spec });
  await connection.ask({ join: { match_id, seat: own, code } });
  try {
    for (let later = 1; later < spec.seats; later++) {
      const opponent = opponents[(later - 1) % opponents.length];
      if (opponent) await invite(match_id, opponent, (own + later) % spec.seats);
    }
  } finally {
    // The waiting room can invite again, or cancel.
    navigate(matchPath(match_id, code));
  }
}

/** Joins the open match that all share who ask for the same plan, and gives it. */
export async function enterMatch(plan: Plan): Promise<MatchInfo> {
  return fetchMatch(await sitBy({ enter: specOf(plan) }), null);
}

export async function invite(id: MatchId, player: Player, seat: Seat | null): Promise<void> {
  await connection.ask({ invite: { match_id: id, player: player.id, seat } });
}

export async function joinMatch(
  id: MatchId,
  code: string | null,
  seat: Seat | null = null,
): Promise<void> {
  await prepare();
  await connection.ask({ join: { match_id: id, seat, code } });
  navigate(matchPath(id, code));
}

export function acceptInvitation({ invitation }: InvitationStatus): Promise<void> {
  return joinMatch(invitation.match_id, invitation.code, invitation.seat);
}

export async function decline({ id }: InvitationStatus): Promise<void> {
  await connection.ask({ decline: { invitation: id } });
}

export async function rematch(id: MatchId): Promise<void> {
  await sitBy({ rematch: { match_id: id } });
}

export async function quickMatch(game: string): Promise<void> {
  await account.require();
  await queue.enter(game);
}
