// Replaces the password and token forms on a connection that is not private.
import { server } from "../state/client";

export function InsecureNotice({ guest }: { guest: boolean }) {
  return (
    <section class="card" aria-label="Log in or register">
      <h2>Log in or register</h2>
      {location.protocol === "https:" ? (
        <p>
          The server cannot tell that this connection is private, so it takes no password on it. Its
          host can mend that.
        </p>
      ) : (
        <>
          <p>
            Others on the network can read this connection, so passwords and members' accounts work
            only over HTTPS.
            {!!server.value?.certificate_hashes.length &&
              " Your browser may warn you once about the certificate, which the server made itself."}
          </p>
          {guest && <p class="quiet">This guest and their matches stay at this address.</p>}
          <div class="buttons">
            <a
              class="button primary"
              href={`https://${location.host}${location.pathname}${location.search}${location.hash}`}
            >
              Open this page over HTTPS
            </a>
          </div>
        </>
      )}
    </section>
  );
}
