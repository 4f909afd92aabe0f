// Checks an invitation or a reset link, and shows its page only if it still works.
import type { ComponentChildren } from "preact";
import type { LinkInfo, LinkKind, Session } from "../generated/protocol";
import { checkLink } from "../net/accounts";
import { isRefusal } from "../net/refusal";
import { account, safe } from "../state/client";
import { navigate } from "../state/route";
import { Action } from "../widgets/action";
import { ErrorPage } from "../widgets/error-page";
import { PendingPage, useLoading } from "../widgets/loading";
import { InsecureNotice } from "./insecure-notice";

interface Props {
  kind: LinkKind;
  secret: string;
  children(link: LinkInfo): ComponentChildren;
}

export function CheckedLink({ kind, secret, children }: Props) {
  const check = async () => {
    if (!safe.value) return undefined;
    if (secret === "") return null;
    return checkLink(secret).catch((error) => {
      if (isRefusal(error, "not_found")) return null;
      throw error;
    });
  };
  const { value: link, problem, reload } = useLoading(check, [safe.value]);
  if (!safe.value) {
    return (
      <main class="page single-form">
        <InsecureNotice guest={false} />
      </main>
    );
  }
  if (link?.kind === kind) return <main class="page single-form">{children(link)}</main>;
  if (link !== undefined) {
    return (
      <ErrorPage title={`This ${kind} link does not work`}>
        It has been used, has expired or was withdrawn, or a part of it is missing. Ask an admin for
        a new one.
      </ErrorPage>
    );
  }
  if (!problem) return <PendingPage />;
  return (
    <ErrorPage
      title="The link could not be checked"
      action={<Action run={reload}>Try again</Action>}
    >
      {problem}
    </ErrorPage>
  );
}

/** Signs in with what a link has given, and takes its secret out of the address. */
export async function enterByLink(session: Session): Promise<void> {
  await account.enter(session);
  navigate("/", { replace: true });
}
