// The page `/signed-in`, to which the OpenID provider sends the browser back.
import { useState } from "preact/hooks";
import { Name } from "../account/forms";
import { leaveForProvider, type PendingSignIn, takePendingSignIn } from "../account/provider-flow";
import type { Session, SignInOutcome } from "../generated/protocol";
import { finishSignIn, registerNewcomer } from "../net/accounts";
import { account, connection, server } from "../state/client";
import { navigate } from "../state/route";
import { Action } from "../widgets/action";
import { ErrorPage } from "../widgets/error-page";
import { Form } from "../widgets/form";
import { PendingPage, useLoading } from "../widgets/loading";
import { useTitle } from "../widgets/title";

type Newcomer = Extract<SignInOutcome, { newcomer: unknown }>["newcomer"];

const providerName = () => server.value?.provider ?? "the provider";

export function SignedInPage() {
  useTitle("Signing in");
  const [pending] = useState(takePendingSignIn);
  const { value: newcomer, problem } = useLoading(() => finish(pending), []);
  if (problem) {
    const again = pending && <Action run={() => leaveForProvider(pending)}>Try again</Action>;
    return (
      <ErrorPage title="The sign-in did not succeed" action={again}>
        {problem}
      </ErrorPage>
    );
  }
  if (!newcomer || !pending) return <PendingPage text="Signing in…" />;
  if (newcomer.needs_invitation && pending.invitation === null) {
    return (
      <ErrorPage title="You need an invitation link">
        You have signed in with {providerName()}, but are not a member here yet. Ask an admin for an
        invitation link, open it, and sign in from there.
      </ErrorPage>
    );
  }
  return <NameChoice newcomer={newcomer} pending={pending} />;
}

/** Signs a member in and leaves the page, or gives the newcomer. */
async function finish(pending: PendingSignIn | null): Promise<Newcomer | null> {
  const { code = "", state = "", error } = Object.fromEntries(new URLSearchParams(location.search));
  navigate("/signed-in", { replace: true });
  if (!pending) throw new Error("No sign-in was begun in this tab.");
  if (error === "access_denied") throw new Error(`It was declined at ${providerName()}.`);
  if (error) throw new Error(`There was an error at ${providerName()}: ${error}`);
  const { flow, attach } = pending;
  // Only a link tells whose account the provider is attached to.
  if (attach) await connection.ready();
  const outcome = await finishSignIn({ origin: location.origin, flow, code, state, attach });
  if ("newcomer" in outcome) return outcome.newcomer;
  await enter(outcome.member, pending);
  return null;
}

async function enter(session: Session, { attach, returnTo }: PendingSignIn): Promise<void> {
  if (!attach) await account.enter(session);
  navigate(returnTo, { replace: true });
}

function NameChoice({ newcomer, pending }: { newcomer: Newcomer; pending: PendingSignIn }) {
  const { ticket, suggested_name } = newcomer;
  const register = async (field: (name: string) => string) => {
    const { invitation } = pending;
    await enter(await registerNewcomer({ ticket, name: field("name"), invitation }), pending);
  };
  return (
    <main class="page single-form">
      <section class="card">
        <h1>Choose your name</h1>
        <p class="quiet">
          You have signed in with {providerName()}, and are new here. Other players will see this
          name.
          {account.player.value?.kind === "guest" && " You keep this guest's matches and ratings."}
        </p>
        <Form verb="Become a member" submit={register}>
          <Name suggested={suggested_name} />
        </Form>
      </section>
    </main>
  );
}
