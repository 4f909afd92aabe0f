// The dialog that reports a player to the admins, and a button that opens it.
import { useState } from "preact/hooks";
import { type NewReport, type Player, TEXT_CHARS } from "../generated/protocol";
import { sendReport } from "../net/accounts";
import { account } from "../state/client";
import { Field } from "./form";
import { FormDialog } from "./form-dialog";
import { plainName } from "./player-name";
import { announce } from "./toasts";

interface Props {
  player: Player;
  /** The line of chat or the letter, if it is about one. */
  about?: Partial<Pick<NewReport, "match_id" | "chat" | "letter">>;
  /** What that says. */
  quote?: string;
}

export function ReportDialog({ player, about, quote, close }: Props & { close(): void }) {
  const submit = async (field: (name: string) => string) => {
    await account.require();
    const subject = { match_id: null, chat: null, letter: null, ...about };
    await sendReport({ player: player.id, text: field("text"), ...subject });
    announce("The report is sent to the admins.");
  };
  return (
    <FormDialog
      title={`Report ${plainName(player)}`}
      verb="Send the report"
      submit={submit}
      close={close}
    >
      {quote && (
        <blockquote class="user-text" dir="auto">
          {quote}
        </blockquote>
      )}
      <Field label="What is wrong?" name="text" autocomplete="off" maxLength={TEXT_CHARS} />
      <small class="quiet">
        The admins will see your name{quote && " and these words"}. The player is not told.
      </small>
    </FormDialog>
  );
}

export function ReportButton({ class: style, ...report }: Props & { class?: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={style} onClick={() => setOpen(true)}>
        Report
      </button>
      {open && <ReportDialog {...report} close={() => setOpen(false)} />}
    </>
  );
}
