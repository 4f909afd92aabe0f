// Creates, joins and rematches matches. Each action ends on the match's page.
import type { Plan } from "../catalogue/game";
import { findGame } from "../catalogue/games";
import type { Letter, MatchId, Player, Seat } from "../generated/protocol";
import { isRefusal } from "../net/refusal";
import { account, connection, inbox, queue } from "../state/client";
import { invitationIn } from "../state/inbox";
import { matchPath, navigate } from "../state/route";
import { isBot } from "../widgets/player-name";
import { announce } from "../widgets/toasts";

/** Makes a match and takes the seat `own`. `opponents` are asked to take the others, by turns. */
export async function createMatch(plan: Plan, opponents: Player[], own = 0): Promise<void> {
  await account.require();
  await queue.leave();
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
  const spec = { ...defaults, ...plan };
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

export async function invite(id: MatchId, player: Player, seat: Seat | null): Promise<void> {
  await connection.ask({ invite: { match_id: id, player: player.id, seat } });
  // A bot answers by sitting down, and a person may take days.
  if (!isBot(player)) announce("The invitation is sent.");
}

export async function joinMatch(
  id: MatchId,
  code: string | null,
  seat: Seat | null = null,
): Promise<void> {
  await account.require();
  await queue.leave();
  await connection.ask({ join: { match_id: id, seat, code } });
  for (const letter of inbox.letters.peek()) {
    if (invitationIn(letter)?.match_id === id) inbox.dismiss(letter);
  }
  navigate(matchPath(id, code));
}

export async function acceptInvitation(letter: Letter): Promise<void> {
  const invitation = invitationIn(letter);
  if (!invitation) return;
  try {
    await joinMatch(invitation.match_id, invitation.code, invitation.seat);
  } catch (error) {
    if (isRefusal(error, "taken", "not_found", "not_running")) inbox.dismiss(letter);
    throw error;
  }
}

export async function rematch(id: MatchId): Promise<void> {
  const { match_id, code } = await connection.get("created", { rematch: { match_id: id } });
  const offer = inbox.rematchOffer(id);
  if (offer) inbox.dismiss(offer);
  navigate(matchPath(match_id, code));
}

export async function quickMatch(game: string): Promise<void> {
  await account.require();
  await queue.enter(game);
}
