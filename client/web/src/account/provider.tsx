// The buttons that sign in at the host's OpenID provider, and that attach it to an account.
import { server } from "../state/client";
import { Action } from "../widgets/action";
import { leaveForProvider } from "./provider-flow";

/** Without an invitation, it comes back to the page that it is on. */
export function ProviderButton({ invitation = null }: { invitation?: string | null }) {
  const provider = server.value?.provider;
  if (!provider) return null;
  const start = () =>
    leaveForProvider({ invitation, attach: false, returnTo: invitation ? "/" : location.href });
  return <Action run={start}>Sign in with {provider}</Action>;
}

export function ProviderCard({ attached }: { attached: boolean }) {
  const provider = server.value?.provider;
  if (!provider) return null;
  const attach = () => leaveForProvider({ invitation: null, attach: true, returnTo: "/account" });
  return (
    <section class="card" aria-label={provider}>
      <h2>{provider}</h2>
      <p class="quiet">
        {attached
          ? `You can sign in here with ${provider}.`
          : `Attach your account at ${provider}, and you can sign in here with it.`}
      </p>
      {!attached && (
        <div class="buttons">
          <Action run={attach}>Attach {provider}</Action>
        </div>
      )}
    </section>
  );
}
