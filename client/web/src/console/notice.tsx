// Posts the host's notice to everyone, and takes it down.
import { TEXT_CHARS } from "../generated/protocol";
import { clearNotice, postNotice } from "../net/admin";
import { notice } from "../state/client";
import { Action } from "../widgets/action";
import { Field, Form } from "../widgets/form";
import { formatMoment, formatUntil } from "../widgets/format";
import { DurationField, minutesOf } from "./fields";

export function Notice() {
  const posted = notice.current.value;
  const post = (field: (name: string) => string) =>
    postNotice({ text: field("text"), minutes: minutesOf(field) });
  return (
    <div class="pair">
      <section class="card">
        <h1>Notice</h1>
        <p class="quiet">Everyone sees it at the top of every page, in place of any earlier one.</p>
        <Form verb="Post the notice" submit={post}>
          <Field label="What it says" name="text" autocomplete="off" maxLength={TEXT_CHARS} />
          <DurationField endless="Until it is taken down" />
        </Form>
      </section>
      <section class="card" aria-label="On show">
        <h2>On show</h2>
        {posted ? (
          <>
            <blockquote class="user-text" dir="auto">
              {posted.text}
            </blockquote>
            <small class="quiet">
              From {formatMoment(posted.at_ms)} {formatUntil(posted.until_ms)}
            </small>
            <div class="buttons">
              <Action run={clearNotice}>Take it down</Action>
            </div>
          </>
        ) : (
          <p class="empty">No notice is posted.</p>
        )}
      </section>
    </div>
  );
}
