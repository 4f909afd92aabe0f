// The page `/reset#SECRET`: setting a member's password by a reset link.
import { CheckedLink, enterByLink } from "../account/checked-link";
import { NewPassword } from "../account/forms";
import { resetByLink } from "../net/accounts";
import { Form } from "../widgets/form";
import { useTitle } from "../widgets/title";
import { announce } from "../widgets/toasts";

export function ResetPage({ secret }: { secret: string }) {
  useTitle("New password");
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
