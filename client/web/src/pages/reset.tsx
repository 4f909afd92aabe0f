// The page `/reset#SECRET`: setting a member's password by a reset link.
import { CheckedLink, enterByLink } from "../account/checked-link";
import { NewPassword } from "../account/forms";
import { resetByLink } from "../net/accounts";
import { account } from "../state/client";
import { Form } from "../widgets/form";
import { PlayerName } from "../widgets/player-name";
import { useTitle } from "../widgets/title";
import { announce } from "../widgets/toasts";

export function ResetPage({ secret }: { secret: string }) {
  useTitle("New password");
  const player = account.player.value;
  const reset = async (field: (name: string) => string) => {
    await enterByLink(await resetByLink({ secret, password: field("new") }));
    announce("The password is set, and you are logged in.");
  };
  return (
    <CheckedLink kind="reset" secret={secret}>
      {({ name }) => (
        <section class="card">
          <h1>Set a new password</h1>
          <p class="quiet">
            It is for <bdi class="user-text">{name}</bdi>. Setting it logs that account out
            everywhere else.
          </p>
          {player?.kind === "member" && player.name !== name && (
            <p class="notice">
              You are logged in as <PlayerName player={player} />. Setting it switches this browser
              to the other account.
            </p>
          )}
          <Form verb="Set the password" submit={reset}>
            {/* It tells a password manager whose password this is. */}
            <input hidden readOnly autocomplete="username" value={name ?? ""} />
            <NewPassword label="New password" />
          </Form>
        </section>
      )}
    </CheckedLink>
  );
}
