// The page `/join#SECRET`: becoming a member by an invitation link.
import { CheckedLink, enterByLink } from "../account/checked-link";
import { Name, NewPassword } from "../account/forms";
import { ProviderButton } from "../account/provider";
import { joinByLink } from "../net/accounts";
import { account } from "../state/client";
import { Form } from "../widgets/form";
import { PlayerName } from "../widgets/player-name";
import { useTitle } from "../widgets/title";

export function JoinPage({ secret }: { secret: string }) {
  useTitle("Invitation");
  const player = account.player.value;
  const join = async (field: (name: string) => string) =>
    enterByLink(await joinByLink({ secret, name: field("name"), password: field("new") }));
  return (
    <CheckedLink kind="invitation" secret={secret}>
      {() => (
        <section class="card">
          <h1>You are invited</h1>
          <p class="quiet">
            Choose a name and a password to become a member of this server.
            {player?.kind === "guest" && " You keep this guest's matches and ratings."}
          </p>
          {player?.kind === "member" && (
            <p class="notice">
              You are logged in as <PlayerName player={player} />. Joining makes another account.
            </p>
          )}
          <Form verb="Join" submit={join}>
            <Name />
            <NewPassword label="Password" />
          </Form>
          <ProviderButton invitation={secret} />
        </section>
      )}
    </CheckedLink>
  );
}
