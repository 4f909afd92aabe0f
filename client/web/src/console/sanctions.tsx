// The button that mutes or bans a player for a time and with a reason, or lifts that.
import type { Player, SanctionKind } from "../generated/protocol";
import { impose, lift } from "../net/admin";
import { Action } from "../widgets/action";
import { FormButton } from "../widgets/form-dialog";
import { plainName } from "../widgets/player-name";
import { DurationField, minutesOf, NoteField } from "./fields";

const WORDS = {
  mute: { impose: "Mute", lift: "Unmute", effect: "cannot chat or write letters" },
  ban: { impose: "Ban", lift: "Lift the ban", effect: "are signed out, and cannot sign in" },
};
const USUAL_MINUTES = 24 * 60;

interface Props {
  kind: SanctionKind;
  player: Player;
  inForce: boolean;
  changed(): void;
}

export function SanctionButton({ kind, player, inForce, changed }: Props) {
  const words = WORDS[kind];
  if (inForce) return <Action run={() => lift(player.id, kind).then(changed)}>{words.lift}</Action>;
  const submit = (field: (name: string) => string) =>
    impose(player.id, kind, { reason: field("text"), minutes: minutesOf(field) }).then(changed);
  return (
    <FormButton
      label={words.impose}
      title={`${words.impose} ${plainName(player)}`}
      verb={words.impose}
      danger
      submit={submit}
    >
      <p class="quiet">This player and their bots {words.effect}.</p>
      <NoteField label="The reason, which they are told" />
      <DurationField endless="Until it is lifted" usualMinutes={USUAL_MINUTES} />
    </FormButton>
  );
}
