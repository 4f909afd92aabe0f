// Sends the browser to the OpenID provider, and keeps what the page needs once it is back.
import { startSignIn } from "../net/accounts";
import { Stored } from "../state/stored";

export interface Purpose {
  /** The secret of the invitation link with which it began. */
  invitation: string | null;
  /** Whether the member who is signed in adds the provider to their account. */
  attach: boolean;
  /** The address to go on to. */
  returnTo: string;
}

export type PendingSignIn = Purpose & { flow: string };

const pending = new Stored("sign-in", "sessionStorage");

export async function leaveForProvider(purpose: Purpose): Promise<void> {
  const { url, flow } = await startSignIn({ origin: location.origin });
  // The address comes from the provider, and one such as `javascript:` would run in this page.
  if (!/^https?:\/\//i.test(url)) throw new Error("The provider's address is not a web page.");
  pending.set(JSON.stringify({ ...purpose, flow } satisfies PendingSignIn));
  // An invitation's secret must not stay in the history.
  if (purpose.invitation === null) location.assign(url);
  else location.replace(url);
}

/** The sign-in that this tab has begun. It can be taken once. */
export function takePendingSignIn(): PendingSignIn | null {
  const taken = pending.read<PendingSignIn>();
  pending.set(null);
  return taken;
}
