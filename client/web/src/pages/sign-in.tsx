// What an outsider sees of a server for members only, at any address.
import { LogIn } from "../account/forms";
import { InsecureNotice } from "../account/insecure-notice";
import { safe } from "../state/client";
import { useTitle } from "../widgets/title";

export function SignInPage() {
  useTitle("Members only");
  return (
    <main class="page single-form">
      <section class="card">
        <h1>Members only</h1>
        <p class="quiet">
          This server is for its members. To become one, ask an admin for an invitation link.
        </p>
      </section>
      {safe.value ? <LogIn guest={false} /> : <InsecureNotice guest={false} />}
    </main>
  );
}
