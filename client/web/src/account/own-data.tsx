// Lets a player download what the server keeps about them, or erase their account.
import { fetchExport } from "../net/accounts";
import { account } from "../state/client";
import { navigate } from "../state/route";
import { Action } from "../widgets/action";
import { FormButton } from "../widgets/form-dialog";
import { saveFile } from "../widgets/save-file";
import { announce } from "../widgets/toasts";
import { Password } from "./forms";

const download = async () => saveFile("bastide-account.json", await fetchExport());

export function OwnData({ hasPassword }: { hasPassword: boolean }) {
  const erase = async (field: (name: string) => string) => {
    await account.erase(hasPassword ? field("password") : null);
    navigate("/");
    announce("Your account is erased.");
  };
  return (
    <section class="card" aria-label="Your data">
      <h2>Your data</h2>
      <p class="quiet">Take a copy of what this server keeps about you, or have it erased.</p>
      <div class="buttons">
        <Action run={download}>Download my data</Action>
        <FormButton
          label="Erase my account"
          title="Erase your account?"
          verb="Erase for good"
          danger
          submit={erase}
        >
          <p>
            This cannot be undone. Your name, chat, letters and bots are erased, and you are signed
            out everywhere. Your moves stay in your opponents' matches, without your name.
          </p>
          {hasPassword && <Password label="Your password" />}
        </FormButton>
      </div>
    </section>
  );
}
