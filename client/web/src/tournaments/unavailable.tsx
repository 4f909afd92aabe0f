// What stands in for a tournament that has not loaded: the wait, the question for its code, or why not.
import { explain } from "../net/refusal";
import { navigate } from "../state/route";
import { ErrorPage } from "../widgets/error-page";
import { Field, Form } from "../widgets/form";
import { PendingPage } from "../widgets/loading";
import type { TournamentFeed } from "./feed";

interface Props {
  feed: TournamentFeed;
  /** The code that was tried. */
  code: string | null;
  pathWith(code: string): string;
}

export function Unavailable({ feed, code, pathWith }: Props) {
  const refusal = feed.refusal.value;
  if (!refusal) return <PendingPage text={feed.problem.value ?? undefined} />;
  if (refusal.reason !== "code_needed")
    return <ErrorPage title="This tournament cannot be shown">{explain(refusal)}</ErrorPage>;
  return (
    <main class="page single-form">
      <section class="card">
        <h1>This tournament is private</h1>
        <p class="quiet">Type its code, or ask its organiser for the whole link.</p>
        <Form
          verb="Open"
          submit={(field) => navigate(pathWith(field("code").trim()), { replace: true })}
        >
          <Field name="code" label="Code" autocomplete="off" defaultValue={code ?? ""} />
        </Form>
        {code !== null && (
          <p class="problem" role="alert">
            That is not its code.
          </p>
        )}
      </section>
    </main>
  );
}
