// Shows a new invitation or reset link, which the server tells only once.
import type { IssuedLink } from "../generated/protocol";
import { Copyable } from "../widgets/copyable";
import { formatUntil } from "../widgets/format";

export function NewLink({ label, link }: { label: string; link: IssuedLink }) {
  return (
    <div class="notice secret" role="status">
      <p>Copy this link now: it is shown only once. It works {formatUntil(link.expires_at_ms)}.</p>
      <Copyable label={label} text={location.origin + link.path} />
    </div>
  );
}
